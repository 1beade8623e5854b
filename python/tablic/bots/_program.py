"""Bots that are other processes."""

from __future__ import annotations

import json
import shlex
import sys
import time
from abc import abstractmethod
from typing import Any

from tablic.bots._base import Answer, Bot, BotError, as_answer, is_count
from tablic.bots._child import Child
from tablic_core.cards import Move
from tablic_core.errors import ArgumentError, shown
from tablic_core.game.deal import Deal
from tablic_core.position.position import Position


class ProcessBot(Bot):
    """A bot in a child process that answers in JSON lines. The process is started afresh after it fails."""

    def __init__(self, name: str, timeout: float) -> None:
        super().__init__(name)
        self._timeout = timeout
        self._child: Child | None = None

    def __call__(self, position: Position) -> Move:
        return self.answer(position).move

    @abstractmethod
    def answer(self, position: Position, deal: Deal | None = None) -> Answer: ...

    def start(self) -> Child:
        """The running process. BotError here means that the bot cannot be started at all."""
        if self._child is None:
            self._child = self._launch()
        return self._child

    def close(self) -> None:
        child, self._child = self._child, None
        if child is not None:
            child.close()

    @abstractmethod
    def _launch(self) -> Child: ...

    def _ask(self, line: bytes, request_id: int | None = None) -> dict[str, Any]:
        child = self.start()
        try:
            reply = read_reply(child.ask(line, self._timeout))
            if reply.get("id", request_id) != request_id:
                raise BotError(f"answered request {request_id} with the id {shown(reply['id'])}")
        except BaseException:
            self._child = None
            child.kill()  # Otherwise a late line would be taken for the next answer.
            raise
        return reply

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_child": None}


def read_reply(line: bytes) -> dict[str, Any]:
    try:
        reply = json.loads(line)
    except (ValueError, RecursionError):
        reply = None
    if not isinstance(reply, dict):
        raise BotError(f"answered {shown(line.decode(errors='replace').strip())}, which is not a JSON object")
    return reply


class ProgramBot(ProcessBot):
    """An outside program that speaks the `tablic engine` protocol."""

    last_search: tuple[int, int] | None = None
    """The nodes and the depth of the move just made, if the reply gave them."""

    def __init__(self, name: str, command: str, timeout: float) -> None:
        super().__init__(name, timeout)
        if not command.strip():
            raise ArgumentError("the bot run: needs a command, as in run:./my-bot")
        try:
            self._command = command if sys.platform == "win32" else shlex.split(command)
        except ValueError as error:
            raise ArgumentError(f"cannot read the command {shown(command)}: {error}") from error
        self._requests = 0

    def answer(self, position: Position, deal: Deal | None = None) -> Answer:
        self._requests += 1
        # Every JSON library holds a 31-bit number exactly.
        request = {"id": self._requests, **position.to_dict(), "seed": self._random.getrandbits(31)}
        if deal is not None and deal.stock:  # in the order in which it will be dealt
            request["known"] = {**request["known"], "stock": " ".join(map(str, deal.stock))}
        start = time.perf_counter()
        reply = self._ask(json.dumps(request).encode(), self._requests)
        seconds = time.perf_counter() - start
        if reply.get("error") is not None:
            raise BotError(f"reported the error: {reply['error']}")
        answer, depth = as_answer(reply, position), reply.get("depth", 0)
        self.last_search = (answer.nodes, depth) if answer.nodes is not None and is_count(depth) else None
        return answer._replace(seconds=seconds)

    @property
    def words(self) -> list[str]:
        """The command's."""
        words = shlex.split(self._command, posix=False) if isinstance(self._command, str) else self._command
        return [word.strip('"') for word in words]

    def _launch(self) -> Child:
        try:
            return Child(self._command, self._timeout)
        except (OSError, ValueError) as error:
            raise BotError(f"cannot start {shown(self.name)}: {getattr(error, 'strerror', error)}") from error
