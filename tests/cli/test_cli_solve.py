"""`tablic solve`."""

import pytest

import tablic
from cli_support import tablic_command
from support import random_deal, texts

PLAYED = random_deal("tablic", 7, 48)
RECORD = str(tablic.Record.from_deal(PLAYED, names=["Ana", "Bora"])).encode()


def moves(count):
    return " ".join(texts(PLAYED.history[:count]))


def test_a_seed_and_a_record_give_what_the_library_does():
    expected = tablic.solve(random_deal("tablic", 7, 31), every_move=True)
    for words in (["--seed", "7", "--moves", moves(31)], ["-", "--ply", "31"]):
        [found] = tablic_command("solve", *words, "--every-move", "--json", stdin=RECORD).objects
        assert (found["value"], found["exact"], found["ply"], found["seat"]) == (expected.value, True, 31, 1)
        assert found["line"] == texts(expected.line)
        assert [each["value"] for each in found["moves"]] == [each.value for each in expected.moves]


def test_people_see_the_value_for_the_side_to_move_and_the_whole_line():
    expected = tablic.solve(random_deal("tablic", 7, 31))
    out = tablic_command("solve", "-", "--ply", "31", "--every-move", stdin=RECORD).out
    assert f"Value: {expected.value:+.0f} for Bora" in out
    assert f"Best play: {' '.join(texts(expected.line))}\n" in out
    assert "Solved 17 cards" in out


def test_a_terminal_shows_the_bounds():
    value = tablic.solve(random_deal("tablic", 7, 30)).value
    assert f"value {value:+.0f}" in tablic_command("solve", "-", "--ply", "30", stdin=RECORD, terminal=True).err


def test_a_limit_that_runs_out_still_tells_what_was_proven():
    reports = []
    tablic.solve(random_deal("tablic", 7, 26), progress=reports.append)
    first = reports[1]
    words = "--seed", "7", "--moves", moves(26), "--nodes", str(first.nodes + 1)
    assert tablic_command("solve", *words).refusal().endswith(f"its value is {first.lower:+} to {first.upper:+}")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "name a record's FILE, or give --seed"),
        (["-", "--seed", "1"], "not both"),
        (["--seed", "1", "--ply", "3"], "--ply is for a FILE"),
        (["--seed", "1", "--players", "3"], "three players are three sides"),
        (["--seed", "7", "--moves", moves(48)], "the deal is over"),
        (["-", "--game", "2"], "the file holds 1 game"),
        (["-", "--deal", "2"], "the game has 1 deal"),
    ],
)
def test_refusals(words, message):
    assert message in tablic_command("solve", *words, stdin=RECORD).refusal()


def test_a_record_must_tell_the_moves_before_and_the_hands_after():
    record = str(tablic.Record.from_deal(random_deal("tablic", 7, 14)))
    assert "tells only 14 moves" in tablic_command("solve", "-", "--ply", "15", stdin=record.encode()).refusal()
    hidden = "\n".join(line for line in record.splitlines() if " ".join(texts(sorted(PLAYED.deck[-6:]))) not in line)
    assert "player 1 held in round 4" in tablic_command("solve", "-", stdin=hidden.encode()).refusal()
