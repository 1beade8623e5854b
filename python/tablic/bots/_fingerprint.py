"""Telling whether a bot is still the same player, without running a user's code."""

from __future__ import annotations

import copy
import hashlib
import inspect
import os
import shutil
import sys
import tokenize
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from tablic.bots._base import Bot
from tablic.bots._builtin import EngineBot, PolicyBot
from tablic.bots._function import FunctionBot
from tablic.bots._program import ProgramBot
from tablic.bots._reach import SCRIPT_ENDINGS, Reach, module_files
from tablic_core.game.deal import Deal
from tablic_core.rules.rules import Rules
from tablic_core.search.engine import thread_engine
from tablic_core.search.levels import LEVELS
from tablic_core.weights.weights import weights_for

_PROBE_NODES = 2000
_PROBE_EFFORT = 300
_POLICY_DEALS = 10


class Fingerprint(NamedTuple):
    """Digests of what makes a player. Each is None or empty where it does not apply."""

    code: str | None
    """Its own file or lines."""
    imports: dict[str, str]
    """What that code leads to, by name."""
    engine: str | None


def fingerprint(bot: Bot, rules: Rules) -> Fingerprint:
    if isinstance(bot, PolicyBot):
        return Fingerprint(None, {}, _of_policy(bot, rules))
    if isinstance(bot, EngineBot):
        return Fingerprint(None, {}, _of_engine(rules))
    player = bot.function if isinstance(bot, FunctionBot) else bot
    if isinstance(player, ProgramBot):
        code, reach = _of_command(player.words)
    else:
        code, reach = _of_named_function(player) if isinstance(player, str) else _of_callable(player)
    by_name: dict[str, list[bytes]] = {file.name: [] for file in reach.files}
    for file in sorted(reach.files):
        by_name[file.name].append(file.read_bytes())
    if reach.values:
        by_name["a value or function that it uses"] = reach.values
    imports = {name: _digest(parts) for name, parts in sorted(by_name.items())}
    return Fingerprint(code, imports, _of_engine(rules) if reach.uses_engine else None)


def _of_policy(bot: PolicyBot, rules: Rules) -> str:
    """Its moves in some deals."""
    player = copy.deepcopy(bot)
    moves: list[str] = []
    player.reseed(0)
    for seed in range(_POLICY_DEALS):
        deal = Deal.new(rules, seed)
        while not deal.is_over:
            deal.play(player(deal.view()))
        moves += map(str, deal.history)
    return _digest(map(str.encode, moves))


@lru_cache(1)
def _of_engine(rules: Rules) -> str:
    """The levels' definitions, the weights, and the searches of one deal, which are the same in every build."""
    weights, deal = weights_for(rules), Deal.new(rules, 0)
    parts = [weights.to_bytes() if weights else b""]
    parts.append(repr([level[1:] for level in LEVELS.values()]).encode())
    while not deal.is_over:
        for search in ("minimax", "expectimax", "auto"):
            analysis = thread_engine().analyse(deal.view(), nodes=_PROBE_NODES, seed=0, search=search)
            parts.append(repr((analysis.best, analysis.value, analysis.nodes)).encode())
        parts.append(repr(thread_engine().analyse(deal.view(), effort=_PROBE_EFFORT, seed=0).nodes).encode())
        deal.play(analysis.best)
    return _digest(parts)


def _of_named_function(spec: str) -> tuple[str | None, Reach]:
    source = spec.rpartition(":")[0]
    if source.endswith(".py"):
        return _of_files([source], Reach(Path(source).resolve().parent))
    reach = Reach(Path.cwd(), source.partition(".")[0])
    reach.add_module(source)
    return _of_files(_main_files(source), reach)


def _of_command(words: Sequence[str]) -> tuple[str | None, Reach]:
    """The scripts that it names, or else the program."""
    scripts = [word for word in words if word.lower().endswith(SCRIPT_ENDINGS) and os.path.isfile(word)]
    module = words[words.index("-m") + 1] if "-m" in words[:-1] else ""
    reach = Reach(Path(scripts[0]).resolve().parent if scripts else Path.cwd(), module.partition(".")[0])
    reach.add_module(module)
    if reach.uses_engine:
        return None, reach
    for word in words[1:]:
        reach.add_named(word.rpartition("=")[2], Path())
    return _of_files([*scripts, *_main_files(module)] or [shutil.which(words[0]) or ""], reach)


def _of_callable(function: object) -> tuple[str | None, Reach]:
    """Its own lines alone, since the script around it changes whenever the run is given more decks."""
    reach, inner = Reach(Path.cwd()), getattr(function, "func", function)  # functools.partial
    reach.add_value(function, getattr(inner, "__module__", None))
    keywords = getattr(function, "keywords", {})
    plain = repr({key: value for key, value in keywords.items() if isinstance(value, float | int | str)}).encode()
    if inspect.isfunction(inner) and inner.__name__ == "<lambda>":  # Its line may hold the whole call.
        code = inner.__code__
        constants = [value for value in code.co_consts if isinstance(value, float | int | str)]
        return _digest([code.co_code, repr((code.co_names, constants)).encode(), plain]), reach
    try:
        source = inspect.getsource(inner if inspect.isroutine(inner) else type(inner))
    except (OSError, TypeError, SyntaxError, tokenize.TokenError):
        return None, reach
    return _digest([source.encode(), plain]), reach


def _main_files(module: str) -> list[str]:
    """A module's file, and a package's `__main__.py`."""
    found = module_files(f"{module}.__main__", [os.getcwd(), *sys.path])
    return list(found)[module.count(".") :]


def _of_files(names: Iterable[str], reach: Reach) -> tuple[str | None, Reach]:
    paths = [Path(name).resolve() for name in names if os.path.isfile(name) and os.access(name, os.R_OK)]
    for path in paths:
        reach.add_file(path)
    reach.files.difference_update(paths)
    return _digest(map(Path.read_bytes, paths)) if paths else None, reach


def _digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()[:16]
