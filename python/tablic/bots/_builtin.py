"""The bots that run in the core."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from tablic.bots._base import Answer, Bot
from tablic_core.cards import Move
from tablic_core.game.deal import Deal
from tablic_core.position.position import Position
from tablic_core.search.analysis import Analysis
from tablic_core.search.engine import Engine, last_search, thread_engine
from tablic_core.search.limits import SEARCH_KEYWORDS, checked_keyword
from tablic_core.weights.weights import weights_for

ENGINE_OPTIONS = ("weights", "hash_mb")
SEARCH_OPTIONS = tuple(name for name in SEARCH_KEYWORDS if name != "seed")


class PolicyBot(Bot):
    """The greedy policy, except for a share of `slips` that are random moves."""

    def __init__(self, name: str, slips: float) -> None:
        super().__init__(name)
        self._slips = slips

    def __call__(self, position: Position) -> Move:
        policy = "random" if self._random.random() < self._slips else "greedy"
        return thread_engine().policy_move(position, policy, self._random.getrandbits(64))


class EngineBot(Bot):
    """The search, with the keywords of `Engine` and `analyse` in `options`."""

    _lapses, _lapsed = 0.0, False  # for pickles that have neither

    def __init__(
        self, name: str, options: Mapping[str, Any], untrained: Mapping[str, Any] | None = None, lapses: float = 0.0
    ) -> None:
        """`untrained` replaces search options under rules that have no weights. `lapses` is a share of greedy moves."""
        super().__init__(name)
        self._untrained, self._lapses = untrained, lapses
        self.options = dict(options)
        self._engine_options = {key: options[key] for key in ENGINE_OPTIONS if key in options}
        self._search_options = {key: options[key] for key in SEARCH_OPTIONS if key in options}
        self._own_engine: Engine | None = None

    def __call__(self, position: Position) -> Move:
        self._lapsed = bool(self._lapses) and self._random.random() < self._lapses
        if self._lapsed:
            return self._engine().policy_move(position)
        return self._engine().best_move(position, seed=self._random.getrandbits(64), **self._options_in(position))

    def answer(self, position: Position, deal: Deal | None = None) -> Answer:
        move = self(position)
        return Answer(move, (self.last_search or (0, 0))[0])

    def analyse(self, position: Position) -> Analysis:
        """Its search, with the values."""
        return self._engine().analyse(position, seed=self._random.getrandbits(64), **self._options_in(position))

    @property
    def last_search(self) -> tuple[int, int] | None:
        """The nodes and the depth of the move just made, if it was searched."""
        return None if self._lapsed else last_search(self._engine())

    def check(self, position: Position) -> None:
        """Raise now, and without searching, whatever the options would raise in `position`."""
        for name, value in self._search_options.items():
            checked_keyword(name, value)
        trial: dict[str, Any] = {**self._search_options, "time": None, "nodes": 1}
        self._engine().best_move(position, **trial)

    def _options_in(self, position: Position) -> Mapping[str, Any]:
        if self._untrained and weights_for(position.rules) is None:
            return {**self._search_options, **self._untrained}
        return self._search_options

    def _engine(self) -> Engine:
        if self._own_engine is None and self._engine_options:
            self._own_engine = Engine(**self._engine_options)
        return self._own_engine or thread_engine()

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_own_engine": None}
