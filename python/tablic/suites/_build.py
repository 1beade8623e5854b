"""The shipped suites, and making one anew."""

from __future__ import annotations

import os
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import closing
from pathlib import Path

from tablic._executors import run_in_order
from tablic.arena._workers import Workers
from tablic.arena._writing import check_writable
from tablic.suites._format import Problem
from tablic.suites._problems import Recipe, make_problem
from tablic_core.checks import checked_seed, one_of, whole_number, wrong_type
from tablic_core.errors import ArgumentError
from tablic_core.game.deal import Deal
from tablic_core.rules.rules import Rules, as_rules
from tablic_core.runtime.files import write_atomically
from tablic_core.search.engine import Engine
from tablic_core.weights.weights import Weights

_TABLIC, _PARTNERS = Rules.preset(), Rules.preset(players=4)
RECIPES = {
    "decisions": Recipe(_TABLIC, 3000, worlds=512),
    "decisions-partners": Recipe(_PARTNERS, 500, worlds=512),
    "decisions-tablanette": Recipe(Rules.preset("tablanette"), 300, worlds=512),
    "open-12": Recipe(_TABLIC, 300, cards_left=12),
    "open-18": Recipe(_TABLIC, 150, cards_left=18),
    "open-24": Recipe(_TABLIC, 150, cards_left=24),
    "open-36": Recipe(_TABLIC, 90, cards_left=36),
    "open-48": Recipe(_TABLIC, 21, cards_left=48),
    "open-partners": Recipe(_PARTNERS, 30, cards_left=24),
}
NAMES = tuple(RECIPES)
"""Those of the shipped suites."""

MAX_POSITIONS = 10**6
MAX_WORLDS = 10**6
_GRADES = ("easy", "medium", "hard")


def build(
    name: str,
    path: str | os.PathLike[str],
    *,
    rules: Rules | str | None = None,
    positions: int | None = None,
    worlds: int | None = None,
    seed: int = 0,
    weights: Weights | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> None:
    """Write a suite into a new file, made as the shipped one of that `name` was, but for the keywords given.

    `worlds` is the most playouts of one move, and `weights` play them. `progress` is called with the number of
    positions done and their total. A build that is interrupted writes those that are done.
    """
    recipe = _recipe(name, rules, positions, worlds, seed, weights)
    pool = Workers(workers, executor, progress)
    if not isinstance(path, str | os.PathLike):
        raise wrong_type("path", path, "a path")
    if os.path.lexists(path):
        raise ArgumentError(f"{path} already exists: name a new file, or delete that one first")
    check_writable(Path(path))
    made: list[tuple[Problem, int]] = []
    tasks = ((recipe, number) for number in range(recipe.positions))
    try:
        with pool.open() as (executor, size), closing(run_in_order(executor, make_problem, tasks, 4 * size)) as results:
            for result in results:
                made.append(result)
                if progress is not None:
                    progress(len(made), recipe.positions)
    finally:
        if made:
            problems = _graded(made) if recipe.cards_left else [problem for problem, _ in made]
            write_atomically(path, (f"{problem.to_json()}\n".encode() for problem in problems))


def _recipe(
    name: str, rules: Rules | str | None, positions: int | None, worlds: int | None, seed: int, weights: Weights | None
) -> Recipe:
    usual = RECIPES[one_of("suite", name, RECIPES)]
    rules = usual.rules if rules is None else as_rules(rules)
    if usual.cards_left and (worlds is not None or weights is not None):
        raise ArgumentError(f"{name} is solved exactly, so it takes no worlds or weights")
    if usual.cards_left and rules.sides != 2:
        raise ArgumentError(f"{name} needs two sides, and three players are three sides")
    if weights is not None:
        Engine(weights=weights).best_move(Deal.new(rules, 0).view(), nodes=1)  # refuses those that do not fit
    return usual._replace(
        rules=rules,
        positions=usual.positions if positions is None else whole_number("positions", positions, 1, MAX_POSITIONS),
        worlds=usual.worlds if worlds is None else whole_number("worlds", worlds, 2, MAX_WORLDS),
        seed=checked_seed(seed),
        weights=weights,
    )


def _graded(made: list[tuple[Problem, int]]) -> list[Problem]:
    """Thirds, by the solver's nodes. The order stays, so that the first few are a fair sample."""
    problems = [problem for problem, _ in made]
    for rank, place in enumerate(sorted(range(len(made)), key=lambda place: made[place][1])):
        problems[place] = problems[place]._replace(stage=_GRADES[len(_GRADES) * rank // len(made)])
    return problems
