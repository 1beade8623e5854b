"""Telling whether a bot's code has changed, without running it. What that code imports or reads is not covered."""

from __future__ import annotations

import hashlib
import inspect
import os
import shutil
import sys
import tokenize
from collections.abc import Iterable, Sequence
from importlib.machinery import PathFinder
from pathlib import Path

_SCRIPT_ENDINGS = (".py", ".pyz", ".js", ".mjs", ".cjs", ".ts", ".jar", ".dll", ".rb", ".pl", ".lua", ".php", ".sh")


def of_named_function(spec: str) -> str | None:
    source = spec.rpartition(":")[0]
    return _of_files([source] if source.endswith(".py") else _module_files(source))


def of_callable(function: object) -> str | None:
    """Its own lines alone, since the script around it changes whenever the run is given more decks."""
    keywords = getattr(function, "keywords", {})  # functools.partial
    plain = repr({key: value for key, value in keywords.items() if isinstance(value, float | int | str)}).encode()
    function = getattr(function, "func", function)
    if inspect.isfunction(function) and function.__name__ == "<lambda>":  # Its line may hold the whole call.
        code = function.__code__
        constants = [value for value in code.co_consts if isinstance(value, float | int | str)]
        return _digest([code.co_code, repr((code.co_names, constants)).encode(), plain])
    try:
        source = inspect.getsource(function if inspect.isroutine(function) else type(function))
    except (OSError, TypeError, SyntaxError, tokenize.TokenError):
        return None
    return _digest([source.encode(), plain])


def of_command(words: Sequence[str]) -> str | None:
    """The scripts that it names, or else the program. Another file may be a log, which changes as the bot plays."""
    scripts = [word for word in words if word.lower().endswith(_SCRIPT_ENDINGS)]
    if "-m" in words[:-1]:
        scripts += _module_files(words[words.index("-m") + 1])
    return _of_files(scripts) or _of_files([shutil.which(words[0]) or ""])


def _module_files(module: str) -> list[str]:
    """Unlike `importlib.util.find_spec`, this imports no package on the way."""
    folders, origin = [*sys.path, os.getcwd()], None
    for name in module.split("."):
        spec = PathFinder.find_spec(name, folders)
        if spec is None:
            return []
        folders, origin = list(spec.submodule_search_locations or ()), spec.origin
    return [origin or "", *(os.path.join(folder, "__main__.py") for folder in folders)]


def _of_files(names: Iterable[str]) -> str | None:
    contents = [Path(name).read_bytes() for name in names if os.path.isfile(name) and os.access(name, os.R_OK)]
    return _digest(contents) if contents else None


def _digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()[:16]
