"""The results file: JSON lines, first the run's settings and then one line for each finished deck, in order."""

from __future__ import annotations

import hashlib
import itertools
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from tablic.arena._games import Deck, Game, Setup
from tablic.arena._luck import TERMS
from tablic.arena._report import describe_rules
from tablic.arena._writing import naming
from tablic.bots._base import Bot
from tablic.bots._builtin import EngineBot, PolicyBot
from tablic.bots._fingerprint import Fingerprint, fingerprint
from tablic_core.errors import ArgumentError, FormatError, shown
from tablic_core.rules.rules import Rules

_FORMAT = "tablic-arena"
_VERSION = 1
_MAX_LINE_BYTES = 8 << 20
_MAX_FIGURE = 1e24


class ResultsFile:
    """Nothing is written until a deck is finished, so a run that fails to start leaves no file."""

    def __init__(self, path: Path, setup: Setup, entrants: Sequence[Bot]) -> None:
        """`entrants` are the bots as they were given, before any was moved to a process of its own."""
        self.path, self._setup = path, setup
        self.outdated: str | None = None
        """Why the file's games may be reported but not added to."""
        self._fingerprints = [fingerprint(bot, setup.rules) for bot in entrants]
        self._header: dict[str, Any] = {
            "format": _FORMAT,
            "version": _VERSION,
            "bots": [_identify(bot) for bot in setup.bots],
            "rules": describe_rules(setup.rules),
            "seed": setup.seed,
            "matches": setup.matches,
            "pairs": [list(pair) for pair in setup.pairs],
            "remove_luck": setup.remove_luck,
            **{key: [getattr(each, key) for each in self._fingerprints] for key in Fingerprint._fields},
        }
        self._size = self._sound_bytes = 0

    @property
    def is_started(self) -> bool:
        """Whether the file has its settings."""
        return self._sound_bytes > 0

    def read(self) -> Iterator[Deck]:
        """The decks of earlier runs. Read them all before appending."""
        if not self.path.exists():
            return
        with self.path.open("rb") as file:
            for number, line in enumerate(iter(lambda: file.readline(_MAX_LINE_BYTES), b""), start=-1):
                self._size += len(line)
                is_cut_off = not line.endswith(b"\n") and not file.peek(1)
                if is_cut_off and (number >= 0 or _line(self._header).startswith(line)):
                    return  # The run was killed while it wrote this line, which is then written again.
                if number < 0:
                    self._check_header(line)
                else:
                    yield self._read_deck(line, number)
                self._sound_bytes += len(line)

    def append(self, decks: Sequence[Deck]) -> None:
        """All of them or, after an error, none."""
        lines = [] if self.is_started else [_line(self._header)]
        lines += (_line({"deck": deck.number, "games": list(map(_fields, deck.games))}) for deck in decks)
        text = b"".join(lines)
        if (self.path.stat().st_size if self.path.exists() else 0) != self._size:
            raise ArgumentError(f"{self.path} has changed during this run: is another run writing to it?")
        try:
            with naming(self.path), self.path.open("ab") as file:
                file.truncate(self._sound_bytes)
                file.write(text)
        except OSError:
            with suppress(OSError):
                os.truncate(self.path, self._sound_bytes)
            raise
        self._size = self._sound_bytes = self._sound_bytes + len(text)

    def _check_header(self, line: bytes) -> None:
        try:
            header = json.loads(line)
        except (ValueError, RecursionError):
            header = None
        if not isinstance(header, dict) or header.get("format") != _FORMAT or not line.endswith(b"\n"):
            raise FormatError(f"{self.path} exists and is not an arena results file")
        if header.get("version") != _VERSION:
            raise FormatError(f"{self.path} has format version {shown(header.get('version'))}, not {_VERSION}")
        # A setting or a rule that is newer than the file had its default there.
        header.setdefault("pairs", [[0, 1]])
        header.setdefault("remove_luck", False)
        if isinstance(header.get("rules"), dict):
            header["rules"] = describe_rules(Rules.preset()) | header["rules"]
        for key, value in self._header.items():
            if key not in Fingerprint._fields and header.get(key) != value:
                raise ArgumentError(
                    f'{self.path} holds another run: its "{key}" setting differs. Repeat that run, or name a new file'
                )
        for place, (bot, now) in enumerate(zip(self._setup.bots, self._fingerprints, strict=True)):
            code, imports, engine = (_item(header.get(key), place) for key in Fingerprint._fields)
            holds = f"{self.path} holds the games of {bot.name}"
            if code and now.code and code != now.code:
                raise ArgumentError(f"{holds} before it was edited: name a new file")
            if header.get("code") and isinstance(imports, dict):
                # A file that has appeared since then is one that the bot itself writes.
                if edited := next((name for name in imports if imports[name] != now.imports.get(name)), None):
                    raise ArgumentError(f"{holds} before an edit to {shown(edited)}: name a new file")
            elif header.get("code") and now.imports:
                self.outdated = f"{holds}, and does not tell what that bot imported then"
            # A file that names no engine is from a release whose simple policies are still ours.
            if now.engine not in (None, engine) and (engine or not isinstance(bot, PolicyBot)):
                self.outdated = f"{holds} as another version of the engine played them"

    def _read_deck(self, line: bytes, number: int) -> Deck:
        try:
            entry = json.loads(line)
            games = tuple(_read_game(Game(**game), TERMS if self._setup.remove_luck else 0) for game in entry["games"])
            if entry["deck"] != number or len(games) != len(self._setup.pairs) * self._setup.rules.sides:
                raise ValueError("not the next deck")
        except (ValueError, TypeError, KeyError, RecursionError) as error:
            raise FormatError(f"{self.path}, line {number + 2}: not the result of deck {number}") from error
        return Deck(number, games)


def _item(items: object, place: int) -> object:
    return items[place] if isinstance(items, list) and place < len(items) else None


def _line(entry: dict[str, Any]) -> bytes:
    return json.dumps(entry).encode() + b"\n"


def _fields(game: Game) -> dict[str, Any]:
    """Without those that say nothing."""
    unused = (() if any(game.searches) else ("searches", "nodes", "depth")) + (() if game.luck else ("luck",))
    return {key: value for key, value in game._asdict().items() if key not in unused}


def _read_game(game: Game, luck_terms: int) -> Game:
    by_bot = game.moves, game.seconds, game.searches, game.nodes, game.depth
    sound = (
        all(abs(figure) < _MAX_FIGURE for figure in (game.lead, *game.luck))
        and len(game.luck) == luck_terms
        and 0 <= game.win <= 1
        and all(len(pair) == 2 for pair in by_bot)
        and all(0 <= figure < _MAX_FIGURE for figure in itertools.chain([game.deals], *by_bot))
    )
    if game.forfeit is None:
        sound = sound and game.deals >= 1
    else:
        bot, reason = game.forfeit
        sound = sound and type(bot) is int and bot in (0, 1) and isinstance(reason, str) and reason.isprintable()
    if not sound:
        raise ValueError("not a game's result")
    return game


def _identify(bot: Bot) -> str:
    """Weights change under the same file name, so their content is part of the bot."""
    if isinstance(bot, EngineBot) and "weights" in bot.options:
        return f"{bot.name} {hashlib.sha256(bot.options['weights'].to_bytes()).hexdigest()[:16]}"
    return bot.name
