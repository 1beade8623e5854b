"""The bots that a person plays against."""

from __future__ import annotations

from typing import Any

from tablic import Engine, Weights
from tablic.bots import LEVELS, Bot, make_bot
from tablic.bots._builtin import EngineBot
from tablic_core.checks import one_of

_SEARCHING = LEVELS[LEVELS.index("club") :]


def level_bot(level: str, weights: Weights | None, engine: Engine | None = None, **search: Any) -> Bot:
    """The bot of a level, with the weights and the search keywords if it has a use for them.

    It searches on `engine`, if one with those weights is given, so that its owner can stop it.
    """
    if one_of("level", level, LEVELS) not in _SEARCHING:
        return make_bot(level)
    bot = make_bot(level, weights=weights, **search)
    if isinstance(bot, EngineBot):
        bot._own_engine = engine
    return bot
