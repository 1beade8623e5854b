"""Locks for what is written in Python. They exist only on free-threaded builds, and cost the others nothing."""

from __future__ import annotations

import sys
from _thread import RLock
from collections.abc import Callable, Iterator
from functools import wraps
from types import FunctionType
from typing import TYPE_CHECKING, Any, Generic, TypeVar

FREE_THREADED = "free-threading" in sys.version

_Item = TypeVar("_Item")
_LOCKED_SPECIAL_METHODS = ("__copy__", "__next__", "__reduce__", "__repr__")


class Locked:
    """Threads take turns in the public methods and properties of a direct subclass."""

    __slots__ = ("_lock",) if FREE_THREADED else ()

    if FREE_THREADED and not TYPE_CHECKING:

        def __new__(cls, /, *arguments: object, **keywords: object) -> Locked:
            self = super().__new__(cls)
            self._lock = RLock()
            return self

        def __init_subclass__(cls, **keywords: object) -> None:
            super().__init_subclass__(**keywords)
            for name, member in list(vars(cls).items()) if Locked in cls.__bases__ else ():
                if isinstance(member, property):
                    setattr(cls, name, member.getter(_holding_lock(member.fget)))
                elif isinstance(member, FunctionType) and (name[0] != "_" or name in _LOCKED_SPECIAL_METHODS):
                    setattr(cls, name, _holding_lock(member))


def _holding_lock(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def locked(self: Any, /, *arguments: object, **keywords: object) -> Any:
        with self._lock:
            return method(self, *arguments, **keywords)

    return locked


class _LockedIterator(Locked, Generic[_Item]):
    __slots__ = ("_items",)

    def __init__(self, items: Iterator[_Item]) -> None:
        self._items = items

    def __iter__(self) -> Iterator[_Item]:
        return self

    def __next__(self) -> _Item:
        return next(self._items)


def shareable(generator: Iterator[_Item]) -> Iterator[_Item]:
    """Without the GIL, a compiled generator would refuse a second thread that asks while it runs."""
    return _LockedIterator(generator) if FREE_THREADED else generator
