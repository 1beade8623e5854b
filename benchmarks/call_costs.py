"""Prints what each call costs, as the Markdown table of docs/embedding.md. Run it on a quiet machine."""

from __future__ import annotations

import argparse
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

import tablic
from positions import deal_at
from tablic import batch
from tablic._extras import MissingExtraError

DEALS = [deal_at(ply, seed) for ply in range(48) for seed in range(4)]
VIEWS = [deal.view() for deal in DEALS]
SEARCHED = [view for view in VIEWS if view.ply < 36]
LAST_ROUNDS = [deal_at(36, seed) for seed in range(50)]
FINISHED = [deal_at(48, seed) for seed in range(10)]
ROWS = 4096


class Cost(NamedTuple):
    """One call of `run` does `count` of `unit`."""

    call: str
    unit: str
    run: Callable[[], object]
    count: int


def each(
    call: str, function: Callable[[Any], object], items: Sequence[Any], unit: str = "call", count: int = 1
) -> Cost:
    return Cost(call, unit, lambda: list(map(function, items)), count * len(items))


def python_costs() -> Iterator[Cost]:
    def replay(start_and_moves: tuple[tablic.Deal, tuple[tablic.Move, ...]]) -> None:
        deal = start_and_moves[0].copy()
        for move in start_and_moves[1]:
            deal.play(move)

    texts = [{"hand": " ".join(map(str, view.hand)), "table": " ".join(map(str, view.table))} for view in VIEWS]
    replays = [(tablic.Deal.from_deck(deal.deck), deal.history) for deal in FINISHED]
    yield each("`Deal.new(seed=...)`", partial(tablic.Deal.new, "tablic"), range(100))
    yield each("`deal.legal_moves()`", tablic.Deal.legal_moves, DEALS)
    yield each("`deal.play(move)`", replay, replays, count=48)
    yield each("`deal.copy()`", tablic.Deal.copy, DEALS)
    yield each("`deal.view()`", tablic.Deal.view, DEALS)
    yield each("`Position(hand=..., table=...)` from text", lambda keywords: tablic.Position(**keywords), texts)
    yield each("`position.sample()`", lambda view: view.sample(seed=0), VIEWS)
    yield each("`tracker.play(move)` and `tracker.view()`", track, FINISHED, "move", 48)
    yield each("`solve(deal)`, a whole last round", tablic.solve, LAST_ROUNDS)
    yield Cost("`playouts(n)`, greedy", "deal", partial(tablic.playouts, ROWS), ROWS)


def track(deal: tablic.Deal) -> None:
    deck = deal.deck
    tracker = tablic.Tracker(deck[:4], deck[4:10])
    for ply, move in enumerate(deal.history):
        if tracker.needs_hand:
            tracker.receive(deck[4 + ply : 10 + ply])
        tracker.view()
        tracker.play(move)


def protocol_costs() -> Iterator[Cost]:
    command = [sys.executable, "-m", "tablic", "engine", "--depth", "1"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as engine:

        def ask(request: bytes) -> None:
            engine.stdin.write(request)
            engine.stdin.flush()
            if b'"best"' not in (reply := engine.stdout.readline()):
                raise RuntimeError(f"the engine answered {reply!r}")

        for name, keys in {"hand and table": ("hand", "table"), "a history": ("hand", "seat", "history")}.items():
            requests = [json.dumps({key: view.to_dict()[key] for key in keys}).encode() + b"\n" for view in SEARCHED]
            yield each(f"`tablic engine` at depth 1, given {name}", ask, requests, "round trip")


def batch_costs() -> Iterator[Cost]:
    def masks(card_lists: Sequence[Sequence[tablic.Card]]) -> np.ndarray:
        return np.array([tablic.to_mask(cards) for cards in card_lists], np.uint64)

    views = SEARCHED * (ROWS // len(SEARCHED))
    hands, tables = masks([view.hand for view in views]), masks([view.table for view in views])
    unseen = masks([view.unseen for view in views])
    yield Cost("`batch.legal_moves`", "position", partial(batch.legal_moves, hands, tables), len(views))
    best_moves = partial(batch.best_moves, hands, tables, unseen=unseen, depth=1, seed=0)
    counts = {"captured": np.array([view.captured for view in views])}
    counts["last_capture"] = np.array([-1 if view.last_capture is None else view.last_capture for view in views])
    yield Cost("`batch.best_moves(depth=1)`", "position", partial(best_moves, **counts), len(views))
    yield Cost("The same without `captured`, so averaged over the counts", "position", best_moves, len(views))

    past = {key: [getattr(deal, key) for deal in LAST_ROUNDS] for key in ("captured", "last_capture")}
    last_hands = np.array([masks(deal.hands) for deal in LAST_ROUNDS])
    solve = partial(batch.solve, last_hands, masks([deal.table for deal in LAST_ROUNDS]), **past)
    yield Cost("`batch.solve`, whole last rounds", "position", solve, len(LAST_ROUNDS))

    env, rng = batch.Environment(ROWS, seed=0), np.random.default_rng(0)
    step, actions = env.reset(seed=0), []
    for _ in range(120):  # Chosen beforehand, so that choosing is not charged.
        actions.append((rng.random(step.masks.shape) + step.masks).argmax(axis=1))
        step = env.step(actions[-1])

    def run() -> None:
        env.reset(seed=0)
        for row in actions:
            env.step(row)

    yield Cost(f"`batch.Environment({ROWS}).step`", "step of one deal", run, ROWS * len(actions))


def pettingzoo_costs() -> Iterator[Cost]:
    from tablic.adapters import pettingzoo

    env, rng, actions = pettingzoo.env(), np.random.default_rng(0), []
    env.reset(seed=0)
    while not env.deal.is_over:
        actions.append(rng.choice(np.flatnonzero(env.last()[0]["action_mask"])))
        env.step(actions[-1])

    def run() -> None:
        env.reset(seed=0)
        for action in actions:
            env.last()
            env.step(action)

    yield Cost("PettingZoo's `last` and `step`", "action", run, len(actions))


def openspiel_costs() -> Iterator[Cost]:
    from tablic.adapters.openspiel import TablicGame

    game, rng = TablicGame(), np.random.default_rng(0)
    end = game.new_initial_state()
    while not end.is_terminal():
        end.apply_action(rng.choice(end.legal_actions()))

    def run() -> None:
        state = game.new_initial_state()
        for action in end.history():
            state.legal_actions()
            state.apply_action(action)

    yield Cost("OpenSpiel's `legal_actions` and `apply_action`", "action or card dealt", run, len(end.history()))


def seconds_each(cost: Cost, budget: float) -> float:
    """The median over the runs that fit in `budget` seconds, after one to warm up."""
    cost.run()
    times, deadline = [], time.perf_counter() + budget
    while not times or time.perf_counter() < deadline:
        start = time.perf_counter()
        cost.run()
        times.append(time.perf_counter() - start)
    return statistics.median(times) / cost.count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=1.0, help="the time spent on each row")
    budget = parser.parse_args().seconds
    print("| Call | µs | For each |\n|---|--:|---|")
    for section in (python_costs, protocol_costs, batch_costs, pettingzoo_costs, openspiel_costs):
        try:
            for cost in section():
                microseconds = float(f"{1e6 * seconds_each(cost, budget):.2g}")
                print(f"| {cost.call} | {microseconds:,g} | {cost.unit} |", flush=True)
        except MissingExtraError as error:
            print(f"a row is left out: {error}", file=sys.stderr)


if __name__ == "__main__":
    main()
