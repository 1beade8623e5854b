"""The bots that a person plays against."""

from __future__ import annotations

from typing import Any

from tablic import Weights
from tablic.bots import LEVELS, Bot, make_bot
from tablic_core.checks import one_of

_SEARCHING = LEVELS[LEVELS.index("club") :]
_LEARNED = LEVELS[LEVELS.index("expert") :]


def level_bot(level: str, weights: Weights | None, **search: Any) -> Bot:
    """The bot of a level, with the weights and the search keywords if it has a use for them."""
    options = search if one_of("level", level, LEVELS) in _SEARCHING else {}
    return make_bot(level, weights=weights, **options) if level in _LEARNED else make_bot(level, **options)
