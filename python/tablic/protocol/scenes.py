"""All that a screen shows of a deal, by player and by the sides of the match. A made-up suit is left out."""

from __future__ import annotations

from collections import Counter

from tablic import Move
from tablic._rounds import PLIES, round_of, rounds_of
from tablic.game.deal import DealRecord
from tablic.game.game import Game
from tablic.protocol.replies import move_fields, texts
from tablic.protocol.request import Fields
from tablic.session.moves import Before, move_points
from tablic_core.notation.codes import RANKS, SPECIAL
from tablic_core.rules.queries import hand_sizes


def scene_fields(deal: DealRecord, player: int, index: int | None = None) -> Fields:
    """What `player` saw before the move or gap of that index; or else now, and then with the `log` of all moves."""
    *past, step = deal.steps if index is None else deal.steps[: index + 1]
    rules, seating, ply = deal.rules, deal.seating, step.ply
    hand = step.hand or () if step.is_after_gap and deal.knows_hand(player, ply) else ()
    if deal.table and not step.is_after_gap and deal.knows_hand(player, ply):
        hand = deal.view(player, ply).hand
    unseen = step.unseen(hand)
    out = Counter(card.rank for card in unseen)
    points = cards = clearings = bottom = None
    if deal.table and not step.is_after_gap:
        points, cards = deal.standing(ply)
        scorers = Counter(
            deal.player_at(at.ply) % rules.sides for at in past if at.move and move_points(at.move, at)[1]
        )
        clearings = [scorers[side] for side in range(rules.sides)]
        bottom = deal.bottom and texts([deal.bottom], step.guessed)[0]
    scene = {
        "hand": texts(hand, step.guessed),
        "table": texts(step.table, step.guessed),
        "hand_sizes": seating.in_match_order(hand_sizes(rules, ply)),
        "seats": seating.in_deal_order(range(rules.players)),
        "sides": [other % rules.sides for other in range(rules.players)],
        "dealer": deal.dealer,
        "turn": None if ply == PLIES or (step is deal.steps[-1] and deal.points) else deal.player_at(ply),
        "round": round_of(rules, ply),
        "rounds": len(rounds_of(rules)),
        "stock": PLIES - rounds_of(rules)[round_of(rules, ply)].plies.stop,
        "bottom": bottom,
        "points": points,
        "cards": cards,
        "clearings": clearings,
        "out": {rank: out[rank] for rank in RANKS},
        "out_special": texts(card for card in unseen if card.mask & SPECIAL),
    }
    log = ({"player": deal.player_at(at.ply), **shown_move(at.move, at)} if at.move else {"gap": True} for at in past)
    return scene | ({"log": list(log)} if index is None else {})


def status_fields(game: Game) -> Fields:
    """What every player may know."""
    status = {"deal": max(len(game.deals) - 1, 0), "turn": game.turn, "scores": game.scores, "over": game.is_over}
    return status | {"winner": game.winner}


def score_fields(game: Game) -> Fields:
    """The status, the players who have won, and every deal."""
    winners = [player for player in range(game.rules.players) if player % game.rules.sides == game.winner]
    return status_fields(game) | {"winners": winners, "deals": [_deal_fields(deal) for deal in game.deals]}


def _deal_fields(deal: DealRecord) -> Fields:
    """Where a deal stands, and its count once it is played out."""
    (points, cards), count = (None, None) if deal.has_gap else deal.standing(), deal.count()
    return {
        "dealer": deal.dealer,
        "points": deal.points or points,
        "cards": cards,
        "totals": deal.totals,
        "cut_short": deal.is_cut_short,
        "count": count and count.items,
        "leftovers": count and {"cards": texts(count.leftovers, deal.guessed), "side": count.leftovers_side},
    }


def shown_move(move: Move, before: Before) -> Fields:
    """The keys of `check`. The move's text can be sent back, so it keeps a suit that tells a 2 from the 2♣."""
    left = {card.rank for card in before.table if card.mask & SPECIAL & ~move.taken_mask}
    [card] = texts([move.card], before.guessed)
    taken = texts(move.taken, [guess for guess in before.guessed if guess.rank not in left])
    return move_fields(move, before, before.guessed) | {"move": f"{card}:{'+'.join(taken)}" if taken else card}
