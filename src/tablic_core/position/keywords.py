"""Reads the values of Position's keywords, each of which may be typed or plain text."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import islice
from operator import index
from typing import Any

from tablic_core.errors import NotationError, PositionError, shown
from tablic_core.notation.parser import MAX_TEXT, parse_number, read_cards, read_items
from tablic_core.rules.queries import winner_at
from tablic_core.rules.rules import Rules

STOCK = "stock"
MAX_SCORE = 100_000

_BRACKETS = "()[]{}\"' \t"


def read_number(value: Any, field: str, most: int) -> int:
    """A whole number from 0 to `most`."""
    number: int | None = None
    if type(value) is int:
        number = value
    elif isinstance(value, str):
        number = parse_number(value)
    elif isinstance(value, float):
        number = int(value) if value.is_integer() else None
    elif not isinstance(value, bool):
        try:
            number = index(value)
        except TypeError:
            number = None
    if number is None or not 0 <= number <= most:
        raise PositionError(f"expected a whole number from 0 to {most}, not {shown(value)}").in_field(field)
    return number


def read_by_side(values: object, field: str, rules: Rules, most: int) -> tuple[int, ...]:
    """One number for each side, from an iterable or from text such as `20 18`, `20,18` or `20-18`."""
    if isinstance(values, str):
        text = _within_limit(values, field).strip(_BRACKETS).replace("–", "-")
        for separator in ",;:/|":
            text = text.replace(separator, " ")
        items = text.replace(" - ", " ").split()
        if len(items) == 1 and all(items[0].split("-")):
            items = items[0].split("-")
    else:
        items = read_items(values, field, "a number for each side, such as '20 18'", rules.sides + 1)
    _one_for_each_side(items, field, rules, "numbers")
    return tuple([read_number(item, field, most) for item in items])


def read_match_scores(match_scores: object, rules: Rules) -> tuple[int, ...]:
    """Each side's total in a match that is still going."""
    scores = read_by_side(match_scores, "match_scores", rules, MAX_SCORE)
    if winner_at(rules, scores) is not None:
        raise PositionError(f"match_scores: {max(scores)} has already won a match to {rules.target}")
    return scores


def read_piles(piles: object, rules: Rules) -> list[list[int]]:
    """The codes of each side's cards, from an iterable of lists or from text such as `AH 3C | 5D 5S`."""
    if isinstance(piles, str):
        items = _within_limit(piles, "piles").split("|")
    else:
        items = read_items(piles, "piles", "a list of cards for each side, such as 'AH 3C | 5D 5S'", rules.sides + 1)
    _one_for_each_side(items, "piles", rules, "lists of cards, with | between them in text")
    return [read_cards(item, "piles") for item in items]


def read_known(known: object, rules: Rules) -> dict[int | str, list[int]]:
    """The codes by seat and under `STOCK`, from a mapping or from text such as `1: KS; stock: JD`."""
    entries: list[tuple[Any, Any]] = []
    if isinstance(known, str):
        for part in _within_limit(known, "known").strip(_BRACKETS).replace("|", ";").split(";"):
            holder, colon, cards = part.partition(":")
            if colon:
                entries.append((holder.strip(_BRACKETS), cards))
            elif part.strip():
                raise NotationError(f"known: {shown(part)} does not say who holds it: write '1: KS; stock: JD'")
    elif isinstance(known, Mapping):
        entries.extend(islice(known.items(), rules.players + 2))
    else:
        raise NotationError(f"known: expected {{seat or 'stock': cards}} or '1: KS; stock: JD', not {shown(known)}")
    found: dict[int | str, list[int]] = {}
    for holder, cards in entries:
        key = _read_holder(holder, rules)
        if key in found:
            raise PositionError(f"known: {key if key == STOCK else f'seat {key}'} is given twice")
        found[key] = read_cards(cards, "known")
    return found


def _read_holder(holder: object, rules: Rules) -> int | str:
    if isinstance(holder, str):
        holder = holder[:100].strip().lower().removeprefix("seat")
        if holder == STOCK:
            return STOCK
    return read_number(holder, "known (a seat, or 'stock')", rules.players - 1)


def _one_for_each_side(items: list[Any], field: str, rules: Rules, things: str) -> None:
    if len(items) != rules.sides:
        found = "more" if len(items) > rules.sides else len(items)
        raise PositionError(f"there are {rules.sides} sides, so give {rules.sides} {things}, not {found}").in_field(
            field
        )


def _within_limit(text: str, field: str) -> str:
    if len(text) > MAX_TEXT:
        raise NotationError(f"the text has {len(text):,} characters, and the limit is {MAX_TEXT:,}").in_field(field)
    return text
