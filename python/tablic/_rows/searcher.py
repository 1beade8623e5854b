"""The search of one row."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping
from typing import Any, Generic, TypeVar

from tablic import Analysis, Engine, Position
from tablic._rows.columns import Row
from tablic.protocol.request import read_request
from tablic_core.errors import TablicError
from tablic_core.search.forms import is_plain_guess

_Answer = TypeVar("_Answer")


class RowSearcher(threading.local, Generic[_Answer]):
    """Answers rows, with an engine for each thread that calls it."""

    def __init__(
        self,
        make_engine: Callable[[], Engine],
        defaults: Mapping[str, Any],
        write: Callable[[Row, Position, Analysis], _Answer],
    ) -> None:
        self._engine = make_engine()
        self._defaults = defaults
        self._write = write

    def __call__(self, row: Row) -> tuple[Row, _Answer | None, bool]:
        """The row, which may now have an error; its answer; and whether that rests on the plain evaluator unasked."""
        if row.error is not None:
            return row, None, False
        try:
            position, search = read_request(row.fields, self._defaults)
            analysis = self._engine.analyse(position, **search)
            fell_back = is_plain_guess(analysis) and search.get("evaluator") != "plain"
            return row, self._write(row, position, analysis), fell_back
        except TablicError as error:
            return row._replace(error=str(error)), None, False
