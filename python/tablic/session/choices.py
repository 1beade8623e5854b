"""What a card can take, for a person who picks the table cards one by one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tablic import Card, Move, Rules, captures, to_mask
from tablic.game.step import Step, kinds_of
from tablic.session.moves import ranked_captures
from tablic_core.errors import IllegalMoveError
from tablic_core.notation.codes import kind_of
from tablic_core.rules.queries import check_move

_MOST_CAPTURES = 500
"""A crowded table offers billions."""


class Choice(NamedTuple):
    """The ways to go on from a card and the table cards picked so far."""

    captures: list[Move]
    """Those that hold the picked cards, richest first."""
    is_complete: bool
    """If not, `takeable` has every card that is in some group, whether or not it goes with those picked."""
    takeable: list[Card]
    refusals: dict[Card, str]
    """For each other table card, why not."""


def choice_of(card: Card, picked: Sequence[Card], before: Step) -> Choice:
    """`picked` are table cards."""
    rules = before.rules
    found, is_complete, takeable = _reach(card, picked, before)
    refused = [other for other in before.table if other not in picked and other not in takeable]
    refusals = dict.fromkeys(refused, "no_sum")
    # The kernel tells which house rule stands in the way: the card could be taken without it.
    for rule, reason in (("multiple_groups", "one_group"), ("mixed_aces", "mixed_aces")):
        if refused and not getattr(rules, rule):
            freer = _reach(card, picked, before._replace(rules=rules.replace(**{rule: True})))[2]
            refusals |= {other: reason for other in refused if other in freer}
    for other in refused:
        if values_of(other, rules) == [0]:
            refusals[other] = "jack_alone"
        elif min(values_of(other, rules)) > max(values_of(card, rules)):
            refusals[other] = "too_high"
    return Choice(found, is_complete, takeable, refusals)


def is_legal(move: Move, before: Step) -> bool:
    """Whether the rules allow a move of a card in hand."""
    try:
        check_move(before.rules, move.card.index, move.taken_mask, to_mask(before.table))
    except IllegalMoveError:
        return False
    return True


def values_of(card: Card, rules: Rules) -> list[int]:
    """What a card may count, to be shown."""
    courts = {"J": rules.jack_value, "Q": rules.queen_value, "K": rules.king_value}
    return [1, 11] if card.rank == "A" else [courts[card.rank] if card.rank in courts else int(card.rank)]


def _reach(card: Card, picked: Sequence[Card], before: Step) -> tuple[list[Move], bool, list[Card]]:
    listed, is_complete = ranked_captures(card, before, distinct=True, most=_MOST_CAPTURES)
    wanted, others = kinds_of(picked), [other for other in before.table if other not in picked]
    found, further = [], set[int]()
    for move in listed:
        if wanted <= (kinds := kinds_of(move.taken)):
            rest = kinds - wanted
            further.update(rest)
            # The list names any cards of the right kinds, and the move must name those that were picked.
            alike = {kind: [other for other in others if kind_of(other.index) == kind] for kind in rest}
            found.append(Move(card, [*picked, *(other for kind in rest for other in alike[kind][: rest[kind]])]))
    if not is_complete:
        for group in captures(card, before.table, before.rules.replace(multiple_groups=False), distinct=True):
            further.update(kinds_of(group.taken))
    return found, is_complete, [other for other in others if kind_of(other.index) in further]
