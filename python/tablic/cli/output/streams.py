"""The standard streams: they survive any console encoding, a closed pipe and text from strangers."""

from __future__ import annotations

import codecs
import contextlib
import errno
import io
import os
import re
import sys
import unicodedata

_PLAIN_FORMS = {"♣": "C", "♦": "D", "♥": "H", "♠": "S", "±": "+/-", "…": "...", "đ": "dj", "Đ": "Dj"}
_ERROR_HANDLER = "tablic.plain"
# Control characters, line breaks, marks that turn the text around, and bytes that were no text.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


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


def is_closed_pipe(error: OSError) -> bool:
    """Whether the error says that the reader has gone. Windows says it with EINVAL."""
    closed_on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or closed_on_windows


def report(message: str, label: str = "error") -> None:
    """Print one line on standard error."""
    with contextlib.suppress(OSError):
        print(f"tablic: {label}: {safe(message)}", file=sys.stderr)


def safe(text: str) -> str:
    """The text with all that a terminal would act on spelled out."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def _plain_form(error: UnicodeError) -> tuple[str, int]:
    """Write `Tablic` and `KS` on a console that lacks `ć` and `♠`."""
    if not isinstance(error, UnicodeEncodeError):
        raise error
    char = error.object[error.start]
    unaccented = unicodedata.normalize("NFKD", char).encode("ascii", "ignore").decode()
    return _PLAIN_FORMS.get(char) or unaccented or ascii(char)[1:-1], error.start + 1
