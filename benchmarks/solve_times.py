"""Prints the solver's processor time by cards left, as the table in docs/performance.md."""

from __future__ import annotations

import statistics
import time

import tablic
from positions import deal_at

GAMES = {
    "`tablic`": (tablic.Rules.preset(), {12: 200, 18: 100, 24: 50, 30: 20, 36: 10, 48: 5}),
    "`tablanette`": (tablic.Rules.preset("tablanette"), {12: 200, 18: 100, 24: 50, 30: 20, 36: 10, 48: 5}),
    "Partnerships": (tablic.Rules.preset(players=4), {12: 200, 18: 100, 24: 10, 30: 5}),
}
"""With each, how many deals are solved for a number of cards left."""


def seconds_for(engine: tablic.Engine, deal: tablic.Deal) -> float:
    started = time.process_time()
    engine.solve(deal)
    return time.process_time() - started


def in_units(seconds: float) -> str:
    return f"{float(f'{seconds:.2g}'):g} s" if seconds >= 0.1 else f"{float(f'{1000 * seconds:.2g}'):g} ms"


def main() -> None:
    engine = tablic.Engine(hash_mb=128)
    print(f"| Cards left | {' | '.join(GAMES)} |\n|{'---|' * (len(GAMES) + 1)}")
    for cards in (12, 18, 24, 30, 36, 48):
        cells = []
        for rules, counts in GAMES.values():
            times = [seconds_for(engine, deal_at(48 - cards, seed, rules)) for seed in range(counts.get(cards, 0))]
            cells.append(f"{in_units(statistics.median(times))} ({in_units(max(times))})" if times else "")
        print(f"| {cards} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
