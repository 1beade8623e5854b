"""A deal that is played in the small actions of `tablic.batch`, as the frameworks need it."""

from __future__ import annotations

import copy
from collections.abc import Iterable

from tablic.batch import ACTION_NAMES, MoveBuilder
from tablic_core.cards import Move
from tablic_core.errors import IllegalMoveError
from tablic_core.game.deal import Deal


class SteppedDeal:
    """A deal, and the move that the seat to move is building."""

    def __init__(self, deal: Deal) -> None:
        self.deal = deal
        self.builder = MoveBuilder(deal.view())

    def copy(self) -> SteppedDeal:
        twin = SteppedDeal.__new__(SteppedDeal)
        twin.deal, twin.builder = self.deal.copy(), copy.copy(self.builder)
        return twin

    def step(self, action: int) -> Move | None:
        """Take one action. Returns the move, once it is whole and has been played."""
        move = self.builder.step(action)
        if move is not None:
            self.deal.play(move)
            self.builder = MoveBuilder(self.deal.view())
        return move

    def seen_by(self, seat: int) -> MoveBuilder:
        """The source of a seat's observation and actions. Only the mover sees a capture that is still open."""
        return self.builder if seat == self.deal.turn else MoveBuilder(self.deal.view(seat))

    def actions_for(self, move: Move | str) -> list[int]:
        """The actions still needed to play `move`, or one that is equivalent."""
        taken, actions = list(self.builder.actions), self.builder.actions_for(move)
        if actions[: len(taken)] != taken:
            raise IllegalMoveError(f"cannot play {move}: another move has been begun ({action_names(taken)})")
        return actions[len(taken) :]

    def leads(self) -> list[float]:
        """For each seat, its side's points less those of the best other side."""
        scores, rules = self.deal.scores, self.deal.rules
        by_side = [scores[side] - max(scores[:side] + scores[side + 1 :]) for side in range(rules.sides)]
        return [float(by_side[seat % rules.sides]) for seat in range(rules.players)]

    def __str__(self) -> str:
        """The deal as a spectator sees it, with all hands open."""
        deal = self.deal
        lines = [f"seat {seat}: {listed(hand)}" for seat, hand in enumerate(deal.hands)]
        lines += [
            f"table: {listed(deal.table)}",
            f"points: {listed(deal.scores)}",
            f"cards: {listed(deal.captured)}",
        ]
        if deal.history:
            lines.append(f"last move: {deal.history[-1]}")
        if self.builder.actions:
            lines.append(f"begun: {action_names(self.builder.actions)}")
        return "\n".join([*lines, "the deal is over" if deal.is_over else f"seat {deal.turn} to move"])


def action_names(actions: Iterable[int]) -> str:
    return ", ".join(ACTION_NAMES[action] for action in actions)


def listed(items: Iterable[object]) -> str:
    return " ".join(map(str, items)) or "-"
