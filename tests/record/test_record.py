"""The game record: what it holds, how people may write it, and what it refuses."""

import errno
import os
import pickle
import random
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tablic
from support import PRESET_RULES, house_rules, lively_move, random_deal, rules_id, seeds, texts
from tablic import Record
from tablic.record import parse_records, read_records, write_records
from tablic_core.errors import ArgumentError, FormatError, PositionError

FROZEN = Path(__file__).parents[1] / "formats" / "record-1.tablic"
SHORT = """\
tablic record 1
player 1: Žarko
player 2: Đurđa
table: AH 3C 6D 8S
hand 1: KS 9D 4C 2C 7H 5S
1. KS:6D+8S
2. 4H:AH+3C
3. 9D
"""


def random_match(rules, seed, plies, **start):
    match, rng = tablic.Match.new(rules, seed=seed, **start), random.Random(seed)
    while plies and not match.is_over:
        match.play(lively_move(match, rng))
        plies -= 1
    return match


def without(record, pattern):
    return "\n".join(line for line in str(record).splitlines() if not re.match(pattern, line))


@settings(max_examples=40)
@given(house_rules(), seeds, st.integers(0, 110))
def test_a_match_reads_back_with_every_view(rules, seed, plies):
    match = random_match(rules, seed, plies)
    written = Record.from_match(match)
    record = Record.parse(str(written))
    assert (record, record.deals) == (written, written.deals)
    assert (record.rules, record.scores, record.is_over) == (rules, match.scores, match.is_over)
    again = tablic.Match.new(rules, seed=seed)
    for deal in record.deals:
        for ply, move in enumerate(deal.moves):
            assert deal.player_at(ply) == again.turn
            assert deal.view(again.turn, ply) == again.view()
            again.play(move)
    assert again.history == match.history


@settings(max_examples=40)
@given(house_rules(), seeds, st.integers(0, 48))
def test_one_hand_is_enough_for_that_players_view(rules, seed, plies):
    deal = random_deal(rules, seed, plies)
    record = Record.parse(without(Record.from_deal(deal), "hand [234]"))
    assert record.deals[0].view(0, plies) == deal.view(0)


@pytest.mark.parametrize("rules", PRESET_RULES, ids=rules_id)
def test_hands_follow_from_the_moves(rules):
    deal = random_deal(rules, 3, 48)
    whole = Record.from_deal(deal)
    record = Record.parse(without(whole, "hand"))
    assert record.deals == whole.deals
    assert (record.scores, record.is_over, record.match_scores) == (deal.scores, True, None)


@pytest.mark.parametrize("rules", PRESET_RULES, ids=rules_id)
def test_a_deal_in_bare_ranks_scores_the_same(rules):
    deal = random_deal(rules, 5, 48)
    text = re.sub(r"\b([AJQK3-9])[CDHS]\b", r"\1", str(Record.from_deal(deal)))
    record = Record.parse(text)
    assert record.scores == deal.scores
    assert len(record.deals[0].guessed) == 44
    assert Record.parse(str(record)) == record


def test_a_hand_that_was_not_written_down_stays_unknown():
    deal = Record.parse(SHORT).deals[0]
    assert deal.hands[0][1] is None
    assert not deal.knows_hand(1, 1)
    with pytest.raises(PositionError, match="does not tell"):
        deal.view(1, 1)


def test_a_guessed_suit_gives_way_to_a_card_named_later():
    deal = Record.parse("tablic record 1\ntable: K 3 6 8\nKC:K\nKD\n").deals[0]
    assert texts(deal.moves) == ["KC:KH", "KD"]
    assert "KH" in texts(deal.guessed)


def test_a_bare_bottom_card_is_shown_bare_and_can_be_named_later():
    deal = random_deal(tablic.Rules.preset(show_bottom=True), 1, 48)
    bottom = deal.deck[-1]
    text = str(Record.from_deal(deal)).replace(f"bottom: {bottom}", f"bottom: {bottom.rank}")
    assert Record.parse(text).deals == Record.from_deal(deal).deals
    view = Record.parse(SHORT.replace("table:", "show_bottom: yes\nbottom: Q\ntable:")).deals[0].view(0, 0)
    assert view.guessed == view.known["stock"]


def test_a_match_won_in_mid_deal_ends_there():
    text = "tablic record 1\nrules: tablanette\nmatch score: 240 0\ntable: 6C 6D 5H 7H\nQS:6C+6D+5H+7H\n"
    record = Record.parse(text)
    assert (record.is_over, record.scores, record.deals[0].points) == (True, (276, 0), (36, 0))
    with pytest.raises(FormatError, match="line 6: the match is already over"):
        Record.parse(text + "9C\n")


def test_the_first_format_still_loads():
    match, by_hand = read_records(FROZEN)
    assert match.rules == tablic.Rules.preset("tablanette", players=4, target=301)
    assert match.names == ("Ana", "Žarko", "Милица", "Đorđe #2")
    assert match.notes["place"] == "the kitchen"
    assert [(deal.dealer, len(deal.moves), deal.points) for deal in match.deals] == [(1, 48, (25, 92)), (2, 5, None)]
    assert (match.match_scores, match.scores, match.is_over) == ((40, 25), (71, 117), False)
    assert texts(match.deals[0].view(0, 0).known["stock"]) == ["JC"]
    assert (by_hand.rules, by_hand.match_scores) == (tablic.Rules.preset("tablic-classic", show_bottom=True), None)
    position = by_hand.deals[0].view(0, 4)
    assert [card.rank for card in position.hand + position.table] == ["4", "5", "7", "9", "2", "10"]
    assert (position.points, texts(position.known["stock"])) == ((1, 2), ["5D"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1250"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_any_encoding_and_line_end(encoding, line_end):
    record = Record.parse(SHORT.replace("\n", line_end).encode(encoding))
    assert record.names == ("Žarko", "Đurđa")
    assert record == Record.parse(SHORT) == Record.parse(SHORT.replace("\n", line_end))


def test_debris_is_dropped_and_emoji_are_kept():
    logged = SHORT.replace("Žarko", "Žarko\0").replace("9D\n", "\x1b[1;31m9D\x1b[0m\n")
    assert Record.parse(logged) == Record.parse(SHORT)
    assert Record.parse(SHORT.replace("Žarko", "👨\u200d🔧")).names[0] == "👨\u200d🔧"


def test_a_record_as_a_person_types_it():
    typed = (
        "\ufeff# Friday\n\n  Tablić Record: 1\nRULES : Tablić\nPlayer 1:\tZ\u030carko \nplayer2: Đurđa\n"
        "Deal 1:\nDealer: đurđa\nTable:\u00a0kec herc, 3 tref, ♦6, eight of spades\nRound 1\n"
        "Hand 1: ks 9♦ 4c 2♣️ 7h 5s  # a good one\n1) K♠ 6d 8s\n  4 herc: AH + 3C\n3.9d\n\x1a"
    )
    assert Record.parse(typed) == Record.parse(SHORT)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("tablic record 1", "our game", "line 1: a record starts with"),
        ("record 1", "record 2", "line 1: this record has format 2"),
        ("tablic record 1", "rules: tablanette\ntablic record 1", "line 1: a record starts with"),
        ("tablic record 1", "word\n" * 21 + "tablic record 1", "line 1: a record starts with"),
        ("player 2: Đurđa", "jokers: 2", "line 3: .*'jokers' is not a card.* put `note` before it"),
        ("3. 9D", "\nthe end", "line 9: .*'the' is not a card"),
        ("3. 9D", "9X\ntablic record 1", "line 8: .*'9X' is not a card"),
        ("3. 9D", "\n3. 9X\ntablic record 1", "line 9: .*'9X' is not a card"),
        ("player 2: Đurđa", "rules: skat", "line 3: .*no preset 'skat'"),
        ("player 2: Đurđa", "target: many", "line 3: target must be"),
        ("player 2: Đurđa", "targit: 51", "line 3: .*is `target` meant"),
        ("player 2: Đurđa", "player 3: Ana", "line 3: there is no player '3'"),
        ("player 2: Đurđa", "player 1: Ana", "line 3: `player 1` was already given on line 2"),
        ("player 2: Đurđa", "show_bottom: yes\nreshuffle: yes", "line 4: show_bottom cannot go with reshuffle"),
        ("player 2: Đurđa", "match score: 1 2 3", "line 3: .*each of the 2 sides"),
        ("player 2: Đurđa", "match score: 120 0", "line 3: .*already won"),
        ("player 2: Đurđa", "match score: -5 0", "line 3: a score is a number"),
        ("player 2: Đurđa", "show_bottom: yes", "line 4: .*bottom card"),
        ("player 2: Đurđa", "buried: JC", "line 3: buried: these rules bury no jacks"),
        ("table: AH 3C 6D 8S", "table: AH 3C 6D", "line 4: table: a deal opens with 4 cards, not 3"),
        ("table: AH 3C 6D 8S", "", "line 5: this deal needs its opening table"),
        ("7H 5S", "7H", "line 5: hand: this round deals 6 cards, not 5"),
        ("7H 5S", "7H AH", "line 5: AH is given twice"),
        ("7H 5S", "7H 13", "line 5: .*'13'"),
        ("1. KS:6D+8S", "1. QS", "line 6: .*no QS in the hand"),
        ("1. KS:6D+8S", "1. KS:6D+3C", "line 6: .*KS"),
        ("2. 4H:AH+3C", "2. 8H:8S", "line 7: .*no 8S on the table"),
        ("2. 4H:AH+3C", "2. 7H", "line 7: 7H is given twice"),
        ("3. 9D", "4. 9D", "line 8: move 3 comes next"),
        ("3. 9D", "round 2\n9D", "line 9: round 2 starts after 12 moves"),
        ("3. 9D", "target: 51", "line 8: `target` belongs above the first deal"),
        ("3. 9D", "points: 14 11", "line 8: the deal is not over"),
        ("3. 9D", "deal 2\ntable: A 2 3 4", "line 8: deal 1 is not over"),
        ("3. 9D", "deal 2\ndealer: 2", "line 9: .*player 1 deals"),
        ("3. 9D", "9D " * 2000, "line 8: longer than the limit"),
        ("3. 9D", "\x1b[2J", r"line 8: .*\\x1b"),
    ],
    ids=lambda text: text[:20],
)
def test_a_fault_is_named_with_its_line(old, new, message):
    with pytest.raises(FormatError, match=message) as caught:
        Record.parse(SHORT.replace(old, new))
    assert str(caught.value).isprintable()


def test_a_missing_house_rule_shows_in_the_count():
    record = Record.from_deal(random_deal(tablic.Rules.preset(card_points=False), 1, 48))
    with pytest.raises(FormatError, match=r"by these rules the points are .* check the house rules"):
        Record.parse(without(record, "card_points"))


def test_every_cut_of_a_record_is_read_or_refused():
    text = FROZEN.read_bytes()
    read = 0
    for end in range(0, len(text), 23):
        try:
            records = parse_records(text[:end])
        except FormatError:
            continue
        assert [Record.parse(str(record)) for record in records] == records
        read += 1
    assert read > 50


@given(st.text(), st.text(max_size=300))
@settings(max_examples=60)
def test_any_name_or_note_stays_one_harmless_line(name, note):
    record = Record.from_deal(random_deal("tablic", 1, 1), [name, "\x1b[31m#\nrules: tablanette"], {"why": note})
    again = Record.parse(str(record).encode())
    assert (again.names, again.notes, again.rules.name) == (record.names, record.notes, "tablic")
    assert str(record).translate(dict.fromkeys(map(ord, "\n\u200c\u200d"))).isprintable()


def test_several_games_share_a_file(tmp_path):
    records = [Record.from_deal(random_deal(rules, 2, 20)) for rules in PRESET_RULES]
    write_records(tmp_path / "games", records)
    assert list(read_records(tmp_path / "games")) == records == parse_records("".join(map(str, records)))
    with pytest.raises(FormatError, match="more than one game"):
        Record.load(tmp_path / "games")
    with pytest.raises(FormatError, match="no game here"):
        parse_records("# nothing\n")


def test_notes_may_repeat_and_a_date_is_one():
    lines = "note: cold\nnote: late\nDate: 2026-12-25\nnote text 3: dark\nnote: long\ntime: 20:30\ntable:"
    record = Record.parse(SHORT.replace("table:", lines))
    texts = {"text": "cold", "text 2": "late", "text 3": "dark", "text 3 2": "long"}
    assert record.notes == texts | {"date": "2026-12-25", "time": "20:30"}
    assert Record.parse(str(record)) == record


@pytest.mark.parametrize("title", ["Friday at Ana's", "A good game\n=====\n", "25.12.2026.", "Partija: Žarko i Đurđa"])
def test_a_title_may_stand_above_each_game(title):
    whole = Record.from_deal(random_deal("tablic", 1, 48))
    text = f"{title}\n{SHORT}\n{title}\n{whole}{title}\n{SHORT}"
    assert parse_records(text) == [Record.parse(SHORT), whole, Record.parse(SHORT)]


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("3. 9D", "3. QS", 16),
        ("3. 9D", "3. 9X", 16),
        ("3. 9D", "9D " * 2000, 16),
        ("d 1", "d 2", 9),
        ("8S\nh", "\nh", 12),
    ],
    ids=["illegal", "unreadable", "long", "later format", "short table"],
)
def test_a_bad_game_does_not_spoil_the_others(old, new, line, tmp_path):
    (tmp_path / "games").write_text(SHORT + SHORT.replace(old, new, 1) + SHORT, encoding="utf-8")
    errors = []
    assert list(read_records(tmp_path / "games", on_error=errors.append)) == [Record.parse(SHORT)] * 2
    assert [str(error).partition(":")[0] for error in errors] == [f"line {line}"]
    with pytest.raises(FormatError, match=f"line {line}"):
        list(read_records(tmp_path / "games"))


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    old = Record.parse(SHORT)
    old.save(tmp_path / "game")

    def fail(descriptor):
        raise OSError(errno.ENOSPC, "disk full")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match="disk full") as caught:
        Record.from_deal(tablic.Deal.new(seed=1)).save(tmp_path / "game")
    assert caught.value.filename == str(tmp_path / "game")
    assert Record.load(tmp_path / "game") == old
    assert os.listdir(tmp_path) == ["game"]


def test_records_pickle_and_hash():
    record = Record.parse(SHORT)
    assert {pickle.loads(pickle.dumps(record))} == {record}


@pytest.mark.parametrize(
    "call",
    [
        lambda deal: Record(),
        lambda deal: Record.from_deal("deal"),
        lambda deal: Record.from_match(deal),
        lambda deal: Record.from_deal(deal, names="AB"),
        lambda deal: Record.from_deal(deal, names=["Ana"]),
        lambda deal: Record.from_deal(deal, names=["Ana", 2]),
        lambda deal: Record.from_deal(deal, notes={"a: b": "c"}),
        lambda deal: Record.from_deal(deal, notes={"seed": 7}),
        lambda deal: Record.from_deal(tablic.Deal.from_hands(["KS", "9D"], "AH")),
        lambda deal: Record.parse(None),
        lambda deal: Record.load(0),
    ],
)
def test_wrong_arguments_are_refused(call):
    with pytest.raises(ArgumentError):
        call(tablic.Deal.new(seed=1))


def test_the_examples_in_the_manual_work(capsys):
    page = (Path(__file__).parents[2] / "docs" / "records.md").read_text(encoding="utf-8")
    records = [Record.parse(text) for text in re.findall(r"```text\n(.*?)```", page, re.DOTALL)]
    assert [len(record.deals[0].moves) for record in records] == [3, 3]
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    assert capsys.readouterr().out
