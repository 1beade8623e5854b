"""Telling a move from a title, in a line that stands apart between two games."""

from __future__ import annotations

import re
from itertools import pairwise

from tablic.record._reading import MOVE_NUMBER
from tablic_core.errors import NotationError
from tablic_core.notation.codes import BARE
from tablic_core.notation.parser import read_cards, read_move

_DATE = re.compile(r"\b(?:19|20)[0-9]{2}\b|\b[0-9]{1,2}([./]) ?[0-9]{1,2}\1 ?[0-9]{2}\b")
_WORD = re.compile(r"[^\s:+,;|.!?=*-]+")
_ONLY_WORDS = re.compile(r"[^\W0-9_]{3,}(?: [^\W0-9_]+)*")


def is_surely_move(text: str) -> bool:
    """A lone rank such as `2` or `Dama`, or a card in words, reads as a move and is still a likely title."""
    if fault_as_move(text):
        return False
    if MOVE_NUMBER.match(text):
        return True
    codes = read_move(text, "move")
    return (len(codes) > 1 or codes[0] < BARE) and not _ONLY_WORDS.fullmatch(text)


def could_be_move(text: str) -> bool:
    """Whether it reads as a move, or might with a slip mended. `Game 2`, `A good game` and dates do not."""
    from tablic_core.notation.words import resembles_card  # machine text never needs it

    if _DATE.search(text) or not (words := _WORD.findall(text)):
        return False
    resembling = sum(map(resembles_card, words))
    is_article = words[0] in "Aa" and len(words) > 2 and resembling == 1
    if (
        len(text) <= 3
        or MOVE_NUMBER.match(text)
        or 2 * resembling > len(words)
        or (_codes(words[0]) and not is_article)
    ):
        return True
    # `as` and `sa` are words too.
    cards = [word for word in words if not (word.isalpha() and word.islower())]
    return any(len(codes) == 1 and codes[0] < BARE for codes in map(_codes, [*cards, *map(" ".join, pairwise(words))]))


def fault_as_move(text: str) -> str:
    """Why it is no move, in brackets for the end of a message, or nothing."""
    numbered = MOVE_NUMBER.match(text)
    try:
        read_move(text[numbered.end() :].strip() if numbered else text, "as a move")
    except NotationError as error:
        return f" ({error})"
    return ""


def _codes(text: str) -> list[int]:
    try:
        return read_cards(text, "card")
    except NotationError:
        return []
