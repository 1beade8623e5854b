"""Records with moves that went unseen."""

import pickle

import pytest

from release import FORMATS
from tablic import FormatError, Record

START = "tablic record 1\ntable: A 3 6 8\nhand 1: K 9 4 2C 7 5\n9\n"
GAP = "gap until 5: 3 Q | K 4 2C 7\n"


@pytest.mark.parametrize("line", [GAP, "\nGap  until move 5 : 3, q|K 4 2♣ 7  # at the door\r\n"])
def test_a_gap_is_read_as_people_type_it_and_written_back(line):
    record = Record.parse(f"{START}{line}5. K\ntotals: 14 11")
    assert f"{GAP} 5. K " in str(record)
    assert pickle.loads(pickle.dumps(record)) == record
    [deal] = record.deals
    assert (record.scores, deal.points, len(deal.moves)) == ((14, 11), (14, 11), 1)
    assert [deal.knows_hand(0, ply) for ply in range(6)] == [True, True, False, False, True, True]
    assert ([card.rank for card in deal.view(0, 5).table], deal.knows_hand(1, 5)) == (["3", "Q", "K"], False)


def test_a_lone_missed_move_is_filled_in_only_if_no_other_fits():
    opening = "tablic record 1\ntable: 4 4 K Q\nhand 1: K 9 3 2C 7 5\n9\ngap until 3: {} | K 3 2C 7 5"
    for table, played in [("4 4 Q 9", ["9", "K"]), ("4 4 K Q 9 J", ["9", "J"]), ("K Q 9", ["9"])]:  # A 4 or an 8.
        assert [move.card.rank for move in Record.parse(opening.format(table)).deals[0].moves] == played


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ("gap until 5: 3 Q", "line 5: a gap gives"),
        ("gap until 5: 3 Q | K 4", "line 5: hand: before move 5 it holds 4 cards"),
        (GAP + "4. K", "line 6: move 5 comes next"),
        (GAP + "5", "line 6: move 5: there is no 5 in the hand"),
        (GAP + "points: 14 11", "line 6: a deal with a gap cannot be counted"),
        (GAP + "deal\ntable: A 3 6 8", "line 6: deal 1 is not over: it has a gap"),
    ],
)
def test_a_fault_around_a_gap_names_its_line(rest, cause):
    with pytest.raises(FormatError, match=cause):
        Record.parse(START + rest)


def test_a_deal_may_end_in_a_gap():
    record = Record.parse(f"{START}Gap until the end\ntotals: 14 11")
    assert ("gap until the end\n" in str(record), record.scores) == (True, (14, 11))
    assert Record.parse(str(record)) == record
    with pytest.raises(FormatError, match="line 6: the deal is over") as caught:
        Record.parse(f"{START}gap until the end\nK")
    assert caught.value.line == 6


def test_what_a_release_stored_of_gaps_opens_whole():
    text = (FORMATS / "gaps-2.tablic").read_text(encoding="utf-8")
    record, stored = Record.parse(text), pickle.loads((FORMATS / "deal-with-gaps-2.pickle").read_bytes())
    assert (str(record), record.scores) == (text, (9, 70))
    deal = record.deals[0]
    assert (stored.moves, stored.hands, stored.points) == (deal.moves, deal.hands, deal.points)
    assert [stored.view(0, ply) for ply in (1, 4, 6, 40)] == [deal.view(0, ply) for ply in (1, 4, 6, 40)]
