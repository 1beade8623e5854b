"""What unseen moves can have done. Nothing replays them, so only bounds can be checked."""

from __future__ import annotations

from tablic import from_mask
from tablic._rounds import PLIES
from tablic.game.deal import DealRecord
from tablic.game.step import Step, kinds_of
from tablic.session.choices import values_of
from tablic.session.moves import move_points
from tablic_core.errors import IllegalMoveError, PositionError
from tablic_core.notation.codes import DECK
from tablic_core.rules.queries import card_points, winner_at


def check_gap(step: Step, after: Step) -> None:
    """Refuse a lone missed move that has neither added one card to the table nor only taken some."""
    old, new = kinds_of(step.table), kinds_of(after.table)
    is_lone = step.move is None and step.ply + 1 == after.ply < PLIES and bool(step.ply or step.table)
    if is_lone and not (new < old or (old < new and new.total() == old.total() + 1)):
        raise IllegalMoveError("no single move leaves this table").because("unreachable")


def check_totals(deal: DealRecord) -> None:
    """Refuse a match score that the deal cannot have led to."""
    rules = deal.rules
    if not (deal.has_gap and deal.points and deal.totals and deal.match_scores):
        raise IllegalMoveError("this deal's score follows from its moves, so fix those")
    seen, bonuses, clearings = [0] * rules.sides, [0] * rules.sides, 0
    for step, end in zip(deal.steps, [*(step.ply for step in deal.steps[1:]), PLIES], strict=True):
        points, bonus = move_points(step.move, step) if step.move else (0, 0)
        side = deal.player_at(step.ply) % rules.sides
        seen[side], bonuses[side] = seen[side] + points + bonus, bonuses[side] + bonus
        clearings += 0 if step.move else (end - step.ply + 1) // 2  # A card is laid between any two.
    if rules.clearing_bonus == "sum":
        unseen = bool(clearings) * sum(max(values_of(card, rules)) for card in from_mask(DECK))
    else:
        unseen = clearings * rules.clearing_bonus
    least = card_points(rules, DECK) + sum(bonuses)
    most = least + rules.most_cards * (rules.sides if rules.tied_most_cards else 1) + unseen
    if rules.instant_bonus and winner_at(rules, deal.totals) is not None:  # The cards may never have been counted.
        least, seen = sum(bonuses), bonuses
    if not least <= (added := sum(deal.points)) <= most:
        error = PositionError(f"that adds {added} points to the match, and this deal gives {least} to {most} in all")
        raise error.because("deal_total", added=added, least=least, most=most)
    if any(points < known for points, known in zip(deal.points, seen, strict=True)):
        floor = [before + known for before, known in zip(deal.match_scores, seen, strict=True)]
        error = PositionError(f"by the moves that were seen, the score is at least {' '.join(map(str, floor))}")
        raise error.because("too_low", scores=floor)
