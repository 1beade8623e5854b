"""Bots that are Python callables."""

from __future__ import annotations

import importlib
import importlib.util
import inspect
import sys
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from tablic.bots._base import Answer, Bot, BotError, as_answer, name_with
from tablic.bots._imports import OwnImports
from tablic_core.cards import Move
from tablic_core.errors import shown
from tablic_core.game.deal import Deal
from tablic_core.position.position import Position

Chooser = Callable[..., Move | str | Mapping[str, Any]]


class FunctionBot(Bot):
    """A callable, or the `module:function` that names one. A name is looked up when it is first needed."""

    _parameters: Mapping[str, Any] = {}  # for a bot that was pickled without any
    _loaded: Chooser | None = None
    _imports: OwnImports | None = None

    def __init__(self, function: Chooser | str, parameters: Mapping[str, Any]) -> None:
        """`parameters` go to the function as keywords, after the position."""
        super().__init__(name_with(function if isinstance(function, str) else _name_of(function), parameters))
        self._function, self._parameters = function, dict(parameters)
        if callable(function):
            self._check_parameters(function)

    def __call__(self, position: Position) -> Move:
        return self.answer(position).move

    def answer(self, position: Position, deal: Deal | None = None) -> Answer:
        function = self.load()
        opened = {"deal": deal} if deal is not None and _takes_deal(function) else {}
        with self._own_imports():
            return as_answer(function(position, **{**opened, **self._parameters}), position)

    def load(self, is_alone: bool = False) -> Chooser:
        """The callable itself. A bot that `is_alone` in its process need not keep its imports apart."""
        if not isinstance(self._function, str):
            return self._function
        if self._loaded is None:
            source, _, name = self._function.rpartition(":")
            try:
                module = self._load_module(source, is_alone)
            except Exception as error:
                raise BotError(f"cannot load {shown(source)}: {type(error).__name__}: {error}") from error
            if not callable(function := getattr(module, name, None)):
                raise BotError(f"{shown(source)} has no function {shown(name)}")
            self._loaded = self._check_parameters(function)
            if source.endswith(".py"):  # A copy of the bot must find the same file from any folder.
                self._function = f"{module.__file__}:{name}"
        return self._loaded

    @property
    def function(self) -> Chooser | str:
        """The callable, or its name."""
        return self._function

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_loaded": None, "_imports": None}

    def _load_module(self, source: str, is_alone: bool) -> ModuleType:
        file = Path(source).resolve() if source.endswith(".py") else None
        folder, package = file.parent if file else Path.cwd(), source.partition(".")[0]
        # The `tablic` command, unlike `python`, does not look in the current folder by itself.
        if file or (package not in sys.modules and PathFinder.find_spec(package, [str(folder)])):
            if is_alone:
                sys.path.insert(0, str(folder))
            else:
                self._imports = OwnImports(folder)
        with self._own_imports():
            return _run_file(file) if file else importlib.import_module(source)

    def _own_imports(self) -> AbstractContextManager[None]:
        return nullcontext() if self._imports is None else self._imports.in_place()

    def _check_parameters(self, function: Chooser) -> Chooser:
        """A misspelt one would otherwise forfeit every game."""
        if self._parameters:
            try:
                opened = {"deal": None} if _takes_deal(function) else {}
                with suppress(ValueError):
                    inspect.signature(function).bind(None, **{**opened, **self._parameters})
            except TypeError as error:
                raise BotError(f"cannot call {shown(self.name)}: {error}") from None
        return function


def _takes_deal(function: Chooser) -> bool:
    """After the position, whatever that is called."""
    with suppress(ValueError):  # A compiled function may not tell its signature.
        return "deal" in list(inspect.signature(function).parameters)[1:]
    return False


def _name_of(function: Chooser) -> str:
    named = getattr(function, "func", function)  # functools.partial
    return getattr(named, "__name__", type(named).__name__)


def _run_file(path: Path) -> ModuleType:
    """As a module of the file's name, by which pickle finds its classes. Unlike `import`, this reads no stale cache."""
    name = path.stem.replace(".", "_")
    while name in sys.modules:
        name += "_"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    return module
