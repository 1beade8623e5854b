"""The Position behind `Deal.from_hands`: the mover's view of a last round, with every other hand known."""

from __future__ import annotations

from typing import Any

from tablic_core.errors import ArgumentError, PositionError, shown
from tablic_core.notation.parser import read_cards, read_items
from tablic_core.position.history import PLIES
from tablic_core.position.position import Position
from tablic_core.rules.queries import hand_sizes
from tablic_core.rules.rules import Rules

_PAST = ("seat", "played", "unseen", "piles", "captured", "points", "last_capture", "history", "match_scores")


def open_position(hands: Any, table: Any, rules: Rules, past: dict[str, Any]) -> Position:
    for key in past:
        if key not in _PAST:
            raise ArgumentError(f"from_hands takes no {shown(key)}: its keywords are rules, {', '.join(_PAST)}")
    items = hands.split("|") if isinstance(hands, str) else read_items(hands, "hands", "a hand for each seat", 4)
    if len(items) != rules.players:
        raise PositionError(f"hands must have one hand for each of {rules.players} seats, not {len(items)}")
    held = [hand if isinstance(hand, str) else read_items(hand, "hands", "a list of cards", 52) for hand in items]
    sizes = tuple(len(read_cards(hand, "hands")) for hand in held)
    ply = PLIES - sum(sizes)
    if not 0 <= ply < PLIES or hand_sizes(rules, ply) != sizes:
        raise PositionError(
            f"no last round has hands of {', '.join(map(str, sizes))} cards: "
            "seat 0 leads, so the seats that have played come first and hold one card fewer"
        )

    seat = ply % rules.players
    known = {other: hand for other, hand in enumerate(held) if other != seat}
    named = Position(held[seat], table, rules, seat=seat, known=known)
    others = [card for hand in named.known.values() for card in hand]
    position = Position(named.hand, named.table, rules, known=named.known, **{"seat": seat, "unseen": others, **past})
    if position.ply != ply:
        raise PositionError("unseen must be the cards in the other hands")
    return position
