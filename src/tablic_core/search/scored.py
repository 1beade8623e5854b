"""One move with what the search found out about it."""

from __future__ import annotations

from typing import NamedTuple

from tablic_core.cards import Move


class ScoredMove(NamedTuple):
    """A move and its worth to the side that plays it."""

    move: Move
    value: float
    """The side's final lead in this deal, in points, those already scored included."""
    error: float
    """The sampling error of `value`; 0 where the search sampled nothing."""
    exact: bool
    """No sampling, estimate or bound went into `value`."""
    win_chance: float | None
    """The side's chance of winning the match, or None where the match score is unknown."""

    @property
    def bound(self) -> bool:
        """Whether `value` is only the most that the move can be worth."""
        return False


class BoundedMove(ScoredMove):
    """A move that a solve showed to be no better than the best, without finding its value."""

    __slots__ = ()

    @property
    def bound(self) -> bool:
        return True
