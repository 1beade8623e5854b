"""Changing a followed game through the protocol, and the data of its refusals."""

import base64
import random

import pytest

import tablic
from cli_support import answered as ask
from cli_support import keys_of, reply_to
from support import PRESET_RULES, lively_move, rules_id, texts

OPENING = {"table": "3 7 K 9", "hands": ["10 Q 5 6 8 4"]}
END = {"end": True}


def change(entry, index=0, value=None, deal=0):
    return {"deal": deal, "entry": entry, "index": index, "value": value}


def follow(deals, *changes, **keys):
    return reply_to({"command": "follow", "dealer": 1, "deals": deals, "changes": changes, **keys})


@pytest.mark.parametrize(
    ("deal", "mend", "moves"),
    [
        ({"moves": ["Q", "10D", "10:10D"]}, change("move", 1, "10"), ["Q", "10", "10:10"]),
        ({"table": "3 7 K 10D", "moves": ["10:10D"]}, change("table", 0, "3 7 K 10"), ["10:10"]),
        ({"hands": ["2C Q 5 6 8 4"], "moves": ["2C", "5:2C+3"]}, change("hand", 0, "2 Q 5 6 8 4"), ["2", "5:2+3"]),
        # The fourth 10 was taken for the 10D, and is the third once another is mended away.
        (
            {"table": "10 10 K 9", "moves": ["4", "10", "Q", "K:10D+4"]},
            change("table", 0, "10 J K 9"),
            ["4", "10", "Q", "K:10+4"],
        ),
    ],
)
def test_a_scoring_card_that_is_mended_away_leaves_the_later_moves(deal, mend, moves):
    reply = follow([OPENING | deal], mend)
    assert (reply["kept"][0]["moves"], reply["scene"]["out_special"]) == (moves, ["2C", "10D"])


def test_it_leaves_a_later_gap_too_but_not_a_move_that_brings_it_in():
    gap = {"table": "3 7 K 9 Q 10D 5 J", "hand": "10 6 8 4", "turn": 0, "round": 0}
    assert follow([OPENING | {"moves": ["Q", "10D", gap]}], change("move", 1, "10"))["scene"]["out_special"][1] == "10D"
    kept = follow([OPENING | {"moves": ["Q", "10", "5", "10D", "10:10D"]}], change("move", 1, "J"))["kept"]
    assert kept[0]["moves"] == ["Q", "J", "5", "10D", "10:10D"]


def test_a_card_that_is_mended_to_a_scoring_one_is_taken_as_that():
    assert follow([OPENING | {"moves": ["Q", "10", "10:10"]}], change("move", 1, "10D"))["scene"]["points"] == [3, 0]


@pytest.mark.parametrize("rules", [*PRESET_RULES, tablic.Rules.preset(tied_most_cards=True)], ids=rules_id)
def test_the_true_score_of_a_deal_whose_end_was_missed_is_accepted(rules):
    for seed in range(12):
        start = [rules.target - 20 if seed % 3 == 0 else 0] + [1] * (rules.sides - 1)
        match, rng = tablic.Match.new(rules, seed, start, dealer=1), random.Random(seed)
        deal = {"table": texts(match.deal.table + match.deal.buried), "moves": []}
        while not match.results:
            deal["moves"].append(str(match.play(lively_move(match, rng))))
        deal["moves"][rng.randrange(len(deal["moves"])) :] = [END]
        keys = {"scores": start, **keys_of(rules)}
        assert follow([deal], **keys)["need"] == "scores"
        reply = follow([deal], change("totals", 0, match.results[0].totals), **keys)
        assert (reply["deals"][0]["totals"], reply["winner"]) == (list(match.results[0].totals), match.winner)
        assert str(tablic.Record.parse(reply["record"])) == reply["record"]
        assert follow([deal], change("totals", 0, start), **keys)["reason"]["code"] == "deal_total"


@pytest.mark.parametrize(
    ("totals", "is_sound"), [([11, 10], False), ([11, 11], True), ([9, 40], True), ([9, 41], False)]
)
def test_a_deal_that_went_unseen_gives_22_to_49_points(totals, is_sound):
    assert ("error" not in follow([{"moves": [END]}], change("totals", 0, totals))) == is_sound


def test_a_hand_of_a_round_still_to_come_is_kept():
    hands = ["10 Q 5 6 8 4", None, "A A 2 2 J J"]
    assert follow([OPENING | {"hands": hands}], change("move", 0, "Q"))["kept"][0]["hands"] == hands


def test_undo_goes_back_through_every_entry():
    gap = {"table": "3 J", "hand": "A 2 3 4 5 6", "turn": 0, "round": 1}
    values = ["3 7 K 9", "10 Q 5 6 8 4", "Q", gap, "A", END, [14, 11], "2 3 4 5"]
    replies = [follow([])]
    for value in values:
        place = replies[-1]["next"]
        replies.append(follow(replies[-1]["kept"], place | {"value": value}))
    assert [entry["value"] for entry in replies[-1]["entries"]] == values
    assert [entry["ply"] for entry in replies[-1]["entries"] if "ply" in entry] == [0, 1, 12, 13]
    assert [follow(reply["kept"], "undo") for reply in replies[1:]] == replies[:-1]
    assert follow(replies[-1]["kept"], change("move", 1)) == replies[3]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        (["undo"] * 3, "nothing to take back"),
        ([change("move", 0)], "no such move"),
        ([change("move", 3, "Q")], "only 0 moves"),
        ([change("hand", 9, "Q")], "4 rounds"),
        ([change("table", 0, "2 3 4 5", deal=2)], "deal"),
        ([change("table", 0, "2 3 4 5", deal=1)], "deal 1 is not over"),
        ([change("totals", 0, [14, 11])], "follows from its moves"),
        ([change("score")], "entry"),
        (["redo"], "a change must be an object"),
    ],
)
def test_a_bad_change_names_its_cause(changes, cause):
    reply = follow([OPENING], *changes)
    assert (cause in reply["error"], reply["kind"] == "internal") == (True, False), reply


def test_a_refusal_carries_its_cause_as_data():
    gap = {"table": "3 J", "hand": "5 6 8 4", "turn": 0, "round": 0}
    reply = follow([OPENING | {"moves": [gap, "Q"]}])
    assert (reply["reason"], reply["ply"], reply["player"]) == ({"code": "not_held", "card": "Q"}, 4, 0)
    assert reply["detail"] == "there is no Q in the hand"
    assert reply_to({"hand": "ZZ", "table": ""})["fields"] == ["hand"]
    assert reply_to({"command": "rules", "target": 0})["fields"] == ["target"]
    assert reply_to({"command": "review", "record": "tablic record 1\n\ntable: 5 5 5 5\n5"})["line"] == 4


def test_notes_come_back_out_as_they_went_in():
    notes = {"date": "2026-12-25", "comment": "long"}
    played = ask("record", game=ask("start")["game"], level="club", notes=notes)["record"]
    data = base64.b64encode((played + follow([OPENING], notes=notes)["record"]).encode()).decode()
    assert [notes.items() <= game["notes"].items() for game in ask("open", data=data)["games"]] == [True, True]


def test_cards_are_read_in_any_notation():
    assert ask("cards", cards="kralj pik, 10♦; 7")["cards"] == ["KS", "10D", "7"]
