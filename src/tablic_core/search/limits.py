"""The keywords of `analyse` and the values that each may take, for flags, columns, protocol keys and bots alike."""

from __future__ import annotations

from typing import Any

from tablic_core.checks import MAX_SEED, one_of, seconds, whole_number

RANGES = {"nodes": (1, 10**15), "depth": (1, 48), "threads": (1, 1024), "seed": (0, MAX_SEED)}
CHOICES = {
    "search": ("auto", "rollouts", "minimax", "expectimax"),
    "objective": ("auto", "points", "match"),
    "evaluator": ("auto", "plain"),
}
SEARCH_KEYWORDS = ("time", *RANGES, *CHOICES)


def checked_keyword(name: str, value: Any) -> Any:
    """`value`, which must suit the search keyword `name`."""
    if name in RANGES:
        return whole_number(name, value, *RANGES[name])
    return one_of(name, value, CHOICES[name]) if name in CHOICES else seconds(name, value)
