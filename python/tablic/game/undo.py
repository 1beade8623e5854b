"""Taking back: a player's last move in a dealt game, and the entries of a followed one."""

from __future__ import annotations

from typing import NamedTuple

from tablic._rounds import round_of
from tablic.game.game import Game
from tablic.game.script import YOU, DealScript, Script
from tablic_core.cards import Move
from tablic_core.errors import ArgumentError, IllegalMoveError


class Place(NamedTuple):
    """One entry of a followed game."""

    deal: int
    entry: str
    """`table`, `bottom`, `hand`, `move` or `totals`."""
    number: int = 0
    """A hand's round, or how many moves and gaps came before."""


def moves_kept(game: Game, player: int) -> int | None:
    """How many moves of a dealt game came before the player's last, if there is one."""
    movers = [deal.seating.player_at(ply) for deal in game.deals for ply in range(deal.ply)]
    return max((kept for kept, mover in enumerate(movers) if mover == player), default=None)


def without_last_move(game: Game, player: int) -> tuple[Game, Move]:
    """A dealt game before the player's last move, and that move."""
    if (kept := moves_kept(game, player)) is None or game.source is None:
        raise IllegalMoveError("you have no move to take back")
    source = game.source.copy()
    undone = [source.undo() for _ in source.history[kept:]]
    return Game.dealt(source, game.names, game.script.notes, game), undone[-1]


def places(script: Script, deal: int) -> list[Place]:
    """A deal's entries in the order in which they are made."""
    written = script.deals[deal]
    found = [Place(deal, entry) for entry in ("table", "bottom") if getattr(written, entry)]
    for index, ply in enumerate(written.plies):
        hand = Place(deal, "hand", round_of(script.rules, ply))
        found += [hand] * ((hand.number, YOU) in written.hands and hand not in found)
        found += [Place(deal, "move", index)] * (index < len(written.entries))
    return found + [Place(deal, "totals")] * bool(written.totals)


def last_place(script: Script) -> Place:
    """The entry that an undo takes back."""
    if not (found := script.deals and places(script, len(script.deals) - 1)):
        raise IllegalMoveError("there is nothing to take back")
    return found[-1]


def before(script: Script, place: Place) -> Script:
    """All that was entered before an entry."""
    if place.deal >= len(script.deals) or place not in (found := places(script, place.deal)):
        raise ArgumentError(f"deal {place.deal + 1} has no such {place.entry}")
    kept, deal = found[: found.index(place)], script.deals[place.deal]
    hands = {at: hand for at, hand in deal.hands.items() if at[1] != YOU or (place.deal, "hand", at[0]) in kept}
    bottom = deal.bottom if Place(place.deal, "bottom") in kept else ()
    deal = DealScript(deal.table, deal.buried, bottom, hands, deal.entries[: sum(at.entry == "move" for at in kept)])
    return script._replace(deals=(*script.deals[: place.deal], *[deal] * bool(kept)))
