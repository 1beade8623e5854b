"""The arena's results, for people."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence

from rich.console import Console

from tablic.arena import Comparison, Estimate, Report, SequentialTest
from tablic.arena._forfeits import worst_deal
from tablic.arena._report import describe_zero, ranked
from tablic.cli.output.console import plain_table
from tablic.cli.output.streams import safe
from tablic_core.notation.codes import counted

_REASONS_SHOWN = 5


def show_report(console: Console, report: Report) -> None:
    first, second = map(safe, report.names)
    console.print(f"{first} against {second}", style="bold")
    console.print(_setting([report]), end="\n\n")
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
    even = " Equal bots win a third." if report.rules.sides == 3 else ""
    console.print(f"Won {report.wins:,}, tied {report.ties:,}, lost {report.losses:,}.{even}")
    console.print("Time a move: {} against {}.".format(*map(duration, report.seconds_per_move)))
    if report.nodes_per_move != (None, None):
        searches = map(_search, report.nodes_per_move, report.depth_per_move)
        console.print("Search a move: {} against {}.".format(*searches))
    if report.test is not None:
        console.print(_verdict(report, report.test))
    _show_notes(console, [report])


def show_comparison(console: Console, comparison: Comparison) -> None:
    console.print(f"Lead over {safe(describe_zero(comparison))}, with 95% intervals", style="bold")
    console.print(_setting(comparison.reports), end="\n\n")
    table = plain_table("Bot", ">Points a deal", ">Elo", ">Time a move", ">Nodes", ">Depth")
    for name, points, elo, seconds, nodes, depth in ranked(comparison):
        search = ("-", "-") if nodes is None else (f"{nodes:,.0f}", f"{depth:.1f}")
        table.add_row(safe(name), with_margin(points, 2), with_margin(elo, 0), duration(seconds), *search)
    console.print(table)
    if comparison.reports[0].luck_gain is not None:
        console.print()
    _show_notes(console, comparison.reports)


def _setting(reports: Sequence[Report]) -> str:
    report, rules = reports[0], reports[0].rules
    variant = rules.name + (" with house rules" if rules.overrides.keys() - {"players"} else "")
    pairs = f" for each of {len(reports)} pairs" if len(reports) > 1 else ""
    return (
        f"{variant}, {rules.players} players, seed {report.seed}: {counted(report.decks, 'deck')} from every seat"
        f"{pairs}, {report.games * len(reports):,} {'matches' if report.matches else 'deals'}"
    )


def with_margin(estimate: Estimate, decimals: int) -> str:
    value, _, high = estimate
    return "unknown" if math.isnan(value) else f"{value:+.{decimals}f} ± {high - value:.{decimals}f}"


def duration(seconds: float) -> str:
    if math.isnan(seconds):
        return "unknown"
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.2f} s"


def _search(nodes: float | None, depth: float | None) -> str:
    return "none reported" if nodes is None else f"{nodes:,.0f} nodes at depth {depth:.1f}"


def _verdict(report: Report, test: SequentialTest) -> str:
    unit = "points a deal" if test.measure == "points" else "Elo"
    if report.verdict is None:
        return f"Sequential test: undecided between a lead of {test.low:+g} and {test.high:+g} {unit}; play more decks."
    accepted, rejected = (test.high, test.low) if report.verdict == "high" else (test.low, test.high)
    return f"Sequential test: stopped, for a lead of {accepted:+g} {unit} rather than {rejected:+g}."


def _show_notes(console: Console, reports: Sequence[Report]) -> None:
    if gains := [report.luck_gain for report in reports if report.luck_gain is not None]:
        span = " to ".join(dict.fromkeys(f"{gain:.1f}" for gain in (min(gains), max(gains))))
        console.print(f"With luck removed, the points are as precise as from {span} times the decks.")
    forfeits = [(deck, f"{report.names[bot]} {why}") for report in reports for deck, _, bot, why in report.forfeits]
    if not forfeits:
        return
    console.print()
    cost = f"each is a lost game, at {worst_deal(reports[0].rules)} points a deal"
    console.print(f"{counted(len(forfeits), 'forfeit')}: {cost}.", style="bold red")
    counts = Counter(reason for _, reason in forfeits)
    first_decks = {reason: deck for deck, reason in sorted(forfeits, reverse=True)}
    for reason, count in counts.most_common(_REASONS_SHOWN):
        again = f" and {count - 1:,} more" if count > 1 else ""
        console.print(safe(f"  deck {first_decks[reason]}{again}: {reason}"))
    if len(counts) > _REASONS_SHOWN:
        console.print(f"  ... and {counted(len(counts) - _REASONS_SHOWN, 'other reason')}, which --json lists")
