"""Answers requests in worker processes, so that any of them can be ended at the time cap, whatever it is doing."""

from __future__ import annotations

import base64
import subprocess
from contextlib import suppress
from typing import NamedTuple

import anyio
import anyio.to_thread

from tablic.bots._child import apart, python_calling
from tablic.protocol.request import Fields, flattened
from tablic.web import worker
from tablic_core.errors import TablicError

GRACE_SECONDS = 1
"""For what a request does around its search, so that one which asks for the whole cap gets its reply."""
MOST_WAIT_SECONDS = 5


class Caps(NamedTuple):
    """The most that one request may take, and the most requests at a time."""

    time: float
    nodes: int
    threads: int
    workers: int
    queue: int


class Refusal(Exception):
    """The server will not answer. `kind` is that of the protocol's errors."""

    def __init__(self, status: int, kind: str, message: str) -> None:
        super().__init__(message)
        self.status, self.kind = status, kind


class Workers:
    """A process starts when it is first needed, and stays for later requests."""

    def __init__(self, caps: Caps) -> None:
        self._caps = caps
        self._turns = anyio.CapacityLimiter(caps.workers)
        self._threads = anyio.CapacityLimiter(caps.workers)
        self._idle: list[subprocess.Popen[bytes]] = []
        self._admitted = 0

    def check(self, request: Fields) -> None:
        """Refuse a request that asks for more than a cap. Its other faults are for the protocol to name."""
        with suppress(TablicError):
            request = flattened(request)
        for key, flag in (("time", "time"), ("nodes", "nodes"), ("effort", "nodes"), ("threads", "threads")):
            asked, cap = request.get(key), getattr(self._caps, flag)
            if isinstance(asked, int | float) and asked > cap:
                raise Refusal(422, "limit", f"{key} may be at most {cap:,} on this server; see --max-{flag}")

    async def answer(self, body: bytes) -> bytes:
        """The protocol's reply. Cancelling this ends the work."""
        caps = self._caps
        if self._admitted >= caps.workers + caps.queue:
            raise Refusal(503, "busy", "the server's queue is full: try again soon")
        self._admitted += 1
        try:
            with anyio.move_on_after(MOST_WAIT_SECONDS) as waiting:
                async with self._turns:
                    waiting.deadline = float("inf")
                    return await self._run(body)
            raise Refusal(503, "busy", f"no worker was free within {MOST_WAIT_SECONDS} s: try again soon")
        finally:
            self._admitted -= 1

    async def _run(self, body: bytes) -> bytes:
        """Nothing is awaited outside the `try`, so a process is always idle, at work for a client, or ended."""
        self._idle = [process for process in self._idle if process.poll() is None]
        is_new, pipe = not self._idle, subprocess.PIPE
        if is_new:
            self._idle.append(subprocess.Popen(python_calling(worker.serve), stdin=pipe, stdout=pipe, **apart()))
        process = self._idle.pop()
        try:
            if is_new:
                await self._exchange(process, b"")
            with anyio.move_on_after(self._caps.time + GRACE_SECONDS):
                reply = await self._exchange(process, base64.b64encode(body) + b"\n")
                self._idle.append(process)
                return reply
            raise Refusal(422, "limit", f"the request took over this server's {self._caps.time:g} s; see --max-time")
        except BaseException:
            process.kill()
            process.wait()
            raise

    async def _exchange(self, process: subprocess.Popen[bytes], line: bytes) -> bytes:
        def exchange() -> bytes:
            assert process.stdin is not None
            assert process.stdout is not None
            with suppress(OSError):
                process.stdin.write(line)
                process.stdin.flush()
            return process.stdout.readline()

        if reply := await anyio.to_thread.run_sync(exchange, abandon_on_cancel=True, limiter=self._threads):
            return reply.rstrip()
        raise Refusal(500, "internal", "the process that had this request ended")
