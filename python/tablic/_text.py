"""Lines of text from a file that any editor or spreadsheet may have saved."""

from __future__ import annotations

import codecs
import io
import math
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

from tablic_core.errors import FormatError

_GUESSED = "cp1250"
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be", _GUESSED]
_BLOCK_BYTES = 1 << 16
_NOT_TEXT = "this is not a text file in Unicode or Windows-1250: save a workbook as CSV, or any text as UTF-8"


def read_lines(
    stream: Any, max_length: int, encoding: str | None = None, on_guess: Callable[[], None] = lambda: None
) -> Iterator[str]:
    """Yield each line of a binary stream without its line end, as soon as it has arrived.

    With no `encoding` the text is UTF-8, UTF-16, UTF-32 or Windows-1250, and `on_guess` is told of the last.
    A line longer than `max_length` is cut to `max_length + 1` characters, for the caller to refuse.
    """
    line, newlines = "", io.IncrementalNewlineDecoder(None, translate=True)
    for text in _decoded(_blocks(io.BufferedReader(stream)), encoding, on_guess):
        for piece in io.StringIO(newlines.decode(text)):
            if len(line) <= max_length:
                line += piece.removesuffix("\n") if line else piece.removesuffix("\n").lstrip("\ufeff")
                if piece.endswith("\n") or len(line) > max_length:
                    yield line[: max_length + 1]
            line = "" if piece.endswith("\n") else line
    if 0 < len(line) <= max_length:
        yield line


def _decoded(blocks: Iterator[bytes], encoding: str | None, on_guess: Callable[[], None]) -> Iterator[str]:
    """The first block that is not ASCII settles the encoding."""
    for block in blocks:
        codec = encoding or _encoding_of(block)
        if codec == _GUESSED and not encoding:
            on_guess()
        yield from codecs.iterdecode([block] if codec == "ascii" else chain([block], blocks), codec, "replace")


def _encoding_of(block: bytes) -> str:
    from charset_normalizer import from_bytes  # Most uses of the package read no file.

    # To the library cards and symbols are a mess, for which it would refuse sound text, or rank its UTF-8 too low.
    matches = from_bytes(block, threshold=math.inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
    if not matches:
        raise FormatError(_NOT_TEXT)
    return min(matches, key=lambda match: match.encoding not in ("ascii", "utf_8") or "\0" in str(match)).encoding


def _blocks(stream: io.BufferedReader) -> Iterator[bytes]:
    """What has arrived, with the rest of any character of UTF-8 in which it ends."""
    while block := bytearray(stream.read1(_BLOCK_BYTES)):
        while not block[-1:].isascii() and len(block) < 2 * _BLOCK_BYTES and (more := stream.read(4)):
            block += more
        yield bytes(block)
