"""The JSON-lines protocol of `tablic engine`, as a function from a line to its reply. See docs/protocol.md."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from itertools import islice
from typing import Any, NamedTuple

import tablic
from tablic.protocol import json_lines
from tablic.protocol.replies import analysis_fields, guess_fields
from tablic.protocol.request import KEYWORDS, as_whole, read_request
from tablic_core import errors
from tablic_core.checks import one_of, whole_number
from tablic_core.errors import did_you_mean, shown
from tablic_core.search.engine import thread_engine

PROTOCOL_VERSION = 1
MAX_LISTED_MOVES = 1_000_000

_Fields = dict[str, Any]

# The kinds are part of the protocol, so they are spelled out and do not follow the names of the classes.
_ERROR_KINDS = (
    (errors.FormatError, "format"),
    (errors.AmbiguousError, "ambiguous"),
    (errors.NotationError, "notation"),
    (errors.RulesError, "rules"),
    (errors.PositionError, "position"),
    (errors.IllegalMoveError, "position"),
    (errors.TooManyMovesError, "too_many_moves"),
)


def answer(line: bytes | str, engine: tablic.Engine | None = None, defaults: Mapping[str, Any] | None = None) -> str:
    """The reply to one request, without a line end. Whatever is wrong with the line, the reply says so."""
    echo: _Fields = {}
    try:
        request = json_lines.read_object(_decoded(line))
        if "id" in request:
            echo["id"] = json_lines.checked_id(request.pop("id"))
        command = _command_of(request)
        return json_lines.dump(echo | command.run(request, engine or thread_engine(), defaults or {}))
    except errors.TablicError as error:
        kind = next((kind for cause, kind in _ERROR_KINDS if isinstance(error, cause)), "argument")
        return json_lines.dump(echo | {"error": str(error), "kind": kind})
    except Exception as error:  # A fault of ours must not take down a server's other games.
        return json_lines.dump(echo | {"error": f"internal error: {error!r}", "kind": "internal"})


def _decoded(line: bytes | str) -> str:
    if isinstance(line, bytes):
        json_lines.check_length(line)
        try:
            line = line.decode()
        except UnicodeDecodeError as error:
            raise errors.FormatError(f"not UTF-8 at byte {error.start + 1}") from None
    return line.removeprefix("\ufeff")


def _command_of(request: _Fields) -> _Command:
    """Take the command out of the request, and check that it knows every other key."""
    name = request.pop("command", None)
    name = "best" if name is None else one_of("command", name, _COMMANDS)
    command = _COMMANDS[name]
    if not request.keys() <= command.keys:
        key = next(key for key in request if key not in command.keys)
        hint = did_you_mean(key, sorted(command.keys), "see docs/protocol.md")
        raise errors.ArgumentError(f"{name} has no key {shown(key)}; {hint}")
    return command


def _hello(request: _Fields, engine: tablic.Engine, defaults: Mapping[str, Any]) -> _Fields:
    wanted = request.get("protocol")
    if wanted is not None and (wanted != PROTOCOL_VERSION or wanted is True):
        raise errors.ArgumentError(f"this engine speaks protocol {PROTOCOL_VERSION}, not {shown(wanted)}")
    return {"name": "tablic", "version": tablic.__version__, "protocol": PROTOCOL_VERSION, "commands": list(_COMMANDS)}


def _best(request: _Fields, engine: tablic.Engine, defaults: Mapping[str, Any]) -> _Fields:
    position, search = read_request(request, defaults)
    return {"best": str(engine.best_move(position, **search)), **guess_fields(position)}


def _analyse(request: _Fields, engine: tablic.Engine, defaults: Mapping[str, Any]) -> _Fields:
    line, beliefs = _take_switch(request, "line", True), _take_switch(request, "beliefs", True)
    position, search = read_request(request, defaults)
    return analysis_fields(engine.analyse(position, **search), line=line, beliefs=beliefs) | guess_fields(position)


def _moves(request: _Fields, engine: tablic.Engine, defaults: Mapping[str, Any]) -> _Fields:
    distinct, limit = _take_switch(request, "distinct", False), request.pop("limit", None)
    position, _ = read_request(request, defaults)
    if limit is None:
        try:
            moves = position.legal_moves(distinct)
        except errors.TooManyMovesError:
            raise errors.TooManyMovesError('there are over a million moves: ask for some with "limit"') from None
        limit = len(moves)
    else:
        limit = whole_number("limit", as_whole(limit), 1, MAX_LISTED_MOVES)
        moves = list(islice(position.iter_legal_moves(distinct), limit + 1))
    return {"moves": [str(move) for move in moves[:limit]], "complete": len(moves) <= limit, **guess_fields(position)}


def _take_switch(request: _Fields, key: str, default: bool) -> bool:
    value = request.pop(key, None)
    if not isinstance(value, bool | None):
        raise errors.ArgumentError(f"{key} must be true or false, not {shown(value)}")
    return default if value is None else value


class _Command(NamedTuple):
    run: Callable[[_Fields, tablic.Engine, Mapping[str, Any]], _Fields]
    keys: frozenset[str]


_COMMANDS = {
    "hello": _Command(_hello, frozenset({"protocol"})),
    "best": _Command(_best, KEYWORDS),
    "analyse": _Command(_analyse, KEYWORDS | {"line", "beliefs"}),
    "moves": _Command(_moves, KEYWORDS | {"distinct", "limit"}),
}
