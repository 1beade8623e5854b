"""A Tracker knows exactly what a seat at a real Deal knows."""

import copy
import pickle
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import PRESET_RULES, house_rules, lively_move, rules_id, seeds, texts
from tablic import Card, Deal, Move, Rules, Tracker
from tablic_core.errors import AmbiguousError, FormatError, IllegalMoveError, PositionError, TablicError

HAND, TABLE = "KS 9D 4C 2C 7H 5S", "AH 3C 6D 8S"
SHOWN = Rules.preset(show_bottom=True)


def named(cards):
    return " ".join(texts(cards))


def bare(cards):
    """Without the suits that do not matter."""
    return " ".join(str(card) if str(card) in ("2C", "10D") else card.rank for card in cards)


def start(deal, seat, spell=named, **keywords):
    bottom = spell(deal.stock[-1:]) if deal.rules.show_bottom else None
    hand, buried = spell(deal.hands[seat]), spell(deal.buried)
    return Tracker(spell(deal.table), hand, deal.rules, seat, buried=buried, bottom=bottom, **keywords)


def follow(deal, tracker, plies, rng, spell=named):
    """Plays on, and yields after each move."""
    for _ in range(plies):
        move = deal.play(lively_move(deal, rng))
        try:
            tracker.play(spell([move.card, *move.taken]))
        except AmbiguousError:
            tracker.play(move)
        if tracker.needs_hand:
            tracker.receive(spell(deal.hands[tracker.seat]))
        yield


def tracked(rules, seat, plies, seed=1):
    deal = Deal.new(rules, seed=seed)
    tracker = start(deal, seat)
    list(follow(deal, tracker, plies, random.Random(seed)))
    return deal, tracker


def assert_follows(rules, seed, seat):
    deal, totals = Deal.new(rules, seed=seed), range(rules.sides)
    tracker = start(deal, seat, match_scores=totals)
    assert tracker.view() == deal.view(seat, totals)
    for _ in follow(deal, tracker, 48, random.Random(seed)):
        assert tracker.view() == deal.view(seat, totals)
        for name in ("ply", "is_over", "history", "scores", "bonuses", "captured", "piles", "buried"):
            assert getattr(tracker, name) == getattr(deal, name), name
    assert tracker.is_over


@pytest.mark.parametrize("rules", PRESET_RULES, ids=rules_id)
def test_it_yields_the_view_of_each_seat(rules):
    seed = next(seed for seed in range(100) if Deal.new(rules, seed=seed).buried or not rules.bury_jacks)
    for seat in range(rules.players):
        assert_follows(rules, seed, seat)


@settings(max_examples=40)
@given(house_rules(), seeds, st.integers(0, 11))
def test_it_yields_the_view_under_any_rules(rules, seed, seat):
    assert_follows(rules, seed, seat % rules.players)


@settings(max_examples=40)
@given(house_rules(), seeds, st.integers(0, 11), st.sampled_from([0, 0.5]))
def test_a_deal_typed_in_bare_ranks_scores_the_same(rules, seed, seat, share_with_suits):
    deal, rng, seat = Deal.new(rules, seed=seed), random.Random(seed), seat % rules.players

    def spell(cards):
        return " ".join(named([card]) if rng.random() < share_with_suits else bare([card]) for card in cards)

    tracker = start(deal, seat, spell)
    for _ in follow(deal, tracker, 48, rng, spell):
        view, real = tracker.view(), deal.view(seat)
        assert sorted(bare(view.unseen).split()) == sorted(bare(real.unseen).split())
        assert tracker.scores == deal.scores
    twin = pickle.loads(pickle.dumps(tracker))
    assert (twin.view(), twin.guessed) == (tracker.view(), tracker.guessed)


def test_a_guess_gives_way_and_comes_back_on_undo():
    tracker = Tracker("A 3 6 8", "K 9 4 2♣ 7 5")
    assert str(tracker.play("K 6 8")) == "KC:6C+8C"
    assert str(tracker.play("KC")) == "KC"
    assert (texts(tracker.history), Card("KD") in tracker.guessed) == (["KD:6C+8C", "KC"], True)
    assert Card("KD") in tracker.received[0]
    assert str(tracker.undo()) == "KC"
    assert texts(tracker.history) == ["KC:6C+8C"]


def test_naming_a_guessed_card_settles_it():
    tracker = Tracker("2 3 6 8", "K 9 4 J 7 5")
    tracker.play("5H 2C 3")
    assert (tracker.scores, named(tracker.opening), named(tracker.guessed)) == (
        (1, 0),
        "2C 3C 6C 8C",
        "3C 4C 6C 7C 8C 9C JC KC",
    )


def test_people_never_see_a_made_up_suit():
    tracker = Tracker("A 3 6 8", "K 9 4 2♣ 7 5")
    assert repr(tracker) == "<Tracker tablic, seat 0, 0 moves, hand '2C 4 5 7 9 K', table 'A 3 6 8'>"
    with pytest.raises(IllegalMoveError, match=r"K:3\+6"):
        tracker.play("K 6 3")


def test_it_asks_which_two():
    tracker = Tracker("2C 2 6 8", "K 10D 10H 8 7 5")
    with pytest.raises(AmbiguousError, match="which 10 in the hand"):
        tracker.play("10")
    tracker.play("K")
    with pytest.raises(AmbiguousError, match="Write 2C or the other 2 with its suit"):
        tracker.play("8 2 6")
    assert str(tracker.play("8 2S 6")) == "8H:2S+6C"


@pytest.mark.parametrize(("table", "hand"), [("2C 2 8 10D", "10 10 2 4C 4 K"), ("10 10D 2 2H", "2C 2 4 10 10S J")])
def test_each_own_move_is_accepted_back_as_it_is_shown(table, hand):
    tracker = Tracker(table, hand)
    view = tracker.view()
    for move in view.legal_moves(distinct=True):
        shown = " ".join(card.rank if card in view.guessed else str(card) for card in (move.card, *move.taken))
        for form in (shown, move):
            played = tracker.play(form)
            assert played.is_equivalent(move)
            assert [card in view.guessed for card in (played.card, *played.taken)].count(True) == sum(
                card in view.guessed for card in (move.card, *move.taken)
            )
            assert tracker.guessed == view.guessed
            tracker.undo()


def test_the_suits_of_an_advised_move_still_give_way():
    tracker = Tracker("A 3 6 8", "K 9 4 2♣ 7 5")
    tracker.play(Move.parse("KC:6C+8C"))
    tracker.play("KC")
    assert texts(tracker.history) == ["KD:6C+8C", "KC"]


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        (["QS"], "no QS in the hand"),
        (["Q"], "no Q in the hand"),
        (["K 7 7"], "no 7 on the table"),
        (["KS:3C+8S"], "KS"),
        (["9D", "KS"], "KS is given twice: in hand and in move 2"),
        (["9D", "9D"], "9D is given twice"),
        (["KS", "K", "9", "K", "4", "K", "7", "K"], "fifth K"),
        (["ZZ"], "not a card"),
    ],
)
def test_a_refused_move_changes_nothing(moves, message):
    tracker = Tracker(TABLE, HAND)
    for move in moves[:-1]:
        tracker.play(move)
    before = tracker.view()
    with pytest.raises(TablicError, match=message):
        tracker.play(moves[-1])
    assert tracker.view() == before


def test_a_new_round_needs_a_hand():
    deal, tracker = tracked("tablic", 0, 12)
    assert tracker.undo() is None
    assert (tracker.needs_hand, tracker.hand, tracker.ply) == (True, (), 12)
    for refused, message in [
        (tracker.view, "not known yet"),
        (lambda: tracker.play("K"), "give your new hand"),
        (lambda: tracker.receive(deal.hands[0][1:]), "deals 6 cards, not 5"),
        (lambda: tracker.receive([*deal.hands[0][1:], deal.history[0].card]), "given twice"),
    ]:
        with pytest.raises(TablicError, match=message):
            refused()
    tracker.receive(deal.hands[0])
    with pytest.raises(PositionError, match="not over yet"):
        tracker.receive(deal.hands[0])
    assert tracker.view() == deal.view(0)


@pytest.mark.parametrize("duplicate", [Tracker.copy, copy.copy, copy.deepcopy, lambda t: pickle.loads(pickle.dumps(t))])
def test_a_copy_undoes_to_the_start_and_leaves_the_original(duplicate):
    deal, original = tracked("tablanette", 1, 48)
    tracker = duplicate(original)
    with pytest.raises(IllegalMoveError, match="over"):
        tracker.play("K")
    while deal.history:
        assert (tracker.undo() or tracker.undo()) == deal.undo()
        assert tracker.view() == deal.view(1)
    with pytest.raises(IllegalMoveError, match="nothing to take back"):
        tracker.undo()
    assert original.is_over


def test_a_buried_jack_cannot_be_played():
    tracker = Tracker(TABLE, HAND, "tablanette", 1, buried="JD")
    with pytest.raises(IllegalMoveError, match="JD is given twice: in buried"):
        tracker.play("JD")


def test_the_bottom_card_is_the_dealers():
    deal, tracker = tracked(SHOWN, 1, 36)
    bottom = tracker.bottom
    others = [card for card in deal.hands[1] if card != bottom]
    tracker.undo()
    with pytest.raises(PositionError, match=f"{bottom}, must be among the dealer's last cards"):
        tracker.receive([*others, deal.hands[0][0]])
    tracker.receive(deal.hands[1])
    with pytest.raises(IllegalMoveError, match="given twice"):
        tracker.play(str(bottom))


def test_a_bare_rank_taken_for_the_bottom_card_gives_way_to_it():
    def has_twin(deal):
        return [card.rank for card in deal.stock[-6:]].count(deal.stock[-1].rank) == 2

    seed = next(seed for seed in range(100) if has_twin(Deal.new(SHOWN, seed=seed)))
    deal, tracker = tracked(SHOWN, 1, 36, seed)
    tracker.undo()
    tracker.receive(f"{bare(card for card in deal.hands[1] if card != tracker.bottom)} {tracker.bottom}")
    assert sorted(bare(tracker.hand).split()) == sorted(bare(deal.hands[1]).split())
    assert tracker.bottom in tracker.hand


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"table": "AH 3C"}, "opens with 4 cards, not 2"),
        ({"hand": f"{HAND} QD"}, "QD is one too many"),
        ({"seat": 2}, "seat"),
        ({"buried": "JD"}, "bury no jacks"),
        ({"rules": "tablanette", "buried": "QD"}, "only jacks"),
        ({"rules": "tablanette", "table": "J 3 6 8"}, "J must be buried"),
        ({"bottom": "QD"}, "do not show"),
        ({"rules": SHOWN, "bottom": "KS"}, "KS is given twice: in bottom and in hand"),
        ({"match_scores": (200, 0)}, "already won"),
    ],
)
def test_an_impossible_start(keywords, message):
    with pytest.raises(PositionError, match=message):
        Tracker(**{"table": TABLE, "hand": HAND} | keywords)


def test_a_damaged_pickle():
    with pytest.raises(FormatError, match="damaged"):
        pickle.loads(pickle.dumps(Tracker(TABLE, HAND)).replace(b"8S", b"KS"))
