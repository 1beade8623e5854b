"""A process that answers the server's requests, a line of base64 each, and ends when the server does."""

from __future__ import annotations

import base64
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import NoReturn

from tablic import preload
from tablic.protocol.commands import answer


def serve() -> NoReturn:
    """This thread only reads, so that it sees the end of the input even in the middle of a search."""
    searcher = ThreadPoolExecutor(1)
    searcher.submit(_reply, None)
    for line in sys.stdin.buffer:
        searcher.submit(_reply, base64.b64decode(line))
    os._exit(0)


def _reply(body: bytes | None) -> None:
    """With no `body`, an empty line says that the process is ready."""
    try:
        if body is None:
            preload()
        print("" if body is None else answer(body), flush=True)
    except BaseException:
        os._exit(1)
