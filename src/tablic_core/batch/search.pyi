from collections.abc import Iterable

from numpy.typing import ArrayLike

from tablic_core.batch.results import BestMoves, Solutions
from tablic_core.position.position import Position
from tablic_core.rules.rules import Rules
from tablic_core.search.engine import Engine
from tablic_core.search.opponents import Opponents

DEFAULT_RULES: str

def best_moves(
    hands: ArrayLike | Iterable[Position],
    tables: ArrayLike | None = None,
    rules: Rules | str = ...,
    *,
    unseen: ArrayLike | None = None,
    captured: ArrayLike | None = None,
    points: ArrayLike | None = None,
    last_capture: ArrayLike | None = None,
    seat: ArrayLike | None = None,
    known: ArrayLike | None = None,
    known_stock: ArrayLike | None = None,
    match_scores: ArrayLike | None = None,
    time: ArrayLike | None = None,
    nodes: ArrayLike | None = None,
    depth: ArrayLike | None = None,
    seed: ArrayLike | None = None,
    threads: int = 1,
    search: str = "auto",
    objective: str = "auto",
    evaluator: str = "auto",
    opponent: str | Opponents = "auto",
    engine: Engine | None = None,
    effort: ArrayLike | None = None,
    level: str | Iterable[str] | None = None,
    missed: ArrayLike | None = None,
) -> BestMoves: ...
def solve(
    hands: ArrayLike,
    tables: ArrayLike,
    rules: Rules | str = "tablic",
    *,
    captured: ArrayLike | None = None,
    points: ArrayLike | None = None,
    last_capture: ArrayLike | None = None,
    time: ArrayLike | None = None,
    nodes: ArrayLike | None = None,
    threads: int = 1,
    engine: Engine | None = None,
) -> Solutions: ...
