"""Lines of text from a file that any editor or spreadsheet may have saved."""

from __future__ import annotations

import codecs
import io
import itertools
from collections.abc import Iterator
from functools import partial
from typing import IO

from tablic_core.errors import FormatError

_CHUNK_BYTES = 1 << 16
# UTF-32 comes first, since its little-endian mark begins with that of UTF-16.
_MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
)
_NOT_TEXT = {
    b"PK\x03\x04": "a workbook or a zip archive",
    b"\xd0\xcf\x11\xe0": "an Excel workbook",
    b"\x1f\x8b": "compressed with gzip",
}


def read_lines(stream: IO[bytes], max_length: int) -> Iterator[str]:
    """Yield each line without its line end, as soon as it has arrived, in constant memory.

    Reads UTF-8, UTF-16, UTF-32 and Windows-1250, with any line ends. A line longer than `max_length` is cut to
    `max_length + 1` characters, for the caller to refuse. Raises FormatError for a file that is not text.
    """
    line = ""
    skipping = False
    for text in _decode(stream):
        for index, piece in enumerate(text.split("\n")):
            if index:
                if not skipping:
                    yield _repaired(line)
                line, skipping = "", False
            if not skipping:
                line += piece
                if len(line) > max_length:
                    yield line[: max_length + 1]
                    line, skipping = "", True
    if line:
        yield _repaired(line)


def _decode(stream: IO[bytes]) -> Iterator[str]:
    chunks = iter(partial(getattr(stream, "read1", stream.read), _CHUNK_BYTES), b"")
    start = b""
    while len(start) < 4 and (chunk := next(chunks, b"")):
        start += chunk
    encoding = _encoding_of(start)
    characters = codecs.getincrementaldecoder(encoding)("surrogateescape" if encoding == "utf-8" else "replace")
    decoder = io.IncrementalNewlineDecoder(characters, translate=True)
    for chunk in itertools.chain([start], chunks):
        yield decoder.decode(chunk)
    yield decoder.decode(b"", final=True)


def _encoding_of(start: bytes) -> str:
    for marks, encoding in _MARKS:
        if start.startswith(marks):
            return encoding
    for signature, kind in _NOT_TEXT.items():
        if start.startswith(signature):
            raise FormatError(f"this is not a text file: it is {kind}")
    sample = start[:256]
    if b"\0\0\0" in sample:
        raise FormatError("this is not a text file")
    # Without a mark, UTF-16 shows by the zero byte in each of its ASCII characters.
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if 8 * max(even, odd) > len(sample):
        return "utf-16-le" if odd > even else "utf-16-be"
    return "utf-8"


def _repaired(line: str) -> str:
    """A line that is not UTF-8 is Windows-1250. Any line may start with a mark, since files get joined."""
    if line.isascii():
        return line
    line = line.lstrip("\ufeff")
    try:
        line.encode()
    except UnicodeEncodeError:
        return line.encode(errors="surrogateescape").decode("cp1250", "replace")
    return line
