"""What a seat knows of a ChanceDeal, as strings and tensors for OpenSpiel's observer interface.

Cards appear by kind. An action always plays the lowest suit of its kind, so a suit would hint at the rest of that hand.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Protocol

import numpy as np
import numpy.typing as npt

from tablic._rounds import OPENING_CARDS, PLIES, rounds_of
from tablic.adapters._chance import KIND_OF, ChanceDeal
from tablic.adapters._stepped import action_names
from tablic.batch import KINDS, OBSERVATION_FIELDS, OBSERVATION_SIZE
from tablic_core.cards import Move
from tablic_core.checks import whole_number
from tablic_core.rules.rules import Rules

_KIND_COUNT = len(KINDS)


class _State(Protocol):
    _deal: ChanceDeal


class Observer:
    """The observation of `tablic.batch`. It is all zeros while cards are being dealt."""

    def __init__(self, **further_shapes: tuple[int, ...]) -> None:
        shapes = {"observation": (OBSERVATION_SIZE,), **further_shapes}
        sizes = [math.prod(shape) for shape in shapes.values()]
        self.tensor = np.zeros(sum(sizes), np.float32)
        parts = np.split(self.tensor, np.cumsum(sizes)[:-1])
        self.dict = {name: part.reshape(shape) for (name, shape), part in zip(shapes.items(), parts, strict=True)}

    def set_from(self, state: _State, player: int) -> None:
        self.tensor.fill(0)
        if play := state._deal.play:
            self.dict["observation"][:] = play.seen_by(player).observation()

    def string_from(self, state: _State, player: int) -> str:
        if state._deal.play is None:
            return "dealing"
        observation = state._deal.play.seen_by(player).observation()
        return "\n".join(f"{name}: {_field_text(observation[part])}" for name, part in OBSERVATION_FIELDS.items())


class RecallingObserver(Observer):
    """The information state: the observation, and everything that the seat saw on the way to it."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(
            opening=(_KIND_COUNT,),
            buried=(1,),
            hands=(len(rounds_of(rules)), _KIND_COUNT),
            played=(PLIES, _KIND_COUNT),
            taken=(PLIES, _KIND_COUNT),
        )

    def set_from(self, state: _State, player: int) -> None:
        super().set_from(state, player)
        deal = state._deal
        _count(self.dict["opening"], deal.deck[:OPENING_CARDS])
        self.dict["buried"][0] = len(deal.buried)
        for number, hand in enumerate(deal.hands_dealt_to(checked_seat(deal, player))):
            _count(self.dict["hands"][number], hand)
        for ply, move in enumerate(deal.moves):
            _count(self.dict["played"][ply], [move.card.index])
            _count(self.dict["taken"][ply], (card.index for card in move.taken))

    def string_from(self, state: _State, player: int) -> str:
        deal = state._deal
        lines = [f"seat: {player}", f"opening: {_kinds_text(deal.deck[:OPENING_CARDS])}"]
        if deal.buried:
            lines.append(f"buried: {_kinds_text(deal.buried)}")
        lines += [f"hand: {_kinds_text(hand)}" for hand in deal.hands_dealt_to(checked_seat(deal, player))]
        lines.append(f"moves: {' '.join(map(_move_text, deal.moves)) or '-'}")
        if deal.play and deal.play.deal.turn == player and deal.play.builder.actions:
            lines.append(f"begun: {action_names(deal.play.builder.actions)}")
        return "\n".join(lines)


def checked_seat(deal: ChanceDeal, player: int) -> int:
    return whole_number("player", player, 0, deal.rules.players - 1)


def _count(counts: npt.NDArray[np.float32], cards: Iterable[int]) -> None:
    for card in cards:
        counts[KIND_OF[card]] += 1


def _kinds_text(cards: Iterable[int], separator: str = " ") -> str:
    return separator.join([KINDS[kind] for kind in sorted([KIND_OF[card] for card in cards])]) or "-"


def _move_text(move: Move) -> str:
    played = KINDS[KIND_OF[move.card.index]]
    return f"{played}:{_kinds_text([card.index for card in move.taken], '+')}" if move.is_capture else played


def _field_text(values: npt.NDArray[np.int16]) -> str:
    if len(values) == _KIND_COUNT:
        return " ".join(np.repeat(KINDS, values)) or "-"
    return " ".join(map(str, values))
