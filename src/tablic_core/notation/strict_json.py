"""JSON in which no key is repeated and nothing is nested deeply. Callers limit its length."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from tablic_core.errors import FormatError, shown

MAX_NESTING = 16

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


def read_json(text: str) -> Any:
    """The value of a JSON text. Raises FormatError."""
    if text.count("[") + text.count("{") > MAX_NESTING:
        _check_nesting(text)
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise FormatError(f"not valid JSON at column {error.pos + 1}: {error.msg.removesuffix(' at')}") from None
    except FormatError:
        raise
    except ValueError:
        raise FormatError("a number has too many digits") from None


def _check_nesting(text: str) -> None:
    depth = 0
    for token in _STRING_OR_BRACKET.findall(text):
        depth += (token in "[{") - (token in "]}")
        if depth > MAX_NESTING:
            raise FormatError(f"JSON is nested more than {MAX_NESTING} deep")
