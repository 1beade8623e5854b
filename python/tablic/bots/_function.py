"""Bots that are Python callables."""

from __future__ import annotations

import importlib
import inspect
import os
import runpy
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from tablic.bots import _fingerprint
from tablic.bots._base import Bot, BotError, as_move, name_with
from tablic_core.cards import Move
from tablic_core.errors import shown
from tablic_core.position.position import Position

Chooser = Callable[..., Move | str]


class FunctionBot(Bot):
    """A callable, or the `module:function` that names one. A name is looked up when it is first needed."""

    _parameters: Mapping[str, Any] = {}  # for a bot that was pickled without any

    def __init__(self, function: Chooser | str, parameters: Mapping[str, Any]) -> None:
        """`parameters` go to the function as keywords, after the position."""
        super().__init__(name_with(function if isinstance(function, str) else _name_of(function), parameters))
        self._function, self._parameters = function, dict(parameters)
        if callable(function):
            self._check_parameters(function)

    def __call__(self, position: Position) -> Move:
        return as_move(self.load()(position, **self._parameters), position)

    def load(self) -> Chooser:
        """The callable itself."""
        if isinstance(self._function, str):
            self._function = self._check_parameters(_look_up(self._function))
        return self._function

    def fingerprint(self) -> str | None:
        """A digest of its code, if that can be found."""
        if isinstance(self._function, str):
            return _fingerprint.of_named_function(self._function)
        return _fingerprint.of_callable(self._function)

    def _check_parameters(self, function: Chooser) -> Chooser:
        """A misspelt one would otherwise forfeit every game."""
        if self._parameters:
            try:
                with suppress(ValueError):  # A compiled function may not tell its signature.
                    inspect.signature(function).bind(None, **self._parameters)
            except TypeError as error:
                raise BotError(f"cannot call {shown(self.name)}: {error}") from None
        return function


def _name_of(function: Chooser) -> str:
    named = getattr(function, "func", function)  # functools.partial
    return getattr(named, "__name__", type(named).__name__)


def _look_up(spec: str) -> Chooser:
    source, _, name = spec.rpartition(":")
    try:
        names = _run_file(Path(source)) if source.endswith(".py") else _import(source)
    except Exception as error:
        raise BotError(f"cannot load {shown(source)}: {type(error).__name__}: {error}") from error
    function: Chooser | None = names.get(name)
    if not callable(function):
        raise BotError(f"{shown(source)} has no function {shown(name)}")
    return function


def _import(module: str) -> dict[str, Any]:
    _allow_imports_from(os.getcwd())  # The `tablic` command, unlike `python`, does not look there by itself.
    return vars(importlib.import_module(module))


def _run_file(path: Path) -> dict[str, Any]:
    _allow_imports_from(str(path.resolve().parent))
    return runpy.run_path(str(path))


def _allow_imports_from(folder: str) -> None:
    if folder not in sys.path:
        sys.path.append(folder)
