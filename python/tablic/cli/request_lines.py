"""The input of `tablic engine`, which is watched for a `stop` while a request is at work."""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import BinaryIO

from tablic.protocol.commands import is_stop
from tablic.protocol.json_lines import MAX_LINE

_TICK_SECONDS = 0.01
_MOST_READ_AHEAD = 1000


class RequestLines:
    """A second thread reads ahead only behind a slow request, so a quick one never pays for a change of threads."""

    def __init__(self, stream: BinaryIO, stop_search: Callable[[], object]) -> None:
        self._lines, self._stop_search = _lines(stream), stop_search
        self._ahead: deque[bytes | None] = deque()
        self._change, self._awake = threading.Condition(), threading.Event()
        self._is_watcher_reading = False
        self._at_work: object = None
        self._stop: bytes | None = None

    def __iter__(self) -> Iterator[bytes]:
        threading.Thread(target=self._watch, daemon=True).start()
        while (line := self._next()) is not None:
            self._at_work = object()
            if not self._awake.is_set():
                self._awake.set()
            yield line

    def _next(self) -> bytes | None:
        with self._change:
            self._at_work = None
            while self._is_watcher_reading and not self._ahead:
                self._change.wait()
            if self._ahead:
                if self._ahead[0] is self._stop:
                    self._stop = None
                return self._ahead.popleft()
        return next(self._lines, None)

    def _watch(self) -> None:
        while self._awake.wait():
            request = self._at_work
            time.sleep(_TICK_SECONDS)
            while self._read_behind(request):
                pass
            with self._change:
                if self._stop is not None:  # At every tick, since the search may not have begun.
                    self._stop_search()
                self._awake.clear()
                if self._at_work is not None:
                    self._awake.set()

    def _read_behind(self, request: object) -> bool:
        """Read a line if that request is still at work, and no stop or end of the input is waiting."""
        with self._change:
            is_slow = request is not None and request is self._at_work
            if not is_slow or self._stop or None in self._ahead or len(self._ahead) >= _MOST_READ_AHEAD:
                return False
            self._is_watcher_reading = True
        line = None
        with suppress(OSError):  # A broken input has ended.
            line = next(self._lines, None)
        with self._change:
            self._is_watcher_reading, self._stop = False, line if line and is_stop(line) else None
            self._ahead.append(line)
            self._change.notify()
        return True


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """Each line that is not blank. Of an overlong one, only enough to refuse it is ever held."""
    room = MAX_LINE + len(b"\r\n")
    while line := stream.readline(room):
        request = line.removesuffix(b"\n").removesuffix(b"\r")
        if request.strip() or len(request) > MAX_LINE:
            yield request
        while len(line) == room and not line.endswith(b"\n"):
            line = stream.readline(room)
