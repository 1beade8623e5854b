"""An effort or a level for each row of a batch."""

import numpy as np
import pytest

import tablic
from support import random_deal
from tablic import batch
from tablic.bots import LEVELS, make_bot

VIEWS = [random_deal("tablic", seed, seed % 44).view() for seed in range(300)]


def moves_in(found):
    return [tablic.Move.from_masks(card, taken) for card, taken in zip(found.card, found.taken, strict=True)]


def test_a_row_with_an_effort_is_the_single_call():
    efforts = [1, 50, 400, 3000] * 10
    found = batch.best_moves(VIEWS[:40], effort=efforts, seed=3, threads=2)
    alone = [tablic.analyse(view, effort=effort, seed=3) for view, effort in zip(VIEWS, efforts, strict=False)]
    assert list(zip(moves_in(found), found.value, found.nodes, strict=True)) == [
        (analysis.best, analysis.value, analysis.nodes) for analysis in alone
    ]


def test_each_row_plays_at_its_own_level():
    levels = ["casual", "strong", "master"] * 8
    found = moves_in(batch.best_moves(VIEWS[:24], level=np.array(levels), seed=5, threads=2))
    for view, level, move in zip(VIEWS, levels, found, strict=False):
        bot = make_bot(level)
        assert move == (bot(view) if level == "casual" else tablic.best_move(view, seed=5, **bot.options))


@pytest.mark.parametrize("level", LEVELS[:4])
@pytest.mark.parametrize("seed", [None, 1], ids=["a seed each", "one seed"])
def test_a_level_strays_from_greed_as_often_as_its_bot(level, seed):
    views, greedy, bot = VIEWS * 4, make_bot("greedy"), make_bot(level, seed=0)
    found = moves_in(batch.best_moves(views, level=level, seed=seed or range(len(views))))
    assert all(move in view.legal_moves() for view, move in zip(views, found, strict=True))
    strays = sum(move != greedy(view) for view, move in zip(views, found, strict=True))
    assert strays == pytest.approx(sum(bot(view) != greedy(view) for view in views), abs=40)


def test_a_greedy_move_is_valued_by_the_evaluator():
    found = batch.best_moves(VIEWS[:30], level="casual")
    for view, move, value in zip(VIEWS, moves_in(found), found.value, strict=False):
        assert value == tablic.analyse(view, depth=1, moves=move).value


def test_without_weights_the_evaluator_levels_search():
    view = tablic.Deal.new(tablic.Rules.preset(card_points=False), seed=0).view()
    assert batch.best_moves([view], level="expert").nodes[0] > 100


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"level": ["expert", "wizard"]}, "row 1: level .*beginner"),
        ({"level": 3}, "level"),
        ({"level": ["expert"] * 3}, "level has 3 rows"),
        ({"level": "expert", "nodes": 9}, "nodes cannot be given"),
        ({"effort": [5, 0]}, "row 1: effort"),
    ],
)
def test_bad_ones_are_refused(keywords, message):
    with pytest.raises(tablic.ArgumentError, match=message):
        batch.best_moves(VIEWS[:2], **keywords)
