"""From a short text to a bot, and the named levels."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from tablic.bots._base import Bot, name_with
from tablic.bots._builtin import ENGINE_OPTIONS, SEARCH_OPTIONS, EngineBot, PolicyBot
from tablic.bots._function import Chooser, FunctionBot
from tablic_core.checks import one_of, seconds
from tablic_core.errors import ArgumentError, shown
from tablic_core.game.deal import Deal
from tablic_core.runtime.door import UNTRAINED_NODES
from tablic_core.search import levels
from tablic_core.search.limits import LIMITS
from tablic_core.weights.weights import Weights

DEFAULT_TIMEOUT = 10.0
_FUNCTION = re.compile(r"(?P<function>[^:].*?:[^\W\d]\w*)(?::(?P<options>\s*\w+\s*=.*))?")

LEVELS = tuple(levels.LEVELS)
"""The names of the levels, weakest first. None depends on the machine's speed."""

_SLIPS = {"random": 1.0, "greedy": 0.0} | {name: each.slips for name, each in levels.LEVELS.items() if not each.limits}
_SEARCHES = {"engine": levels.Level("", {})} | {name: each for name, each in levels.LEVELS.items() if each.limits}


def describe_level(name: str) -> str:
    """How the level plays, in a few words for a menu."""
    return levels.LEVELS[one_of("level", name, LEVELS)].description


def make_bot(spec: str | Chooser, *, seed: int | None = None, timeout: float = DEFAULT_TIMEOUT, **options: Any) -> Bot:
    """The bot that `spec` names.

    `spec` is "random", "greedy", a level, "engine", "module:function", "file.py:function", "run:COMMAND" or a callable.
    The engine and the levels that use it take the keywords of `analyse` and `Engine`, as `options` or in the text:
    "engine:time=0.001,search=minimax". A function takes its own keywords in the same ways, and in a command
    an option replaces "{key}". `timeout` is the seconds that an outside program has for a move.
    """
    bot = read_spec(spec, timeout, options)
    if seed is not None:
        bot.reseed(seed)
    if isinstance(bot, FunctionBot):
        bot.load()
    return bot


def read_spec(spec: str | Chooser, timeout: float, options: Mapping[str, Any]) -> Bot:
    """Like `make_bot`, but runs none of the user's code."""
    if seconds("timeout", timeout) == 0:
        raise ArgumentError("timeout must be above 0 seconds")
    if not isinstance(spec, str):
        if not callable(spec):
            raise ArgumentError(f"a bot is a text spec or a callable, not {shown(spec)}")
        if not isinstance(spec, Bot):
            return FunctionBot(spec, options)
        _refuse_options("a Bot that is already made", options)
        return spec

    spec = spec.strip()
    head, colon, rest = spec.partition(":")
    kind = head.lower()
    if kind in _SEARCHES:
        return _engine_bot(kind, {**_read_options(rest), **options})
    if kind in _SLIPS:
        _refuse_options(kind, rest or options)
        return PolicyBot(kind, _SLIPS[kind])
    if colon and kind == "run":
        from tablic.bots._program import ProgramBot  # Spares the other bots the import of subprocess and json.

        command = _filled_in(rest, options)
        return ProgramBot(f"{head}:{command}", command, timeout)
    if named := _FUNCTION.fullmatch(spec):
        return FunctionBot(named["function"], {**_read_options(named["options"] or ""), **options})
    raise ArgumentError(
        f"unknown bot {shown(spec)}: use random, greedy, a level ({', '.join(LEVELS)}), engine:KEY=VALUE,..., "
        "module:function, file.py:function or run:COMMAND"
    )


def _refuse_options(what: str, options: object) -> None:
    if options:
        raise ArgumentError(f"{what} takes no options; these bots do: {', '.join(_SEARCHES)} and functions")


def _filled_in(command: str, options: Mapping[str, Any]) -> str:
    for key, value in options.items():
        if f"{{{key}}}" not in command:
            raise ArgumentError(f"the command {shown(command)} has no {{{key}}} for the option {shown(key)} to fill")
        command = command.replace(f"{{{key}}}", str(value))
    return command


def _read_options(text: str) -> dict[str, Any]:
    options: dict[str, Any] = {}
    for item in filter(str.strip, text.split(",")):
        key, equals, value = (part.strip() for part in item.partition("="))
        if not equals or not value:
            raise ArgumentError(f"the bot option {shown(item)} needs a value, as in nodes=10000")
        if key in options:
            raise ArgumentError(f"the bot option {shown(key)} is given twice")
        options[key] = read_option(key, value)
    return options


def read_option(key: str, text: str) -> int | float | str:
    """An option's value: a number or a truth value if it looks like one."""
    if key == "weights":
        return text
    for number in (int, float):
        with suppress(ValueError):
            return number(text)
    return {"true": True, "false": False}.get(text.lower(), text)


def _engine_bot(kind: str, given: dict[str, Any]) -> EngineBot:
    for key in given:
        one_of("a bot option", key, SEARCH_OPTIONS + ENGINE_OPTIONS)
    given = {key: value for key, value in given.items() if value is not None}
    _, limits, lapses, _ = _SEARCHES[kind]
    # Beside the level's own, a limit could only make it think less. Time stays a mere cap on a level's effort.
    if given.keys() & (set(LIMITS) - {"time"} if "effort" in limits else LIMITS):
        limits = {}
    elif "depth" in limits and (idle := [key for key in ("search", "opponent") if given.get(key, "auto") != "auto"]):
        raise ArgumentError(f"{kind} does not search, so {idle[0]} needs a limit beside it, such as nodes=2000")
    untrained = {"depth": None, "nodes": UNTRAINED_NODES} if "depth" in limits else None
    if not given:
        return EngineBot(kind, limits, untrained, lapses)

    name = name_with(kind, given)
    if isinstance(given.get("weights"), str | os.PathLike):
        given["weights"] = Weights.load(given["weights"])
    bot = EngineBot(name, {**limits, **given}, None if "weights" in given else untrained, lapses)
    deal = Deal.new(getattr(given.get("weights"), "rules", "tablic"), seed=0)
    bot.check(deal.view(match_scores=(0,) * deal.rules.sides))
    return bot
