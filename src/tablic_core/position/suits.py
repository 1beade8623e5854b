"""Turns all of a position's lists of cards into masks, choosing suits for bare ranks across them all."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from tablic_core.errors import AmbiguousError, PositionError
from tablic_core.notation.codes import BARE, mask_of
from tablic_core.notation.ledger import HAND, TABLE, UNSEEN, Ledger, given_twice
from tablic_core.position.history import History
from tablic_core.rules.rules import Rules


class Lists(NamedTuple):
    """The codes of every keyword that names cards. None was left out."""

    hand: list[int]
    table: list[int] | None
    played: list[int] | None
    unseen: list[int] | None
    piles: list[list[int]] | None
    known: dict[int | str, list[int]]
    history: History | None

    def has_bare_ranks(self) -> bool:
        """Whether any card still lacks its suit."""
        lists: list[Sequence[int] | None] = [self.hand, self.table, self.played, self.unseen]
        lists += self.piles or ()
        lists += self.known.values()
        if self.history:
            lists.append(self.history.opening)
            lists += self.history.moves
        return not _BARE_CODES.isdisjoint(chain.from_iterable(filter(None, lists)))


_BARE_CODES = frozenset(range(BARE, BARE + 13))


def checked_mask(codes: list[int], field: str) -> int:
    """The mask of one list, which may not name a card twice."""
    mask = mask_of(codes)
    if mask.bit_count() != len(codes):
        raise given_twice(PositionError, max(codes, key=codes.count), field, field)
    return mask


def choose_suits(rules: Rules, lists: Lists) -> tuple[Lists, int]:
    """The same lists with a suit for every card, and the mask of the cards whose suit was made up.

    Lists that describe the same cards, such as the history and the table, are matched with each other.
    """
    ledger = Ledger(PositionError)
    history = lists.history
    on_table: tuple[str, ...] = (UNSEEN,)
    in_piles: list[tuple[str, ...]] = [(UNSEEN,)] * rules.sides
    gone: tuple[str, ...] = (UNSEEN,)

    if history:
        captures = [f"among side {side}'s captures in the history" for side in range(rules.sides)]
        opening = ledger.note(history.opening, (UNSEEN,), TABLE, "history")
        moves = [_note_move(ledger, codes, ply, captures[ply % rules.sides]) for ply, codes in enumerate(history.moves)]
        on_table, in_piles, gone = (TABLE,), [(place,) for place in captures], tuple(captures)

    hand = ledger.note(lists.hand, (UNSEEN,), HAND, "hand")
    table = ledger.note(lists.table or (), on_table, "listed", "table")
    piles = []
    if lists.piles is not None:
        gone = ("in the piles",)
        piles = [ledger.note(codes, in_piles[side], gone[0], "piles") for side, codes in enumerate(lists.piles)]
    played = ledger.note(lists.played or (), gone, "listed", "played")
    out = UNSEEN if lists.unseen is None else "in the list of unseen cards"
    unseen = ledger.note(lists.unseen or (), (UNSEEN,), out, "unseen")
    known = {holder: ledger.note(codes, (out, HAND), "listed", "known") for holder, codes in lists.known.items()}

    if history:
        history = History(ledger.cards(opening), [ledger.cards(card) + ledger.cards(taken) for card, taken in moves])
    chosen = Lists(
        ledger.cards(hand),
        None if lists.table is None else ledger.cards(table),
        None if lists.played is None else ledger.cards(played),
        None if lists.unseen is None else ledger.cards(unseen),
        None if lists.piles is None else [ledger.cards(pile) for pile in piles],
        {holder: ledger.cards(key) for holder, key in known.items()},
        history,
    )
    return chosen, ledger.guessed()


def _note_move(ledger: Ledger, codes: Sequence[int], ply: int, pile: str) -> tuple[slice, slice]:
    field = f"history, move {ply + 1}"
    try:
        return ledger.note_move(list(codes), (UNSEEN,), pile, field)
    except AmbiguousError as error:
        raise AmbiguousError(f"{error}").in_field(field) from None
