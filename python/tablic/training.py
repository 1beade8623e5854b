"""Training the evaluator, the scout and the reader by self-play."""

from __future__ import annotations

import os
import time
import zlib
from collections.abc import Callable
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

from tablic._executors import run_in_order
from tablic._learner import Learner, Progress
from tablic_core.checks import MAX_SEED, whole_number, wrong_type
from tablic_core.errors import ArgumentError
from tablic_core.rules.rules import PRESETS, Rules, as_rules
from tablic_core.runtime.files import remove_drafts, write_atomically
from tablic_core.search.trainer import train_copy
from tablic_core.weights.file import Contents
from tablic_core.weights.weights import Weights

__all__ = ["RECIPES", "train"]

# Millions of deals, and the width. Wider networks for all twelve would not fit in a wheel of 15 MB.
_RECIPE_SIZES = {
    "tablic": {2: (20, 256), 3: (6, 256), 4: (10, 256)},
    "tablanette": {2: (12, 256), 3: (4, 128), 4: (4, 128)},
}
RECIPES: dict[str, dict[str, Any]] = {
    f"{preset}-{players}": {
        "rules": Rules.preset(preset, players=players),
        "deals": millions * 1_000_000,
        "width": width,
        "seed": 0,
    }
    for preset in PRESETS
    for players, (millions, width) in _RECIPE_SIZES[preset.removesuffix("-classic")].items()
}
"""The keywords of `train` for weights like each of the shipped ones."""

_TASKS_PER_ROUND = 8  # each improves a copy of the same weights, so they can run side by side
_ROUNDS = 100  # in a run, roughly, until its tasks are as large as they get
_DEALS_PER_STEP = 32
_MOST_STEPS_PER_TASK = 32
_RATE = 4e-3  # at the start of a run; one that goes on from other weights takes half of it
_WARM_UP_DEALS = 20_000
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
        width: The evaluator's first layer: 128, 256, 384 or 512.
        seed: Of the first weights and of the decks.
        start: Weights to go on from, in place of random ones. They set the width.
        checkpoint: A file that is kept up to date, and resumed from if it exists.
        executor: Where self-play and learning run; by default in this thread.
        progress: Called with the deals done, the deals in all, and the evaluator's loss.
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
        learner.start_from(start._contents)
        run += f", from weights {zlib.crc32(start._contents.arrays):08x}"
    if checkpoint is not None:
        remove_drafts(checkpoint)
    if checkpoint is not None and os.path.exists(checkpoint):
        learner.resume(Path(checkpoint).read_bytes(), run)
        if progress:
            progress(learner.deals, deals, float("nan"))

    rate = _RATE if start is None else _RATE / 2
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
    size = _DEALS_PER_STEP * min(1 + deals // (_ROUNDS * _TASKS_PER_ROUND * _DEALS_PER_STEP), _MOST_STEPS_PER_TASK)
    firsts = range(learner.deals, deals, size)[:_TASKS_PER_ROUND]
    rate *= min(1, (learner.deals + size) / _WARM_UP_DEALS) * (1 - learner.deals / deals)
    start = learner.contents(), learner.state.tobytes()
    tasks = [(*start, min(size, deals - first), (seed * 10**11 + first) & MAX_SEED, rate) for first in firsts]
    loss = learner.merge(run_in_order(executor, _train_copy, tasks, _TASKS_PER_ROUND))
    learner.deals = min(deals, firsts[-1] + size)
    return loss


def _train_copy(contents: Contents, state: bytes, deals: int, seed: int, rate: float) -> Progress:
    return train_copy(Weights(contents), state, deals, seed, rate)
