"""`tablic bench`: the points that bots lose on a suite, or with none the speed of a fixed set of searches."""

from __future__ import annotations

import argparse
import json
from pathlib import Path

from tablic import suites
from tablic.arena._plot import plot_format
from tablic.arena._writing import check_writable
from tablic.bots._spec import DEFAULT_TIMEOUT
from tablic.cli.flags import options
from tablic.cli.flags.bots import BOT_FORMS, sweep_from
from tablic.cli.flags.workers import add_worker_options, cluster_from
from tablic.cli.output.console import make_console, progress
from tablic.cli.output.suite_report import show_benchmark
from tablic.cli.signature import show_speed
from tablic.suites._format import read_problems
from tablic_core.errors import ArgumentError
from tablic_core.rules.rules import RULE_FIELDS
from tablic_core.search.limits import RANGES

DESCRIPTION = f"""\
With a SUITE, ask bots for their moves in positions with known answers, and print the points that they lose a move.
SUITE is a file, or one of {", ".join(suites.NAMES)}.

With none, run a fixed set of searches and print their speed. The signature is their node count: it is the same on
every machine and with any number of threads, and changes only when the search does.

{BOT_FORMS}
  solve:KEY=VALUE,...   for open positions, the solver, with time, nodes, threads or hash_mb"""

EXAMPLES = """\
tablic bench decisions --bot strong --bot my_bot.py:choose
tablic bench decisions --bot engine --bot engine:search=minimax --sweep nodes=100,1000 --plot loss.png
tablic bench open-24 --bot solve --stage hard
tablic bench --rules tablanette --threads 2 --json"""

_KEYWORDS = "stage", "positions", "seed", "timeout", "workers"
_FOR_A_SUITE = "bot", "sweep", "worst", "plot", "scheduler", *_KEYWORDS
_WORST = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add this command's flags."""
    parser.add_argument("suite", nargs="?", metavar="SUITE", help="a shipped suite, or a file from `tablic suite`")
    parser.add_argument("--json", action="store_true", help="print one JSON object; with a suite, one for each bot")
    add = parser.add_argument_group("with a suite").add_argument
    add("--bot", action="append", metavar="SPEC", help="once for each bot (default: strong, or solve if all is open)")
    add("--sweep", action="append", metavar="KEY=VALUES", help="run each bot with each value, such as nodes=100,1000")
    add("--stage", metavar="NAME", help='only this stage\'s positions, such as "round 3" or hard')
    add("--positions", type=options.whole(1, 10**9), metavar="N", help="only the first so many")
    add("--worst", type=options.whole(0, 10**9), metavar="N", help=f"positions to show a bot (default: {_WORST})")
    add("--seed", type=options.seed, metavar="N", help="seed of the bots (default: 0)")
    add("--timeout", type=options.seconds, metavar="SECONDS", help=f"for a function or program ({DEFAULT_TIMEOUT:g})")
    add("--plot", metavar="FILE", help="draw loss against time in a .png, .svg or .pdf; needs the plot extra")
    add_worker_options(parser)
    threads = options.whole(*RANGES["threads"])
    add = parser.add_argument_group("without a suite").add_argument
    add("--threads", type=threads, metavar="N", help="threads in one search (default: 1)")
    options.add_rule_options(parser)


def run(args: argparse.Namespace) -> int:
    """Measure, and print the figures."""
    if args.suite is None:
        for name in options.given(args, _FOR_A_SUITE):
            raise ArgumentError(f"{options.flag_of(name)} needs a suite, as in `tablic bench decisions`")
        show_speed(options.rules_from(args), args.threads or 1, args.json)
        return 0

    for name in options.given(args, ("threads", "rules", *RULE_FIELDS)):
        advice = "write --bot engine:threads=2" if name == "threads" else "`tablic suite` makes one for other rules"
        raise ArgumentError(f"{options.flag_of(name)} does not go with a suite: {advice}")
    if args.plot is not None:
        plot_format(args.plot)
        check_writable(Path(args.plot))
    bots = args.bot or ["strong" if next(read_problems(args.suite)).deal is None else "solve"]
    settings = options.given(args, _KEYWORDS)
    settings["sweep"] = sweep_from(args)
    with cluster_from(args) as executor, progress("Asking", total=1) as update:
        settings |= {"executor": executor, "progress": lambda done, total: update(done / total)}
        benchmark = suites.bench(args.suite, bots, **settings)
    worst = _WORST if args.worst is None else args.worst
    try:
        if args.json:
            print(*map(json.dumps, benchmark.to_dicts(worst)), sep="\n")
        else:
            show_benchmark(make_console(), benchmark, worst)
    finally:  # A reader that leaves early, as `head` does, must not cost the plot.
        if args.plot is not None:
            benchmark.plot(args.plot)
    return 0
