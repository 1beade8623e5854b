"""Writing a file so that a crash leaves the old contents or the new, never a part of either."""

from __future__ import annotations

import contextlib
import os
import shutil
from collections.abc import Iterable


def write_atomically(path: str | os.PathLike[str], data: bytes | Iterable[bytes]) -> None:
    """Replace the file at `path` in one step. A link to it, and its permissions, stay as they are."""
    target = os.path.realpath(path)
    folder, name = os.path.split(target)
    # Not tempfile: its files are readable by their owner alone, whatever the umask.
    draft = os.path.join(folder, f".{name[:40]}.{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            file.writelines([data] if isinstance(data, bytes) else data)
            file.flush()
            os.fsync(file.fileno())
        with contextlib.suppress(OSError):
            shutil.copymode(target, draft)
        os.replace(draft, target)
    except BaseException as error:
        with contextlib.suppress(OSError):
            os.remove(draft)
        if isinstance(error, OSError) and error.filename == draft:
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise
