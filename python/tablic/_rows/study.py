"""`batch.best_moves` on a table: every row searched, and the answers as columns."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import closing
from typing import Any

from tablic import Analysis, Engine, Opponents, Position
from tablic._rows.columns import Row
from tablic._rows.frames import read_table
from tablic._rows.ordered_map import map_in_order, usable_cores
from tablic._rows.searcher import RowSearcher
from tablic.protocol.request import KEYWORDS, given, read_rules
from tablic_core.checks import wrong_type
from tablic_core.errors import ArgumentError, did_you_mean, shown
from tablic_core.search.engine import Errand, thread_engine
from tablic_core.search.limits import SEARCH_KEYWORDS, checked_keyword

# None is named like a column that is read, so that a frame with its answers can be searched again.
_COLUMNS = "best", "value", "stderr", "exact", "win_chance", "plain", "guessed", "error"


def answer_table(
    table: Any,
    /,
    *,
    threads: int = 1,
    engine: Engine | None = None,
    progress: Callable[[int, int], object] | None = None,
    use_columns: Iterable[str] = (),
    ignore_columns: Iterable[str] = (),
    **defaults: Any,
) -> dict[str, list[Any]]:
    jobs = min(checked_keyword("threads", threads), usable_cores())
    if not isinstance(engine, Engine | None):
        raise wrong_type("engine", engine, "an Engine")
    if progress is not None and not callable(progress):
        raise wrong_type("progress", progress, "a callable")
    own, defaults = engine or thread_engine(), _checked_defaults(defaults)
    rows = read_table(table, defaults, _names("use_columns", use_columns), _names("ignore_columns", ignore_columns))
    columns: dict[str, list[Any]] = {name: [] for name in _COLUMNS}
    with Errand(own, "the batch") as errand, closing(_answers(rows, defaults, own, jobs)) as answers:
        for row, cells, _ in answers:
            errand.check()
            for name, column in columns.items():
                column.append((cells or {"error": row.error}).get(name))
            if progress is not None:
                progress(row.line + 1, len(table))
    return columns


def _answers(
    rows: Iterable[Row], defaults: Mapping[str, Any], own: Engine, jobs: int
) -> Generator[tuple[Row, dict[str, Any] | None, bool], None, None]:
    others = [Engine(hash_mb=own.hash_mb, weights=own.weights) for _ in range(jobs if jobs > 1 else 0)]
    searcher = RowSearcher([*others, own].pop, defaults, _cells)  # This thread is the first to take an engine.
    for other in others:
        Errand(other, "the batch").__enter__()  # For good, so that a stop also ends a search that has yet to begin.
    try:
        yield from map_in_order(searcher, rows, jobs) if others else map(searcher, rows)
    finally:
        for other in others:
            other.stop()


def _cells(row: Row, position: Position, analysis: Analysis) -> dict[str, Any]:
    return {
        "best": str(analysis.best),
        "value": analysis.value,
        "stderr": analysis.error,
        "exact": analysis.exact,
        "win_chance": analysis.win_chance,
        "plain": analysis.evaluator == "plain",
        "guessed": " ".join(map(str, position.guessed)),
    }


def _checked_defaults(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """A bad keyword is refused now, and not in every row."""
    defaults = given(keywords)
    for name, value in defaults.items():
        if name not in KEYWORDS:
            hint = did_you_mean(name, KEYWORDS, "it takes those of `tablic best`", cutoff=0.8)
            raise ArgumentError(f"with a table, best_moves has no keyword {shown(name)}; {hint}")
        if name in SEARCH_KEYWORDS and not isinstance(value, Opponents):
            checked_keyword(name, value)
    read_rules({}, defaults)
    return defaults


def _names(keyword: str, value: Any) -> list[str]:
    names = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    for name in names:
        if not isinstance(name, str):
            raise wrong_type(f"each of {keyword}", name, "a column's name")
    return names
