"""`tablic captures`."""

import re

import pytest

import oracle
import tablic
from cli_support import tablic_command
from support import read_cases


def listed(*words):
    [reply] = tablic_command("captures", *words, "--json").objects
    return reply


def test_people_see_groups_aces_and_points():
    lines = [
        re.sub(" +", " ", line).strip()
        for line in tablic_command("captures", "9S", "AH 3C", "6D", "8S").out.splitlines()
    ]
    assert lines == [
        "9S can capture from AH 3C 6D 8S in 3 ways:",
        "",
        "# Groups Cards Points Bonus",
        "1 AH(1) + 8S | 3C + 6D 5 1 1",
        "2 AH(1) + 8S 3 1",
        "3 3C + 6D 3 0",
    ]


def test_nothing_to_take():
    assert tablic_command("captures", "5", "A 3 6 7 8 Q") == (0, "5 can take nothing from A 3 6 7 8 Q.\n", "")


@pytest.mark.parametrize(
    ("words", "groups"),
    [
        (["A", "A 10", "--rules", "tablic-classic"], "A(1) + 10, with the played ace as 11"),
        (["J", "A A", "--rules", "tablic-classic"], "A(11) + A(1) or A(1) + A(11)"),
        (["A", "A"], "A(11), with the played ace as 11"),
        (["9", "J 4 5", "--rules", "tablanette"], "4 + 5 | J(0)"),
        (["J", "A 5", "--rules", "tablanette"], "A + 5, the whole table"),
    ],
)
def test_what_aces_count(words, groups):
    out = tablic_command("captures", *words).out
    assert any(form in out for form in groups.split(" or "))


def test_the_groups_of_every_capture_add_up():
    cases = [case for case in read_cases("captures") if case["rules"].startswith("tablic") and case["captures"]]
    assert cases
    for case in cases[:: len(cases) // 40]:
        table = case["table"] if isinstance(case["table"], str) else " ".join(case["table"])
        reply = listed(case["card"], table, "--rules", case["rules"], "--top", 100000)
        assert reply["count"] == len(reply["captures"]) == len(case["captures"])
        for capture in reply["captures"]:
            move = tablic.Move.parse(capture["move"])
            assert sorted(name for group in capture["groups"] for name in group) == sorted(map(str, move.taken))
            assert {total(group, capture) for group in capture["groups"]} == {total([case["card"]], capture)}


def total(names, capture):
    values = {"A": 1, "J": 12, "Q": 13, "K": 14}
    return sum(11 if name in capture["aces_as_11"] else values.get(name[:-1]) or int(name[:-1]) for name in names)


def test_bare_ranks_and_distinct_fold_captures():
    assert listed("7S", "3H 4H 4S")["count"] == 2
    assert listed("7S", "3H 4H 4S", "--distinct")["count"] == 1
    assert listed("7", "3 4 4")["count"] == 1


def test_take_settles_an_argument():
    allowed = tablic_command("captures", "10", "6 4 2 9", "--take", "6 4")
    assert allowed == (0, "Allowed. Take 4 + 6 with 10: 3 cards, 1 point\nGroups: 4 + 6\n", "")
    refused = tablic_command("captures", "10", "6 4 2 9", "--take", "6 4 2 9")
    assert refused.status == 1
    assert refused.out.startswith("Not allowed: ")
    assert listed("10S", "6H 4H", "--take", "6H 4D")["allowed"] is False
    assert listed("10", "6 4", "--take", "6H 4D")["allowed"] is True


def test_each_listed_capture_can_be_typed_back():
    words = ["captures", "4", "2C 2 2 A 3"]
    rows = re.findall(r"^\d+  (.*?)  +\d+ +(\d+)", tablic_command(*words).out, re.MULTILINE)
    assert len(rows) == 5
    for groups, points in rows:
        assert listed(*words[1:], "--take", groups)["points"] == int(points)


def test_a_huge_table_gets_its_best_capture_and_checks_any_other():
    table = [name for name in oracle.NAMES if name != "KS"]
    reply = listed("KS", *table, "--top", 3)
    assert (reply["count"], len(reply["captures"])) == (None, 3)
    assert reply["captures"][0]["points"] == 22
    assert listed("KS", *table, "--take", "KH 10D 4C QS AC")["allowed"] is True


@pytest.mark.parametrize(
    ("words", "cause"), [(["9S", "9S"], "9S"), (["9S 8S", "AH"], "one card"), (["9S", "11"], "11")]
)
def test_bad_cards_are_refused(words, cause):
    assert cause in tablic_command("captures", *words).refusal()
