"""Follows a deal in which moves went unseen, as far as its first player can."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache, reduce
from typing import NamedTuple

from tablic.record._cards import follow_cards
from tablic.record._script import (
    DEAL_MOVES,
    TABLE_CARDS,
    WITNESS,
    Codes,
    DealScript,
    Gap,
    ScriptError,
    blaming,
    player_at,
    round_of,
    round_plies,
)
from tablic_core.cards import Card, Move, from_mask, to_mask
from tablic_core.errors import IllegalMoveError, PositionError
from tablic_core.notation.codes import BARE, DECK, KINDS, SPECIAL, counted, hide_guesses, indexes_of, kind_of, rank_of
from tablic_core.notation.ledger import HAND, TABLE, UNSEEN, Ledger
from tablic_core.position.position import Position
from tablic_core.rules.queries import check_move, hand_sizes
from tablic_core.rules.rules import Rules

_GONE, _BEFORE = "among the captured cards", "among the cards last seen"


class Step(NamedTuple):
    """A moment of a deal, and the move that followed."""

    rules: Rules
    ply: int
    table: tuple[Card, ...]
    """In the order in which they were laid."""
    guessed: tuple[Card, ...]
    gone: int
    """The mask of the cards that are known to be captured."""
    move: Move | None
    """None where a gap follows, and in the last step."""
    is_after_gap: bool = False
    hand: tuple[Card, ...] | None = None
    """After a gap: the first player's cards, if they were given."""
    last_capture: int | None = None
    """After a gap: the deal's own number of the side, if a capture was seen since."""

    @property
    def unknown(self) -> int:
        """How many cards were captured without ever being seen."""
        return self.ply + TABLE_CARDS - len(self.table) - self.gone.bit_count()

    def unseen(self, hand: Iterable[Card]) -> tuple[Card, ...]:
        """The cards that the holder of `hand` has not seen, with those that were captured unseen."""
        return from_mask(DECK & ~(self.gone | to_mask(self.table) | to_mask(hand)))


def table_after(table: tuple[Card, ...], move: Move) -> tuple[Card, ...]:
    """The cards keep their order."""
    return tuple(card for card in table if not card.mask & move.taken_mask) if move.is_capture else (*table, move.card)


def before_gap(rules: Rules, script: DealScript) -> DealScript:
    """The deal up to its first gap."""
    last = round_of(rules, len(script.moves))
    return script._replace(later=(), totals=(), hands={at: hand for at, hand in script.hands.items() if at[0] <= last})


@lru_cache(maxsize=64)
def bridged(rules: Rules, script: DealScript, dealer: int) -> DealScript:
    """The deal with the move in place of its first gap, if one move is missing and only one can have been made."""
    gap = script.later[0] if script.table and script.later else None
    if not isinstance(gap, Gap) or gap.ply != len(script.moves) + 1:
        return script
    number, hands = round_of(rules, gap.ply), dict(script.hands)
    if len(gap.hand) * rules.players == len(round_plies(rules)[number]):
        hands.setdefault((number, WITNESS), gap.hand)
    seen = follow_cards(rules, before_gap(rules, script), dealer)
    table = reduce(table_after, seen.moves, tuple(seen.deck[:TABLE_CARDS]))
    vanished = _kinds(card.index for card in table) - _kinds(gap.table)
    taken = []
    for kind, count in vanished.items():
        alike = [card.index for card in table if kind_of(card.index) == kind]
        # Beside the 2 of clubs or the 10 of diamonds a bare rank would be in doubt.
        is_doubtful = any(card.mask & SPECIAL and rank_of(card.index) == rank_of(kind) for card in table)
        taken += alike[:count] if is_doubtful else [kind] * count

    def fits(move: Codes) -> bool:
        trial = before_gap(rules, script._replace(hands=hands, moves=(*script.moves, move)))
        try:
            cards = follow_cards(rules, trial, dealer)
        except ScriptError:
            return False
        left = reduce(table_after, cards.moves, tuple(cards.deck[:TABLE_CARDS]))
        held = set(cards.hands.get((number, WITNESS), ())) - {move.card for move in cards.moves}
        return [_kinds(card.index for card in part) for part in (left, held)] == [_kinds(gap.table), _kinds(gap.hand)]

    fitting = [(kind, *taken) for kind in KINDS if fits((kind, *taken))]
    if len(fitting) != 1:
        return script
    entries = (*script.moves, *fitting, *script.later[1:])
    return bridged(rules, script._replace(hands=hands).with_entries(entries), dealer)


def steps_after_gap(rules: Rules, script: DealScript, dealer: int) -> tuple[Step, ...]:
    """A step for each entry from the first gap on, as the deal stood after that entry."""
    witness = _Witness(rules, script, dealer)
    for index, entry in enumerate(script.entries):
        witness.receive()
        with blaming("move", index):
            if isinstance(entry, Gap):
                witness.skip(entry)
            else:
                witness.play(entry)
    witness.receive()
    return witness.steps()[len(script.moves) :]


def view_after_gap(step: Step, seat: int, match_scores: tuple[int, ...] | None) -> Position:
    """A Position knows either every card that is gone or none, so a few that went unseen are guessed."""
    rules, hand = step.rules, step.hand or ()
    played, captured = None, None
    if step.unknown <= step.gone.bit_count():
        unseen = list(step.unseen(hand))
        played = list(from_mask(step.gone))
        for _ in range(step.unknown):
            # From the commonest kind, so that no guess rules a card out until it must.
            counts = _kinds(card.index for card in unseen)
            played.append(max(unseen, key=lambda card: counts[kind_of(card.index)]))
            unseen.remove(played[-1])
    else:
        # Only to tell the moment of the deal. The last to move gets the odd cards, having had the most to take.
        gone, sides = step.gone.bit_count() + step.unknown, rules.sides
        sharing = max(1, min(sides, gone // 2, step.ply))
        first = (step.ply - 1) % sides if step.last_capture is None else step.last_capture
        places = [(first - side) % sides for side in range(sides)]
        captured = [(gone + sharing - 1 - place) // sharing if place < sharing else 0 for place in places]
    guessed = set(step.guessed) & {*hand, *step.table, *(played or ())}
    return Position(
        hand, step.table, rules, seat=seat, turn=step.ply % rules.players, played=played, captured=captured,
        last_capture=step.last_capture, match_scores=match_scores, guessed=sorted(guessed),
    )  # fmt: skip


class _Moment(NamedTuple):
    """What an entry changed, as keys into the ledger, which outlast a change of guessed suits."""

    ply: int
    hand: slice | None
    """The latest hand that was given, unless its round is over."""
    table: slice | None = None
    gone: slice | None = None
    move: tuple[slice, slice] | None = None


class _Witness:
    """Takes the entries of the whole deal. Buried jacks and a shown bottom card are unseen cards to it."""

    def __init__(self, rules: Rules, script: DealScript, dealer: int) -> None:
        self._rules, self._hands, self._dealer = rules, script.hands, dealer
        self._ledger = Ledger(PositionError)
        self._opening = self._ledger.note(script.table, (UNSEEN,), TABLE, "table")
        self._ply, self._round = 0, -1
        self._hand: slice | None = None
        self._moments: list[_Moment] = []

    def receive(self) -> None:
        """Take up the hand of a round that has begun."""
        if self._round < (number := round_of(self._rules, self._ply)):
            self._round, self._hand = number, None
            if (codes := self._hands.get((number, WITNESS))) is not None:
                with blaming("hand", number, WITNESS):
                    self._check_size(codes, self._ply)
                    self._hand = self._ledger.note(codes, (UNSEEN,), HAND, "hand")
            if self._moments:
                self._moments[-1] = self._moments[-1]._replace(hand=self._hand)

    def play(self, codes: Codes) -> None:
        ledger, ply = self._ledger, self._ply
        if ply == DEAL_MOVES:
            raise IllegalMoveError("the deal is over")
        is_held = self._hand is not None and player_at(self._rules, self._dealer, ply) == WITNESS
        keys = ledger.note_move(list(codes), (HAND if is_held else UNSEEN,), _GONE, f"move {ply + 1}")
        move = self._move(keys)
        table = (ledger.mask_at(TABLE) | move.taken_mask) & ~move.card.mask
        try:
            check_move(self._rules, move.card.index, move.taken_mask, table)
        except IllegalMoveError as error:
            raise IllegalMoveError(hide_guesses(str(error), ledger.guessed())) from None
        self._ply += 1
        self._moments.append(_Moment(self._ply, self._hand, move=keys))

    def skip(self, gap: Gap) -> None:
        """A card that was last seen and is seen no more is gone. One that is like it is taken for the same."""
        ledger = self._ledger
        has_begun = bool(self._moments or ledger.mask(self._opening))
        if gap.ply < self._ply + has_begun:
            raise IllegalMoveError(
                f"by this hand and turn move {gap.ply + 1} is next, and {counted(self._ply, 'move')} are known already"
            )
        self._check_size(gap.hand, gap.ply)
        is_held = self._hand is not None and self._round == round_of(self._rules, gap.ply)
        self._move_all(TABLE, _BEFORE)
        if is_held:
            self._hand = ledger.note(gap.hand, (HAND,), "kept", "hand")
        self._move_all(HAND, _BEFORE)
        if is_held:
            self._move_all("kept", HAND)
        else:
            self._hand = ledger.note(gap.hand, (UNSEEN,), HAND, "hand")
        start = ledger.note((), (UNSEEN,), TABLE, "table").start
        for code in sorted(gap.table):
            alike = [card for card in indexes_of(ledger.mask_at(_BEFORE)) if kind_of(card) == kind_of(code)]
            is_same = code in alike or any(code >= BARE or (ledger.guessed() >> card) & 1 for card in alike)
            ledger.note((code,), (_BEFORE,) if is_same else (UNSEEN, _BEFORE), TABLE, "table")
        table, gone = slice(start, start + len(gap.table)), self._move_all(_BEFORE, _GONE)
        shown = ledger.mask_at(TABLE).bit_count() + ledger.mask_at(_GONE).bit_count()
        if shown > gap.ply + TABLE_CARDS or len(gap.table) + 1 == gap.ply + TABLE_CARDS:
            raise IllegalMoveError(
                f"{counted(gap.ply, 'move')} cannot leave these {counted(len(gap.table))} on the table, "
                "with those that are gone: check the table, the hand, the turn and the round"
            )
        self._ply, self._round = gap.ply, round_of(self._rules, gap.ply)
        self._moments.append(_Moment(gap.ply, self._hand, table, gone))

    def steps(self) -> tuple[Step, ...]:
        """The deal after each entry."""
        ledger, rules, steps = self._ledger, self._rules, []
        guessed, table, gone, last = from_mask(ledger.guessed()), from_mask(ledger.mask(self._opening)), 0, None
        for moment, following in zip(self._moments, [*self._moments[1:], None], strict=True):
            if moment.table and moment.gone:
                table, gone, last = from_mask(ledger.mask(moment.table)), gone | ledger.mask(moment.gone), None
            elif moment.move:
                table = table_after(table, move := self._move(moment.move))
                if move.is_capture:
                    gone, last = gone | move.card.mask | move.taken_mask, (moment.ply - 1) % rules.sides
            hand = moment.hand and from_mask(ledger.mask(moment.hand) & ~(gone | to_mask(table)))
            next_move = self._move(following.move) if following and following.move else None
            steps.append(Step(rules, moment.ply, table, guessed, gone, next_move, True, hand, last))
        return tuple(steps)

    def _move(self, keys: tuple[slice, slice]) -> Move:
        return Move.from_masks(self._ledger.cards(keys[0])[0], self._ledger.mask(keys[1]))

    def _move_all(self, source: str, target: str) -> slice:
        """Cards with made-up suits go as bare ranks, and so stay open to change."""
        ledger, guessed = self._ledger, self._ledger.guessed()
        codes = [kind_of(card) if (guessed >> card) & 1 else card for card in indexes_of(ledger.mask_at(source))]
        return ledger.note(sorted(codes), (source,), target, "table")

    def _check_size(self, hand: Codes, ply: int) -> None:
        size = hand_sizes(self._rules, ply)[(WITNESS - self._dealer - 1) % self._rules.players]
        if len(hand) != size:
            raise PositionError(f"hand: before move {ply + 1} it holds {counted(size)}, not {len(hand)}")


def _kinds(codes: Iterable[int]) -> Counter[int]:
    return Counter(map(kind_of, codes))
