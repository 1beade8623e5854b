"""The protocol as a function from a line to its reply."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from typing import Any

import tablic
from tablic.protocol import json_lines
from tablic.protocol.request import Command, Context, Fields, check_keys, given
from tablic_core import errors
from tablic_core.checks import one_of
from tablic_core.errors import shown
from tablic_core.search.engine import thread_engine

PROTOCOL_VERSION = 1

# A module is imported when it is first asked, so that an engine that only searches starts quickly.
_MODULES = {
    **dict.fromkeys(("hello", "stop"), "commands"),
    **dict.fromkeys(("best", "analyse", "explain", "moves", "check"), "positions"),
    **dict.fromkeys(("start", "play", "view", "score", "record", "review"), "games"),
    "follow": "follow",
    **dict.fromkeys(("rules", "choices", "cards"), "choices"),
    **dict.fromkeys(("open", "replay", "judge"), "records"),
}

# The kinds are part of the protocol, so they are spelled out and do not follow the names of the classes.
_ERROR_KINDS = (
    (errors.FormatError, "format"),
    (errors.AmbiguousError, "ambiguous"),
    (errors.NotationError, "notation"),
    (errors.RulesError, "rules"),
    (errors.PositionError, "position"),
    (errors.IllegalMoveError, "position"),
    (errors.TooManyMovesError, "too_many_moves"),
    (errors.LimitReachedError, "stopped"),
)


def answer(line: bytes | str, engine: tablic.Engine | None = None, defaults: Mapping[str, Any] | None = None) -> str:
    """The reply to one request, without a line end. Whatever is wrong with the line, the reply says so."""
    echo: Fields = {}
    try:
        request = json_lines.read_object(_decoded(line))
        if "id" in request:
            echo["id"] = json_lines.checked_id(request.pop("id"))
        command = _command_of(request)
        context = Context(engine or thread_engine(), defaults or {})
        return json_lines.dump(echo | command.run(request, context))
    except errors.TablicError as error:
        kind = next((kind for cause, kind in _ERROR_KINDS if isinstance(error, cause)), "argument")
        data = given({"fields": error.fields or None, "line": error.line, "reason": error.reason})
        return json_lines.dump(echo | {"error": str(error), "kind": kind} | data | getattr(error, "reply_keys", {}))
    except Exception as error:  # A fault of ours must not take down a server's other games.
        return json_lines.dump(echo | {"error": f"internal error: {error!r}", "kind": "internal"})


def is_stop(line: bytes) -> bool:
    """Whether a line is a sound `stop` request, which a transport must act on out of turn."""
    try:
        request = json_lines.read_object(_decoded(line))
    except errors.TablicError:
        return False
    return request.get("command") == "stop" and request.keys() <= {"command", "id"}


def _decoded(line: bytes | str) -> str:
    if isinstance(line, bytes):
        json_lines.check_length(line)
        try:
            line = line.decode()
        except UnicodeDecodeError as error:
            raise errors.FormatError(f"not UTF-8 at byte {error.start + 1}") from None
    return line.removeprefix("\ufeff")


def _command_of(request: Fields) -> Command:
    """Take the command out of the request, and check that it knows every other key."""
    name = request.pop("command", None)
    name = "best" if name is None else one_of("command", name, _MODULES)
    command = _command_named(name)
    check_keys(name, request, command.keys)
    return command


@cache
def _command_named(name: str) -> Command:
    command: Command = import_module(f"tablic.protocol.{_MODULES[name]}").COMMANDS[name]
    return command


def _hello(request: Fields, context: Context) -> Fields:
    wanted = request.get("protocol")
    if wanted is not None and (wanted != PROTOCOL_VERSION or wanted is True):
        raise errors.ArgumentError(f"this engine speaks protocol {PROTOCOL_VERSION}, not {shown(wanted)}")
    return {"name": "tablic", "version": tablic.__version__, "protocol": PROTOCOL_VERSION, "commands": list(_MODULES)}


COMMANDS = {"hello": Command(_hello, {"protocol"}), "stop": Command(lambda request, context: {}, set())}
