"""One rating for each bot, from the results of the pairs.

All pairs play the same decks, so their errors are correlated. The intervals come from fitting again with each fold of
decks left out in turn (the jackknife), which allows for that.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from tablic.arena._folds import Floats
from tablic.arena._measure import Measure
from tablic.arena._statistics import Estimate, student_t

_ELO_PER_LOG_ODDS = 400 / math.log(10)
_MAX_STEPS = 100


class Ratings:
    """Ratings are leads over the mean of the `reference` bots."""

    def __init__(self, bots: int, pairs: Sequence[tuple[int, int]], reference: range) -> None:
        self._is_reference = np.isin(range(bots), reference)
        # A row for each pair, which takes the second bot's rating from the first's.
        self._design = np.array([np.eye(bots)[first] - np.eye(bots)[second] for first, second in pairs])
        # Least squares: the weight of each pair's lead in each bot's rating.
        self._weights = (np.eye(bots) - self._is_reference / len(reference)) @ np.linalg.pinv(self._design)

    def points(self, pairs: Sequence[Measure]) -> list[Estimate]:
        amounts, counts = _samples(pairs)
        with np.errstate(invalid="ignore"):  # Without the only fold there are no deals.
            return _estimates(amounts / counts @ self._weights.T, self._unseen_errors(pairs))

    def elo(self, pairs: Sequence[Measure], sides: int) -> list[Estimate]:
        """The Bradley-Terry model. Each pair also counts one tied game, so that a bot that never lost has a rating."""
        wins, games = _samples(pairs)
        wins = wins.clip(0, games)
        fits = self._fit(wins + 1 / sides, games + 1, sides)
        # Where every game went one way, no fold differs. The effect of a second tied game then sets the interval.
        doubt = self._fit(wins[:1] + 2 / sides, games[:1] + 2, sides)[0] - fits[0]
        elo_per_share = _ELO_PER_LOG_ODDS * sides**2 / (sides - 1)  # between equal bots
        return _estimates(fits, np.hypot(doubt, elo_per_share * self._unseen_errors(pairs)))

    def _unseen_errors(self, pairs: Sequence[Measure]) -> Floats:
        errors: Floats = np.sqrt(self._weights**2 @ [pair.unseen_variance for pair in pairs])
        return errors.round(9)

    def _fit(self, wins: Floats, games: Floats, sides: int) -> Floats:
        """Newton's method, for all samples at once. The added ones pin the ratings' sum, which the games leave free."""
        design, ratings = self._design, np.zeros((len(wins), len(self._is_reference)))
        for _ in range(_MAX_STEPS):
            share = 1 / (1 + (sides - 1) * np.exp(-ratings @ design.T))
            curvature = (design.T * (games * share * (1 - share))[:, None]) @ design + 1
            step = np.linalg.solve(curvature, ((wins - games * share) @ design)[..., None])[..., 0]
            ratings += step.clip(-1, 1)
            if abs(step).max() < 1e-9:
                break
        centred: Floats = ratings - ratings[:, self._is_reference].mean(axis=1, keepdims=True)
        return _ELO_PER_LOG_ODDS * centred


def _samples(pairs: Sequence[Measure]) -> tuple[Floats, Floats]:
    """The amounts and the counts, by pair: first over all decks, then without each fold that has any."""
    folds = np.stack([pair.folds.totals() for pair in pairs if pair.folds], axis=1)
    whole = folds.sum(axis=0, keepdims=True)
    samples = np.concatenate([whole, whole - folds[folds[..., 1].any(axis=1)]])
    return samples[..., 0], samples[..., 1]


def _estimates(fits: Floats, further_errors: Floats) -> list[Estimate]:
    folds, estimates = len(fits) - 1, []
    for (value, *others), further in zip(fits.T.round(9) + 0.0, further_errors, strict=True):  # so that none is -0
        margin = math.inf
        if folds > 1 and np.isfinite(others).all():
            margin = student_t(folds - 1) * math.sqrt((folds - 1) * np.var(others) + further**2)
        estimates.append(Estimate(float(value), float(value - margin), float(value + margin)))
    return estimates
