"""The named levels of play, for bots and batches alike. None depends on the machine's speed."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from tablic_core.runtime.door import LEVEL_NUMBERS


class Level(NamedTuple):
    description: str
    limits: Mapping[str, int]
    """Of its search; empty if it never searches."""
    lapses: float = 0.0
    """The share of its moves that are made by a policy instead."""
    slips: float = 0.0
    """The share of those that are random, and not greedy."""


_DESCRIPTIONS = {
    "beginner": "grabs points, but plays one card in nine at random",
    "casual": "always takes the most points in sight",
    "club": "thinks like an expert half the time, and otherwise grabs points",
    "expert": "trusts the learned evaluator, without searching",
    "strong": "reads the other hands, looks a little ahead, and solves the last round",
    "master": "reads the other hands, searches far ahead, and solves the last round",
}
LEVELS = {
    name: Level(text, {key: row[key] for key in ("effort", "depth", "nodes") if row[key]}, row["lapses"], row["slips"])
    for (name, text), row in zip(_DESCRIPTIONS.items(), LEVEL_NUMBERS, strict=True)
}
