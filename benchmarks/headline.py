"""The README's figures: speed and strength against the C engine in baseline/. Run it on a quiet machine."""

from __future__ import annotations

import argparse
import random
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

import tablic
from baseline import DECK, Baseline
from tablic._executors import open_executor, run_in_order
from tablic.arena._statistics import Ratio

T = TypeVar("T")

LAST_ROUND = 36
PARTNERS_LAST_ROUND = 24
PRESETS = ("tablic", "tablic-classic", "tablanette", "tablanette-classic")
DECKS_PER_TASK = 50
MILLISECOND = 0.001


def timed(work: Callable[[], T]) -> tuple[T, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def seconds_for(work: Callable[[], object]) -> float:
    return timed(work)[1]


class Speed:
    """Ratios, where higher is better. Both sides take turns on one thread, so that a slow spell hits both."""

    def __init__(self, seed: int, scale: float) -> None:
        self.baseline, self.random, self.scale = Baseline(), random.Random(seed), scale

    def rows(self) -> Iterator[tuple[str, float]]:
        yield "Exact solve of a last round, over the baseline's speed", self.solving()
        yield "Greedy deals, the same", self.playouts("greedy")
        yield "Random deals, the same", self.playouts("random")
        yield "Random deals move by move from Python, the same", self.python_loop()
        yield "Greedy deals in the slowest other preset, over the default's rate", self.other_presets()
        yield "A search of fixed nodes on two threads, over one", self.second_thread()
        yield "A partnership's last round solved on two threads, over one", self.solving_together()
        yield "Share of 1 ms searches back within 1.1 ms", self.punctuality()

    def scaled(self, count: int) -> int:
        return max(1, round(count * self.scale))

    def deals(self, count: int, plies: range) -> Iterator[tablic.Deal]:
        """Deals played sensibly up to one of `plies`. The baseline is in the same position while each is in use."""
        for _ in range(self.scaled(count)):
            deck = self.random.sample(DECK, len(DECK))
            deal = tablic.Deal.from_deck(deck)
            self.baseline.start(deck)
            for _ in range(self.random.choice(plies)):
                self.baseline.play(str(deal.play(self.baseline.pick("expectimax"))))
            yield deal

    def solving(self) -> float:
        ours = theirs = 0.0
        for deal in self.deals(2000, range(LAST_ROUND, LAST_ROUND + 1)):
            (expected, slow), (analysis, fast) = timed(self.baseline.solve), timed(partial(tablic.solve, deal))
            if analysis.value != expected:
                raise SystemExit(f"the engine finds {analysis.value} and the baseline {expected} for {deal.view()}")
            ours, theirs = ours + fast, theirs + slow
        return theirs / ours

    def playouts(self, policy: str) -> float:
        deals, ratios = self.scaled(50_000), []
        for seed in range(5):
            expected, slow = timed(partial(self.baseline.playouts, deals, policy))
            scores, fast = timed(partial(tablic.playouts, deals, policy=policy, seed=seed))
            if (abs(scores.mean(axis=0) - expected) > 10 * scores.std(axis=0) / deals**0.5).any():
                raise SystemExit(f"the two {policy} policies score differently, so their speeds do not compare")
            ratios.append(slow / fast)
        return statistics.median(ratios)

    def python_loop(self) -> float:
        deals, choose = self.scaled(3000), self.random.choice

        def loop() -> None:
            for seed in range(deals):
                deal = tablic.Deal.new("tablic", seed=seed)
                while not deal.is_over:
                    deal.play(choose(deal.legal_moves()))

        in_c = partial(self.baseline.playouts, deals, "random")
        return statistics.median(seconds_for(in_c) / seconds_for(loop) for _ in range(5))

    def other_presets(self) -> float:
        works = [partial(tablic.playouts, self.scaled(100_000), rules=name) for name in PRESETS]
        default, *others = (min(seconds_for(work) for _ in range(3)) for work in works)
        return default / max(others)

    def second_thread(self) -> float:
        ratios = []
        for deal in self.deals(20, range(0, LAST_ROUND, 12)):
            view = deal.view()
            search = partial(tablic.analyse, view, moves=view.legal_moves(distinct=True), seed=0)  # never ends early
            search = partial(search, nodes=search(time=0.1).nodes)
            ratios.append(seconds_for(partial(search, threads=1)) / seconds_for(partial(search, threads=2)))
        return statistics.median(ratios)

    def solving_together(self) -> float:
        alone = together = 0.0
        for _ in range(self.scaled(40)):
            deal = tablic.Deal.new(tablic.Rules.preset(players=4), seed=self.random.getrandbits(32))
            while deal.ply < PARTNERS_LAST_ROUND:
                deal.play(tablic.best_move(deal.view(), depth=1, seed=0))
            alone += seconds_for(partial(tablic.solve, deal))
            together += seconds_for(partial(tablic.solve, deal, threads=2))
        return alone / together

    def punctuality(self) -> float:
        searches = (partial(tablic.best_move, deal.view(), time=MILLISECOND) for deal in self.deals(1000, range(48)))
        return statistics.fmean(seconds_for(search) <= 1.1 * MILLISECOND for search in searches)


def play_decks(bot: str, limit: float, seeds: range) -> list[tuple[int, float, float]]:
    """For each deck, from both seats: the engine's total lead, its seconds, and the baseline's."""
    baseline, results = Baseline(), []
    for seed in seeds:
        deck, lead, seconds = random.Random(seed).sample(DECK, len(DECK)), 0, [0.0, 0.0]
        for seat in (0, 1):
            deal = tablic.Deal.from_deck(deck)
            baseline.start(deck, seed)
            while not deal.is_over:
                theirs = deal.turn != seat
                choose = partial(baseline.pick, bot) if theirs else partial(tablic.best_move, deal.view(), time=limit)
                move, took = timed(choose)
                seconds[theirs] += took
                baseline.play(str(deal.play(move)))
            lead += deal.scores[seat] - deal.scores[1 - seat]
        results.append((lead, *seconds))
    return results


def strength(bot: str, limit: float, seeds: range, workers: int | None) -> str:
    lead, ours, theirs = Ratio(), Ratio(), Ratio()
    tasks = ((bot, limit, seeds[first : first + DECKS_PER_TASK]) for first in range(0, len(seeds), DECKS_PER_TASK))
    with open_executor(workers) as executor:
        for results in run_in_order(executor, play_decks, tasks):
            for points, our_seconds, their_seconds in results:
                lead.add(points, 2)
                ours.add(our_seconds / MILLISECOND, 48)
                theirs.add(their_seconds / MILLISECOND, 48)
    value, _, high = lead.estimate()
    void = ", void: the engine overran its time" if ours.mean * MILLISECOND > 1.1 * limit else ""
    return f"{value:+.2f} ± {high - value:.2f} points a deal, {ours.mean:.2g} against {theirs.mean:.2g} ms a move{void}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--only", choices=("speed", "strength"), help="measure just this")
    parser.add_argument("--scale", type=float, default=1, help="speed: a factor on the amount of work")
    parser.add_argument("--bots", nargs="+", default=["greedy", "pimc:40:6"], help="strength: the baseline's bots")
    parser.add_argument("--decks", type=int, default=4000, help="strength: decks, each played from both seats")
    parser.add_argument("--time", type=float, default=MILLISECOND, help="strength: the engine's seconds a move")
    parser.add_argument("--workers", type=int, help="strength: local processes, if not one for each core")
    parser.add_argument("--seed", type=int, default=0, help="of the decks")
    args = parser.parse_args()
    if args.only != "strength":
        for label, ratio in Speed(args.seed, args.scale).rows():
            print(f"{label}: {ratio:.2f}", flush=True)
    if args.only != "speed":
        seeds = range(args.seed * 10**6, args.seed * 10**6 + args.decks)
        for bot in args.bots:
            result = strength(bot, args.time, seeds, args.workers)
            print(f"Against {bot}, {args.decks:,} decks: {result}", flush=True)


if __name__ == "__main__":
    main()
