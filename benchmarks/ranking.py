"""Ranks eight bots by the `decisions` suite and by whole games, on one core, and prints the table of docs/suites.md."""

from __future__ import annotations

import argparse
import itertools
import statistics
import time

from tablic import arena, suites

BOTS = (
    "beginner",
    "greedy",
    "club",
    "engine:nodes=1000,evaluator=plain",
    "expert",
    "engine:nodes=1000,search=expectimax",
    "strong",
    "engine:effort=3000",
)
MOVES_A_DECK = 48  # of one bot, from both seats


def margin(estimate: arena.Estimate) -> float:
    return estimate.high - estimate.value


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--decks", type=int, default=500, help="for each pair (default: 500)")
    decks = parser.parse_args().decks
    start = time.process_time()
    scores = suites.bench("decisions", BOTS, workers=1).scores
    middle = time.process_time()
    games = arena.compare(BOTS, decks=decks, seed=2026, workers=1)
    end = time.process_time()

    regrets = [score.overall.regret.value for score in scores]
    leads = [rating.points.value for rating in games.ratings]
    print("| Bot | Points lost a move | Lead in whole games, points a deal |\n|---|---|---|")
    for place in sorted(range(len(BOTS)), key=leads.__getitem__, reverse=True):
        regret, lead = scores[place].overall.regret, games.ratings[place].points
        cells = f"{regret.value:.3f} ± {margin(regret):.3f} | {lead.value:+.2f} ± {margin(lead):.2f}"
        print(f"| `{BOTS[place]}` | {cells} |")

    pairs = list(itertools.combinations(range(len(BOTS)), 2))
    agreed = sum((regrets[one] < regrets[other]) == (leads[one] > leads[other]) for one, other in pairs)
    slope = -statistics.linear_regression(regrets, leads).slope
    correlation = -statistics.correlation(regrets, leads)
    print(f"\nThe same order in {agreed} of {len(pairs)} pairs; correlation {correlation:.3f}.")
    print(f"A point lost a move is {slope:.1f} points a deal.")
    print(f"CPU time: {middle - start:.1f} s for the suite, and {end - middle:.0f} s for {decks:,} decks a pair.")
    # An interval narrows with the square root of the decks.
    worth = sorted(
        decks * (margin(report.points) / (slope * margin(scores[one].minus(scores[other])))) ** 2
        for (one, other), report in zip(games.pairs, games.reports, strict=True)
    )
    usual = statistics.median(worth)
    print(f"For a pair the suite is as precise as {worth[0]:,.0f} to {worth[-1]:,.0f} decks, median {usual:,.0f},")
    print(f"which is {usual * MOVES_A_DECK / scores[0].overall.positions:.1f} times the moves.")


if __name__ == "__main__":
    main()
