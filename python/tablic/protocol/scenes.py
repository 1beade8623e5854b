"""All that a screen shows of a deal, by player and by the sides of the match. A made-up suit is left out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection

from tablic import Card, Move
from tablic.protocol.replies import move_fields, texts
from tablic.protocol.request import Fields
from tablic.record import DealRecord
from tablic.record._gaps import Step
from tablic.record._script import DEAL_MOVES, round_of, round_plies
from tablic.session.count import count_of, standing, table_of
from tablic.session.moves import Table, move_points
from tablic_core.notation.codes import RANKS, SPECIAL
from tablic_core.rules.queries import hand_sizes


def scene_fields(deal: DealRecord, player: int, index: int | None = None) -> Fields:
    """What `player` saw before the move or gap of that index; or else now, and then with the `log` of all moves."""
    steps = deal._steps if index is None else deal._steps[: index + 1]
    step, rules = steps[-1], steps[-1].rules
    ply, players, rounds = step.ply, range(rules.players), round_plies(rules)
    hand: Collection[Card] = ()
    if (step.is_after_gap or deal.table) and deal.knows_hand(player, ply):
        hand = step.hand or () if step.is_after_gap else deal.view(player, ply).hand
    unseen = step.unseen(hand)
    out, sizes = Counter(card.rank for card in unseen), hand_sizes(rules, ply)
    points = cards = clearings = bottom = None
    if deal.table and not step.is_after_gap:
        points, cards = standing(deal, ply)
        scorers = Counter(deal.player_at(earlier.ply) % rules.sides for earlier in steps[:-1] if _bonus(earlier))
        clearings = [scorers[side] for side in range(rules.sides)]
        # Until a hand or a move is known, the bottom card may not have been given.
        if rules.show_bottom and (deal.moves or any(deal.hands[0])) and deal._deal.deck:
            [bottom] = texts(deal._deal.deck[-1:], step.guessed)
    scene = {
        "hand": texts(hand, step.guessed),
        "table": texts(step.table, step.guessed),
        "hand_sizes": [sizes[(other - deal.dealer - 1) % rules.players] for other in players],
        "sides": [other % rules.sides for other in players],
        "dealer": deal.dealer,
        "turn": None if ply == DEAL_MOVES or (step is deal._steps[-1] and deal.points) else deal.player_at(ply),
        "round": round_of(rules, ply),
        "rounds": len(rounds),
        "stock": DEAL_MOVES - rounds[round_of(rules, ply)].stop,
        "bottom": bottom,
        "points": points,
        "cards": cards,
        "clearings": clearings,
        "out": {rank: out[rank] for rank in RANKS},
        "out_special": texts(card for card in unseen if card.mask & SPECIAL),
    }
    return scene | ({"log": [_entry(deal, earlier) for earlier in steps[:-1]]} if index is None else {})


def deal_fields(deal: DealRecord) -> Fields:
    """Where a deal stands, and its count once it is played out."""
    (points, cards), count = (None, None) if deal._after_gap else standing(deal), count_of(deal)
    return {
        "dealer": deal.dealer,
        "points": deal.points or points,
        "cards": cards,
        "count": count and count.items,
        "leftovers": count and {"cards": texts(count.leftovers, deal.guessed), "side": count.leftovers_side},
    }


def shown_move(move: Move, before: Table) -> Fields:
    """The keys of `check`. The move's text can be sent back, so it keeps a suit that tells a 2 from the 2♣."""
    left = {card.rank for card in before.table if card.mask & SPECIAL & ~move.taken_mask}
    [card] = texts([move.card], before.guessed)
    taken = texts(move.taken, [guess for guess in before.guessed if guess.rank not in left])
    return move_fields(move, before, before.guessed) | {"move": f"{card}:{'+'.join(taken)}" if taken else card}


def _entry(deal: DealRecord, step: Step) -> Fields:
    if step.move is None:
        return {"gap": True}
    return {"player": deal.player_at(step.ply), **shown_move(step.move, table_of(step))}


def _bonus(step: Step) -> int:
    return 0 if step.move is None else move_points(step.move, table_of(step))[1]
