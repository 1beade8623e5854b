"""Presets, overrides and their text."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given

import tablic
from support import house_rules
from tablic import Rules
from tablic_core.errors import FormatError, RulesError
from tablic_core.rules.rules import PRESETS, RULE_FIELDS, as_rules, parse_rule, rule_text

TABLE = {
    "jack_value": (12, 12, 0, 0),
    "queen_value": (13, 13, 12, 13),
    "king_value": (14, 14, 13, 14),
    "mixed_aces": (False, True, True, True),
    "jack_takes_table": (False, False, True, True),
    "clearing_bonus": (1, 1, "sum", "sum"),
    "last_card_bonus": (True, False, True, True),
    "leftovers": ("dealer", "last_capture", "last_capture", "last_capture"),
    "bury_jacks": (False, False, True, True),
    "reshuffle": (False, False, True, False),
    "target": (101, 101, 251, 251),
    "instant_bonus": (False, False, True, True),
}
COMMON = {"players": 2, "card_points": True, "most_cards": 3, "multiple_groups": True}
COMMON |= {"must_capture": False, "show_bottom": False, "two_of_clubs": 1, "tied_most_cards": False}


def test_presets():
    assert PRESETS == ("tablic", "tablic-classic", "tablanette", "tablanette-classic")
    for column, name in enumerate(PRESETS):
        rules = Rules.preset(name)
        expected = COMMON | {field: values[column] for field, values in TABLE.items()}
        assert {field: getattr(rules, field) for field in RULE_FIELDS} == expected
        assert (rules.name, rules.overrides) == (name, {})
        assert as_rules(name) is as_rules(name.upper().replace("-", " ")) is rules


def test_the_manual_lists_each_rule_with_its_value_in_each_preset():
    manual = (Path(__file__).parents[2] / "docs" / "rules.md").read_text(encoding="utf-8")
    rows = {cells[1]: cells for line in manual.splitlines() if len(cells := line.replace("`", "").split("|")) == 9}
    for name, field in RULE_FIELDS.items():
        values = [cell.strip() for cell in rows[f" {name} "][3:-1]]
        assert values == [field.values, *(rule_text(getattr(as_rules(preset), name)) for preset in PRESETS)]


@pytest.mark.parametrize("name", PRESETS)
def test_any_preset_takes_any_player_count(name):
    assert [Rules.preset(name, players=players).sides for players in (2, 3, np.int64(4))] == [2, 3, 2]


def test_a_jack_takes_the_table_when_it_is_worth_nothing_unless_told():
    assert Rules.preset(jack_value=0).jack_takes_table
    assert not Rules.preset("tablanette", jack_value=11).jack_takes_table
    assert not Rules.preset(jack_value=0).replace(jack_value=12).jack_takes_table
    both = Rules.preset("tablanette", jack_value=11, jack_takes_table=True)
    assert both.replace(players=4).overrides == {"players": 4, "jack_value": 11, "jack_takes_table": True}


def test_rules_are_equal_when_they_play_the_same_game():
    rebuilt = Rules.preset("tablanette-classic", queen_value=12, king_value=13, reshuffle=True)
    assert {rebuilt} == {as_rules("tablanette")}
    assert rebuilt not in (as_rules("tablanette-classic"), "tablanette")


@given(house_rules())
def test_round_trips(rules):
    texts = {name: parse_rule(name, rule_text(value)) for name, value in rules.overrides.items()}
    copies = [eval(repr(rules), vars(tablic)), pickle.loads(pickle.dumps(rules)), copy.deepcopy(rules)]
    for other in (*copies, Rules.preset(rules.name, **texts)):
        assert (other, hash(other), other.name) == (rules, hash(rules), rules.name)


def test_rules_cannot_be_changed():
    rules = Rules.preset()
    with pytest.raises(AttributeError):
        rules.players = 4
    with pytest.raises(AttributeError):
        del rules.players
    rules.overrides["players"] = 4
    rules.__init__("tablanette")
    assert (rules.players, rules.name, rules.replace(players=4).players) == (2, "tablic", 4)


@pytest.mark.parametrize(
    ("name", "overrides", "message"),
    [
        ("poker", {}, "no preset 'poker'; choose from tablic, "),
        (None, {}, "not None"),
        (["tablic"], {}, "type list"),
        ("tablic", {"player": 4}, r"no rule 'player'; did you mean players\?"),
        ("tablic", {"players": 5}, "players must be 2, 3 or 4, not 5"),
        ("tablic", {"players": "4"}, "not '4'"),
        ("tablic", {"players": 2.0}, "not 2.0"),
        ("tablic", {"target": True}, "not True"),
        ("tablic", {"target": 10**100}, "1 to 10000"),
        ("tablic", {"jack_value": 9}, "0, or 10 to 14"),
        ("tablic", {"mixed_aces": "no"}, "true or false"),
        ("tablic", {"leftovers": 0}, "dealer or last_capture"),
        ("tablic", {"clearing_bonus": -1}, "0 to 50, or sum"),
        ("tablic", {"show_bottom": True, "reshuffle": True}, "cannot go with reshuffle"),
        ("tablanette-classic", {"show_bottom": True}, "cannot go with bury_jacks"),
        ("tablanette", {"jack_takes_table": False}, "could never capture"),
        ("tablic", {"card_points": False, "most_cards": 0, "clearing_bonus": 0}, "nothing can score"),
    ],
)
def test_refusals(name, overrides, message):
    with pytest.raises(RulesError, match=message):
        Rules.preset(name, **overrides)


def test_values_from_text():
    typed = [
        ("players", " 4.0"),
        ("reshuffle", "TRUE"),
        ("reshuffle", 0),
        ("leftovers", "Last-Capture"),
        ("target", 51.0),
    ]
    assert [repr(parse_rule(*pair)) for pair in typed] == ["4", "True", "False", "'last_capture'", "51"]
    for name, text in [("players", "many"), ("reshuffle", "2"), ("target", float("nan")), ("colour", "red")]:
        with pytest.raises(RulesError, match=name):
            parse_rule(name, text)


def test_a_damaged_pickle():
    with pytest.raises(FormatError, match="damaged"):
        pickle.loads(pickle.dumps(Rules.preset(players=4)).replace(b"players", b"prayers"))
