"""A run: decks go out to the workers in batches, and are counted in their own order, whoever finishes first."""

from __future__ import annotations

import itertools
import os
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from types import UnionType
from typing import Any, Protocol, TypeVar

from tablic._executors import interrupts_held, run_in_order
from tablic.arena._files import Files
from tablic.arena._forfeits import check_all_can_play
from tablic.arena._games import Deck, Setup, play_decks
from tablic.arena._lineup import close_idle
from tablic.arena._report import Comparison, Interrupted, Report, Sweep
from tablic.arena._statistics import SequentialTest
from tablic.arena._tally import FieldTally, Tally
from tablic.arena._workers import Workers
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

ResultT_co = TypeVar("ResultT_co", covariant=True)

DEFAULT_DECKS = 1000
MAX_DECKS = 10**9
MAX_BOTS = 32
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
    remove_luck: bool = False,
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
    `remove_luck` narrows the intervals, without bias, at a cost in time that only slow bots repay.

    Finished decks go to the file `results`, and a run that finds that file goes on from it. Each game's record goes to
    the folder `records`. `progress` is called with the report so far. Ctrl-C raises `Interrupted`.

    The games run in `workers` local processes (by default one a core; 1 means this process), or on `executor`, where
    `workers` says how many tasks it can run at once. Neither changes the result.
    """
    _check_type("test", test, SequentialTest | None, "a SequentialTest")
    entrants = [read_spec(spec, timeout, {}) for spec in (first, second)]
    setup = _set_up(entrants, [(0, 1)], rules, seed, matches, remove_luck, timeout, records)
    tally = Tally(setup.names((0, 1)), setup.rules, setup.seed, setup.matches, test)
    if setup.remove_luck:
        tally.keep_folds(remove_luck=True)
    return _play(setup, entrants, tally, decks, results, records, workers, executor, progress)


def compare(
    bots: Sequence[str | Chooser],
    *,
    sweep: Mapping[str, Iterable[Any]] | None = None,
    rules: Rules | str = "tablic",
    decks: int = DEFAULT_DECKS,
    seed: int = 0,
    matches: bool = False,
    remove_luck: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
    results: str | os.PathLike[str] | None = None,
    records: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[Comparison], object] | None = None,
) -> Comparison:
    """Play every pair of `bots` on the same decks, and rate them all. The other keywords are those of `run`.

    With `sweep={"nodes": [100, 1000]}`, the first bot plays each of the others once for each value of that option.
    """
    if isinstance(bots, str | bytes) or not isinstance(bots, Sequence) or len(bots) < 2:
        raise wrong_type("bots", bots, "a list of two or more bots")
    rules, swept = as_rules(rules), None if sweep is None else read_sweep(sweep)
    variants = [{}] if swept is None else [{swept.option: value} for value in swept.values]
    specs = [*((bots[0], options) for options in variants), *((bot, {}) for bot in bots[1:])]
    if len(specs) > MAX_BOTS:
        raise ArgumentError(f"a run takes at most {MAX_BOTS} bots, with one for each value of a sweep")
    entrants = [read_spec(spec, timeout, options) for spec, options in specs]
    places = range(len(entrants))
    if swept is not None:
        pairs = list(itertools.product(places[: len(variants)], places[len(variants) :]))
    elif rules.sides == 2:
        pairs = list(itertools.combinations(places, 2))
    else:  # One against two is not the mirror of two against one.
        pairs = list(itertools.permutations(places, 2))
    setup = _set_up(entrants, pairs, rules, seed, matches, remove_luck, timeout, records)
    return _play(setup, entrants, FieldTally(setup, swept), decks, results, records, workers, executor, progress)


def read_sweep(sweep: Mapping[str, Iterable[Any]]) -> Sweep:
    if isinstance(sweep, Mapping) and len(sweep) == 1:
        [(option, values)] = sweep.items()
        if isinstance(option, str) and isinstance(values, Iterable) and not isinstance(values, str):
            taken = itertools.islice(values, MAX_BOTS)
            if plain := tuple(value.item() if hasattr(value, "item") else value for value in taken):  # numpy's numbers
                return Sweep(option, plain)
    raise wrong_type("sweep", sweep, 'one option with its values, such as {"nodes": [100, 1000]}')


def _set_up(
    entrants: Sequence[Bot],
    pairs: Sequence[tuple[int, int]],
    rules: Rules | str,
    seed: int,
    matches: bool,
    remove_luck: bool,
    timeout: float,
    records: object,
) -> Setup:
    rules, seed = as_rules(rules), whole_number("seed", seed, 0, MAX_SEED)
    matches, remove_luck = switch("matches", matches), switch("remove_luck", remove_luck)
    bots = tuple(enter(bot, rules, matches, timeout) for bot in entrants)
    return Setup(uuid.uuid4().hex, bots, tuple(pairs), rules, seed, matches, remove_luck, records is not None)


class _Totals(Protocol[ResultT_co]):
    @property
    def decks(self) -> int: ...
    def add(self, deck: Deck) -> None: ...
    def verdict(self) -> str | None: ...
    def report(self) -> ResultT_co: ...


def _play(
    setup: Setup,
    entrants: Sequence[Bot],
    tally: _Totals[ResultT_co],
    decks: int,
    results: str | os.PathLike[str] | None,
    records: str | os.PathLike[str] | None,
    workers: int | None,
    executor: Executor | None,
    progress: Callable[[ResultT_co], object] | None,
) -> ResultT_co:
    decks = whole_number("decks", decks, 1, MAX_DECKS)
    pool = Workers(workers, executor, progress)
    _check_type("results", results, str | os.PathLike | None, "a path")
    _check_type("records", records, str | os.PathLike | None, "a path")
    files = Files(setup, entrants, results, records)

    def is_finished() -> bool:
        return tally.decks >= decks or tally.verdict() is not None

    def count(batch: Iterable[Deck]) -> None:
        for deck in batch:
            if not is_finished():
                tally.add(deck)

    try:
        count(files.read())
        if is_finished():
            files.warn_if_outdated()
            return tally.report()
        files.prepare(tally.decks)
        if progress is not None:
            progress(tally.report())
        with ExitStack() as stack:
            stack.callback(close_idle, setup.run_id)
            executor, workers = stack.enter_context(pool.open())
            numbers = range(tally.decks, decks)
            batches = _Batches(setup, numbers, workers)
            for batch in stack.enter_context(closing(run_in_order(executor, play_decks, batches, 4 * workers))):
                if batch[0].number == numbers[0]:
                    check_all_can_play(setup, batch[0])
                batches.learn_pace(batch)
                with interrupts_held():  # The files and the report must cover the same decks.
                    files.write(batch)
                    count(batch)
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


def enter(bot: Bot, rules: Rules, matches: bool, timeout: float) -> Bot:
    """The bot in the form in which it goes to the workers. Only the package's own code runs beside the Deal."""
    if isinstance(bot, EngineBot):
        bot.check((Match.new(rules, 0) if matches else Deal.new(rules, 0)).view())
    return bot if isinstance(bot, EngineBot | PolicyBot | ProgramBot) else HostedBot(bot, timeout)


class _Batches:
    """The workers' tasks, sized by the pace so far. A deck's result does not depend on its batch."""

    def __init__(self, setup: Setup, numbers: range, workers: int) -> None:
        self._setup, self._numbers, self._workers = setup, numbers, workers
        self._size = 1

    def learn_pace(self, batch: list[Deck]) -> None:
        seconds = sum(deck.seconds for deck in batch)
        fitting = int(len(batch) * _BATCH_SECONDS / seconds) if seconds else 1
        self._size = max(1, min(fitting, 4 * len(batch), _MAX_BATCH))

    def __iter__(self) -> Iterator[tuple[Setup, range]]:
        left = self._numbers
        while left:
            size = max(1, min(self._size, len(left) // self._workers))  # The workers should finish together.
            yield self._setup, left[:size]
            left = left[size:]
