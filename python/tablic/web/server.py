"""Runs the application on uvicorn."""

from __future__ import annotations

import socket
import time
from typing import Any

import uvicorn
from starlette.types import ASGIApp

_IDLE_SECONDS = 5


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config) -> None:
        super().__init__(config)
        self._idle_since: dict[tuple[Any, Any], float] = {}

    async def on_tick(self, counter: int) -> bool:
        """uvicorn's own timeout starts only after a reply, and any byte calls it off. This one waits for a request."""
        now = time.monotonic()
        connections: set[Any] = self.server_state.connections
        states = ((connection, connection.cycle) for connection in connections if _waits(connection))
        self._idle_since = {state: self._idle_since.get(state, now) for state in states}
        for (connection, _), since in self._idle_since.items():
            if now - since > _IDLE_SECONDS:
                connection.transport.abort()
        return await super().on_tick(counter)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Hanging up on the clients ends their searches, which would otherwise hold up Ctrl-C."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await super().shutdown(sockets)


def _waits(connection: Any) -> bool:
    """Whether it is the client's turn, to send a request or to take a reply."""
    return bool(connection.cycle is None or connection.cycle.response_complete or connection.flow.write_paused)


def serve(app: ASGIApp, listener: socket.socket) -> None:
    """Serve until a signal ends it."""
    config = uvicorn.Config(app, http="h11", lifespan="off", ws="none", log_level="error", server_header=False)
    _Server(config).run([listener])
