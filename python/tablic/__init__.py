"""Finds the best move in the card games Tablić and Tablanette."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tablic._include import get_include
from tablic._search import analyse, best_move, playouts, preload, rollouts, solve
from tablic.match import DealResult, Match
from tablic.tracker import Tracker
from tablic_core.cards import Card, Move, from_mask, to_mask
from tablic_core.errors import (
    AmbiguousError,
    ArgumentError,
    EngineBusyError,
    FormatError,
    IllegalMoveError,
    LimitReachedError,
    NotationError,
    PositionError,
    RulesError,
    TablicError,
    TooManyMovesError,
)
from tablic_core.game.deal import Deal, perft
from tablic_core.position.position import Position
from tablic_core.rules.movegen import captures, iter_captures
from tablic_core.rules.rules import PRESETS, Rules
from tablic_core.runtime.door import VERSION as _VERSION
from tablic_core.search.analysis import Analysis
from tablic_core.search.engine import Engine
from tablic_core.search.opponents import Opponents
from tablic_core.search.scored import ScoredMove
from tablic_core.search.stats import Bounds, Stats
from tablic_core.weights.weights import Weights

if TYPE_CHECKING:
    from tablic import arena as arena
    from tablic import batch as batch
    from tablic import bots as bots
    from tablic import suites as suites
    from tablic import training as training
    from tablic._review import Mistake, Review, review
    from tablic.record import Record
    from tablic_core.search.explanation import Explanation

__version__: str = _VERSION

__all__ = [
    "PRESETS",
    "AmbiguousError",
    "Analysis",
    "ArgumentError",
    "Bounds",
    "Card",
    "Deal",
    "DealResult",
    "Engine",
    "EngineBusyError",
    "Explanation",
    "FormatError",
    "IllegalMoveError",
    "LimitReachedError",
    "Match",
    "Mistake",
    "Move",
    "NotationError",
    "Opponents",
    "Position",
    "PositionError",
    "Record",
    "Review",
    "Rules",
    "RulesError",
    "ScoredMove",
    "Stats",
    "TablicError",
    "TooManyMovesError",
    "Tracker",
    "Weights",
    "analyse",
    "best_move",
    "captures",
    "from_mask",
    "get_include",
    "iter_captures",
    "perft",
    "playouts",
    "preload",
    "review",
    "rollouts",
    "solve",
    "to_mask",
]

# These load on first use, which keeps `import tablic` quick.
_LAZY_MODULES = ("arena", "batch", "bots", "record", "suites", "training")
_LAZY_NAMES = {
    "Explanation": "tablic_core.search.explanation",
    "Record": "tablic.record",
    **dict.fromkeys(("Mistake", "Review", "review"), "tablic._review"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name in _LAZY_MODULES:
            return import_module(f"tablic.{name}")
        if name in _LAZY_NAMES:
            return getattr(import_module(_LAZY_NAMES[name]), name)
        raise AttributeError(f"module 'tablic' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *_LAZY_MODULES, *_LAZY_NAMES})
