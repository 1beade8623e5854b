"""One JSON object a line, read within the stated limits."""

from __future__ import annotations

import json
import math
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from tablic_core.errors import FormatError
from tablic_core.notation.parser import shown

MAX_LINE = 65_536
MAX_NESTING = 16

Id = str | int | float | None

# The closing quote is optional, which keeps the scan linear on a line of unclosed strings.
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*"?|[\[\]{}]')


def unique_keys(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """A dict of the pairs. Keeping the last of two values for a key would hide a mistake."""
    pairs = list(pairs)
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise FormatError(f"the key {shown(key)} is given twice")
    return fields


_DECODER = json.JSONDecoder(object_pairs_hook=unique_keys)
dump = json.JSONEncoder(separators=(",", ":"), allow_nan=False, check_circular=False).encode


def check_length(line: str | bytes) -> None:
    """Refuse a line over MAX_LINE."""
    if len(line) > MAX_LINE:
        unit = "bytes" if isinstance(line, bytes) else "characters"
        raise FormatError(f"the line is longer than {MAX_LINE:,} {unit}")


def read_object(line: str) -> dict[str, Any]:
    """The JSON object on a line."""
    check_length(line)
    if line.count("[") + line.count("{") > MAX_NESTING:
        _check_nesting(line)
    try:
        value = _DECODER.decode(line)
    except json.JSONDecodeError as error:
        raise FormatError(f"not valid JSON at column {error.pos + 1}: {error.msg.removesuffix(' at')}") from None
    except FormatError:
        raise
    except ValueError:
        raise FormatError("a number has too many digits") from None
    if not isinstance(value, dict):
        raise FormatError('expected one JSON object, such as {"hand": "KS 9D", "table": "AH 8S"}')
    return value


def checked_id(value: object) -> Id:
    """An id that can be echoed as it came."""
    if value is None or isinstance(value, (str, int)) or (isinstance(value, float) and math.isfinite(value)):
        return value
    raise FormatError("id must be a string or a finite number")


def _check_nesting(line: str) -> None:
    depth = 0
    for token in _STRING_OR_BRACKET.findall(line):
        depth += (token in "[{") - (token in "]}")
        if depth > MAX_NESTING:
            raise FormatError(f"JSON is nested more than {MAX_NESTING} deep")
