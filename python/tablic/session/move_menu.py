"""The numbered moves of `play`, a page at a time."""

from __future__ import annotations

from collections.abc import Collection
from itertools import islice

from rich.console import Console
from rich.text import Text

from tablic import Card, Move, Position, iter_captures
from tablic.cli.output.display import draw_card, draw_groups, move_points, plain_table, plural
from tablic_core.errors import ArgumentError
from tablic_core.search.engine import thread_engine

_PAGE = 6
_MOST_FOR_A_CARD = 500
"""A crowded table offers billions of captures, and nobody pages through more than this."""


class MoveMenu:
    """Distinct moves, richest first. A number keeps its meaning for the whole turn, on any page."""

    def __init__(self, position: Position) -> None:
        self._position = position
        by_card: dict[Card, list[Move]] = {}
        for card in position.hand:
            if not any(Move(card).is_equivalent(Move(other)) for other in by_card):
                found = iter_captures(card, position.table, position.rules, distinct=True)
                by_card[card] = list(islice(found, _MOST_FOR_A_CARD + 1))
        self._is_cut = any(len(moves) > _MOST_FOR_A_CARD for moves in by_card.values())
        if self._is_cut:
            for card, moves in by_card.items():
                if len(moves) > _MOST_FOR_A_CARD:
                    richest = self._richest(card)
                    by_card[card] = [richest, *(move for move in moves if not move.is_equivalent(richest))]
        # The first page has the best capture of every card that has one.
        bests = {min(moves, key=self._order) for moves in by_card.values() if moves}
        captures = sorted((move for moves in by_card.values() for move in moves), key=self._order)
        captures.sort(key=lambda move: move not in bests)
        first = sorted(captures[:_PAGE], key=self._order)
        lays = [Move(card) for card, moves in by_card.items() if not (moves and position.rules.must_capture)]
        self._moves = [*first, *lays, *captures[_PAGE:]]
        self._first_page = len(first) + len(lays)
        self._waiting: list[Move] = []

    def pick(self, number: int) -> Move:
        """The move with that number."""
        if not 1 <= number <= len(self._moves):
            raise ArgumentError(
                f"the moves are numbered 1 to {len(self._moves)}; to lay a card by name, give its suit, as in 7H"
            )
        return self._moves[number - 1]

    def number_of(self, move: Move) -> int | None:
        """The number of this move or of an equivalent one."""
        return next((number for number, other in enumerate(self._moves, start=1) if other.is_equivalent(move)), None)

    def show(self, console: Console) -> None:
        """The first page, and the cards that may be laid."""
        page, self._waiting = self._moves[: self._first_page], self._moves[self._first_page :]
        self._show_captures(console, [move for move in page if move.is_capture])
        lays = [Text.assemble(self._tag(move), " ", draw_card(move.card)) for move in page if not move.is_capture]
        if lays:
            console.print(Text.assemble(("Lay  ", "dim"), Text("   ").join(lays)))
        self._show_rest(console)

    def show_more(self, console: Console, ranks: Collection[str] = ()) -> None:
        """The next page, or the first of the captures with cards of `ranks`."""
        if ranks:
            self._waiting = [move for move in self._moves if move.is_capture and move.card.rank in ranks]
            self._waiting.sort(key=self._order)
        if not self._waiting:
            raise ArgumentError(
                "no card of yours with that rank can capture" if ranks else "the list has no more captures"
            )
        page, self._waiting = self._waiting[: 2 * _PAGE], self._waiting[2 * _PAGE :]
        self._show_captures(console, page)
        self._show_rest(console)

    def _show_captures(self, console: Console, moves: list[Move]) -> None:
        if not moves:
            return
        position = self._position
        table = plain_table("", "", "", "")
        table.show_header = False
        table.padding = (0, 1, 0, 0)
        for move in moves:
            points, bonus = move_points(move, position.rules, position.table, position.ply)
            gain = f" {plural(len(move.taken) + 1, 'card')}, {plural(points, 'point')}"
            table.add_row(
                Text.assemble(("Take " if move is moves[0] else "     ", "dim"), self._tag(move)),
                draw_card(move.card),
                Text.assemble(("takes ", "dim"), draw_groups(move, position.rules)),
                Text.assemble((gain, "dim"), (f", {bonus} for clearing" if bonus else "", "green")),
            )
        table.columns[0].no_wrap = table.columns[1].no_wrap = table.columns[3].no_wrap = True
        console.print(table)

    def _show_rest(self, console: Console) -> None:
        if self._waiting:
            count = plural(len(self._waiting), "more capture")
            rank = self._waiting[0].card.rank
            console.print(f"{count}: type `more`, or `more {rank}` for those of your {rank}.", style="dim")
        if self._is_cut:
            console.print("The table offers too many captures to list them all. Any other can be typed.", style="dim")

    def _tag(self, move: Move) -> Text:
        return Text.assemble((f"[{self._moves.index(move) + 1}]", "cyan"))

    def _order(self, move: Move) -> tuple[int, int, int, int]:
        position = self._position
        points = sum(move_points(move, position.rules, position.table, position.ply))
        return -points, -len(move.taken), move.card.index, move.taken_mask

    def _richest(self, card: Card) -> Move:
        alone = Position(hand=[card], table=self._position.table, rules=self._position.rules)
        return thread_engine().policy_move(alone, "greedy", seed=0)
