"""Measures how well the engine plays, and prints the tables of docs/strength.md. Run it on a quiet machine.

python benchmarks/strength.py                              # every section
python benchmarks/strength.py time --time-decks 2000       # one section, more precisely
"""

from __future__ import annotations

import argparse
import itertools
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from pathlib import Path

from tablic import Deal, Match, Move, Position, Rules, analyse, arena, best_move
from tablic._executors import open_executor, run_in_order
from tablic.arena._games import Deck, derive_seed, play_game
from tablic.arena._report import format_estimate
from tablic.arena._statistics import Ratio
from tablic.arena._tally import Tally
from tablic.bots import LEVELS, make_bot

ENGINE = "engine:time=0.001"
PLAIN_MINIMAX = "engine:time=0.001,search=minimax,evaluator=plain"
VARIANTS = (
    ("tablic", 2),
    ("tablic", 4),
    ("tablic-classic", 2),
    ("tablic-classic", 3),
    ("tablic-classic", 4),
    ("tablanette", 2),
    ("tablanette-classic", 2),
)
COLUMNS = ("Decks", "Points a deal", "Win rate", "Elo", "ms a move")
PLOT = Path(__file__).resolve().parent.parent / "docs" / "img" / "strength.png"
CALIBRATION_BINS = 5


class Bench:
    """The sections. Each prints its tables a row at a time."""

    def __init__(self, args: argparse.Namespace, executor: Executor) -> None:
        self.args = args
        self.executor = executor

    def duel(
        self, first: str, second: str, decks: int, rules: Rules | str = "tablic", matches: bool = False
    ) -> arena.Report:
        report = arena.run(
            first, second, rules=rules, decks=decks, seed=self.args.seed, matches=matches, executor=self.executor
        )
        if report.forfeits:
            raise SystemExit(f"{first} against {second}: {report.forfeits[0]}")
        return report

    def levels(self) -> None:
        """Each level against the one below"""
        rules = Rules.preset(self.args.level_rules, players=self.args.level_players)
        print_header("Level", "Against", *COLUMNS)
        for weaker, stronger in itertools.pairwise(("random", *LEVELS)):
            decks = self.args.master_decks if stronger == LEVELS[-1] else self.args.level_decks
            print_row(stronger, weaker, *figures(self.duel(stronger, weaker, decks, rules)))

    def presets(self) -> None:
        """Every preset and player count, at 1 ms a move"""
        print_header("Rules", "Players", "Against", *COLUMNS)
        for preset, players in VARIANTS:
            rules = Rules.preset(preset, players=players)
            for label, opponent, decks in (
                ("greedy", "greedy", self.args.greedy_decks),
                ("plain sampled minimax", PLAIN_MINIMAX, self.args.minimax_decks),
            ):
                print_row(f"`{preset}`", players, label, *figures(self.duel(ENGINE, opponent, decks, rules)))

    def time(self) -> None:
        """Time a move, against plain sampled minimax at 1 ms"""
        print_header("Limit, ms", *COLUMNS)
        leads = []
        for milliseconds in self.args.times:
            report = self.duel(f"engine:time={milliseconds / 1000:g}", PLAIN_MINIMAX, self.args.time_decks)
            print_row(f"{milliseconds:g}", *figures(report))
            leads.append(report.points)
        draw_plot(self.args.times, leads, self.args.time_decks, self.args.plot)

    def ceiling(self) -> None:
        """A player that sees every hand, against the engine"""
        print_header("Player", *COLUMNS)
        tally = Tally(("open hands", ENGINE), Rules.preset(), self.args.seed, matches=False)
        tasks = ((self.args.seed, number) for number in range(self.args.ceiling_decks))
        for deck in run_in_order(self.executor, play_with_open_hands, tasks):
            tally.add(deck)
        report = tally.report()
        if report.forfeits:
            raise SystemExit(f"open hands: {report.forfeits[0]}")
        print_row("sees every hand, but not the stock's order", *figures(report))

    def matches(self) -> None:
        """Whole matches: playing for the match against playing for points"""
        search = f"engine:nodes={self.args.match_nodes},objective="
        print_header("Objective", "Against", *COLUMNS)
        report = self.duel(search + "match", search + "points", self.args.match_decks, matches=True)
        print_row("match", "points", *figures(report))

        print("\nThe reported chance of winning, over one side's moves of matches in self-play:\n")
        print_header("Reported", "Matches", "Mean reported", "Really won")
        bins = [(Ratio(), Ratio()) for _ in range(CALIBRATION_BINS)]
        tasks = ((self.args.seed, number, self.args.match_nodes) for number in range(self.args.calibration_matches))
        for forecasts in run_in_order(self.executor, forecast_match, tasks):
            # The forecasts of one match share its outcome, so the match is the observation.
            for index, group in itertools.groupby(sorted(forecasts), key=lambda forecast: bin_of(forecast[0])):
                chances, outcomes = zip(*group, strict=True)
                reported, won = bins[index]
                reported.add(sum(chances), len(chances))
                won.add(sum(outcomes), len(outcomes))
        for index, (reported, won) in enumerate(bins):
            span = f"{index / CALIBRATION_BINS:.0%} to {(index + 1) / CALIBRATION_BINS:.0%}"
            print_row(span, won.decks, f"{reported.mean:.1%}", format_estimate(won.estimate_share(), ".1%"))


SECTIONS = {
    section.__name__: section for section in (Bench.levels, Bench.presets, Bench.time, Bench.ceiling, Bench.matches)
}


def open_hands_player(deal: Deal, seed: int) -> Callable[[Position], Move]:
    """Cheats by reading the Deal, which is why it lives here and not in the package."""

    def choose(position: Position) -> Move:
        others = {seat: hand for seat, hand in enumerate(deal.hands) if seat != deal.turn and hand}
        return best_move(position.replace(known=others), time=0.001, search="minimax", seed=derive_seed(seed, deal.ply))

    return choose


def play_with_open_hands(seed: int, number: int) -> Deck:
    games = []
    for side in (0, 1):
        deal = Deal.new(seed=derive_seed("deck", seed, number))
        player_seed = derive_seed("player", seed, number)
        players = [open_hands_player(deal, player_seed), make_bot(ENGINE, seed=player_seed)]
        games.append(play_game(deal, players[::-1] if side else players, side))
    return Deck(number, tuple(games))


def forecast_match(seed: int, number: int, nodes: int) -> list[tuple[float, bool]]:
    """For each move of side 0: its reported chance, and whether it went on to win. Side 1's would only mirror them."""
    match = Match.new(seed=derive_seed("calibration", seed, number))
    chances = []
    while not match.is_over:
        analysis = analyse(match.view(), nodes=nodes, seed=derive_seed(seed, number, len(chances)))
        assert analysis.win_chance is not None
        chances.append((analysis.win_chance, match.side_of(match.turn)))
        match.play(analysis.best)
    return [(chance, match.winner == 0) for chance, side in chances if side == 0]


def bin_of(chance: float) -> int:
    return min(int(chance * CALIBRATION_BINS), CALIBRATION_BINS - 1)


def figures(report: arena.Report) -> tuple[str, ...]:
    return (
        f"{report.decks:,}",
        f"{report.points.value:+.2f} ± {report.points.high - report.points.value:.2f}",
        format_estimate(report.win_rate, ".1%"),
        format_estimate(report.elo, "+.0f"),
        " / ".join(f"{seconds * 1000:.2g}" for seconds in report.seconds_per_move),
    )


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*titles: str) -> None:
    print_row(*titles)
    print("|" + "---|" * len(titles))


def draw_plot(times: Sequence[float], leads: Iterable[arena.Estimate], decks: int, path: Path) -> None:
    from matplotlib.figure import Figure

    values, margins = zip(*((lead.value, lead.high - lead.value) for lead in leads), strict=True)
    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    axes.errorbar(times, values, yerr=margins, marker="o", capsize=3)
    axes.axhline(0, color="grey", linewidth=0.8)
    axes.set_xscale("log")
    axes.set_xticks(times, [f"{milliseconds:g}" for milliseconds in times])
    axes.minorticks_off()
    axes.set_xlabel("Time a move, ms")
    axes.set_ylabel("Lead, points a deal")
    axes.set_title(f"Against plain sampled minimax at 1 ms ({decks:,} decks, 95% intervals)", fontsize="medium")
    axes.spines[["top", "right"]].set_visible(False)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=130)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"{', '.join(SECTIONS)} (default: all)")
    for flag, default, meaning in (
        ("--level-decks", 4000, "levels: decks for each step but the last"),
        ("--master-decks", 300, "levels: decks for the last step"),
        ("--level-players", 2, "levels: players"),
        ("--greedy-decks", 150, "presets: decks for each row against greedy"),
        ("--minimax-decks", 400, "presets: decks for each row against minimax"),
        ("--time-decks", 300, "time: decks for each limit"),
        ("--ceiling-decks", 250, "ceiling: decks"),
        ("--match-decks", 400, "matches: pairs of matches between the objectives"),
        ("--calibration-matches", 600, "matches: matches for the table of chances"),
        ("--match-nodes", 2000, "matches: nodes a move"),
        ("--seed", 2025, "seed of decks and bots"),
    ):
        parser.add_argument(flag, type=int, default=default, metavar="N", help=f"{meaning} (default: {default})")
    parser.add_argument("--level-rules", default="tablic", metavar="PRESET", help="levels: preset (default: tablic)")
    parser.add_argument("--times", type=float, nargs="+", default=[0.03, 0.1, 0.3, 1, 3, 10], metavar="MS")
    parser.add_argument("--plot", type=Path, default=PLOT, metavar="FILE", help="default: docs/img/strength.png")
    parser.add_argument("--workers", type=int, metavar="N", help="local processes (default: one for each core)")
    args = parser.parse_args()
    if unknown := set(args.sections) - SECTIONS.keys():
        parser.error(f"unknown section: {', '.join(sorted(unknown))}")
    return args


def main() -> None:
    args = parse_arguments()
    print(f"Seed {args.seed}. Intervals are 95%, and times a move are measured, the first player's first.")
    with open_executor(args.workers) as executor:
        for name in args.sections or SECTIONS:
            start = time.perf_counter()
            print(f"\n## {SECTIONS[name].__doc__}\n")
            SECTIONS[name](Bench(args, executor))
            print(f"{name} took {time.perf_counter() - start:.0f} s", file=sys.stderr)


if __name__ == "__main__":
    main()
