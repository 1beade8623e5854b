"""The capture enumerator and the move check, against the oracle under any rules."""

from hypothesis import given, settings
from hypothesis import strategies as st

import oracle
import tablic
from support import house_rules, names, plain_move, plain_rules, read_cases, stacked_deck

# Small cards make the most groups, and aces and jacks have the special rules.
_awkward_cards = st.sampled_from([*range(20), *oracle.cards("10C 10D JC JD JH")])
_tables = st.lists(_awkward_cards | st.integers(0, 51), max_size=9, unique=True)
many = settings(max_examples=3 * settings().max_examples)


@st.composite
def card_and_table(draw):
    card = draw(st.integers(0, 51) | st.sampled_from(oracle.cards("AS 10D JS QS KS")))
    return card, frozenset(draw(_tables)) - {card}


def expected_moves(card, table, rules):
    return {(card, taken) for taken in oracle.captures(card, table, plain_rules(rules))}


@many
@given(house_rules(), card_and_table())
def test_each_capture_is_listed_once(rules, cards):
    card, table = cards
    expected = expected_moves(card, table, rules)
    for enumerate_captures in (tablic.captures, tablic.iter_captures):
        found = [plain_move(move) for move in enumerate_captures(oracle.NAMES[card], names(table), rules)]
        assert len(found) == len(expected)
        assert set(found) == expected


@many
@given(house_rules(), card_and_table())
def test_distinct_captures_are_one_of_each_kind(rules, cards):
    card, table = cards
    expected = expected_moves(card, table, rules)
    for enumerate_captures in (tablic.captures, tablic.iter_captures):
        found = [plain_move(move) for move in enumerate_captures(oracle.NAMES[card], names(table), rules, True)]
        assert set(found) <= expected
        assert sorted(map(oracle.kind, found)) == sorted(set(map(oracle.kind, expected)))


@given(house_rules(players=(2,)), card_and_table())
def test_play_accepts_the_legal_subsets_and_no_others(rules, cards):
    card, table = cards[0], sorted(cards[1])[:8]
    gone = stacked_deck(*names([card, *table]))[1 + len(table) :]
    deal = tablic.Deal.from_hands([[], names([card])], names(table), rules, played=gone)
    plain = plain_rules(rules)
    legal = oracle.legal_moves([card], frozenset(table), plain)
    for choice in range(2 ** len(table)):
        move = card, frozenset(each for place, each in enumerate(table) if choice >> place & 1)
        try:
            deal.play(tablic.Move(oracle.NAMES[card], names(move[1])))
        except tablic.IllegalMoveError:
            assert move not in legal
        else:
            assert move in legal
            assert deal.bonuses[1] == oracle.clearing_bonus(move, frozenset(table), 47, plain)
            deal.undo()


def test_all_four_forms_agree_on_large_tables():
    for case in read_cases("large"):
        if case["count"] < 5000:
            question = case["card"], case["table"], case["rules"]
            named, distinct = tablic.captures(*question), tablic.captures(*question, distinct=True)
            assert sorted(tablic.iter_captures(*question), key=str) == sorted(named, key=str)
            assert sorted(tablic.iter_captures(*question, distinct=True), key=str) == sorted(distinct, key=str)
            kinds = sorted(oracle.kind(plain_move(move)) for move in distinct)
            assert kinds == sorted({oracle.kind(plain_move(move)) for move in named})


@given(st.lists(st.sampled_from(oracle.cards("2C 2D 2H 5C 5D 10C 10D 10H")), min_size=6, max_size=6, unique=True))
def test_equivalence_ignores_suits_but_for_the_two_special_cards(cards):
    first, second = (tablic.Move(oracle.NAMES[part[0]], names(part[1:])) for part in (cards[:3], cards[3:]))
    for other in (first, second, tablic.Move(second.card, first.taken), tablic.Move(first.card, second.taken)):
        assert first.is_equivalent(other) == (oracle.kind(plain_move(first)) == oracle.kind(plain_move(other)))
