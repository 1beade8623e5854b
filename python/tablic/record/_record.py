"""The public face of a game's text, and files of them."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import TypeVar, final

from tablic.game.deal import DealRecord
from tablic.game.game import Game
from tablic.match import Match
from tablic.record.splitting import games_in, only_game
from tablic.record.writing import write_game
from tablic_core.checks import wrong_type
from tablic_core.errors import ArgumentError, FormatError, shown
from tablic_core.game.deal import Deal
from tablic_core.rules.rules import Rules
from tablic_core.runtime.files import write_atomically

_T = TypeVar("_T")
_Path = str | os.PathLike[str]
_OnError = Callable[[FormatError], object]


@final
class Record:
    """One deal or one match, finished or not. `str(record)` is its text, and equal records have the same text.

    Make one with `from_deal`, `from_match`, `parse` or `load`. Player `p` is on side `p % rules.sides`.
    """

    __slots__ = ("_game",)

    _game: Game

    def __init__(self, *args: object, **keywords: object) -> None:
        raise ArgumentError("make a Record with Record.from_deal, from_match, parse or load")

    @classmethod
    def from_deal(
        cls, deal: Deal, names: Sequence[str] | None = None, notes: Mapping[str, str] | None = None
    ) -> Record:
        """The record of a deal that began with a full deck. `names` go by seat, and `notes` are free text by key."""
        return _record_of(Game.dealt(_expect("deal", deal, Deal), names, notes))

    @classmethod
    def from_match(
        cls, match: Match, names: Sequence[str] | None = None, notes: Mapping[str, str] | None = None
    ) -> Record:
        """The record of a match so far. `names` go by player, and `notes` are free text by key."""
        return _record_of(Game.dealt(_expect("match", match, Match), names, notes))

    @classmethod
    def parse(cls, text: str | bytes) -> Record:
        """The one game in `text`. Raises FormatError, which names the line."""
        return _record_of(only_game(games_in(_expect("text", text, str, bytes)), "parse_records reads them all"))

    @classmethod
    def load(cls, path: _Path) -> Record:
        """The one game in a file."""
        with open(_expect("path", path, str, os.PathLike), "rb") as file:
            return _record_of(only_game(games_in(file), "read_records reads them all"))

    def save(self, path: _Path) -> None:
        """Write the game in one step, in place of any file at `path`."""
        write_records(path, [self])

    @property
    def rules(self) -> Rules:
        """The rules of every deal."""
        return self._game.rules

    @property
    def names(self) -> tuple[str, ...]:
        """Each player's name."""
        return self._game.names

    @property
    def notes(self) -> Mapping[str, str]:
        """Free text by key."""
        return MappingProxyType(self._game.script.notes)

    @property
    def deals(self) -> tuple[DealRecord, ...]:
        """The deals in order. Only the last can be unfinished."""
        return self._game.deals

    @property
    def match_scores(self) -> tuple[int, ...] | None:
        """Each side's total at the start, or None if the game is a single deal."""
        return self._game.script.match_scores

    @property
    def scores(self) -> tuple[int, ...]:
        """Each side's total as a Match keeps it; for a single deal, its points once it is over."""
        return self._game.scores if self.match_scores or self.is_over else (0,) * self.rules.sides

    @property
    def is_over(self) -> bool:
        """Whether the match is won, or the single deal played out."""
        return self._game.is_over

    def __str__(self) -> str:
        return write_game(self._game)

    def __repr__(self) -> str:
        kind = "deal" if self.match_scores is None else "match"
        state = "ended" if self.is_over else "unfinished"
        return f"<Record of a {self.rules.name} {kind}, {state} at {'-'.join(map(str, self.scores))}>"

    def __eq__(self, other: object) -> bool:
        return str(self) == str(other) if isinstance(other, Record) else NotImplemented

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[Callable[[str], Record], tuple[str]]:
        return Record.parse, (str(self),)


def parse_records(text: str | bytes, on_error: _OnError | None = None) -> list[Record]:
    """Every game in `text`. Bytes may be in any encoding that a file may have. `on_error` is as for `read_records`."""
    return list(_sound(games_in(_expect("text", text, str, bytes)), on_error))


def read_records(path: _Path, on_error: _OnError | None = None) -> Iterator[Record]:
    """Each game of a file in turn, holding only one in memory.

    A bad game raises FormatError. If `on_error` is given, it is called with that error instead, and reading goes on.
    """
    with open(_expect("path", path, str, os.PathLike), "rb") as file:
        yield from _sound(games_in(file), on_error)


def write_records(path: _Path, records: Iterable[Record]) -> None:
    """Write games to one file in one step, in place of any file at `path`."""
    texts = (str(_expect("each of records", each, Record)).encode() for each in _expect("records", records, Iterable))
    spaced = (b"\n" + text if number else text for number, text in enumerate(texts))
    write_atomically(_expect("path", path, str, os.PathLike), spaced)


def _record_of(game: Game) -> Record:
    record = Record.__new__(Record)
    record._game = game
    return record


def _sound(games: Iterable[Game | FormatError], on_error: _OnError | None) -> Iterator[Record]:
    if not (on_error is None or callable(on_error)):
        raise ArgumentError(f"on_error must be a function, not {shown(on_error)}")
    for game in games:
        if isinstance(game, Game):
            yield _record_of(game)
        elif on_error is None:
            raise game
        else:
            on_error(game)


def _expect(name: str, value: _T, *kinds: type) -> _T:
    if not isinstance(value, kinds):
        raise wrong_type(name, value, " or ".join(kind.__name__ for kind in kinds))
    return value
