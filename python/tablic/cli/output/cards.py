"""Draws cards and moves."""

from __future__ import annotations

import sys
from collections.abc import Collection, Iterable
from typing import TextIO

from rich.text import Text

from tablic import Card, Move
from tablic.session.moves import Before, move_points, reading_of
from tablic_core.notation.codes import counted

_SYMBOLS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
# Black suits keep the terminal's own colour, which shows on dark and light backgrounds alike.
_STYLES = {"C": "bold", "D": "bold red", "H": "bold red", "S": "bold"}


def _is_unicode_terminal(stream: TextIO) -> bool:
    stream = getattr(stream, "rich_proxied_file", stream)  # Under a progress bar, rich stands in for the stream.
    return stream.isatty() and (stream.encoding or "").lower().startswith("utf")


def draw_card(card: Card, guessed: Collection[Card] = ()) -> Text:
    """`K♠` on a terminal, `KS` elsewhere, and `K` if the suit was only guessed."""
    if card in guessed:
        return Text.assemble((card.rank, "bold"))
    suit = _SYMBOLS[card.suit] if _is_unicode_terminal(sys.stdout) else card.suit
    return Text.assemble((card.rank + suit, _STYLES[card.suit]))


def draw_cards(cards: Iterable[Card], guessed: Collection[Card] = (), empty: str = "none") -> Text:
    """Cards in a row."""
    return _joined(" ", cards, guessed) or Text(empty)


def draw_move(move: Move, guessed: Collection[Card] = ()) -> Text:
    """`K♠:6♦+8♥`, which can be typed back in."""
    card = draw_card(move.card, guessed)
    return Text.assemble(card, ":", _joined("+", move.taken, guessed)) if move.is_capture else card


def draw_choice(move: Move, guessed: Collection[Card] = ()) -> Text:
    """`K♠:6♦+8♥` or `lay K♠`."""
    return Text.assemble("" if move.is_capture else "lay ", draw_move(move, guessed))


def draw_groups(move: Move, before: Before) -> Text:
    """A capture's groups, with what each ace counts: `A♥(1) + 8♠ | 3♣ + 6♦`."""
    groups, values, _ = reading_of(move, before.rules)

    def term(card: Card) -> Text:
        return draw_card(card, before.guessed).append(f"({values[card]})" if card in values else "")

    return Text(" | ").join(Text(" + ").join(map(term, group)) for group in sorted(groups))


def move_in_words(move: Move, before: Before, verbs: tuple[str, str] = ("Lay", "Take")) -> Text:
    """`Take 6♦ + 8♥ with K♠: 3 cards, 1 point`."""
    lay, take = verbs
    card = draw_card(move.card, before.guessed)
    if not move.is_capture:
        return Text.assemble(f"{lay} ", card)
    points, bonus = move_points(move, before)
    gain = f"{counted(len(move.taken) + 1, 'card')}, {counted(points, 'point')}"
    if bonus:
        gain += f", and {bonus} more for clearing the table"
    elif len(move.taken) == len(before.table):
        gain += ", and no bonus for clearing the table"
    return Text.assemble(f"{take} ", _joined(" + ", move.taken, before.guessed), " with ", card, f": {gain}")


def _joined(separator: str, cards: Iterable[Card], guessed: Collection[Card]) -> Text:
    return Text(separator).join(draw_card(card, guessed) for card in cards)
