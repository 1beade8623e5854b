"""The named levels of play, for bots and batches alike. None depends on the machine's speed."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

UNTRAINED_NODES = 3000
"""With no weights the evaluator alone is little better than greed, so a search of so many nodes stands in for it."""


class Level(NamedTuple):
    description: str
    limits: Mapping[str, int]
    """Of its search; empty if it never searches."""
    lapses: float = 0.0
    """The share of its moves that are made by a policy instead."""
    slips: float = 0.0
    """The share of those that are random, and not greedy."""


_EVALUATOR_ALONE = {"depth": 1, "nodes": 100_000}  # the nodes are for crowded tables

LEVELS = {
    "beginner": Level("grabs points, but plays one card in nine at random", {}, lapses=1.0, slips=1 / 9),
    "casual": Level("always takes the most points in sight", {}, lapses=1.0),
    "club": Level("thinks like an expert half the time, and otherwise grabs points", _EVALUATOR_ALONE, lapses=0.5),
    "expert": Level("trusts the learned evaluator, without searching", _EVALUATOR_ALONE),
    "strong": Level("reads the other hands, looks a little ahead, and solves the last round", {"effort": 300}),
    "master": Level("reads the other hands, searches far ahead, and solves the last round", {"effort": 20_000}),
}
