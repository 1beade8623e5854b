"""Numbers and search keywords as people and spreadsheets write them: the same for flags and cells."""

from __future__ import annotations

import math
import re

from tablic_core.checks import MAX_SECONDS, one_of
from tablic_core.errors import ArgumentError, shown
from tablic_core.search.limits import CHOICES, RANGES

_DECIMAL = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]{1,3})?")
_THOUSANDS = re.compile(r"\+?([1-9][0-9]{0,2}([.,'’_\s])[0-9]{3}(\2[0-9]{3})*)((?!\2)[.,]0+)?")
_DIGITS = re.compile(r"[+-]?[0-9]+")
_MAX_LENGTH = 40
_EXACT_FLOATS = 2**53


def read_whole(name: str, text: str, low: int, high: int) -> int:
    """Read `20000`, `20 000`, `2e4` or `20000.0`. `20.000` is refused where both 20 and 20000 would do."""
    text = text.strip()
    readings = set()
    if len(text) <= _MAX_LENGTH:
        if _DIGITS.fullmatch(text):
            readings.add(int(text))
        elif (decimal := _decimal(text)).is_integer() and abs(decimal) < _EXACT_FLOATS:
            readings.add(int(decimal))
        if grouped := _THOUSANDS.fullmatch(text):
            readings.add(int(grouped[1].replace(grouped[2], "")))
    fitting = sorted(number for number in readings if low <= number <= high)
    if not fitting:
        raise ArgumentError(f"{name} must be a whole number from {low:,} to {high:,}, not {shown(text)}")
    if len(fitting) > 1:
        raise ArgumentError(f"{name} {shown(text)} could mean two things: write {fitting[0]} or {fitting[1]}")
    return fitting[0]


def read_seconds(name: str, text: str) -> float:
    """Read `0.5` or `0,5`. `1,000` is refused, since it could be one or a thousand."""
    text = text.strip()
    value = _decimal(text) if len(text) <= _MAX_LENGTH else math.nan
    if not 0 <= value <= MAX_SECONDS:
        raise ArgumentError(f"{name} must be a number of seconds from 0 to {MAX_SECONDS:,}, not {shown(text)}")
    if "," in text and _THOUSANDS.fullmatch(text):
        raise ArgumentError(f"{name} {shown(text)} could mean two things: write {value:g} or {text.replace(',', '')}")
    return value


def read_search_value(name: str, text: str) -> float | int | str:
    """The value of one of SEARCH_KEYWORDS."""
    if name in RANGES:
        return read_whole(name, text, *RANGES[name])
    if name in CHOICES:
        return one_of(name, text.strip().lower(), CHOICES[name])
    return read_seconds(name, text)


def _decimal(text: str) -> float:
    return float(text.replace(",", ".")) if _DECIMAL.fullmatch(text) else math.nan
