"""Decks dealt round into folds, for the estimates that need to leave some out: luck's weights, and the ratings."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import numpy.typing as npt

from tablic.arena._statistics import Ratio

FOLDS = 64
Floats = npt.NDArray[np.float64]

_ONE, _AMOUNT, _COUNT, _LUCK = 0, 1, 2, 3


class Folds:
    """A Ratio with its decks' luck taken out.

    The weights of the luck's terms for one fold are fitted on the other folds (cross-fitting). They are then
    independent of the terms that they multiply, whose mean is zero, so what is taken out has mean zero too.
    """

    def __init__(self, terms: int) -> None:
        self._products = np.zeros((FOLDS, _LUCK + terms, _LUCK + terms))

    def add(self, deck: int, amount: float, count: float, luck: Sequence[float]) -> None:
        row = np.array([1, amount, count, *luck])
        self._products[deck % FOLDS] += np.outer(row, row)

    def ratio(self) -> Ratio:
        (decks, x, n), (_, xx, xn), (_, _, nn) = self._without_luck().sum(axis=0).tolist()
        return Ratio(round(decks), x, n, xx, xn, nn)

    def totals(self) -> Floats:
        """The amount and the count of each fold."""
        return self._without_luck()[:, _ONE, _AMOUNT:]

    def _without_luck(self) -> Floats:
        change = np.tile(np.eye(_LUCK, self._products.shape[1]), (FOLDS, 1, 1))
        change[:, _AMOUNT, _LUCK:] = -self._weights()
        return change @ self._products @ change.swapaxes(1, 2)

    def _weights(self) -> Floats:
        """Ridge regression, which holds the weights near zero until there are several decks for each term."""
        others = self._products.sum(axis=0) - self._products
        mean = others[:, _ONE, _AMOUNT] / np.maximum(others[:, _ONE, _COUNT], 1)
        covariance = others[:, _AMOUNT, _LUCK:] - mean[:, None] * others[:, _COUNT, _LUCK:]
        gram = others[:, _LUCK:, _LUCK:]
        squares = gram.diagonal(axis1=1, axis2=2)
        ridge = 2 * (squares > 0).sum(axis=1) / np.maximum(others[:, _ONE, _ONE], 1)
        penalty = (ridge[:, None] * squares + 1e-6)[:, None] * np.eye(gram.shape[1])
        return np.asarray(np.linalg.solve(gram + penalty, covariance[..., None])[..., 0], np.float64)
