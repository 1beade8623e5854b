"""Many positions or deals in one call, on numpy arrays. Sets of cards are masks, as `tablic.to_mask` gives them."""

from collections.abc import Iterable, Iterator, Mapping
from functools import wraps
from typing import Any, overload

from numpy.typing import ArrayLike

from tablic._rows.frames import Frame, is_table
from tablic._rows.study import answer_table
from tablic._search import rollouts
from tablic_core.batch import search as _search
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
from tablic_core.batch.positions import DEFAULT_RULES
from tablic_core.batch.results import BestMoves, MoveLists, Solutions, Step
from tablic_core.batch.search import solve
from tablic_core.position.position import Position
from tablic_core.rules.rules import Rules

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


@overload
def best_moves(
    hands: Frame | Iterable[Mapping[str, Any]], *, rules: Rules | str = ..., **keywords: Any
) -> dict[str, list[Any]]: ...
@overload
def best_moves(
    hands: ArrayLike | Iterable[Position], tables: ArrayLike | None = None, rules: Rules | str = ..., **keywords: Any
) -> BestMoves: ...
@wraps(_search.best_moves, assigned=())  # for its whole signature
def best_moves(hands: Any, tables: Any = None, rules: Rules | str = DEFAULT_RULES, **keywords: Any) -> Any:
    """The best move and its value for each row. With `nodes` and `seed`, a row is just what `analyse` gives.

    Each argument from `hands` to `seed` except `rules`, and from `effort` on, has a row for each position, or one
    value for all. The keywords are those of Position and `analyse`, with masks for cards. The limits are for each row.

    `hands` may also be a table with the columns of `tablic best`: a pandas or Polars frame, or a list of mappings. The
    keywords are then defaults for its rows, `progress` is called with the rows done and their total, and the result is
    a dict of columns, with each move's text under "best" and each bad row's message under "error".

    Args:
        hands: Or, without `tables`, a sequence of Positions. Each brings its own rules, history and counts, so the
            arguments from `rules` to `match_scores` are left out.
        captured, points, match_scores: Shaped (rows, sides).
        last_capture, seat: -1 where unknown.
        known: Shaped (rows, players): the cards known to be in each seat's hand.
        known_stock: The cards known to be in the stock.
        threads: How many rows are searched at once.
        engine: The Engine whose weights, tables and threads are used; by default the calling thread's own.
        level: The move is that of this level of play, which has limits of its own.
    """
    if tables is None:
        hands = list(hands) if isinstance(hands, Iterator) else hands
        if is_table(hands):
            return answer_table(hands, rules=rules, **keywords)
    return _search.best_moves(hands, tables, rules, **keywords)
