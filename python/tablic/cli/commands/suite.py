"""`tablic suite`: make a suite for `tablic bench`."""

from __future__ import annotations

import argparse
import os

from tablic import suites
from tablic.cli.flags import options
from tablic.cli.flags.workers import add_worker_options, cluster_from
from tablic.cli.output import streams
from tablic.cli.output.console import command_line, progress
from tablic.suites._build import MAX_POSITIONS, MAX_WORLDS, RECIPES
from tablic_core.checks import one_of
from tablic_core.rules.rules import Rules

DESCRIPTION = (
    "Make a suite of positions with known answers, for `tablic bench`. It is made as the shipped suite NAME was, but "
    "for the flags that you give. Rule flags change that suite's rules."
)

EXAMPLES = """\
tablic suite decisions rebuilt.jsonl
tablic suite decisions ours.jsonl --must-capture --positions 500
tablic suite open-18 ours.jsonl --rules tablanette"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add this command's flags."""
    parser.add_argument("name", metavar="NAME", help=", ".join(RECIPES))
    parser.add_argument("file", metavar="FILE", help="the new suite, in JSON Lines")
    parser.add_argument("--positions", type=options.whole(1, MAX_POSITIONS), metavar="N", help="how many")
    parser.add_argument("--worlds", type=options.whole(2, MAX_WORLDS), metavar="N", help="most playouts of one move")
    parser.add_argument("--seed", type=options.seed, default=0, metavar="N", help="of the positions (default: 0)")
    parser.add_argument("--weights", metavar="FILE", help="the evaluator that plays the moves out")
    add_worker_options(parser)
    options.add_rule_options(parser)


def run(args: argparse.Namespace) -> int:
    """Write the suite."""
    usual, flags = RECIPES[one_of("suite", args.name, RECIPES)], options.rule_flags(args)
    rules = Rules.preset(flags.pop("rules", usual.rules.name), **usual.rules.overrides | flags)
    settings = options.given(args, ("positions", "worlds", "seed", "workers"))
    settings |= {"rules": rules, "weights": options.weights_from(args)}
    try:
        with cluster_from(args) as executor, progress("Valuing", total=args.positions or usual.positions) as update:
            suites.build(args.name, args.file, executor=executor, progress=lambda done, _: update(done), **settings)
    except KeyboardInterrupt:
        if os.path.exists(args.file):
            streams.report(f"{args.file} holds the positions that were done", "interrupted")
        raise
    print(f"Done. To use it: {command_line('bench', args.file)}")
    return 0
