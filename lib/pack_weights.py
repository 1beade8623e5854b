"""Writes the shipped weights into one file for lib/weights.c, unpacked, so that the library needs no zlib.

It starts with an entry for each, and an empty one: 24 bytes of name, and the start and size of its body.
"""

import struct
import sys
import zlib
from pathlib import Path

ENTRY = struct.Struct("<24sII")
BEFORE_STREAM = 12  # the magic and the format version


def pack(files: list[Path]) -> bytes:
    bodies = [zlib.decompress(file.read_bytes()[BEFORE_STREAM:]) for file in files]
    entries, start = [], ENTRY.size * (len(files) + 1)
    for file, body in zip(files, bodies, strict=True):
        entries.append(ENTRY.pack(file.stem.encode(), start, len(body)))
        start += len(body)
    return b"".join([*entries, bytes(ENTRY.size), *bodies])


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(pack([Path(name) for name in sys.argv[2:]]))
