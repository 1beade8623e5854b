"""Counts the instructions of fixed work under qemu, by the plugin count_instructions.c. `make bench-arm` runs it."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

import tablic

NODES = 20_000
SEEDS = range(4)
COUNT_FILE = Path(os.environ["INSTRUCTION_COUNT_FILE"])


def instructions_so_far() -> int:
    return int.from_bytes(COUNT_FILE.read_bytes(), "little")


def report(name: str, unit: str, work: Callable[[], int]) -> None:
    """`work` returns how many units it did. Its first run loads the weights and fills the caches."""
    work()
    start = instructions_so_far()
    units = work()
    print(f"{name:24}{(instructions_so_far() - start) / units:8,.0f} instructions a {unit}, over {units:,}")


def deal_at(players: int, seed: int, ply: int) -> tablic.Deal:
    deal = tablic.Deal.new(tablic.Rules.preset("tablic", players=players), seed=seed)
    for _ in range(ply):
        deal.play(max(deal.legal_moves(), key=lambda move: (len(move.taken), move.taken_mask, -move.card.index)))
    return deal


def search(views: list[tablic.Position]) -> int:
    return sum(tablic.analyse(view, nodes=NODES, seed=0).nodes for view in views)


def main() -> None:
    for players in (2, 4):
        views = [deal_at(players, seed, ply).view() for seed in SEEDS for ply in (0, 9, 18)]
        report(f"Search, {players} players", "node", partial(search, views))
    endings = [deal_at(2, seed, 36) for seed in range(50)]
    report("Exact last round", "node", lambda: sum(tablic.solve(deal).nodes for deal in endings))
    report("Greedy playouts", "deal", lambda: len(tablic.playouts(5000, "greedy")))


if __name__ == "__main__":
    main()
