"""A child process that answers a line with a line, and is killed if it takes too long."""

from __future__ import annotations

import math
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from tablic.bots import _guard
from tablic.bots._base import BotError

MAX_LINE_BYTES = 1 << 20
_END_SECONDS = 1.0
_LONGEST_WAIT = 0.1  # Short waits let Ctrl-C through on Windows.
_BYTES_QUOTED = 200


def python_calling(function: Callable[[], object]) -> list[str]:
    """A command that runs `function` with our `sys.path`. Python's own would start with the current folder."""
    path, module = list(map(str, sys.path)), function.__module__
    return [
        sys.executable,
        "-c",
        f"import sys; sys.path[:] = {path!a}; import {module} as it; it.{function.__name__}()",
    ]


def apart() -> dict[str, Any]:
    """Keywords for a process that is spared Ctrl-C, and can be killed along with whatever it started."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


class Child:
    """A running command. Its standard error is passed on to ours, so that a bot's own messages are seen."""

    def __init__(
        self, command: str | Sequence[str], grace: float, environment: Mapping[str, str] | None = None
    ) -> None:
        """After the end of its input it has `grace` seconds to leave."""
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, **apart())
        self._guard = None
        if sys.platform != "win32":
            script = [sys.executable, "-I", "-S", _guard.__file__, str(self._process.pid)]
            # It holds the outputs open too, so that a bot can print as it saves after this process has died.
            outputs = [output.fileno() for output in (self._process.stdout, self._process.stderr) if output]
            self._guard = subprocess.Popen(
                script, bufsize=0, stdin=pipe, stdout=nowhere, stderr=nowhere, pass_fds=outputs, **apart()
            )
        self._grace = grace
        self._allow(grace)
        self._requests: SimpleQueue[bytes | None] = SimpleQueue()
        self._replies: SimpleQueue[bytes] = SimpleQueue()
        self._printed = b""
        self._has_answered = False
        self._messages = threading.Thread(target=self._pass_on_messages, daemon=True)
        self._messages.start()
        threading.Thread(target=self._carry_lines, daemon=True).start()

    def ask(self, line: bytes, timeout: float) -> bytes:
        """The reply to `line`. After any exception the child is of no more use, and must be killed."""
        self._allow(0)
        self._requests.put(line + b"\n")
        reply = self._reply_within(timeout)
        if not reply:
            fault = f"gave no answer within {timeout:g} s" if reply is None else self._describe_end()
            printed = "" if self._has_answered else " ".join(self._printed.decode(errors="replace").split())
            raise BotError(fault + (printed and f", after printing: {printed}"))
        if len(reply) > MAX_LINE_BYTES:
            raise BotError(f"answered with a line of over {MAX_LINE_BYTES:,} bytes")
        self._has_answered = True
        self._allow(self._grace)
        return reply

    def close(self) -> None:
        """End its input, give it time to leave, and kill what remains."""
        self._requests.put(None)
        try:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(self._grace)
        finally:
            self.kill()

    def kill(self) -> None:
        """End it at once, with whatever it started."""
        self._requests.put(None)
        if sys.platform == "win32":
            if self._process.poll() is None:
                subprocess.run(
                    ["taskkill", "/F", "/T", "/PID", str(self._process.pid)], capture_output=True, check=False
                )
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        if self._guard is not None:
            with self._guard:
                self._guard.kill()
        self._process.wait()
        self._messages.join(_END_SECONDS)

    def _reply_within(self, timeout: float) -> bytes | None:
        """Counts waits rather than reading the clock, so that a pause such as Ctrl-Z costs the bot only one of them."""
        waits = max(10, math.ceil(timeout / _LONGEST_WAIT))
        for _ in range(waits):
            with suppress(Empty):
                return self._replies.get(timeout=timeout / waits)
        return None

    def _allow(self, seconds: float) -> None:
        """Tell the guard how long the child may outlive this process."""
        if self._guard is not None and self._guard.stdin is not None:
            with suppress(BrokenPipeError):
                self._guard.stdin.write(b"%g\n" % seconds)

    def _carry_lines(self) -> None:
        """Both writing and reading can block for ever, and Windows cannot poll pipes: so a thread does them."""
        assert self._process.stdin is not None
        assert self._process.stdout is not None
        with self._process.stdout as output:
            with suppress(OSError), self._process.stdin as feed:
                while (line := self._requests.get()) is not None:
                    feed.write(line)
                    feed.flush()
                    self._replies.put(output.readline(MAX_LINE_BYTES + 1))
            self._replies.put(b"")
            while output.read(MAX_LINE_BYTES):  # A closed pipe would kill a bot that prints as it saves.
                pass

    def _pass_on_messages(self) -> None:
        assert self._process.stderr is not None
        with self._process.stderr as messages:
            while text := os.read(messages.fileno(), MAX_LINE_BYTES):
                self._printed = (self._printed + text)[-_BYTES_QUOTED:]
                with suppress(OSError):
                    os.write(2, text)

    def _describe_end(self) -> str:
        try:
            status = self._process.wait(_END_SECONDS)
        except subprocess.TimeoutExpired:
            return "closed its standard input or output"
        self._messages.join(_END_SECONDS)
        if status < 0:
            return f"was killed by signal {-status} ({signal.strsignal(-status)})"
        return f"exited with status {status}"
