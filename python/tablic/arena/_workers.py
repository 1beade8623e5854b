"""Where a run's tasks go."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from tablic._executors import MAX_WORKERS, open_executor, workers_of
from tablic_core.checks import whole_number, wrong_type


class Workers:
    """Checks the keywords that every long run has, before it starts."""

    def __init__(self, workers: int | None, executor: Executor | None, progress: object) -> None:
        self._count = None if workers is None else whole_number("workers", workers, 1, MAX_WORKERS)
        self._executor = executor
        if not isinstance(executor, Executor | None):
            raise wrong_type("executor", executor, "a concurrent.futures.Executor")
        if progress is not None and not callable(progress):
            raise wrong_type("progress", progress, "a callable")

    @contextmanager
    def open(self) -> Iterator[tuple[Executor | None, int]]:
        """The executor, or None for this process, and how many tasks it runs at once."""
        if self._executor is not None:
            yield self._executor, self._count or workers_of(self._executor)
        elif self._count == 1:
            yield None, 1
        else:
            with open_executor(self._count) as executor:
                yield executor, workers_of(executor)
