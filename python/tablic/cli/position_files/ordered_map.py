"""An ordered map over threads, in constant memory.

The standard pools read all their input first, or wait at exit for a search that Ctrl-C should abandon.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Generator, Iterable
from queue import Empty, SimpleQueue
from typing import Generic, TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_TASKS_AHEAD_PER_WORKER = 8
# Windows delivers Ctrl-C only between waits.
_WAIT_SECONDS = 0.05


def usable_cores() -> int:
    """The cores that this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def map_in_order(
    function: Callable[[_Item], _Result], items: Iterable[_Item], workers: int
) -> Generator[_Result, None, None]:
    """Yield `function(item)` for each item as soon as it and all before it are done, even while `items` blocks."""
    pipeline = _Pipeline(function, workers)
    _start(lambda: pipeline.feed(items))
    try:
        while (slot := _wait_for(pipeline.slots)) is not None:
            result = _wait_for(slot)
            if isinstance(result, Exception):
                raise result
            pipeline.room.release()
            yield result
    finally:
        pipeline.abandoned = True
        pipeline.room.release()


class _Pipeline(Generic[_Item, _Result]):
    """Each item gets a slot for its outcome, and the slots wait in the items' order. None ends a queue."""

    def __init__(self, function: Callable[[_Item], _Result], workers: int) -> None:
        self._function = function
        self._workers = workers
        self._tasks: SimpleQueue[tuple[_Item, SimpleQueue[_Result | Exception]] | None] = SimpleQueue()
        self.slots: SimpleQueue[SimpleQueue[_Result | Exception] | None] = SimpleQueue()
        self.room = threading.Semaphore(workers * _TASKS_AHEAD_PER_WORKER)
        self.abandoned = False

    def feed(self, items: Iterable[_Item]) -> None:
        started = 0
        try:
            for item in items:
                self.room.acquire()
                if self.abandoned:
                    break
                if started < self._workers:
                    _start(self._work)
                    started += 1
                self._tasks.put((item, self._next_slot()))
        except Exception as error:
            self._next_slot().put(error)
        self.slots.put(None)
        for _ in range(started):
            self._tasks.put(None)

    def _next_slot(self) -> SimpleQueue[_Result | Exception]:
        slot: SimpleQueue[_Result | Exception] = SimpleQueue()
        self.slots.put(slot)
        return slot

    def _work(self) -> None:
        while (task := self._tasks.get()) is not None and not self.abandoned:
            item, slot = task
            try:
                slot.put(self._function(item))
            except Exception as error:
                slot.put(error)


def _start(target: Callable[[], None]) -> None:
    threading.Thread(target=target, daemon=True).start()


def _wait_for(source: SimpleQueue[_Item]) -> _Item:
    while True:
        try:
            return source.get(timeout=_WAIT_SECONDS)
        except Empty:
            continue
