"""Lines of text from a file that any editor or spreadsheet may have saved."""

from __future__ import annotations

import io
import json
from collections.abc import Callable, Iterator
from typing import Any

from tablic_core.errors import FormatError

_NOT_TEXT = {
    b"PK\x03\x04": "a workbook or a zip archive",
    b"\xd0\xcf\x11\xe0": "an Excel workbook",
    b"\x1f\x8b": "compressed with gzip",
    b"\0\0\0\0": "binary",
}


def read_lines(
    stream: Any, max_length: int, encoding: str | None = None, on_guess: Callable[[], None] = lambda: None
) -> Iterator[str]:
    """Yield each line of a binary stream without its line end, as soon as it has arrived, and close the stream.

    With no `encoding` the text is UTF-8, UTF-16 or UTF-32, and a line that is none is Windows-1250, which `on_guess`
    is told. A line longer than `max_length` is cut to `max_length + 1` characters, for the caller to refuse.
    """
    data = io.BufferedReader(stream)
    start = data.peek()[:4]
    # The first bytes tell the forms of Unicode apart in any text that starts as JSON does, with ASCII or a mark.
    codec = encoding or json.detect_encoding(start)
    keeps_bytes = encoding is None and codec.startswith("utf-8")
    with io.TextIOWrapper(data, codec, "surrogateescape" if keeps_bytes else "replace") as text:
        if kind := _NOT_TEXT.get(start) or _NOT_TEXT.get(start[:2]):
            raise FormatError(f"this is not a text file: it is {kind}")
        while rest := text.readline(max_length + 1):
            line = rest.removesuffix("\n")
            if len(line) <= max_length:
                line = line.lstrip("\ufeff")  # Files get joined, each with its mark.
                try:
                    line.encode()
                except UnicodeEncodeError:
                    on_guess()
                    line = line.encode(errors="surrogateescape").decode("cp1250", "replace")
            yield line
            while rest and not rest.endswith("\n"):
                rest = text.readline(max_length)
