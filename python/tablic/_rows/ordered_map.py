"""An ordered map over threads, in constant memory.

The standard pools read all their input first, or wait at exit for a search that Ctrl-C should abandon.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import TypeVar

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
    # Each item gets a slot for its outcome, and the slots wait in the items' order. None ends a queue.
    tasks: SimpleQueue[tuple[_Item, SimpleQueue[_Result | Exception]] | None] = SimpleQueue()
    slots: SimpleQueue[SimpleQueue[_Result | Exception] | Exception | None] = SimpleQueue()
    room, abandoned = threading.Semaphore(workers * _TASKS_AHEAD_PER_WORKER), threading.Event()

    def feed() -> None:
        try:
            for number, item in enumerate(items):
                room.acquire()
                if abandoned.is_set():
                    break
                if number < workers:
                    _start(work)
                slot: SimpleQueue[_Result | Exception] = SimpleQueue()
                slots.put(slot)
                tasks.put((item, slot))
        except Exception as error:
            slots.put(error)
        slots.put(None)
        for _ in range(workers):
            tasks.put(None)

    def work() -> None:
        while (task := tasks.get()) is not None and not abandoned.is_set():
            item, slot = task
            try:
                slot.put(function(item))
            except Exception as error:
                slot.put(error)

    _start(feed)
    try:
        while (slot := _wait_for(slots)) is not None:
            yield _wait_for(slot)
            room.release()
    finally:
        abandoned.set()
        room.release()


def _start(target: Callable[[], None]) -> None:
    try:
        threading.Thread(target=target, daemon=True).start()
    except RuntimeError as error:  # There is no room for its stack.
        raise MemoryError from error


def _wait_for(source: SimpleQueue[_Item | Exception]) -> _Item:
    while True:
        with suppress(Empty):
            if isinstance(outcome := source.get(timeout=_WAIT_SECONDS), Exception):
                raise outcome
            return outcome
