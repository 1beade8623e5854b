"""A forfeit never pays, and a bot that cannot play at all gets no result."""

import sys

import pytest

import sample_bots
import tablic
from arena_support import program, run
from cli_support import tablic_command
from support import PRESET_RULES, rules_id
from tablic import arena
from tablic.arena._forfeits import worst_deal
from tablic.bots import BotError, make_bot


def sore_loser(position, greedy=make_bot("greedy")):  # noqa: B008
    side = position.seat % position.rules.sides
    if position.ply >= 44 and position.points[side] < max(position.points):
        raise RuntimeError("behind")
    return greedy(position)


@pytest.mark.parametrize(
    ("preset", "players", "matches"), [("tablic", 2, False), ("tablic", 2, True), ("tablanette", 3, False)]
)
def test_crashing_when_behind_costs_points_from_either_place(preset, players, matches):
    settings = {"rules": tablic.Rules.preset(preset, players=players), "matches": matches, "decks": 4}
    assert run(sore_loser, "beginner", **settings).points.value < run("greedy", "beginner", **settings).points.value
    assert run("beginner", sore_loser, **settings).points.value > run("beginner", "greedy", **settings).points.value


def test_crashing_when_behind_wins_no_rank_and_no_verdict():
    ratings = arena.compare([sore_loser, "greedy", "beginner"], decks=20, workers=1).ratings
    assert min(ratings, key=lambda rating: rating.points.value).name == "sore_loser"
    assert run(sore_loser, decks=300, test=arena.SequentialTest(0, 6)).verdict == "low"


@pytest.mark.parametrize("matches", [False, True])
def test_a_forfeit_is_the_worst_loss(matches):
    report = run(sample_bots.give_up, matches=matches)
    assert (report.losses, report.win_rate.value, report.points.value) == (6, 0, -(22 + 3 + 26))


@pytest.mark.parametrize("rules", [*PRESET_RULES, tablic.Rules.preset(clearing_bonus=50)], ids=rules_id)
def test_no_deal_is_lost_by_more_than_a_forfeit(rules):
    assert tablic.playouts(5000, "random", rules).max() <= worst_deal(rules)


def test_programs_that_never_answer_end_the_run_with_what_they_printed(tmp_path):
    bots = (f'run:"{sys.executable}" {name}' for name in ("missing.py", "gone.py"))
    flags = "--decks", 35, "--stop-elo", 0, 10, "--workers", 1, "--results", tmp_path / "run.jsonl"
    message = tablic_command("arena", *bots, *flags).refusal()
    assert "exited with status 2" in message
    assert "missing.py': [Errno 2]" in message
    assert not (tmp_path / "run.jsonl").exists()


@pytest.mark.parametrize(
    ("bot", "cause"),
    [
        (lambda position: 1 / 0, "ZeroDivisionError"),
        (lambda position: tablic.Move(position.unseen[0]), "illegal move"),
        (program("hang"), "no answer within 0.2 s"),
        (f'run:"{sys.executable}" -c "input(); print(\'usage: bot\')"', "usage: bot"),
    ],
    ids=["raises", "illegal", "hangs", "chatters"],
)
def test_a_bot_that_makes_no_move_ends_a_comparison_too(bot, cause):
    with pytest.raises(BotError, match=f"made no move.*{cause}"):
        arena.compare(["greedy", bot], decks=50, workers=1, timeout=0.2 if "within" in cause else 60)
