"""Several moves in one text."""

from __future__ import annotations

import re
from collections.abc import Callable

from tablic_core.errors import AmbiguousError, TablicError, shown
from tablic_core.notation.parser import MAX_TEXT, machine_move


def split_moves(text: str, check: Callable[[str], object]) -> list[str]:
    """The text of each move. `check` raises for a text that is no legal move.

    Commas, semicolons and line ends part moves. Spaces do so only where they cannot stand inside one, as in `K 6 8`.
    """
    parts = re.split(r"[,;\n]", text.strip(), maxsplit=MAX_TEXT)
    moves = []
    for part in filter(None, map(str.strip, parts)):
        words = part.split(maxsplit=MAX_TEXT)
        # Beside commas, bare ranks with spaces are one move, so that a wrong capture is not taken for several lays.
        may_be_several = len(words) > 1 and (len(parts) == 1 or all(map(_is_machine_move, words)))
        if not (may_be_several and (part.count(":") > 1 or all(_is_legal(word, check) for word in set(words)))):
            moves.append(part)
        elif _is_legal(part, check):
            raise AmbiguousError(
                f"{shown(part)} could be one move or {len(words)}: "
                f"write {shown(words[0] + ':' + '+'.join(words[1:]))} or {shown(', '.join(words))}"
            ).in_field("moves")
        else:
            moves += words
    return moves


def _is_legal(text: str, check: Callable[[str], object]) -> bool:
    try:
        check(text)
    except TablicError:
        return False
    return True


def _is_machine_move(word: str) -> bool:
    try:
        machine_move(word[:MAX_TEXT])
    except KeyError:
        return False
    return True
