"""Measures how well the engine plays, and prints the tables of docs/strength.md.

python benchmarks/strength.py                    # every section
python benchmarks/strength.py effort --scale 4   # one section, with four times the decks

No limit is by the clock, so the leads are the same on any machine. Only the times need a quiet one.
"""

from __future__ import annotations

import argparse
import itertools
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from functools import partial
from pathlib import Path

from tablic import PRESETS, Deal, Engine, Match, Move, Position, Rules, analyse, arena, best_move, solve
from tablic._executors import open_executor, run_in_order
from tablic.arena._games import derive_seed
from tablic.arena._statistics import Ratio
from tablic.bots import LEVELS

USUAL_EFFORT = 3000
DECKS_BY_EFFORT = {30: 3000, 200: 3000, 500: 3000, 1500: 2000, 5000: 1000, 20_000: 400}
PLOT = Path(__file__).resolve().parent.parent / "docs" / "img" / "strength.png"
STAGES = (0, 7, 12, 19, 24, 31, 34)
CLOSE_SCORES = ((90, 95), (95, 90), (80, 90), (90, 80))


def engine(options: str = "") -> str:
    return f"engine:effort={USUAL_EFFORT},{options}".rstrip(",")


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

    def effort(self) -> None:
        """The lead over the evaluator alone, and the mean time of a move"""
        print_header("Setting", "µs a move", "Decks", "Points a deal")
        settings = {"greedy": ("greedy", partial(Engine().policy_move, policy="greedy"), 3000)}
        settings["depth=1"] = "expert", partial(best_move, depth=1), 0
        for effort, decks in DECKS_BY_EFFORT.items():
            settings[f"effort={effort}"] = f"engine:effort={effort}", partial(best_move, effort=effort), decks
        points = []
        for name, (bot, choose, decks) in settings.items():
            lead = self.duel(bot, "expert", decks) if decks else None
            points.append((name, microseconds_a_move(choose), lead))
            print_row(f"`{name}`", f"{points[-1][1]:.3g}", decks and self.decks(decks), shown(lead) if lead else 0)
        draw_plot(points, self.args.plot)

    def styles(self) -> None:
        """The lead over players of other styles, with and without working out the style"""
        print_header("Against", "Decks", '`"auto"`', '`"engine"`')
        for bot in ("random", "beginner", "club", f"{__file__}:keep_the_ends"):
            leads = (self.duel(engine(f"opponent={opponent}"), bot, 250) for opponent in ("auto", "engine"))
            print_row(bot.rpartition(":")[2], self.decks(250), *map(shown, leads))

    def presets(self) -> None:
        """The lead over greedy play, in every preset"""
        print_header("Rules", "2 players", "3 players", "4 players")
        for preset in PRESETS:
            variants = (Rules.preset(preset, players=players) for players in (2, 3, 4))
            print_row(f"`{preset}`", *(shown(self.duel(engine(), "greedy", 200, rules)) for rules in variants))

    def levels(self) -> None:
        """Each level against the one below"""
        print_header("Level", "Against", "2 players", "3 players", "4 players")
        for weaker, stronger in itertools.pairwise(LEVELS):
            decks = 150 if stronger == LEVELS[-1] else 1000
            leads = (self.duel(stronger, weaker, decks, Rules.preset(players=players)) for players in (2, 3, 4))
            print_row(stronger, weaker, *map(shown, leads))

    def values(self) -> None:
        """The value that the search reports, less the lead that self-play then ends with"""
        print_header("Cards played", *STAGES)
        print_row("Points", *map(shown, self.means(value_errors, 400)))

    def matches(self) -> None:
        """Playing for the match against playing for points, from close scores"""
        print_header("Scores", "Pairs of matches", "Won, over half")
        [share] = self.means(match_share, 600)
        scores = ", ".join(f"{ours}-{theirs}" for ours, theirs in CLOSE_SCORES)
        print_row(scores, self.decks(600), f"{share.value - 0.5:+.1%} ± {share.high - share.value:.1%}")


SECTIONS = {
    section.__name__: section
    for section in (Bench.effort, Bench.styles, Bench.presets, Bench.levels, Bench.values, Bench.matches)
}


def keep_the_ends(position: Position) -> Move:
    """A style outside the engine's family: takes the most cards, and lays whatever is nearest to a seven."""
    return max(position.legal_moves(distinct=True), key=lambda move: (len(move.taken), -abs(move.card.index - 26)))


def microseconds_a_move(choose: Callable[[Position], Move]) -> float:
    """Called from Python in self-play, over at least 20 deals and a second."""
    seconds = deals = 0
    choose(Deal.new(seed=0).view())  # loads the weights
    while deals < 20 or seconds < 1:
        deal, deals = Deal.new(seed=deals), deals + 1
        while not deal.is_over:
            position, start = deal.view(), time.perf_counter()
            move = choose(position)
            seconds += time.perf_counter() - start
            deal.play(move)
    return 1e6 * seconds / deals / deal.ply


def value_errors(seed: int) -> list[float]:
    """Over a deck and its twin with the hands exchanged, which cancels much of their luck."""
    deck, errors = Deal.new(seed=seed).deck, [0.0] * len(STAGES)
    assert deck is not None
    twin = [deck[place if place < 4 else place + (6 if (place - 4) % 12 < 6 else -6)] for place in range(len(deck))]
    for deal in (Deal.from_deck(deck), Deal.from_deck(twin)):
        values = {}
        while deal.ply < 36:
            analysis = analyse(deal.view(), nodes=USUAL_EFFORT, seed=seed)
            values[deal.ply] = analysis.value
            deal.play(analysis.best)
        lead = solve(deal).value
        for stage, ply in enumerate(STAGES):
            errors[stage] += (values[ply] - (-lead if ply % 2 else lead)) / 2
    return errors


def match_share(seed: int) -> list[float]:
    wins = 0
    for side in (0, 1):
        match = Match.new(seed=seed, scores=CLOSE_SCORES[seed % len(CLOSE_SCORES)])
        while not match.is_over:
            objective = "match" if match.side_of(match.turn) == side else "points"
            match.play(best_move(match.view(), effort=USUAL_EFFORT // 2, seed=seed, objective=objective))
        wins += match.winner == side
    return [wins / 2]


def shown(estimate: arena.Estimate) -> str:
    return f"{estimate.value:+.2f} ± {estimate.high - estimate.value:.2f}"


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*titles: str) -> None:
    print_row(*titles)
    print("|" + "---|" * len(titles))


def draw_plot(points: Sequence[tuple[str, float, arena.Estimate | None]], path: Path) -> None:
    from matplotlib.figure import Figure

    names, times, estimates = zip(*points, strict=True)
    leads = [lead.value if lead else 0 for lead in estimates]
    margins = [lead.high - lead.value if lead else 0 for lead in estimates]
    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    axes.errorbar(times, leads, yerr=margins, marker="o", capsize=3)
    for name, place in zip(names, zip(times, leads, strict=True), strict=True):
        axes.annotate(name, place, xytext=(3, -13), textcoords="offset points", fontsize="x-small")
    axes.axhline(0, color="grey", linewidth=0.8)
    axes.set_xscale("log")
    axes.margins(0.12)
    axes.set_xlabel("Mean time a move, µs")
    axes.set_ylabel("Points a deal")
    axes.set_title("The lead over the evaluator alone (95% intervals)", fontsize="medium")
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
    print(f"Seed {args.seed}. Intervals are 95%, and the effort is {USUAL_EFFORT:,} unless another is named.")
    with open_executor(args.workers) as executor:
        for name in args.sections or SECTIONS:
            start = time.perf_counter()
            print(f"\n## {SECTIONS[name].__doc__}\n")
            SECTIONS[name](Bench(args, executor))
            print(f"{name} took {time.perf_counter() - start:.0f} s", file=sys.stderr)


if __name__ == "__main__":
    main()
