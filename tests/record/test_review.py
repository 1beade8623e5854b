"""Reviewing a record, from Python and the command line."""

import io
import itertools
import json
import random
import re
import statistics
import sys
from pathlib import Path

import pytest

import tablic
from cli_support import answered
from support import random_deal
from tablic import Record
from tablic.cli.main import main
from tablic.record import write_records
from tablic_core.errors import ArgumentError

NODES = 5000
BLUNDER = """\
tablic record 1
player 1: [bold]Ana\x1b[2J
table: 10D 2C 8H 10S
hand 1: 10C 3D 4H 5S 6C 7D
3D
10H 10D 10S 2C 8H
"""


def last_round(seed):
    """A deal in which the last round is played at random."""
    deal, rng = random_deal("tablic", seed, 36), random.Random(seed)
    while not deal.is_over:
        deal.play(rng.choice(sorted(deal.legal_moves(), key=str)))
    return deal


def test_a_missed_capture_is_found_with_its_cost():
    calls = []
    found = tablic.review(Record.parse(BLUNDER), nodes=NODES, progress=lambda *counts: calls.append(counts))
    (mistake,) = found.mistakes
    assert (mistake.deal, mistake.ply, mistake.player, str(mistake.played.move)) == (0, 0, 0, "3D")
    assert str(mistake.better.move) == "10C:2C+8H+10D+10S"
    assert mistake.cost > 2
    assert (found.judged, found.skipped, calls) == ((1, 0), (0, 1), [(1, 2), (2, 2)])


def test_last_round_costs_are_those_of_the_solver():
    deal = last_round(4)
    found = tablic.review(Record.from_deal(deal), nodes=20_000, min_cost=1)
    expected = {}
    while deal.ply > 38:
        move = deal.undo()
        solved = tablic.solve(deal, every_move=True)
        if cost := solved.value - solved.score(move).value:
            expected[deal.ply] = cost, True
    assert expected
    assert {mistake.ply: (mistake.cost, mistake.exact) for mistake in found.mistakes if mistake.ply >= 38} == expected


def test_hidden_cards_do_not_change_the_review():
    whole = Record.from_deal(random_deal("tablic", 6, 11))
    seen = "\n".join(line for line in str(whole).partition("round 2")[0].splitlines() if not line.startswith("hand 2"))
    found = tablic.review(whole, players=[0], nodes=NODES)
    assert found.mistakes
    assert found == tablic.review(Record.parse(seen), players=[0], nodes=NODES)
    assert found.mistakes == tuple(
        mistake for mistake in tablic.review(whole, nodes=NODES).mistakes if not mistake.player
    )


def test_sampling_noise_is_not_called_a_mistake():
    deal = tablic.Deal.new(seed=8)
    while deal.ply < 36:
        deal.play(tablic.best_move(deal.view(), nodes=100_000, seed=deal.ply))
    assert tablic.review(Record.from_deal(deal), nodes=NODES).mistakes == ()


@pytest.mark.parametrize(
    "keywords",
    [
        {"record": "game.tablic"},
        {"players": 0},
        {"players": [2]},
        {"min_cost": float("nan")},
        {"min_cost": -1},
        {"nodes": 0},
        {"threads": "2"},
        {"seed": -1},
        {"engine": "master"},
        {"progress": True},
    ],
    ids=str,
)
def test_wrong_arguments_are_refused(keywords):
    with pytest.raises(ArgumentError, match=next(iter(keywords))):
        tablic.review(**{"record": Record.parse(BLUNDER)} | keywords)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(text, *flags, status=0):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        assert main(["review", *(flags or ["-"]), "--nodes", str(NODES)]) == status
        return "".join(capsys.readouterr())

    return run


def test_the_command_explains_a_mistake_and_prints_names_as_text(run):
    printed = run(BLUNDER)
    assert re.search(r"Deal 1, move 1, \[bold\]Ana.\[2J: cost \d", printed)
    assert "Played Lay 3D" in printed
    assert "Better Take 2C + 8H + 10D + 10S with 10C" in printed
    assert "1 move by Player 2" in printed
    assert "\x1b" not in printed


def test_the_command_lists_the_costliest_first_with_what_each_gave_away(run):
    text = "tablic record 1\ntable: 4H KC QD 6S\nhand 1: 4C KS 10S 9D 7H 5S\n7H\nKD:KC\n4C\nQS:QD\n9D\n"
    found = [json.loads(line) for line in run(text, "-", "--json").splitlines()]
    costs = [mistake["cost"] for mistake in found]
    assert len(costs) > 1
    assert costs == sorted(costs, reverse=True)
    assert re.findall(r"move (\d), ", run(text)) == [str(mistake["move"]) for mistake in found]
    assert "Gave   6 points not taken" in run(BLUNDER)
    assert json.loads(run(BLUNDER, "-", "--json"))["gave_away"]["points"] == 6


def test_one_game_of_a_file_as_json(run):
    write_records("games", [Record.from_deal(last_round(1)), Record.parse(BLUNDER)])
    found = json.loads(run("", "games", "--game", "2", "--json"))
    assert (found["game"], found["move"], found["player"], found["better"]) == (2, 1, 1, "10C:2C+8H+10D+10S")
    assert tablic.Position.parse(found["position"]) == Record.parse(BLUNDER).deals[0].view(0, 0)
    why = found["explain"]
    assert (why["move"], why["rival"]) == (found["played"], found["better"])
    assert why["margin"] == pytest.approx(-found["cost"], abs=0.001)
    assert f"{found['better']} is better by" in why["text"]
    assert f"Why {why['text']}" in " ".join(run("", "games", "--game", "2").split())
    assert "holds 2 games" in run("", "games", "--game", "3", status=2)


@pytest.mark.parametrize("bad", ["tablic record 1\ntable: A 2 3 4\nK 9\n", "tablic record 1\n\nplayers: 9\n"])
def test_a_bad_game_does_not_spoil_the_others(run, bad):
    text = bad + BLUNDER + bad + BLUNDER
    printed = run(text, status=2)
    assert re.findall(r"^Game (\d)", printed, re.MULTILINE) == ["2", "4"]
    assert re.findall(r"error: standard input: line (\d+)", printed) == ["3", str((bad + BLUNDER).count("\n") + 3)]
    assert json.loads(run(text, "-", "--game", "4", "--json"))["game"] == 4
    assert "Game" not in run(text, "-", "--game", "3", status=2)


def test_a_game_without_the_player_does_not_spoil_the_others(run):
    printed = run(BLUNDER + BLUNDER.replace("table:", "player 2: Bora\ntable:"), "-", "--player", "Bora", status=2)
    assert "game 1: 'Bora' does not name" in printed
    assert "Game 2" in printed


def test_a_record_in_another_encoding(run):
    Path("game").write_text("tablic record 1\nplayer 1: Бора\ntable: 7 пик 2 каро 3 херц 4 треф\n", "cp1251")
    assert "--encoding" in run("", "game", status=2)
    assert "Game 1: Бора 0" in run("", "game", "--encoding", "cp1251")


def test_a_game_of_yours_is_reviewed_for_you_alone(run):
    yours = BLUNDER + "note you: 2\n"
    assert "Lay 3D" not in run(yours)
    assert "Lay 3D" in run(yours, "-", "--player", "all")


def test_rule_flags_serve_a_record_that_names_no_rules(run):
    text = "tablic record 1\ntable: 6C 6D 5H 7H\nQS:6C+6D\n"
    assert "standard input: line 3" in run(text, status=2)
    assert "tablanette" in run(text, "-", "--rules", "tablanette")
    named = text.replace("table:", "rules: tablanette\ntable:")
    assert "was played by the rules `tablanette`" in run(named, "-", "--target", "51", status=2)


def test_a_stop_between_two_moves_ends_the_review():
    engine = tablic.Engine()
    with pytest.raises(tablic.LimitReachedError, match="stopped"):
        tablic.review(Record.from_deal(last_round(1)), nodes=NODES, engine=engine, progress=lambda *_: engine.stop())


def test_the_page_and_the_command_judge_a_move_alike(run):
    record = str(Record.from_deal(random_deal("tablic", 6, 12)))
    listed = {each["move"] - 1: each for each in map(json.loads, run(record, "-", "--json").splitlines())}
    judged = {}
    for step in answered("replay", record=record, deal=0, player=0)["steps"][:-1]:
        verdict = answered("judge", position=step["position"], move=step["played"]["move"], nodes=NODES)
        if verdict["mistake"]:
            judged[step["ply"]] = verdict["mistake"]
    assert judged.keys() == listed.keys() != set()
    for key in ("cost", "stderr", "gave_away", "explain"):
        assert [judged[ply][key] for ply in judged] == [listed[ply][key] for ply in judged]


def test_the_error_of_a_cost_reaches_the_cost_of_another_seed():
    records = [Record.from_deal(random_deal("tablic", seed, 16)) for seed in range(8)]
    found = {}
    for seed, (number, record) in itertools.product(range(5), enumerate(records)):
        for mistake in tablic.review(record, nodes=1500, seed=seed).mistakes:
            found.setdefault((number, mistake.ply, mistake.better.move), []).append(mistake)
    pairs = [pair for mistakes in found.values() for pair in itertools.permutations(mistakes, 2)]
    assert len(pairs) > 200
    assert 0.9 <= statistics.fmean(abs(one.cost - other.cost) <= 1.96 * one.error for one, other in pairs) <= 0.98
