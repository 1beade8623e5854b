"""Follows a deal that is played elsewhere, from one seat."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, final

from tablic_core.cards import Card, Move, from_mask
from tablic_core.errors import FormatError, IllegalMoveError, PositionError
from tablic_core.game.follower import Follower
from tablic_core.notation.codes import codes_text, counted, hide_guesses, mask_text
from tablic_core.notation.parser import read_card, read_cards
from tablic_core.position.history import PLIES
from tablic_core.position.keywords import read_match_scores, read_number
from tablic_core.position.position import Cards, Position
from tablic_core.rules.rules import Rules, as_rules
from tablic_core.runtime.locking import Locked

__all__ = ["Tracker"]

_PICKLE_FORMAT = 1


@final
class Tracker(Locked):
    """What one seat knows of a deal that is played elsewhere: tell it your cards, and each move as it is seen.

    It refuses what is impossible and then stays as it was. Bare ranks work everywhere, and a suit that was made up
    gives way to a card named later, in the whole history.

    Args:
        table: The opening table, after any jacks were buried.
        hand: Your first hand.
        rules: The game.
        seat: Your seat. Seat 0 leads, and the last seat deals.
        buried: The jacks that went under the stock, where the rules bury them.
        bottom: The shown bottom card, where the rules show it.
        match_scores: Each side's total before this deal; side 0 is that of seat 0.
    """

    __slots__ = ("_calls", "_follower", "_match_scores", "_rules", "_seat", "_start")

    def __init__(
        self,
        table: Cards,
        hand: Cards,
        rules: Rules | str = "tablic",
        seat: int = 0,
        *,
        buried: Cards = (),
        bottom: Card | str | None = None,
        match_scores: str | Iterable[int] | None = None,
    ) -> None:
        self._rules = rules = as_rules(rules)
        self._seat = read_number(seat, "seat", rules.players - 1)
        self._match_scores = None if match_scores is None else read_match_scores(match_scores, rules)
        shown = [] if bottom is None else [read_card(bottom, "bottom")]
        self._start = read_cards(table, "table"), read_cards(buried, "buried"), shown
        self._follow([read_cards(hand, "hand")])

    def play(self, move: Move | str) -> Move:
        """Notes the move of the seat whose turn it is, yours included, and returns it with its suits."""
        follower = self._follower
        if follower.lacks_hand(self._seat):
            raise IllegalMoveError("a new round was dealt: give your new hand before the next move")
        codes = follower.read(move)
        try:
            played = follower.play(codes)
        except BaseException:
            self._follow(self._calls)
            raise
        self._calls.append(codes)
        return played

    def receive(self, hand: Cards) -> None:
        """Notes your cards of the next round. It is due whenever `needs_hand` is true."""
        if not self.needs_hand:
            raise PositionError("hand: the deal is over" if self.is_over else "hand: this round is not over yet")
        codes = read_cards(hand, "hand")
        try:
            self._follower.receive(self.ply, self._seat, codes)
        except BaseException:
            self._follow(self._calls)
            raise
        self._calls.append(codes)

    def undo(self) -> Move | None:
        """Takes back the last `play` and returns its move, or the last `receive` and returns None."""
        if len(self._calls) == 1:
            raise IllegalMoveError("there is nothing to take back")
        moves = self.history
        self._follow(self._calls[:-1])
        return moves[-1] if len(moves) > self.ply else None

    def view(self) -> Position:
        """All that your seat has seen: the Position that `Deal.view(seat)` would give."""
        if self._follower.lacks_hand(self._seat):
            raise PositionError("hand: a new round was dealt, and your new cards are not known yet")
        return self._follower.view(self._seat, self._match_scores)

    def copy(self) -> Tracker:
        """An independent tracker, which can undo as far."""
        twin = Tracker.__new__(Tracker)
        for name in self.__slots__:
            setattr(twin, name, getattr(self, name))
        twin._follow(self._calls[:])
        return twin

    __copy__ = copy

    @property
    def rules(self) -> Rules:
        """The game."""
        return self._rules

    @property
    def seat(self) -> int:
        """Your seat."""
        return self._seat

    @property
    def match_scores(self) -> tuple[int, ...] | None:
        """Each side's total before this deal."""
        return self._match_scores

    @property
    def ply(self) -> int:
        """How many moves have been made, 0 to 48."""
        return self._follower.ply

    @property
    def turn(self) -> int:
        """The seat to move."""
        return self.ply % self._rules.players

    @property
    def is_over(self) -> bool:
        """Whether the last card has been played."""
        return self.ply == PLIES

    @property
    def needs_hand(self) -> bool:
        """Whether a round has been dealt whose cards you have yet to `receive`."""
        return self._follower.lacks_hand(self._seat)

    @property
    def hand(self) -> tuple[Card, ...]:
        """Your cards."""
        return from_mask(self._follower.hand(self._seat))

    @property
    def table(self) -> tuple[Card, ...]:
        """The cards on the table; at the end, the leftovers."""
        return from_mask(self._follower.table)

    @property
    def opening(self) -> tuple[Card, ...]:
        """The opening table."""
        return from_mask(self._follower.start[0])

    @property
    def received(self) -> tuple[tuple[Card, ...], ...]:
        """Your whole hand in each round so far."""
        return tuple(map(from_mask, self._follower.received.values()))

    @property
    def history(self) -> tuple[Move, ...]:
        """Every move so far."""
        return self._follower.moves

    @property
    def buried(self) -> tuple[Card, ...]:
        """The jacks that were buried at the start."""
        return from_mask(self._follower.start[1])

    @property
    def bottom(self) -> Card | None:
        """The bottom card that was shown at the start."""
        return next(iter(from_mask(self._follower.start[2])), None)

    @property
    def guessed(self) -> tuple[Card, ...]:
        """The cards whose suits are made up. A later call may change those suits."""
        return from_mask(self._follower.guessed)

    @property
    def piles(self) -> tuple[tuple[Card, ...], ...]:
        """The cards that each side has captured; at the end, with the leftovers."""
        return tuple(map(from_mask, self._follower.outcome().piles))

    @property
    def captured(self) -> tuple[int, ...]:
        """How many cards each side has captured; at the end, with the leftovers."""
        return tuple(pile.bit_count() for pile in self._follower.outcome().piles)

    @property
    def bonuses(self) -> tuple[int, ...]:
        """Each side's points for clearing the table."""
        return self._follower.outcome().bonuses

    @property
    def scores(self) -> tuple[int, ...]:
        """Each side's points so far; at the end, with the leftovers and most cards."""
        return self._follower.outcome().points

    def __repr__(self) -> str:
        follower = self._follower
        hand, table = (
            hide_guesses(mask_text(cards), follower.guessed) for cards in (follower.hand(self._seat), follower.table)
        )
        return (
            f"<Tracker {self._rules}, seat {self._seat}, {counted(self.ply, 'move')}, hand {hand!r}, table {table!r}>"
        )

    def __reduce__(self) -> tuple[Callable[..., Tracker], tuple[object, ...]]:
        table, buried, bottom = map(codes_text, self._start)
        calls = list(map(codes_text, self._calls))
        return _unpickle, (
            _PICKLE_FORMAT,
            self._rules,
            self._seat,
            self._match_scores,
            table,
            buried,
            bottom or None,
            calls,
        )

    def _follow(self, calls: list[list[int]]) -> None:
        """Starts afresh, with the codes of each `receive` and `play` as they were typed."""
        follower = Follower(self._rules)
        for note, codes in zip((follower.open, follower.bury, follower.show), self._start, strict=True):
            note(codes)
        for codes in calls:
            if follower.lacks_hand(self._seat):
                follower.receive(follower.ply, self._seat, codes)
            else:
                follower.play(codes)
        self._follower, self._calls = follower, calls


def _unpickle(*state: Any) -> Tracker:
    """Stored pickles name this function, so it must keep its name and module."""
    if not state or state[0] != _PICKLE_FORMAT:
        raise FormatError("this pickled Tracker is damaged, or comes from a later release")
    try:
        _, rules, seat, match_scores, table, buried, bottom, (hand, *calls) = state
        tracker = Tracker(table, hand, rules, seat, buried=buried, bottom=bottom, match_scores=match_scores)
        for typed in calls:
            (tracker.receive if tracker.needs_hand else tracker.play)(typed)
    except (TypeError, ValueError) as error:
        raise FormatError(f"this pickled Tracker is damaged: {error}") from None
    return tracker
