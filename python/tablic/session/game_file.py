"""The file in which `play` or `advise` keeps its game."""

from __future__ import annotations

import contextlib
import itertools
import os
from collections.abc import Callable
from pathlib import Path

from tablic.game.game import Game
from tablic.record.splitting import games_in, only_game
from tablic.record.writing import write_game
from tablic_core.errors import ArgumentError, FormatError
from tablic_core.runtime.files import remove_drafts, write_atomically


class GameFile:
    """Replaces only what it has read or written itself, so no other game is ever lost."""

    def __init__(self, command: str, path: Path | None, warn: Callable[[str], None] = lambda message: None) -> None:
        self._warn = warn
        self.command = command
        self.path = path or _free_path(Path(command + ".tablic"))
        self.is_current = True
        """Whether the last save worked."""
        self._stamp = _stamp(self.path)
        self._written: bytes | None = None
        self.game = None if self._stamp is None else self._load()
        """The game that the file held at the start."""

    def start(self, game: Game) -> None:
        """Take the file over. A new game is saved, and fails aloud while there is still nothing to lose."""
        remove_drafts(self.path)
        if self.game is None:
            self._write(game)

    def save(self, game: Game) -> None:
        """Save, or say why not: the game goes on either way, and the next save tries again."""
        self.is_current = False
        try:
            self._write(game)
            self.is_current = True
        except OSError as error:
            self._warn(f"could not save to {self.path}: {error.strerror or error}")

    def _write(self, game: Game) -> None:
        stamp = _stamp(self.path)
        # Ctrl-C can come between a save and the note of its stamp, so the contents have the last word.
        if stamp not in (None, self._stamp) and not (self.path.is_file() and self.path.read_bytes() == self._written):
            taken, self.path, stamp = self.path, _free_path(self.path), None
            self._warn(f"something else has written to {taken}, so this game goes on in {self.path}")
        self._stamp = stamp
        self._written = write_game(game).encode()
        write_atomically(self.path, self._written)
        self._stamp = _stamp(self.path)

    def _load(self) -> Game | None:
        if not self.path.is_file():
            raise ArgumentError(f"{self.path} is not a file that a game can be kept in")
        if not self.path.stat().st_size:
            return None
        advice = "It was left as it is; name another file for a new game"
        try:
            with self.path.open("rb") as file:
                game = only_game(games_in(file), "only one can go on")
        except FormatError as error:
            raise FormatError(f"{self.path}: {error}. {advice}") from None
        if game.script.notes.get("command") != self.command:
            raise ArgumentError(f"{self.path} is not a game saved by `tablic {self.command}`. {advice}")
        return game


def latest_unfinished(command: str) -> Path | None:
    """The newest unfinished game among those that `command` named itself in this folder."""
    stamped = [(stamp, path) for path in Path().glob(f"{command}-*.tablic") if (stamp := _stamp(path))]
    for _, path in sorted(stamped, reverse=True):
        with contextlib.suppress(OSError, ArgumentError, FormatError):
            game = GameFile(command, path).game
            if game is not None and game.deals and not game.is_over:
                return path
    return None


def _stamp(path: Path) -> tuple[int, ...] | None:
    """What changes whenever the file is written, or None if there is no file."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def _free_path(like: Path) -> Path:
    """`game-1.tablic`, or the next number that is free, for `game.tablic` or `game-1.tablic`."""
    stem, _, number = like.stem.rpartition("-")
    stem = stem if stem and number.isdigit() else like.stem
    paths = (like.with_name(f"{stem}-{number}{like.suffix}") for number in itertools.count(1))
    return next(path for path in paths if not os.path.lexists(path))
