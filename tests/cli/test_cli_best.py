"""`tablic best` for one position."""

import inspect
import re

import pytest

import tablic
from cli_support import HAND, REPEATABLE, TABLE, summary, summary_of, tablic_command
from support import PRESET_RULES, random_deal, rules_id
from tablic.cli.flags.options import flag_of
from tablic_core.rules.rules import RULE_FIELDS

POSITION = ["--hand", HAND, "--table", TABLE]
# The last two cards: the 9 clears the table, and the 10 of diamonds is left to the dealer.
ENDING = ["--hand", "9S", "--table", "AH 8S", "--unseen", "10D", "--captured", "24 24", "--points", "10 9"]


def test_every_keyword_is_a_flag():
    keywords = {*inspect.signature(tablic.Position).parameters, *inspect.signature(tablic.analyse).parameters}
    flags = re.findall(r"--[a-z-]+", tablic_command("best", "--help").out)
    assert {flag_of(keyword) for keyword in keywords.union(RULE_FIELDS) - {"progress"}} <= set(flags)


@pytest.mark.parametrize("search", ["auto", "minimax", "expectimax"])
def test_json_is_the_analysis(search):
    analysis = tablic.analyse(tablic.Position(hand=HAND, table=TABLE), nodes=300, seed=0, search=search)
    [reply] = tablic_command("best", *POSITION, *REPEATABLE, "--search", search, "--json").objects
    assert summary_of(reply) == summary(analysis)
    assert (reply["best"], reply["nodes"], reply["search"]) == (str(analysis.best), analysis.nodes, analysis.search)
    assert reply["line"] == [str(move) for move in analysis.line]
    assert "error" not in reply


@pytest.mark.parametrize("rules", PRESET_RULES, ids=rules_id)
def test_flags_carry_all_that_a_seat_knows(rules):
    position = random_deal(rules, seed=3, plies=17).view(match_scores=[40] * rules.sides)
    expected = summary(tablic.analyse(position, nodes=300, seed=0))
    _, *fields = re.split(r"(\w+)=", str(position))
    flags = [
        f"{flag_of(key)}={text.strip()}" for key, text in zip(fields[::2], fields[1::2], strict=True) if key != "format"
    ]
    for words in (flags, ["--position", position]):
        [reply] = tablic_command("best", *words, *REPEATABLE, "--json").objects
        assert summary_of(reply) == expected


def test_flags_change_a_whole_position():
    words = ["--position", "hand=JS table=2D 5H", "--rules", "tablanette", "--must-capture"]
    [reply] = tablic_command("best", *words, *REPEATABLE, "--json").objects
    assert [scored["move"] for scored in reply["moves"]] == ["JS:2D+5H"]


def test_people_see_the_move_in_words_and_the_alternatives():
    out = tablic_command("best", *ENDING).out
    assert "Best move: Take AH + 8S with 9S: 3 cards, 1 point, and 1 more for clearing the table\n" in out
    assert re.search(r"1 +9S:AH\+8S +2 +\+4\.00 +exact\n", out)
    assert re.search(r"2 +lay 9S +-5\.00 +9\.00 +exact\n", out)
    assert "Expected line: 9S:AH+8S, 10D\n" in out
    assert "Win chance" not in out
    assert "Value is your side's lead" in out
    assert "Value is your side's average lead" in tablic_command("best", *POSITION, *REPEATABLE).out


def test_the_best_move_is_explained_to_people_and_programs():
    why = tablic.analyse(tablic.Position(HAND, TABLE), nodes=300, seed=0).explain()
    assert str(why) in tablic_command("best", *POSITION, *REPEATABLE).out
    [reply] = tablic_command("best", *POSITION, *REPEATABLE, "--json").objects
    assert reply["explain"] == why.to_dict() | {"text": str(why)}


def test_the_match_score_adds_win_chances():
    out = tablic_command("best", *ENDING, "--match-scores", "90 88").out
    assert re.search(r"9S:AH\+8S .* 100\.0%\n", out)
    assert re.search(r"lay 9S .* 0\.0%\n", out)


def test_guessed_suits_are_hidden_from_people_and_named_to_programs():
    words = ["best", "--hand", "9", "--table", "A 8♠", "--must-capture", *REPEATABLE]
    assert "Take A + 8S with 9:" in tablic_command(*words).out
    [reply] = tablic_command(*words, "--json").objects
    ace, nine = reply["guessed"]
    assert reply["best"] == f"{nine}:{ace}+8S"


def expected_line(*words):
    return re.search("Expected line: (.*)", tablic_command("best", *words, "--nodes", 3000, "--seed", 0).out)[1]


def test_an_expected_line_has_no_suit_that_nobody_knows():
    line = expected_line(*POSITION)
    assert set(re.findall(r"\w+[CDHS]", line)) <= {*HAND.split(), *TABLE.split(), "10D"}
    assert line.count(",") > 2
    ending = ["--table", "AH 3C"]
    assert expected_line("--hand", "KS", *ending, "--unseen", "5H") == "KS:AH+3C, 5H"
    assert expected_line("--hand", "KS", *ending, "--unseen", "5") == "KS:AH+3C, 5"


def test_a_borrowed_evaluator_is_noted():
    assert "borrowed" in tablic_command("best", *POSITION, *REPEATABLE, "--king-value", "10").out
    assert "borrowed" not in tablic_command("best", *POSITION, *REPEATABLE, "--evaluator", "plain").out


def test_top_says_what_it_left_out():
    count = len(tablic.analyse(tablic.Position(hand=HAND, table=TABLE), nodes=300, seed=0).moves)
    assert f"and {count - 2} more moves" in tablic_command("best", *POSITION, *REPEATABLE, "--top", 2).out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--hand", "KS ZZ", "--table", "AH"], "ZZ"),
        (["--hand", "KS", "--table", "KS"], "KS"),
        (["--hand", "10K", "--table", "AH"], "10K"),
        (["--hand", "KS"], "table"),
        (["--table", "KS"], "hand"),
        ([*POSITION, "--captured", "40 40"], "80 gone"),
    ],
)
def test_a_bad_position_names_its_fault(words, cause):
    assert cause in tablic_command("best", *words, "--json").refusal()


def test_the_plain_evaluator_is_noted_unless_the_value_is_exact():
    assert "plain evaluator" in tablic_command("best", *POSITION, *REPEATABLE, "--no-card-points").out
    assert "plain evaluator" not in tablic_command("best", *POSITION, *REPEATABLE).out
    assert "plain evaluator" not in tablic_command("best", *ENDING, "--evaluator", "plain").out


def test_a_bound_is_shown_as_one_and_unknown_points_as_unknown():
    cards = ["--hand", "3S 5S 6D 6S 8H QC", "--table", "AH 2C 10H", "--unseen", "4H 4S 5D 6H QS KS"]
    printed = tablic_command("best", *cards, "--captured", "16 21", "--nodes", 3000, "--seed", 0).out
    assert re.search(r"lay \w+ +<=\S+ +>=\S+ +unproven", printed)
    assert "points still to be scored" in printed
    assert not re.search(r"ends?\s+(of\s+)?the\s+deal", printed)
