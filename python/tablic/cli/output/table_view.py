"""Draws a game in progress: the cards, the score, the menu of moves, and each deal's count."""

from __future__ import annotations

from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from tablic import Card, Move, Position
from tablic._rounds import round_of, rounds_of
from tablic.cli.output.cards import draw_card, draw_cards, draw_groups, move_in_words
from tablic.cli.output.console import does, plain_table, show_labelled
from tablic.game.deal import DealRecord
from tablic.game.game import Game
from tablic.session.move_menu import MoveMenu
from tablic.session.moves import move_points
from tablic_core.notation.codes import counted

_LABEL_WIDTH = 7
_FACE_WIDTH = 5
_MOST_ROWS_OF_FACES = 2


def side_names(game: Game) -> list[str]:
    """`You & Partner`, for each side."""
    return [" & ".join(game.names[side :: game.rules.sides]) for side in range(game.rules.sides)]


def show_move(console: Console, game: Game, deal: DealRecord, index: int) -> None:
    """Say who played what, and what it won. `index` counts moves and gaps, and a gap shows nothing."""
    step = deal.steps[index]
    if step.move is not None:
        name = game.names[deal.player_at(step.ply)]
        console.print(move_in_words(step.move, step, (does(name, "lay"), does(name, "take"))))


def show_score(console: Console, game: Game) -> None:
    """Where the match and its last deal stand."""
    rules, deal = game.rules, game.deals[-1]
    heading = (
        f"Deal {len(game.deals)}, round {round_of(rules, deal.ply) + 1} of {len(rounds_of(rules))}, "
        f"{does(game.names[deal.dealer], 'deal')}"
    )
    if console.is_terminal:
        console.rule(Text(heading, "bold"), align="left", style="dim")
    else:
        console.print(f"-- {heading} --")
    names = side_names(game)
    points, cards = deal.standing()
    totals = ", ".join(f"{name} {total}" for name, total in zip(names, game.scores, strict=True))
    so_far = ", ".join(f"{name} {points[side]} ({counted(cards[side], 'card')})" for side, name in enumerate(names))
    console.print(Text.assemble(_label("Match"), totals, (f"  (to {rules.target})", "dim")))
    console.print(Text.assemble(_label("Points"), "unknown, since moves were missed" if deal.has_gap else so_far))


def show_cards(console: Console, position: Position, *, faces: bool, with_hand: bool = True) -> None:
    """The table and the hand, as card faces if those are wanted and the terminal can show them."""
    known = [card for cards in position.known.values() for card in cards]
    if known and with_hand:
        what = "bottom card" if position.rules.show_bottom else "buried"
        console.print(Text.assemble(_label("Known"), draw_cards(known, position.guessed), f" ({what})"))
    per_row = (console.width - _LABEL_WIDTH) // (_FACE_WIDTH + 1)
    faces = faces and console.is_terminal and console.color_system is not None
    for label, cards in (("Table", position.table), ("Hand", position.hand))[: 1 + with_hand]:
        if faces:
            console.print()
        if faces and 0 < len(cards) <= per_row * _MOST_ROWS_OF_FACES:
            for start in range(0, len(cards), per_row):
                console.print(_faces("" if start else label, cards[start : start + per_row], gap=start > 0))
        else:
            show_labelled(console, _label(label), draw_cards(cards, position.guessed, "empty"))
    if faces:
        console.print()


def show_menu(console: Console, menu: MoveMenu, page: Sequence[Move]) -> None:
    """A page of captures and of cards that may be laid, and what else there is."""
    table = plain_table("", "", "", "")
    table.show_header = False
    table.padding = (0, 1, 0, 0)
    table.columns[0].no_wrap = table.columns[1].no_wrap = table.columns[3].no_wrap = True
    for move in (move for move in page if move.is_capture):
        points, bonus = move_points(move, menu.position)
        gain = f" {counted(len(move.taken) + 1, 'card')}, {counted(points, 'point')}"
        table.add_row(
            Text.assemble(("     " if table.row_count else "Take ", "dim"), menu_tag(menu, move)),
            draw_card(move.card),
            Text.assemble(("takes ", "dim"), draw_groups(move, menu.position)),
            Text.assemble((gain, "dim"), (f", {bonus} for clearing" if bonus else "", "green")),
        )
    if table.row_count:
        console.print(table)
    if lays := [Text.assemble(menu_tag(menu, move), " ", draw_card(move.card)) for move in page if not move.is_capture]:
        console.print(Text.assemble(("Lay  ", "dim"), Text("   ").join(lays)))
    if menu.waiting:
        count, rank = counted(len(menu.waiting), "more capture"), menu.waiting[0].card.rank
        console.print(f"{count}: type `more`, or `more {rank}` for those of your {rank}.", style="dim")
    if not menu.is_complete:
        console.print("The table offers too many captures to list them all. Any other can be typed.", style="dim")


def menu_tag(menu: MoveMenu, move: Move) -> Text:
    """`[3]`, or nothing for a move that the menu lacks."""
    number = menu.number_of(move)
    return Text.assemble(("" if number is None else f"[{number}]", "cyan"))


def show_count(console: Console, game: Game, number: int) -> None:
    """Where each point of a finished deal came from."""
    deal, names = game.deals[number], side_names(game)
    assert deal.points is not None
    console.print()
    table = plain_table(f"Deal {number + 1}", *(f">{name}" for name in names))
    if count := deal.count():
        if count.leftovers_side is not None:
            reason = "dealing" if count.leftovers_for_dealing else "the last capture"
            words = f"{does(names[count.leftovers_side], 'get')} the leftovers, for {reason}: "
            console.print(Text.assemble(words, draw_cards(count.leftovers, deal.guessed)))
        labels = _count_labels(deal.standing()[1])
        for item, points in count.items.items():
            table.add_row(labels[item], *map(str, points))
    elif deal.is_cut_short:
        console.print("A clearing bonus has ended the match, so the cards of this deal are not counted.")
        table.add_row("Clearing the table", *map(str, deal.points))
    table.add_row("This deal", *map(str, deal.points), style="bold")
    if deal.totals is not None:
        table.add_row(f"Match (to {game.rules.target})", *map(str, deal.totals), style="bold")
    console.print(table)
    if number < len(game.deals) - 1 or (winner := game.winner) is None:
        if deal.totals is not None and max(deal.totals) >= game.rules.target:
            console.print("The lead is shared, so another deal is played.")
    else:
        final = "-".join(map(str, sorted(game.scores, reverse=True)))
        console.print(f"\n{does(names[winner], 'win')} the match, {final}.", style="bold green")
    console.print()


def _count_labels(cards: Sequence[int]) -> dict[str, str | Text]:
    shared = ", a tie" if cards.count(max(cards)) > 1 else ""
    return {
        "aces": "Aces",
        "tens": Text.assemble("Tens (", draw_card(Card("10D")), " counts 2)"),
        "court_cards": "Jacks, queens, kings",
        "two_of_clubs": draw_card(Card("2C")),
        "most_cards": f"Most cards ({'-'.join(map(str, cards))}{shared})",
        "clearing": "Clearing the table",
    }


def _label(text: str) -> Text:
    return Text.assemble((text.ljust(_LABEL_WIDTH), "dim"))


def _faces(label: str, cards: Sequence[Card], *, gap: bool) -> Text:
    """One row of cards, three lines high."""
    lines = [_label(""), _label(label), _label("")]
    for card in cards:
        style = f"{'red3' if card.suit in 'DH' else 'grey0'} on grey100"
        suit = draw_card(card).plain[-1]
        for line, text in zip(lines, (f"{card.rank + suit:<5}", f"{suit:^5}", f"{card.rank:>5}"), strict=True):
            line.append(text, style).append(" ")
    return Text("\n").join([Text(), *lines] if gap else lines)
