"""A run's files."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

from tablic.arena._games import Deck, Setup
from tablic.arena._records import RecordsFolder
from tablic.arena._results import ResultsFile
from tablic.arena._writing import check_writable
from tablic.bots._base import Bot
from tablic_core.errors import ArgumentError


class Files:
    """The results and the records, either of which may be absent, kept in step."""

    def __init__(
        self,
        setup: Setup,
        entrants: Sequence[Bot],
        results: str | os.PathLike[str] | None,
        records: str | os.PathLike[str] | None,
    ) -> None:
        self._results = None if results is None else ResultsFile(Path(results), setup, entrants)
        self._records = None if records is None else RecordsFolder(Path(records), setup)

    def read(self) -> Iterator[Deck]:
        for deck in self._results.read() if self._results else ():
            if self._records:
                self._records.expect(deck)
            yield deck

    def warn_if_outdated(self) -> None:
        if self._results and self._results.outdated:
            warnings.warn(f"{self._results.outdated}; this report is of those games", stacklevel=4)

    def prepare(self, next_deck: int) -> None:
        """Fail now rather than after the first games. The results may lie in the records' new folder."""
        if self._results and self._results.outdated:
            advice = f"name a new file, or ask for its {next_deck} decks to see their report"
            raise ArgumentError(f"{self._results.outdated}, so it cannot be extended: {advice}")
        if self._records:
            self._records.prepare(next_deck, resuming=self._results is not None and self._results.is_started)
        if self._results:
            check_writable(self._results.path)

    def write(self, batch: list[Deck]) -> None:
        """A failure leaves no record that would block the next try, and a kill at most those of the next deck."""
        results, records = self._results, self._records
        if results:
            results.append(() if records else batch)
        if records is None:
            return
        for decks in [[deck] for deck in batch] if results else [batch]:
            try:
                for deck in decks:
                    records.write(deck)
                if results:
                    results.append(decks)
            except BaseException:
                for deck in decks:
                    records.remove(deck)
                raise
