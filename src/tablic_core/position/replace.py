"""The keywords of a position that is a changed copy of another."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from tablic_core.notation.codes import BARE, Codes, indexes_of, mask_of, rank_of
from tablic_core.position.facts import Facts
from tablic_core.position.forms import write_keywords

# A new value for a key drops these other accounts of the same thing.
_SUPERSEDES = {
    "history": ("table", "seat", "turn", "piles", "played", "missed", "captured", "points", "last_capture"),
    "piles": ("played", "missed", "captured"),
    "unseen": ("played",),
}


def kept_keywords(facts: Facts, changes: Mapping[str, Any], bare: int) -> dict[str, Any]:
    """The keywords of `facts` that `changes` leave standing, with the cards of the mask `bare` as bare ranks."""

    def cards(mask: int) -> Codes:
        return Codes(BARE + rank_of(card) if (bare >> card) & 1 else card for card in indexes_of(mask))

    def history(opening: int, moves: Iterable[tuple[int, int]]) -> tuple[Codes, list[Codes]]:
        return cards(opening), [Codes(cards(1 << card) + cards(taken)) for card, taken in moves]

    recounted = not changes.keys().isdisjoint(("piles", "played", "unseen"))
    left = facts._replace(
        guessed=0, history=None if "history" in changes else facts.history, piles=None if recounted else facts.piles
    )
    before = write_keywords(left, cards, history)
    dropped = {
        *changes,
        *(name for key, names in _SUPERSEDES.items() if changes.get(key) is not None for name in names),
    }
    kept = {key: value for key, value in before.items() if key not in dropped}
    # A guess goes with the keyword that held it. One that no keyword names was among the unseen cards.
    staying = _named_in(kept) | (0 if recounted else ~_named_in(before))
    return kept | {"guessed": cards(facts.guessed & staying & ~bare)}


def _named_in(value: object) -> int:
    if isinstance(value, Codes):
        return mask_of(value)
    named = 0
    for part in value.values() if isinstance(value, dict) else value if isinstance(value, (list, tuple)) else ():
        named |= _named_in(part)
    return named
