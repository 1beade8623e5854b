"""Plain input skips the parser, and gives the same results and errors as if it had not."""

from hypothesis import given, settings
from hypothesis import strategies as st

import oracle
import tablic
from support import PRESET_RULES
from tablic import Card, Move, Position, TablicError, Tracker


class Text(str):
    """Only a true str is plain, so this goes to the parser."""


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except TablicError as error:
        return type(error), str(error)


names = st.sampled_from(
    [*oracle.NAMES[:28], "10D", "JC", "KS", "", "7", "ks", "1S", "10", "KSX", "KS\0", "K♠", "\ud800"]
)
rules = st.sampled_from(PRESET_RULES)


@st.composite
def card_lists(draw, most):
    """One list as the direct path and as the parser gets it. Some hold repeats, bare ranks or nonsense."""
    words = draw(st.lists(names, max_size=most, unique=draw(st.booleans())))
    cards = [Card(word) if word in oracle.NAMES else word for word in words]
    form = draw(st.sampled_from([words, cards, tuple(cards), " ".join(words), "\t".join(words)]))
    return form, Text(form) if isinstance(form, str) else [Text(word) for word in words]


@settings(max_examples=300)
@given(names, card_lists(8), rules)
def test_captures_and_masks(card, table, rules):
    direct = Card(card) if card in oracle.NAMES else card
    assert outcome(tablic.captures, direct, table[0], rules) == outcome(tablic.captures, Text(card), table[1], rules)
    assert outcome(Move, direct, table[0]) == outcome(Move, Text(card), table[1])
    assert outcome(tablic.to_mask, table[0]) == outcome(tablic.to_mask, table[1])


@settings(max_examples=300)
@given(card_lists(7), card_lists(5), rules)
def test_positions(hand, table, rules):
    direct, parsed = (outcome(Position, *cards, rules) for cards in zip(hand, table, strict=True))
    assert (direct, repr(direct)) == (parsed, repr(parsed))
    if isinstance(direct, Position):
        assert direct.sample(seed=1).ply == parsed.sample(seed=1).ply


@settings(max_examples=300)
@given(st.lists(st.sampled_from(["7D", "5C", "AC", "2C", "4H", "3D", "7H", "2", ""]), min_size=1, max_size=4))
def test_moves(words):
    text = words[0] + (":" + "+".join(words[1:]) if words[1:] else "")
    table, hands = "AC 2C 4H 3D", ["7D 5C 9S 9H QS QH", "KS KH KD KC JS JH"]
    for start in (lambda: Tracker(table, hands[0]), lambda: tablic.Deal.from_hands(hands, table)):
        assert outcome(start().play, text) == outcome(start().play, Text(text))
