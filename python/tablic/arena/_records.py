"""The records folder: a file for each game. No run writes over another's."""

from __future__ import annotations

import math
import re
from collections import deque
from contextlib import suppress
from pathlib import Path

from tablic.arena._games import Deck, Game, Setup, source_note
from tablic.arena._luck import lead_of
from tablic.arena._writing import check_writable, naming
from tablic.game.labels import checked_names
from tablic.record import Record
from tablic_core.errors import ArgumentError, TablicError

_NAME = re.compile(r"deck-([0-9]+)-side-[0-9]\.tablic")
_DECKS_CHECKED = 10  # at each end of the results, and after them: reading every record would take too long


class RecordsFolder:
    """With more than one pair of bots, each pair has a folder inside."""

    def __init__(self, folder: Path, setup: Setup) -> None:
        self._folder, self._setup = folder, setup
        self._pair_folders = [folder / f"{first + 1}-against-{second + 1}" for first, second in setup.pairs]
        if len(setup.pairs) == 1:
            self._pair_folders = [folder]
        self._first: list[Deck] = []
        self._last: deque[Deck] = deque(maxlen=_DECKS_CHECKED)

    def expect(self, deck: Deck) -> None:
        """Note a deck of the results file, with which the records that are already here must agree."""
        (self._first if len(self._first) < _DECKS_CHECKED else self._last).append(deck)

    def prepare(self, next_deck: int, resuming: bool) -> None:
        names = (_NAME.fullmatch(path.name) for folder in self._pair_folders for path in folder.glob("deck-*"))
        numbers = {int(name[1]) for name in names if name}
        if numbers and not (resuming and self._are_ours(numbers, next_deck)):
            raise ArgumentError(f"{self._folder} holds the records of another run: name a new folder")
        if self._folder.exists() and not self._folder.is_dir():
            raise ArgumentError(f"{self._folder} is a file: name a folder for the records")
        for folder in self._pair_folders:
            folder.mkdir(parents=True, exist_ok=True)
        check_writable(self._paths(next_deck)[0])

    def write(self, deck: Deck) -> None:
        for path, text in zip(self._paths(deck.number), deck.records, strict=True):
            with naming(path):
                path.write_bytes(text.encode())

    def remove(self, deck: Deck) -> None:
        for path in self._paths(deck.number):
            with suppress(OSError):
                path.unlink()

    def _paths(self, number: int) -> list[Path]:
        """In the order of a deck's games."""
        sides = range(self._setup.rules.sides)
        return [folder / f"deck-{number:05}-side-{side}.tablic" for folder in self._pair_folders for side in sides]

    def _are_ours(self, numbers: set[int], next_deck: int) -> bool:
        """A run that was killed may have left the records of decks that did not reach its results."""
        finished = [deck for deck in (*self._first, *self._last) if deck.number in numbers]
        unfinished = sorted(number for number in numbers if number >= next_deck)
        if not finished and unfinished != [next_deck]:
            return False
        decks = [*finished, *(Deck(number, ()) for number in unfinished[:_DECKS_CHECKED])]
        return all(
            self._is_ours(path, deck.number, index, deck.games[index] if deck.games else None)
            for deck in decks
            for index, path in enumerate(self._paths(deck.number))
            if path.exists() and path.stat().st_size
        )

    def _is_ours(self, path: Path, number: int, index: int, game: Game | None) -> bool:
        setup = self._setup
        pair, side = divmod(index, setup.rules.sides)
        try:
            record = Record.load(path)
        except TablicError:
            return False
        first, second = setup.names(setup.pairs[pair])
        seated = [first if player % setup.rules.sides == side else second for player in range(setup.rules.players)]
        return (
            record.notes.get("arena") == source_note(setup, number)
            and record.rules == setup.rules
            and (record.match_scores is not None) == setup.matches
            and record.names == checked_names(setup.rules, seated)
            and (game is None or game.forfeit is not None or math.isclose(lead_of(record.scores, side), game.lead))
        )
