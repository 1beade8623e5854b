"""Measures how well the engine plays, and prints the tables of docs/strength.md.

python benchmarks/strength.py                    # every section
python benchmarks/strength.py time --scale 4     # one section, with four times the decks

Its limits are in nodes, so the figures are the same on any machine, however busy.
"""

from __future__ import annotations

import argparse
import itertools
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from pathlib import Path

from tablic import PRESETS, Deal, Match, Move, Position, Rules, analyse, arena, best_move, solve
from tablic._executors import open_executor, run_in_order
from tablic.arena._games import derive_seed
from tablic.arena._statistics import Ratio
from tablic.bots import LEVELS, make_bot

NODES_A_MILLISECOND = 4000
PLOT = Path(__file__).resolve().parent.parent / "docs" / "img" / "strength.png"
STAGES = (0, 7, 12, 19, 24, 31, 34)
CLOSE_SCORES = ((90, 95), (95, 90), (80, 90), (90, 80))


def engine(milliseconds: float, options: str = "") -> str:
    return f"engine:nodes={round(milliseconds * NODES_A_MILLISECOND)},{options}".rstrip(",")


class Bench:
    """The sections. Each prints its table a row at a time."""

    def __init__(self, args: argparse.Namespace, executor: Executor) -> None:
        self.args, self.executor = args, executor

    def decks(self, count: int) -> int:
        return max(2, round(count * self.args.scale))

    def duel(self, first: str, second: str, decks: int, rules: Rules | str = "tablic") -> arena.Estimate:
        report = arena.run(
            first, second, rules=rules, decks=self.decks(decks), seed=self.args.seed, executor=self.executor
        )
        if report.forfeits:
            raise SystemExit(f"{first} against {second}: {report.forfeits[0]}")
        return report.points

    def means(self, measure: Callable[..., Sequence[float]], decks: int, *arguments: object) -> list[arena.Estimate]:
        """The mean of each figure that `measure` gives for a deck's seed."""
        seeds = (derive_seed(measure.__name__, self.args.seed, number) for number in range(self.decks(decks)))
        rows = run_in_order(self.executor, measure, ((seed, *arguments) for seed in seeds))
        means = []
        for column in zip(*rows, strict=True):
            mean = Ratio()
            for figure in column:
                mean.add(figure, 1)
            means.append(mean.estimate())
        return means

    def time(self) -> None:
        """What each tenfold of time gains"""
        print_header("Time, ms", "Against", "Decks", "Points a deal")
        steps = {1: 1200, 10: 600, 100: 40}
        gains = []
        for milliseconds, decks in steps.items():
            gains += self.means(lead_by_rounds, decks, engine(milliseconds), engine(milliseconds / 10))
            print_row(milliseconds, f"{milliseconds / 10:g}", self.decks(decks), shown(gains[-1]))
        draw_plot([0.1, *steps], gains, self.args.plot)

    def exploit(self) -> None:
        """Players that know more than the engine at 1 ms"""
        print_header("Player", "Decks", "Points a deal")
        [lead] = self.means(lead_by_rounds, 300, engine(10, "opponent=engine"), engine(1))
        print_row("knows its style, and has 10 ms", self.decks(300), shown(lead))
        [lead] = self.means(lead_with_open_hands, 150)
        print_row("sees every hand, but not the stock's order", self.decks(150), shown(lead))

    def styles(self) -> None:
        """The lead at 1 ms over players of other styles, with and without working out the style"""
        print_header("Against", "Decks", '`"auto"`', '`"engine"`')
        for bot in ("random", "beginner", "club", f"{__file__}:keep_the_ends"):
            leads = (self.duel(engine(1, f"opponent={opponent}"), bot, 250) for opponent in ("auto", "engine"))
            print_row(bot.rpartition(":")[2], self.decks(250), *map(shown, leads))

    def presets(self) -> None:
        """The lead at 1 ms over greedy play, in every preset"""
        print_header("Rules", "2 players", "3 players", "4 players")
        for preset in PRESETS:
            variants = (Rules.preset(preset, players=players) for players in (2, 3, 4))
            print_row(f"`{preset}`", *(shown(self.duel(engine(1), "greedy", 200, rules)) for rules in variants))

    def levels(self) -> None:
        """Each level against the one below"""
        print_header("Level", "Against", "2 players", "3 players", "4 players")
        for weaker, stronger in itertools.pairwise(LEVELS):
            decks = 60 if stronger == LEVELS[-1] else 2000
            leads = (self.duel(stronger, weaker, decks, Rules.preset(players=players)) for players in (2, 3, 4))
            print_row(stronger, weaker, *map(shown, leads))

    def values(self) -> None:
        """The value that the search reports, less the lead that self-play then ends with"""
        print_header("Cards played", *STAGES)
        print_row("At 1 ms", *map(shown, self.means(value_errors, 1000)))
        print_row("The default search, less that", *map(shown, self.means(value_shifts, 30)))

    def matches(self) -> None:
        """Playing for the match against playing for points, from close scores"""
        print_header("Scores", "Pairs of matches", "Won, over half")
        [share] = self.means(match_share, 1200)
        scores = ", ".join(f"{ours}-{theirs}" for ours, theirs in CLOSE_SCORES)
        print_row(scores, self.decks(1200), f"{share.value - 0.5:+.1%} ± {share.high - share.value:.1%}")


SECTIONS = {
    section.__name__: section
    for section in (Bench.time, Bench.exploit, Bench.styles, Bench.presets, Bench.levels, Bench.values, Bench.matches)
}


def keep_the_ends(position: Position) -> Move:
    """A style outside the engine's family: takes the most cards, and lays whatever is nearest to a seven."""
    return max(position.legal_moves(distinct=True), key=lambda move: (len(move.taken), -abs(move.card.index - 26)))


def lead_by_rounds(seed: int, first: str, second: str) -> list[float]:
    """Both play each round from the same start and from both seats, and the evaluator or the solver judges the rest.

    That needs about half the decks of whole deals for the same interval.
    """
    bots, start, lead = [make_bot(spec, seed=seed) for spec in (first, second)], Deal.new(seed=seed), 0.0
    for end in (12, 24, 36):
        deals = [start.copy(), start.copy()]
        for seat, deal in enumerate(deals):
            while deal.ply < end:
                deal.play(bots[deal.turn != seat](deal.view()))
            lead += (solve(deal) if end == 36 else analyse(deal.view(), depth=1)).value * (-0.5 if seat else 0.5)
        start = deals[seed % 2]
    return [lead]


def lead_with_open_hands(seed: int) -> list[float]:
    """Cheats by reading the Deal, which is why it lives here and not in the package."""
    lead = 0
    for seat in (0, 1):
        deal = Deal.new(seed=seed)
        while not deal.is_over:
            known = {1 - seat: deal.hands[1 - seat]} if deal.turn == seat else None
            deal.play(best_move(deal.view().replace(known=known), nodes=NODES_A_MILLISECOND, seed=seed))
        lead += deal.scores[seat] - deal.scores[1 - seat]
    return [lead / 2]


def value_errors(seed: int) -> list[float]:
    """Over a deck and its twin with the hands exchanged, which cancels much of their luck."""
    deck, errors = Deal.new(seed=seed).deck, [0.0] * len(STAGES)
    assert deck is not None
    twin = [deck[place if place < 4 else place + (6 if (place - 4) % 12 < 6 else -6)] for place in range(len(deck))]
    for deal in (Deal.from_deck(deck), Deal.from_deck(twin)):
        values = {}
        while deal.ply < 36:
            analysis = analyse(deal.view(), nodes=NODES_A_MILLISECOND, seed=seed)
            values[deal.ply] = analysis.value
            deal.play(analysis.best)
        lead = solve(deal).value
        for stage, ply in enumerate(STAGES):
            errors[stage] += (values[ply] - (-lead if ply % 2 else lead)) / 2
    return errors


def value_shifts(seed: int) -> list[float]:
    deal, shifts = Deal.new(seed=seed), []
    while deal.ply <= STAGES[-1]:
        quick = analyse(deal.view(), nodes=NODES_A_MILLISECOND, seed=seed)
        if deal.ply in STAGES:
            shifts.append(analyse(deal.view(), nodes=100 * NODES_A_MILLISECOND, seed=seed).value - quick.value)
        deal.play(quick.best)
    return shifts


def match_share(seed: int) -> list[float]:
    wins = 0
    for side in (0, 1):
        match = Match.new(seed=seed, scores=CLOSE_SCORES[seed % len(CLOSE_SCORES)])
        while not match.is_over:
            objective = "match" if match.side_of(match.turn) == side else "points"
            match.play(best_move(match.view(), nodes=NODES_A_MILLISECOND // 2, seed=seed, objective=objective))
        wins += match.winner == side
    return [wins / 2]


def shown(estimate: arena.Estimate) -> str:
    return f"{estimate.value:+.2f} ± {estimate.high - estimate.value:.2f}"


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*titles: str) -> None:
    print_row(*titles)
    print("|" + "---|" * len(titles))


def draw_plot(times: Sequence[float], gains: Sequence[arena.Estimate], path: Path) -> None:
    from matplotlib.figure import Figure

    leads = [0, *itertools.accumulate(gain.value for gain in gains)]
    margins = [0, *(squares**0.5 for squares in itertools.accumulate((gain.high - gain.value) ** 2 for gain in gains))]
    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    axes.errorbar(times, leads, yerr=margins, marker="o", capsize=3)
    axes.axhline(0, color="grey", linewidth=0.8)
    axes.set_xscale("log")
    axes.set_xticks(times, [f"{milliseconds:g}" for milliseconds in times])
    axes.minorticks_off()
    axes.set_xlabel("Time a move, ms")
    axes.set_ylabel("Lead, points a deal")
    axes.set_title("The gains of each tenfold, added up from 0.1 ms (95% intervals)", fontsize="medium")
    axes.spines[["top", "right"]].set_visible(False)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=130)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"{', '.join(SECTIONS)} (default: all)")
    parser.add_argument("--scale", type=float, default=1, help="a factor on the number of decks (default: 1)")
    parser.add_argument("--seed", type=int, default=2026, help="of decks and bots (default: 2026)")
    parser.add_argument("--plot", type=Path, default=PLOT, metavar="FILE", help="default: docs/img/strength.png")
    parser.add_argument("--workers", type=int, metavar="N", help="local processes (default: one for each core)")
    args = parser.parse_args()
    if unknown := set(args.sections) - SECTIONS.keys():
        parser.error(f"unknown section: {', '.join(sorted(unknown))}")
    return args


def main() -> None:
    args = parse_arguments()
    print(f"Seed {args.seed}. Intervals are 95%, and a millisecond stands for {NODES_A_MILLISECOND:,} nodes.")
    with open_executor(args.workers) as executor:
        for name in args.sections or SECTIONS:
            start = time.perf_counter()
            print(f"\n## {SECTIONS[name].__doc__}\n")
            SECTIONS[name](Bench(args, executor))
            print(f"{name} took {time.perf_counter() - start:.0f} s", file=sys.stderr)


if __name__ == "__main__":
    main()
