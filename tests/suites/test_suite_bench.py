"""Bots on a suite: the figures, from answers that are known by construction."""

import itertools
import json
import re
import shlex
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import tablic
from arena_support import program
from cli_support import tablic_command
from sample_bots import lay_first
from support import TESTS
from tablic import suites
from tablic.bots import BotError
from tablic.suites._format import open_view
from tablic_core.errors import ArgumentError

# `lay_first` loses 3, 0, 1 and 0.5 here, and `greedy` 0, 0, 2.5 and 0.
BY_HAND = [
    {"stage": "a", "position": "hand=2H KS table=KD", "values": {"KS:KD": 4, "2H": 1, "KS": 0}},
    {"stage": "a", "position": "hand=2H 9S table=KD", "values": {"2H": [1, 0.2], "9S": [0, 0.2]}},
    {"stage": "b", "position": "hand=3H 3S 5S table=5D", "values": {"5S": 3, "3S": 2, "5S:5D": 0.5}},
    {"stage": "b", "position": "hand=4H QS table=QD", "values": {"QS:QD": -1, "4H": -1.5, "QS": -6}, "id": "last"},
]


@pytest.fixture
def by_hand(tmp_path):
    path = tmp_path / "by hand.jsonl"
    path.write_text("".join(json.dumps({"version": 1, **line}) + "\n" for line in BY_HAND))
    return path


def bench(suite, *bots, **keywords):
    return suites.bench(suite, bots, **{"workers": 1, **keywords}).scores


def test_the_figures_are_those_of_the_losses(by_hand):
    greedy, layer = bench(by_hand, "greedy", lay_first)
    assert (greedy.losses, layer.losses) == ((0, 0, 2.5, 0), (3, 0, 1, 0.5))
    margin = 3.1824 * statistics.stdev(layer.losses) / 2
    assert layer.overall.regret == pytest.approx((1.125, 1.125 - margin, 1.125 + margin))
    assert (layer.overall.best_rate.value, greedy.overall.best_rate.value) == (0.25, 0.75)
    assert {stage: figures.regret.value for stage, figures in layer.stages.items()} == {"a": 1.5, "b": 0.75}
    margin = 3.1824 * statistics.stdev([3, 0, -1.5, 0.5]) / 2
    assert layer.minus(greedy) == pytest.approx((0.5, 0.5 - margin, 0.5 + margin))
    assert [(miss.problem.id, str(miss.move), str(miss.best)) for miss in layer.misses] == [
        ("line 1", "2H", "KS:KD"),
        ("line 3", "3H", "5S"),
        ("last", "4H", "QS:QD"),
    ]
    assert bench(by_hand, "greedy", stage="b", positions=1)[0].losses == (2.5,)


def test_a_failure_counts_as_the_worst_move(by_hand):
    def fragile(position):
        if tablic.Card("QS") in position.hand and len(position.hand) == 2:
            return tablic.Move.parse("QS:QH")  # like a legal move, but for the suit
        if len(position.hand) == 3:
            raise ZeroDivisionError
        return str(position.hand[0])

    [score] = bench(by_hand, fragile)
    assert score.losses == (3, 0, 2.5, 5)
    assert score.overall.failures == 2
    assert score.misses[0].fault == "made an illegal move, QS:QH"
    assert score.misses[1].fault.startswith("raised ZeroDivisionError in fragile")


def test_only_exact_values_can_prove_a_claim_wrong(by_hand):
    def boastful(position):
        return {"best": str(position.hand[0]), "value": 1, "exact": True, "nodes": 7}

    [score] = bench(by_hand, boastful)
    assert (score.overall.exact_claims, score.overall.wrong_claims, score.overall.nodes_per_move) == (3, 2, 7)
    assert [miss.problem.id for miss in score.misses if miss.fault] == ["line 3", "last"]


def test_the_engines_claims_are_checked(tmp_path):
    problems = suites.load("open-12")[:4]
    problems[1] = problems[1]._replace(values={move: value + 1 for move, value in problems[1].values.items()})
    path = tmp_path / "one wrong.jsonl"
    path.write_text("\n".join(problem.to_json() for problem in problems))
    for score in bench(path, "engine:nodes=1000000", "solve"):
        assert (score.overall.exact_claims, score.overall.wrong_claims, score.overall.regret.value) == (4, 1, 0)
        assert score.overall.nodes_per_move > 0


def test_a_solver_that_runs_out_fails():
    [score] = bench("open-12", "solve:nodes=20", positions=3)
    assert score.overall.failures == 3
    assert "limit ran out" in score.misses[0].fault


def test_an_open_position_gives_a_function_the_deal():
    def peek(position, deal):
        assert position.known[1 - deal.turn] == deal.hands[1 - deal.turn]
        return tablic.solve(deal).to_dict()

    [score] = bench("open-12", peek, positions=3)
    assert (score.losses, score.overall.exact_claims, score.overall.wrong_claims) == ((0, 0, 0), 3, 0)


def test_an_open_position_gives_a_program_the_stock(tmp_path):
    deal, path = tablic.Deal.new(seed=1), tmp_path / "open.jsonl"
    values = dict.fromkeys(deal.legal_moves(distinct=True), 0)
    path.write_text(suites.Problem("1", "", open_view(deal), values, {}, deal).to_json())
    script, log = tmp_path / "log.py", tmp_path / "log"
    script.write_text(
        "import json, sys\nfor line in sys.stdin:\n"
        f"    open({str(log)!r}, 'w').write(line)\n"
        "    print(json.dumps({'best': json.loads(line)['hand'].split()[0]}), flush=True)"
    )
    bench(path, f"run:{shlex.join([sys.executable, str(script)])}")
    assert json.loads(log.read_text())["known"]["stock"].split() == [str(card) for card in deal.stock]


def test_better_bots_lose_less():
    scores = bench("decisions", "random", "greedy", "expert", "engine:effort=1500", positions=800)
    for weaker, stronger in itertools.pairwise(scores):
        assert weaker.minus(stronger).low > 0


def test_the_workers_do_not_change_the_losses():
    bots, keywords = ("random", "engine:nodes=200"), {"positions": 40, "seed": 3}
    here = [score.losses for score in bench("decisions", *bots, **keywords)]
    assert [score.losses for score in bench("decisions", *bots, workers=2, **keywords)] == here
    with ThreadPoolExecutor(3) as threads:
        assert [score.losses for score in bench("decisions", *bots, executor=threads, **keywords)] == here
    assert bench("decisions", "random", positions=40)[0].losses != here[0]


def test_a_sweep_runs_each_bot_that_takes_options(by_hand):
    told = []
    bots = "engine", "engine:search=minimax", "greedy"
    scores = bench(by_hand, *bots, sweep={"nodes": [9, 90]}, progress=lambda *counts: told.append(counts))
    assert [score.series for score in scores] == [bots[0], bots[0], bots[1], bots[1], bots[2]]
    assert scores[3].bot == "engine:search=minimax,nodes=90"
    assert scores[2].overall.nodes_per_move <= 9 < scores[3].overall.nodes_per_move
    assert told[-1] == (20, 20)


@pytest.mark.parametrize(
    ("bots", "keywords", "words"),
    [
        ("greedy", {}, "a list of bots"),
        ([], {}, "a list of bots"),
        (["solve:depth=2"], {}, "an option of solve"),
        (["greedy"], {"stage": "c"}, "stage"),
        (["greedy"], {"positions": 0}, "positions"),
        (["engine"] * 2, {"sweep": {"nodes": range(1, 18)}}, "at most 32"),
    ],
)
def test_bad_arguments_are_named(by_hand, bots, keywords, words):
    with pytest.raises(ArgumentError, match=words):
        suites.bench(by_hand, bots, **keywords)


@pytest.mark.parametrize(("bot", "words"), [("solve", "needs open positions"), (lambda position: None, "not a move")])
def test_a_bot_that_cannot_play_ends_the_run(by_hand, bot, words):
    with pytest.raises(BotError, match=f"has made no move: it .*{words}"):
        bench(by_hand, bot)


def test_the_command_prints_an_object_for_each_bot(by_hand):
    outside = program("searching", "12")
    greedy, layer = tablic_command(
        "bench", by_hand, "--bot", "greedy", "--bot", outside, "--json", "--workers=1"
    ).objects
    assert (greedy["bot"], greedy["positions"], greedy["regret"], greedy["difference"]) == ("greedy", 4, 0.625, 0)
    assert (layer["bot"], layer["regret"], layer["difference"], layer["nodes_per_move"]) == (outside, 1.125, 0.5, 12)
    assert layer["seconds_per_move"] > 0
    assert layer["stages"]["b"]["regret"] == 0.75
    assert [miss["loss"] for miss in layer["worst"]] == [3, 1, 0.5]


def test_the_worst_positions_can_be_pasted():
    printed = tablic_command("bench", "decisions", "--bot", "random", "--positions", "30", "--workers=1").out
    assert "Lost a move" in printed
    assert "round 4" in printed
    commands = [shlex.split(line)[1:] for line in printed.splitlines() if line.startswith("  tablic best")]
    assert len(commands) == 3
    worst = bench("decisions", "random", positions=30)[0].misses[0].problem
    [answer] = tablic_command(*commands[0], "--json", "--depth", "1").objects
    assert answer["value"] == tablic.analyse(worst.position, depth=1).to_dict()["value"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--bot", "greedy"], "--bot needs a suite"),
        (["decisions", "--players", "4"], "--players does not go with a suite"),
        (["decisions", "--threads", "2"], "engine:threads=2"),
        (["decision"], "did you mean decisions"),
        (["decisions", "--plot", "loss.txt"], "must end in .png"),
    ],
)
def test_the_command_refuses(words, cause):
    assert cause in tablic_command("bench", *words).refusal()


@pytest.mark.extras
def test_the_plot_has_a_curve_for_each_bot(by_hand, tmp_path):
    import matplotlib

    with matplotlib.rc_context({"svg.fonttype": "none"}):
        flags = "--bot", "engine", "--bot", "greedy", "--sweep", "nodes=10,1000", "--workers=1"
        assert tablic_command("bench", by_hand, *flags, "--plot", tmp_path / "loss.svg").status == 0
    drawn = (tmp_path / "loss.svg").read_text()
    assert [drawn.count(f">{text}<") for text in ("engine", "greedy", "Points lost a move")] == [1, 1, 1]
    assert "mathdefault" not in drawn


@pytest.mark.extras
@pytest.mark.parametrize("words", ["bench open-12 --positions=3", "arena greedy random --decks=3"])
def test_a_plot_outlives_a_closed_pipe(words, tmp_path):
    command = [sys.executable, "-m", "tablic", *words.split(), "--workers=1", "--plot", tmp_path / "loss.png"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.close()
    assert (tmp_path / "loss.png").read_bytes().startswith(b"\x89PNG")


def test_the_manuals_examples_run(tmp_path, capsys):
    page = (TESTS.parent / "docs" / "suites.md").read_text(encoding="utf-8")
    exec(re.search("```python\n(.*?)```", page, re.DOTALL)[1].replace("positions=", "workers=1, positions="), {})
    assert capsys.readouterr().out.count("Estimate(") == 2
    (tmp_path / "line.jsonl").write_text(re.search("```json\n(.*?)```", page, re.DOTALL)[1])
    assert bench(tmp_path / "line.jsonl", "greedy")[0].losses == (0,)
