"""Many bots at once: ratings, sweeps and plots."""

import pickle
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import numpy as np
import pytest

import sample_bots
import tablic
from arena_support import program, records_in, run, totals
from cli_support import tablic_command
from tablic import arena
from tablic.arena._folds import Folds
from tablic.arena._measure import Measure
from tablic.arena._ratings import Ratings
from tablic.arena._statistics import win_rate_of
from tablic.bots import BotError

LADDER = ["beginner", "greedy", "random"]
QUICK = ["--decks", 8, "--workers", 1]


def compare(bots, **keywords):
    return arena.compare(bots, **{"decks": 8, "workers": 1, **keywords})


def figures(comparison):
    return [rating._replace(seconds_per_move=None) for rating in comparison.ratings]


@pytest.mark.parametrize(("players", "pairs"), [(2, 3), (3, 6), (4, 3)])
def test_each_pair_plays_the_games_of_its_own_run(players, pairs):
    rules = tablic.Rules.preset(players=players)
    comparison = compare(LADDER, rules=rules)
    assert len(set(comparison.pairs)) == pairs
    for (first, second), report in zip(comparison.pairs, comparison.reports, strict=True):
        assert totals(report) == totals(run(LADDER[first], LADDER[second], rules=rules, decks=8))
    backwards = compare(LADDER[::-1], rules=rules)
    for rating, same in zip(comparison.ratings, backwards.ratings[::-1], strict=True):
        assert (*rating.points, *rating.elo) == pytest.approx((*same.points, *same.elo))


def test_a_rating_is_the_mean_lead_over_the_field():
    comparison = compare(LADDER, decks=800)
    over_greedy, over_random, _ = (report.points.value for report in comparison.reports)
    beginner, greedy, worst = comparison.ratings
    assert beginner.points.value == pytest.approx((0 + over_greedy + over_random) / 3)
    assert worst.elo.high < beginner.elo.low < beginner.elo.high < greedy.elo.low
    assert sum(rating.elo.value for rating in comparison.ratings) == pytest.approx(0, abs=1e-6)
    assert str(comparison).startswith("greedy: +")


def test_the_intervals_cover_the_true_ratings_though_the_pairs_share_their_decks():
    true_points, true_elo = np.array([1.0, 0.5, -1.5]), np.array([100.0, 20.0, -120.0])
    pairs, rng, covered, trials = [(0, 1), (0, 2), (1, 2)], random.Random(0), np.zeros(2), 120
    for _ in range(trials):
        points, wins = [Measure() for _ in pairs], [Measure() for _ in pairs]
        for measure in points + wins:
            measure.folds = Folds(0)
        for deck in range(80):
            shared_noise, shared_draw = rng.gauss(0, 4), rng.random()
            for at, (first, second) in enumerate(pairs):
                lead = true_points[first] - true_points[second] + shared_noise + rng.gauss(0, 1)
                points[at].add(deck, lead, 1, (), 0)
                wins[at].add(deck, shared_draw < win_rate_of(true_elo[first] - true_elo[second], 2), 1, (), 0)
        fit = Ratings(3, pairs, range(3))
        for at, (estimates, truth) in enumerate([(fit.points(points), true_points), (fit.elo(wins, 2), true_elo)]):
            covered[at] += sum(low < true < high for (_, low, high), true in zip(estimates, truth, strict=True))
    assert covered / (3 * trials) == pytest.approx([0.95, 0.95], abs=0.035)


def test_bots_that_have_played_alike_so_far_may_still_differ():
    for rating in compare(["greedy", "casual", "greedy"], decks=30).ratings:
        assert rating.points.low < -0.1 < 0.1 < rating.points.high
        assert rating.elo.low < -10 < 10 < rating.elo.high


def test_a_sweep_is_measured_against_its_opponent():
    comparison = compare(["engine:search=expectimax", "greedy"], sweep={"nodes": np.array([20, 400])})
    few, many, opponent = comparison.ratings
    assert (few.name, comparison.sweep) == ("engine:search=expectimax,nodes=20", ("nodes", (20, 400)))
    assert many.points == pytest.approx(run(many.name, decks=8).points)
    assert 0 < few.nodes_per_move < many.nodes_per_move <= 400
    assert 1 <= few.depth_per_move < many.depth_per_move
    assert (opponent.points, opponent.nodes_per_move) == ((0, 0, 0), None)
    assert pickle.loads(pickle.dumps(comparison)) == comparison


@pytest.mark.parametrize("bot", [sample_bots.lay_nth, "sample_bots:lay_nth", "sample_bots:lay_nth:place=0"])
def test_a_sweep_reaches_a_functions_own_parameter(bot):
    passive, active, _ = compare([bot, "greedy"], sweep={"captures": [False, True]}, decks=2).ratings
    assert passive.points.value == pytest.approx(run(sample_bots.lay_first, decks=2).points.value)
    assert active.points.value > passive.points.value


def test_a_sweep_fills_in_a_command_whose_replies_tell_its_nodes():
    comparison = compare([program("searching", "{size}"), "greedy"], sweep={"size": [5, 70]}, decks=1)
    assert [rating[-2:] for rating in comparison.ratings] == [(5, 2), (70, 2), (None, None)]


def test_a_comparison_resumes_and_is_the_same_on_any_executor(tmp_path):
    def interrupt(comparison):
        if comparison.decks:
            raise KeyboardInterrupt

    bots, files = ["expert", *LADDER], {"results": tmp_path / "run.jsonl", "records": tmp_path / "games"}
    with pytest.raises(arena.Interrupted) as caught:
        compare(bots, progress=interrupt, **files)
    seen = []
    with ThreadPoolExecutor(2) as threads:
        resumed = compare(bots, executor=threads, progress=seen.append, **files)
    assert seen[0] == caught.value.report
    assert figures(resumed) == figures(compare(bots))
    assert {record.names for record in records_in(tmp_path / "games" / "1-against-4")} == {
        ("expert", "random"),
        ("random", "expert"),
    }
    with pytest.raises(tablic.ArgumentError, match="another run"):
        compare(bots[:3], **files)


@pytest.mark.parametrize(
    ("bots", "sweep", "message"),
    [
        ("greedy", None, "bots"),
        (["greedy"], None, "two or more"),
        (["greedy"] * 33, None, "at most 32"),
        (["engine", "greedy"], {"nodes": range(1, 10**12)}, "at most 32"),
        (["engine", "greedy"], {"nodes": []}, "sweep"),
        (["engine", "greedy"], {"search": "minimax"}, "sweep"),
        (["engine", "greedy"], {"nodes": [1], "depth": [1]}, "one option"),
        (["engine", "greedy"], {"nodes": [10, -1]}, "nodes"),
        (["greedy", "engine"], {"nodes": [10]}, "takes no options"),
        (["run:./bot", "greedy"], {"depth": [1]}, "no {depth}"),
    ],
)
def test_a_bad_comparison_is_refused(bots, sweep, message):
    with pytest.raises(tablic.ArgumentError, match=message):
        compare(bots, sweep=sweep)


@pytest.mark.parametrize("bot", [sample_bots.lay_nth, "sample_bots:lay_nth"])
def test_a_parameter_that_the_function_lacks_is_refused(bot):
    with pytest.raises(BotError, match="plaec"):
        compare([bot, "greedy"], sweep={"plaec": [1]})


def test_the_command_prints_one_table():
    comparison = compare(LADDER)
    rows = tablic_command("arena", *LADDER, *QUICK).out.splitlines()[-3:]
    assert [row.split()[0] for row in rows] == ["greedy", "beginner", "random"]
    assert f"{comparison.ratings[1].points.value:+.2f} ± " in rows[0]
    [printed] = tablic_command("arena", "expert", *QUICK, "greedy", "--sweep", "depth=1, 2", "--json").objects
    assert printed["sweep"] == {"option": "depth", "values": [1, 2]}
    assert [rating["name"] for rating in printed["ratings"]] == ["expert:depth=1", "expert:depth=2", "greedy"]
    assert "nodes at depth" in tablic_command("arena", "expert", "greedy", *QUICK).out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--sweep", "nodes"], "one option and its values"),
        (["--sweep", "nodes=1,"], "one option and its values"),
        (["--sweep", "nodes=1,depth=2"], "one option and its values"),
        (["--sweep", "nodes=1", "--sweep", "depth=2"], "one option and its values"),
        (["random", "--stop-elo", "0", "5"], "just two bots"),
        (["--plot", "result"], ".png, .svg or .pdf"),
        (["--plot", "result.png"], 'pip install ".[plot]"'),
    ],
)
def test_the_command_refuses(words, message, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert message in tablic_command("arena", "engine", "greedy", *words).refusal()


@pytest.mark.extras
@pytest.mark.parametrize(
    ("words", "labels"),
    [
        (["greedy", "random", "--decks", 1], ["greedy", "Lead over random"]),
        (
            [*LADDER, "sample_bots:lay_nth:captures=$x^$", "--decks", 1],
            ["sample_bots:lay_nth:captures=$x^$", "Lead over the mean bot"],
        ),
        (
            ["sample_bots:lay_nth:captures=\x1b[1m", "sample_bots:lay_nth:captures=$A_$B_\x1b", "--decks", 1],
            ["sample_bots:lay_nth:captures=\\x1b[1m", "Lead over sample_bots:lay_nth:captures=$A_$B_\\x1b"],
        ),
        (["engine", "greedy", "--sweep", "nodes=1000,10"], ["nodes", "1,000", "Lead over greedy"]),
        (["engine:nodes=9", *LADDER, "--sweep", "search=minimax,rollouts"], ["minimax", "Lead over the mean opponent"]),
    ],
)
def test_the_plot_names_what_it_shows(words, labels, tmp_path):
    assert tablic_command("arena", "--workers", 1, "--decks", 2, *words, "--plot", tmp_path / "a.SVG").status == 0
    drawing = (tmp_path / "a.SVG").read_text(encoding="utf-8")
    assert ElementTree.fromstring(drawing).tag.endswith("svg")
    assert [label for label in [*labels, "Points a deal", "Elo"] if f"<!-- {label}" not in drawing] == []
