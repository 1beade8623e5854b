"""The results file: JSON lines, first the run's settings and then one line for each finished deck, in order."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tablic.arena._games import Deck, Game, Setup
from tablic.arena._report import describe_rules
from tablic.bots._base import Bot
from tablic.bots._builtin import EngineBot
from tablic_core.errors import ArgumentError, FormatError
from tablic_core.notation.parser import shown
from tablic_core.rules.rules import Rules

_FORMAT = "tablic-arena"
_VERSION = 1
_MAX_LINE_BYTES = 1 << 20
_MAX_FIGURE = 1e12


class ResultsFile:
    """Nothing is written until a deck is finished, so a run that fails to start leaves no file."""

    def __init__(self, path: Path, setup: Setup) -> None:
        self._path = path
        self._sides = setup.rules.sides
        self._header = {
            "format": _FORMAT,
            "version": _VERSION,
            "bots": [_identify(bot) for bot in setup.bots],
            "rules": describe_rules(setup.rules),
            "seed": setup.seed,
            "matches": setup.matches,
        }
        self._sound_bytes = 0

    def read(self) -> Iterator[Deck]:
        """The decks of earlier runs. Read them all before appending."""
        if not self._path.exists():
            return
        with self._path.open("rb") as file:
            header = file.readline(_MAX_LINE_BYTES)
            if header:
                self._check_header(header)
            self._sound_bytes = len(header)
            for number, line in enumerate(iter(lambda: file.readline(_MAX_LINE_BYTES), b"")):
                if not line.endswith(b"\n") and not file.peek(1):
                    return  # The run was killed while it wrote this line, so the deck is played again.
                yield self._read_deck(line, number)
                self._sound_bytes += len(line)

    def append(self, decks: list[Deck]) -> None:
        entries: list[dict[str, Any]] = [] if self._sound_bytes else [self._header]
        entries += ({"deck": deck.number, "games": [game._asdict() for game in deck.games]} for deck in decks)
        text = "".join(json.dumps(entry) + "\n" for entry in entries).encode()
        with self._path.open("ab") as file:
            file.truncate(self._sound_bytes)
            file.write(text)
        self._sound_bytes += len(text)

    def _check_header(self, line: bytes) -> None:
        try:
            header = json.loads(line)
        except (ValueError, RecursionError):
            header = None
        if not isinstance(header, dict) or header.get("format") != _FORMAT or not line.endswith(b"\n"):
            raise FormatError(f"{self._path} exists and is not an arena results file")
        if header.get("version") != _VERSION:
            raise FormatError(f"{self._path} has format version {shown(header.get('version'))}, not {_VERSION}")
        if isinstance(header.get("rules"), dict):  # A rule that is newer than the file was played at its default.
            header["rules"] = describe_rules(Rules.preset()) | header["rules"]
        for key, value in self._header.items():
            if header.get(key) != value:
                raise ArgumentError(
                    f'{self._path} holds another run: its "{key}" setting differs. Repeat that run, or name a new file'
                )

    def _read_deck(self, line: bytes, number: int) -> Deck:
        try:
            entry = json.loads(line)
            games = tuple(_read_game(Game(**game)) for game in entry["games"])
            if entry["deck"] != number or len(games) != self._sides:
                raise ValueError("not the next deck")
        except (ValueError, TypeError, KeyError, RecursionError) as error:
            raise FormatError(f"{self._path}, line {number + 2}: not the result of deck {number}") from error
        return Deck(number, games)


def _read_game(game: Game) -> Game:
    sound = (
        abs(game.lead) < _MAX_FIGURE
        and 0 <= game.win <= 1
        and len(game.moves) == len(game.seconds) == 2
        and all(0 <= figure < _MAX_FIGURE for figure in (game.deals, *game.moves, *game.seconds))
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
