"""A checked game, and files of them."""

from __future__ import annotations

import io
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import final

from tablic._text import read_lines
from tablic.match import Match
from tablic.record._reading import MAX_LINE, NOTE_KEY
from tablic.record._replay import DealRecord, Standing, replay
from tablic.record._script import DealScript, Script, ScriptError, as_label, full_names, script_of
from tablic.record._splitting import split_games
from tablic.record._writing import write_deal, write_heading
from tablic_core.errors import ArgumentError, FormatError, shown
from tablic_core.game.deal import Deal
from tablic_core.rules.rules import Rules
from tablic_core.runtime.files import write_atomically

_Path = str | os.PathLike[str]
_OnError = Callable[[FormatError], object]


@final
class Record:
    """One deal or one match, finished or not. `str(record)` is its text, and equal records have the same text.

    Make one with `from_deal`, `from_match`, `parse` or `load`. Player `p` is on side `p % rules.sides`.
    """

    __slots__ = ("_deals", "_match", "_script", "_texts")

    _script: Script
    _deals: tuple[DealRecord, ...]
    _match: Standing | None
    _texts: list[str]
    """Of the first deals, as far as they have been written."""

    def __init__(self, *args: object, **keywords: object) -> None:
        raise ArgumentError("make a Record with Record.from_deal, from_match, parse or load")

    @classmethod
    def _from_script(cls, script: Script, checked: tuple[DealRecord, ...] = ()) -> Record:
        record = cls.__new__(cls)
        record._script, record._texts = script, []
        record._deals, record._match = replay(script, checked)
        return record

    def _with_last_deals(self, start: int, *deals: DealScript) -> Record:
        """This match with other deals from `start` on. Earlier ones are not checked or written again and again."""
        script = self._script._replace(deals=self._script.deals[:start] + deals)
        kept = max(start - (not deals), 0)
        record = Record._from_script(script, self._deals[:kept])
        record._texts = self._texts[:kept]
        return record

    @classmethod
    def from_deal(
        cls, deal: Deal, names: Sequence[str] | None = None, notes: Mapping[str, str] | None = None
    ) -> Record:
        """The record of a deal that began with a full deck. `names` go by seat, and `notes` are free text by key."""
        _expect("deal", deal, Deal)
        rules, dealer = deal.rules, deal.rules.players - 1
        deals = (script_of(deal, dealer),)
        return cls._from_script(Script(rules, checked_names(rules, names), _notes(notes), None, dealer, deals))

    @classmethod
    def from_match(
        cls, match: Match, names: Sequence[str] | None = None, notes: Mapping[str, str] | None = None
    ) -> Record:
        """The record of a match so far. `names` go by player, and `notes` are free text by key."""
        _expect("match", match, Match)
        rules = match.rules
        script = Script(rules, checked_names(rules, names), _notes(notes), match.starting_scores, match.first_dealer)
        deals = tuple(script_of(deal, script.dealer(number)) for number, deal in enumerate(match.deals))
        return cls._from_script(script._replace(deals=deals))

    @classmethod
    def parse(cls, text: str | bytes) -> Record:
        """The one game in `text`. Raises FormatError, which names the line."""
        return _only(iter(parse_records(text)), "parse_records")

    @classmethod
    def load(cls, path: _Path) -> Record:
        """The one game in a file."""
        with open(_checked_path(path), "rb") as file:
            return _only(_sound(read_games(read_lines(file, MAX_LINE))), "read_records")

    def save(self, path: _Path) -> None:
        """Write the game in one step, in place of any file at `path`."""
        write_records(path, [self])

    @property
    def rules(self) -> Rules:
        """The rules of every deal."""
        return self._script.rules

    @property
    def names(self) -> tuple[str, ...]:
        """Each player's name."""
        return self._script.names

    @property
    def notes(self) -> Mapping[str, str]:
        """Free text by key."""
        return MappingProxyType(self._script.notes)

    @property
    def deals(self) -> tuple[DealRecord, ...]:
        """The deals in order. Only the last can be unfinished."""
        return self._deals

    @property
    def match_scores(self) -> tuple[int, ...] | None:
        """Each side's total at the start, or None if the game is a single deal."""
        return self._script.match_scores

    @property
    def scores(self) -> tuple[int, ...]:
        """Each side's total as a Match keeps it; for a single deal, its points once it is over."""
        if self._match is not None:
            return self._match.scores
        return next((deal.points for deal in self._deals if deal.points), (0,) * self.rules.sides)

    @property
    def is_over(self) -> bool:
        """Whether the match is won, or the single deal played out."""
        if self._match is not None:
            return self._match.is_over
        return any(deal.points is not None for deal in self._deals)

    def __str__(self) -> str:
        texts, script = self._texts, self._script
        numbers = range(len(texts), len(self._deals))
        self._texts = texts = texts + [write_deal(script, number, self._deals[number]) for number in numbers]
        return "\n".join([write_heading(script), *texts])

    def __repr__(self) -> str:
        kind = "deal" if self._match is None else "match"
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
    if isinstance(text, bytes):
        return list(_sound(read_games(read_lines(io.BytesIO(text), MAX_LINE)), on_error))
    _expect("text", text, str)
    return list(_sound(read_games(line.rstrip("\n") for line in io.StringIO(text, newline=None)), on_error))


def read_records(path: _Path, on_error: _OnError | None = None) -> Iterator[Record]:
    """Each game of a file in turn, holding only one in memory.

    A bad game raises FormatError. If `on_error` is given, it is called with that error instead, and reading goes on.
    """
    with open(_checked_path(path), "rb") as file:
        yield from _sound(read_games(read_lines(file, MAX_LINE)), on_error)


def write_records(path: _Path, records: Iterable[Record]) -> None:
    """Write games to one file in one step, in place of any file at `path`."""
    _expect("records", records, Iterable)

    def texts() -> Iterator[bytes]:
        for number, record in enumerate(records):
            _expect("each of records", record, Record)
            yield (b"\n" if number else b"") + str(record).encode()

    write_atomically(_checked_path(path), texts())


def read_games(lines: Iterable[str], rules: Rules | None = None) -> Iterator[Record | FormatError]:
    """Each game in turn, or the error that spoils it.

    `rules` stand in for a heading that names none, and must agree with any.
    """
    for game in split_games(lines, rules):
        if isinstance(game, FormatError):
            yield game
            continue
        try:
            record = Record._from_script(game.script())
            game.check_results(record.deals)
        except ScriptError as error:
            yield game.located(error)
        else:
            yield record


def _sound(games: Iterable[Record | FormatError], on_error: _OnError | None = None) -> Iterator[Record]:
    if not (on_error is None or callable(on_error)):
        raise ArgumentError(f"on_error must be a function, not {shown(on_error)}")
    for game in games:
        if isinstance(game, Record):
            yield game
        elif on_error is None:
            raise game
        else:
            on_error(game)


def _only(records: Iterator[Record], alternative: str) -> Record:
    record = next(records)
    if next(records, None) is not None:
        raise FormatError(f"there is more than one game here; tablic.record.{alternative} reads them all")
    return record


def _expect(name: str, value: object, kind: type) -> None:
    if not isinstance(value, kind):
        raise ArgumentError(f"{name} must be of type {kind.__name__}, not {shown(value)}")


def _checked_path(path: _Path) -> _Path:
    if not isinstance(path, (str, os.PathLike)):
        raise ArgumentError(f"path must be text or a Path, not {shown(path)}")
    return path


def checked_names(rules: Rules, names: Sequence[str] | None) -> tuple[str, ...]:
    """A name for every player, from a list that a caller gave."""
    if names is None:
        return full_names(rules, {})
    if isinstance(names, str) or not isinstance(names, Sequence) or len(names) != rules.players:
        raise ArgumentError(f"names must be a list with a name for each of the {rules.players} players")
    for name in names:
        _expect("each of names", name, str)
    return full_names(rules, dict(enumerate(names)))


def _notes(notes: Mapping[str, str] | None) -> dict[str, str]:
    if notes is None:
        return {}
    _expect("notes", notes, Mapping)
    for key, text in notes.items():
        if not isinstance(key, str) or not NOTE_KEY.fullmatch(key):
            raise ArgumentError(f"notes: a key is a few lower-case words in English letters, not {shown(key)}")
        _expect(f"notes[{key!r}]", text, str)
    return {key: as_label(text) for key, text in notes.items()}
