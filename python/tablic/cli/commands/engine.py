"""`tablic engine`: the protocol on standard input and output."""

from __future__ import annotations

import argparse
import io
import sys
from contextlib import suppress
from typing import Any

from tablic.cli.flags import options
from tablic.cli.output.streams import is_closed_pipe
from tablic.cli.request_lines import RequestLines
from tablic.protocol.commands import answer
from tablic_core.errors import TablicError

DESCRIPTION = """\
Read one JSON object a line, and answer each with one line, until the input ends. For programs in any language.

A request has the keys that `tablic best` has as flags, and may have an "id", which is echoed, and a "command":
best (the default), analyse, explain, moves, check, stop or hello. The reply is {"best": ...} or {"error": ...}. The
commands start, play, view, score, record, review and follow run whole games; see docs/protocol.md. The flags below
are defaults for the requests."""

EXAMPLES = """\
echo '{"id": 1, "hand": "KS 9D 4C 2C 7H 5S", "table": "AH 3C 6D 8S"}' | tablic engine
echo '{"command": "hello"}' | tablic engine
tablic engine --rules tablanette --time 0.01 < requests.jsonl"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's flags."""
    options.add_search_options(parser)
    options.add_engine_options(parser)
    options.add_rule_options(parser)


def run(args: argparse.Namespace) -> int:
    """Answer requests until the input ends or nobody reads the replies."""
    rules = options.rules_from(args)  # Refuse bad flags now, and not in every reply.
    defaults = options.rule_flags(args) | options.search_from(args)
    engine = options.engine_from(args)
    with suppress(TablicError):  # Weights for other rules may yet suit the requests.
        engine.preload(rules)
    if sys.stdin.isatty():
        print('Type one JSON object a line, such as {"command": "hello"}. Ctrl-C ends.', file=sys.stderr)
    replies = sys.stdout.buffer
    # A buffer of its own, since Python cannot exit past that of stdin while another thread is waiting to fill it.
    unbuffered: Any = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
    lines = RequestLines(io.BufferedReader(unbuffered), engine.stop)
    try:
        for line in lines:
            replies.write(answer(line, engine, defaults).encode() + b"\n")
            replies.flush()
    except OSError as error:
        if not is_closed_pipe(error):  # A client that hangs up has simply finished.
            raise
    return 0
