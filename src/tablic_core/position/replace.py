"""The keywords of a position that is a changed copy of another."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from tablic_core.notation.codes import CODE_TEXTS, hide_guesses, indexes_of
from tablic_core.position.facts import Facts
from tablic_core.position.forms import write_keywords

# A new value for a key drops these other accounts of the same thing.
_SUPERSEDES = {
    "history": ("table", "seat", "turn", "piles", "played", "captured", "points", "last_capture"),
    "piles": ("played", "captured"),
    "unseen": ("played",),
}


def kept_keywords(facts: Facts, changes: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords of `facts` that `changes` leave standing."""
    recounted = not changes.keys().isdisjoint(("piles", "played", "unseen"))
    before = write_keywords(facts._replace(guessed=0), with_history="history" not in changes, with_piles=not recounted)
    dropped = {
        *changes,
        *(name for key, names in _SUPERSEDES.items() if changes.get(key) is not None for name in names),
    }
    kept = {key: value for key, value in before.items() if key not in dropped}
    # A guess goes with the keyword that held it. One that no keyword names was among the unseen cards.
    guesses = [
        name
        for name in (CODE_TEXTS[card] for card in indexes_of(facts.guessed))
        if name in str(kept) or not (recounted or name in str(before))
    ]
    return kept | {"guessed": guesses}


def without_guesses(keywords: Mapping[str, Any], guessed: int) -> dict[str, Any]:
    """Written keywords with each made-up suit taken off again."""
    return {key: _bare(value, guessed) for key, value in keywords.items() if key != "guessed"}


def _bare(value: Any, guessed: int) -> Any:
    if isinstance(value, list):
        return [_bare(item, guessed) for item in value]
    if isinstance(value, dict):
        return {key: _bare(item, guessed) for key, item in value.items()}
    return hide_guesses(value, guessed) if isinstance(value, str) else value
