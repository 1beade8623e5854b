"""The batch calls beside a loop of single calls, and the batched environment."""

import copy
from functools import cache

import numpy as np
import pytest

import tablic
from batch_support import masks, open_arrays, random_actions, view_arrays
from positions import deal_at, hands_and_tables
from tablic import batch

ROWS = 400
LISTED_ROWS = 100_000
STEPS = 120


@cache
def deals(first_ply, plies):
    return [deal_at(first_ply + seed % plies, seed) for seed in range(ROWS)]


def measure(benchmark, group, rates, function):
    """Times `function`, and files how many of each thing in `rates` it does in a second."""
    benchmark.group = group
    benchmark(function)
    note_rates(benchmark, rates)


def note_rates(benchmark, rates):
    if benchmark.stats:
        benchmark.extra_info.update({name: round(n / benchmark.stats.stats.median) for name, n in rates.items()})
        print(f"\n{benchmark.name}:", ", ".join(f"{n:,} {name} a second" for name, n in benchmark.extra_info.items()))


@pytest.mark.parametrize("limit", [{"depth": 1}, {"nodes": 2000}], ids=["depth 1", "2000 nodes"])
@pytest.mark.parametrize("way", ["loop", "1 thread", "2 threads"])
def test_best_moves(benchmark, way, limit):
    arrays, views = view_arrays(deals(0, 36)), [deal.view() for deal in deals(0, 36)]

    def run():
        if way == "loop":
            return [tablic.analyse(view, seed=0, **limit).best for view in views]
        return batch.best_moves(**arrays, seed=0, threads=int(way[0]), **limit)

    measure(benchmark, f"batch: best moves, {limit} (a set of {ROWS})", {"positions": ROWS}, run)


@pytest.mark.parametrize("way", ["loop", "1 thread", "2 threads"])
def test_solves(benchmark, way):
    arrays = open_arrays(deals(36, 1))

    def run():
        if way == "loop":
            return [tablic.solve(deal).best for deal in deals(36, 1)]
        return batch.solve(**arrays, threads=int(way[0]))

    measure(benchmark, f"batch: solves (a set of {ROWS})", {"last rounds": ROWS}, run)


@pytest.mark.parametrize("table_size", [4, 8])
@pytest.mark.parametrize("threads", [1, 2])
def test_capture_lists(benchmark, threads, table_size):
    drawn = hands_and_tables(table_size, LISTED_ROWS)
    cards, tables = np.array([hand[0].index for hand, _ in drawn]), masks(table for _, table in drawn)
    group = f"batch: capture lists on {table_size} cards (a set of {LISTED_ROWS})"
    measure(benchmark, group, {"lists": LISTED_ROWS}, lambda: batch.captures(cards, tables, threads=threads))


@pytest.mark.parametrize("table_size", [4, 12])
def test_move_lists(benchmark, table_size):
    hands, tables = (masks(column) for column in zip(*hands_and_tables(table_size, LISTED_ROWS), strict=True))
    group = f"batch: move lists on {table_size} cards (a set of {LISTED_ROWS})"
    measure(benchmark, group, {"lists": LISTED_ROWS}, lambda: batch.legal_moves(hands, tables))


@pytest.mark.parametrize("threads", [1, 2])
def test_rollouts(benchmark, threads):
    view, count = deal_at(12, 0).view(), 20_000
    measure(benchmark, "batch: rollouts", {"rollouts": count}, lambda: batch.rollouts(view, count, threads=threads))


@pytest.mark.parametrize("size", [256, 4096])
@pytest.mark.parametrize("rules", ["tablic", "tablanette", tablic.Rules.preset(players=4)], ids=str)
def test_environment(benchmark, rules, size):
    """Random legal actions are drawn beforehand, so this times `step` alone, new arrays and new deals included."""
    start, rng, actions = batch.Environment(size, rules, seed=0), np.random.default_rng(0), []
    played = copy.copy(start)
    step = played.observe()
    for _ in range(STEPS):
        actions.append(random_actions(step.masks, rng))
        step = played.step(actions[-1])

    def run(environment):
        for chosen in actions:
            environment.step(chosen)

    benchmark.group = f"environment: {STEPS} steps of {size} deals"
    benchmark.pedantic(run, setup=lambda: ((copy.copy(start),), {}), rounds=9)
    note_rates(benchmark, {"steps": played.steps, "moves": played.moves})
