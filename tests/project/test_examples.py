"""Each program in examples/ runs, and plays legal moves."""

import os
import runpy
import shutil
import subprocess
import sys

import pytest

import tablic
from support import PRESET_RULES, TESTS, random_deal, rules_id, texts
from tablic import arena

EXAMPLES = TESTS.parent / "examples"


def output_of(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


def test_the_python_bot_plays_a_whole_deal():
    done = output_of(sys.executable, EXAMPLES / "python_bot.py")
    assert done.returncode == 0, done.stderr
    *moves, scores = [line.split()[1:] for line in done.stdout.splitlines()]
    deal = tablic.Deal.new(seed=7)
    for [move] in moves:
        deal.play(move)
    assert deal.is_over
    assert scores == texts(deal.scores)


@pytest.mark.parametrize("rules", PRESET_RULES, ids=rules_id)
def test_the_python_bot_serves_every_preset_up_to_the_last_card(rules):
    choose = runpy.run_path(str(EXAMPLES / "python_bot.py"))["choose"]
    for plies in (0, 25, 47):
        deal = random_deal(rules, 1, plies)
        assert choose(deal.view()) in deal.legal_moves()


def test_the_python_bot_beats_random_play_in_the_arena():
    report = arena.run(f"{EXAMPLES / 'python_bot.py'}:choose", "random", decks=4, seed=0, workers=1)
    assert report.points.value > 0


def test_the_steered_search_prints_a_legal_move_for_each_function():
    done = output_of(sys.executable, EXAMPLES / "own_evaluator.py")
    assert done.returncode == 0, done.stderr
    moves = [line.split()[1] for line in done.stdout.splitlines()]
    assert len(moves) == 2
    assert set(moves) <= set(texts(tablic.Deal.new(seed=7).legal_moves()))


@pytest.mark.parametrize("seat", [0, 1])
def test_the_tracker_bot_plays_on_a_server_and_ignores_the_impossible(seat):
    deal = tablic.Deal.new(seed=seat)
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, EXAMPLES / "tracker_bot.py"], text=True, **pipes) as bot:

        def say(*words):
            print(*words, file=bot.stdin, flush=True)

        say("start", seat, "|", *deal.table, "|", *deal.hands[seat])
        already_on_the_table = deal.table[0]
        say("move", already_on_the_table)
        while not deal.is_over:
            if deal.ply and deal.ply % 12 == 0:
                say("hand", *deal.hands[seat])
            if deal.turn == seat:
                say("go")
                deal.play(bot.stdout.readline().strip())
            else:
                say("move", deal.play(tablic.best_move(deal.view(), depth=1, seed=0)))
        rest, complaints = bot.communicate(timeout=300)
    [complaint] = complaints.splitlines()
    assert str(already_on_the_table) in complaint
    assert (rest, bot.returncode) == ("", 0)


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    if os.name != "posix" or not shutil.which("cc"):
        pytest.skip("the C client needs a POSIX system with cc")
    program = tmp_path_factory.mktemp("client") / "client"
    done = output_of("cc", "-std=c99", "-Wall", "-Wextra", "-Werror", "-o", program, EXAMPLES / "client.c")
    assert done.returncode == 0, done.stderr
    return program


def test_the_c_client_prints_the_engines_moves(client):
    done = output_of(client, sys.executable, "-m", "tablic", "engine")
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines() == [
        f"hand {hand}, table {table}: {tablic.best_move(tablic.Position(hand=hand, table=table), nodes=20000, seed=0)}"
        for hand, table in [("KS 9D 4C 2C 7H 5S", "AH 3C 6D 8S"), ("QH 10D 3S", "4H 6C KD")]
    ]


def test_the_c_client_reports_a_missing_engine(client, tmp_path):
    done = output_of(client, tmp_path / "absent")
    assert done.returncode == 1
    assert "the engine has stopped" in done.stderr


@pytest.mark.extras
def test_the_node_client_plays_a_whole_match():
    done = output_of("node", EXAMPLES / "match.mjs", sys.executable, "-m", "tablic", "engine")
    assert done.returncode == 0, done.stderr
    match = tablic.Match.new(seed=7)
    for line in done.stdout.splitlines():
        if " plays " in line:
            match.play(line.split()[2])
    assert match.is_over
    assert done.stdout.endswith(f"{['richest', 'expert'][match.winner]} wins, {'-'.join(texts(match.scores))}\n")
