"""The modules that released pickles name, and where their contents are now. Add a row when such a module moves."""

from __future__ import annotations

import sys
from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import Any

_MOVED = {
    "analysis": "search.analysis",
    "batch_listing": "batch.movegen",
    "batch_results": "batch.results",
    "batch_search": "batch.search",
    "deal": "game.deal",
    "engine": "search.engine",
    "environment": "batch.environment",
    "move_builder": "batch.move_builder",
    "scored": "search.scored",
}


def forward_to(module: str) -> Callable[[str], Any]:
    """A module's `__getattr__` that finds names in `module`, which loads only then."""

    def find(name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(import_module(f"tablic_core.{module}"), name)

    return find


def keep_old_paths() -> None:
    """A module that became a folder is not in the table: the folder forwards for it."""
    for old, new in _MOVED.items():
        alias = sys.modules[f"tablic_core.{old}"] = ModuleType(f"tablic_core.{old}")
        vars(alias)["__getattr__"] = forward_to(new)
