"""The keywords of `analyse` and the values that each may take, for flags, columns, protocol keys and bots alike."""

from __future__ import annotations

from typing import Any

from tablic_core.checks import MAX_SEED, one_of, seconds, whole_number
from tablic_core.runtime import door

RANGES = {
    "effort": (1, door.MAX_EFFORT),
    "nodes": (1, door.MAX_NODES),
    "depth": (1, door.MAX_DEPTH),
    "threads": (1, door.MAX_THREADS),
    "seed": (0, MAX_SEED),
}
# In the order of their numbers in tablic.h.
CHOICES = {
    "search": ("auto", "rollouts", "minimax", "expectimax"),
    "objective": ("auto", "points", "match"),
    "evaluator": ("auto", "plain"),
    "opponent": ("auto", "engine", "greedy"),
}
LIMITS = ("time", "effort", "nodes", "depth")
SEARCH_KEYWORDS = ("time", *RANGES, *CHOICES)
MEANINGS = {
    "time": "time for one search (0.1 if no limit is given; of several, the first reached counts)",
    "effort": "nodes that a move may cost on average: none for an easy one, up to 30 times as many for a hard one",
    "nodes": "nodes for one search; with a seed, every run gives the same result",
    "depth": "cards to look ahead, 1 to 48",
    "threads": "threads in one search (default: 1)",
    "seed": "seed of the search's randomness (default: fresh)",
    "search": "auto is the strongest",
    "objective": "auto is match if the match score is known",
    "evaluator": "auto is the learned network, and plain counts only points and cards",
    "opponent": "how the others are taken to play; auto works it out from the history",
}
"""For the help. The first of a keyword's choices is its default."""


def checked_keyword(name: str, value: Any) -> Any:
    """`value`, which must suit the search keyword `name`."""
    if name in RANGES:
        return whole_number(name, value, *RANGES[name])
    return one_of(name, value, CHOICES[name]) if name in CHOICES else seconds(name, value)
