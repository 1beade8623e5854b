"""The positions of a batch call: their arguments, and the reason why a row is refused."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from tablic_core.batch.columns import Columns
from tablic_core.cards import from_mask
from tablic_core.checks import one_of, wrong_type
from tablic_core.errors import ArgumentError, PositionError, TablicError
from tablic_core.game.deal import Deal
from tablic_core.position.keywords import MAX_SCORE
from tablic_core.position.position import Position
from tablic_core.position.view import check_mover
from tablic_core.rules.rules import Rules
from tablic_core.search.levels import LEVELS
from tablic_core.search.limits import RANGES

_MAX_POINTS = 5000


class _Default(str):
    """A default that can be told from the same text when a caller gives it."""

    __slots__ = ()


DEFAULT_RULES: str = _Default("tablic")


def read_positions(hands: Any, facts: Mapping[str, object]) -> list[Any] | None:
    """The rows of a call that is given Positions in place of `hands` and `tables`, or else None."""
    if facts["tables"] is None:
        if isinstance(hands, (str, bytes, set, frozenset, Mapping)) or not _is_iterable(hands):
            raise wrong_type("without tables, the first argument", hands, "a frame, or a list of Positions or mappings")
        positions = []
        for row, position in enumerate(hands):
            if not isinstance(position, Position):
                raise wrong_type(f"row {row}: without tables, each row", position, "a Position")
            positions.append(position)
    elif isinstance(hands, Sequence) and hands and isinstance(hands[0], Position):
        positions = list(hands)
    else:
        return None
    for name, value in facts.items():
        if value is not None:
            raise ArgumentError(f"{name} cannot be given with Positions, which hold their own")
    return positions


def _is_iterable(value: object) -> bool:
    return isinstance(value, Iterable) and getattr(value, "ndim", None) != 0


def read_limits(rows: int, limits: Mapping[str, object]) -> Columns:
    columns = Columns(rows)
    _add_limits(columns, limits)
    return columns


def read_arguments(rules: Rules, hands_in_a_row: int | None, **given: object) -> Columns:
    columns = Columns()
    columns.masks("hands", given["hands"], hands_in_a_row, required=True)
    columns.masks("tables", given["tables"], required=True)
    for name, width in (("unseen", None), ("known", rules.players), ("known_stock", None)):
        columns.masks(name, given.get(name), width)
    for name, low, high, width in (
        ("captured", 0, 52, rules.sides),
        ("missed", 0, 52, None),
        ("points", 0, _MAX_POINTS, rules.sides),
        ("match_scores", 0, MAX_SCORE, rules.sides),
        ("last_capture", -1, rules.sides - 1, None),
        ("seat", -1, rules.players - 1, None),
    ):
        columns.numbers(name, given.get(name), low, high, width)
    _add_limits(columns, given)
    return columns


def _add_limits(columns: Columns, given: Mapping[str, object]) -> None:
    for name in ("effort", "nodes", "depth", "seed"):
        columns.numbers(name, given.get(name), *RANGES[name])
    if (level := given.get("level")) is not None:
        columns.numbers("level", _level_numbers(level), 0, len(LEVELS) - 1)
    columns.seconds("time", given["time"])


def _level_numbers(level: Any) -> int | list[int]:
    numbers = {name: number for number, name in enumerate(LEVELS)}
    if isinstance(level, str) or not _is_iterable(level):
        return numbers[one_of("level", level, LEVELS)]
    return [numbers[one_of(f"row {row}: level", name, LEVELS)] for row, name in enumerate(level)]


def refusal(columns: Columns, rules: Rules, row: int, *, open_hands: bool) -> TablicError:
    """The error that the single call gives for a row that the core has refused."""
    hands = [from_mask(mask) for mask in columns.row("hands", row) or ()]
    table = from_mask(*columns.row("tables", row) or ())
    keywords = _keywords(columns, row)
    try:
        if open_hands:
            Deal.from_hands(hands, table, rules, **keywords)
        else:
            check_mover(Position(hands[0], table, rules, **keywords))
    except TablicError as error:
        return type(error)(f"row {row}: {error}")
    reason = "no deal fits these cards and counts" if any(hands) else "there is no move to make: the deal is over"
    return PositionError(f"row {row}: {reason}")


def _keywords(columns: Columns, row: int) -> dict[str, Any]:
    keywords: dict[str, Any] = {}
    for name in ("captured", "points", "match_scores"):
        if cells := columns.row(name, row):
            keywords[name] = cells
    for name in ("seat", "last_capture", "missed"):
        if (cells := columns.row(name, row)) and cells[0] >= 0:
            keywords[name] = cells[0]
    if cells := columns.row("unseen", row):
        keywords["unseen"] = from_mask(cells[0])
    if cells := columns.row("known", row):
        keywords["known"] = {seat: from_mask(mask) for seat, mask in enumerate(cells)}
    if cells := columns.row("known_stock", row):
        keywords.setdefault("known", {})["stock"] = from_mask(cells[0])
    return keywords
