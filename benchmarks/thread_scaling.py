"""Print how plain Python threads scale when each owns an Engine. Short calls scale only on a free-threaded Python."""

import argparse
import os
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import tablic

Work = Callable[[tablic.Engine, int], None]


def play_deal(engine: tablic.Engine, seed: int, *, depth: int | None = None, nodes: int | None = None) -> None:
    deal = tablic.Deal.new(seed=seed)
    while not deal.is_over:
        deal.play(engine.best_move(deal.view(), depth=depth, nodes=nodes, seed=seed))


def play_by_python_bot(engine: tablic.Engine, seed: int) -> None:
    deal = tablic.Deal.new(seed=seed)
    while not deal.is_over:
        deal.play(max(deal.legal_moves(), key=lambda move: move.points))


WORK: dict[str, Work] = {
    "A bot in Python": play_by_python_bot,
    "`best_move(depth=1)`": partial(play_deal, depth=1),
    "`best_move(nodes=1000)`": partial(play_deal, nodes=1000),
}


def deals_a_second(work: Work, threads: int, seconds: float) -> float:
    start = threading.Barrier(threads)

    def keep_working(number: int) -> float:
        engine, deals = tablic.Engine(), 0
        start.wait()
        started = time.perf_counter()
        while not deals or time.perf_counter() - started < seconds:
            work(engine, number + threads * deals)
            deals += 1
        return deals / (time.perf_counter() - started)

    with ThreadPoolExecutor(threads) as pool:
        return sum(pool.map(keep_working, range(threads)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=os.cpu_count() or 1, help="default: one for each core")
    parser.add_argument("--seconds", type=float, default=1, help="for each of the three runs behind a figure")
    args = parser.parse_args()
    has_gil = getattr(sys, "_is_gil_enabled", lambda: True)()
    print(f"Python {sys.version.split()[0]}, {'with' if has_gil else 'without'} the GIL. Deals a second, best of 3:\n")
    print(f"| Each move by | 1 thread | {args.threads} threads | Gain |\n|---|--:|--:|--:|")
    for name, work in WORK.items():
        alone, together = (
            max(deals_a_second(work, threads, args.seconds) for _ in range(3)) for threads in (1, args.threads)
        )
        print(f"| {name} | {alone:,.0f} | {together:,.0f} | {together / alone:.2f}× |")


if __name__ == "__main__":
    main()
