"""Draws a game in progress: the cards, the score, what is still out, and each deal's count."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence

from rich.console import Console
from rich.text import Text

from tablic import Analysis, Card, Move, Position, Rules, to_mask
from tablic.cli.output.display import draw_card, draw_cards, draw_move, move_in_words, plain_table, plural
from tablic.record import DealRecord, Record
from tablic.record._script import round_of, round_plies
from tablic_core.notation.codes import RANKS
from tablic_core.rules.queries import card_points

_LABEL_WIDTH = 7
_FACE_WIDTH = 5
_MOST_ROWS_OF_FACES = 2
_MOVES_RANKED = 8
_TEN_OF_DIAMONDS, _TWO_OF_CLUBS = Card("10D"), Card("2C")


def side_names(record: Record) -> list[str]:
    """`You & Partner`, for each side."""
    return [" & ".join(record.names[side :: record.rules.sides]) for side in range(record.rules.sides)]


def does(name: str, verb: str) -> str:
    """`You take`, `Ana takes`, `Ana & Bora take`."""
    return f"{name} {verb}{'' if name == 'You' or ' & ' in name else 's'}"


def show_move(console: Console, record: Record, deal: DealRecord, ply: int) -> None:
    """Say who played what, and what it won."""
    name = record.names[deal.player_at(ply)]
    words = move_in_words(
        deal.moves[ply],
        record.rules,
        _table_after(deal.table, deal.moves[:ply]),
        ply=ply,
        guessed=deal.guessed,
        verbs=(does(name, "lay"), does(name, "take")),
    )
    console.print(words)


def show_score(console: Console, record: Record) -> None:
    """Where the match and its last deal stand."""
    rules, deal = record.rules, record.deals[-1]
    played = deal._deal
    heading = (
        f"Deal {len(record.deals)}, round {round_of(rules, played.ply) + 1} of {len(round_plies(rules))}, "
        f"{does(record.names[deal.dealer], 'deal')}"
    )
    if console.is_terminal:
        console.rule(Text(heading, "bold"), align="left", style="dim")
    else:
        console.print(f"-- {heading} --")
    names = side_names(record)
    points, cards = _by_match_side(deal, played.scores), _by_match_side(deal, played.captured)
    totals = ", ".join(f"{name} {total}" for name, total in zip(names, record.scores, strict=True))
    so_far = ", ".join(f"{name} {points[side]} ({plural(cards[side], 'card')})" for side, name in enumerate(names))
    console.print(Text.assemble(_label("Match"), totals, (f"  (to {rules.target})", "dim")))
    console.print(Text.assemble(_label("Points"), so_far))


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


def show_labelled(console: Console, label: Text, text: Text) -> None:
    """Print text after a label, and keep its further lines clear of the label."""
    for number, line in enumerate(text.wrap(console, max(console.width - len(label), 1))):
        line.rstrip()
        console.print(Text.assemble(" " * len(label) if number else label, line))


def show_unseen(console: Console, position: Position, analysis: Analysis | None, seat_names: Sequence[str]) -> None:
    """How many of each rank are still out and, given an analysis, the chance that each other seat holds one."""
    unseen = position.unseen or ()
    counts = Counter(card.rank for card in unseen)
    table = plain_table("", *(f">{rank}" for rank in RANKS))
    table.padding = (0, 0, 0, 1)
    for column in table.columns[1:]:
        column.min_width = 3
    table.add_row("Still out", *(str(counts[rank] or ".") for rank in RANKS))
    for later in range(1, len(seat_names)):
        seat = ((position.seat or 0) + later) % len(seat_names)
        chances = analysis.beliefs.get(seat, {}) if analysis else {}
        if any(chances.values()):
            table.add_row(f"{does(seat_names[seat], 'hold')}, %", *(_percent(chances.get(rank, 0)) for rank in RANKS))
    console.print(table)
    if position.rules.card_points and (
        prizes := [card for card in (_TWO_OF_CLUBS, _TEN_OF_DIAMONDS) if card in unseen]
    ):
        console.print(Text.assemble(("Not seen yet: ", "dim"), draw_cards(prizes)))


def show_ranking(
    console: Console,
    position: Position,
    analysis: Analysis,
    number_of: Callable[[Move], int | None] = lambda move: None,
) -> None:
    """The best moves with their values, under the numbers that a menu gave them."""
    has_chances = analysis.win_chance is not None
    table = plain_table("Move", ">Lead at the deal's end", *([">Chance to win the match"] if has_chances else []))
    for scored in analysis.moves[:_MOVES_RANKED]:
        number = number_of(scored.move)
        tag = "" if number is None else f"[{number}] "
        table.add_row(
            Text.assemble((tag, "cyan"), draw_choice(scored.move, position)),
            f"{scored.value:+.1f} {certainty(scored.exact, scored.error)}",
            *([] if scored.win_chance is None else [f"{scored.win_chance:.1%}"]),
        )
    console.print(table)


def draw_choice(move: Move, position: Position) -> Text:
    """`K♠:6♦+8♥` or `lay K♠`."""
    return Text.assemble("" if move.is_capture else "lay ", draw_move(move, position.guessed))


def certainty(exact: bool, error: float) -> str:
    """How far a value can be trusted."""
    if exact:
        return "exact"
    return f"±{max(error, 0.1):.1f}" if error else "estimate"


def show_count(console: Console, record: Record, number: int) -> None:
    """Where each point of a finished deal came from."""
    deal, names = record.deals[number], side_names(record)
    assert deal.points is not None
    console.print()
    table = plain_table(f"Deal {number + 1}", *(f">{name}" for name in names))
    if deal.points == _by_match_side(deal, deal._deal.scores) and deal._deal.is_over:
        _show_leftovers(console, deal, names)
        for label, cells in _count_rows(record.rules, deal):
            table.add_row(label, *map(str, cells))
    else:
        console.print("A clearing bonus has ended the match, so the cards of this deal are not counted.")
        table.add_row("Clearing the table", *map(str, deal.points))
    table.add_row("This deal", *map(str, deal.points), style="bold")
    if deal.match_scores is not None:
        totals = [before + points for before, points in zip(deal.match_scores, deal.points, strict=True)]
        table.add_row(f"Match (to {record.rules.target})", *map(str, totals), style="bold")
    console.print(table)
    if number < len(record.deals) - 1 or not record.is_over:
        if deal.match_scores is not None and max(totals) >= record.rules.target:
            console.print("The lead is shared, so another deal is played.")
    else:
        winner = record.scores.index(max(record.scores))
        final = "-".join(map(str, sorted(record.scores, reverse=True)))
        console.print(f"\n{does(names[winner], 'win')} the match, {final}.", style="bold green")
    console.print()


def _count_rows(rules: Rules, deal: DealRecord) -> Iterable[tuple[str | Text, Sequence[object]]]:
    played = deal._deal
    piles = [played.piles[side] for side in _by_match_side(deal, range(rules.sides))] if played.piles else []

    def points(counts: Callable[[Card], bool]) -> list[int]:
        return [card_points(rules, to_mask(card for card in pile if counts(card))) for pile in piles]

    bonuses = _by_match_side(deal, played.bonuses)
    if rules.card_points:
        yield "Aces", points(lambda card: card.rank == "A")
        yield Text.assemble("Tens (", draw_card(_TEN_OF_DIAMONDS), " counts 2)"), points(lambda card: card.rank == "10")
        yield "Jacks, queens, kings", points(lambda card: card.rank in ("J", "Q", "K"))
        yield draw_card(_TWO_OF_CLUBS), points(lambda card: card.rank == "2")
    if rules.most_cards:
        sizes = [len(pile) for pile in piles]
        shared = ", a tie" if sizes.count(max(sizes)) > 1 else ""
        parts = zip(deal.points or (), points(lambda card: True), bonuses, strict=True)
        yield (
            f"Most cards ({'-'.join(map(str, sizes))}{shared})",
            [total - cards - bonus for total, cards, bonus in parts],
        )
    if rules.clearing_bonus:
        yield "Clearing the table", bonuses


def _show_leftovers(console: Console, deal: DealRecord, names: Sequence[str]) -> None:
    played = deal._deal
    leftovers = _table_after(deal.table, deal.moves)
    if leftovers and played.piles:
        seat = next(side for side, pile in enumerate(played.piles) if leftovers[0] in pile)
        to_dealer = played.rules.leftovers == "dealer" or not any(move.is_capture for move in deal.moves)
        console.print(
            Text.assemble(
                f"{does(names[deal.player_at(seat) % len(names)], 'get')} the leftovers, ",
                "for dealing: " if to_dealer else "for the last capture: ",
                draw_cards(leftovers, deal.guessed),
            )
        )


def _table_after(opening: Collection[Card], moves: Iterable[Move]) -> list[Card]:
    table = set(opening)
    for move in moves:
        table ^= set(move.taken or [move.card])
    return sorted(table)


def _by_match_side(deal: DealRecord, by_deal_side: Sequence[int]) -> tuple[int, ...]:
    sides = len(by_deal_side)
    return tuple(by_deal_side[(side - deal.dealer - 1) % sides] for side in range(sides))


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


def _percent(chance: float) -> Text:
    """Only a certainty reads as 100, and only an impossibility as a dot."""
    if chance <= 0:
        return Text(".")
    percent = 100 if chance > 1 - 1e-6 else min(max(round(100 * chance), 1), 99)
    return Text(str(percent), "bold" if percent >= 60 else "")
