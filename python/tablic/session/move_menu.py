"""The numbered moves that a person chooses from, a page at a time."""

from __future__ import annotations

from collections.abc import Collection

from tablic import Card, Move, Position
from tablic.session.moves import ranked_captures, richest_first
from tablic_core.errors import ArgumentError

_PAGE = 6
_MOST_FOR_A_CARD = 500
"""A crowded table offers billions of captures, and nobody pages through more than this."""


class MoveMenu:
    """Distinct moves, richest first. A number keeps its meaning for the whole turn, on any page."""

    def __init__(self, position: Position) -> None:
        self.position = position
        self.is_complete = True
        by_card: dict[Card, list[Move]] = {}
        for card in position.hand:
            if not any(Move(card).is_equivalent(Move(other)) for other in by_card):
                by_card[card], is_all = ranked_captures(card, position, distinct=True, most=_MOST_FOR_A_CARD)
                self.is_complete &= is_all
        # The first page has the best capture of every card that has one.
        captures = richest_first((move for moves in by_card.values() for move in moves), position)
        captures.sort(key=lambda move: move != by_card[move.card][0])
        lays = [Move(card) for card, moves in by_card.items() if not (moves and position.rules.must_capture)]
        self.first_page = [*richest_first(captures[:_PAGE], position), *lays]
        self.waiting = captures[_PAGE:]
        """The captures of the pages to come."""
        self._moves = [*self.first_page, *self.waiting]

    def pick(self, number: int) -> Move:
        """The move with that number."""
        if not 1 <= number <= len(self._moves):
            raise ArgumentError(
                f"the moves are numbered 1 to {len(self._moves)}; to lay a card by name, give its suit, as in 7H"
            )
        return self._moves[number - 1]

    def number_of(self, move: Move) -> int | None:
        """The number of this move or of an equivalent one."""
        return next((number for number, other in enumerate(self._moves, start=1) if other.is_equivalent(move)), None)

    def next_page(self, ranks: Collection[str] = ()) -> list[Move]:
        """The next captures, or the first of those with cards of `ranks`."""
        if ranks:
            captures = (move for move in self._moves if move.is_capture and move.card.rank in ranks)
            self.waiting = richest_first(captures, self.position)
        if not self.waiting:
            raise ArgumentError(
                "no card of yours with that rank can capture" if ranks else "the list has no more captures"
            )
        page, self.waiting = self.waiting[: 2 * _PAGE], self.waiting[2 * _PAGE :]
        return page
