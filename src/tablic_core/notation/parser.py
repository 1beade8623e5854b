"""The one parser of cards and moves. Machine text is looked up here, and all else goes to `words`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

from tablic_core.errors import IllegalMoveError, NotationError, shown
from tablic_core.notation.codes import (
    BARE,
    CARD_INDEXES,
    CODE_TEXTS,
    SPECIAL,
    Codes,
    card_text,
    indexes_of,
    mask_of,
    mask_text,
    move_text,
)
from tablic_core.notation.ledger import HAND, TABLE, UNSEEN, Ledger, given_twice, refuse_doubt

__all__ = [
    "MAX_TEXT",
    "card_text",
    "machine_move",
    "mask_text",
    "move_text",
    "parse_card",
    "parse_cards",
    "parse_lists",
    "parse_move",
    "parse_number",
    "read_card",
    "read_cards",
    "read_items",
    "read_marked",
    "read_move",
]

MAX_TEXT = 4000
"""The most characters in one list of cards, move or history. A whole deal in English words needs half as many."""

_NO_CARDS = ("-", "none")


def parse_cards(cards: object, *, field: str = "cards") -> list[int]:
    """The indexes of a list of cards, in the order typed. Bare ranks get free suits."""
    codes = read_cards(cards, field)
    mask = mask_of(codes)
    if mask >> BARE or mask.bit_count() != len(codes):
        ledger = Ledger(NotationError)
        return ledger.cards(ledger.note(codes, (UNSEEN,), TABLE, field))
    return codes


def parse_lists(lists: Mapping[str, object]) -> tuple[dict[str, list[int]], int]:
    """Several lists that share no card, by field, and the mask of the cards whose suits were made up."""
    ledger = Ledger(NotationError)
    keys = {field: ledger.note(read_cards(cards, field), (UNSEEN,), TABLE, field) for field, cards in lists.items()}
    return {field: ledger.cards(key) for field, key in keys.items()}, ledger.guessed()


def parse_card(card: object) -> int:
    """The index of one card. A bare rank gets a suit that does not matter."""
    code = read_card(card, "card")
    return code if code < BARE else parse_cards(CODE_TEXTS[code])[0]


def parse_move(text: object, *, hand: int | None = None, table: int | None = None, guessed: int = 0) -> tuple[int, int]:
    """The card played and the mask of the cards taken, from `KS:6D+8H` or a short form such as `K 6 8`.

    Where the mask of the hand or the table is given, a bare rank means a card that is really there, and first of all
    one whose suit is `guessed`. Whether the move is legal is for the caller to check.
    """
    codes = read_move(text, "move")
    if max(codes) < BARE:
        return codes[0], mask_of(codes[1:])
    played, taken = codes[:1], codes[1:]
    if hand is not None:
        played = _find(played, hand, HAND, guessed)
    if table is not None:
        taken = _find(taken, table, TABLE, guessed)
    # What is still bare gets a free suit, which cannot be one that lies in the other place.
    ledger = Ledger(NotationError)
    ledger.note(indexes_of(((hand or 0) | (table or 0)) & ~mask_of(played + taken)), (UNSEEN,), TABLE, "move")
    card, *others = ledger.cards(ledger.note(played + taken, (UNSEEN,), TABLE, "move"))
    return card, mask_of(others)


def parse_number(text: str) -> int | None:
    """A whole number as a person or a spreadsheet writes it (`4`, ` 4 `, `4.0`), or None."""
    whole, _, fraction = text[:100].strip().partition(".")
    digits = whole[1:] if whole.startswith(("-", "+")) else whole
    # Three zeros are refused: 1.000 is a thousand in Serbian.
    if len(text) <= 100 and digits.isascii() and digits.isdigit() and fraction in ("", "0", "00"):
        return int(whole)
    return None


def read_cards(cards: object, field: str) -> list[int]:
    """The codes of a list of cards: bare ranks stay bare, and repeats are left for the caller to find."""
    if isinstance(cards, str):
        if len(cards) <= MAX_TEXT:
            try:
                return [CARD_INDEXES[word] for word in cards.split()]
            except KeyError:
                if cards.strip().lower() in _NO_CARDS:
                    return []
        codes, marks = read_marked(cards, field)
        if any(":" in mark for mark in marks):
            raise NotationError(f"{shown(cards)} has a colon or a word for taking, which belongs in a move").in_field(
                field
            )
        return codes
    if type(cards) is Codes:
        return list(cards)
    if type(cards).__name__ == "Card":
        return [read_card(cards, field)]
    # One card more than a deck is sure to hold a repeat, which the caller then names.
    return [read_card(card, field) for card in read_items(cards, field, "cards, such as 'KS 10D'", 53)]


def read_card(card: object, field: str) -> int:
    """The code of one card, given as a Card or as text."""
    if not isinstance(card, str):
        if type(card).__name__ != "Card":
            raise NotationError(f"a card is a Card or text such as '10D', not {shown(card)}").in_field(field)
        card = str(card)
    if card in CARD_INDEXES:
        return CARD_INDEXES[card]
    codes = read_cards(card, field)
    if len(codes) != 1:
        raise NotationError(f"{shown(card)} should be one card, such as 10D").in_field(field)
    return codes[0]


def read_move(move: object, field: str) -> list[int]:
    """The codes of a Move or its text: the card played, and then those taken."""
    if type(move) is Codes:
        return list(move)
    if not isinstance(move, str):
        if type(move).__name__ not in ("Move", "Card"):
            raise NotationError(f"a move is a Move or text such as 'KS:6D+8H', not {shown(move)}").in_field(field)
        move = str(move)
    try:
        return list(machine_move(move[: MAX_TEXT + 1]))
    except KeyError:
        codes, marks = read_marked(move, field, is_move=True)
        colons = [place for place, mark in enumerate(marks) for _ in range(mark.count(":"))]
        if not codes or colons not in ([], [1]) or marks[-1].strip(",") or marks[0]:
            raise NotationError(
                f"{shown(move)} is not a move: write the card played and then any it takes, as in KS, KS:6D+8H or K 6 8"
            ).in_field(field) from None
    for place, code in enumerate(codes):
        if code < BARE and code in codes[:place]:
            raise given_twice(NotationError, code, field, field)
    return codes


@lru_cache(maxsize=1024)
def machine_move(text: str) -> Sequence[int]:
    """Cached because a bot's next request repeats the whole history of its last. KeyError for any other text."""
    card, colon, taken = text.partition(":")
    codes = tuple(CARD_INDEXES[word] for word in ((card, *taken.split("+")) if colon else (card,)))
    if len(set(codes)) != len(codes):
        raise KeyError(text)
    return codes


def read_marked(text: str, field: str, is_move: bool = False) -> tuple[list[int], list[str]]:
    """The codes in any text, and the marks before each and after the last."""
    if len(text) > MAX_TEXT:
        raise NotationError(f"the text has {len(text):,} characters, and the limit is {MAX_TEXT:,}").in_field(field)
    from tablic_core.notation.words import scan, unjudged, unworded  # machine text never needs it

    try:
        return scan(unworded(unjudged(text)) if is_move else unjudged(text) if field == "history" else text)
    except NotationError as error:
        raise error.in_field(field) from None


def read_items(items: Any, field: str, expected: str, most: int) -> list[Any]:
    """The first `most` items of an iterable, which may be endless."""
    if type(items) in (list, tuple):
        return list(items[:most])
    if not isinstance(items, (str, bytes, bytearray, memoryview, Mapping)):
        try:
            iterator = iter(items)
        except TypeError:
            pass
        else:
            return list(islice(iterator, most))
    raise NotationError(f"expected {expected}, not {shown(items)}").in_field(field)


def _find(codes: Sequence[int], there: int, place: str, guessed: int) -> list[int]:
    """`codes` with each bare rank replaced by one of the cards `there`."""
    refuse_doubt(codes, there, place, guessed, is_own=True)
    free = there & ~mask_of(codes)
    found = []
    for code in codes:
        if code >= BARE:
            of_rank = 0b1111 << (4 * (code - BARE))
            if not free & of_rank:
                other = "other " if there & of_rank else ""
                raise IllegalMoveError(f"there is no {other}{CODE_TEXTS[code]} {place}")
            code = indexes_of((free & of_rank & guessed) or (free & of_rank & ~SPECIAL) or (free & of_rank))[0]
            free ^= 1 << code
        found.append(code)
    return found
