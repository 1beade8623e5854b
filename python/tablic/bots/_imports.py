"""Keeps apart the modules of bots that share a process, since two versions of one bot use the same names."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

import tablic_core

_LIBRARY_FOLDERS = [Path(file).resolve().parent for file in (os.__file__, tablic_core.__file__, Path(__file__).parent)]

_lock = threading.RLock()


def is_library(path: Path) -> bool:
    """Whether a file belongs to Python, to an installed package or to this one, rather than to a user."""
    return bool({"site-packages", "dist-packages"} & {*path.parts}) or any(map(path.is_relative_to, _LIBRARY_FOLDERS))


class OwnImports:
    """A bot's `sys.path`, which starts with its folder, and the modules that it has found on its own part of it."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._path = folder, [str(folder), *sys.path]
        self._names = {name.partition(".")[0] for name in os.listdir(folder)} - {"__main__"}
        self._modules: dict[str, ModuleType] = {}

    @contextmanager
    def in_place(self) -> Iterator[None]:
        """Swap them in. They keep their plain names, so that the bot's pickles open in other programs too."""
        with _lock:
            path, hidden = sys.path, self._take_namesakes()
            sys.path = self._path
            sys.modules.update(self._modules)
            known = set(sys.modules)
            try:
                yield
            finally:
                for name in sys.modules.keys() - known:
                    if (file := _users_file(name)) and self._is_own(file, path):
                        self._modules[name] = sys.modules[name]
                for name in self._modules:
                    sys.modules.pop(name, None)
                sys.modules.update(hidden)
                self._path, sys.path = sys.path, path

    def _take_namesakes(self) -> dict[str, ModuleType]:
        names = {name for name in sys.modules.keys() & self._names if _users_file(name)}
        names |= sys.modules.keys() & self._modules
        if not names:  # The usual case, which spares each move a pass over all modules.
            return {}
        return {name: sys.modules.pop(name) for name in list(sys.modules) if names & {name, name.partition(".")[0]}}

    def _is_own(self, file: Path, shared_path: list[str]) -> bool:
        folders = [self._folder, *(Path(entry).resolve() for entry in sys.path if entry not in shared_path)]
        return any(map(file.is_relative_to, folders))


def _users_file(name: str) -> Path | None:
    """The file of a loaded module, or the folder of a package without one, unless it is a library."""
    spec = getattr(sys.modules[name], "__spec__", None)
    place = spec and (spec.origin if spec.has_location else next(iter(spec.submodule_search_locations or ()), None))
    return None if not place or is_library(file := Path(place).resolve()) else file
