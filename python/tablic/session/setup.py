"""How a match starts, and who plays it."""

from __future__ import annotations

from collections.abc import Sequence

from tablic import Rules
from tablic.game.script import YOU, Script, as_label
from tablic_core.errors import ArgumentError, shown

COMMAND_NOTE = "command"
PLAYER_NOTE = "you"

_OPPONENTS = {"play": "Engine", "advise": "Opponent"}
_TABLE_NAMES = {3: ("You", "East", "West"), 4: ("You", "East", "Partner", "West")}


def new_script(command: str, rules: Rules) -> Script:
    """A new match of "play" or "advise"."""
    names = _TABLE_NAMES.get(rules.players, ("You", _OPPONENTS[command]))
    return Script(rules, names, {COMMAND_NOTE: command, PLAYER_NOTE: str(YOU + 1)}, (0,) * rules.sides, YOU)


def own_player(script: Script) -> int | None:
    """The player whose game this is, if the record says."""
    return {str(player + 1): player for player in range(len(script.names))}.get(script.notes.get(PLAYER_NOTE, ""))


def read_player(text: str, names: Sequence[str]) -> int:
    """A player from a number that counts from 1, a name, or `me`."""
    word = as_label(text).casefold()
    numbers = [str(player + 1) for player in range(len(names))]
    named = [player for player, name in enumerate(names) if name.casefold() == word]
    if word in numbers:
        return numbers.index(word)
    if len(named) == 1:
        return named[0]
    if word in ("me", "you") and not named:
        return YOU
    raise ArgumentError(f"{shown(text)} does not name one player: choose {numbered_names(names)}")


def numbered_names(names: Sequence[str]) -> str:
    """`1 You, 2 Ana`."""
    return ", ".join(f"{player + 1} {name}" for player, name in enumerate(names))
