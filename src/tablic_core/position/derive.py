"""Reads Position's keywords, and holds those that name the same cards against each other."""

from __future__ import annotations

from typing import TypeVar

from tablic_core.errors import PositionError
from tablic_core.notation.codes import DECK, card_text, hide_guesses, indexes_of, mask_of, mask_text
from tablic_core.notation.ledger import given_twice
from tablic_core.notation.parser import parse_cards, read_cards
from tablic_core.position.facts import Facts
from tablic_core.position.history import History, read_history
from tablic_core.position.keywords import (
    MAX_SCORE,
    STOCK,
    read_by_side,
    read_known,
    read_match_scores,
    read_number,
    read_piles,
)
from tablic_core.position.suits import Lists, checked_mask, choose_suits
from tablic_core.position.view import View, load_facts, replay_history
from tablic_core.rules.queries import card_points
from tablic_core.rules.rules import Rules

HAND_SIZE = 6

_Value = TypeVar("_Value", int, tuple[int, ...])
_NOTHING_KNOWN = (0, 0, 0, 0)


def load_keywords(
    position: View,
    rules: Rules,
    hand: object,
    table: object,
    seat: object,
    turn: object,
    played: object,
    unseen: object,
    piles: object,
    captured: object,
    points: object,
    last_capture: object,
    known: object,
    history: object,
    match_scores: object,
    guessed: object,
    missed: object,
) -> None:
    """Sets up a new position from its keywords, of which None was left out."""
    if hand is None:
        raise PositionError("hand is missing")
    if table is None and history is None:
        raise PositionError("table is missing; an empty table is written ''")
    lists = Lists(
        read_cards(hand, "hand"),
        None if table is None else read_cards(table, "table"),
        None if played is None else read_cards(played, "played"),
        None if unseen is None else read_cards(unseen, "unseen"),
        None if piles is None else read_piles(piles, rules),
        {} if known is None else read_known(known, rules),
        None if history is None else read_history(history),
    )
    if len(lists.hand) > HAND_SIZE:
        raise PositionError(f"hand: {card_text(lists.hand[HAND_SIZE])} would be a seventh card, and a hand holds six")
    made_up = 0 if guessed is None else mask_of(parse_cards(guessed, field="guessed"))
    numbers = (
        None if seat is None else read_number(seat, "seat", rules.players - 1),
        None if turn is None else read_number(turn, "turn", rules.players - 1),
        None if captured is None else read_by_side(captured, "captured", rules, 52),
        None if points is None else read_by_side(points, "points", rules, MAX_SCORE),
        None if last_capture is None else read_number(last_capture, "last_capture", rules.sides - 1),
        None if match_scores is None else read_match_scores(match_scores, rules),
        None if missed is None else read_number(missed, "missed", 52),
    )
    lists, chosen = choose_suits(rules, lists) if lists.has_bare_ranks() else (lists, 0)
    try:
        load_facts(position, rules, _derive(rules, lists, *numbers, made_up | chosen))
    except PositionError as error:
        raise PositionError(hide_guesses(str(error), chosen)) from None


def _derive(
    rules: Rules,
    lists: Lists,
    seat: int | None,
    turn: int | None,
    captured: tuple[int, ...] | None,
    points: tuple[int, ...] | None,
    last_capture: int | None,
    match_scores: tuple[int, ...] | None,
    missed: int | None,
    guessed: int,
) -> Facts:
    """Works down from the fullest account to the barest: history, piles, the cards gone. The kernel does the counts."""
    hand = checked_mask(lists.hand, "hand")
    table = checked_mask(lists.table or [], "table")
    played = None if lists.played is None else checked_mask(lists.played, "played")
    piles = None if lists.piles is None else tuple([checked_mask(pile, "piles") for pile in lists.piles])
    history, table_from, played_from = None, "table", "played"

    if lists.history:
        history = _history_masks(lists.history)
        outcome = replay_history(rules, *history)
        if lists.table is not None:
            _same_cards("table", table, "history", outcome.table)
        for side, pile in enumerate(piles or ()):
            _same_cards(f"piles (side {side})", pile, "history", outcome.piles[side])
        if last_capture is not None and outcome.last_capture is None:
            raise PositionError("last_capture: nobody has captured in the history")
        table, piles = outcome.table, outcome.piles
        points = _same("points", points, "history", outcome.points)
        if outcome.last_capture is not None:
            last_capture = _same("last_capture", last_capture, "history", outcome.last_capture)
        table_from = played_from = "history"
    elif piles:
        played_from = "piles"

    if piles:
        in_piles = 0
        for pile in piles:
            _disjoint("piles", in_piles, "piles", pile)
            in_piles |= pile
        if played is not None:
            _same_cards("played", played, played_from, in_piles)
        played = in_piles
        captured = _same("captured", captured, played_from, tuple([pile.bit_count() for pile in piles]))

    _disjoint("hand", hand, table_from, table)
    if played:
        _disjoint("hand", hand, played_from, played)
        _disjoint(table_from, table, played_from, played)
    if lists.unseen is not None:
        unseen = checked_mask(lists.unseen, "unseen")
        for field, cards in (("hand", hand), (table_from, table), (played_from, played or 0)):
            _disjoint(field, cards, "unseen", unseen)
        rest = DECK & ~(hand | table | unseen)
        if played is not None and rest != played:
            raise PositionError(f"neither unseen nor {played_from} accounts for {mask_text(rest ^ played)}")
        played, played_from = rest, "unseen" if played is None else played_from

    if missed:
        if piles:
            raise PositionError(f"none can be, since all that are gone are in the {played_from}").in_field("missed")
        played = played or 0

    if piles and points is None:
        points = tuple([card_points(rules, pile) for pile in piles])

    known_hands, known_stock = _NOTHING_KNOWN, 0
    if lists.known:
        known_hands, known_stock = _known_masks(lists.known, hand, ((table_from, table), (played_from, played or 0)))
    return Facts(
        hand, table, seat, turn, None, played, piles, captured, points, last_capture,
        known_hands, known_stock, history, match_scores, guessed, missed or 0,
    )  # fmt: skip


def _history_masks(history: History) -> tuple[int, tuple[tuple[int, int], ...]]:
    moves = tuple([(codes[0], mask_of(codes[1:])) for codes in history.moves])
    return checked_mask(list(history.opening), "history"), moves


def _known_masks(
    known: dict[int | str, list[int]], hand: int, elsewhere: tuple[tuple[str, int], ...]
) -> tuple[tuple[int, int, int, int], int]:
    masks = {holder: checked_mask(codes, "known") for holder, codes in known.items()}
    every = 0
    for mask in masks.values():
        _disjoint("known", every, "known", mask)
        every |= mask
    for field, cards in elsewhere:
        if field == "unseen" and cards & every:
            raise PositionError(f"known: {mask_text(cards & every)} must be listed in unseen too")
        _disjoint(field, cards, "known", every)
    _disjoint("hand", hand, "known", masks.get(STOCK, 0))
    return (masks.get(0, 0), masks.get(1, 0), masks.get(2, 0), masks.get(3, 0)), masks.get(STOCK, 0)


def _disjoint(first_field: str, first: int, second_field: str, second: int) -> None:
    if first & second:
        raise given_twice(PositionError, indexes_of(first & second)[0], first_field, second_field)


def _same_cards(field: str, given: int, source: str, derived: int) -> None:
    if given & ~derived:
        raise PositionError(f"by the {source}, it cannot hold {mask_text(given & ~derived)}").in_field(field)
    if derived & ~given:
        raise PositionError(f"by the {source}, it should also hold {mask_text(derived & ~given)}").in_field(field)


def _same(field: str, given: _Value | None, source: str, derived: _Value) -> _Value:
    if given is not None and given != derived:
        raise PositionError(f"by the {source} it is {derived}, not {given}").in_field(field)
    return derived
