"""The rows of a file of positions, in CSV or JSON Lines, as spreadsheets and scripts write them."""

from __future__ import annotations

import csv
import re
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain, islice

from tablic._rows.columns import Names, Row, has_position, is_missing, keyword_of, read_cells
from tablic.protocol import json_lines
from tablic_core.errors import FormatError, TablicError, shown
from tablic_core.notation.strict_json import unique_keys

MAX_LINES_ABOVE_HEADER = 100
MAX_LINES_IN_ROW = 100

_DELIMITERS = "\t;,|"
_ADVICE = "add --use-column {0} if it holds {1}, or else --ignore-column {0}"
_ROW_OR_COMMENT = "this could be a row or a comment: put its first cell in quotes, or a space after the #"

_Line = tuple[int, str]


def read_rows(
    texts: Iterable[str],
    given: Collection[str] = (),
    warn: Callable[[str], None] = lambda message: None,
    used: Iterable[str] = (),
    ignored: Iterable[str] = (),
) -> Iterator[Row]:
    """Yield each row as it arrives. The content tells the format, and `given` names the columns that flags supply.

    A CSV column with an everyday name must be among those `used` or `ignored`. Raises FormatError only where no row
    can be read at all.
    """
    lines = enumerate(texts, start=1)
    names = Names(warn, used, ignored)
    above: list[_Line] = []
    for number, text in islice(filter(_has_content, lines), MAX_LINES_ABOVE_HEADER + 1):
        if text.strip() in ("[", "{") or re.match(r"\s*\[\s*\{", text):
            raise FormatError(f"line {number}: write one whole JSON object on each line, with no list around them")
        if text.lstrip().startswith("{"):
            yield from _json_rows(chain(above, [(number, text)], filter(_has_content, lines)), names)
            return
        if header := _find_header(text, given):
            sheet = _Sheet(given, names)
            sheet.set_header(number, *header)
            yield from sheet.rows(lines)
            return
        if len(text) > json_lines.MAX_LINE:
            raise FormatError(f"line {number} is longer than {json_lines.MAX_LINE:,} characters")
        above.append((number, text))
    if above:
        raise FormatError(
            f'found no JSON object and no header with the columns "hand" and "table"; line {above[0][0]} is '
            + shown(above[0][1])
        )


def _has_content(line: _Line) -> bool:
    return bool(line[1].strip()) or len(line[1]) > json_lines.MAX_LINE


def _is_comment(text: str) -> bool:
    return text.lstrip().startswith(("#", "//"))


def _json_rows(lines: Iterable[_Line], names: Names) -> Iterator[Row]:
    for number, text in lines:
        if _is_comment(text):
            continue
        try:
            pairs = ((names.keyword(name), value) for name, value in json_lines.read_object(text).items())
            yield read_cells(
                number,
                unique_keys((key, value) for key, value in pairs if key and not is_missing(key, value)),
            )
        except TablicError as error:
            yield Row(number, {}, error=str(error))


def _find_header(text: str, given: Collection[str]) -> tuple[list[str], str] | None:
    """The cells and the delimiter, if this line names the columns that a position needs."""
    for delimiter in sorted((mark for mark in _DELIMITERS if mark in text), key=text.count, reverse=True) or "\t":
        try:
            cells = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
        except csv.Error:
            continue
        if has_position(set(filter(None, map(keyword_of, cells))), given):
            return cells, delimiter
    return None


class _Sheet:
    """The rows under a header. Files get joined, so a later header sets the columns anew."""

    def __init__(self, given: Collection[str], names: Names) -> None:
        self._given, self._names = given, names

    def set_header(self, number: int, cells: list[str], delimiter: str) -> None:
        self._header, self._delimiter = cells, delimiter
        try:
            self._keywords = self._names.of_header(cells, _ADVICE)
        except FormatError as error:
            raise FormatError(f"line {number}: {error}") from None

    def rows(self, lines: Iterator[_Line]) -> Iterator[Row]:
        put_back: deque[_Line] = deque()

        def next_line() -> _Line | None:
            return put_back.popleft() if put_back else next(lines, None)

        for first in iter(next_line, None):
            header = _find_header(first[1], self._given)
            # numpy writes its header as a comment, and `#` is a column's name too.
            is_live = not _is_comment(first[1]) or _is_comment(self._header[0]) or (header and header[0][0] == "#")
            if header and is_live and self._is_no_row(header[0]):
                self.set_header(first[0], *header)
                continue
            if _is_comment(first[1]) and not first[1].lstrip().lower().startswith("#n/a"):
                if self._may_be_numbered_row(first[1]):
                    yield Row(first[0], {}, error=_ROW_OR_COMMENT)
                continue
            taken = [first]
            try:
                cells = self._cells(taken, iter(next_line, None))
            except FormatError as error:
                # An unclosed quote must not swallow the good rows after it.
                put_back.extendleft(reversed(taken[1:]))
                yield Row(first[0], {}, error=str(error))
                continue
            filled = [cell for cell in cells if cell.strip()]
            if filled and cells != self._header and not (len(filled) == 1 and _is_comment(cells[0])):
                yield self._read(first[0], cells)

    def _may_be_numbered_row(self, text: str) -> bool:
        """As `#1,KS 4C,AH` is, where the first column holds ids or notes."""
        is_numbered = re.match(r"\s*#[0-9]", text) and self._keywords[0] in ("id", None)
        return bool(is_numbered) and bool(text.partition(self._delimiter)[2].strip(self._delimiter + " "))

    def _is_no_row(self, cells: list[str]) -> bool:
        """One cell of a row may happen to be a column's name, as the id `position` or the objective `points` is."""
        keywords = [keyword for keyword in map(keyword_of, cells) if keyword]
        return len(keywords) > 1 or keywords * len(cells) == ["position"] or set(cells) == set(self._header)

    def _cells(self, taken: list[_Line], following: Iterator[_Line]) -> list[str]:
        """The row that starts at `taken[0]`. Where a quoted cell has line breaks, its further lines join `taken`."""

        def texts() -> Iterator[str]:
            yield taken[0][1] + "\n"
            for line in islice(following, MAX_LINES_IN_ROW - 1):
                taken.append(line)
                if len(line[1]) > json_lines.MAX_LINE:
                    return
                yield line[1] + "\n"

        json_lines.check_length(taken[0][1])
        try:
            return next(csv.reader(texts(), delimiter=self._delimiter, skipinitialspace=True, strict=True))
        except csv.Error:
            pass
        if taken[0][1].count('"') % 2:
            raise FormatError("a quote is not closed")
        # People leave spaces after a closing quote, which only the lenient reader allows.
        try:
            cells = next(csv.reader([taken[0][1]], delimiter=self._delimiter, skipinitialspace=True))
        except csv.Error as error:
            raise FormatError(f"not a CSV row: {error}") from None
        if len(taken) > 1:
            raise FormatError("a quote is not closed")
        return cells

    def _read(self, number: int, cells: list[str]) -> Row:
        if any(cell.strip() for cell in cells[len(self._header) :]):
            error = f"the row has more cells than the header: put quotes around a cell that holds {self._delimiter!r}"
            return Row(number, {}, error=error)
        if "table" in self._keywords[len(cells) :]:
            return Row(number, {}, error="the row ends before its table column; an empty table is an empty cell")
        pairs = zip(self._keywords, cells, strict=False)
        return read_cells(number, {key: cell.strip() for key, cell in pairs if key and not is_missing(key, cell)})
