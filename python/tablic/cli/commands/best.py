"""`tablic best`: the best move in one position, or in each position of a file."""

from __future__ import annotations

import argparse
import os
import sys
from typing import Any

from tablic.cli.flags import options
from tablic.cli.input_file import add_encoding_option
from tablic.cli.position_files import NO_POSITION
from tablic.protocol import json_lines
from tablic.protocol.replies import analysis_fields
from tablic.protocol.request import STEERING, flattened, read_request
from tablic_core.errors import ArgumentError, shown
from tablic_core.position.position import POSITION_FIELDS

DESCRIPTION = """\
Find the best move, and say what each other move is worth. Only --hand and --table are needed; whatever else you know
makes the answer better. Write cards as KS, 10d, "dama pik" or just K.

FILE holds many positions, as CSV or JSON Lines. Its columns or keys are named like the flags, and the flags are
defaults for its rows."""

EXAMPLES = """\
tablic best --hand "KS 9D 4C 2C 7H 5S" --table "AH 3C 6D 8S"
tablic best --hand "K 9 4" --table "A 3 6 8" --match-scores "97 99" --time 1
tablic best --hand "J Q 5" --table "6 6" --rules tablanette --must-capture
tablic best positions.csv --json --nodes 20000 --seed 0"""

_POSITION_FLAGS = [keyword for keyword in POSITION_FIELDS if keyword != "rules"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's flags."""
    parser.add_argument("file", nargs="?", metavar="FILE", help="many positions; - is standard input")
    add_encoding_option(parser)
    for flag, meaning in (
        ("--use-column", "read a CSV column with an everyday name, such as time or moves, as the flag of that name"),
        ("--ignore-column", "pass over a column or key of FILE"),
    ):
        parser.add_argument(flag, action="append", default=[], metavar="NAME", help=f"{meaning}; may be repeated")
    position = parser.add_argument_group("position")
    for keyword in _POSITION_FLAGS:
        position.add_argument(options.flag_of(keyword), help=options.as_help(POSITION_FIELDS[keyword]))
    position.add_argument("--position", metavar="TEXT", help="a whole position, in its one-line form")

    output = parser.add_argument_group("output")
    form = output.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print one JSON object for each position")
    form.add_argument("--csv", action="store_true", help="print one CSV row for each position")
    output.add_argument(
        "--top", type=options.whole(1, 10**6), default=10, metavar="N", help="moves to show people (default: 10)"
    )
    output.add_argument(
        "--jobs", type=options.whole(1, 1024), metavar="N", help="rows of FILE to search at once (default: all cores)"
    )

    options.add_search_options(parser)
    steering = parser.add_argument_group("steering")
    for keyword, meaning in STEERING.items():
        steering.add_argument(options.flag_of(keyword), metavar="TEXT", help=meaning)
    options.add_engine_options(parser)
    options.add_rule_options(parser)


def run(args: argparse.Namespace) -> int:
    """Answer the position in the flags, or those in the file or on standard input."""
    options.rules_from(args)  # Refuse bad flags now, and not in every row.
    described = flattened(options.given(args, ("position", *_POSITION_FLAGS)))
    keywords = described | options.rule_flags(args) | options.search_from(args) | options.given(args, STEERING)
    if args.file is None:
        if described:
            return _answer_one(args, keywords)
        if sys.stdin.isatty():
            raise ArgumentError(NO_POSITION)

    elif described and args.file != "-" and not os.path.exists(args.file):
        raise ArgumentError(f"there is no file {shown(args.file)}; put quotes around a list of cards")

    from tablic.cli.position_files.search import answer_file

    return answer_file(args, keywords)


def _answer_one(args: argparse.Namespace, keywords: dict[str, Any]) -> int:
    position, search = read_request(keywords, {})
    analysis = options.engine_from(args).analyse(position, **search)
    if args.json:
        print(json_lines.dump(analysis_fields(position, analysis)))
    elif args.csv:
        from tablic._rows.columns import Row
        from tablic.cli.position_files import answers

        print(answers.CSV_HEADER, answers.as_csv(Row(0, {}), position, analysis), sep="\n")
    else:
        from tablic.cli.output.analysis import show_analysis
        from tablic.cli.output.console import make_console

        show_analysis(make_console(), position, analysis, args.top)
    return 0
