"""One moment of a deal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from tablic._rounds import OPENING_CARDS
from tablic_core.cards import Card, Move, from_mask, to_mask
from tablic_core.notation.codes import DECK, kind_of
from tablic_core.position.position import Position
from tablic_core.rules.rules import Rules


class Step(NamedTuple):
    """A moment of a deal, and the move that followed."""

    rules: Rules
    ply: int
    table: tuple[Card, ...]
    """In the order in which they were laid."""
    guessed: tuple[Card, ...]
    gone: int = 0
    """The mask of the cards that are known to be captured."""
    move: Move | None = None
    """None where a gap follows, and in the last step."""
    is_after_gap: bool = False
    hand: tuple[Card, ...] | None = None
    """After a gap: the first player's cards, if they were given."""
    last_capture: int | None = None
    """The deal's own number of the side, if a capture was seen since any gap."""

    @property
    def unknown(self) -> int:
        """How many cards were captured without ever being seen."""
        return self.ply + OPENING_CARDS - len(self.table) - self.gone.bit_count()

    def unseen(self, hand: Iterable[Card]) -> tuple[Card, ...]:
        """The cards that the holder of `hand` has not seen, with those that were captured unseen."""
        return from_mask(DECK & ~(self.gone | to_mask(self.table) | to_mask(hand)))

    def after(self, move: Move) -> Step:
        """The next moment."""
        hand = self.hand and tuple(card for card in self.hand if card != move.card)
        step = self._replace(ply=self.ply + 1, move=None, hand=hand)
        if not move.is_capture:
            return step._replace(table=(*self.table, move.card))
        table = tuple(card for card in self.table if not card.mask & move.taken_mask)
        gone = self.gone | move.card.mask | move.taken_mask
        return step._replace(table=table, gone=gone, last_capture=self.ply % self.rules.sides)

    def view(self, seat: int, match_scores: tuple[int, ...] | None) -> Position:
        """After a gap."""
        hand, played = self.hand or (), from_mask(self.gone)
        guessed = set(self.guessed) & {*hand, *self.table, *played}
        return Position(
            hand, self.table, self.rules, seat=seat, turn=self.ply % self.rules.players, played=played,
            missed=self.unknown, last_capture=self.last_capture, match_scores=match_scores, guessed=sorted(guessed),
        )  # fmt: skip


def kinds_of(cards: Iterable[Card]) -> Counter[int]:
    """How many there are of each kind."""
    return Counter(kind_of(card.index) for card in cards)
