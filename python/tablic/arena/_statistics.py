"""Intervals and the sequential test. The games of one deck share their luck, so a deck is one observation."""

from __future__ import annotations

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

from tablic_core.checks import one_of
from tablic_core.errors import ArgumentError, shown

_Z = NormalDist().inv_cdf(0.975)
_SMALL_SAMPLE_T = {1: 12.7062, 2: 4.3027, 3: 3.1824, 4: 2.7764}
_FEWEST_DECKS = 30  # Before that, the variance is too rough to stop on.
_MAX_BOUND = 2000


class Estimate(NamedTuple):
    """A measured value and its 95% interval. With nothing to measure, the value is NaN."""

    value: float
    low: float
    high: float


def student_t(freedom: int) -> float:
    """The 97.5% point of Student's t, to three decimals, by Fisher's expansion in 1 / freedom."""
    if freedom in _SMALL_SAMPLE_T:
        return _SMALL_SAMPLE_T[freedom]
    z = _Z
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return sum(term / freedom**power for power, term in enumerate(terms))


@dataclass
class Ratio:
    """The running ratio of two totals, such as points over deals, where each deck adds to both."""

    decks: int = 0
    # The sums of each deck's amount x and count n, and of their products.
    x: float = 0.0
    n: float = 0.0
    xx: float = 0.0
    xn: float = 0.0
    nn: float = 0.0
    unseen: float = 0.0
    """A further sum of squares, for results too rare to have shown their part of the variance yet."""

    def add(self, amount: float, count: float) -> None:
        self.decks += 1
        self.x += amount
        self.n += count
        self.xx += amount * amount
        self.xn += amount * count
        self.nn += count * count

    @property
    def mean(self) -> float:
        return self.x / self.n if self.n else math.nan

    @property
    def variance(self) -> float:
        """One deck's variance around the mean, by the delta method. It needs two decks."""
        mean = self.mean
        squares = max(0.0, self.xx - 2 * mean * self.xn + mean * mean * self.nn) + self.unseen
        return squares / (self.decks - 1) / (self.n / self.decks) ** 2

    def estimate(self) -> Estimate:
        """The mean with Student's interval."""
        if self.decks < 2:
            return Estimate(self.mean, -math.inf, math.inf)
        margin = student_t(self.decks - 1) * math.sqrt(self.variance / self.decks)
        return Estimate(self.mean, self.mean - margin, self.mean + margin)

    def estimate_share(self) -> Estimate:
        """A mean from 0 to 1 with Wilson's interval, which stays in that range and has a width even at 100%."""
        rate = min(max(self.mean, 0.0), 1.0)  # Taking out luck can carry it past an end.
        if self.decks < 2:
            return Estimate(rate, 0.0, 1.0)
        # As many independent games as would give the variance that was seen.
        varies = self.variance > 1e-12 and 0 < rate < 1
        games = self.decks * rate * (1 - rate) / self.variance if varies else self.decks
        pull = student_t(self.decks - 1) ** 2 / games
        centre = (rate + pull / 2) / (1 + pull)
        margin = math.sqrt(pull * rate * (1 - rate) + pull * pull / 4) / (1 + pull)
        return Estimate(rate, centre - margin if rate > 0 else 0.0, centre + margin if rate < 1 else 1.0)


def elo_of(win_rate: float, sides: int) -> float:
    """The Elo lead over each of the other sides that gives this win rate; 0 at an even share."""
    if win_rate <= 0 or win_rate >= 1:
        return math.copysign(math.inf, win_rate - 0.5)
    odds = (sides - 1) * win_rate / (1 - win_rate)
    return 0.0 if math.isclose(odds, 1) else 400 * math.log10(odds)  # A third in floating point would print as -0.


def win_rate_of(elo: float, sides: int) -> float:
    return 1 / (1 + (sides - 1) * math.pow(10, -elo / 400))


@dataclass(frozen=True)
class SequentialTest:
    """Stop as soon as the decks tell a lead of `low` from a lead of `high`, in "points" a deal or in "elo".

    `alpha` is the chance of the verdict "high" when the lead is `low`, and `beta` that of "low" when it is `high`.
    """

    low: float
    high: float
    measure: str = "points"
    alpha: float = 0.05
    beta: float = 0.05

    def __post_init__(self) -> None:
        one_of("measure", self.measure, ("points", "elo"))
        _check_between("low", self.low, -_MAX_BOUND, _MAX_BOUND)
        _check_between("high", self.high, self.low, _MAX_BOUND)
        _check_between("alpha", self.alpha, 0, 0.5)
        _check_between("beta", self.beta, 0, 0.5)

    @property
    def bounds(self) -> tuple[float, float]:
        """The log-likelihood ratios at which the test stops, for "low" and for "high"."""
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)


def _check_between(name: str, value: object, low: float, high: float) -> None:
    if isinstance(value, bool) or not isinstance(value, int | float) or not low < value < high:
        raise ArgumentError(f"the test's {name} must be a number above {low:g} and below {high:g}, not {shown(value)}")


def log_likelihood_ratio(sample: Ratio, low: float, high: float) -> float:
    """The evidence for a mean of `high` against `low`, for normal observations with the variance fitted under each."""
    if sample.decks < _FEWEST_DECKS:
        return 0.0
    spread = max(sample.variance, 1e-12)
    return sample.decks / 2 * math.log((spread + (sample.mean - low) ** 2) / (spread + (sample.mean - high) ** 2))
