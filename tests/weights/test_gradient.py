"""The trainer's backpropagation, against finite differences of its own loss."""

import numpy as np
import pytest

import tablic
from tablic._learner import Learner
from tablic_core.search.trainer import learn, self_play
from tablic_core.weights.weights import HEAD_COUNT

WIDTH, UNIT, STEP = 128, 2, 1e-3
ALL_AT_ONCE = 10**6
MOMENTUM_SHARE = 0.1  # of the gradient, after Adam's first step


def lessons_by_head(learner):
    words = np.frombuffer(self_play(tablic.Weights(learner.contents()), 2, 0)[0], np.uint16)
    lessons = {}
    while len(words):
        lesson, words = np.split(words, [4 + words[0] + words[3]])
        lessons[int(lesson[1])] = lesson.tobytes()
    return lessons


@pytest.mark.parametrize("head", range(HEAD_COUNT))
def test_the_gradient_is_the_slope_of_the_loss(head):
    learner = Learner(tablic.Rules.preset(), WIDTH, seed=head)
    lesson, state = lessons_by_head(learner)[head], learner._state

    def loss(at, change):
        changed = state.copy()
        changed[at] += change
        return learn(changed, WIDTH, UNIT, lesson, ALL_AT_ONCE, 0) / 2

    stepped = state.copy()
    learn(stepped, WIDTH, UNIT, lesson, ALL_AT_ONCE, 0)
    gradient = stepped.reshape(4, -1)[2] / MOMENTUM_SHARE

    random, start, here = np.random.RandomState(0), 0, loss(0, 0)
    tolerance = 2e-3 * np.abs(gradient).max()
    for layer in learner._layers():
        places = np.arange(max(start, WIDTH), start + layer.size)  # The first row is padding, and stays zero.
        start += layer.size
        moving = places[np.abs(gradient[places]) > 5 * tolerance]
        assert len(moving)
        for at in (*random.choice(moving, 8), *random.choice(places, 4)):
            above, below = loss(at, STEP), loss(at, -STEP)
            # Where a unit switches on within the step, only the difference on the other side is the slope.
            slopes = (above - below) / (2 * STEP), (above - here) / STEP, (here - below) / STEP
            assert min(abs(slope - gradient[at]) for slope in slopes) < tolerance, at
