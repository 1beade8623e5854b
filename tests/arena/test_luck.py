"""Removing the luck of the cards narrows the intervals, and moves no mean."""

import json
import random
from statistics import fmean, stdev

import numpy as np
import pytest

import sample_bots
import tablic
from arena_support import run, totals
from tablic import arena
from tablic.arena import _luck
from tablic.arena._folds import Folds


@pytest.fixture
def few_draws(monkeypatch):
    monkeypatch.setattr(_luck, "_DRAWS", 2)


@pytest.mark.parametrize(
    "rules",
    [
        tablic.Rules.preset(show_bottom=True),
        tablic.Rules.preset("tablanette"),
        tablic.Rules.preset("tablanette-classic", players=3),
        tablic.Rules.preset(players=4),
    ],
    ids=str,
)
def test_every_term_of_a_seats_luck_has_mean_zero(rules, few_draws, tmp_path):
    run("greedy", "beginner", rules=rules, decks=60, remove_luck=True, results=tmp_path / "run.jsonl")
    decks = [json.loads(line) for line in (tmp_path / "run.jsonl").read_text().splitlines()[1:]]
    terms = np.array([[game["luck"] for game in deck["games"]] for deck in decks])
    errors = terms.std(axis=0) / len(decks) ** 0.5
    assert (errors > 0).sum() >= 3 * rules.sides
    assert (abs(terms.mean(axis=0)) <= 3.5 * errors).all()


def test_the_weights_add_no_bias_even_on_few_decks():
    """Fitted on the very decks that they correct, the weights would shift this skewed mean of 1 by about a fifth."""
    rng, means = random.Random(0), []
    for _ in range(400):
        folds = Folds(1)
        for deck in range(10):
            luck = rng.gauss(0, 1)
            folds.add(deck, luck + luck**2, 1, [luck])
        means.append(folds.ratio().mean)
    assert abs(fmean(means) - 1) < 3 * stdev(means) / len(means) ** 0.5


def test_the_interval_narrows_around_the_lead_of_a_long_run(few_draws):
    bots = "expert", "greedy"
    long_run, plain, report = (
        run(*bots, decks=3000, seed=1),
        run(*bots, decks=120),
        run(*bots, decks=120, remove_luck=True),
    )
    assert report.points.low < long_run.points.value < report.points.high
    assert report.win_rate.low < long_run.win_rate.value < report.win_rate.high
    narrowing = (plain.points.high - plain.points.low) / (report.points.high - report.points.low)
    assert report.luck_gain == pytest.approx(narrowing**2)
    assert report.luck_gain > 1.5
    assert (report.wins, report.losses, plain.luck_gain) == (plain.wins, plain.losses, None)


def test_in_a_match_the_luck_follows_the_bot_as_the_deal_goes_round(few_draws):
    assert run("casual", "greedy", matches=True, decks=1, remove_luck=True).points.value == 0
    rules = tablic.Rules.preset(target=30)
    assert run("expert", "greedy", rules=rules, matches=True, decks=40, remove_luck=True).luck_gain > 1.3


def test_it_resumes_and_rates_and_outlasts_forfeits(few_draws, tmp_path):
    path = tmp_path / "run.jsonl"
    run("club", results=path, remove_luck=True)
    assert totals(run("club", decks=6, results=path, remove_luck=True)) == totals(
        run("club", decks=6, remove_luck=True)
    )
    with pytest.raises(tablic.ArgumentError, match="remove_luck"):
        run("club", results=path)
    comparison = arena.compare(["club", "greedy", sample_bots.give_up], decks=6, workers=1, remove_luck=True)
    assert comparison.reports[0].points == pytest.approx(run("club", decks=6, remove_luck=True).points)
    assert comparison.ratings[2].points.value == pytest.approx(-51 * 2 / 3)
