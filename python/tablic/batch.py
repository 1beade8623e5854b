"""Many positions or deals in one call, on numpy arrays. Sets of cards are masks, as `tablic.to_mask` gives them."""

from tablic._search import rollouts
from tablic_core.batch.encoding import (
    ACTION_NAMES,
    ACTIONS,
    CAPTURE,
    FINISH,
    KINDS,
    LAY,
    MAX_STEPS_PER_DEAL,
    MAX_STEPS_PER_MOVE,
    OBSERVATION_FIELDS,
    OBSERVATION_HIGH,
    OBSERVATION_SIZE,
    TAKE,
)
from tablic_core.batch.environment import Environment
from tablic_core.batch.move_builder import MoveBuilder
from tablic_core.batch.movegen import captures, legal_moves
from tablic_core.batch.results import BestMoves, MoveLists, Solutions, Step
from tablic_core.batch.search import best_moves, solve

__all__ = [
    "ACTIONS",
    "ACTION_NAMES",
    "CAPTURE",
    "FINISH",
    "KINDS",
    "LAY",
    "MAX_STEPS_PER_DEAL",
    "MAX_STEPS_PER_MOVE",
    "OBSERVATION_FIELDS",
    "OBSERVATION_HIGH",
    "OBSERVATION_SIZE",
    "TAKE",
    "BestMoves",
    "Environment",
    "MoveBuilder",
    "MoveLists",
    "Solutions",
    "Step",
    "best_moves",
    "captures",
    "legal_moves",
    "rollouts",
    "solve",
]
