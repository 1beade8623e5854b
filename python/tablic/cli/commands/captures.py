"""`tablic captures`: what one card can take, and why."""

from __future__ import annotations

import argparse
from itertools import islice
from typing import Any, NamedTuple

from rich.console import Console
from rich.text import Text

import tablic
from tablic import Card, Move, Rules
from tablic.cli.flags import options
from tablic.cli.output import display
from tablic.protocol import json_lines
from tablic_core.errors import ArgumentError, IllegalMoveError
from tablic_core.notation.codes import BARE, CODE_TEXTS, SPECIAL, hide_guesses, rank_of
from tablic_core.notation.parser import card_text, parse_card, parse_lists, parse_move, read_cards
from tablic_core.rules.queries import capture_groups, card_points, check_move, clearing_bonus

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


class _Question(NamedTuple):
    card: Card
    table: tuple[Card, ...]
    rules: Rules
    guessed: tuple[Card, ...]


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
    question = _read_question(args)
    if args.take is not None:
        return _judge(question, args.take, args.json)
    # Among made-up suits, two captures that differ only in suit would look like the same one twice.
    distinct = args.distinct or not set(question.guessed).isdisjoint(question.table)
    moves, count = _ranked_captures(question, distinct)
    if args.json:
        _print_json(question, count=count, captures=[_capture_fields(question, move) for move in moves[: args.top]])
    else:
        _show_list(display.make_console(), question, moves[: args.top], count)
    return 0


def _read_question(args: argparse.Namespace) -> _Question:
    rules = options.rules_from(args)
    parse_card(args.card)  # Refuses a list.
    codes = read_cards(" ".join(args.table), "table")
    # A card that --take names in full tells the suit of a bare rank on the table.
    for code in read_cards(args.take or "", "--take"):
        if code < BARE and not SPECIAL >> code & 1 and code not in codes and BARE + rank_of(code) in codes:
            codes[codes.index(BARE + rank_of(code))] = code
    lists, guessed = parse_lists({"card": args.card, "table": [CODE_TEXTS[code] for code in codes]})
    table = tuple(Card.from_index(index) for index in sorted(lists["table"]))
    return _Question(Card.from_index(lists["card"][0]), table, rules, tablic.from_mask(guessed))


def _ranked_captures(question: _Question, distinct: bool) -> tuple[list[Move], int | None]:
    """The captures, best first, and their number. Of too many to count: the best, some others, and None."""
    card, table, rules, _ = question
    moves = list(islice(tablic.iter_captures(card, table, rules, distinct), _MOST_RANKED + 1))
    count = len(moves) if len(moves) <= _MOST_RANKED else None
    if count is None:
        best = tablic.Engine().policy_move(tablic.Position(hand=[card], table=table, rules=rules), "greedy", seed=0)
        moves = [best, *(move for move in moves if not (move.is_equivalent(best) if distinct else move == best))]
    table_mask = tablic.to_mask(table)

    def worth(move: Move) -> tuple[int, int, int]:
        taken = move.taken_mask
        points = card_points(rules, taken) + clearing_bonus(rules, card.index, taken, table_mask, 0)
        return -points, -taken.bit_count(), taken

    return sorted(moves, key=worth), count


def _judge(question: _Question, taken: str, as_json: bool) -> int:
    card, table, rules, guessed = question
    table_mask = tablic.to_mask(table)
    try:
        move = Move.from_masks(*parse_move(f"{card_text(card.index)} {taken}", table=table_mask))
        if not move.is_capture:
            raise ArgumentError("--take names no card")
        check_move(rules, card.index, move.taken_mask, table_mask)
    except IllegalMoveError as error:
        if as_json:
            _print_json(question, allowed=False, reason=str(error))
        else:
            reason = hide_guesses(str(error), tablic.to_mask(guessed))
            display.make_console().print(Text.assemble(("Not allowed: ", "bold red"), reason))
        return NOT_ALLOWED
    if as_json:
        _print_json(question, allowed=True, **_capture_fields(question, move))
    else:
        console = display.make_console()
        console.print(
            Text.assemble(("Allowed. ", "bold green"), display.move_in_words(move, rules, table, guessed=guessed))
        )
        console.print(Text.assemble("Groups: ", _groups_in_words(question, move)))
    return 0


def _show_list(console: Console, question: _Question, moves: list[Move], count: int | None) -> None:
    card, table, rules, guessed = question
    drawn_card, drawn_table = display.draw_card(card, guessed), display.draw_cards(table, guessed, "an empty table")
    if not moves:
        console.print(Text.assemble(drawn_card, " can take nothing from ", drawn_table, "."))
        return
    ways = f"over {_MOST_RANKED:,} ways" if count is None else display.plural(count, "way")
    console.print(Text.assemble(drawn_card, " can capture from ", drawn_table, f" in {ways}:"), end="\n\n")
    listing = display.plain_table(">#", "Groups", ">Cards", ">Points", ">Bonus")
    for place, move in enumerate(moves, start=1):
        points, bonus = display.move_points(move, rules, table)
        listing.add_row(
            str(place), _groups_in_words(question, move), str(len(move.taken) + 1), str(points), str(bonus or "")
        )
    console.print(listing)
    if count is None:
        console.print("\nThe first scores most, and the others are examples. --take checks any one.", style="dim")
    elif count > len(moves):
        console.print(f"... and {count - len(moves):,} more; --top N shows them.", style="dim")


def _groups_in_words(question: _Question, move: Move) -> Text:
    groups = display.draw_groups(move, question.rules, question.guessed)
    if display.sweeps_table(move, question.rules):
        groups.append(", the whole table")
    elif move.card.rank == "A":
        groups.append(f", with the played ace as {_ace_value(move, question.rules)}")
    return groups


def _ace_value(move: Move, rules: Rules) -> int:
    """What the played ace counts. It is 1 only where it takes aces that count 1, each on its own."""
    groups = capture_groups(rules, move.card.index, move.taken_mask)
    takes_low_ace = any(
        mask.bit_count() == 1 and tablic.from_mask(mask)[0].rank == "A" and not high for mask, high in groups
    )
    return 1 if takes_low_ace else 11


def _capture_fields(question: _Question, move: Move) -> dict[str, Any]:
    groups = capture_groups(question.rules, move.card.index, move.taken_mask)
    high_aces = sum(high for _, high in groups)
    if move.card.rank == "A" and _ace_value(move, question.rules) == 11:
        high_aces |= move.card.mask
    points, bonus = display.move_points(move, question.rules, question.table)
    return {
        "move": str(move),
        "groups": [_texts(tablic.from_mask(mask)) for mask, _ in groups],
        "aces_as_11": _texts(tablic.from_mask(high_aces)),
        "points": points,
        "bonus": bonus,
    }


def _print_json(question: _Question, **fields: Any) -> None:
    print(json_lines.dump(fields | ({"guessed": _texts(question.guessed)} if question.guessed else {})))


def _texts(cards: tuple[Card, ...]) -> list[str]:
    return [str(card) for card in cards]
