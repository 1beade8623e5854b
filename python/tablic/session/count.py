"""Where a recorded deal stands, and where each of its points came from. Sides have the numbers of the match."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from tablic import Card, to_mask
from tablic.record import DealRecord
from tablic.record._gaps import Step
from tablic.session.moves import Table
from tablic_core.rules.queries import card_points

_T = TypeVar("_T")

_SCORING_RANKS = {"aces": ("A",), "tens": ("10",), "court_cards": ("J", "Q", "K"), "two_of_clubs": ("2",)}


class Count(NamedTuple):
    """A deal that was played out."""

    items: dict[str, tuple[int, ...]]
    """Each side's points for each thing that scores under these rules."""
    leftovers: tuple[Card, ...]
    leftovers_side: int | None
    leftovers_for_dealing: bool
    """Or else for the last capture."""


def standing(deal: DealRecord, ply: int | None = None) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Each side's points and cards after `ply` moves, or else so far. They are known only up to a gap."""
    played = deal._deal if ply is None else deal._deal_at(ply)
    return _by_match_side(deal, played.scores), _by_match_side(deal, played.captured)


def table_of(step: Step) -> Table:
    """The table before the step's move."""
    return Table(step.rules, step.table, step.guessed, step.ply)


def count_of(deal: DealRecord) -> Count | None:
    """None while the deal goes on, after a gap, and if a clearing bonus ended the match before the count."""
    played, rules = deal._deal, deal._deal.rules
    if not played.is_over or deal.points != standing(deal)[0]:
        return None
    piles, bonuses = _by_match_side(deal, played.piles or ()), _by_match_side(deal, played.bonuses)
    items = {
        item: tuple(card_points(rules, to_mask(card for card in pile if card.rank in ranks)) for pile in piles)
        for item, ranks in _SCORING_RANKS.items()
        if rules.card_points
    }
    if rules.most_cards:
        parts = zip(deal.points, bonuses, *items.values(), strict=True)
        items["most_cards"] = tuple(total - sum(others) for total, *others in parts)
    if rules.clearing_bonus:
        items["clearing"] = bonuses
    leftovers = tuple(sorted(deal._steps[-1].table))
    side = next((side for side, pile in enumerate(piles) if leftovers and leftovers[0] in pile), None)
    return Count(items, leftovers, side, rules.leftovers == "dealer" or played.last_capture is None)


def _by_match_side(deal: DealRecord, by_deal_side: Sequence[_T]) -> tuple[_T, ...]:
    sides = len(by_deal_side)
    return tuple(by_deal_side[(side - deal.dealer - 1) % sides] for side in range(sides))
