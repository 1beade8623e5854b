"""Plays a written game through the rules."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache

from tablic.match import Match
from tablic.record._cards import follow_cards
from tablic.record._script import DEAL_MOVES, TABLE_CARDS, DealScript, Script, blaming, round_of, round_plies
from tablic_core.cards import Card, Move
from tablic_core.checks import whole_number
from tablic_core.errors import IllegalMoveError, PositionError
from tablic_core.game.deal import Deal
from tablic_core.position.position import Position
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
    guessed: tuple[Card, ...]
    """The cards that were written as bare ranks, whose suits are made up."""
    match_scores: tuple[int, ...] | None
    """Each side's total before the deal, if it is part of a match."""
    points: tuple[int, ...] | None
    """What each side scored, or None while the deal is unfinished."""
    # After the last move. Cards that the record does not place are in made-up places, so only views leave it.
    _deal: Deal = field(compare=False, repr=False)

    def player_at(self, ply: int) -> int:
        """The player who moves after `ply` moves."""
        return (self.dealer + 1 + whole_number("ply", ply, 0, DEAL_MOVES)) % self._deal.rules.players

    def knows_hand(self, player: int, ply: int) -> bool:
        """Whether the record tells what `player` held after `ply` moves."""
        rules = self._deal.rules
        number = round_of(rules, whole_number("ply", ply, 0, len(self.moves)))
        return self.hands[number][whole_number("player", player, 0, rules.players - 1)] is not None

    def view(self, player: int, ply: int) -> Position:
        """All that `player` had seen after `ply` moves, and nothing more."""
        if not self.knows_hand(player, ply):
            raise PositionError(f"the record does not tell what player {player} held after {ply} moves")
        deal, rules = self._deal.copy(), self._deal.rules
        while deal.ply > ply:
            deal.undo()
        scores = self.match_scores and _turned(self.match_scores, self.dealer + 1)
        position = deal.view((player - self.dealer - 1) % rules.players, match_scores=scores)
        guessed = set(self.guessed) - set(position.unseen).difference(*position.known.values())
        return position.replace(guessed=sorted(guessed)) if guessed else position


def replay(script: Script, checked: tuple[DealRecord, ...] = ()) -> tuple[tuple[DealRecord, ...], Match | None]:
    """The game's deals, and its match if it is one. Raises ScriptError at the first thing that cannot have happened.

    `checked` are the first deals of a match, short of the last, as an earlier replay gave them.
    """
    rules, scores = script.rules, script.match_scores
    if checked and (last := checked[-1]).match_scores and last.points:
        scores = tuple(map(sum, zip(last.match_scores, last.points, strict=True)))
    with blaming("match score"):
        match = None if scores is None else Match.new(rules, 0, scores)
    deals = list(checked)
    for number, written in enumerate(script.deals[len(deals) :], start=len(deals)):
        with blaming(number):
            if match is not None and match.is_over:
                raise IllegalMoveError("the match is already over")
            if deals and deals[-1].points is None:
                raise IllegalMoveError(
                    f"deal {number} is not over: it has {len(deals[-1].moves)} of {DEAL_MOVES} moves"
                )
            before = None if match is None else match.scores
            deal, match = _play(rules, rules.name, written, script.dealer(number), before)
            deals.append(deal)
    return tuple(deals), match


@lru_cache(maxsize=64)
def _play(
    rules: Rules, preset: str, written: DealScript, dealer: int, before: tuple[int, ...] | None
) -> tuple[DealRecord, Match | None]:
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
    return DealRecord(dealer, tuple(deck[:TABLE_CARDS]), hands, moves, guessed, before, points, deal), match


def _turned(by_side: tuple[int, ...], places: int) -> tuple[int, ...]:
    """The same numbers, starting from another side."""
    return tuple(by_side[(side + places) % len(by_side)] for side in range(len(by_side)))
