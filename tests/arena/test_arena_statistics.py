import math
import random

import pytest

import tablic
from simulation import deck_of, new_tally, simulate
from tablic.arena import SequentialTest
from tablic.arena._statistics import Ratio, elo_of, student_t, win_rate_of


def ratio_of(pairs):
    ratio = Ratio()
    for amount, count in pairs:
        ratio.add(amount, count)
    return ratio


@pytest.mark.parametrize(("freedom", "point"), [(1, 12.706), (4, 2.776), (5, 2.571), (10, 2.228), (1000, 1.962)])
def test_student_t_agrees_with_the_tables(freedom, point):
    assert student_t(freedom) == pytest.approx(point, abs=0.001)


def test_a_mean_has_students_interval():
    assert ratio_of((x, 1) for x in (2, 4, 4, 4, 5, 5, 7, 9)).estimate() == pytest.approx((5, 3.2125, 6.7875), abs=1e-3)


def test_luck_that_cancels_within_a_deck_does_not_widen_the_interval():
    lucky, plain = new_tally(), new_tally()
    for lead in range(40):
        lucky.add(deck_of(lead + 20, lead - 20))
        plain.add(deck_of(lead, lead))
    assert lucky.report().points == plain.report().points


@pytest.mark.parametrize("differing", [0.5, 0.1, 0.02])
@pytest.mark.parametrize("measure", ["points", "elo"])
def test_verdicts_and_intervals_hold_when_most_decks_cancel(measure, differing):
    wrong, covered = simulate(measure, differing, runs=60)
    assert wrong <= 0.05
    assert min(covered) >= 0.9


@pytest.mark.parametrize(
    ("leads", "test"),
    [
        ((7, -7), SequentialTest(0, 0.1)),
        ((0, 0), SequentialTest(0, 0.1)),
        ((3, -1), SequentialTest(0.9, 1)),
        ((7, -7), SequentialTest(0, 10, "elo")),
        ((7, 7), SequentialTest(600, 800, "elo")),
    ],
)
def test_thirty_decks_with_one_result_settle_nothing(leads, test):
    tally = new_tally(test)
    for _ in range(30):
        tally.add(deck_of(*leads))
    report = tally.report()
    assert report.verdict is None
    assert report.points.high - report.points.low > 0.2


def test_intervals_cover_the_truth_95_times_in_100():
    rng = random.Random(1)
    covered_means = covered_shares = 0
    for _ in range(1000):
        lengths = [rng.randint(10, 20) for _ in range(40)]
        _, low, high = ratio_of((rng.gauss(0.7 * deals, 5 * deals**0.5), deals) for deals in lengths).estimate()
        covered_means += low <= 0.7 <= high
        _, low, high = ratio_of((rng.choices((0, 1, 2), (1, 6, 3))[0], 2) for _ in range(40)).estimate_share()
        covered_shares += low <= 0.6 <= high
    assert 930 <= covered_means <= 970
    assert 930 <= covered_shares <= 975


def test_winning_every_game_leaves_doubt_below():
    value, low, high = ratio_of([(2, 2)] * 20).estimate_share()
    assert value == high == 1
    assert 0.8 < low < 0.85


def test_elo():
    assert elo_of(0.5, 2) == 0
    assert elo_of(1 / 3, 3) == 0
    assert elo_of(10 / 11, 2) == pytest.approx(400)
    assert (elo_of(0, 2), elo_of(1, 2)) == (-math.inf, math.inf)
    assert elo_of(win_rate_of(-35, 3), 3) == pytest.approx(-35)


@pytest.mark.parametrize(("truth", "wrong"), [(0, "high"), (1, "low")])
def test_the_sequential_test_keeps_its_error_rates(truth, wrong):
    rng = random.Random(2)
    errors = 0
    for _ in range(400):
        tally = new_tally(SequentialTest(0, 1))
        while tally.verdict() is None:
            tally.add(deck_of(rng.gauss(truth, 5), rng.gauss(truth, 5)))
        errors += tally.verdict() == wrong
    assert 4 <= errors <= 28


@pytest.mark.parametrize(
    "arguments",
    [
        (1, 1),
        (2, 1),
        (0, math.nan),
        (0, math.inf),
        ("0", 1),
        (0, 1, "wins"),
        (0, 1, "elo", 0),
        (0, 1, "elo", 0.05, 0.9),
    ],
)
def test_a_senseless_test_is_refused(arguments):
    with pytest.raises(tablic.ArgumentError):
        SequentialTest(*arguments)
