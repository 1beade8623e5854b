"""A long run for `make soak`: random deals in every preset, and searches on tables where nobody captured."""

import argparse
import random

import tablic
from support import PRESET_RULES, laid_out_deal, rules_id
from tablic_core.runtime.door import KERNEL
from tablic_core.search.engine import trace_playout

REPLAYED_ONE_IN = 100
SEARCHES = ("rollouts", "minimax", "expectimax")


def check_end(deal):
    tied = deal.captured.count(max(deal.captured)) > 1
    assert deal.is_over
    assert sum(deal.captured) == 52
    assert sum(deal.scores) - sum(deal.bonuses) == (22 if tied else 25)


def play_random_deals(rules, deals, seed):
    scores = tablic.playouts(deals, "random", rules, seed, threads=2)
    assert (scores.sum(axis=1) >= 22).all()
    for index in range(0, deals, REPLAYED_ONE_IN):
        deal, moves = trace_playout(index, "random", rules, seed)
        for move in moves:
            deal.play(move)
        check_end(deal)
        assert deal.scores == tuple(scores[index])


def search_huge_table(rules, seed):
    """Lay cards until the table holds 40 or more, then search each position from there to the end."""
    rng = random.Random(seed)
    deal = laid_out_deal(rules, seed, rng.choice([40, 40, rng.randint(41, 51)]))
    for policy in ("greedy", "random"):
        assert (tablic.rollouts(deal.view(), 2, policy, seed).sum(axis=1) >= 22).all()
    while not deal.is_over:
        for search in SEARCHES:
            move = tablic.best_move(deal.view(), nodes=2000, seed=seed, search=search, threads=rng.choice([1, 2]))
            deal.copy().play(move)
        deal.play(move)
    check_end(deal)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=1_000_000, help="random deals in all")
    parser.add_argument("--huge", type=int, default=20, help="deals with a huge table, for each preset")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    share = -(-args.deals // len(PRESET_RULES))
    for number, rules in enumerate(PRESET_RULES):
        play_random_deals(rules, share, args.seed + number)
        for count in range(args.huge):
            search_huge_table(rules, args.seed + number * args.huge + count)
        print(f"{rules_id(rules)} ({KERNEL}): {share:,} random deals and {args.huge} huge tables passed", flush=True)


if __name__ == "__main__":
    main()
