"""The keywords of `analyse`, read from text: the same for flags, cells and JSON strings."""

from __future__ import annotations

from tablic.cli.numerals import read_seconds, read_whole
from tablic_core.checks import MAX_SEED, one_of

RANGES = {"nodes": (1, 10**15), "depth": (1, 48), "threads": (1, 1024), "seed": (0, MAX_SEED)}
CHOICES = {
    "search": ("auto", "rollouts", "minimax", "expectimax"),
    "objective": ("auto", "points", "match"),
    "evaluator": ("auto", "plain"),
}
SEARCH_KEYWORDS = ("time", *RANGES, *CHOICES)


def read_search_value(name: str, text: str) -> float | int | str:
    """The value of one of SEARCH_KEYWORDS."""
    if name in RANGES:
        return read_whole(name, text, *RANGES[name])
    if name in CHOICES:
        return one_of(name, text.strip().lower(), CHOICES[name])
    return read_seconds(name, text)
