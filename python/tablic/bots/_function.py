"""Bots that are Python callables."""

from __future__ import annotations

import importlib
import os
import runpy
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tablic.bots._base import Bot, BotError, as_move
from tablic_core.cards import Move
from tablic_core.notation.parser import shown
from tablic_core.position.position import Position

Chooser = Callable[[Position], Move | str]


class FunctionBot(Bot):
    """A callable, or the `module:function` that names one. A name is looked up when it is first needed."""

    def __init__(self, function: Chooser | str) -> None:
        super().__init__(function if isinstance(function, str) else _name_of(function))
        self._function = function

    def __call__(self, position: Position) -> Move:
        return as_move(self.load()(position), position)

    def load(self) -> Chooser:
        """The callable itself."""
        if isinstance(self._function, str):
            self._function = _look_up(self._function)
        return self._function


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
