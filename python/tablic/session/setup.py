"""How a match starts, and who plays it."""

from __future__ import annotations

from typing import NamedTuple

from tablic import Rules

YOU = 0
"""The person's player number."""


class Setup(NamedTuple):
    """How a match starts."""

    rules: Rules
    names: tuple[str, ...]
    scores: tuple[int, ...]
    dealer: int | None
    notes: dict[str, str]
