"""What a move scores, how a capture adds up, and which captures are the richest."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from tablic import Analysis, Card, Move, Position, Rules, from_mask, iter_captures, to_mask
from tablic.game.step import Step
from tablic_core.errors import IllegalMoveError
from tablic_core.notation.codes import BARE, CODE_TEXTS, SPECIAL, hide_guesses, rank_of
from tablic_core.notation.parser import parse_move, read_move
from tablic_core.rules.queries import capture_groups, card_points, check_move, clearing_bonus
from tablic_core.search.engine import thread_engine

Before = Position | Step
"""The table before a move."""


class Reading(NamedTuple):
    """How a capture adds up. Of several readings, the highest."""

    groups: list[tuple[Card, ...]]
    values: dict[Card, int]
    """What each ace counts, the played one too, and each jack that is worth nothing."""
    takes_table: bool
    """Whether the card is a jack that takes the table, whatever it adds up to."""


def legal_move(text: object, hand: Iterable[Card], before: Before, free: Iterable[Card] = ()) -> Move:
    """The move that `text` names. Raises IllegalMoveError with the reason if it cannot be played.

    A card named in full, if it is among the `free` ones, may be one whose suit was only guessed.
    """
    held, table, guessed = to_mask(hand), to_mask(before.table), to_mask(before.guessed)
    renamed = (to_mask(free) | guessed) & ~SPECIAL
    words = []
    for place, code in enumerate(read_move(text, "move")):
        there = table if place else held
        is_guess = ((renamed & ~there) >> code) & 1 and guessed & there & (0b1111 << (4 * rank_of(code)))
        words.append(CODE_TEXTS[BARE + rank_of(code) if is_guess else code])
    move = Move.from_masks(*parse_move(" ".join(words), hand=held, table=table, guessed=guessed))
    if not move.card.mask & held:
        raise IllegalMoveError(f"there is no {move.card} in the hand")
    try:
        check_move(before.rules, move.card.index, move.taken_mask, table)
    except IllegalMoveError as error:
        raise IllegalMoveError(hide_guesses(str(error), guessed)) from None
    return move


def move_points(move: Move, before: Before) -> tuple[int, int]:
    """The card points and the clearing bonus of a legal move."""
    if not move.is_capture:
        return 0, 0
    bonus = clearing_bonus(before.rules, move.card.index, move.taken_mask, to_mask(before.table), before.ply or 0)
    return card_points(before.rules, move.card.mask | move.taken_mask), bonus


def reading_of(move: Move, rules: Rules) -> Reading:
    """The reading of a legal move."""
    masks = capture_groups(rules, move.card.index, move.taken_mask)
    groups, high_aces = [from_mask(mask) for mask, _ in masks], sum(high for _, high in masks)
    if move.card.rank == "J" and rules.jack_takes_table:
        return Reading(groups, {}, move.is_capture)
    values = {card: 11 if card.mask & high_aces else 1 for card in move.taken if card.rank == "A"}
    if move.card.rank == "A" and move.is_capture:
        values[move.card] = 1 if any(len(group) == 1 and values.get(group[0]) == 1 for group in groups) else 11
    if rules.jack_value == 0:
        values |= {card: 0 for card in move.taken if card.rank == "J"}
    return Reading(groups, values, False)


def richest_first(moves: Iterable[Move], before: Before) -> list[Move]:
    """The moves by points, and then by cards."""

    def order(move: Move) -> tuple[int, ...]:
        return -sum(move_points(move, before)), -move.taken_mask.bit_count(), move.card.index, move.taken_mask

    return sorted(moves, key=order)


def ranked_captures(card: Card, before: Before, *, distinct: bool, most: int) -> tuple[list[Move], bool]:
    """A card's captures, richest first, and whether that is all. Of over `most`: the richest, and some others."""
    moves = list(islice(iter_captures(card, before.table, before.rules, distinct), most + 1))
    is_all = len(moves) <= most
    if not is_all:
        best = thread_engine().policy_move(Position([card], before.table, before.rules), "greedy", seed=0)
        moves = [best, *(move for move in moves if not (move.is_equivalent(best) if distinct else move == best))]
    return richest_first(moves, before), is_all


def guessed_in_line(position: Position, analysis: Analysis) -> set[Card]:
    """The cards whose suits an expected line cannot know: a hidden card stands there for any of its rank."""
    guessed = set(position.guessed)
    hidden = set(position.unseen).difference(*position.known.values())
    if analysis.search == "exact" and position.played is not None:
        # Every card is placed, but the suits that are left over from made-up ones are made up too.
        hidden = {card for card in hidden if any(card.rank == other.rank for other in guessed)}
    return guessed | {card for card in hidden if not card.mask & SPECIAL}
