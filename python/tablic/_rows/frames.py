"""The rows of a frame, or of a list of mappings. pandas and Polars are known by their methods, and not imported."""

from __future__ import annotations

import math
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, Protocol

from tablic import Position
from tablic._rows.columns import Names, Row, has_position, is_missing, read_cells
from tablic.protocol.request import as_whole
from tablic_core.checks import wrong_type
from tablic_core.errors import ArgumentError, shown

_ADVICE = "add use_columns=[{0!r}] if it holds {1}, or else ignore_columns=[{0!r}]"
_PANDAS_BLANKS = ("NAType", "NaTType")


class Frame(Protocol):
    """A DataFrame of pandas or Polars."""

    @property
    def columns(self) -> Any: ...


def is_table(value: object) -> bool:
    if _is_frame(value):
        return True
    rows = value if isinstance(value, Collection) and getattr(value, "ndim", 1) == 1 else ()
    return any(isinstance(row, Mapping) for row in rows)


def _is_frame(value: object) -> bool:
    return hasattr(type(value), "itertuples") or hasattr(type(value), "iter_rows")


def read_table(table: Any, given: Collection[str], used: Iterable[str], ignored: Iterable[str]) -> Iterator[Row]:
    """Each row, numbered from 0. The columns are checked at once, and `given` names those that keywords supply."""
    records: Iterable[object]
    if _is_frame(table):
        header = list(table.columns)
        rows = table.iter_rows() if hasattr(type(table), "iter_rows") else table.itertuples(index=False, name=None)
        records = (dict(zip(header, cells, strict=True)) for cells in rows)
    else:
        header = list({name: None for record in table if isinstance(record, Mapping) for name in record})
        records = table
    keywords = _keywords_of([name for name in header if isinstance(name, str)], used, ignored)
    if not has_position(keywords.values(), given):
        found = shown(", ".join(map(str, header)))
        raise ArgumentError(f'the rows need the columns "hand" and "table", or "position", and have {found}')
    return (_read_record(number, record, keywords) for number, record in enumerate(records))


def _keywords_of(header: Sequence[str], used: Iterable[str], ignored: Iterable[str]) -> dict[str, str]:
    doubts: list[str] = []
    keywords = Names(doubts.append, used, [*ignored, "id"]).of_header(header, _ADVICE)  # The answers are in order.
    for doubt in doubts:
        warnings.warn(f"the column {doubt}", stacklevel=5)
    return {name: keyword for name, keyword in zip(header, keywords, strict=True) if keyword}


def _read_record(number: int, record: object, keywords: Mapping[str, str]) -> Row:
    if not isinstance(record, Mapping):
        return Row(number, {}, error=str(wrong_type("a row", record, "a mapping")))
    if None in record:  # where csv.DictReader puts them
        return Row(number, {}, error="the row has more cells than the header")
    cells = ((keyword, _as_cell(record[name])) for name, keyword in keywords.items() if name in record)
    return read_cells(number, {keyword: cell for keyword, cell in cells if not is_missing(keyword, cell)})


def _as_cell(value: Any) -> Any:
    """What the file would hold. A frame makes a number of the bare rank 7, and floats of a column that has gaps."""
    value = as_whole(value.tolist() if hasattr(value, "tolist") else value)
    if value is None or type(value).__name__ in _PANDAS_BLANKS or (isinstance(value, float) and math.isnan(value)):
        return ""
    return str(value).strip() if isinstance(value, str | int | float | Position) else value
