"""A game as it was written down, before any check.

Cards are kept as the notation's codes, so a bare rank stays bare, and a saved game reads back just as it was typed.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import takewhile
from types import MappingProxyType
from typing import NamedTuple, cast

from tablic._rounds import rounds_of
from tablic_core.cards import Card
from tablic_core.errors import ArgumentError, TablicError
from tablic_core.game.deal import Deal
from tablic_core.rules.rules import Rules

FORMAT_VERSION = 1
FIRST_LINE = re.compile(r"tabli[cć] record(?: ?:)? ?(?:version |v)?([0-9]{1,9})(?= *(?:#|$))", re.IGNORECASE)
MAX_LABEL = 200
DEAL_MOVES = 48
TABLE_CARDS = 4
WITNESS = 0
"""The player whose hand a gap gives."""
# Invisible, but part of the spelling of emoji and of Persian and Indian names.
_JOINERS = "\u200c\u200d"

Codes = tuple[int, ...]
Spot = tuple[str | int, ...]
"""Where in a game something was said: the deal's number and then, say, `"table"` or `"move", 7`."""


class Gap(NamedTuple):
    """Moves that went unseen, and the cards as they lay afterwards."""

    ply: int
    table: Codes
    hand: Codes


class DealScript(NamedTuple):
    """What is written of one deal. Rounds and players count from 0."""

    table: Codes
    buried: Codes = ()
    bottom: Codes = ()
    hands: Mapping[tuple[int, int], Codes] = MappingProxyType({})
    """By round and player. Any may be missing."""
    moves: tuple[Codes, ...] = ()
    """For each, the card played and then those taken."""
    later: tuple[Codes | Gap, ...] = ()
    """From the first gap on. A deal that was joined in the middle has no table and no moves before it."""
    totals: tuple[int, ...] = ()
    """The match score afterwards, which a gap leaves no way to work out."""

    @property
    def entries(self) -> tuple[Codes | Gap, ...]:
        """Every move and gap."""
        return (*self.moves, *self.later)

    @property
    def ply(self) -> int:
        """How many moves have been made, seen or not."""
        ply = len(self.moves)
        for entry in self.later:
            ply = entry.ply if isinstance(entry, Gap) else ply + 1
        return ply

    def with_entries(self, entries: tuple[Codes | Gap, ...]) -> DealScript:
        """The deal with other moves and gaps."""
        moves = cast("tuple[Codes, ...]", tuple(takewhile(lambda entry: not isinstance(entry, Gap), entries)))
        return self._replace(moves=moves, later=entries[len(moves) :])

    def __hash__(self) -> int:
        return hash((self.table, self.moves))


class Script(NamedTuple):
    """What is written of one game."""

    rules: Rules
    names: tuple[str, ...]
    notes: Mapping[str, str]
    match_scores: tuple[int, ...] | None
    first_dealer: int
    deals: tuple[DealScript, ...] = ()

    def dealer(self, deal_number: int) -> int:
        """The player who deals that deal."""
        return (self.first_dealer + deal_number) % self.rules.players


class ScriptError(TablicError):
    """Something written that cannot have happened."""

    def __init__(self, message: str, spot: Spot = ()) -> None:
        super().__init__(message)
        self.spot = spot


@contextmanager
def blaming(*spot: str | int) -> Iterator[None]:
    """Pin any refusal in the block on `spot`."""
    try:
        yield
    except TablicError as error:
        raise ScriptError(str(error), (*spot, *getattr(error, "spot", ()))) from None


def round_plies(rules: Rules) -> list[range]:
    """The moves of each round, counted through the deal."""
    return [round_.plies for round_ in rounds_of(rules)]


def round_of(rules: Rules, ply: int) -> int:
    """The round of the move that follows `ply` others; the last one once the deal is over."""
    return sum(ply >= plies.start for plies in round_plies(rules)) - 1


def player_at(rules: Rules, dealer: int, ply: int) -> int:
    """The player who makes the move that follows `ply` others, who also has seat `ply`."""
    return (dealer + 1 + ply) % rules.players


def as_label(text: str) -> str:
    """A name or note as one short line, in which no control character survives."""
    words = unicodedata.normalize("NFC", text[: 4 * MAX_LABEL]).split()
    kept = (char if char.isprintable() or char in _JOINERS else "\ufffd" for char in " ".join(words))
    label = "".join(kept)[:MAX_LABEL].rstrip()
    return FIRST_LINE.sub(r"\g<0>.", label)  # It must not look like a joined file's start.


def full_names(rules: Rules, names: Mapping[int, str]) -> tuple[str, ...]:
    """A name for every player."""
    return tuple(as_label(names.get(player, "")) or f"Player {player + 1}" for player in range(rules.players))


def script_of(deal: Deal, dealer: int) -> DealScript:
    """All of a deal, with the hands of the rounds still to come."""
    rules, deck = deal.rules, deal.deck
    if deck is None:
        raise ArgumentError("a record starts from a full deck, and this deal began in the middle")
    hands = {}
    for number, round_ in enumerate(rounds_of(rules)):
        for seat, places in enumerate(round_.hands):
            hands[number, player_at(rules, dealer, seat)] = _codes(deck[places.start : places.stop])
    moves = tuple((move.card.index, *_codes(move.taken)) for move in deal.history)
    bottom = _codes(deck[-1:] if rules.show_bottom else ())
    return DealScript(_codes(deck[:TABLE_CARDS]), _codes(deal.buried), bottom, hands, moves)


def _codes(cards: Iterable[Card]) -> Codes:
    return tuple(sorted(card.index for card in cards))
