"""`tablic solve`: the result of a deal under best play, with every card open."""

from __future__ import annotations

import argparse
import itertools
from collections.abc import Collection

from rich.text import Text

from tablic import Analysis, Bounds, Card, Deal, Engine, Move
from tablic.cli.flags import options
from tablic.cli.input_file import InputFile, add_encoding_option
from tablic.cli.output.cards import draw_cards, draw_choice, draw_move
from tablic.cli.output.console import make_console, plain_table, progress, show_labelled
from tablic.game.game import Game
from tablic.protocol import json_lines
from tablic.record.splitting import read_games
from tablic_core.errors import ArgumentError, FormatError, LimitReachedError
from tablic_core.notation.codes import counted
from tablic_core.notation.parser import MAX_TEXT
from tablic_core.position.history import PLIES
from tablic_core.search.limits import RANGES

DESCRIPTION = """\
Find the result of a deal when both sides see every hand and the order of the stock, and play best. From the first \
card that is the deal's par. Name the deal by a seed, or by a record that tells all its hands.

A whole deal for two takes seconds. So does a partnership's from 36 cards left, but from its first card it \
takes far longer."""

EXAMPLES = """\
tablic solve --seed 7 --hash-mb 128 --threads 2
tablic solve play-1.tablic --deal 2 --ply 24 --every-move
tablic solve --seed 7 --rules tablanette --time 60 --json"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add this command's flags."""
    add, count = parser.add_argument, options.whole(1, 10**9)
    add("file", nargs="?", metavar="FILE", help="a game record, or - for standard input")
    add_encoding_option(parser)
    add("--game", type=count, metavar="N", help="of the file, counting from 1 (default: 1)")
    add("--deal", type=count, metavar="N", help="of that game, counting from 1 (default: 1)")
    add("--ply", type=options.whole(0, PLIES - 1), metavar="N", help="start after so many of its moves (default: 0)")
    add("--seed", type=options.seed, metavar="N", help="in place of FILE: the deck of Deal.new(seed=N)")
    add("--moves", default="", metavar="MOVES", help='play these first, with no spaces inside one: "KS 9D:3C+6D"')
    add("--every-move", action="store_true", help="give the exact value of each move")
    add("--time", type=options.seconds, metavar="SECONDS", help="give up after so long (default: never)")
    add("--nodes", type=options.whole(*RANGES["nodes"]), metavar="N", help="give up after so many, on one thread")
    add("--threads", type=options.whole(*RANGES["threads"]), metavar="N", help="threads in the solve (default: 1)")
    add("--hash-mb", type=options.whole(1, 4096), metavar="N", help="megabytes of hash table (default: 16)")
    add("--json", action="store_true", help="print one JSON object")
    options.add_rule_options(parser)


def run(args: argparse.Namespace) -> int:
    """Solve the deal, and print its value and a line of best play."""
    deal, names, guessed = _seeded_deal(args) if args.file is None else _recorded_deal(args)
    for move in args.moves.replace(",", " ").split():
        deal.play(move)
    analysis = _solve(deal, args)
    with progress("Finding the line"):
        line = analysis.line
    if args.json:
        fields = analysis.to_dict(beliefs=False) | {"ply": deal.ply, "seat": deal.turn}
        print(json_lines.dump(fields | ({"guessed": [str(card) for card in guessed]} if guessed else {})))
    else:
        _show(deal, analysis, line, names, guessed, args.every_move)
    return 0


def _seeded_deal(args: argparse.Namespace) -> tuple[Deal, list[str], tuple[Card, ...]]:
    if args.seed is None:
        raise ArgumentError("name a record's FILE, or give --seed")
    for name in options.given(args, ("game", "deal", "ply", "encoding")):
        raise ArgumentError(f"{options.flag_of(name)} is for a FILE; --moves plays on from a seed")
    deal = Deal.new(options.rules_from(args), seed=args.seed)
    return deal, [f"Seat {seat}" for seat in range(deal.rules.players)], ()


def _recorded_deal(args: argparse.Namespace) -> tuple[Deal, list[str], tuple[Card, ...]]:
    """With it come the players' names by seat, and the cards whose suits are made up."""
    if args.seed is not None:
        raise ArgumentError("give a FILE or --seed, not both")
    game, number = _read_game(args), args.deal or 1
    if number > len(game.deals):
        raise ArgumentError(f"there is no deal {number}: the game has {counted(len(game.deals), 'deal')}")
    recorded = game.deals[number - 1]
    return recorded.open_deal(args.ply or 0), list(recorded.seating.in_deal_order(game.names)), recorded.guessed


def _read_game(args: argparse.Namespace) -> Game:
    rules, number = options.rules_from(args) if options.rule_flags(args) else None, args.game or 1
    count = 0
    with InputFile(args.file, args.encoding) as file:
        for count, game in enumerate(itertools.islice(read_games(file.lines(MAX_TEXT), rules), number), start=1):
            if count == number:
                if isinstance(game, FormatError):
                    raise game
                return game
    raise ArgumentError(f"there is no game {number}: the file holds {counted(count, 'game')}")


def _solve(deal: Deal, args: argparse.Namespace) -> Analysis:
    engine, proven = Engine(**options.given(args, ["hash_mb"])), ""
    with progress("Solving") as update:

        def report(bounds: Bounds) -> None:
            nonlocal proven
            proven = f"{bounds.lower:+}" + f" to {bounds.upper:+}" * (bounds.lower < bounds.upper)
            update(0, f"value {proven}" + f", {counted(bounds.moves_left, 'move')} to go" * (bounds.moves_left > 0))

        try:
            return engine.solve(deal, args.every_move, args.time, args.nodes, args.threads or 1, report)
        except LimitReachedError as error:
            raise LimitReachedError(f"{error}; its value is {proven}" if proven else str(error)) from None


def _show(
    deal: Deal, analysis: Analysis, line: tuple[Move, ...], names: list[str], guessed: Collection[Card], every: bool
) -> None:
    console = make_console()
    console.print(Text.assemble("Table: ", draw_cards(deal.table, guessed, "empty")))
    for name, hand in zip(names, deal.hands, strict=True):
        console.print(Text.assemble(f"{name}: ", draw_cards(hand, guessed)))
    side = " & ".join(names[deal.turn % 2 :: 2])
    console.print(Text.assemble(("\nValue: ", "bold green"), f"{analysis.value:+.0f} for {side}, at the deal's end"))
    show_labelled(console, Text("Best play: "), Text(" ").join(draw_move(move, guessed) for move in line))
    if every:
        table = plain_table("Move", ">Value")
        for scored in analysis.moves:
            table.add_row(draw_choice(scored.move, guessed), f"{scored.value:+.0f}")
        console.print("", table, "", sep="")
    cards, nodes = counted(analysis.depth, "card"), counted(analysis.nodes, "node")
    console.print(f"Solved {cards}: {nodes} in {analysis.elapsed:.3f} s.", style="dim")
