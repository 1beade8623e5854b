"""One checked deal: its moments, what each player saw, and its count."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from tablic._rounds import PLIES, round_of
from tablic._seating import Seating
from tablic.game.script import YOU
from tablic.game.step import Step
from tablic_core.cards import Card, Move, to_mask
from tablic_core.checks import whole_number
from tablic_core.errors import PositionError
from tablic_core.game.deal import Deal
from tablic_core.position.position import Position
from tablic_core.rules.queries import card_points
from tablic_core.rules.rules import Rules

_SCORING_RANKS = {"aces": ("A",), "tens": ("10",), "court_cards": ("J", "Q", "K"), "two_of_clubs": ("2",)}


class Count(NamedTuple):
    """A deal that was played out."""

    items: dict[str, tuple[int, ...]]
    """Each side's points for each thing that scores under these rules."""
    leftovers: tuple[Card, ...]
    leftovers_side: int | None
    leftovers_for_dealing: bool
    """Or else for the last capture."""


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
    # After the last move. Cards that the record does not place are in made-up places, so it leaves only checked.
    _deal: Deal = field(compare=False, repr=False)
    _after_gap: tuple[Step, ...] = field(default=(), repr=False)

    @property
    def rules(self) -> Rules:
        return self._deal.rules

    @property
    def seating(self) -> Seating:
        return Seating(self.rules.players, self.dealer)

    @property
    def has_gap(self) -> bool:
        return bool(self._after_gap)

    @property
    def ply(self) -> int:
        """How many moves have been made, seen or not."""
        return self._after_gap[-1].ply if self.has_gap else len(self.moves)

    @property
    def totals(self) -> tuple[int, ...] | None:
        """The match score after the deal."""
        return self.points and self.match_scores and tuple(map(sum, zip(self.match_scores, self.points, strict=True)))

    @property
    def is_cut_short(self) -> bool:
        """Whether a clearing bonus ended the match before the cards were counted."""
        return bool(self.points) and not self.has_gap and (self.ply < PLIES or self.points != self.standing()[0])

    @property
    def bottom(self) -> Card | None:
        """The shown bottom card. Until a hand or a move is known, it may not have been given."""
        deck = self._deal.deck
        return deck[-1] if deck and self.rules.show_bottom and (self.moves or any(self.hands[0])) else None

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """One before each move and gap, and one for how the deal stands."""
        steps, step = [], Step(self.rules, 0, self.table, self.guessed)
        for move in self.moves:
            steps.append(step._replace(move=move))
            step = step.after(move)
        return (*steps, step, *self._after_gap)

    def player_at(self, ply: int) -> int:
        """The player who moves after `ply` moves."""
        return self.seating.player_at(whole_number("ply", ply, 0, PLIES))

    def knows_hand(self, player: int, ply: int) -> bool:
        """Whether the record tells what `player` held after `ply` moves."""
        ply, player = whole_number("ply", ply, 0, self.ply), whole_number("player", player, 0, self.rules.players - 1)
        if step := self._step_after_gap(ply):
            return player == YOU and step.hand is not None
        return ply <= len(self.moves) and self.hands[round_of(self.rules, ply)][player] is not None

    def view(self, player: int, ply: int) -> Position:
        """All that `player` had seen after `ply` moves, and nothing more."""
        if not self.knows_hand(player, ply):
            raise PositionError(f"the record does not tell what player {player} held after {ply} moves")
        seat, scores = self.seating.seat_of(player), self.match_scores and self.seating.in_deal_order(self.match_scores)
        if step := self._step_after_gap(ply):
            return step.view(seat, scores)
        position = self._deal_at(ply).view(seat, match_scores=scores)
        guessed = set(self.guessed) - set(position.unseen).difference(*position.known.values())
        return position.replace(guessed=sorted(guessed)) if guessed else position

    def open_deal(self, ply: int = 0) -> Deal:
        """The Deal after `ply` moves, with seat 0 leading. The record must tell every hand from there on."""
        if whole_number("ply", ply, 0, PLIES) > len(self.moves):
            raise PositionError(f"the record tells only {len(self.moves)} moves of this deal in a row, not {ply}")
        for number, hands in enumerate(self.hands):
            if number >= round_of(self.rules, ply) and None in hands:
                player = hands.index(None)
                raise PositionError(f"the record does not tell what player {player} held in round {number + 1}")
        return self._deal_at(ply)

    def standing(self, ply: int = PLIES) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """Each side's points and cards after `ply` moves, or else so far. They are known only up to a gap."""
        played = self._deal_at(ply)
        return self.seating.in_match_order(played.scores), self.seating.in_match_order(played.captured)

    def count(self) -> Count | None:
        """None while the deal goes on, after a gap, and if it was cut short."""
        played, rules = self._deal, self.rules
        if self.points is None or self.has_gap or self.is_cut_short:
            return None
        piles, bonuses = self.seating.in_match_order(played.piles or ()), self.seating.in_match_order(played.bonuses)
        items = {
            item: tuple(card_points(rules, to_mask(card for card in pile if card.rank in ranks)) for pile in piles)
            for item, ranks in _SCORING_RANKS.items()
            if rules.card_points
        }
        if rules.most_cards:
            parts = zip(self.points, bonuses, *items.values(), strict=True)
            items["most_cards"] = tuple(total - sum(others) for total, *others in parts)
        if rules.clearing_bonus:
            items["clearing"] = bonuses
        leftovers = tuple(sorted(self.steps[-1].table))
        side = next((side for side, pile in enumerate(piles) if leftovers and leftovers[0] in pile), None)
        return Count(items, leftovers, side, rules.leftovers == "dealer" or played.last_capture is None)

    def _deal_at(self, ply: int) -> Deal:
        deal = self._deal.copy()
        while deal.ply > ply:
            deal.undo()
        return deal

    def _step_after_gap(self, ply: int) -> Step | None:
        return next((step for step in self._after_gap if step.ply == ply), None)
