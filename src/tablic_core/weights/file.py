"""The weights file.

    8 bytes   b"TABLICW\\n"
    uint32    the format version, 1
    then, as one zlib stream:
    header    uint16 width, uint16 unit, three float64 deal statistics, uint16 length of the text
    text      ASCII, parted by spaces: a preset's name, `field=value` for each override, and `network=NAME`
    arrays    as `Weights` lays them out, with all even bytes first and then all odd ones, which packs better

All numbers are little-endian. A file that names no network holds FIRST_NETWORK.
"""

from __future__ import annotations

import os
import struct
import zlib
from functools import lru_cache
from typing import NamedTuple

from tablic_core.errors import FormatError, TablicError, shown
from tablic_core.rules.rules import Rules, parse_rule, rule_text

FORMAT = 1
FIRST_NETWORK = "nnue-1"
NETWORK = "nnue-2"
"""The one that the kernel runs: its inputs, its layers and their layout. It holds the first as a part."""
MAX_BYTES = 8 << 20
_MAGIC = b"TABLICW\n"
_VERSION = struct.Struct("<I")
_HEADER = struct.Struct("<HHdddH")


class Contents(NamedTuple):
    rules: Rules
    width: int
    unit: int
    statistics: tuple[float, float, float]
    """Points in a deal, the spread of a side's lead, and the dealer's edge."""
    arrays: bytes
    network: str = NETWORK


@lru_cache(maxsize=4)  # Packing takes longer than a worker's task, and each task carries its bots' weights.
def encode(contents: Contents) -> bytes:
    overrides = (f"{field}={rule_text(value)}" for field, value in contents.rules.overrides.items())
    rules = " ".join([contents.rules.name, *overrides, f"network={contents.network}"]).encode("ascii")
    header = _HEADER.pack(contents.width, contents.unit, *contents.statistics, len(rules))
    body = header + rules + contents.arrays[0::2] + contents.arrays[1::2]
    stream = zlib.compressobj(memLevel=9, strategy=zlib.Z_FILTERED)  # short matches in noise cost more than they save
    return _MAGIC + _VERSION.pack(FORMAT) + stream.compress(body) + stream.flush()


def read(path: str | os.PathLike[str]) -> Contents:
    with open(path, "rb") as file:
        return decode(file.read(MAX_BYTES))


def decode(data: bytes) -> Contents:
    if not data.startswith(_MAGIC):
        raise FormatError("this is not a tablic weights file")
    try:
        (version,) = _VERSION.unpack_from(data, len(_MAGIC))
        if version != FORMAT:
            raise FormatError(f"it has format version {version}, and this release reads version {FORMAT}")
        stream = zlib.decompressobj()
        body = stream.decompress(data[len(_MAGIC) + _VERSION.size :], MAX_BYTES)
        if not stream.eof or stream.unused_data:
            raise FormatError("it is cut off, or too long")
        width, unit, total, spread, edge, length = _HEADER.unpack_from(body)
        name, *overrides = body[_HEADER.size : _HEADER.size + length].decode("ascii").split(" ")
        fields = dict(override.partition("=")[::2] for override in overrides)
        if (network := fields.pop("network", FIRST_NETWORK)) not in (FIRST_NETWORK, NETWORK):
            raise FormatError(f"it holds the network {shown(network)}, and this release runs {NETWORK}")
        rules = Rules.preset(name, **{field: parse_rule(field, text) for field, text in fields.items()})
    except TablicError as error:
        raise FormatError(f"cannot read the weights file: {error}") from None
    except (struct.error, zlib.error, UnicodeDecodeError):
        raise FormatError("cannot read the weights file: it is damaged or cut off") from None
    planes = body[_HEADER.size + length :]
    arrays = bytearray(len(planes))
    middle = (len(planes) + 1) // 2
    arrays[0::2], arrays[1::2] = planes[:middle], planes[middle:]
    return Contents(rules, width, unit, (total, spread, edge), bytes(arrays), network)
