"""Reads a deal's history in any of its forms."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tablic_core.errors import NotationError, PositionError
from tablic_core.notation.codes import CARD_INDEXES, card_text, counted
from tablic_core.notation.parser import (
    MAX_TEXT,
    machine_move,
    read_card,
    read_cards,
    read_items,
    read_marked,
    read_move,
)

OPENING_SIZE = 4
PLIES = 48

_FORM = "the opening table and then the moves, such as 'AH 3C 6D 8S | KS:6D+8S 9D'"


class History(NamedTuple):
    """Codes as they were typed. A move is the card played and then those taken."""

    opening: Sequence[int]
    moves: Sequence[Sequence[int]]


def read_history(history: object) -> History:
    """Takes (opening table, moves), or one text or flat list whose first four cards are the opening table."""
    if isinstance(history, str):
        opening, bar, rest = history[: MAX_TEXT + 1].partition("|")
        if bar and len(history) <= MAX_TEXT:
            found = History(read_cards(opening, "history"), _read_moves(rest))
        else:
            found = _split_opening(history)
    else:
        items = read_items(history, "history", _FORM, OPENING_SIZE + PLIES + 1)
        if len(items) == 2:
            found = History(read_cards(items[0], "history"), _read_moves(items[1]))
        elif items and len(first := read_cards(items[0], "history")) > 1:
            found = History(first, _read_moves(items[1:]))
        else:
            opening_codes = [read_card(card, "history") for card in items[:OPENING_SIZE]]
            found = History(opening_codes, _read_moves(items[OPENING_SIZE:]))
    if len(found.opening) != OPENING_SIZE:
        raise PositionError(f"history: the opening table has 4 cards, not {len(found.opening)}; expected {_FORM}")
    if len(found.moves) > PLIES:
        raise PositionError(f"history: a deal has only {PLIES} moves")
    return found


def _read_moves(moves: object) -> list[Sequence[int]]:
    if not isinstance(moves, str):
        return [read_move(move, "history") for move in read_items(moves, "history", _FORM, PLIES + 1)]
    if len(moves) <= MAX_TEXT:
        try:
            return list(map(machine_move, moves.split()))
        except KeyError:
            pass
    return _group(*read_marked(moves, "history"))


def _split_opening(text: str) -> History:
    codes, marks = read_marked(text, "history")
    if any(mark.strip(",") for mark in marks[:OPENING_SIZE]):
        raise NotationError(f"history: expected {_FORM}")
    return History(codes[:OPENING_SIZE], _group(codes[OPENING_SIZE:], marks[OPENING_SIZE:] or [""]))


def _group(codes: list[int], marks: list[str]) -> list[Sequence[int]]:
    """Cuts cards into moves: at each comma if there is one, as in `K 6 8, 9`, or else wherever no mark joins them."""
    by_commas = any("," in mark for mark in marks[1:-1])
    moves: list[list[int]] = []
    for code, mark in zip(codes, marks, strict=False):
        if not mark.strip(",") and (mark or not by_commas or not moves):
            moves.append([code])
        elif moves and mark in ("", ":" if len(moves[-1]) == 1 else "+"):
            if code < len(CARD_INDEXES) and code in moves[-1]:
                raise NotationError(f"history: {card_text(code)} is given twice in move {len(moves)}")
            moves[-1].append(code)
        else:
            raise NotationError(f"history: {mark[:5]!r} is out of place after {counted(len(moves), 'move')}")
    if marks[-1].strip(","):
        raise NotationError(f"history: it cannot end with {marks[-1][:5]!r}")
    return list(moves)
