"""What the names and cells of a table of positions mean, in a file or in a frame."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple

from tablic._rows.values import read_search_value, read_whole
from tablic.protocol import json_lines
from tablic.protocol.request import KEYWORDS
from tablic_core.errors import ArgumentError, FormatError, TablicError, did_you_mean, shown
from tablic_core.rules.rules import RULE_FIELDS
from tablic_core.search.limits import SEARCH_KEYWORDS

_COLUMNS = KEYWORDS | {"id"}
_COLUMN_OF_LETTERS = {name.replace("_", ""): name for name in _COLUMNS}
_NUMBER_COLUMNS = {"seat", "turn", "last_capture", *(name for name, rule in RULE_FIELDS.items() if rule.numbers)}
# In a spreadsheet these names mostly mean something else, and their values would pass unnoticed.
_EVERYDAY_COLUMNS = {
    "moves": "the only moves to value",
    "time": "the seconds to search for",
    "depth": "the cards to look ahead",
    "effort": "the nodes to search",
    "missed": "how many cards were captured unseen",
    "turn": "the seat to move",
    "target": "the score that wins the match",
}
_NO_VALUE = frozenset({"na", "n/a", "#n/a", "null", "\\n"})
_MAX_IGNORED_NAMES_CHECKED = 100


class Row(NamedTuple):
    """A position's keywords, or the reason why its line could not be read."""

    line: int
    fields: dict[str, Any]
    id: json_lines.Id = None
    error: str | None = None


def keyword_of(name: str) -> str | None:
    """`match_scores` for `Match scores`, `match-scores` and `matchScores`."""
    return _COLUMN_OF_LETTERS.get(re.sub(r"[\W_]", "", name).lower())


def has_position(keywords: Collection[str], given: Collection[str]) -> bool:
    """Whether these columns, with the keywords that are `given` for all rows, are enough for a position."""
    known = {*keywords, *given}
    return "position" in keywords or bool(keywords and "hand" in known and known & {"table", "history"})


class Names:
    """Turns names into keywords. Others are ignored, but one that looks like a typo gets a warning, once."""

    def __init__(self, warn: Callable[[str], None], used: Iterable[str], ignored: Iterable[str]) -> None:
        self._warn = warn
        self._used, self._unwanted = set(map(keyword_of, used)), set(map(keyword_of, ignored))
        self._ignored: set[str] = set()
        if both := (self._used & self._unwanted) - {None}:
            raise ArgumentError(f"the column {both.pop()} cannot be both used and ignored")

    def of_header(self, header: Sequence[str], advice: str) -> list[str | None]:
        """`advice` says how to settle an everyday name, with places for the keyword and its meaning."""
        keywords = [self.keyword(name) for name in header]
        for name, keyword in zip(header, keywords, strict=True):
            if keyword in _EVERYDAY_COLUMNS and keyword not in self._used:
                settle = advice.format(keyword, _EVERYDAY_COLUMNS[keyword])
                raise FormatError(f"the column {shown(name.strip())} is ambiguous: {settle}")
            if keyword and keywords.count(keyword) > 1:
                raise FormatError(f"the header has two columns named {keyword}")
        return keywords

    def keyword(self, name: str) -> str | None:
        keyword = name if name in _COLUMNS else keyword_of(name)
        if keyword is None and name not in self._ignored and len(self._ignored) < _MAX_IGNORED_NAMES_CHECKED:
            self._ignored.add(name)
            if hint := did_you_mean(name, _COLUMNS, cutoff=0.8):
                self._warn(f"{shown(name)} is ignored; {hint}")
        return None if keyword in self._unwanted else keyword


def read_cells(number: int, fields: dict[str, Any]) -> Row:
    """Take out the id, and read the numbers that came as text."""
    identifier = json_lines.checked_id(fields.pop("id", None))
    if fields.get("table") == "" and (fields.get("history") or fields.get("position")):
        del fields["table"]  # The table follows from the fuller account, and was merely not filled in.
    for name in _NUMBER_COLUMNS.intersection(fields):
        if isinstance(fields[name], str):
            with contextlib.suppress(ArgumentError):  # Position knows the range, and so has the better message.
                fields[name] = read_whole(name, fields[name], 0, 10**6)
    try:
        for name in SEARCH_KEYWORDS:
            if isinstance(fields.get(name), str):
                fields[name] = read_search_value(name, fields[name])
    except TablicError as error:
        return Row(number, {}, identifier, str(error))
    return Row(number, fields, identifier)


def is_missing(keyword: str, value: object) -> bool:
    """A blank or `NA` means "not given", except that a blank table is an empty one, and an id may be any word."""
    if not isinstance(value, str):
        return False
    word = value.strip().lower()
    return keyword != "id" and word in _NO_VALUE if word else keyword != "table"
