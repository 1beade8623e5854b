"""What a move costs from Python, C and Node, and what the C library and the npm package weigh.

Run `make lib npm` first. Each time is for every position of some two-player `tablic` deals: the least of several passes
in a fresh process, and of several rounds in which the languages take turns.
"""

import argparse
import gzip
import os
import subprocess
import sys
import time
from pathlib import Path

HERE, BUILD = Path(__file__).resolve().parent, Path(__file__).resolve().parents[1] / "build"
PACKAGE, PROGRAM = BUILD / "libtablic" / "package", BUILD / "libtablic" / "library_costs"
SEARCHES = {"`depth=1`": (50, 40, 1, 0), "4,000 nodes": (6, 3, 0, 4000)}  # deals, passes, depth, nodes
CALLERS: dict[str, tuple[list[str | Path], str]] = {
    "Python": ([sys.executable, __file__, "--time"], ""),
    "C": ([PROGRAM, "time"], ""),
    "C, portable kernel": ([PROGRAM, "time"], "portable"),
    "Node": (["node", HERE / "library_costs.mjs", PACKAGE], ""),
}


def time_python(deals: int, passes: int, depth: int, nodes: int) -> float:
    from tablic import Deal, best_move

    views, times, cards, limit = [], [], depth or None, nodes or None
    for seed in range(deals):
        deal = Deal.new(seed=seed)
        while not deal.is_over:
            views.append(deal.view())
            deal.play(best_move(views[-1], depth=1, seed=0))
    for _ in range(passes):
        start = time.perf_counter()
        for view in views:
            best_move(view, depth=cards, nodes=limit, seed=0)
        times.append(time.perf_counter() - start)
    return min(times) / len(views)


def figures(*command: object, kernel: str = "") -> list[float]:
    printed = subprocess.check_output(list(map(str, command)), env=os.environ | {"TABLIC_KERNEL": kernel})
    return list(map(float, printed.split()))


def show_times(rounds: int) -> None:
    print(f"| µs a move | {' | '.join(CALLERS)} |\n|---|{'--:|' * len(CALLERS)}")
    for name, numbers in SEARCHES.items():
        taken = [
            [figures(*start, *numbers, kernel=kernel)[0] for start, kernel in CALLERS.values()] for _ in range(rounds)
        ]
        print(f"| {name} | {' | '.join(f'{1e6 * min(times):,.2f}' for times in zip(*taken, strict=True))} |")


def show_sizes() -> None:
    game, growth = figures(PROGRAM, "games")
    download = [*PACKAGE.glob("*.js"), PACKAGE / "tablic.wasm"]
    packed = {path.name: len(gzip.compress(path.read_bytes())) for path in PACKAGE.iterdir()}
    code = sum(packed[path.name] for path in download)
    sizes = {
        "A game, of 10,000 that are open on one engine": game,
        "Growth over a million moves in them": growth,
        "A new engine's first move at `depth=1`": figures(PROGRAM, "first", 1, 0)[0],
        "The same at `effort=500`": figures(PROGRAM, "first", 0, 500)[0],
        "`tablic.wasm`": (PACKAGE / "tablic.wasm").stat().st_size,
        "That, the scripts and `tablic-2.weights`, gzipped": code + packed["tablic-2.weights"],
        "The same with the largest weights": code + max(packed.values()),
    }
    print("\n| Size | KB |\n|---|--:|", *(f"| {name} | {size / 1000:,.1f} |" for name, size in sizes.items()), sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--time", type=int, nargs=4, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.time:
        print(time_python(*arguments.time))
    else:
        linked = [f"-I{HERE.parent / 'include'}", f"-L{BUILD / 'lib'}", f"-Wl,-rpath,{BUILD / 'lib'}", "-ltablic"]
        subprocess.run(["cc", "-O2", HERE / "library_costs.c", "-o", PROGRAM, *linked], check=True)
        show_times(arguments.rounds)
        show_sizes()
