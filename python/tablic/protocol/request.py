"""From flat keywords to a position and a search, the same for flags, files and the protocol."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from tablic import Position
from tablic_core.errors import ArgumentError
from tablic_core.position.forms import POSITION_FIELDS, read_text
from tablic_core.rules.rules import RULE_FIELDS
from tablic_core.search.limits import RANGES, SEARCH_KEYWORDS

KEYWORDS = frozenset(("position", "format", *POSITION_FIELDS, *RULE_FIELDS, *SEARCH_KEYWORDS))


def read_request(fields: Mapping[str, Any], defaults: Mapping[str, Any]) -> tuple[Position, dict[str, Any]]:
    """The position and the keywords for `analyse`. `defaults` fill in what `fields` leaves out or sets to None."""
    keywords = {**defaults, **flattened(fields)}
    search = {name: keywords.pop(name) for name in SEARCH_KEYWORDS if name in keywords}
    for name in RANGES.keys() & search:
        search[name] = as_whole(search[name])
    return Position.from_dict(keywords), search


def as_whole(value: object) -> object:
    """JSON has one type of number, and some languages write 20000 as 20000.0. Other values stay, to be refused."""
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 2**53 else value


def flattened(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords that have a value, with a whole "position" spread out under the others."""
    keywords = {name: value for name, value in fields.items() if value is not None}
    whole = keywords.pop("position", None)
    if whole is None:
        return keywords
    if isinstance(whole, str):
        whole = read_text(whole)
    elif not isinstance(whole, dict):
        raise ArgumentError("position must be a position's one-line text or its JSON object")
    return {name: value for name, value in whole.items() if value is not None} | keywords
