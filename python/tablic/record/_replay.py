"""Plays a written game through the rules."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from tablic.match import Match
from tablic.record._cards import follow_cards
from tablic.record._gaps import Step, before_gap, bridged, steps_after_gap, table_after, view_after_gap
from tablic.record._script import DEAL_MOVES, TABLE_CARDS, WITNESS, DealScript, Script, blaming, round_of, round_plies
from tablic_core.cards import Card, Move
from tablic_core.checks import whole_number
from tablic_core.errors import IllegalMoveError, PositionError
from tablic_core.game.deal import Deal
from tablic_core.position.keywords import MAX_SCORE, read_by_side
from tablic_core.position.position import Position
from tablic_core.rules.queries import winner_at
from tablic_core.rules.rules import Rules


@dataclass(frozen=True)
class DealRecord:
    """One deal of a Record. Players and sides have the numbers of the whole game, from 0."""

    dealer: int
    table: tuple[Card, ...]
    """The opening table."""
    hands: tuple[tuple[tuple[Card, ...] | None, ...], ...]
    """By round and player: the hand, or None if it was neither written down nor played out."""
    moves: tuple[Move, ...]
    """Up to the first gap, if the deal has one."""
    guessed: tuple[Card, ...]
    """The cards that were written as bare ranks, whose suits are made up."""
    match_scores: tuple[int, ...] | None
    """Each side's total before the deal, if it is part of a match."""
    points: tuple[int, ...] | None
    """What each side scored, or None while the deal is unfinished."""
    # After the last move. Cards that the record does not place are in made-up places, so only views leave it.
    _deal: Deal = field(compare=False, repr=False)
    _after_gap: tuple[Step, ...] = field(default=(), repr=False)

    @cached_property
    def _steps(self) -> tuple[Step, ...]:
        """One before each move and gap, and one for how the deal stands."""
        steps, table, gone = [], self.table, 0
        for ply, move in enumerate((*self.moves, None)):
            steps.append(Step(self._deal.rules, ply, table, self.guessed, gone, move))
            if move is not None:
                table = table_after(table, move)
                gone |= move.taken_mask and move.taken_mask | move.card.mask
        return (*steps, *self._after_gap)

    def player_at(self, ply: int) -> int:
        """The player who moves after `ply` moves."""
        return (self.dealer + 1 + whole_number("ply", ply, 0, DEAL_MOVES)) % self._deal.rules.players

    def knows_hand(self, player: int, ply: int) -> bool:
        """Whether the record tells what `player` held after `ply` moves."""
        rules, last = self._deal.rules, self._after_gap[-1].ply if self._after_gap else len(self.moves)
        ply, player = whole_number("ply", ply, 0, last), whole_number("player", player, 0, rules.players - 1)
        if step := self._step_after_gap(ply):
            return player == WITNESS and step.hand is not None
        return ply <= len(self.moves) and self.hands[round_of(rules, ply)][player] is not None

    def view(self, player: int, ply: int) -> Position:
        """All that `player` had seen after `ply` moves, and nothing more."""
        if not self.knows_hand(player, ply):
            raise PositionError(f"the record does not tell what player {player} held after {ply} moves")
        seat = (player - self.dealer - 1) % self._deal.rules.players
        scores = self.match_scores and _turned(self.match_scores, self.dealer + 1)
        if step := self._step_after_gap(ply):
            return view_after_gap(step, seat, scores)
        position = self._deal_at(ply).view(seat, match_scores=scores)
        guessed = set(self.guessed) - set(position.unseen).difference(*position.known.values())
        return position.replace(guessed=sorted(guessed)) if guessed else position

    def _deal_at(self, ply: int) -> Deal:
        deal = self._deal.copy()
        while deal.ply > ply:
            deal.undo()
        return deal

    def _step_after_gap(self, ply: int) -> Step | None:
        return next((step for step in self._after_gap if step.ply == ply), None)


class Standing(NamedTuple):
    """Where a match stands."""

    scores: tuple[int, ...]
    is_over: bool


def replay(script: Script, checked: tuple[DealRecord, ...] = ()) -> tuple[tuple[DealRecord, ...], Standing | None]:
    """The deals, and the standing of a match. Raises ScriptError at the first thing that cannot have happened.

    `checked` are the first deals of a match, short of the last, as an earlier replay gave them.
    """
    rules, scores = script.rules, script.match_scores
    if checked and (last := checked[-1]).match_scores and last.points:
        scores = tuple(map(sum, zip(last.match_scores, last.points, strict=True)))
    with blaming("match score"):
        match = None if scores is None else Standing(Match.new(rules, 0, scores).scores, False)
    deals = list(checked)
    for number, written in enumerate(script.deals[len(deals) :], start=len(deals)):
        with blaming(number):
            if match is not None and match.is_over:
                raise IllegalMoveError("the match is already over")
            if deals and deals[-1].points is None:
                lack = f"it has {len(deals[-1].moves)} of {DEAL_MOVES} moves"
                raise IllegalMoveError(
                    f"deal {number} is not over: {'it has a gap, and no totals' if deals[-1]._after_gap else lack}"
                )
            before = None if match is None else match.scores
            play = _play_with_gap if written.later else _play
            deal, match = play(rules, rules.name, written, script.dealer(number), before)
            deals.append(deal)
    return tuple(deals), match


@lru_cache(maxsize=64)
def _play(
    rules: Rules, preset: str, written: DealScript, dealer: int, before: tuple[int, ...] | None
) -> tuple[DealRecord, Standing | None]:
    """Cached because a game in progress is replayed after every move. `preset` tells equal rules apart by name."""
    deck, buried, known_hands, moves, guessed = follow_cards(rules, written, dealer)
    match = None
    if before is None:
        deal = Deal.from_deck(deck, rules, buried=buried)
        for move in moves:
            deal.play(move)
        points = _turned(deal.scores, -dealer - 1) if deal.is_over else None
    else:
        match = Match.from_decks([deck], rules, buried=[buried], seed=0, scores=before, dealer=dealer)
        for ply, move in enumerate(moves):
            if match.is_over:
                with blaming("move", ply):
                    raise IllegalMoveError("the match is already over")
            match.play(move)
        deal, points = match.deals[0], next((result.points for result in match.results), None)
    hands = tuple(
        tuple(known_hands.get((number, player)) for player in range(rules.players))
        for number in range(len(round_plies(rules)))
    )
    standing = None if match is None else Standing(match.scores, match.is_over)
    return DealRecord(dealer, tuple(deck[:TABLE_CARDS]), hands, moves, guessed, before, points, deal), standing


@lru_cache(maxsize=64)
def _play_with_gap(
    rules: Rules, preset: str, written: DealScript, dealer: int, before: tuple[int, ...] | None
) -> tuple[DealRecord, Standing | None]:
    written = bridged(rules, written, dealer)
    if not written.later:
        return _play(rules, preset, written, dealer, before)
    assert before is not None, "a game with a gap is a match"
    if written.table:
        deal, standing = _play(rules, preset, before_gap(rules, written), dealer, before)
    else:
        hands = ((None,) * rules.players,) * len(round_plies(rules))
        deal, standing = DealRecord(dealer, (), hands, (), (), before, None, Deal.new(rules, 0)), None
    if deal.points is not None:
        with blaming("move", len(written.moves)):
            raise IllegalMoveError("the deal is already over")
    deal = replace(deal, _after_gap=steps_after_gap(rules, written, dealer))
    if not written.totals:
        return deal, standing or Standing(before, False)
    with blaming("totals"):
        totals = read_by_side(written.totals, "totals", rules, MAX_SCORE)
        points = tuple(total - earlier for total, earlier in zip(totals, before, strict=True))
        if min(points) < 0:
            raise PositionError(f"totals: the match score was {' '.join(map(str, before))}, and it cannot fall")
    return replace(deal, points=points), Standing(totals, winner_at(rules, totals) is not None)


def _turned(by_side: tuple[int, ...], places: int) -> tuple[int, ...]:
    """The same numbers, starting from another side."""
    return tuple(by_side[(side + places) % len(by_side)] for side in range(len(by_side)))
