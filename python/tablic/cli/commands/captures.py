"""`tablic captures`: what one card can take, and why."""

from __future__ import annotations

import argparse
from typing import Any

from rich.console import Console
from rich.text import Text

import tablic
from tablic import Card, Move
from tablic.cli.flags import options
from tablic.cli.output.cards import draw_card, draw_cards, draw_groups, move_in_words
from tablic.cli.output.console import make_console, plain_table
from tablic.game.step import Step
from tablic.protocol import json_lines
from tablic.protocol.replies import guess_fields, move_fields
from tablic.session.moves import legal_move, move_points, ranked_captures, reading_of
from tablic_core.errors import ArgumentError, IllegalMoveError
from tablic_core.notation.codes import BARE, CODE_TEXTS, SPECIAL, counted, rank_of
from tablic_core.notation.parser import parse_card, parse_lists, read_cards
from tablic_core.notation.words import unworded

DESCRIPTION = """\
List what a card can take from the table, most points first, with each capture's groups and what its aces count.
With --take, say whether one capture is allowed, and if not, why; the exit status is then 1."""

EXAMPLES = """\
tablic captures 9S "AH 3C 6D 8S"
tablic captures A A 10 --rules tablic-classic
tablic captures 10 "6 4 2 9" --take "6 4 2 9"
"""

NOT_ALLOWED = 1
# A table can allow billions of captures. Up to this many are counted and ranked.
_MOST_RANKED = 100_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's flags."""
    parser.add_argument("card", metavar="CARD", help="the card played")
    parser.add_argument("table", metavar="TABLE", nargs="+", help="the cards on the table")
    parser.add_argument("--take", metavar="CARDS", help="check the capture of just these cards")
    parser.add_argument(
        "--distinct", action="store_true", help="fold captures that differ only in suits that do not score"
    )
    parser.add_argument(
        "--top", type=options.whole(1, _MOST_RANKED), default=30, metavar="N", help="captures to show (default: 30)"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    options.add_rule_options(parser)


def run(args: argparse.Namespace) -> int:
    """List the captures, or judge the one in --take."""
    card, before = _read_cards(args)
    if args.take is not None:
        return _judge(card, before, args.take, args.json)
    # Among made-up suits, two captures that differ only in suit would look like the same one twice.
    distinct = args.distinct or not set(before.guessed).isdisjoint(before.table)
    moves, is_all = ranked_captures(card, before, distinct=distinct, most=_MOST_RANKED)
    count, moves = len(moves) if is_all else None, moves[: args.top]
    if args.json:
        _print_json(before, count=count, captures=[_capture_fields(move, before) for move in moves])
    else:
        _show_list(make_console(), card, before, moves, count)
    return 0


def _read_cards(args: argparse.Namespace) -> tuple[Card, Step]:
    rules = options.rules_from(args)
    parse_card(args.card)  # Refuses a list.
    codes = read_cards(" ".join(args.table), "table")
    # A card that --take names in full tells the suit of a bare rank on the table.
    for code in read_cards(unworded(args.take or ""), "--take"):
        if code < BARE and not (SPECIAL >> code) & 1 and code not in codes and BARE + rank_of(code) in codes:
            codes[codes.index(BARE + rank_of(code))] = code
    lists, guessed = parse_lists({"card": args.card, "table": [CODE_TEXTS[code] for code in codes]})
    table = tuple(Card.from_index(index) for index in sorted(lists["table"]))
    return Card.from_index(lists["card"][0]), Step(rules, 0, table, tablic.from_mask(guessed))


def _judge(card: Card, before: Step, taken: str, as_json: bool) -> int:
    try:
        move = legal_move(f"{card} {taken}", [card], before)
        if not move.is_capture:
            raise ArgumentError("--take names no card")
    except IllegalMoveError as error:
        if as_json:
            _print_json(before, allowed=False, reason=str(error))
        else:
            make_console().print(Text.assemble(("Not allowed: ", "bold red"), str(error)))
        return NOT_ALLOWED
    if as_json:
        _print_json(before, allowed=True, **_capture_fields(move, before))
    else:
        console = make_console()
        console.print(Text.assemble(("Allowed. ", "bold green"), move_in_words(move, before)))
        console.print(Text.assemble("Groups: ", _groups_in_words(move, before)))
    return 0


def _show_list(console: Console, card: Card, before: Step, moves: list[Move], count: int | None) -> None:
    table, guessed = before.table, before.guessed
    drawn_card, drawn_table = draw_card(card, guessed), draw_cards(table, guessed, "an empty table")
    if not moves:
        console.print(Text.assemble(drawn_card, " can take nothing from ", drawn_table, "."))
        return
    ways = f"over {_MOST_RANKED:,} ways" if count is None else counted(count, "way")
    console.print(Text.assemble(drawn_card, " can capture from ", drawn_table, f" in {ways}:"), end="\n\n")
    listing = plain_table(">#", "Groups", ">Cards", ">Points", ">Bonus")
    for place, move in enumerate(moves, start=1):
        points, bonus = move_points(move, before)
        listing.add_row(
            str(place), _groups_in_words(move, before), str(len(move.taken) + 1), str(points), str(bonus or "")
        )
    console.print(listing)
    if count is None:
        console.print("\nThe first scores most, and the others are examples. --take checks any one.", style="dim")
    elif count > len(moves):
        console.print(f"... and {count - len(moves):,} more; --top N shows them.", style="dim")


def _groups_in_words(move: Move, before: Step) -> Text:
    groups, reading = draw_groups(move, before), reading_of(move, before.rules)
    if reading.takes_table:
        groups.append(", the whole table")
    elif move.card in reading.values:
        groups.append(f", with the played ace as {reading.values[move.card]}")
    return groups


def _capture_fields(move: Move, before: Step) -> dict[str, Any]:
    """Unlike the protocol, this command keeps the bonus out of the points."""
    return move_fields(move, before) | {"points": move_points(move, before)[0]}


def _print_json(before: Step, **fields: Any) -> None:
    print(json_lines.dump(fields | guess_fields(before)))
