"""One JSON object a line, read within the stated limits."""

from __future__ import annotations

import json
import math
from typing import Any

from tablic_core.errors import FormatError
from tablic_core.notation.strict_json import read_json

MAX_LINE = 65_536

Id = str | int | float | None

dump = json.JSONEncoder(separators=(",", ":"), allow_nan=False, check_circular=False).encode


def check_length(line: str | bytes) -> None:
    """Refuse a line over MAX_LINE."""
    if len(line) > MAX_LINE:
        unit = "bytes" if isinstance(line, bytes) else "characters"
        raise FormatError(f"the line is longer than {MAX_LINE:,} {unit}")


def read_object(line: str) -> dict[str, Any]:
    """The JSON object on a line."""
    check_length(line)
    value = read_json(line)
    if not isinstance(value, dict):
        raise FormatError('expected one JSON object, such as {"hand": "KS 9D", "table": "AH 8S"}')
    return value


def checked_id(value: object) -> Id:
    """An id that can be echoed as it came."""
    if value is None or isinstance(value, (str, int)) or (isinstance(value, float) and math.isfinite(value)):
        return value
    raise FormatError("id must be a string or a finite number")
