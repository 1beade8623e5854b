"""Whole deals, move by move beside the oracle, under any rules."""

import copy
import pickle
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import oracle
import tablic
from support import (
    house_rules,
    lively_move,
    plain_cards,
    plain_deal,
    plain_move,
    random_deal,
    seeds,
    snapshot,
    stacked_deck,
    texts,
)

LARGEST_ORACLE_TABLE = 9


def assert_same_state(deal, plain):
    assert (deal.ply, deal.is_over, deal.last_capture) == (plain.ply, plain.is_over, plain.last_capture)
    assert deal.is_over or deal.turn == plain.turn
    assert plain_cards(deal.table) == plain.table
    assert tuple(map(plain_cards, deal.hands)) == plain.hands
    assert plain_cards(deal.stock) == frozenset(plain.stock)
    assert tuple(map(plain_cards, deal.piles)) == plain.piles
    assert deal.captured == tuple(map(len, plain.piles))
    assert (deal.scores, deal.bonuses) == (plain.scores, plain.bonuses)


def assert_same_moves(deal, plain):
    expected = plain.legal_moves()
    for listed in (deal.legal_moves(), deal.iter_legal_moves(), deal.view().legal_moves()):
        assert sorted(texts(listed)) == sorted(map(oracle.move_text, expected))
    for listed in (deal.legal_moves(distinct=True), deal.iter_legal_moves(distinct=True)):
        moves = [plain_move(move) for move in listed]
        assert set(moves) <= set(expected)
        assert sorted(map(oracle.kind, moves)) == sorted(set(map(oracle.kind, expected)))


@given(house_rules(), seeds)
def test_a_deal_follows_the_oracle(rules, seed):
    deal, rng = tablic.Deal.new(rules, seed=seed), random.Random(seed)
    plain = plain_deal(deal)
    while not plain.is_over:
        assert_same_state(deal, plain)
        if len(plain.table) <= LARGEST_ORACLE_TABLE:
            assert_same_moves(deal, plain)
        plain = plain.play(plain_move(deal.play(lively_move(deal, rng))))
    assert_same_state(deal, plain)
    assert deal.legal_moves() == []


@given(house_rules(), seeds)
def test_all_52_cards_are_always_somewhere(rules, seed):
    deal = random_deal(rules, seed, 48)
    for _ in range(48):
        deal.undo()
        places = [deal.table, deal.stock, *deal.hands, *deal.piles]
        assert sorted(card.index for place in places for card in place) == list(range(52))


@given(house_rules(), seeds)
def test_a_deal_is_worth_25_or_22_points_and_its_bonuses(rules, seed):
    deal = random_deal(rules.replace(card_points=True, two_of_clubs=1, most_cards=3, tied_most_cards=False), seed, 48)
    tied = deal.captured.count(max(deal.captured)) > 1
    assert sum(deal.captured) == 52
    assert sum(deal.scores) - sum(deal.bonuses) == (22 if tied else 25)


@given(house_rules(), seeds)
def test_undo_restores_everything(rules, seed):
    deal, rng, trail = tablic.Deal.new(rules, seed=seed), random.Random(seed), []
    while not deal.is_over:
        trail.append((snapshot(deal), deal.play(lively_move(deal, rng))))
    end = snapshot(deal)
    for before, move in reversed(trail):
        assert deal.undo() == move
        assert snapshot(deal) == before
    for _, move in trail:
        deal.play(move)
    assert snapshot(deal) == end


@given(house_rules(), seeds, st.integers(0, 48))
def test_perft_counts_what_the_oracle_counts(rules, seed, plies):
    deal = random_deal(rules, seed, plies)
    before, plain = snapshot(deal), plain_deal(deal)
    for depth in range(4 if len(plain.table) <= 5 else 2):
        assert tablic.perft(deal, depth) == oracle.perft(plain, depth)
    assert snapshot(deal) == before


@pytest.mark.parametrize(
    "duplicate", [tablic.Deal.copy, copy.copy, copy.deepcopy, lambda d: pickle.loads(pickle.dumps(d))]
)
@pytest.mark.parametrize("rules", ["tablic", "tablanette", tablic.Rules.preset("tablic-classic", players=3)], ids=str)
def test_a_copy_is_independent_and_can_undo(duplicate, rules):
    for seed in range(6):
        deal = random_deal(rules, seed, 30)
        before, twin = snapshot(deal), duplicate(deal)
        assert snapshot(twin) == before
        for _ in range(30):
            twin.undo()
        assert snapshot(twin) == snapshot(tablic.Deal.new(rules, seed=seed))
        assert snapshot(deal) == before


@given(house_rules(), seeds, st.integers(0, 47), st.integers(0, 3))
def test_a_view_does_not_depend_on_the_hidden_cards(rules, seed, plies, seat):
    deal = random_deal(rules, seed, plies)
    seat %= rules.players
    hidden = [card for other, hand in enumerate(deal.hands) if other != seat for card in hand] + list(deal.stock)
    hidden = sorted(set(hidden) - set(deal.buried) - ({deal.deck[-1]} if rules.show_bottom else set()))
    swap = dict(zip(hidden, random.Random(seed).sample(hidden, len(hidden)), strict=True))
    # Whether a card was free to be laid depends on that card alone, so the same moves stay legal.
    other = tablic.Deal.from_deck([swap.get(card, card) for card in deal.deck], rules, buried=deal.buried)
    for move in deal.history:
        other.play(move)
    assert other.view(seat) == deal.view(seat)
    assert (deal.view(seat).hand, deal.view(seat).table) == (deal.hands[seat], deal.table)


@pytest.mark.parametrize(
    ("move", "named"),
    [
        ("KH", "KH"),
        ("9S:3C+6H", "6H"),
        ("9S:3C+8S", "9S"),
        ("9S:AH+3C+6D", "9S"),
        ("9S:3C+3C+6D", "3C"),
        ("9S:9S", "9S"),
        ("1X", "1X"),
        ("", ""),
    ],
)
def test_a_bad_move_is_named_and_changes_nothing(move, named):
    deal = tablic.Deal.from_deck(stacked_deck("AH 3C 6D 8S", "9S"))
    before = snapshot(deal)
    with pytest.raises(tablic.TablicError) as refusal:
        deal.play(move)
    assert named in str(refusal.value)
    assert snapshot(deal) == before


@pytest.mark.parametrize(("plies", "act"), [(0, tablic.Deal.undo), (48, lambda deal: deal.play("AS"))])
def test_there_is_nothing_before_the_start_or_after_the_end(plies, act):
    deal = random_deal("tablic", 0, plies)
    before = snapshot(deal)
    with pytest.raises(tablic.IllegalMoveError):
        act(deal)
    assert snapshot(deal) == before


def test_a_lazy_iterator_keeps_to_the_position_in_which_it_was_made():
    deal = random_deal("tablic", 3, 10)
    expected, moves = deal.legal_moves(), deal.iter_legal_moves()
    deal.play(expected[0])
    assert sorted(texts(moves)) == sorted(texts(expected))
