"""`tablic arena`: measure bots against each other."""

from __future__ import annotations

import argparse
import json
import math
import warnings
from pathlib import Path

from tablic import arena
from tablic.arena._plot import plot_format
from tablic.arena._run import DEFAULT_DECKS, MAX_DECKS
from tablic.arena._writing import check_writable
from tablic.bots._spec import DEFAULT_TIMEOUT
from tablic.cli.flags import options
from tablic.cli.flags.bots import BOT_FORMS, sweep_from
from tablic.cli.flags.workers import add_worker_options, cluster_from
from tablic.cli.output import streams
from tablic.cli.output.arena_report import show_comparison, show_report
from tablic.cli.output.console import make_console, progress
from tablic_core.errors import ArgumentError
from tablic_core.notation.codes import counted

DESCRIPTION = (
    "Play bots against each other, each deck from every seat. For two bots it reports the first one's lead, and for "
    f"more, or a sweep, a table of ratings.\n\n{BOT_FORMS}"
)

EXAMPLES = """\
tablic arena expert greedy
tablic arena expert club greedy beginner --plot ladder.png
tablic arena engine expert --sweep nodes=100,1000,10000 --decks 200
tablic arena my_bot.py:choose club --players 4 --matches --decks 200
tablic arena engine:time=0.001 engine:time=0.001,search=minimax,evaluator=plain
tablic arena "run:./my-bot --fast" expert --stop-points 0 0.5 --results run.jsonl"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", metavar="FIRST", help="the bot that is measured")
    parser.add_argument("others", metavar="OTHER", nargs="+", help="its opponent, or several bots to play every pair")
    parser.add_argument(
        "--sweep",
        action="append",
        metavar="KEY=VALUES",
        help="play the first bot against the others with each value of an option, such as nodes=100,1000",
    )
    parser.add_argument(
        "--decks",
        type=options.whole(1, MAX_DECKS),
        default=DEFAULT_DECKS,
        metavar="N",
        help=f"decks to play, each from every seat (default: {DEFAULT_DECKS})",
    )
    parser.add_argument("--matches", action="store_true", help="play whole matches, not single deals")
    parser.add_argument("--seed", type=options.seed, default=0, metavar="N", help="seed of decks and bots (default: 0)")
    parser.add_argument(
        "--timeout",
        type=options.seconds,
        default=DEFAULT_TIMEOUT,
        metavar="SECONDS",
        help=f"a function or program forfeits if a move takes longer (default: {DEFAULT_TIMEOUT:g})",
    )
    parser.add_argument(
        "--remove-luck", action="store_true", help="take the cards' luck out of the estimates; pays with slow bots"
    )
    stopping = parser.add_mutually_exclusive_group()
    for measure, unit in (("points", "points a deal"), ("elo", "Elo")):
        stopping.add_argument(
            f"--stop-{measure}",
            nargs=2,
            type=float,
            metavar=("LOW", "HIGH"),
            help=f"stop as soon as a lead of LOW {unit} can be told from HIGH",
        )
    parser.add_argument(
        "--results", metavar="FILE", help="keep each finished deck here, and go on from it if it exists"
    )
    parser.add_argument("--records", metavar="FOLDER", help="write each game's record here, for `tablic review`")
    parser.add_argument("--plot", metavar="FILE", help="draw the result in a .png, .svg or .pdf; needs the plot extra")
    parser.add_argument("--json", action="store_true", help="print the report as one JSON object")
    add_worker_options(parser)
    options.add_rule_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.plot is not None:
        plot_format(args.plot)
        check_writable(Path(args.plot))
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *where: streams.report(str(message), "warning")
            result = _play(args)
    except arena.Interrupted as interrupt:
        if interrupt.report.decks:
            _show(interrupt.report, args)
        advice = "the same command goes on from here" if args.results else "with --results FILE a run can be resumed"
        streams.report(f"after {interrupt.report.decks:,} of {counted(args.decks, 'deck')}; {advice}", "interrupted")
        raise
    _show(result, args)
    return 0


def _play(args: argparse.Namespace) -> arena.Report | arena.Comparison:
    names = "decks", "seed", "matches", "remove_luck", "timeout", "results", "records", "workers"
    settings = {name: getattr(args, name) for name in names}
    settings["rules"] = options.rules_from(args)
    test, sweep = _test_from(args), sweep_from(args)
    is_duel = sweep is None and len(args.others) == 1
    if test is not None and not is_duel:
        raise ArgumentError(f"--stop-{test.measure} tests one lead, so it needs just two bots and no sweep")
    with cluster_from(args) as executor, progress("Playing", total=args.decks) as update:
        settings |= {"executor": executor, "progress": lambda result: update(result.decks, _progress_note(result))}
        if is_duel:
            return arena.run(args.first, args.others[0], test=test, **settings)
        return arena.compare([args.first, *args.others], sweep=sweep, **settings)


def _test_from(args: argparse.Namespace) -> arena.SequentialTest | None:
    for measure, leads in (("points", args.stop_points), ("elo", args.stop_elo)):
        if leads is not None:
            return arena.SequentialTest(leads[0], leads[1], measure)
    return None


def _progress_note(result: arena.Report | arena.Comparison) -> str:
    notes = []
    if isinstance(result, arena.Report) and math.isfinite(result.points.high):
        notes.append(f"{result.points.value:+.2f} ± {result.points.high - result.points.value:.2f} a deal")
    reports = [result] if isinstance(result, arena.Report) else result.reports
    if forfeits := sum(len(report.forfeits) for report in reports):
        notes.append(counted(forfeits, "forfeit"))
    return ", ".join(notes)


def _show(result: arena.Report | arena.Comparison, args: argparse.Namespace) -> None:
    try:
        if args.json:
            print(json.dumps(result.to_dict()))
        elif isinstance(result, arena.Report):
            show_report(make_console(), result)
        else:
            show_comparison(make_console(), result)
    finally:  # A reader that leaves early, as `head` does, must not cost the plot.
        if args.plot is not None:
            result.plot(args.plot)
