from collections.abc import Callable, Iterable, Mapping
from typing import final

import numpy as np
import numpy.typing as npt

from tablic_core.cards import Move
from tablic_core.game.deal import Deal
from tablic_core.position.position import Position
from tablic_core.rules.rules import Rules
from tablic_core.search.analysis import Analysis
from tablic_core.search.opponents import Opponents
from tablic_core.search.scored import ScoredMove
from tablic_core.search.stats import Bounds
from tablic_core.weights.weights import Weights

CHOICES: dict[str, tuple[str, ...]]

_Judge = Callable[[npt.NDArray[np.void]], npt.ArrayLike]

@final
class Engine:
    def __new__(cls, *, hash_mb: int = 16, seed: int | None = None, weights: Weights | None = None) -> Engine: ...
    @property
    def hash_mb(self) -> int: ...
    @property
    def weights(self) -> Weights | None: ...
    def analyse(
        self,
        position: Position,
        time: float | None = None,
        nodes: int | None = None,
        depth: int | None = None,
        threads: int = 1,
        seed: int | None = None,
        search: str = "auto",
        objective: str = "auto",
        evaluator: str | _Judge = "auto",
        opponent: str | Opponents | _Judge = "auto",
        moves: Iterable[Move | str] | Move | None = None,
        beliefs: Mapping[int, Mapping[str, float]] | None = None,
        progress: Callable[[ScoredMove], object] | None = None,
        effort: int | None = None,
    ) -> Analysis: ...
    def best_move(
        self,
        position: Position,
        time: float | None = None,
        nodes: int | None = None,
        depth: int | None = None,
        threads: int = 1,
        seed: int | None = None,
        search: str = "auto",
        objective: str = "auto",
        evaluator: str | _Judge = "auto",
        opponent: str | Opponents | _Judge = "auto",
        moves: Iterable[Move | str] | Move | None = None,
        beliefs: Mapping[int, Mapping[str, float]] | None = None,
        progress: Callable[[ScoredMove], object] | None = None,
        effort: int | None = None,
    ) -> Move: ...
    def preload(self, rules: Rules | str = "tablic") -> None: ...
    def stop(self) -> bool: ...
    def solve(
        self,
        deal: Deal,
        every_move: bool = False,
        time: float | None = None,
        nodes: int | None = None,
        threads: int = 1,
        progress: Callable[[Bounds], object] | None = None,
    ) -> Analysis: ...
    def playouts(
        self, n: int, policy: str = "greedy", rules: Rules | str = "tablic", seed: int | None = 0, threads: int = 1
    ) -> npt.NDArray[np.int32]: ...
    def rollouts(
        self, start: Position | Deal, n: int, policy: str = "greedy", seed: int | None = 0, threads: int = 1
    ) -> npt.NDArray[np.int32]: ...
    def policy_move(self, position: Position, policy: str = "greedy", seed: int | None = None) -> Move: ...

@final
class Errand:
    def __new__(cls, engine: Engine, name: str) -> Errand: ...
    def __enter__(self) -> Errand: ...
    def __exit__(self, kind: object, error: object, trace: object) -> None: ...
    def check(self) -> None: ...

def renew_fresh_seeds() -> None: ...
def thread_engine() -> Engine: ...
def last_search(engine: Engine) -> tuple[int, int]: ...
def trace_playout(index: int, policy: str, rules: Rules | str, seed: int) -> tuple[Deal, list[Move]]: ...

__pyx_capi__: dict[str, object]
