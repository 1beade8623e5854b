"""Where each hand of a deal lies in the order of `Deal.from_deck`."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from tablic_core.rules.queries import hand_sizes
from tablic_core.rules.rules import Rules

CARDS = 52
OPENING_CARDS = 4
PLIES = CARDS - OPENING_CARDS


class Round(NamedTuple):
    """The plies of one round, and the places in the deck of each seat's hand."""

    plies: range
    hands: tuple[range, ...]


@cache
def rounds_of(rules: Rules) -> tuple[Round, ...]:
    rounds, ply = [], 0
    while ply < PLIES:
        size, first = hand_sizes(rules, ply)[0], OPENING_CARDS + ply
        hands = tuple(range(first + seat * size, first + (seat + 1) * size) for seat in range(rules.players))
        rounds.append(Round(range(ply, ply + size * rules.players), hands))
        ply += size * rules.players
    return tuple(rounds)


def round_of(rules: Rules, ply: int) -> int:
    """The round of the move that follows `ply` others; the last one once the deal is over."""
    return sum(ply >= round_.plies.start for round_ in rounds_of(rules)) - 1
