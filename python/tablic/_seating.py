"""How the players of a match sit in one deal, where seat 0 leads and the last seat deals."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

_T = TypeVar("_T")


class Seating(NamedTuple):
    """Sides turn as the players do, since each number modulo the sides is a side."""

    players: int
    dealer: int

    def after(self, deals: int) -> Seating:
        """The seating that many deals later."""
        return Seating(self.players, (self.dealer + deals) % self.players)

    def player_at(self, seat: int) -> int:
        """The player in a seat, who also moves after that many moves."""
        return (self.dealer + 1 + seat) % self.players

    def seat_of(self, player: int) -> int:
        """The seat of a player."""
        return (player - self.dealer - 1) % self.players

    def in_match_order(self, in_deal_order: Sequence[_T]) -> tuple[_T, ...]:
        """From values by seat or the deal's side, those by player or the match's side."""
        count = len(in_deal_order)
        return tuple(in_deal_order[self.seat_of(player) % count] for player in range(count))

    def in_deal_order(self, in_match_order: Sequence[_T]) -> tuple[_T, ...]:
        """The other way round."""
        count = len(in_match_order)
        return tuple(in_match_order[self.player_at(seat) % count] for seat in range(count))
