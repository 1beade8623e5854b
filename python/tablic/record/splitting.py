"""Cuts a file into games, and passes over their titles."""

from __future__ import annotations

import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO, NamedTuple

from tablic._text import read_lines
from tablic.game.game import Game
from tablic.game.labels import FIRST_LINE
from tablic.record._reading import GameReader, fault_in, key_meant, kind_of
from tablic.record._titles import could_be_move, fault_as_move, is_surely_move
from tablic.record.writing import FORMAT_VERSION
from tablic_core.errors import FormatError, closest, shown
from tablic_core.notation.parser import MAX_TEXT
from tablic_core.rules.rules import RULE_FIELDS, Rules

MAX_TITLE_LINES = 20

_FIRST = f"tablic record {FORMAT_VERSION}"
_START = f"a record starts with `{_FIRST}`"
_OPENING_KEYS = ("rules", "table", *RULE_FIELDS)
# What editors, chat programs and terminal logs leave behind: invisible marks, padding, DOS's end of file, and colours.
_DEBRIS = re.compile(r"[\ufeff\u200b\u200e\u200f\u2060\u00ad\x00\x1a]|\x1b\[[0-9;]{0,40}m")


class _Line(NamedTuple):
    number: int
    text: str
    bare: str
    """Without its comment."""
    may_be_joined: int = 0
    """The number of the line before, if free text there ends like a game's first line."""


def games_in(source: str | bytes | BinaryIO) -> Iterator[Game | FormatError]:
    """As `read_games`, from a text or a file in any encoding."""
    if isinstance(source, str):
        return read_games(line.rstrip("\n") for line in io.StringIO(source, newline=None))
    return read_games(read_lines(io.BytesIO(source) if isinstance(source, bytes) else source, MAX_TEXT))


def only_game(games: Iterator[Game | FormatError], advice: str) -> Game:
    """The one game among `games`. `advice` ends the refusal of several."""
    if isinstance(game := next(games), FormatError):
        raise game
    if next(games, None) is not None:
        raise FormatError(f"there is more than one game here; {advice}")
    return game


def read_games(texts: Iterable[str], rules: Rules | None = None) -> Iterator[Game | FormatError]:
    """Each game as soon as its last line is read, or its first fault, after which the rest of it is skipped.

    `rules` stand in for a heading that names none, and must agree with any.
    """
    game: GameReader | None = None
    is_spoiled = False
    for line, title in _with_titles(_lines(texts)):
        if title is not None and game is not None:
            yield _doubt_about(title, game) or game.finish()
        try:
            if title is not None:
                _check_first(line)
                game, is_spoiled = GameReader(line.number, rules), False
            elif not is_spoiled:
                _read(line, game)
        except FormatError as error:
            game, is_spoiled = None, True
            yield error
    if not is_spoiled:
        yield game.finish() if game else FormatError(f"there is no game here: {_START}")


def _check_first(line: _Line) -> None:
    if not (first := FIRST_LINE.match(line.bare)):
        raise fault_in(line.number, f"{_START}, not {shown(line.text)}")
    if int(first[1]) != FORMAT_VERSION:
        versions = f"this record has format {int(first[1])}, and this release reads format {FORMAT_VERSION}"
        raise fault_in(line.number, versions)


def _read(line: _Line, game: GameReader | None) -> None:
    if len(line.text) > MAX_TEXT:
        raise fault_in(line.number, f"longer than the limit of {MAX_TEXT:,} characters")
    if game is None:
        raise fault_in(line.number, f"{_START}, not {shown(line.text)}")
    if line.may_be_joined and kind_of(line.bare) in _OPENING_KEYS:
        raise fault_in(
            line.may_be_joined,
            f"the `{_FIRST}` at its end could be text, or start another game: "
            "put a full stop after it, or give it a line of its own",
        )
    game.read(line.number, line.text, line.bare)


def _doubt_about(title: Sequence[_Line], game: GameReader) -> FormatError | None:
    """The first line of a title that could as well belong to the game above."""
    for number, text, bare, _ in title:
        label, colon, _value = bare.partition(":")
        if (colon and key_meant(label.lower())) or (game.takes_moves and could_be_move(bare)):
            return fault_in(
                number,
                f"{shown(text)} could belong to the game above or be the next one's title: remove the "
                f"empty line above it, or put # before it{fault_as_move(bare)}",
            )
    return None


def _lines(texts: Iterable[str]) -> Iterator[_Line]:
    """Where a file with no final line break was joined to another, one line holds the ends of both."""
    doubtful = 0
    for number, raw in enumerate(texts, start=1):
        if len(raw) > MAX_TEXT:
            yield _Line(number, raw, raw)
            continue
        text = " ".join(_DEBRIS.sub("", raw).split())
        line = _Line(number, text, _bare(text), doubtful)
        doubtful = 0 if line.bare else doubtful
        if (first := FIRST_LINE.search(text)) and (before := text[: first.start()]).strip("# "):
            is_set_off, kind = before[-1] in " `'\"", kind_of(_bare(before))
            if is_set_off and ("#" in before or kind in ("note", "player")):
                doubtful = number
            elif not is_set_off or kind or not fault_as_move(_bare(before)):  # Or else it is a title's words.
                yield line._replace(text=before.rstrip(), bare=_bare(before))
                line = _Line(number, first[0], first[0])
        yield line


def _bare(text: str) -> str:
    return unicodedata.normalize("NFKC", text.partition("#")[0]).strip()


def _with_titles(lines: Iterable[_Line]) -> Iterator[tuple[_Line, Sequence[_Line] | None]]:
    """Each line that says something, and with a game's first line its title, which is set apart from the last game."""
    held: list[_Line] = []
    in_game, is_apart = False, True
    for line in lines:
        if not line.bare:
            is_apart = True
        elif FIRST_LINE.match(line.bare):
            yield line, held
            held, in_game, is_apart = [], True, False
        elif len(held) < MAX_TITLE_LINES and (_is_mistyped_first(line) or (is_apart and _may_be_title(line, in_game))):
            held.append(line)
            is_apart = True
        else:
            yield from _no_title(held)
            yield line, None
            held, is_apart = [], line.bare.lower().startswith(("points", "totals"))
    yield from _no_title(held)


def _no_title(held: Sequence[_Line]) -> Iterator[tuple[_Line, Sequence[_Line] | None]]:
    """Lines that no game's first line has followed, unless a mistyped one is among them."""
    for place in reversed(range(len(held))):
        if _is_mistyped_first(held[place]):
            yield held[place], held[:place]
            return
    yield from ((line, None) for line in held)


def _is_mistyped_first(line: _Line) -> bool:
    bare = line.bare.lower()
    is_near = len(bare) < 2 * len(_FIRST) and re.search("tabli|r..ord|rec", bare) and closest(bare, [_FIRST])
    return bool(is_near) and kind_of(bare) is None


def _may_be_title(line: _Line, in_game: bool) -> bool:
    if len(line.text) > MAX_TEXT:
        return False
    kind = kind_of(line.bare)
    return (kind is None and not is_surely_move(line.bare)) if in_game else kind in (None, "section", "note")
