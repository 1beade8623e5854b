"""Writing a file so that a crash leaves the old contents or the new, never a part of either."""

from __future__ import annotations

import contextlib
import glob
import os
import shutil
from collections.abc import Iterable


def write_atomically(path: str | os.PathLike[str], data: bytes | Iterable[bytes]) -> None:
    """Replace the file at `path` in one step. A link to it, and its permissions, stay as they are."""
    target = os.path.realpath(path)
    # Not tempfile: its files are readable by their owner alone, whatever the umask.
    draft = f"{_draft_stem(target)}.{os.urandom(6).hex()}.tmp"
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
        if isinstance(error, OSError) and error.errno and error.filename in (draft, None):  # A full disk names no file.
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise


def remove_drafts(path: str | os.PathLike[str]) -> None:
    """Remove the hidden files that killed writers of `path` left. For whoever takes the file over, as on resuming."""
    for draft in glob.glob(f"{glob.escape(_draft_stem(os.path.realpath(path)))}.{'[0-9a-f]' * 12}.tmp"):
        with contextlib.suppress(OSError):
            os.remove(draft)


def _draft_stem(target: str) -> str:
    folder, name = os.path.split(target)
    return os.path.join(folder, f".{name[:40]}")
