"""Draws what a search found."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from tablic import Analysis, Move, Position, Rules, ScoredMove, Weights
from tablic.cli.output.cards import draw_cards, draw_choice, draw_move, move_in_words
from tablic.cli.output.console import does, plain_table
from tablic.session.moves import guessed_in_line, move_points
from tablic_core.notation.codes import RANKS, SPECIAL, counted
from tablic_core.search.forms import PLAIN_NOTE, is_plain_guess
from tablic_core.weights.weights import nearest_name

if TYPE_CHECKING:
    from tablic import Mistake
    from tablic.game.game import Game

_LINE_MOVES_SHOWN = 12
_RUNNERS_UP = 3
_WIDE = 64
"""The columns that it takes to show all ranks in a row, and every figure of a move."""
_ONE_BLOCK, _TWO_BLOCKS = [slice(None)], [slice(7), slice(7, None)]


def verdict(position: Position, analysis: Analysis) -> Text:
    """The best move and its worth, on one line."""
    chance = "" if analysis.win_chance is None else f", win chance {analysis.win_chance:.1%}"
    chance += " if the points so far are level" if chance and not analysis.points_known else ""
    value = f"{analysis.value:+.2f}{'' if analysis.points_known else ' from here on'} ({certainty(analysis)})"
    judge = ", by the plain evaluator" if is_plain_guess(analysis) else ""
    return Text.assemble(move_in_words(analysis.best, position), f". Value {value}{chance}{judge}")


def show_analysis(console: Console, position: Position, analysis: Analysis, top: int) -> None:
    """The cards as they were understood, the `top` moves, the line expected, and how the search went."""
    if position.rules != Rules.preset():
        console.print(f"Rules: {position.rules}")
    console.print(Text.assemble("Hand:  ", draw_cards(position.hand, position.guessed)))
    console.print(Text.assemble("Table: ", draw_cards(position.table, position.guessed, "empty")), end="\n\n")
    console.print(Text.assemble(("Best move: ", "bold green"), move_in_words(analysis.best, position)))
    console.print(str(analysis.explain()), end="\n\n")
    show_ranking(console, position, analysis, top)
    console.print()
    if len(analysis.line) > 1:
        guessed = guessed_in_line(position, analysis)
        line = Text(", ").join(draw_move(move, guessed) for move in analysis.line[:_LINE_MOVES_SHOWN])
        console.print(Text.assemble("Expected line: ", line))
    console.print(
        f"Search: {analysis.search}, {counted(analysis.depth, 'card')} deep, "
        f"{counted(analysis.nodes, 'node')} in {analysis.elapsed:.3f} s.",
        style="dim",
    )
    if analysis.evaluator == "borrowed":
        note = "These rules have no trained evaluator, so the nearest one was borrowed. `tablic train` makes one."
        console.print(note, style="dim")
    elif is_plain_guess(analysis):
        console.print(PLAIN_NOTE, style="dim")


def note_plain_rules(console: Console, rules: Rules, weights: Weights | None) -> None:
    """Say so if no network serves a whole game."""
    if weights is None and nearest_name(rules) is None:
        console.print(f"{PLAIN_NOTE} `tablic train` makes one for these rules.", style="dim")


def show_ranking(
    console: Console, position: Position, analysis: Analysis, top: int = 8, tag: Callable[[Move], Text] | None = None
) -> None:
    """The best moves with their values, each under its place or else the `tag` that a menu gave it."""
    headers = [">#", "Move", ">Points", ">Value", ">Loss", ">Error", ">Win chance"]
    left_out = {">Points", ">Error"} if console.width < _WIDE else set()
    left_out |= {">Win chance"} if analysis.win_chance is None else set()
    table = plain_table(*(header for header in headers if header not in left_out))
    for place, scored in enumerate(analysis.moves[:top], start=1):
        cells = (
            str(place) if tag is None else tag(scored.move),
            draw_choice(scored.move, position.guessed),
            str(sum(move_points(scored.move, position))) if scored.move.is_capture else "",
            f"{'<=' if scored.bound else ''}{scored.value:+.2f}",
            f"{'>=' if scored.bound else ''}{analysis.value - scored.value:.2f}" if place > 1 else "",
            certainty(scored),
            f"{scored.win_chance or 0:.1%}",
        )
        table.add_row(*(cell for header, cell in zip(headers, cells, strict=True) if header not in left_out))
    console.print(table)
    if len(analysis.moves) > top:
        console.print(f"... and {counted(len(analysis.moves) - top, 'more move')}", style="dim")
    lead = "lead" if analysis.exact else "average lead"
    rival = " over the best other player" if position.rules.sides > 2 else ""
    when = "at the end of the deal, in points" if analysis.points_known else "in the points still to be scored"
    console.print(f"Value is your side's {lead}{rival} {when}.", style="dim")
    if any(scored.bound for scored in analysis.moves[:top]):
        console.print("A move that is `unproven` is worth at most its value, and is listed last.", style="dim")
    if analysis.win_chance is not None and not analysis.points_known:
        console.print("Win chances take the points so far in this deal as level.", style="dim")
    if analysis.objective == "match":
        console.print("Moves are ranked by the chance of winning the match.", style="dim")


def show_advice(console: Console, position: Position, advice: Analysis) -> None:
    """The move to play, what it leads to, and what the next best would lose."""
    console.print(Text.assemble("\n", ("Advice: ", "bold green"), move_in_words(advice.best, position)))
    console.print(str(advice.explain()))
    outcome = "With best play" if advice.exact else "On average"
    chance = "" if advice.win_chance is None else f", with {advice.win_chance:.0%} to win the match"
    if advice.points_known:
        console.print(f"{outcome} you end this deal at {advice.value:+.1f}{chance}.", style="dim")
    else:
        chance += " if the points so far are level" if chance else ""
        console.print(f"{outcome} you net {advice.value:+.1f} from here on{chance}.", style="dim")
    if is_plain_guess(advice):
        console.print(PLAIN_NOTE, style="dim")
    others = [
        Text.assemble(draw_choice(other.move, position.guessed), (f" ({_loss(advice, other)})", "dim"))
        for other in advice.moves[1 : 1 + _RUNNERS_UP]
    ]
    if others:
        console.print(
            Text.assemble(("Others: " if advice.moves[-1].bound else "Next best: ", "dim"), Text(", ").join(others))
        )


def _loss(advice: Analysis, other: ScoredMove) -> str:
    """A move that is worse for the match can be better in points."""
    points = round(advice.value - other.value, 1)
    return f"{'loses' if points >= 0 else 'gains'} {'at least ' if other.bound else ''}{abs(points):.1f}"


def certainty(scored: Analysis | ScoredMove | Mistake, digits: int = 2) -> str:
    """How far a value can be trusted."""
    if scored.exact:
        return "exact"
    if isinstance(scored, ScoredMove) and scored.bound:
        return "unproven"
    return f"±{max(scored.error, 0.1**digits):.{digits}f}" if scored.error else "estimate"


def show_unseen(console: Console, game: Game, position: Position, analysis: Analysis | None) -> None:
    """How many of each rank are still out and, given an analysis, the chance that each other seat holds one."""
    deal = game.deals[-1]
    unseen = deal.steps[-1].unseen(position.hand)
    counts = Counter(card.rank for card in unseen)
    rows = [("Still out", [Text(str(counts[rank] or ".")) for rank in RANKS])]
    for player in range(1, len(game.names)):
        seat = deal.seating.seat_of(player)
        chances = analysis.beliefs.get(seat, {}) if analysis else {}
        if any(chances.values()):
            label = f"{does(game.names[player], 'hold')}, %"
            rows.append((label, [_chance_cell(chances.get(rank, 0)) for rank in RANKS]))
    blocks = _ONE_BLOCK if console.width >= _WIDE else _TWO_BLOCKS
    for part in blocks:
        table = plain_table("", *(f">{rank}" for rank in RANKS[part]))
        table.padding = (0, 0, 0, 1)
        table.columns[0].max_width = max(console.width - 4 * len(RANKS[blocks[0]]), 1)
        for column in table.columns[1:]:
            column.min_width, column.no_wrap = 3, True
        for label, cells in rows:
            table.add_row(label, *cells[part])
        console.print(table)
    if position.rules.card_points and (prizes := [card for card in unseen if card.mask & SPECIAL]):
        console.print(Text.assemble(("Not seen yet: ", "dim"), draw_cards(prizes)))


def percent(chance: float) -> int:
    """Of a chance above 0. Only a certainty reads as 100."""
    return 100 if chance > 1 - 1e-6 else min(max(round(100 * chance), 1), 99)


def _chance_cell(chance: float) -> Text:
    """Only an impossibility reads as a dot."""
    return Text(str(percent(chance)), "bold" if percent(chance) >= 60 else "") if chance > 0 else Text(".")
