"""The FILE of `best` and `review`, and the messages about it."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator

from tablic._text import read_lines
from tablic.cli.output import streams
from tablic_core.errors import ArgumentError, FormatError, shown

_GUESS = "it was read as Windows-1250, not being UTF-8; if that is wrong, give --encoding, such as windows-1251"


def add_encoding_option(parser: argparse.ArgumentParser) -> None:
    """Add --encoding."""
    parser.add_argument("--encoding", metavar="NAME", help="of FILE, if not Unicode or Windows-1250: windows-1251, ...")


class InputFile:
    """A file, or standard input for `-`. As a context manager it puts its name on any FormatError."""

    def __init__(self, path: str, encoding: str | None) -> None:
        try:
            "a".encode(encoding or "utf-8")
        except (LookupError, ValueError):
            raise ArgumentError(f"there is no --encoding {shown(encoding)}; try windows-1251 or utf-8") from None
        self.name = "standard input" if path == "-" else path
        # Unbuffered, since Python cannot close or exit past a buffer that another thread is waiting to fill.
        stdin = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
        self.stream = stdin if path == "-" else open(path, "rb", buffering=0)  # noqa: SIM115
        self._encoding = encoding
        self._is_guessed = self._has_told = False

    def __enter__(self) -> InputFile:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.stream.close()
        if isinstance(error, FormatError | UnicodeError):  # The latter: UTF-16 was named, and has no mark.
            raise FormatError(f"{self.name}: {self._with_hint(str(error))}") from None

    def lines(self, max_length: int) -> Iterator[str]:
        """The lines, as `read_lines` gives them."""
        return read_lines(self.stream, max_length, self._encoding, lambda: setattr(self, "_is_guessed", True))

    def report(self, message: str, place: str = "") -> None:
        """Report a fault in one part of the file."""
        streams.report(f"{self.name}{place and f', {place}'}: {self._with_hint(message)}")

    def warn(self, message: str) -> None:
        """Print a warning about the file."""
        streams.report(f"{self.name}: {message}", "warning")

    def check_echo(self, text: str) -> None:
        """Warn, once, if this text of the file, which is being printed, may have been misread."""
        if self._is_guessed and not text.isascii() and not self._has_told:
            self._has_told = True
            self.warn(_GUESS)

    def _with_hint(self, message: str) -> str:
        return f"{message} ({_GUESS})" if self._is_guessed and not message.isascii() else message
