"""A fixed set of searches, for their speed and for a signature of what they do."""

from __future__ import annotations

import json
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import tablic
from tablic.cli.output.console import make_console, plain_table
from tablic_core.notation.codes import counted
from tablic_core.runtime import door

_SEEDS = range(8)
_PLIES = (0, 9, 18, 27)
_ENDINGS = 200
# Depths, not node limits: under a node limit the count would be the limit, whatever the search did.
_DEPTHS = {"rollouts": 6, "minimax": 3, "expectimax": 5}


class _Result(NamedTuple):
    search: str
    positions: int
    nodes: int
    seconds: float

    @property
    def nodes_per_second(self) -> int:
        return round(self.nodes / self.seconds)


def show_speed(rules: tablic.Rules, threads: int, as_json: bool) -> None:
    """Run the searches and print the figures."""
    results = list(_measure(rules, threads))
    total = _Result(
        "all",
        sum(result.positions for result in results),
        sum(result.nodes for result in results),
        sum(result.seconds for result in results),
    )
    if as_json:
        summary = {"signature": total.nodes, "nodes_per_second": total.nodes_per_second}
        setting = {"rules": str(rules), "threads": threads, "kernel": door.KERNEL}
        print(json.dumps({**summary, **setting, "searches": [result._asdict() for result in results]}))
    else:
        _show(results, total, rules, threads)


def _show(results: list[_Result], total: _Result, rules: tablic.Rules, threads: int) -> None:
    table = plain_table("Search", ">Positions", ">Nodes", ">Seconds", ">Nodes a second")
    for row in (*results, total):
        table.add_row(
            row.search, str(row.positions), f"{row.nodes:,}", f"{row.seconds:.3f}", f"{row.nodes_per_second:,}"
        )
    console = make_console()
    console.print(table)
    console.print(f"Rules: {rules}. Processor path: {door.KERNEL}, {counted(threads, 'thread')}.")
    console.print(f"Signature: {total.nodes}")


def _measure(rules: tablic.Rules, threads: int) -> Iterator[_Result]:
    engine = tablic.Engine()
    views = [_fixed_deal(rules, seed, ply).view() for seed in _SEEDS for ply in _PLIES]
    engine.analyse(views[0], depth=1, threads=threads)  # Loads the weights before the clock starts.
    for search, depth in _DEPTHS.items():
        analyse = partial(engine.analyse, depth=depth, threads=threads, seed=0, search=search)
        step = 5 ** (rules.players - 2) if search == "minimax" else 1  # Each further seat multiplies its tree.
        yield _timed(search, [partial(analyse, view) for view in views[::step]])
    if rules.sides == 2:
        endings = [_fixed_deal(rules, seed, 36) for seed in range(_ENDINGS)]
        yield _timed("solve", [partial(engine.solve, deal) for deal in endings])


def _timed(name: str, searches: list[Callable[[], tablic.Analysis]]) -> _Result:
    start = time.perf_counter()
    nodes = sum(search().nodes for search in searches)
    return _Result(name, len(searches), nodes, time.perf_counter() - start)


def _fixed_deal(rules: tablic.Rules, seed: int, ply: int) -> tablic.Deal:
    """Moves are picked by their cards alone, so neither a policy nor the order of a list can move the signature."""
    deal = tablic.Deal.new(rules, seed=seed)
    for _ in range(ply):
        deal.play(max(deal.legal_moves(), key=lambda move: (len(move.taken), move.taken_mask, -move.card.index)))
    return deal
