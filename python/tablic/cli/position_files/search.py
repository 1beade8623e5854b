"""`tablic best FILE`: every position of a file, searched on all cores and answered in order."""

from __future__ import annotations

import argparse
import contextlib
import os
import stat
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from typing import IO, Any

import tablic
from tablic.cli.flags import options
from tablic.cli.output import streams
from tablic.cli.position_files import NO_POSITION, answers
from tablic.cli.position_files.ordered_map import map_in_order, usable_cores
from tablic.cli.position_files.rows import Row, read_rows
from tablic.protocol.request import read_request
from tablic_core.errors import ArgumentError, FormatError, TablicError


class _RowSearcher(threading.local):
    """Answers rows, with an engine for each thread that calls it."""

    def __init__(self, settings: Mapping[str, Any], defaults: Mapping[str, Any], write: answers.Writer) -> None:
        self._engine = tablic.Engine(**settings)
        self._defaults = defaults
        self._write = write

    def __call__(self, row: Row) -> tuple[Row, str]:
        if row.error is not None:
            return row, ""
        try:
            position, search = read_request(row.fields, self._defaults)
            return row, self._write(row, position, self._engine.analyse(position, **search))
        except TablicError as error:
            return row._replace(error=str(error)), ""


def answer_file(args: argparse.Namespace, defaults: Mapping[str, Any]) -> int:
    """Print an answer for each good row and a message for each bad one, and return the exit status."""
    write = answers.as_json if args.json else answers.as_csv if args.csv else answers.as_words
    settings = {"weights": options.weights_from(args), **options.given(args, ["hash_mb"])}
    searcher = _RowSearcher(settings, defaults, write)
    jobs = args.jobs or max(1, usable_cores() // defaults.get("threads", 1))
    path = "-" if args.file is None else args.file
    name = "standard input" if path == "-" else path
    answered = refused = 0
    with _opened(path) as stream, _progress(stream) as show_progress:
        rows = read_rows(stream, defaults, warn=lambda message: streams.report(f"{name}: {message}", "warning"))
        try:
            for row, text in map_in_order(searcher, rows, jobs):
                if row.error is None:
                    if args.csv and not answered:
                        print(answers.CSV_HEADER)
                    print(text, flush=True)
                    answered += 1
                else:
                    streams.report(f"{name}, {answers.place_of(row)}: {answers.inert(row.error)}")
                    refused += 1
                show_progress(row.line, answered)
        except FormatError as error:
            raise FormatError(f"{name}: {error}") from None
    if not answered and not refused:
        if args.file is None:
            raise ArgumentError(NO_POSITION)
        streams.report(f"{name} holds no positions", "warning")
    return 2 if refused else 0


def _opened(path: str) -> contextlib.AbstractContextManager[IO[bytes]]:
    """Unbuffered, since Python cannot close or exit past a buffer that another thread is waiting to fill."""
    if path == "-":
        return contextlib.nullcontext(getattr(sys.stdin.buffer, "raw", sys.stdin.buffer))
    return open(path, "rb", buffering=0)


@contextlib.contextmanager
def _progress(stream: IO[bytes]) -> Iterator[Callable[[int, int], None]]:
    """Yield a function of the last line done and the count of answers."""
    if not sys.stderr.isatty() or stream.isatty():
        yield lambda line, answered: None
        return

    from tablic.cli.output.console import plural, progress

    with progress("Searching", total=_count_lines(stream)) as update:
        yield lambda line, answered: update(line, plural(answered, "position"))


def _count_lines(stream: IO[bytes]) -> int | None:
    """About how many lines a regular file has left. None for a pipe, which can be read only once."""
    if not stat.S_ISREG(os.fstat(stream.fileno()).st_mode):
        return None
    start = stream.tell()
    lines = sum(max(chunk.count(b"\n"), chunk.count(b"\r")) for chunk in iter(lambda: stream.read(1 << 20), b""))
    stream.seek(start)
    return lines or None
