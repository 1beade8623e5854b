"""A game as it was written down, before any check.

Cards are kept as the notation's codes, so a bare rank stays bare, and a saved game reads back just as it was typed.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import accumulate, takewhile
from types import MappingProxyType
from typing import NamedTuple, cast

from tablic._rounds import PLIES
from tablic._seating import Seating
from tablic_core.errors import TablicError
from tablic_core.notation.codes import CODE_TEXTS, codes_text
from tablic_core.rules.rules import Rules

YOU = 0
"""The player who follows a game or plays the engine, and whose hand a gap gives."""

Codes = tuple[int, ...]


class Gap(NamedTuple):
    """Moves that went unseen, and the cards as they lay afterwards."""

    ply: int
    table: Codes
    hand: Codes


END = Gap(PLIES, (), ())
"""The rest of the deal went unseen."""


class DealScript(NamedTuple):
    """What is written of one deal. Rounds and players count from 0."""

    table: Codes = ()
    """Empty in a deal that was joined in the middle, which starts with a gap."""
    buried: Codes = ()
    bottom: Codes = ()
    hands: Mapping[tuple[int, int], Codes] = MappingProxyType({})
    """By round and player. Any may be missing."""
    entries: tuple[Codes | Gap, ...] = ()
    """A move is the card played and then those taken."""
    totals: tuple[int, ...] = ()
    """The match score afterwards, which a gap leaves no way to work out."""

    @property
    def moves(self) -> tuple[Codes, ...]:
        """Those before the first gap."""
        return cast("tuple[Codes, ...]", tuple(takewhile(lambda entry: not isinstance(entry, Gap), self.entries)))

    @property
    def has_gap(self) -> bool:
        return Gap in map(type, self.entries)

    @property
    def plies(self) -> list[int]:
        """How many moves have been made, seen or not, before each entry and in all."""
        return [*accumulate(self.entries, lambda ply, at: at.ply if isinstance(at, Gap) else ply + 1, initial=0)]

    def with_entry(self, index: int, entry: Codes | Gap) -> DealScript:
        """The deal with the move or gap after `index` others added or replaced."""
        return self._replace(entries=(*self.entries[:index], entry, *self.entries[index + 1 :]))

    def __hash__(self) -> int:
        return hash((self.table, self.entries))


class Script(NamedTuple):
    """What is written of one game."""

    rules: Rules
    names: tuple[str, ...]
    notes: Mapping[str, str]
    match_scores: tuple[int, ...] | None
    first_dealer: int
    deals: tuple[DealScript, ...] = ()

    def seating(self, deal_number: int) -> Seating:
        """How the players sit in that deal."""
        return Seating(self.rules.players, self.first_dealer).after(deal_number)


@contextmanager
def blaming(*spot: str | int) -> Iterator[None]:
    """Pin any refusal in the block on `spot`."""
    try:
        yield
    except TablicError as error:
        error.spot = (*spot, *error.spot)
        raise


def entry_text(entry: Codes | Gap) -> str:
    """`KS:6D+8H`, `K:6+8` in bare ranks, or `gap until 17: A 3 7 | 4 5 9`."""
    if entry == END:
        return "gap until the end"
    if isinstance(entry, Gap):
        return f"gap until {entry.ply + 1}: {codes_text(entry.table)} | {codes_text(entry.hand)}".strip()
    card, *taken = (CODE_TEXTS[code] for code in entry)
    return f"{card}:{'+'.join(taken)}" if taken else card
