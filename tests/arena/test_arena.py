import gc
import json
import math
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import sample_bots
import tablic
from arena_support import program, records_in, run, totals
from support import PRESET_RULES, rules_id
from tablic import arena
from tablic.bots import BotError, make_bot
from tablic.cli.main import main


@pytest.mark.parametrize("matches", [False, True])
@pytest.mark.parametrize("rules", PRESET_RULES, ids=rules_id)
def test_a_bot_is_exactly_level_with_itself(rules, matches):
    report = run("beginner", "beginner", rules=rules, matches=matches)
    assert report.games == 3 * rules.sides
    assert report.points.low < report.points.value == 0 < report.points.high
    assert report.win_rate.value == pytest.approx(1 / rules.sides)
    assert report.elo.value == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_each_deck_is_played_from_every_seat_and_the_report_agrees_with_the_records(players, tmp_path):
    rules = tablic.Rules.preset("tablic-classic", players=players)
    report = run("beginner", "greedy", rules=rules, decks=5, records=tmp_path)
    records = records_in(tmp_path)
    leads, wins, decks = [], 0, set()
    for index, record in enumerate(records):
        number, side = divmod(index, rules.sides)
        assert record.names == tuple("beginner" if seat % rules.sides == side else "greedy" for seat in range(players))
        others = [score for other, score in enumerate(record.scores) if other != side]
        leads.append(record.scores[side] - sum(others) / len(others))
        wins += record.scores[side] > max(others)
        decks.add((number, record.deals[0].hands))
    assert len(records) == report.games == 5 * rules.sides
    assert len(decks) == len({deck for _, deck in decks}) == 5
    assert report.points.value == pytest.approx(sum(leads) / len(leads))
    assert report.wins == wins


def test_matches_are_played_to_the_end(tmp_path):
    report = run("greedy", "beginner", matches=True, records=tmp_path)
    records = records_in(tmp_path)
    assert all(record.is_over and max(record.scores) >= 101 for record in records)
    leads = [record.scores[index % 2] - record.scores[1 - index % 2] for index, record in enumerate(records)]
    assert report.wins == sum(lead > 0 for lead in leads)
    assert report.points.value == pytest.approx(sum(leads) / sum(len(record.deals) for record in records))


def test_the_result_depends_on_the_seed_and_not_on_the_workers():
    here = run("engine:nodes=200", "beginner", decks=30)
    assert totals(run("engine:nodes=200", "beginner", decks=30, workers=2)) == totals(here)
    with ThreadPoolExecutor(3) as threads:
        assert totals(run("engine:nodes=200", "beginner", decks=30, workers=3, executor=threads)) == totals(here)
    assert run("engine:nodes=200", "beginner", decks=30, seed=1).points != here.points


def test_each_bot_has_its_own_clock():
    def slow(position):
        time.sleep(0.002)
        return str(position.hand[0])

    assert run("greedy", slow, decks=1).seconds_per_move[1] >= 0.002


def test_functions_programs_and_bots_of_the_same_mind_score_the_same():
    points = run(lambda position: tablic.Move(position.hand[0])).points
    assert run("sample_bots:lay_first").points == run(program()).points == points
    assert run(make_bot("beginner")).points == run("beginner").points


def test_a_function_that_prints_and_uses_random_repeats():
    assert totals(run(sample_bots.lay_any)) == totals(run(sample_bots.lay_any, workers=2))


def test_a_function_finds_no_deal_and_never_holds_its_partners_cards():
    seats = set()

    def snoop(position):
        if position.ply < 2:
            assert not any(isinstance(thing, tablic.Deal | tablic.Match) for thing in gc.get_objects())
        seats.add(position.seat)
        assert not {0, 2} <= seats
        assert not {1, 3} <= seats
        return str(position.hand[0])

    assert run(snoop, rules=tablic.Rules.preset(players=4), decks=1).forfeits == ()


@pytest.mark.parametrize(
    ("failure", "reason"),
    [
        ("raise", "raised ZeroDivisionError in bot, line "),
        ("exit", "exited with status 7"),
        ("illegal", "made an illegal move"),
        ("none", "not a move"),
    ],
)
def test_a_failing_function_forfeits_one_game(failure, reason, tmp_path):
    def bot(position):
        if sample_bots.fail_once(tmp_path, failure):
            return 1 / 0 if failure == "raise" else tablic.Move(position.table[0]) if failure == "illegal" else None
        return sample_bots.lay_first(position)

    report = run("greedy", bot, timeout=60, records=tmp_path / "games")
    (forfeit,) = report.forfeits
    assert forfeit[:3] == (0, 0, 1)
    assert reason in forfeit.reason
    assert report.wins == report.games == 6
    assert reason in records_in(tmp_path / "games")[0].notes["forfeit"]
    assert not psutil.pid_exists(int((tmp_path / "pid").read_text()))


@pytest.mark.parametrize(
    ("failure", "reason"),
    [
        ("exit", "exited with status 7"),
        ("chatter", "'thinking...', which is not a JSON object"),
        ("error", "reported the error:  [2Jout of ideas"),
        ("no-best", 'without the key "best"'),
        ("wrong-id", "with the id -1"),
        ("illegal", "made an illegal move"),
        ("twice", "answered request 2 with the id 1"),
        ("twice-without-id", "made an illegal move"),
        ("flood", "line of over 1,048,576 bytes"),
    ],
)
def test_a_failing_program_forfeits_one_game(failure, reason, tmp_path):
    report = run(program(failure, tmp_path), timeout=60)
    (forfeit,) = report.forfeits
    assert forfeit[:3] == (0, 0, 0)
    assert reason in forfeit.reason
    assert report.games == 6
    assert not psutil.pid_exists(int((tmp_path / "pid").read_text()))


def test_a_bot_that_hangs_forfeits_and_is_killed():
    def bot(position):
        return sample_bots.hang(position) if position.ply == 2 else sample_bots.lay_first(position)

    before = set(psutil.Process().children())
    report = run(bot, decks=1, timeout=2)
    assert [forfeit.reason for forfeit in report.forfeits] == ["gave no answer within 2 s"]
    assert set(psutil.Process().children()) <= before


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("run:./no-such-program", "cannot start"),
        ("no_such_module:choose", "No module named"),
        (lambda position, lock=threading.Lock(): None, "module:function"),  # noqa: B008
    ],
)
def test_a_bot_that_cannot_start_is_an_error(spec, message, tmp_path):
    with pytest.raises(BotError, match=message):
        run(spec, results=tmp_path / "run.jsonl")
    assert not (tmp_path / "run.jsonl").exists()


@pytest.mark.parametrize("test", [arena.SequentialTest(0, 1), arena.SequentialTest(0, 50, "elo")])
def test_a_sequential_test_stops_at_the_same_deck_on_any_executor(test):
    report = run("greedy", "beginner", decks=5000, test=test)
    assert report.verdict == "high"
    assert 30 <= report.decks < 500
    with ThreadPoolExecutor(2) as threads:
        assert totals(run("greedy", "beginner", decks=5000, test=test, executor=threads)) == totals(report)
    assert run("beginner", "greedy", decks=5000, test=test).verdict == "low"
    assert run("greedy", "beginner", decks=report.decks - 1, test=test).verdict is None


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("decks", 0),
        ("decks", 2.5),
        ("seed", -1),
        ("workers", 0),
        ("timeout", math.nan),
        ("matches", "no"),
        ("test", (0, 1)),
        ("executor", "threads"),
        ("results", 3),
        ("progress", True),
    ],
)
def test_bad_arguments_are_refused(name, value):
    with pytest.raises(tablic.ArgumentError, match=name):
        run("greedy", **{name: value})


def test_the_command_prints_the_report(capsys):
    words = ["arena", "greedy", "beginner", "--decks", "40", "--workers", "1", "--players", "3", "--seed", "9"]
    report = run("greedy", "beginner", decks=40, rules=tablic.Rules.preset(players=3), seed=9)
    assert main([*words, "--json"]) == 0
    assert json.loads(capsys.readouterr().out) | {"seconds_per_move": 0} == report.to_dict() | {"seconds_per_move": 0}
    assert main([*words, "--stop-points", "-0.01", "0.01"]) == 0
    text = capsys.readouterr().out
    assert f"{report.points.low:+.2f} to {report.points.high:+.2f}" in text
    assert "undecided" in text


def test_the_command_lists_forfeits(capsys, tmp_path):
    assert main(["arena", program("exit", tmp_path), "greedy", "--decks", "1", "--workers", "1"]) == 0
    assert "exited with status 7" in capsys.readouterr().out


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT to a process group")
def test_ctrl_c_prints_the_report_so_far_and_leaves_no_process(tmp_path):
    path = tmp_path / "run.jsonl"
    words = ["arena", program(), "greedy", "--decks", "1000000", "--workers", "2", "--results", path, "--json"]
    with subprocess.Popen(
        [sys.executable, "-m", "tablic", *words],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as command:
        while command.poll() is None and not (path.exists() and path.read_text().count("\n") > 20):
            time.sleep(0.05)
        os.killpg(command.pid, signal.SIGINT)
        # The workers and bots share this standard error, so it ends only when all of them have.
        out, err = command.communicate(timeout=120)
    assert command.returncode == 130
    assert json.loads(out)["decks"] > 0
    assert err.startswith("tablic: interrupted:")
    assert err.count("\n") == 1
