"""Write errors that come early, and name their file."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """The error of a full disk has no file name of its own."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


def check_writable(path: Path) -> None:
    """Raise what writing the file would, and leave it as it is."""
    with naming(path), path.open("ab") if path.exists() else tempfile.TemporaryFile(dir=path.parent):
        pass
