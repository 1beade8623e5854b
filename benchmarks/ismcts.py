"""Plays the engine against OpenSpiel's Python ISMCTS bot, each deck from both seats, and prints a Markdown table.

Needs the openspiel extra. ISMCTS values a new node by one random rollout, and takes no time limit, only a number of
simulations for each action. A capture of several actions gets that many for each. The defaults take about three
minutes of one core.
"""

from __future__ import annotations

import argparse
import random
import time

import numpy as np
import pyspiel
from open_spiel.python.algorithms import ismcts, mcts

import tablic
from tablic.adapters.openspiel import EngineBot
from tablic.arena._statistics import Ratio

MOVES_A_SEAT = 24


def make_ismcts(game: pyspiel.Game, simulations: int, exploration: float, seed: int) -> pyspiel.Bot:
    rng, uniform = np.random.RandomState(seed), random.Random(seed).random
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, rng), exploration, simulations, random_state=rng)
    bot.set_resampler(lambda state, player: state.resample_from_infostate(player, uniform))  # Its own has no seed.
    return bot


def play(game: pyspiel.Game, deck: tuple[tablic.Card, ...], bots: list[pyspiel.Bot]) -> tuple[list[float], list[float]]:
    """Each seat's lead, and the processor time that it used."""
    state, cards, seconds = game.new_initial_state(), iter(deck), [0.0, 0.0]
    while not state.is_terminal():
        if state.is_chance_node():
            action = next(cards).index
        else:
            seat, start = state.current_player(), time.process_time()
            action = bots[seat].step(state)
            seconds[seat] += time.process_time() - start
        state.apply_action(action)
    return state.returns(), seconds


def duel(args: argparse.Namespace, simulations: int) -> str:
    game = pyspiel.load_game("python_tablic")
    engine = EngineBot(args.engine, seed=args.seed)
    opponent = make_ismcts(game, simulations, args.exploration, args.seed)
    lead, engine_seconds, opponent_seconds = Ratio(), 0.0, 0.0
    for number in range(args.decks):
        deck, points = tablic.Deal.new(seed=args.seed << 32 | number).deck, 0.0
        for seat, bots in enumerate(([engine, opponent], [opponent, engine])):
            leads, seconds = play(game, deck, bots)
            points += leads[seat]
            engine_seconds += seconds[seat]
            opponent_seconds += seconds[1 - seat]
        lead.add(points, 2)
    estimate, moves = lead.estimate(), 2 * args.decks * MOVES_A_SEAT
    return (
        f"| {simulations} | {args.decks} | {estimate.value:+.1f} ± {estimate.high - estimate.value:.1f} "
        f"| {1e3 * engine_seconds / moves:.1f} | {1e3 * opponent_seconds / moves:.1f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--decks", type=int, default=12)
    parser.add_argument("--simulations", type=int, nargs="+", default=[100], help="one row for each number")
    parser.add_argument("--exploration", type=float, default=10.0, help="UCT's constant, in points")
    parser.add_argument("--engine", default="engine:time=0.001", help="a bot as `tablic arena` names it")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if args.decks < 2 or min(args.simulations) < 2:
        parser.error("--decks and --simulations must be at least 2")
    print(f"`{args.engine}` against ISMCTS with an exploration constant of {args.exploration:g}, two-player `tablic`\n")
    print("| ISMCTS simulations | Decks | Engine's lead, points a deal (95%) | Engine, ms a move | ISMCTS, ms a move |")
    print("|--:|--:|--:|--:|--:|")
    for simulations in args.simulations:
        print(duel(args, simulations), flush=True)


if __name__ == "__main__":
    main()
