"""A run: decks go out to the workers in batches, and are counted in their own order, whoever finishes first."""

from __future__ import annotations

import os
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from pathlib import Path
from types import UnionType

from tablic._executors import MAX_WORKERS, open_executor, run_in_order, workers_of
from tablic.arena._games import Deck, Setup, play_decks
from tablic.arena._lineup import close_idle
from tablic.arena._report import Interrupted, Report, Tally
from tablic.arena._results import ResultsFile
from tablic.arena._statistics import SequentialTest
from tablic.bots._base import Bot
from tablic.bots._builtin import EngineBot, PolicyBot
from tablic.bots._function import Chooser
from tablic.bots._hosted import HostedBot
from tablic.bots._program import ProgramBot
from tablic.bots._spec import DEFAULT_TIMEOUT, read_spec
from tablic.match import Match
from tablic_core.checks import MAX_SEED, switch, whole_number, wrong_type
from tablic_core.errors import ArgumentError
from tablic_core.game.deal import Deal
from tablic_core.rules.rules import Rules, as_rules

DEFAULT_DECKS = 1000
MAX_DECKS = 10**9
_BATCH_SECONDS = 0.2  # Long enough to hide an executor's cost, and short enough that an interrupt loses little.
_MAX_BATCH = 500


def run(
    first: str | Chooser,
    second: str | Chooser,
    *,
    rules: Rules | str = "tablic",
    decks: int = DEFAULT_DECKS,
    seed: int = 0,
    matches: bool = False,
    test: SequentialTest | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    results: str | os.PathLike[str] | None = None,
    records: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[Report], object] | None = None,
) -> Report:
    """Play `first` against `second`, each a spec for `make_bot` or a callable, and report how `first` did.

    Each of the `decks` is played once with `first` on each side, as a deal or, with `matches`, as the start of a whole
    match. `test` may stop the run sooner. A Python bot or outside program has `timeout` seconds for a move.

    Finished decks go to the file `results`, and a run that finds that file goes on from it. Each game's record goes to
    the folder `records`. `progress` is called with the report so far. Ctrl-C raises `Interrupted`.

    The games run in `workers` local processes (by default one a core; 1 means this process), or on `executor`, where
    `workers` says how many tasks it can run at once. Neither changes the result.
    """
    decks, matches = whole_number("decks", decks, 1, MAX_DECKS), switch("matches", matches)
    if workers is not None:
        workers = whole_number("workers", workers, 1, MAX_WORKERS)
    _check_type("test", test, SequentialTest | None, "a SequentialTest")
    _check_type("executor", executor, Executor | None, "a concurrent.futures.Executor")
    _check_type("results", results, str | os.PathLike | None, "a path")
    _check_type("records", records, str | os.PathLike | None, "a path")
    if progress is not None and not callable(progress):
        raise wrong_type("progress", progress, "a callable")
    rules, seed = as_rules(rules), whole_number("seed", seed, 0, MAX_SEED)
    bots = _enter(first, rules, matches, timeout), _enter(second, rules, matches, timeout)
    setup = Setup(uuid.uuid4().hex, bots, rules, seed, matches, records is not None)

    tally = Tally((bots[0].name, bots[1].name), rules, seed, matches, test)
    results_file = None if results is None else ResultsFile(Path(results), setup)

    def is_finished() -> bool:
        return tally.decks >= decks or tally.verdict() is not None

    try:
        for deck in results_file.read() if results_file else ():
            if not is_finished():
                tally.add(deck)
        if is_finished():
            return tally.report()
        if records is not None:
            _prepare_records(Path(records), resuming=tally.decks > 0)
        if progress is not None:
            progress(tally.report())
        with ExitStack() as stack:
            stack.callback(close_idle, setup.run_id)
            if executor is None and workers != 1:
                executor = stack.enter_context(open_executor(workers))
            workers = workers or (1 if executor is None else workers_of(executor))
            batches = _Batches(setup, range(tally.decks, decks), workers)
            for batch in stack.enter_context(closing(run_in_order(executor, play_decks, batches, 4 * workers))):
                batches.learn_pace(batch)
                if records is not None:
                    _write_records(Path(records), batch)
                if results_file is not None:
                    results_file.append(batch)
                for deck in batch:
                    if not is_finished():
                        tally.add(deck)
                if progress is not None:
                    progress(tally.report())
                if is_finished():
                    break
    except KeyboardInterrupt:
        raise Interrupted(tally.report()) from None
    return tally.report()


def _check_type(name: str, value: object, kind: type | UnionType, words: str) -> None:
    if not isinstance(value, kind):
        raise wrong_type(name, value, words)


def _enter(spec: str | Chooser, rules: Rules, matches: bool, timeout: float) -> Bot:
    """The bot in the form in which it goes to the workers. Only the package's own code runs beside the Deal."""
    bot = read_spec(spec, timeout, {})
    if isinstance(bot, EngineBot):
        bot.check((Match.new(rules, 0) if matches else Deal.new(rules, 0)).view())
    return bot if isinstance(bot, EngineBot | PolicyBot | ProgramBot) else HostedBot(bot, timeout)


class _Batches:
    """The workers' tasks, sized by the pace so far. A deck's result does not depend on its batch."""

    def __init__(self, setup: Setup, numbers: range, workers: int) -> None:
        self._setup, self._numbers, self._workers = setup, numbers, workers
        self._size = 1

    def learn_pace(self, batch: list[Deck]) -> None:
        seconds = sum(sum(game.seconds) for deck in batch for game in deck.games)
        fitting = int(len(batch) * _BATCH_SECONDS / seconds) if seconds else 1
        self._size = max(1, min(fitting, 4 * len(batch), _MAX_BATCH))

    def __iter__(self) -> Iterator[tuple[Setup, range]]:
        left = self._numbers
        while left:
            size = max(1, min(self._size, len(left) // self._workers))  # The workers should finish together.
            yield self._setup, left[:size]
            left = left[size:]


def _prepare_records(folder: Path, resuming: bool) -> None:
    if not resuming and any(folder.glob("deck-*-side-*.tablic")):
        raise ArgumentError(f"{folder} holds the records of another run: name a new folder")
    folder.mkdir(parents=True, exist_ok=True)


def _write_records(folder: Path, batch: list[Deck]) -> None:
    for deck in batch:
        for side, text in enumerate(deck.records):
            (folder / f"deck-{deck.number:05}-side-{side}.tablic").write_bytes(text.encode())
