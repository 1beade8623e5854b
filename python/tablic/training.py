"""Training the evaluator and the beliefs by self-play."""

from __future__ import annotations

import os
import time
import zlib
from collections.abc import Callable
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

from tablic._executors import run_in_order
from tablic._learner import Learner, Lessons
from tablic_core.checks import MAX_SEED, whole_number, wrong_type
from tablic_core.errors import ArgumentError
from tablic_core.rules.rules import Rules, as_rules
from tablic_core.runtime.files import remove_drafts, write_atomically
from tablic_core.search.trainer import self_play
from tablic_core.weights.file import Contents
from tablic_core.weights.shipped import SHIPPED
from tablic_core.weights.weights import Weights

__all__ = ["RECIPES", "train"]

_RECIPE_DEALS = {"tablic-2": 12_000_000, "tablic-4": 5_000_000, "tablanette-2": 5_000_000}
RECIPES: dict[str, dict[str, Any]] = {
    name: {
        "rules": Rules.preset(preset, players=players),
        "deals": _RECIPE_DEALS.get(name, 2_000_000),
        "width": 128,
        "seed": 0,
    }
    for name, (preset, players) in SHIPPED.items()
}
"""The keywords of `train` for weights like each of the shipped ones, which were trained in stages."""

_DEALS_PER_TASK = 240
_TASKS_PER_ROUND = 8  # they play with the same weights, so they can run side by side
_RATE = 2e-3  # at the start of a run; a long one takes half of it, and one that goes on from other weights a fifth
_LONG_RUN = 4_000_000
_WARM_UP_DEALS = 10_000
_CHECKPOINT_SECONDS = 20


def train(
    rules: Rules | str,
    deals: int,
    *,
    width: int = 128,
    seed: int = 0,
    start: Weights | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    executor: Executor | None = None,
    progress: Callable[[int, int, float], None] | None = None,
) -> Weights:
    """Trains weights for `rules`. The same arguments give the same weights, on any executor and across resumptions.

    Args:
        rules: The game.
        deals: How many deals of self-play.
        width: The network's first layer: 128, 256, 384 or 512.
        seed: Of the first weights and of the decks.
        start: Weights to go on from, in place of random ones. They set the width.
        checkpoint: A file that is kept up to date, and resumed from if it exists.
        executor: Where self-play runs; by default in this thread. Learning always runs here.
        progress: Called with the deals done, the deals in all, and the mean squared error.
    """
    rules = as_rules(rules)
    deals, seed = whole_number("deals", deals, 1, 10**11), whole_number("seed", seed, 0, MAX_SEED)
    if start is not None and not isinstance(start, Weights):
        raise wrong_type("start", start, "Weights")
    width = whole_number("width", width, 128, 512) if start is None else start.width
    if width % 128:
        raise ArgumentError(f"width must be 128, 256, 384 or 512, not {width}")

    learner = Learner(rules, width, seed)
    run = f"{rules}, {deals} deals, width {width}, seed {seed}"
    if start is not None:
        learner.start_from(start)
        run += f", from weights {zlib.crc32(start._contents().arrays):08x}"
    if checkpoint is not None:
        remove_drafts(checkpoint)
    if checkpoint is not None and os.path.exists(checkpoint):
        learner.resume(Path(checkpoint).read_bytes(), run)
        if progress:
            progress(learner.deals, deals, float("nan"))

    rate = _RATE / (5 if start is not None else 2 if deals >= _LONG_RUN else 1)
    saved_at = float("-inf")
    while learner.deals < deals:
        error = _train_round(learner, deals, seed, rate, executor)
        if checkpoint is not None and (time.monotonic() > saved_at + _CHECKPOINT_SECONDS or learner.deals == deals):
            write_atomically(checkpoint, learner.checkpoint(run))
            saved_at = time.monotonic()
        if progress:
            progress(learner.deals, deals, error)
    return Weights(learner.contents())


def _train_round(learner: Learner, deals: int, seed: int, rate: float, executor: Executor | None) -> float:
    contents = learner.contents()
    firsts = range(learner.deals, deals, _DEALS_PER_TASK)[:_TASKS_PER_ROUND]
    tasks = [(contents, min(_DEALS_PER_TASK, deals - first), (seed * 10**11 + first) & MAX_SEED) for first in firsts]
    errors = []
    for first, lessons in zip(firsts, run_in_order(executor, _play, tasks, _TASKS_PER_ROUND), strict=True):
        warm_up = min(1, (first + _DEALS_PER_TASK) / _WARM_UP_DEALS)
        errors.append(learner.study(lessons, rate * warm_up * (1 - first / deals)))
    learner.deals = min(deals, firsts[-1] + _DEALS_PER_TASK)
    return sum(errors) / len(errors)


def _play(contents: Contents, deals: int, seed: int) -> Lessons:
    return self_play(Weights(contents), deals, seed)
