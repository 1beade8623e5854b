"""The Python half of worker.js: answers a request, or names the weights to fetch first."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Any

from tablic import Engine
from tablic.protocol.commands import answer
from tablic_core.weights.weights import FOLDER, Weights, take_shipped_from

_FOLDER = Path(FOLDER)
_load = cache(Weights.load)
_engine = cache(Engine)


class _NotFetched(BaseException):
    """Not an Exception, which the protocol would turn into a reply."""


def reply_to(line: str) -> str:
    """The reply as JSON, or else the name of a file."""
    try:
        return answer(line, _engine())
    except _NotFetched as missing:
        return str(missing)


def add_weights(name: str, data: Any) -> None:
    """`data` is a Uint8Array, which is empty if the file is out of reach."""
    _FOLDER.mkdir(exist_ok=True)
    path = _FOLDER / name
    if not path.exists() or (data.length and not path.stat().st_size):
        path.write_bytes(data.to_bytes())
        _engine.cache_clear()  # It remembers that these weights were missing.


def _load_if_fetched(name: str) -> Weights | None:
    """Without its weights the engine plays on, as it does under rules that have none."""
    path = _FOLDER / f"{name}.weights"
    if not path.exists():
        raise _NotFetched(path.name)
    return _load(path) if path.stat().st_size else None


take_shipped_from(_load_if_fetched)
