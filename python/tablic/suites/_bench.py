"""Bots against a suite."""

from __future__ import annotations

import itertools
import os
import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from typing import Any

from tablic._executors import run_in_order
from tablic.arena._lineup import close_idle
from tablic.arena._run import MAX_BOTS, enter, read_sweep
from tablic.arena._workers import Workers
from tablic.bots._base import Bot
from tablic.bots._builtin import PolicyBot
from tablic.bots._function import Chooser
from tablic.bots._spec import DEFAULT_TIMEOUT, _read_options, read_spec
from tablic.suites._attempts import Attempt, SolverBot, attempt_all
from tablic.suites._format import Problem, read_problems
from tablic.suites._scores import Benchmark, score_of
from tablic_core.checks import checked_seed, one_of, whole_number, wrong_type
from tablic_core.errors import ArgumentError

_MAX_TASK = 100  # problems


def bench(
    suite: str | os.PathLike[str],
    bots: Sequence[str | Chooser],
    *,
    sweep: Mapping[str, Iterable[Any]] | None = None,
    stage: str | None = None,
    positions: int | None = None,
    seed: int = 0,
    timeout: float = DEFAULT_TIMEOUT,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Benchmark:
    """Ask each of `bots` for its move in the positions of `suite`, a shipped name or a file, and score the answers.

    The bots are those of the arena, and for open positions also "solve". With `sweep={"nodes": [100, 1000]}` each
    answers once for each value of that option. `stage` and `positions` keep only one stage's, or the first so many.
    `progress` is called with the number of answers so far and their total. The other keywords are the arena's.
    """
    if isinstance(bots, str | bytes) or not isinstance(bots, Sequence) or not bots:
        raise wrong_type("bots", bots, "a list of bots")
    pool, seed = Workers(workers, executor, progress), checked_seed(seed)
    swept = None if sweep is None else read_sweep(sweep)
    variants = [{}] if swept is None else [{swept.option: value} for value in swept.values]
    entrants = [entrant for spec in bots for entrant in _entrants(spec, timeout, variants)]
    if len(entrants) > MAX_BOTS:
        raise ArgumentError(f"a run takes at most {MAX_BOTS} bots, with one for each value of a sweep")
    problems = _chosen(suite, stage, positions)
    rules = problems[0].position.rules
    entered = [bot if isinstance(bot, SolverBot) else enter(bot, rules, False, timeout) for _, bot in entrants]

    run_id = uuid.uuid4().hex
    attempts: list[Attempt] = []
    with ExitStack() as stack:
        stack.callback(close_idle, run_id)
        executor, size = stack.enter_context(pool.open())
        step = min(len(problems) // (16 * size) + 1, _MAX_TASK)
        # One bot after the other, so that none finds a position in the caches from the bot before.
        places = itertools.product(range(len(entered)), range(0, len(problems), step))
        tasks = ((run_id, entered, place, seed, problems[start : start + step]) for place, start in places)
        for batch in stack.enter_context(closing(run_in_order(executor, attempt_all, tasks, 4 * size))):
            attempts += batch
            if progress is not None:
                progress(len(attempts), len(entered) * len(problems))
    by_bot = [attempts[start : start + len(problems)] for start in range(0, len(attempts), len(problems))]
    scores = [score_of(bot.name, series, problems, own) for (series, bot), own in zip(entrants, by_bot, strict=True)]
    return Benchmark(str(suite), tuple(scores))


def _entrants(spec: str | Chooser, timeout: float, variants: Sequence[Mapping[str, Any]]) -> list[tuple[str, Bot]]:
    """A bot for each variant, with the name that they share. One that takes no options is there once."""
    kind, _, options = spec.strip().partition(":") if isinstance(spec, str) else ("", "", "")
    if kind.lower() == "solve" and (not options or "=" in options.partition(":")[0]):  # else a module of that name
        return [(str(spec), SolverBot({**_read_options(options), **variant})) for variant in variants]
    plain = read_spec(spec, timeout, {})
    if isinstance(plain, PolicyBot):
        return [(plain.name, plain)]
    return [(plain.name, read_spec(spec, timeout, variant)) for variant in variants]


def _chosen(suite: str | os.PathLike[str], stage: str | None, positions: int | None) -> list[Problem]:
    most = None if positions is None else whole_number("positions", positions, 1, 10**9)
    if stage is None:
        return list(itertools.islice(read_problems(suite), most))
    problems = list(read_problems(suite))
    one_of("stage", stage, sorted({problem.stage for problem in problems}))
    return [problem for problem in problems if problem.stage == stage][:most]
