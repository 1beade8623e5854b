"""`tablic best FILE`: every position of a file, searched on all cores and answered in order."""

from __future__ import annotations

import argparse
import contextlib
import importlib
import os
import stat
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import IO, Any

import tablic
from tablic._rows.ordered_map import map_in_order, usable_cores
from tablic._rows.searcher import RowSearcher
from tablic.cli.flags import options
from tablic.cli.input_file import InputFile
from tablic.cli.output import streams
from tablic.cli.position_files import NO_POSITION, answers
from tablic.cli.position_files.rows import read_rows
from tablic.protocol.json_lines import MAX_LINE
from tablic_core.errors import ArgumentError
from tablic_core.notation.codes import counted
from tablic_core.search.forms import PLAIN_NOTE


def answer_file(args: argparse.Namespace, defaults: Mapping[str, Any]) -> int:
    """Print an answer for each good row and a message for each bad one, and return the exit status."""
    write = answers.as_json if args.json else answers.as_csv if args.csv else answers.as_words
    if write is answers.as_words:  # Left to a thread, this could find the memory gone, and fail as an ImportError.
        importlib.import_module("tablic.cli.output.analysis")
    settings = {"weights": options.weights_from(args), **options.given(args, ["hash_mb"])}
    searcher = RowSearcher(partial(tablic.Engine, **settings), defaults, write)
    jobs = args.jobs or max(1, usable_cores() // defaults.get("threads", 1))
    answered = refused = 0
    must_name_plain = args.csv  # The other forms say it in each answer.
    with (
        InputFile("-" if args.file is None else args.file, args.encoding) as file,
        _progress(file.stream) as show_progress,
    ):
        rows = read_rows(file.lines(MAX_LINE), defaults, file.warn, args.use_column, args.ignore_column)
        for row, text, fell_back in map_in_order(searcher, rows, jobs):
            if row.error is None:
                file.check_echo(str(row.id))
                if args.csv and not answered:
                    print(answers.CSV_HEADER)
                print(text, flush=True)
                answered += 1
                if fell_back and must_name_plain:
                    file.warn(f"{answers.place_of(row)}, and perhaps later ones: {PLAIN_NOTE}")
                    must_name_plain = False
            else:
                file.report(row.error, answers.place_of(row))
                refused += 1
            show_progress(row.line, answered)
    if not answered and not refused:
        if args.file is None:
            raise ArgumentError(NO_POSITION)
        streams.report(f"{file.name} holds no positions", "warning")
    return 2 if refused else 0


@contextlib.contextmanager
def _progress(stream: IO[bytes]) -> Iterator[Callable[[int, int], None]]:
    """Yield a function of the last line done and the count of answers."""
    if not sys.stderr.isatty() or stream.isatty():
        yield lambda line, answered: None
        return

    from tablic.cli.output.console import progress

    with progress("Searching", total=_count_lines(stream)) as update:
        yield lambda line, answered: update(line, counted(answered, "position"))


def _count_lines(stream: IO[bytes]) -> int | None:
    """About how many lines a regular file has left. None for a pipe, which can be read only once."""
    if not stat.S_ISREG(os.fstat(stream.fileno()).st_mode):
        return None
    start = stream.tell()
    lines = sum(max(chunk.count(b"\n"), chunk.count(b"\r")) for chunk in iter(lambda: stream.read(1 << 20), b""))
    stream.seek(start)
    return lines or None
