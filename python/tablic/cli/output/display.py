"""How the commands draw cards, moves, tables and progress. A plain string is never read as markup."""

from __future__ import annotations

import os
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Protocol, TextIO

from rich.console import Console
from rich.table import Table
from rich.text import Text

from tablic import Analysis, Card, Move, Position, Rules, ScoredMove, from_mask, to_mask
from tablic.cli.output.streams import safe
from tablic_core.rules.queries import capture_groups, card_points, clearing_bonus

__all__ = [
    "draw_card",
    "draw_cards",
    "draw_groups",
    "draw_move",
    "make_console",
    "move_in_words",
    "move_points",
    "plain_table",
    "plural",
    "progress",
    "safe",
    "show_analysis",
    "show_position",
    "sweeps_table",
    "verdict",
]

_SYMBOLS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
# Black suits keep the terminal's own colour, which shows on dark and light backgrounds alike.
_STYLES = {"C": "bold", "D": "bold red", "H": "bold red", "S": "bold"}
_UNWRAPPED_WIDTH = 1000
_LINE_MOVES_SHOWN = 12


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Leave a closed pipe to `main`; rich would exit with a status of its own."""
        self.quiet = True
        raise BrokenPipeError


class ProgressUpdate(Protocol):
    """Tells the progress bar how much is done."""

    def __call__(self, done: float, note: str = "") -> None: ...


def make_console(*, stderr: bool = False) -> Console:
    """A console that styles and wraps only on a terminal."""
    on_terminal = (sys.stderr if stderr else sys.stdout).isatty()
    return _Console(
        stderr=stderr,
        color_system=None if os.environ.get("NO_COLOR") else "auto",
        width=None if on_terminal else _UNWRAPPED_WIDTH,
        markup=False,
        emoji=False,
        highlight=False,
    )


def _is_unicode_terminal(stream: TextIO) -> bool:
    stream = getattr(stream, "rich_proxied_file", stream)  # Under a progress bar, rich stands in for the stream.
    return stream.isatty() and (stream.encoding or "").lower().startswith("utf")


def plural(count: int, noun: str) -> str:
    """`1 card`, `3 cards`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def draw_card(card: Card, guessed: Collection[Card] = ()) -> Text:
    """`K♠` on a terminal, `KS` elsewhere, and `K` if the suit was only guessed."""
    if card in guessed:
        return Text.assemble((card.rank, "bold"))
    suit = _SYMBOLS[card.suit] if _is_unicode_terminal(sys.stdout) else card.suit
    return Text.assemble((card.rank + suit, _STYLES[card.suit]))


def draw_cards(cards: Iterable[Card], guessed: Collection[Card] = (), empty: str = "none") -> Text:
    """Cards in a row."""
    return _joined(" ", cards, guessed) or Text(empty)


def draw_move(move: Move, guessed: Collection[Card] = ()) -> Text:
    """`K♠:6♦+8♥`, which can be typed back in."""
    card = draw_card(move.card, guessed)
    return Text.assemble(card, ":", _joined("+", move.taken, guessed)) if move.is_capture else card


def draw_groups(move: Move, rules: Rules, guessed: Collection[Card] = ()) -> Text:
    """A capture's groups, with what each ace counts: `A♥(1) + 8♠ | 3♣ + 6♦`."""

    def term(card: Card, high_aces: int) -> Text:
        drawn = draw_card(card, guessed)
        if sweeps_table(move, rules):
            return drawn
        if card.rank == "A":
            drawn.append("(11)" if card.mask & high_aces else "(1)")
        elif card.rank == "J" and rules.jack_value == 0:
            drawn.append("(0)")
        return drawn

    groups = sorted(capture_groups(rules, move.card.index, move.taken_mask), key=lambda group: group[0] & -group[0])
    return Text(" | ").join(Text(" + ").join(term(card, high) for card in from_mask(mask)) for mask, high in groups)


def sweeps_table(move: Move, rules: Rules) -> bool:
    """Whether the card is a jack that takes the table, whatever it adds up to."""
    return move.card.rank == "J" and rules.jack_takes_table


def _joined(separator: str, cards: Iterable[Card], guessed: Collection[Card]) -> Text:
    return Text(separator).join(draw_card(card, guessed) for card in cards)


def move_points(move: Move, rules: Rules, table: Iterable[Card], ply: int | None = None) -> tuple[int, int]:
    """The card points and the clearing bonus of a legal move. With no `ply` it is not the deal's last card."""
    if not move.is_capture:
        return 0, 0
    bonus = clearing_bonus(rules, move.card.index, move.taken_mask, to_mask(table), ply or 0)
    return card_points(rules, move.card.mask | move.taken_mask), bonus


def move_in_words(
    move: Move,
    rules: Rules,
    table: Iterable[Card],
    *,
    ply: int | None = None,
    guessed: Collection[Card] = (),
    verbs: tuple[str, str] = ("Lay", "Take"),
) -> Text:
    """`Take 6♦ + 8♥ with K♠: 3 cards, 1 point`, where `table` is the table before the move."""
    lay, take = verbs
    card = draw_card(move.card, guessed)
    if not move.is_capture:
        return Text.assemble(f"{lay} ", card)
    table = tuple(table)
    points, bonus = move_points(move, rules, table, ply)
    gain = f"{plural(len(move.taken) + 1, 'card')}, {plural(points, 'point')}"
    if bonus:
        gain += f", and {bonus} more for clearing the table"
    elif len(move.taken) == len(table):
        gain += ", and no bonus for clearing the table"
    return Text.assemble(f"{take} ", _joined(" + ", move.taken, guessed), " with ", card, f": {gain}")


def plain_table(*headers: str) -> Table:
    """A table without rules or borders. A header that starts with ">" makes its column right-aligned."""
    table = Table(box=None, pad_edge=False, header_style="dim")
    for header in headers:
        table.add_column(header.lstrip(">"), justify="right" if header.startswith(">") else "left", overflow="fold")
    return table


@contextmanager
def progress(description: str, total: float | None = None) -> Iterator[ProgressUpdate]:
    """A progress bar on standard error, if that is a terminal. It is gone afterwards."""
    if not sys.stderr.isatty():
        yield lambda done, note="": None
        return

    from rich.progress import (
        BarColumn,
        Progress,
        TaskProgressColumn,
        TextColumn,
        TimeElapsedColumn,
        TimeRemainingColumn,
    )

    console = make_console(stderr=True)
    console.soft_wrap = True  # A line of JSON printed above the bar must stay one line.
    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn() if total else TimeElapsedColumn(),
        TextColumn("{task.fields[note]}", markup=False),
        console=console,
        transient=True,
        # Printing above the bar goes through standard error, so output bound for a file must stay out of it.
        redirect_stdout=sys.stdout.isatty(),
    )
    task = bar.add_task(description, total=total, note="")
    with bar:
        yield lambda done, note="": bar.update(task, completed=done, note=note)


def show_position(console: Console, position: Position) -> None:
    """The cards as they were understood, and the rules unless they are the default."""
    if position.rules != Rules.preset():
        console.print(f"Rules: {position.rules}")
    console.print(Text.assemble("Hand:  ", draw_cards(position.hand, position.guessed)))
    console.print(Text.assemble("Table: ", draw_cards(position.table, position.guessed, "empty")), end="\n\n")


def verdict(position: Position, analysis: Analysis) -> Text:
    """The best move and its worth, on one line."""
    chance = "" if analysis.win_chance is None else f", win chance {analysis.win_chance:.1%}"
    return Text.assemble(
        _best_in_words(position, analysis), f". Value {analysis.value:+.2f} ({_certainty(analysis)}){chance}"
    )


def _best_in_words(position: Position, analysis: Analysis) -> Text:
    return move_in_words(analysis.best, position.rules, position.table, ply=position.ply, guessed=position.guessed)


def show_analysis(console: Console, position: Position, analysis: Analysis, *, top: int = 8) -> None:
    """The best move in words, the `top` moves in order, the line expected, and how the search went."""
    guessed = position.guessed
    console.print(Text.assemble(("Best move: ", "bold green"), _best_in_words(position, analysis)), end="\n\n")
    console.print(_ranking(position, analysis.moves[:top]))
    if len(analysis.moves) > top:
        console.print(f"... and {plural(len(analysis.moves) - top, 'more move')}", style="dim")
    console.print()
    if len(analysis.line) > 1:
        line = Text(", ").join(draw_move(move, guessed) for move in analysis.line[:_LINE_MOVES_SHOWN])
        console.print(Text.assemble("Expected line: ", line))
    for note in _notes(position, analysis):
        console.print(note, style="dim")


def _ranking(position: Position, moves: tuple[ScoredMove, ...]) -> Table:
    has_chances = moves[0].win_chance is not None
    table = plain_table(">#", "Move", ">Points", ">Value", ">Error", *([">Win chance"] if has_chances else []))
    for place, scored in enumerate(moves, start=1):
        points = sum(move_points(scored.move, position.rules, position.table, position.ply))
        table.add_row(
            str(place),
            Text.assemble("" if scored.move.is_capture else "lay ", draw_move(scored.move, position.guessed)),
            str(points) if scored.move.is_capture else "",
            f"{scored.value:+.2f}",
            _certainty(scored),
            *([] if scored.win_chance is None else [f"{scored.win_chance:.1%}"]),
        )
    return table


def _certainty(scored: Analysis | ScoredMove) -> str:
    if scored.exact:
        return "exact"
    return f"±{scored.error:.2f}" if scored.error else "estimate"


def _notes(position: Position, analysis: Analysis) -> Iterator[str]:
    rival = "lead over the best other player" if position.rules.sides > 2 else "lead"
    yield f"Value is your side's {rival} at the end of the deal, in points."
    if analysis.objective == "match":
        yield "Moves are ranked by the chance of winning the match."
    yield (
        f"Search: {analysis.search}, {plural(analysis.depth, 'card')} deep, "
        f"{plural(analysis.nodes, 'node')} in {analysis.elapsed:.3f} s."
    )
    if analysis.evaluator == "borrowed":
        yield "These rules have no trained evaluator, so the nearest one was borrowed. `tablic train` makes one."
