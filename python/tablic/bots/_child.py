"""A child process that answers a line with a line, and is killed if it takes too long."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from tablic.bots._base import BotError

MAX_LINE_BYTES = 1 << 20
_GRACE_SECONDS = 1.0


class Child:
    """A running command. Its standard error is ours, so that a bot's own messages are seen."""

    def __init__(self, command: str | Sequence[str], environment: Mapping[str, str] | None = None) -> None:
        # In a session or group of its own it is spared Ctrl-C, and can be killed along with whatever it started.
        apart: dict[str, Any] = {"start_new_session": True}
        if sys.platform == "win32":
            apart = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, **apart
        )
        self._requests: SimpleQueue[bytes | None] = SimpleQueue()
        self._replies: SimpleQueue[bytes] = SimpleQueue()
        self._waiting = False
        threading.Thread(target=self._carry_lines, daemon=True).start()

    def ask(self, line: bytes, timeout: float) -> bytes:
        """The reply to `line`. After any exception the child is of no more use, and must be closed."""
        self._waiting = True
        self._requests.put(line + b"\n")
        deadline = time.monotonic() + timeout
        while self._waiting:
            left = deadline - time.monotonic()
            if left <= 0:
                raise BotError(f"gave no answer within {timeout:g} s")
            with suppress(Empty):
                reply = self._replies.get(timeout=min(left, 0.1))  # Short waits let Ctrl-C through on Windows.
                self._waiting = False
        if not reply:
            raise BotError(self._describe_end())
        if len(reply) > MAX_LINE_BYTES:
            raise BotError(f"answered with a line of over {MAX_LINE_BYTES:,} bytes")
        return reply

    def close(self) -> None:
        """End its input, give it a moment to leave unless it is stuck, and kill what remains."""
        self._requests.put(None)
        if not self._waiting:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_GRACE_SECONDS)
        if sys.platform == "win32":
            if self._process.poll() is None:
                subprocess.run(
                    ["taskkill", "/F", "/T", "/PID", str(self._process.pid)], capture_output=True, check=False
                )
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()

    def _carry_lines(self) -> None:
        """Both writing and reading can block for ever, and Windows cannot poll pipes: so a thread does them."""
        assert self._process.stdin is not None
        assert self._process.stdout is not None
        with suppress(OSError), self._process.stdout as output, self._process.stdin as feed:
            while (line := self._requests.get()) is not None:
                feed.write(line)
                feed.flush()
                self._replies.put(output.readline(MAX_LINE_BYTES + 1))
        self._replies.put(b"")

    def _describe_end(self) -> str:
        try:
            status = self._process.wait(_GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            return "closed its standard input or output"
        if status < 0:
            return f"was killed by signal {-status} ({signal.strsignal(-status)})"
        return f"exited with status {status}"
