"""The standard streams: they survive any console encoding, a closed pipe and text from strangers."""

from __future__ import annotations

import codecs
import contextlib
import errno
import io
import os
import sys
import unicodedata

_PLAIN_FORMS = {"♣": "C", "♦": "D", "♥": "H", "♠": "S", "±": "+/-", "…": "...", "đ": "dj", "Đ": "Dj"}
_ERROR_HANDLER = "tablic.plain"


def prepare() -> None:
    """Make reading and printing safe from encoding errors, and stand in for streams that were never opened."""
    codecs.register_error(_ERROR_HANDLER, _plain_form)
    for name, mode, errors in (
        ("stdin", "r", "replace"),
        ("stdout", "w", _ERROR_HANDLER),
        ("stderr", "w", _ERROR_HANDLER),
    ):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115
        stream = getattr(sys, name)
        if isinstance(stream, io.TextIOWrapper):
            with contextlib.suppress(io.UnsupportedOperation):  # A stream that was read from keeps its settings.
                stream.reconfigure(errors=errors)


def finish() -> None:
    """Flush what is left. If nobody reads it any more, drop it, or Python would complain as it exits."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            with open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), stream.fileno())


def end_interrupted_line() -> None:
    """Move past the `^C` that a terminal shows, so that the prompt starts on a line of its own."""
    if sys.stderr.isatty():
        print(file=sys.stderr)


def is_closed_pipe(error: OSError) -> bool:
    """Whether the error says that the reader has gone. Windows says it with EINVAL."""
    closed_on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or closed_on_windows


def report(message: str, label: str = "error") -> None:
    """Print one line on standard error."""
    with contextlib.suppress(OSError):
        print(f"tablic: {label}: {safe(message)}", file=sys.stderr)


def safe(text: str) -> str:
    """The text with line breaks, terminal escapes and other invisible characters spelled out."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def _plain_form(error: UnicodeError) -> tuple[str, int]:
    """Write `Tablic` and `KS` on a console that lacks `ć` and `♠`."""
    if not isinstance(error, UnicodeEncodeError):
        raise error
    char = error.object[error.start]
    unaccented = unicodedata.normalize("NFKD", char).encode("ascii", "ignore").decode()
    return _PLAIN_FORMS.get(char) or unaccented or ascii(char)[1:-1], error.start + 1
