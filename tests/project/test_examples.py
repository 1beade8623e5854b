"""Each Python program in examples/ runs, and plays legal moves."""

import runpy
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
