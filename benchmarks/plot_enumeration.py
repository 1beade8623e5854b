"""Draw docs/img/enumeration.png: the time to list a hand's captures against the size of the table."""

import argparse
import statistics
import sys
import timeit
from functools import partial
from pathlib import Path

from matplotlib.figure import Figure

import tablic
from positions import hands_and_tables

ROOT = Path(__file__).parent.parent
sys.path.append(str(ROOT / "tests" / "helpers"))
import oracle  # noqa: E402


def list_in_engine(hand, table, distinct):
    return partial(tablic.Position(hand=hand, table=table).legal_moves, distinct=distinct)


def list_in_oracle(hand, table):
    def work():
        oracle.forget()
        return oracle.legal_moves(
            [card.index for card in hand], frozenset(card.index for card in table), oracle.Rules()
        )

    return work


CURVES = {
    "Plain Python, trying every subset": (list_in_oracle, range(2, 15, 2)),
    "Every move by named cards": (partial(list_in_engine, distinct=False), range(2, 21, 2)),
    "Equivalent moves folded": (partial(list_in_engine, distinct=True), range(2, 29, 2)),
}


def microseconds(work):
    repeats = max(1, int(0.002 / timeit.timeit(work, number=1)))
    return 1e6 * min(timeit.repeat(work, number=repeats, repeat=3)) / repeats


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=ROOT / "docs" / "img" / "enumeration.png")
    output = parser.parse_args().output
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    for label, (prepare, sizes) in CURVES.items():
        times = [statistics.median(microseconds(prepare(*cards)) for cards in hands_and_tables(size)) for size in sizes]
        print(f"{label}:", ", ".join(f"{size} cards {time:,.1f} µs" for size, time in zip(sizes, times, strict=True)))
        axes.plot(sizes, times, marker="o", label=label)
    axes.set(title="Listing the moves of a six-card hand, from Python", xlabel="Cards on the table")
    axes.set(ylabel="Microseconds (median of 20 positions)", yscale="log", xticks=range(4, 29, 4))
    axes.grid(alpha=0.3)
    axes.legend()
    output.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(output, dpi=120)


if __name__ == "__main__":
    main()
