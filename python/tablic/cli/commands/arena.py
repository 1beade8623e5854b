"""`tablic arena`: measure one bot against another."""

from __future__ import annotations

import argparse
import json
import math
from collections import Counter
from contextlib import nullcontext

from rich.console import Console

from tablic import arena
from tablic._executors import open_executor
from tablic.arena._run import DEFAULT_DECKS, MAX_DECKS
from tablic.bots import LEVELS, describe_level
from tablic.bots._spec import DEFAULT_TIMEOUT
from tablic.cli.flags import options
from tablic.cli.flags.workers import add_worker_options
from tablic.cli.output import streams
from tablic.cli.output.console import make_console, plain_table, plural, progress
from tablic.cli.output.streams import safe

_BOT_FORMS = {
    "random, greedy": "the two simple policies",
    **{level: describe_level(level) for level in LEVELS},
    "engine:KEY=VALUE,...": "the search, with keywords of analyse or weights=FILE",
    "module:function": "a Python function from a Position to a move",
    "file.py:function": "the same, from a file",
    "run:COMMAND": "a program that speaks the protocol of `tablic engine`",
}

DESCRIPTION = (
    "Play two bots against each other, each deck from every seat, and report the first one's lead.\n\nbots:\n"
    + "\n".join(f"  {form:<22}{meaning}" for form, meaning in _BOT_FORMS.items())
)

EXAMPLES = """\
tablic arena expert greedy
tablic arena my_bot.py:choose club --players 4 --matches --decks 200
tablic arena engine:time=0.001 engine:time=0.001,search=minimax,evaluator=plain
tablic arena "run:./my-bot --fast" expert --stop-points 0 0.5 --results run.jsonl"""

_REASONS_SHOWN = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", metavar="FIRST", help="the bot that is measured")
    parser.add_argument("second", metavar="SECOND", help="its opponent")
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
    parser.add_argument("--json", action="store_true", help="print the report as one JSON object")
    add_worker_options(parser)
    options.add_rule_options(parser)


def run(args: argparse.Namespace) -> int:
    try:
        report = _play(args)
    except arena.Interrupted as interrupt:
        if interrupt.report.decks:
            _show(interrupt.report, args.json)
        advice = "the same command goes on from here" if args.results else "with --results FILE a run can be resumed"
        streams.report(f"after {interrupt.report.decks:,} of {plural(args.decks, 'deck')}; {advice}", "interrupted")
        raise
    _show(report, args.json)
    return 0


def _play(args: argparse.Namespace) -> arena.Report:
    rules, test = options.rules_from(args), _test_from(args)
    cluster = nullcontext() if args.scheduler is None else open_executor(scheduler=args.scheduler)
    with cluster as executor, progress("Playing", total=args.decks) as update:
        return arena.run(
            args.first,
            args.second,
            rules=rules,
            decks=args.decks,
            seed=args.seed,
            matches=args.matches,
            test=test,
            timeout=args.timeout,
            results=args.results,
            records=args.records,
            workers=args.workers,
            executor=executor,
            progress=lambda report: update(report.decks, _progress_note(report)),
        )


def _test_from(args: argparse.Namespace) -> arena.SequentialTest | None:
    for measure, leads in (("points", args.stop_points), ("elo", args.stop_elo)):
        if leads is not None:
            return arena.SequentialTest(leads[0], leads[1], measure)
    return None


def _progress_note(report: arena.Report) -> str:
    points = report.points
    notes = [f"{points.value:+.2f} ± {points.high - points.value:.2f} a deal"] if math.isfinite(points.high) else []
    if report.forfeits:
        notes.append(plural(len(report.forfeits), "forfeit"))
    return ", ".join(notes)


def _show(report: arena.Report, as_json: bool) -> None:
    if as_json:
        print(json.dumps(report.to_dict()))
        return
    console = make_console()
    first, second = map(safe, report.names)
    rules = report.rules
    variant = rules.name + (" with house rules" if rules.overrides.keys() - {"players"} else "")
    console.print(f"{first} against {second}", style="bold")
    console.print(
        f"{variant}, {rules.players} players, seed {report.seed}: {plural(report.decks, 'deck')} from every seat, "
        f"{report.games:,} {'matches' if report.matches else 'deals'}",
        end="\n\n",
    )
    table = plain_table("", ">First bot", ">95% interval")
    for label, (value, low, high), style in (
        ("Points a deal", report.points, "+.2f"),
        ("Win rate", report.win_rate, ".1%"),
        ("Elo", report.elo, "+.0f"),
    ):
        if math.isnan(value):
            table.add_row(label, "unknown")
        else:
            table.add_row(label, f"{value:{style}}", f"{low:{style}} to {high:{style}}")
    console.print(table)
    console.print()
    even = " Equal bots win a third." if rules.sides == 3 else ""
    console.print(f"Won {report.wins:,}, tied {report.ties:,}, lost {report.losses:,}.{even}")
    console.print("Time a move: {} against {}.".format(*map(_duration, report.seconds_per_move)))
    if report.test is not None:
        console.print(_verdict(report, report.test))
    if report.forfeits:
        _show_forfeits(console, report)


def _duration(seconds: float) -> str:
    if math.isnan(seconds):
        return "unknown"
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.2f} s"


def _verdict(report: arena.Report, test: arena.SequentialTest) -> str:
    unit = "points a deal" if test.measure == "points" else "Elo"
    if report.verdict is None:
        return f"Sequential test: undecided between a lead of {test.low:+g} and {test.high:+g} {unit}; play more decks."
    accepted, rejected = (test.high, test.low) if report.verdict == "high" else (test.low, test.high)
    return f"Sequential test: stopped, for a lead of {accepted:+g} {unit} rather than {rejected:+g}."


def _show_forfeits(console: Console, report: arena.Report) -> None:
    console.print()
    console.print(
        f"{plural(len(report.forfeits), 'forfeit')}: each is a lost game, and points a deal leave its deck out.",
        style="bold red",
    )
    counts = Counter((forfeit.bot, forfeit.reason) for forfeit in report.forfeits)
    first_decks = {(forfeit.bot, forfeit.reason): forfeit.deck for forfeit in reversed(report.forfeits)}
    for (bot, reason), count in counts.most_common(_REASONS_SHOWN):
        again = f" and {count - 1:,} more" if count > 1 else ""
        console.print(safe(f"  deck {first_decks[bot, reason]}{again}: {report.names[bot]} {reason}"))
    if len(counts) > _REASONS_SHOWN:
        console.print(f"  ... and {plural(len(counts) - _REASONS_SHOWN, 'other reason')}, which --json lists")
