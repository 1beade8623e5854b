"""Cards, moves, rules and positions behave as values."""

import copy
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import oracle
import tablic
from support import house_rules, random_deal, run_python, seeds, texts

EXAMPLES = [
    ('Card("10D")', "rank"),
    ('Move.parse("KS:6D+8H")', "card"),
    ('Rules.preset("tablanette", target=151)', "players"),
    ('Position(hand="KS 9D", table="AH 3C")', "hand"),
]


def evaluate(text):
    return eval(text, {name: getattr(tablic, name) for name in tablic.__all__})


def assert_is_a_value(value):
    pickled = [pickle.loads(pickle.dumps(value, protocol)) for protocol in range(pickle.HIGHEST_PROTOCOL + 1)]
    for twin in (evaluate(repr(value)), copy.copy(value), copy.deepcopy(value), *pickled):
        assert type(twin) is type(value)
        assert twin == value
        assert (twin != value) is False
        assert hash(twin) == hash(value)
    assert value != object()


def test_cards():
    cards = [tablic.Card(name) for name in oracle.NAMES]
    for index, card in enumerate(cards):
        assert_is_a_value(card)
        assert (card.index, card.mask, str(card)) == (index, 1 << index, oracle.NAMES[index])
        assert card.rank + card.suit == str(card)
        assert tablic.Card.from_index(index) == tablic.Card(card) == card
    assert len(set(cards)) == 52
    assert sorted(set(cards)) == cards


@given(st.integers(0, 2**52 - 1))
def test_a_mask_has_bit_four_times_rank_plus_suit(mask):
    cards = tablic.from_mask(mask)
    assert texts(cards) == [name for index, name in enumerate(oracle.NAMES) if mask >> index & 1]
    for form in (cards, texts(cards), " ".join(texts(cards)), iter(cards)):
        assert tablic.to_mask(form) == mask


@given(st.lists(st.sampled_from(oracle.NAMES), min_size=1, max_size=52, unique=True))
def test_moves(cards):
    card, *taken = cards
    move = tablic.Move(card, taken)
    assert_is_a_value(move)
    assert str(move) == oracle.move_text(oracle.parse_move(" ".join(cards)))
    assert move == tablic.Move.parse(str(move)) == tablic.Move.from_masks(move.card.index, move.taken_mask)
    assert move.is_capture == (move != tablic.Move(card)) == bool(taken)


@given(house_rules())
def test_rules(rules):
    assert_is_a_value(rules)
    assert rules != rules.replace(target=7)


@given(house_rules(), seeds, st.integers(0, 48), st.integers(0, 3))
def test_positions(rules, seed, plies, seat):
    deal = random_deal(rules, seed, plies)
    assert_is_a_value(deal.view(seat % rules.players))
    assert deal.view(0) != deal.view(1)


@pytest.mark.parametrize(("text", "field"), EXAMPLES)
def test_values_cannot_be_changed(text, field):
    value = evaluate(text)
    for name in (field, "something_new"):
        with pytest.raises(AttributeError):
            setattr(value, name, getattr(value, field))
    assert value == evaluate(text)


def test_a_pickle_from_another_process_finds_its_twin_in_a_set():
    values = ", ".join(text for text, _ in EXAMPLES)
    code = f"import pickle; from tablic import *; v = [{values}]; set(v); print(pickle.dumps(v).hex())"
    assert set(pickle.loads(bytes.fromhex(run_python(code, PYTHONHASHSEED="1")))) == set(evaluate(values))


def test_moves_sort_by_their_card_and_then_by_what_they_take():
    moves = [tablic.Move.parse(text) for text in ("2C", "9D", "9D:AH+8S", "9D:3C+6D", "KS")]
    assert sorted(moves[2:] + moves[1::-1]) == moves
    assert moves[0] <= moves[0] < moves[1] and moves[2] >= moves[1] > moves[0]
    with pytest.raises(TypeError):
        assert moves[0] < "9D"


def test_cards_and_moves_say_their_points():
    for index in range(52):
        assert tablic.Card.from_index(index).points == oracle.card_points({index}, oracle.Rules())
    assert [tablic.Move.parse(text).points for text in ("10D", "10D:2C+8S", "9D:3C+6D")] == [0, 3, 0]
