"""The answer to one row of a file, as a line of words, of CSV or of JSON."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable

from tablic import Analysis, Position
from tablic._rows.columns import Row
from tablic.cli.output.streams import safe
from tablic.protocol import json_lines
from tablic.protocol.replies import analysis_fields

Writer = Callable[[Row, Position, Analysis], str]

CSV_HEADER = "input_line,id,best,value,stderr,exact,win_chance,guessed"

_FORMULA = r'"*[=+\-@＝＋－＠]'
_PLAIN_NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?")


def as_json(row: Row, position: Position, analysis: Analysis) -> str:
    """All of the analysis."""
    echo = {} if row.id is None else {"id": row.id}
    return json_lines.dump(echo | analysis_fields(position, analysis) | {"input_line": row.line})


def as_csv(row: Row, position: Position, analysis: Analysis) -> str:
    """The columns of CSV_HEADER."""
    chance = "" if analysis.win_chance is None else f"{analysis.win_chance:.4f}"
    worth = [f"{analysis.value:.2f}", f"{analysis.error:.2f}", str(analysis.exact).lower(), chance]
    guessed = " ".join(map(str, position.guessed))
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow([row.line or "", _inert(row.id, ";"), analysis.best, *worth, guessed])
    return line.getvalue()


def as_words(row: Row, position: Position, analysis: Analysis) -> str:
    """`line 2 (game 7): Take 6D + 8H with KS: 3 cards, 1 point. Value +1.20 ±0.31`."""
    from tablic.cli.output.analysis import verdict  # rich is slow to import, and the other forms do without it.

    return f"{place_of(row)}: {verdict(position, analysis).plain}"


def place_of(row: Row) -> str:
    """How a message names a row."""
    return f"line {row.line}" if row.id is None else f"line {row.line} ({_inert(row.id, ',;')[:60]})"


def _inert(value: json_lines.Id, delimiters: str) -> str:
    """The user's text, such that neither a terminal nor a spreadsheet acts on it.

    Quotes keep a comma from splitting a cell, but many countries' spreadsheets split at a semicolon regardless.
    """
    text = "" if value is None else safe(str(value))
    if _PLAIN_NUMBER.fullmatch(text):
        return text
    return re.sub(rf"^(?=\s*{_FORMULA})|(?<=[{delimiters}])(?={_FORMULA})", "'", text)
