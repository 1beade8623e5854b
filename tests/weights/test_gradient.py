"""The trainer's backpropagation, against finite differences of its own loss."""

import numpy as np
import pytest

import tablic
from tablic._learner import Learner
from tablic_core.search.trainer import train_copy

STEP, LARGE_VARIANCE, DECAY = 2e-3, 1e8, 0.02


@pytest.mark.parametrize("layer", range(5))
def test_the_evaluators_step_follows_the_slope_of_its_loss(layer):
    learner = Learner(tablic.Rules.preset(players=4), 128, seed=layer)
    weights, lessons = tablic.Weights(learner.contents()), 47  # of one deal; the last card's value is exact
    learner.state[1] = LARGE_VARIANCE  # so that a step is the gradient, scaled
    start, array = learner.state.copy(), learner.arrays()[layer].reshape(-1)

    def loss(at, change):
        learner.state[:] = start
        array[at] += change
        return train_copy(weights, learner.state.tobytes(), 1, 0, 0)[1] * lessons / 2

    before = array.copy()
    learner.state[:] = np.frombuffer(train_copy(weights, start.tobytes(), 1, 0, 1)[0], np.float32).reshape(2, -1)
    gradient = (before * (1 - DECAY) - array) * learner.arrays(1)[layer].reshape(-1) ** 0.5
    gradient[: 128 * (layer == 0)] = 0  # The first row is padding, and stays zero.

    random, here, tolerance = np.random.RandomState(0), loss(0, 0), 0.02 * np.abs(gradient).max()
    moving = np.flatnonzero(np.abs(gradient) > 5 * tolerance)
    for at in random.choice(moving, 8):
        above, below = loss(at, STEP), loss(at, -STEP)
        # Where a unit switches on within the step, only the difference on the other side is the slope.
        slopes = (above - below) / (2 * STEP), (above - here) / STEP, (here - below) / STEP
        assert min(abs(slope - gradient[at]) for slope in slopes) < tolerance, at
