"""One measure of a pair of bots, points or wins, deck by deck."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from tablic.arena._statistics import Ratio

if TYPE_CHECKING:
    from tablic.arena._folds import Folds

_UNSEEN_DECKS = 8  # With half as many, a lead that lies in one deck of fifty is missed in 8% of tests.


class Measure:
    """Between similar bots most decks give one same result, and the variance lies in the few that do not.

    Until many of those have come, the variance that was seen is too low, or 0. So it counts `_UNSEEN_DECKS` more that
    each stray by a game's swing, in proportion to the share of decks that repeat the commonest result.
    """

    def __init__(self) -> None:
        self.folds: Folds | None = None
        self.raw = Ratio()
        self._results: Counter[float] = Counter()
        self._repeats = 0

    def add(self, deck: int, amount: float, count: float, luck: Sequence[float], squared_swing: float) -> None:
        result = round(amount / count, 6)
        self._repeats = max(self._repeats, self._results[result])
        self._results[result] += 1
        self.raw.add(amount, count)
        self.raw.unseen = _UNSEEN_DECKS * squared_swing * self._repeats / max(self.raw.decks - 1, 1)
        if self.folds is not None:
            self.folds.add(deck, amount, count, luck)

    def without_luck(self) -> Ratio:
        assert self.folds is not None
        ratio = self.folds.ratio()
        ratio.unseen = self.raw.unseen
        return ratio

    @property
    def unseen_variance(self) -> float:
        """What the unseen decks add to the variance of the mean."""
        raw = self.raw
        return raw.unseen * raw.decks / (raw.decks - 1) / raw.n**2 if raw.decks > 1 else 0.0
