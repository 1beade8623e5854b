"""Making one problem of a suite. This is the part of a build that runs on the workers."""

from __future__ import annotations

import itertools
import math
import random
from typing import NamedTuple

import numpy as np

from tablic._rounds import PLIES, round_of
from tablic.arena._games import derive_seed
from tablic.bots import make_bot
from tablic.suites._format import Problem, open_view
from tablic_core.cards import Move
from tablic_core.game.deal import Deal
from tablic_core.position.position import Position
from tablic_core.rules.rules import Rules
from tablic_core.search.engine import thread_engine
from tablic_core.search.reading import final_leads
from tablic_core.weights.weights import Weights

_PLAYERS = ("casual", "club", "expert", "strong", "engine:effort=1500", "engine:nodes=1500,search=minimax")
_MOST_MOVES = 40
_FIRST_WORLDS = 64
_HOPELESS = 3  # standard errors behind the best


class Recipe(NamedTuple):
    """All that a worker needs to make any problem of a suite."""

    rules: Rules
    positions: int
    worlds: int = 0
    """The most playouts of one move, where cards are hidden."""
    cards_left: int = 0
    """Where all are open."""
    seed: int = 0
    weights: Weights | None = None


def make_problem(recipe: Recipe, number: int) -> tuple[Problem, int]:
    """The problem, and for an open one the nodes that the solver takes to find a best move."""
    seed = derive_seed("suite", recipe.seed, str(recipe.rules), recipe.cards_left, number)
    deal = _deal_with_a_choice(recipe, random.Random(seed))
    if recipe.cards_left:
        problem = Problem(str(number + 1), "", open_view(deal), _solved(deal), {}, deal)
        return problem, thread_engine().solve(deal).nodes
    is_exact = recipe.rules.players == 2 and not deal.stock
    values, errors = (_solved(deal), {}) if is_exact else _played_out(deal.view(), recipe, seed)
    return Problem(str(number + 1), f"round {round_of(recipe.rules, deal.ply) + 1}", deal.view(), values, errors), 0


def _deal_with_a_choice(recipe: Recipe, rng: random.Random) -> Deal:
    """Each problem has a deck of its own, so that the problems are independent."""
    while True:
        deal = Deal.new(recipe.rules, rng.getrandbits(64))
        players = [make_bot(rng.choice(_PLAYERS), seed=rng.getrandbits(64)) for _ in range(recipe.rules.players)]
        for _ in range(PLIES - recipe.cards_left if recipe.cards_left else rng.randrange(PLIES)):
            deal.play(players[deal.turn](deal.view()))
        if 1 < len(list(itertools.islice(deal.iter_legal_moves(distinct=True), _MOST_MOVES + 1))) <= _MOST_MOVES:
            return deal


def _solved(deal: Deal) -> dict[Move, float]:
    analysis = thread_engine().solve(deal, every_move=True)
    return _best_first({move: round(analysis.score(move).value) for move in deal.legal_moves(distinct=True)})


def _played_out(position: Position, recipe: Recipe, seed: int) -> tuple[dict[Move, float], dict[Move, float]]:
    """All moves meet the same worlds, whose number doubles for those that may still be best."""
    leads = {move: np.empty(0) for move in position.legal_moves(distinct=True)}
    contenders, played = list(leads), 0
    while played < recipe.worlds and len(contenders) > 1:
        worlds = range(played, min(max(2 * played, _FIRST_WORLDS), recipe.worlds))
        for move in contenders:
            leads[move] = np.append(leads[move], final_leads(position, move, worlds, seed, recipe.weights))
        played, best = worlds.stop, max((leads[move] for move in contenders), key=np.sum)
        gaps = {move: best - leads[move] for move in contenders}
        contenders = [move for move, gap in gaps.items() if gap.mean() <= _HOPELESS * gap.std() / math.sqrt(played)]

    values, errors = {}, {}
    for move, own in leads.items():
        # A move that left early is placed by its gap to the best in the worlds that they shared.
        shared, later = best[: len(own)] / played + (own - best[: len(own)]) / len(own), best[len(own) :] / played
        values[move] = round(float(shared.sum() + later.sum()), 2)
        errors[move] = round(math.sqrt(len(own) * shared.var(ddof=1) + len(later) * best.var(ddof=1) / played**2), 2)
    return _best_first(values), errors


def _best_first(values: dict[Move, float]) -> dict[Move, float]:
    return dict(sorted(values.items(), key=lambda pair: -pair[1]))
