"""What a Position derives from its keywords, what it refuses, and its stored forms."""

import itertools
import json
import pickle
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tablic
from support import PRESET_RULES, TESTS, house_rules, lively_move, random_deal, rules_id, run_python, seeds, texts
from tablic import Position, Rules
from tablic_core.errors import AmbiguousError, FormatError, NotationError, PositionError, RulesError, TablicError
from tablic_core.notation.markup import html_table
from tablic_core.position.position import POSITION_FIELDS

HAND, TABLE = "KS 9D 4C 2C 7H 5S", "AH 3C 6D 8S"
# Seat 0 has taken two cards and seat 1 has laid one.
THIRD_MOVE = {"hand": "4C 2C 7H 5S QD", "history": f"{TABLE} | KS:6D+8S 9D"}
LAST_CARDS = {"hand": "KS 4C", "table": "AH", "unseen": "9D 2C"}
PAST = ("played", "piles", "captured", "points", "last_capture", "history")


def words(cards):
    return " ".join(texts(cards))


def copies(position):
    return [
        Position.parse(str(position)),
        Position.from_json(position.to_json()),
        Position.from_dict(position.to_dict()),
        pickle.loads(pickle.dumps(position)),
        eval(repr(position), vars(tablic)),
        position.replace(),
    ]


def assert_round_trips(position):
    for other in copies(position):
        assert (other, hash(other), other.guessed) == (position, hash(position), position.guessed)
        assert other.rules.name == position.rules.name


def without_suits(text):
    """As a person would type it. Twos and tens keep their suits, which may matter."""
    return re.sub(r"(?<=[3-9AJQK])[CDHS]", "", text)


def test_what_is_left_out_is_unknown():
    position = Position(HAND, TABLE)
    assert (words(position.hand), words(position.table), len(position.unseen)) == ("2C 4C 5S 7H 9D KS", TABLE, 42)
    for name in ("seat", "turn", "ply", "match_scores", *PAST):
        assert getattr(position, name) is None
    assert (position.known, position.guessed, position.rules) == ({}, (), Rules.preset())


def test_legal_moves():
    position = Position("9D 9H", "AH 8S")
    assert sorted(texts(position.legal_moves())) == ["9D", "9D:AH+8S", "9H", "9H:AH+8S"]
    assert len(position.legal_moves(distinct=True)) == 2
    assert set(position.iter_legal_moves()) == set(position.legal_moves())
    waiting = position.replace(seat=0, turn=1)
    assert waiting.legal_moves() == list(waiting.iter_legal_moves()) == []


def test_all_follows_from_a_history():
    position = Position(**THIRD_MOVE)
    assert (words(position.table), words(position.played)) == ("AH 3C 9D", "6D 8S KS")
    assert (position.ply, position.seat, position.turn, position.last_capture) == (2, 0, 0, 0)
    assert ([words(pile) for pile in position.piles], position.captured, position.points) == (
        ["6D 8S KS", ""],
        (3, 0),
        (1, 0),
    )
    assert (words(position.history[0]), texts(position.history[1])) == (TABLE, ["KS:6D+8S", "9D"])


@pytest.mark.parametrize(
    "history",
    [
        f"{TABLE} KS:6D+8S 9D",
        "AH, 3C, 6D, 8S, KS:6D+8S, 9D,",
        f"{TABLE} | KS 6 8, 9D",
        "kec herc 3 tref 6 karo 8 pik | K pik: 6 karo + 8 pik 9 karo",
        (TABLE, "KS:6D+8S 9D"),
        (TABLE.split(), [tablic.Move.parse("KS:6D+8S"), "9♦"]),
        [*TABLE.split(), "KS 6 8", "9D"],
        [TABLE, "KS:6D+8S", "9D"],
    ],
)
def test_forms_of_a_history(history):
    assert Position(THIRD_MOVE["hand"], history=history) == Position(**THIRD_MOVE)


def test_the_seat_follows_from_the_cards_gone():
    position = Position(**LAST_CARDS)
    assert (position.ply, position.seat, len(position.played), position.captured) == (44, 0, 47, None)
    assert Position("KS 4C", "AH 9D", captured=(24, 23)).seat == 1


def test_counts_and_card_points_follow_from_piles():
    position = Position("4C 2C 7H 5S QD", "3C", piles="10D 10S | AH 8S 9D")
    assert (position.captured, position.points, position.ply) == ((2, 3), (3, 1), 2)


def test_the_last_capture_follows_from_an_empty_table():
    assert Position(HAND, "", seat=0).last_capture == 1
    assert Position(HAND, "").last_capture is None


def test_figures_by_side_take_the_first_seat_that_fits():
    assert Position(HAND, TABLE, match_scores=(97, 99)).seat == 0
    assert Position(HAND, TABLE, known={0: "QS"}).seat == 1
    assert Position(HAND, TABLE, known={"stock": "QS"}).seat is None
    own = Position(HAND, TABLE, known={1: "KS"})
    assert (own.seat, own.known) == (1, {})


@pytest.mark.parametrize(
    ("name", "typed", "forms"),
    [
        ("captured", (20, 20), ["20 20", "20,20", "[20, 20]", "20-20", "20 – 20", "20:20", "20.0; 20.0", ["20", 20.0]]),
        ("seat", 1, ["1", " 1.0 "]),
        (
            "known",
            {1: "QS", "stock": ["JD"]},
            ["1: QS; stock: JD", "Stock: J♦ | seat 1: Q♠;", {"1": "QS", "stock": "JD"}],
        ),
    ],
)
def test_keywords_as_text(name, typed, forms):
    assert {Position(HAND, "", **{name: form}) for form in forms} == {Position(HAND, "", **{name: typed})}


def test_bare_ranks_are_matched_across_keywords():
    position = Position(
        "K 9 4 2♣ 7",
        "A 3 K",
        history="A 3 6 8 | K 6 8, K",
        piles="K 6 8 |",
        played="8 6 KC",
        known="1: K; stock: 9",
    )
    assert [card.rank for card in position.piles[0]] == ["6", "8", "K"]
    assert tablic.Card("KC") in position.piles[0]
    assert {str(card) for card in position.guessed if card.rank == "K"} == {"KD", "KH", "KS"}
    assert_round_trips(position)


def test_a_guess_in_the_history_gives_way_to_a_card_named_later():
    position = Position("4 2 7 5", history="6D 6H 3 9 | 6S 6, Q, 6 6D, J")
    assert texts(position.history[1][::2]) == ["6S:6H", "6C:6D"]


def test_a_fourth_ten_is_the_ten_of_diamonds():
    position = Position("10 10", "10 10")
    assert (words(position.table), words(position.guessed)) == ("10D 10S", "10C 10H 10S")


def test_guesses_play_no_part_in_equality():
    assert {Position("K", "9")} == {Position("KC", "9C")}


@given(house_rules(), seeds, st.integers(0, 47))
def test_a_full_account_in_bare_ranks(rules, seed, plies):
    view = random_deal(rules, seed, plies).view()
    typed = {name: without_suits(words(getattr(view, name))) for name in ("hand", "table", "played", "unseen")}
    typed["piles"] = [without_suits(words(pile)) for pile in view.piles]
    typed["known"] = {holder: without_suits(words(cards)) for holder, cards in view.known.items()}
    position = Position(rules=rules, history=without_suits(view.to_dict()["history"]), **typed)
    assert (position.points, position.captured, position.seat) == (view.points, view.captured, view.seat)
    assert without_suits(words(position.unseen)) == typed["unseen"]


@given(house_rules(), seeds, st.integers(0, 48), st.integers(0, 3), st.data())
def test_any_part_of_a_true_account_is_accepted(rules, seed, plies, seat, data):
    view = random_deal(rules, seed, plies).view(seat % rules.players, match_scores=range(rules.sides))
    chosen = data.draw(st.sets(st.sampled_from(("unseen", "known", "match_scores", *PAST))))
    keywords = {name: getattr(view, name) for name in chosen | ({"played"} if plies == 48 else set())}
    position = Position(view.hand, view.table, rules, seat=view.seat, turn=view.turn, **keywords)
    assert {name: getattr(position, name) for name in keywords} == keywords
    assert position.ply in (None, plies)
    assert_round_trips(position)


@pytest.mark.parametrize("rules", PRESET_RULES, ids=rules_id)
def test_each_view_of_a_deal_round_trips(rules):
    deal, rng = tablic.Deal.new(rules, seed=5), random.Random(5)
    while not deal.is_over:
        assert_round_trips(deal.view(rng.randrange(rules.players)))
        deal.play(lively_move(deal, rng))
    assert_round_trips(deal.view(0))


@given(st.sampled_from(PRESET_RULES), seeds, st.integers(0, 47), st.data())
def test_views_of_a_deal_that_began_in_the_middle_round_trip(rules, seed, plies, data):
    view = random_deal(rules, seed, plies).view()
    chosen = data.draw(st.sets(st.sampled_from(("seat", "known", *PAST))))
    chosen |= {"seat"} if chosen & {"points", "last_capture", "known"} else set()
    deal = Position(view.hand, view.table, rules, **{name: getattr(view, name) for name in chosen}).sample(seed)
    rng = random.Random(seed)
    for _ in range(min(3, 48 - deal.ply)):
        assert_round_trips(deal.view())
        deal.play(lively_move(deal, rng))


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"hand": f"{HAND} QD"}, "QD would be a seventh card"),
        ({"hand": ""}, "hand: it is empty"),
        ({"table": None}, "table is missing"),
        ({"hand": "KS KS"}, "hand: KS is given twice"),
        ({"table": "KS"}, "KS is given twice: in hand and in table"),
        ({"table": "K K K K"}, "table: K would be a fifth K"),
        ({"played": "AH AS"}, "AH is given twice: in table and in played"),
        ({"unseen": "KS"}, "KS is given twice: in hand and in unseen"),
        ({"piles": "QS QD | QS QH"}, "piles: QS is given twice"),
        ({"played": "QS QD"}, "4 cards on the table and 2 gone make 2 moves so far, so seat 0 holds 5 cards, not 6"),
        ({"played": "QS"}, "a capture removes at least 2"),
        ({"table": "AH", "played": ""}, "add up to 1, but a deal shows from 4 to 52"),
        ({"table": "AH 3C", "played": "QS QD"}, "nobody has played yet"),
        ({"captured": (30, 30)}, "add up to 64"),
        ({"captured": (11, 1)}, "side 1 cannot have just 1 card"),
        ({"captured": (6, 6), "seat": 1}, "seat 0 is to move, not seat 1"),
        ({"captured": (6, 6), "played": "QS QD"}, "add up to 12, but 2 cards are gone"),
        ({"table": "AH", "captured": (0, 4)}, "after 1 move side 1 has at most 0 cards"),
        ({"captured": (12, 0), "last_capture": 1}, "side 1 has captured no cards"),
        ({"played": "", "last_capture": 0}, "side 0 has captured no cards"),
        ({"table": "", "seat": 0, "last_capture": 0}, "last_capture: the table has too few cards"),
        ({"captured": (6, 6), "points": (30, 0)}, "side 0 cannot have 30 with 6 cards"),
        ({"points": (500, 0)}, "side 0 cannot have 500"),
        ({"captured": (12, 0), "points": (0, 1)}, "side 1 cannot have 1 with 0 cards"),
        ({"played": "", "points": (1, 1)}, "side 0 cannot have 1 with 0 cards"),
        (LAST_CARDS | {"points": (1, 1)}, "add up to 2, but the cards that are gone score 19"),
        ({"table": "AH", "piles": "QS QD 6C 7C |", "points": (1, 0)}, "pile alone scores 2"),
        (
            {"table": "AH", "piles": "QS QD 6C 7C |", "points": (4, 0), "rules": Rules.preset(clearing_bonus=5)},
            "bonuses of 5 never make that 4",
        ),
        (LAST_CARDS | {"played": "QS QD"}, "neither unseen nor played accounts for AC AD AS"),
        (LAST_CARDS | {"known": {"stock": "9D"}}, "the stock has 0 cards"),
        (LAST_CARDS | {"known": {1: "QS"}}, "QS must be listed in unseen too"),
        ({"hand": "KS", "seat": 0, "known": {1: "QS QD"}}, "seat 1 has 1 card"),
        ({"seat": 0, "known": {0: "QS"}}, "seat 0 holds the hand, which has no QS"),
        ({"seat": 0, "known": {1: "KS"}}, "KS is given twice: in hand and in known"),
        ({"known": {1: "QS", "stock": "QS"}}, "known: QS is given twice"),
        ({"known": {1: "QS", "1": "QD"}}, "seat 1 is given twice"),
        ({"known": {2: "QS"}}, "from 0 to 1, not 2"),
        (
            {"table": " ".join(f"{rank} {rank} {rank}" for rank in "A23456789TJQK") + " A 3 6"},
            "at most 40 cards, not 42",
        ),
        ({"table": "JH 3C 6D 8S", "played": "", "rules": "tablanette"}, "jacks are buried"),
        ({"seat": 0, "turn": 1}, "seat 0 never holds 6 cards while seat 1 is to move"),
        ({"match_scores": (101, 90)}, "101 has already won"),
        ({"match_scores": (1, 2, 3)}, "give 2 numbers, not more"),
        ({"points": itertools.count()}, "give 2 numbers"),
        ({"piles": "QS QD"}, "give 2 lists of cards"),
        ({"points": "-1 2"}, "points: expected a whole number"),
        *(({"seat": seat}, "seat: expected a whole number from 0 to 1") for seat in (2, -1, True, 0.5, "x", [0])),
    ],
)
def test_what_no_deal_can_reach_is_refused(keywords, message):
    with pytest.raises(PositionError, match=message):
        Position(**{"hand": HAND, "table": TABLE} | keywords)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"table": "AH 3C"}, "table: by the history, it should also hold 9D"),
        ({"table": "A 3 9 9"}, "table: there is no other 9 on the table"),
        ({"piles": "| 6D 8S KS"}, r"piles \(side 0\)"),
        ({"played": "6D 8S KS QS"}, "played: by the history, it cannot hold QS"),
        ({"captured": (0, 3)}, r"captured: by the history it is \(3, 0\), not \(0, 3\)"),
        ({"points": (2, 0)}, r"points: by the history it is \(1, 0\)"),
        ({"last_capture": 1}, "last_capture: by the history it is 0"),
        ({"hand": "4C 2C 7H 5S KS"}, "KS is given twice: in hand and in history"),
        ({"history": f"{TABLE} | KS:3C+8S 9D"}, r"history: move 1, KS:3C\+8S: "),
        ({"history": "A 3 6 8 | K 3 8, 9"}, r"history: move 1, K:3\+8: "),
        ({"history": f"{TABLE} | KS:6H+8S 9D"}, "history: move 1.*6H"),
        ({"history": f"{TABLE} | KS:6D+8S 6D"}, "move 2 plays 6D, which was already seen"),
        ({"history": f"{TABLE} | K:7+7 9"}, "history, move 1: there is no 7 on the table"),
        ({"history": f"{TABLE} | KS 9D", "rules": Rules.preset(must_capture=True)}, "history: move 1, KS: "),
        ({"history": f"{TABLE} | KS 9D", "last_capture": 0}, "nobody has captured"),
        ({"history": "AH 3C | KS 9D"}, "the opening table has 4 cards, not 2"),
        ({"history": "AH 3C 3C 8S | KS 9D"}, "3C is given twice"),
        ({"history": "AH 3C JS 8S | KS 9D", "rules": "tablanette"}, "JS cannot open the table"),
        ({"history": (TABLE, itertools.repeat("9D"))}, "only 48 moves"),
    ],
)
def test_keywords_must_agree_with_the_history(keywords, message):
    with pytest.raises(PositionError, match=message):
        Position(**THIRD_MOVE | keywords)


def test_a_doubtful_two_in_the_history_is_asked_about():
    with pytest.raises(AmbiguousError, match="move 1: which 2 on the table"):
        Position("4 7 5 Q K", history="2C 2 6 8 | 8 2 6, 9")


@pytest.mark.parametrize(
    "past",
    [
        {"history": "2H 3H 4H AH | 10S:2H+3H+4H+AH"},
        {"table": "", "piles": "10S 2H 3H 4H AH |", "points": "22 0"},
        {"table": "", "played": "10S 2H 3H 4H AH", "points": "22 0"},
    ],
)
def test_a_match_that_a_bonus_has_won_has_no_move(past):
    won = Position("AS 3S 4S 5S 6S 7S", rules="tablanette", match_scores="231 0", **past)
    assert won.legal_moves() == list(won.iter_legal_moves()) == []
    with pytest.raises(PositionError, match="already won the match for side 0"):
        tablic.best_move(won, nodes=50)
    for still_open in (won.replace(match_scores="230 0"), won.replace(instant_bonus=False)):
        assert tablic.best_move(still_open, nodes=50) in still_open.legal_moves()


def test_a_batch_row_has_no_move_after_such_a_bonus_either():
    hand, gone = tablic.to_mask("AS 3S 4S 5S 6S 7S"), tablic.to_mask("10S 2H 3H 4H AH")
    past = {"unseen": 2**52 - 1 - hand - gone, "points": (22, 0), "match_scores": (250, 0)}
    with pytest.raises(PositionError, match=r"row 0: .* already won the match"):
        tablic.batch.best_moves([hand], [0], "tablanette", nodes=50, **past)


def test_a_notebook_shows_bare_ranks_and_no_markup_of_a_caller():
    faces = re.findall(r">([^<]+)</span>", Position("K 9♦", "10D", points="3 4")._repr_html_())
    assert faces == ["10♦", "9♦", "K"]
    assert tablic.Deal.new(seed=1)._repr_html_().count("</span>") == 16
    assert "<b>" not in html_table("<b>", {"<b>": "<b>"})


def test_an_unpickled_position_samples_without_the_package():
    code = "import pickle, sys; print(pickle.loads(bytes.fromhex(sys.argv[1])).sample(1).ply)"
    assert run_python(code, pickle.dumps(Position(**THIRD_MOVE)).hex()).strip() == "2"


def test_a_tie_at_the_target_is_still_a_match():
    assert Position(HAND, TABLE, match_scores="104 104").match_scores == (104, 104)


@pytest.mark.parametrize("name", POSITION_FIELDS)
@pytest.mark.parametrize(
    "value", [1.5, b"KS", object(), [[[]]], "\x1b[31m", "9" * 100_000], ids=lambda v: type(v).__name__
)
def test_a_wrong_value_gets_a_short_message_that_names_the_keyword(name, value):
    with pytest.raises(TablicError, match=name) as caught:
        Position(**{"hand": HAND, "table": TABLE, name: value})
    assert str(caught.value).isprintable()
    assert len(str(caught.value)) < 200


def test_replace():
    position = Position(**THIRD_MOVE)
    assert position.replace(match_scores=(5, 6)) == Position(**THIRD_MOVE, match_scores=(5, 6))
    assert position.replace(target=51).rules == Rules.preset(target=51)
    forgetful = position.replace(history=None)
    assert (forgetful.history, forgetful.piles, forgetful.points) == (None, position.piles, position.points)
    assert forgetful.replace(piles=None).captured == (3, 0)
    later = position.replace(hand="QS QH 7C 7D 5C", history=f"{TABLE} | KS:6D+8S 9D 4C:AH+3C")
    assert (later.seat, words(later.table)) == (1, "9D")
    assert words(Position(**LAST_CARDS).replace(unseen="9H 2C").unseen) == "2C 9H"


def test_replace_lets_a_guess_give_way():
    assert Position("K 9", "3").replace(table="KC") == Position("KD 9C", "KC")
    assert words(Position("K 9", "3").replace(table="3C").guessed) == "9C KC"
    assert words(Position("K 9", "3").replace(match_scores=(1, 2)).guessed) == "3C 9C KC"


def test_a_position_cannot_be_changed():
    position = Position(HAND, TABLE)
    for name in ("hand", "rules", "other"):
        with pytest.raises(AttributeError):
            setattr(position, name, None)
    with pytest.raises(TablicError):
        position.__init__("QS", "")
    assert position == Position(HAND, TABLE)


def test_text_and_json_forms():
    position = Position("KS", "", Rules.preset(players=4, reshuffle=True), seat=1, known="2: Q; stock: JD")
    assert str(position) == (
        "format=1 rules=tablic players=4 reshuffle=yes hand=KS table=- seat=1 known=2: QC; stock: JD guessed=QC"
    )
    assert json.loads(position.to_json())["known"] == {"2": "QC", "stock": "JD"}
    assert Position.parse("Hand = K♠, 9♦; table=") == Position.from_json(
        b'{"hand": ["KS", "9D"], "table": [], "seat": null}'
    )


@pytest.mark.parametrize(
    ("read", "source", "error", "message"),
    [
        (Position.parse, "KS 9D", NotationError, "is not a position"),
        (Position.parse, "hand=KS hand=9D table=", NotationError, "'hand' is given twice"),
        (Position.parse, "hand==KS", NotationError, "= twice"),
        (Position.parse, "hand=KS tabel=AH", PositionError, r"did you mean table\?"),
        (Position.parse, "table=AH", PositionError, "hand is missing"),
        (Position.parse, "format=2 hand=KS table=AH novelty=1", FormatError, "reads only format 1"),
        (Position.parse, "hand=KS table=AH players=7", RulesError, "players"),
        pytest.param(Position.parse, "hand=" + " " * 10**6, NotationError, "at most 20,000", id="long"),
        (Position.parse, None, NotationError, "not None"),
        (Position.from_json, '{"hand": "KS"', NotationError, "damaged"),
        (Position.from_json, '{"hand": "KS", "hand": "9D"}', NotationError, "given twice"),
        (Position.from_json, '["KS"]', NotationError, "a mapping"),
        pytest.param(Position.from_json, "[" * 5000, NotationError, "nested more than 16", id="deep"),
        (Position.from_json, '{"format": true, "hand": "KS", "table": ""}', FormatError, "format True"),
        (Position.from_dict, {1: "KS"}, PositionError, "no field 1"),
    ],
)
def test_refused_forms(read, source, error, message):
    with pytest.raises(error, match=message):
        read(source)


def test_a_damaged_pickle():
    with pytest.raises(FormatError, match="pickled Position is damaged: KS is given twice"):
        pickle.loads(pickle.dumps(Position(HAND, TABLE)).replace(b"8S", b"KS"))


@pytest.mark.parametrize(
    ("name", "read"), [("position-1.txt", Position.parse), ("position-1.jsonl", Position.from_json)]
)
def test_the_first_format_still_loads(name, read):
    lines = (TESTS / "formats" / name).read_text(encoding="utf-8").splitlines()
    assert [read(line) for line in lines] == [
        Position(**THIRD_MOVE, known={1: "QS", "stock": "JD"}, match_scores=(95, 90)),
        Position(**LAST_CARDS, captured=(24, 23), points=(11, 10), last_capture=1),
        Position(
            "4C 2C 7H 5S QD",
            "",
            Rules.preset("tablanette", players=3, reshuffle=False),
            seat=0,
            turn=1,
            piles=("AH 3C 6D 8S JS", "", ""),
        ),
    ]
    assert words(read(lines[1]).guessed) == "4C KS"
