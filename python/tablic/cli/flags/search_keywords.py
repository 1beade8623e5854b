"""The keywords of `analyse`, read from text: the same for flags, cells and JSON strings."""

from __future__ import annotations

from tablic.cli.flags.numerals import read_seconds, read_whole
from tablic_core.checks import one_of
from tablic_core.search.limits import CHOICES, RANGES


def read_search_value(name: str, text: str) -> float | int | str:
    """The value of one of SEARCH_KEYWORDS."""
    if name in RANGES:
        return read_whole(name, text, *RANGES[name])
    if name in CHOICES:
        return one_of(name, text.strip().lower(), CHOICES[name])
    return read_seconds(name, text)
