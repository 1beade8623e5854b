"""The names and notes of a game."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping, Sequence

from tablic.game.script import YOU, Script
from tablic_core.checks import wrong_type
from tablic_core.errors import ArgumentError, shown
from tablic_core.rules.rules import Rules

FIRST_LINE = re.compile(r"tabli[cć] record(?: ?:)? ?(?:version |v)?([0-9]{1,9})(?= *(?:#|$))", re.IGNORECASE)
NOTE_KEY = re.compile(r"[a-z][a-z0-9_-]{0,39}( [a-z0-9_-]{1,40}){0,4}")
MAX_LABEL = 200
# Invisible, but part of the spelling of emoji and of Persian and Indian names.
_JOINERS = "\u200c\u200d"
_OPPONENTS = {"play": "Engine", "advise": "Opponent"}
_TABLE_NAMES = {3: ("You", "East", "West"), 4: ("You", "East", "Partner", "West")}


def new_script(command: str, rules: Rules) -> Script:
    """A new match of "play" or "advise"."""
    names = _TABLE_NAMES.get(rules.players, ("You", _OPPONENTS[command]))
    return Script(rules, names, {"command": command, "you": str(YOU + 1)}, (0,) * rules.sides, YOU)


def as_label(text: str) -> str:
    """A name or note as one short line, in which no control character survives."""
    words = unicodedata.normalize("NFC", text[: 4 * MAX_LABEL]).split()
    kept = (char if char.isprintable() or char in _JOINERS else "\ufffd" for char in " ".join(words))
    label = "".join(kept)[:MAX_LABEL].rstrip()
    return FIRST_LINE.sub(r"\g<0>.", label)  # It must not look like a joined file's start.


def checked_names(rules: Rules, names: Sequence[str] | None) -> tuple[str, ...]:
    """A name for every player, from a list that a caller gave."""
    names = [""] * rules.players if names is None else names
    if isinstance(names, str) or not isinstance(names, Sequence) or len(names) != rules.players:
        raise ArgumentError(f"names must be a list with a name for each of the {rules.players} players")
    return tuple(_label("each of names", name) or f"Player {player + 1}" for player, name in enumerate(names))


def read_player(text: str, names: Sequence[str]) -> int:
    """A player from a number that counts from 1, a name, or `me`."""
    word, *folded = (unicodedata.normalize("NFKC", as_label(name)).casefold() for name in (text, *names))
    if word in (numbers := [str(player + 1) for player in range(len(names))]):
        return numbers.index(word)
    if folded.count(word) == 1:
        return folded.index(word)
    if word in ("me", "you") and word not in folded:
        return YOU
    raise ArgumentError(f"{shown(text)} does not name one player: choose {numbered_names(names)}")


def numbered_names(names: Sequence[str]) -> str:
    """`1 You, 2 Ana`."""
    return ", ".join(f"{player + 1} {name}" for player, name in enumerate(names))


def checked_notes(notes: Mapping[str, str] | None) -> dict[str, str]:
    """The notes that a caller gave."""
    if not isinstance(notes, Mapping | None):
        raise wrong_type("notes", notes, "a mapping from keys to texts")
    for key in notes or ():
        if not isinstance(key, str) or not NOTE_KEY.fullmatch(key):
            raise ArgumentError(f"notes: a key is a few lower-case words in English letters, not {shown(key)}")
    return {key: _label(f"notes[{key!r}]", text) for key, text in (notes or {}).items()}


def _label(name: str, text: object) -> str:
    if not isinstance(text, str):
        raise wrong_type(name, text, "text")
    return as_label(text)
