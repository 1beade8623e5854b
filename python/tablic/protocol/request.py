"""A request's keys. Those of a position and a search are read alike from flags, files and the protocol."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Set
from typing import Any, NamedTuple

from tablic import Engine, Position, Rules
from tablic_core.errors import ArgumentError, did_you_mean, shown
from tablic_core.notation.parser import MAX_TEXT
from tablic_core.notation.strict_json import read_json, unique_keys
from tablic_core.position.forms import POSITION_FIELDS, read_mapping, read_text
from tablic_core.rules.rules import RULE_FIELDS
from tablic_core.search.limits import RANGES, SEARCH_KEYWORDS

STEERING = {
    "moves": 'value only these, as in "KS, 9D:3C+6D"',
    "beliefs": 'the chance that a seat holds a rank, as in "1: K=1 7=0.2; 3: Q=0"',
}
"""The keywords of `analyse` that go with one position, and their help."""
RULE_KEYS = frozenset(("rules", *RULE_FIELDS))
POSITION_KEYS = frozenset(("position", "format", *POSITION_FIELDS, *RULE_FIELDS))
KEYWORDS = POSITION_KEYS | {*SEARCH_KEYWORDS, *STEERING}

_BELIEF = r"(\w+) ?= ?([0-9]+(?:[.,][0-9]+)?|\.[0-9]+)(?:,? +|$)"

Fields = dict[str, Any]


class Context(NamedTuple):
    """What a transport sets up once for all its requests."""

    engine: Engine
    defaults: Mapping[str, Any]
    """Rules and search keywords, for the requests that leave them out."""


class Command(NamedTuple):
    """A function from a request to its reply, and the keys that the request may have."""

    run: Callable[[Fields, Context], Fields]
    keys: Set[str]


def read_request(fields: Mapping[str, Any], defaults: Mapping[str, Any]) -> tuple[Position, dict[str, Any]]:
    """The position and the keywords for `analyse`. `defaults` fill in what `fields` leaves out or sets to None."""
    keywords = {**defaults, **flattened(fields)}
    search = {name: keywords.pop(name) for name in SEARCH_KEYWORDS if name in keywords}
    for name in RANGES.keys() & search:
        search[name] = as_whole(search[name])
    if (moves := keywords.pop("moves", None)) is not None:
        search["moves"] = moves
    if (beliefs := keywords.pop("beliefs", None)) is not None:
        search["beliefs"] = _read_beliefs(beliefs) if isinstance(beliefs, str) else beliefs
    return Position.from_dict(keywords), search


def _read_beliefs(text: str) -> object:
    """JSON, or `1: K=1 7=0.2; 3: Q=0`."""
    if text.lstrip().startswith("{"):
        return read_json(text)
    beliefs = []
    for part in filter(str.strip, text[: MAX_TEXT + 1].split(";")):
        seat, _, chances = part.partition(":")
        if len(text) > MAX_TEXT or not re.fullmatch(f"(?:{_BELIEF})+", chances.strip()):
            raise ArgumentError(f"beliefs: cannot read {shown(part)}; write a seat and its chances: '1: K=1 7=0.2'")
        pairs = ((rank, float(chance.replace(",", "."))) for rank, chance in re.findall(_BELIEF, chances))
        beliefs.append((seat.strip(), unique_keys(pairs)))
    return unique_keys(beliefs)


def read_rules(fields: Mapping[str, Any], defaults: Mapping[str, Any]) -> Rules:
    """The rules alone."""
    keywords = {**defaults, **given(fields)}
    rules: Rules = read_mapping({key: value for key, value in keywords.items() if key in RULE_KEYS})["rules"]
    return rules


def given(fields: Mapping[str, Any]) -> Fields:
    """The keys that have a value: null is the same as leaving one out."""
    return {name: value for name, value in fields.items() if value is not None}


def as_whole(value: object) -> Any:
    """JSON has one type of number, and some languages write 20000 as 20000.0. Other values stay, to be refused."""
    if isinstance(value, list):
        return [as_whole(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 2**53 else value


def flattened(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords that have a value, with a whole "position" spread out under the others."""
    keywords = given(fields)
    whole = keywords.pop("position", None)
    if whole is None:
        return keywords
    if isinstance(whole, str):
        whole = read_text(whole)
    elif not isinstance(whole, dict):
        raise ArgumentError("position must be a position's one-line text or its JSON object")
    return given(whole) | keywords


def take_switch(request: Fields, key: str, default: bool) -> bool:
    """Take a true-or-false key out of the request."""
    value = request.pop(key, None)
    if not isinstance(value, bool | None):
        raise ArgumentError(f"{key} must be true or false, not {shown(value)}")
    return default if value is None else value


def check_keys(what: str, fields: Mapping[str, Any], keys: Set[str]) -> None:
    """Refuse an unknown key, so that a typo cannot change an answer unnoticed."""
    if not fields.keys() <= keys:
        key = next(key for key in fields if key not in keys)
        raise ArgumentError(f"{what} has no key {shown(key)}; {did_you_mean(key, keys, 'see docs/protocol.md')}")


def rule_keys(rules: Rules) -> Fields:
    """The keys that ask for these rules."""
    return {"rules": rules.name, **rules.overrides}


def take(request: Fields, key: str) -> Any:
    """Take a key that must be given out of the request."""
    if (value := request.pop(key, None)) is None:
        raise ArgumentError(f"{key} is missing")
    return value
