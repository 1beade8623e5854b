"""Follows a deal that is played elsewhere, from one seat."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, final

from tablic_core.cards import Card, Move, from_mask
from tablic_core.errors import FormatError, IllegalMoveError, PositionError
from tablic_core.notation.codes import (
    BARE,
    CODE_TEXTS,
    JACKS,
    SPECIAL,
    counted,
    hide_guesses,
    indexes_of,
    mask_text,
    rank_of,
)
from tablic_core.notation.ledger import HAND, TABLE, UNSEEN, Ledger
from tablic_core.notation.parser import read_card, read_cards, read_move
from tablic_core.position.derive import points_after, read_match_scores
from tablic_core.position.facts import Facts
from tablic_core.position.history import OPENING_SIZE, PLIES, History, Outcome, replay
from tablic_core.position.keywords import read_number
from tablic_core.position.position import Cards, Position
from tablic_core.rules.queries import check_move, hand_sizes
from tablic_core.rules.rules import Rules, as_rules

__all__ = ["Tracker"]

_GONE = "among the captured cards"
_BURIED = "under the stock"
_BOTTOM = "at the bottom of the stock"
_PICKLE_FORMAT = 1


class _State(NamedTuple):
    """The deal after one call. Slices are keys into the ledger, so they outlast a change of guessed suits."""

    ledger: Ledger
    hands: tuple[slice, ...] = ()
    moves: tuple[tuple[slice, slice], ...] = ()
    typed: str = ""
    """What the call was given, bare ranks and all."""


@final
class Tracker:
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

    __slots__ = ("_bottom", "_buried", "_match_scores", "_opening", "_rules", "_seat", "_start", "_states")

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
        opening, jacks = read_cards(table, "table"), read_cards(buried, "buried")
        shown = [] if bottom is None else [read_card(bottom, "bottom")]
        _check_start(rules, opening, jacks, shown)
        self._start = _text(opening), _text(jacks), _text(shown) or None

        ledger = Ledger(PositionError)
        self._opening = ledger.note(opening, (UNSEEN,), TABLE, "table")
        self._buried = ledger.note(jacks, (UNSEEN,), _BURIED, "buried")
        self._bottom = ledger.note(shown, (UNSEEN,), _BOTTOM, "bottom")
        self._states = [_State(ledger)]
        self._states = [self._with_hand(hand)]

    def play(self, move: Move | str) -> Move:
        """Notes the move of the seat whose turn it is, yours included, and returns it with its suits."""
        if self.is_over:
            raise IllegalMoveError("the deal is over")
        if self.needs_hand:
            raise IllegalMoveError("a new round was dealt: give your new hand before the next move")
        state, codes = self._states[-1], read_move(move, "move")
        ledger = state.ledger.copy(IllegalMoveError)
        field, target = f"move {self.ply + 1}", _GONE if codes[1:] else TABLE
        if self.turn == self._seat:
            ledger.refuse_doubt(codes[:1], HAND)
        ledger.refuse_doubt(codes[1:], TABLE)

        taken = ledger.note(codes[1:], (TABLE,), _GONE, field)
        if self.turn == self._seat:
            card = ledger.note(codes[:1], (HAND,), target, field)
        else:
            card = self._note_dealt(ledger, codes[:1], self.turn, target, field)
            if self.ply == PLIES - 1:
                self._account_for_bottom(ledger, (TABLE, _GONE), IllegalMoveError)
        (index,), taken_mask = ledger.cards(card), ledger.mask(taken)
        try:
            check_move(self._rules, index, taken_mask, (ledger.mask_at(TABLE) | taken_mask) & ~(1 << index))
        except IllegalMoveError as error:
            raise IllegalMoveError(hide_guesses(str(error), ledger.guessed())) from None

        if self.ply + 1 == self._jacks_return():
            ledger.note([BARE + rank_of(jack) for jack in ledger.cards(self._buried)], (_BURIED,), UNSEEN, "buried")
        self._states.append(_State(ledger, state.hands, (*state.moves, (card, taken)), _text(codes)))
        return Move.from_masks(index, taken_mask)

    def receive(self, hand: Cards) -> None:
        """Notes your cards of the next round. It is due whenever `needs_hand` is true."""
        if not self.needs_hand:
            raise PositionError("hand: the deal is over" if self.is_over else "hand: this round is not over yet")
        self._states.append(self._with_hand(hand))

    def undo(self) -> Move | None:
        """Takes back the last `play` and returns its move, or the last `receive` and returns None."""
        if len(self._states) == 1:
            raise IllegalMoveError("there is nothing to take back")
        move = self.history[-1] if self.ply > len(self._states[-2].moves) else None
        self._states.pop()
        return move

    def view(self) -> Position:
        """All that your seat has seen: the Position that `Deal.view(seat)` would give."""
        if self.needs_hand:
            raise PositionError("hand: a new round was dealt, and your new cards are not known yet")
        rules, ledger, dealer = self._rules, self._ledger, self._rules.players - 1
        outcome = replay(rules, self._history())
        known_hands, known_stock = [0, 0, 0, 0], ledger.mask_at(_BURIED) if rules.bury_jacks else 0
        if self._holds_bottom(dealer):
            known_hands[dealer] = ledger.mask_at(_BOTTOM)
        elif rules.show_bottom:
            known_stock = ledger.mask_at(_BOTTOM)
        facts = Facts(
            hand=ledger.mask_at(HAND),
            table=outcome.table,
            seat=self._seat,
            turn=self.turn,
            ply=self.ply,
            played=sum(outcome.piles),
            piles=outcome.piles,
            captured=tuple(pile.bit_count() for pile in outcome.piles),
            points=points_after(rules, outcome),
            last_capture=outcome.last_capture,
            known_hands=tuple(known_hands),
            known_stock=known_stock,
            history=(ledger.mask(self._opening), outcome.moves),
            match_scores=self._match_scores,
            guessed=ledger.guessed(),
        )
        position = Position.__new__(Position)
        position._load(rules, facts)
        return position

    def copy(self) -> Tracker:
        """An independent tracker, which can undo as far."""
        twin = Tracker.__new__(Tracker)
        for name in self.__slots__:
            setattr(twin, name, getattr(self, name))
        twin._states = self._states[:]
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
        return len(self._states[-1].moves)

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
        dealt = sum(key.stop - key.start for key in self._states[-1].hands)
        return not self.is_over and self.ply == dealt * self._rules.players

    @property
    def hand(self) -> tuple[Card, ...]:
        """Your cards."""
        return from_mask(self._ledger.mask_at(HAND))

    @property
    def table(self) -> tuple[Card, ...]:
        """The cards on the table; at the end, the leftovers."""
        return from_mask(self._ledger.mask_at(TABLE))

    @property
    def opening(self) -> tuple[Card, ...]:
        """The opening table."""
        return from_mask(self._ledger.mask(self._opening))

    @property
    def received(self) -> tuple[tuple[Card, ...], ...]:
        """Your whole hand in each round so far."""
        return tuple(from_mask(self._ledger.mask(key)) for key in self._states[-1].hands)

    @property
    def history(self) -> tuple[Move, ...]:
        """Every move so far."""
        ledger, moves = self._ledger, self._states[-1].moves
        return tuple(Move.from_masks(ledger.cards(card)[0], ledger.mask(taken)) for card, taken in moves)

    @property
    def buried(self) -> tuple[Card, ...]:
        """The jacks that were buried at the start."""
        return from_mask(self._ledger.mask(self._buried))

    @property
    def bottom(self) -> Card | None:
        """The bottom card that was shown at the start."""
        return next(map(Card.from_index, self._ledger.cards(self._bottom)), None)

    @property
    def guessed(self) -> tuple[Card, ...]:
        """The cards whose suits are made up. A later call may change those suits."""
        return from_mask(self._ledger.guessed())

    @property
    def piles(self) -> tuple[tuple[Card, ...], ...]:
        """The cards that each side has captured; at the end, with the leftovers."""
        return tuple(map(from_mask, self._outcome().piles))

    @property
    def captured(self) -> tuple[int, ...]:
        """How many cards each side has captured; at the end, with the leftovers."""
        return tuple(pile.bit_count() for pile in self._outcome().piles)

    @property
    def bonuses(self) -> tuple[int, ...]:
        """Each side's points for clearing the table."""
        return self._outcome().bonuses

    @property
    def scores(self) -> tuple[int, ...]:
        """Each side's points so far; at the end, with the leftovers and most cards."""
        scores, captured = list(points_after(self._rules, self._outcome())), self.captured
        if self.is_over and (captured.count(max(captured)) == 1 or self._rules.tied_most_cards):
            for side, cards in enumerate(captured):
                scores[side] += self._rules.most_cards * (cards == max(captured))
        return tuple(scores)

    def __repr__(self) -> str:
        hand, table = (
            hide_guesses(mask_text(self._ledger.mask_at(place)), self._ledger.guessed()) for place in (HAND, TABLE)
        )
        return (
            f"<Tracker {self._rules}, seat {self._seat}, {counted(self.ply, 'move')}, hand {hand!r}, table {table!r}>"
        )

    def __reduce__(self) -> tuple[Callable[..., Tracker], tuple[object, ...]]:
        calls = [state.typed for state in self._states]
        return _unpickle, (_PICKLE_FORMAT, self._rules, self._seat, self._match_scores, *self._start, calls)

    @property
    def _ledger(self) -> Ledger:
        return self._states[-1].ledger

    def _with_hand(self, hand: Cards) -> _State:
        state, codes = self._states[-1], read_cards(hand, "hand")
        size = hand_sizes(self._rules, self.ply)[self._seat]
        if len(codes) > size:
            raise PositionError(f"hand: {CODE_TEXTS[codes[size]]} is one too many, since this round deals {size} cards")
        if len(codes) < size:
            raise PositionError(f"hand: this round deals {size} cards, not {len(codes)}")
        ledger = state.ledger.copy(PositionError)
        key = self._note_dealt(ledger, codes, self._seat, HAND, "hand")
        if self._holds_bottom(self._seat):
            self._account_for_bottom(ledger, (HAND,), PositionError)
        return _State(ledger, (*state.hands, key), state.moves, _text(codes))

    def _note_dealt(self, ledger: Ledger, codes: list[int], seat: int, target: str, field: str) -> slice:
        """Notes cards that show up from a seat's hand, which for the dealer may hold the bottom card."""
        keys = []
        for code in codes:
            sources: tuple[str, ...] = (UNSEEN,)
            if self._holds_bottom(seat):
                # A card of its rank is taken to be the bottom card wherever it can be: claiming that the dealer still
                # holds that card could be false, and forgetting it cannot.
                bottom = ledger.mask_at(_BOTTOM)
                names_it = bottom & ledger.guessed() and rank_of(code) == rank_of(bottom.bit_length() - 1)
                sources = (_BOTTOM,) if names_it and not SPECIAL >> code & 1 else (_BOTTOM, UNSEEN)
            keys.append(ledger.note([code], sources, target, field))
        return slice(keys[0].start, keys[-1].stop)

    def _account_for_bottom(self, ledger: Ledger, places: tuple[str, ...], error: type[ValueError]) -> None:
        """Once all the dealer's cards are known, the bottom card must be one of them."""
        for card in indexes_of(ledger.mask_at(_BOTTOM)):
            try:
                ledger.note([card], places, places[0], "bottom")
            except error:
                pass
            else:
                if not ledger.mask_at(_BOTTOM):
                    return
            raise error(f"the shown bottom card, {self._start[2]}, must be among the dealer's last cards")

    def _in_last_round(self) -> bool:
        return self.ply + sum(hand_sizes(self._rules, self.ply)) == PLIES

    def _holds_bottom(self, seat: int) -> bool:
        return self._rules.show_bottom and seat == self._rules.players - 1 and self._in_last_round()

    def _jacks_return(self) -> int:
        """The ply from which buried jacks may be in a hand."""
        first_round = sum(hand_sizes(self._rules, 0))
        return first_round if self._rules.reshuffle else (PLIES - 1) // first_round * first_round

    def _history(self) -> History:
        ledger, moves = self._ledger, self._states[-1].moves
        return History(ledger.cards(self._opening), [ledger.cards(card) + ledger.cards(taken) for card, taken in moves])

    def _outcome(self) -> Outcome:
        rules, outcome = self._rules, replay(self._rules, self._history())
        if not self.is_over:
            return outcome
        to_dealer = rules.leftovers == "dealer" or outcome.last_capture is None
        taker = rules.sides - 1 if to_dealer else outcome.last_capture
        piles = tuple(pile | outcome.table if side == taker else pile for side, pile in enumerate(outcome.piles))
        return outcome._replace(piles=piles)


def _text(codes: Iterable[int]) -> str:
    return " ".join([CODE_TEXTS[code] for code in codes])


def _check_start(rules: Rules, opening: list[int], buried: list[int], bottom: list[int]) -> None:
    jack = rank_of(indexes_of(JACKS)[0])
    if len(opening) != OPENING_SIZE:
        raise PositionError(f"table: a deal opens with 4 cards, not {len(opening)}")
    if rules.bury_jacks and (jacks := [code for code in opening if rank_of(code) == jack]):
        raise PositionError(f"table: {_text(jacks)} must be buried; give the cards that replaced it, and it as buried")
    if buried and not rules.bury_jacks:
        raise PositionError("buried: these rules bury no jacks")
    if others := [code for code in buried if rank_of(code) != jack]:
        raise PositionError(f"buried: only jacks are buried, not {_text(others[:4])}")
    if bottom and not rules.show_bottom:
        raise PositionError("bottom: these rules do not show the bottom card")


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
