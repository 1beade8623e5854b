"""Runs the application on uvicorn."""

from __future__ import annotations

import socket

import uvicorn
from starlette.types import ASGIApp


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Hanging up on the clients ends their searches, which would otherwise hold up Ctrl-C."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await super().shutdown(sockets)


def serve(app: ASGIApp, listener: socket.socket) -> None:
    """Serve until a signal ends it."""
    _Server(uvicorn.Config(app, lifespan="off", ws="none", log_level="error", server_header=False)).run([listener])
