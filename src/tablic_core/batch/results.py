"""What the batch calls return: tuples of new arrays, with a row for each position."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import numpy.typing as npt


class _BestMoves(NamedTuple):
    card: npt.NDArray[np.int8]
    """The bit number of the card to play."""
    taken: npt.NDArray[np.uint64]
    """The mask of the cards that it takes; 0 for a lay."""
    value: npt.NDArray[np.float64]
    error: npt.NDArray[np.float64]
    exact: npt.NDArray[np.bool_]
    win_chance: npt.NDArray[np.float64]
    """NaN without match scores."""
    nodes: npt.NDArray[np.int64]


class BestMoves(_BestMoves):
    """The best move of each position, and what `Analysis` says about it."""

    plain: npt.NDArray[np.bool_] | None = None
    """The plain evaluator judged the row, and no network. It is not one of the tuple's items."""


class Solutions(NamedTuple):
    """A best move of each last round, and its exact value. Where a limit ran out, card is -1 and value is NaN."""

    card: npt.NDArray[np.int8]
    taken: npt.NDArray[np.uint64]
    value: npt.NDArray[np.float64]
    solved: npt.NDArray[np.bool_]
    nodes: npt.NDArray[np.int64]


class MoveLists(NamedTuple):
    """The moves of all rows, end to end. Those of row i run from `offsets[i]` up to `offsets[i + 1]`."""

    offsets: npt.NDArray[np.int64]
    card: npt.NDArray[np.int8]
    taken: npt.NDArray[np.uint64]


class Step(NamedTuple):
    """What each deal of an Environment shows now. Where `done` is set, only `rewards` is about the finished deal."""

    observations: npt.NDArray[np.int16]
    """(n, OBSERVATION_SIZE): the view of the seat that is to act."""
    masks: npt.NDArray[np.bool_]
    """(n, ACTIONS): its legal actions."""
    seats: npt.NDArray[np.int8]
    """(n,): which seat that is."""
    rewards: npt.NDArray[np.float32]
    """(n, players): each seat's final lead in points where a deal has just ended, and otherwise 0."""
    done: npt.NDArray[np.bool_]
    """(n,): this step ended a deal."""
