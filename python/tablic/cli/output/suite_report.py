"""A suite's results, for people."""

from __future__ import annotations

from rich.console import Console

from tablic.cli.output.arena_report import duration, with_margin
from tablic.cli.output.console import command_line, plain_table
from tablic.cli.output.streams import safe
from tablic.suites import Benchmark, Figures, Score
from tablic_core.notation.codes import counted

_COLUMNS = ">Lost a move", ">Best", ">Wrong claims", ">Failed", ">Nodes", ">CPU time"


def show_benchmark(console: Console, benchmark: Benchmark, worst: int) -> None:
    """All bots, then each by stage, then each one's `worst` positions."""
    scores, first = benchmark.scores, benchmark.scores[0]
    positions = counted(first.overall.positions, "position")
    console.print(f"{safe(benchmark.suite)}: {positions}, with 95% intervals", style="bold", end="\n\n")
    table = plain_table("Bot", *_COLUMNS, *[">Against the first"] * (len(scores) > 1))
    for score in scores:
        difference = [] if score is first else [with_margin(score.minus(first), 3)]
        table.add_row(safe(score.bot), *_cells(score.overall), *difference)
    console.print(table)

    if len(first.stages) > 1:
        table = plain_table("Stage", "Bot", *_COLUMNS)
        for stage, figures in first.stages.items():
            for score in scores:
                label = f"{safe(stage)} ({figures.positions:,})" if score is first else ""
                table.add_row(label, safe(score.bot), *_cells(score.stages[stage]))
        console.print()
        console.print(table)
    for score in scores:
        _show_misses(console, score, worst)


def _cells(figures: Figures) -> list[str]:
    return [
        with_margin(figures.regret, 3).removeprefix("+"),
        f"{figures.best_rate.value:.1%}",
        f"{figures.wrong_claims:,} of {figures.exact_claims:,}" if figures.exact_claims else "-",
        f"{figures.failures:,}",
        "-" if figures.nodes_per_move is None else f"{figures.nodes_per_move:,.0f}",
        duration(figures.seconds_per_move),
    ]


def _show_misses(console: Console, score: Score, worst: int) -> None:
    if score.misses[:worst]:
        console.print()
        console.print(f"The worst of {safe(score.bot)}", style="bold")
    for miss in score.misses[:worst]:
        deed = miss.fault or f"played {miss.move}"
        console.print(safe(f"  {miss.problem.id}: {deed}, and lost {miss.loss:.2f} against {miss.best}"))
        console.print(f"  {command_line('best', '--position', miss.problem.position)}", soft_wrap=True)
