"""The numbers that the text layer works with, and how it prints them.

A *code* is a card as it was typed: its index, 0 to 51, or `BARE + rank` for a rank that came without a suit.
"""

from __future__ import annotations

from collections.abc import Iterable

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = "CDHS"
BARE = 52
CODE_TEXTS = (*(rank + suit for rank in RANKS for suit in SUITS), *RANKS)
CARD_INDEXES = {text: index for index, text in enumerate(CODE_TEXTS[:BARE])}

DECK = (1 << 52) - 1
SPECIAL = (1 << CARD_INDEXES["2C"]) | (1 << CARD_INDEXES["10D"])
"""The only two cards whose suit matters."""
KINDS = (*range(BARE, BARE + len(RANKS)), CARD_INDEXES["2C"], CARD_INDEXES["10D"])
"""The codes that tell all that matters of a card."""


class Codes(tuple[int, ...]):
    """A list of cards, or a move, that has been read already. The parser passes it through."""


def is_jack(code: int) -> bool:
    """Whether a code is a jack, with a suit or without."""
    return RANKS[rank_of(code)] == "J"


def rank_of(code: int) -> int:
    """The rank, from 0 for an ace to 12 for a king."""
    return code - BARE if code >= BARE else code >> 2


def kind_of(code: int) -> int:
    """The bare rank, unless the suit matters."""
    return code if (SPECIAL >> code) & 1 else BARE + rank_of(code)


def mask_of(codes: Iterable[int]) -> int:
    """A bit for each code. Bare ranks land above the deck's 52 bits."""
    mask = 0
    for code in codes:
        mask |= 1 << code
    return mask


def indexes_of(mask: int) -> list[int]:
    """The cards of a mask, in bit order."""
    indexes = []
    while mask:
        lowest = mask & -mask
        indexes.append(lowest.bit_length() - 1)
        mask ^= lowest
    return indexes


def card_text(index: int) -> str:
    """A card in machine form, such as `10D`."""
    return CODE_TEXTS[index]


def mask_text(mask: int) -> str:
    """The cards of a mask in bit order, with spaces between them."""
    return codes_text(indexes_of(mask))


def codes_text(codes: Iterable[int]) -> str:
    """Cards as they were typed, with spaces between them."""
    return " ".join([CODE_TEXTS[code] for code in codes])


def move_text(card: int, taken: int) -> str:
    """A move in machine form: `KS` or `KS:6D+8H`."""
    return f"{CODE_TEXTS[card]}:{mask_text(taken).replace(' ', '+')}" if taken else CODE_TEXTS[card]


def hide_guesses(text: str, guessed: int) -> str:
    """`text` with the cards of the mask `guessed` as bare ranks again."""
    for card in indexes_of(guessed):
        text = text.replace(CODE_TEXTS[card], RANKS[rank_of(card)])
    return text


def counted(number: int, noun: str = "card") -> str:
    """A number with its noun: `1 card`, `2 cards`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
