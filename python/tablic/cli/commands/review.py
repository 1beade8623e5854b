"""`tablic review`: the moves of a recorded game that lost value."""

from __future__ import annotations

import argparse
import itertools
import json

from rich.console import Console
from rich.text import Text

from tablic import Engine
from tablic._review import DEFAULT_MIN_COST, DEFAULT_NODES, MAX_NODES, Mistake, Reasons, Review, reasons_of, review
from tablic.cli.flags import options
from tablic.cli.input_file import InputFile, add_encoding_option
from tablic.cli.output import table_view
from tablic.cli.output.analysis import certainty, note_plain_rules, percent
from tablic.cli.output.cards import draw_cards, move_in_words
from tablic.cli.output.console import make_console, plain_table, progress, show_labelled
from tablic.game.game import Game
from tablic.game.labels import read_player
from tablic.protocol.replies import mistake_fields
from tablic.record.splitting import read_games
from tablic_core.errors import ArgumentError, FormatError, TablicError, shown
from tablic_core.notation.codes import counted
from tablic_core.notation.parser import MAX_TEXT
from tablic_core.search.limits import RANGES

DESCRIPTION = """\
List each move of a recorded game that lost value, the costliest first, with the better move. A move is judged \
only on what its player could see, and is listed only if its cost stands clear of the sampling error.

`play`, `advise` and `arena` write records, and one can be written by hand. \
A record names its own rules; rule flags are for one that leaves them out."""
EXAMPLES = """\
tablic review play-1.tablic
tablic review games.tablic --game 3 --player Ana --min-cost 1
tablic review play-1.tablic --player all --json"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the flags of `review`."""
    parser.add_argument("file", metavar="FILE", help="a game record, or - for standard input")
    add_encoding_option(parser)
    add = parser.add_argument
    add("--player", metavar="WHO", help="a name, a number from 1, or all (default: you, in a game of yours; else all)")
    add("--game", type=options.whole(1, 10**9), metavar="N", help="only this game of the file, counting from 1")
    add(
        "--min-cost",
        type=_points,
        default=DEFAULT_MIN_COST,
        metavar="POINTS",
        help="pass over smaller losses (default: %(default)s)",
    )
    add(
        "--nodes",
        type=options.whole(1, MAX_NODES),
        default=DEFAULT_NODES,
        metavar="N",
        help="nodes for the first look at each move; more find smaller mistakes (default: %(default)s)",
    )
    add(
        "--threads",
        type=options.whole(*RANGES["threads"]),
        default=1,
        metavar="N",
        help="threads in one search (default: 1)",
    )
    add("--seed", type=options.seed, default=0, metavar="N", help="seed of the sampling (default: 0)")
    add("--json", action="store_true", help="print one JSON object for each mistake")
    options.add_rule_options(parser)
    options.add_engine_options(parser)


def run(args: argparse.Namespace) -> int:
    """Review each game of the file in turn. A bad one is reported, and the others are still reviewed."""
    engine, rules = options.engine_from(args), options.rules_from(args) if options.rule_flags(args) else None
    number = status = 0
    with InputFile(args.file, args.encoding) as file:
        for number, game in enumerate(itertools.islice(read_games(file.lines(MAX_TEXT), rules), args.game), start=1):
            if args.game not in (None, number):
                continue
            try:
                if isinstance(game, FormatError):
                    raise game
                players = _players(args.player, game)
            except TablicError as error:
                file.report(str(error), "" if error is game else f"game {number}")
                status = 2
            else:
                file.check_echo("".join(game.names))
                _review_game(args, engine, number, game, players)
    if number < (args.game or 0):
        raise ArgumentError(f"there is no game {args.game}: the file holds {counted(number, 'game')}")
    return status


def _review_game(args: argparse.Namespace, engine: Engine, number: int, game: Game, players: list[int] | None) -> None:
    with progress(f"Reviewing game {number}", total=1) as update:
        found = review(
            game,
            players=players,
            engine=engine,
            progress=lambda done, total: update(done / total),
            **options.given(args, ("min_cost", "nodes", "seed", "threads")),
        )
    found = found._replace(mistakes=tuple(sorted(found.mistakes, key=lambda mistake: -mistake.cost)))
    if args.json:
        for mistake in found.mistakes:
            place = {"game": number, "deal": mistake.deal + 1, "move": mistake.ply + 1, "player": mistake.player + 1}
            fields = mistake_fields(mistake, engine)
            print(json.dumps(place | {"name": game.names[mistake.player]} | fields), flush=True)
    else:
        _show_review(make_console(), engine, number, game, found)


def _points(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        raise argparse.ArgumentTypeError(f"it must be a number of points, such as 0.5, not {shown(text)}") from None


def _players(who: str | None, game: Game) -> list[int] | None:
    if who is None:
        own = game.script.notes.get("you")
        return [player for player in range(len(game.names)) if own == str(player + 1)] or None
    return None if who.lower() == "all" else [read_player(who, game.names)]


def _show_review(console: Console, engine: Engine, number: int, game: Game, found: Review) -> None:
    sides = zip(table_view.side_names(game), game.scores, strict=True)
    score = ", ".join(f"{name} {total}" for name, total in sides) + ("" if game.is_over else " (unfinished)")
    console.print(Text.assemble((f"Game {number}: {score}", "bold"), (f"  {game.rules}", "dim")), end="\n\n")
    for mistake in found.mistakes:
        _show_mistake(console, game, mistake, reasons_of(mistake, engine))
    table = plain_table("Player", ">Moves judged", ">Mistakes", ">Points lost")
    for player, name in enumerate(game.names):
        costs = [max(mistake.cost, 0) for mistake in found.mistakes if mistake.player == player]
        if found.judged[player]:
            table.add_row(name, str(found.judged[player]), str(len(costs)), f"{sum(costs):.1f}")
    console.print(table if table.row_count else "There is no move to judge.")
    for name, skipped in zip(game.names, found.skipped, strict=True):
        if skipped:
            console.print(f"Not judged, since the hand is unknown: {counted(skipped, 'move')} by {name}.", style="dim")
    note_plain_rules(console, game.rules, engine.weights)
    console.print()


def _given_away(mistake: Mistake, reasons: Reasons) -> Text:
    parts = [Text(f"{counted(reasons.missed, 'point')} not taken")] if reasons.missed else []
    if threat := reasons.threat:
        cards, worth = draw_cards(threat.taken, mistake.position.guessed), counted(threat.points, "point")
        parts.append(
            Text.assemble(cards, f" to the next player's {threat.rank} ({percent(threat.chance)}% likely, {worth})")
        )
    return Text("; ").join(parts) or Text("nothing at once: the loss comes later in the deal")


def _show_mistake(console: Console, game: Game, mistake: Mistake, reasons: Reasons) -> None:
    position = mistake.position
    cost = f"cost {mistake.cost:.1f} ({certainty(mistake, digits=1)})"
    if (mistake.chance_lost or 0) >= 0.005:
        chances = f"win chance {mistake.better.win_chance:.0%} to {mistake.played.win_chance:.0%}"
        cost = f"{cost}, {chances}" if mistake.cost > 0 else chances
    where = f"Deal {mistake.deal + 1}, move {mistake.ply + 1}, {game.names[mistake.player]}: "
    console.print(Text.assemble((where, "bold"), (cost, "yellow")))
    for label, text in (
        ("Table", draw_cards(position.table, position.guessed, "empty")),
        ("Hand", draw_cards(position.hand, position.guessed)),
        ("Played", move_in_words(mistake.played.move, position)),
        ("Better", move_in_words(mistake.better.move, position)),
        ("Gave", _given_away(mistake, reasons)),
        ("Why", Text(str(reasons.why))),
    ):
        show_labelled(console, Text(f"  {label:<7}", "green" if label == "Better" else "dim"), text)
    console.print()
