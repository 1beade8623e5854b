"""What a benchmark returns."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, NamedTuple

from tablic.arena._plot import draw_against_time
from tablic.arena._report import format_estimate
from tablic.arena._statistics import Estimate, Ratio
from tablic.suites._attempts import Attempt
from tablic.suites._format import Problem
from tablic_core.cards import Move

_USUAL_STAGES = ("easy", "medium", "hard")


class Figures(NamedTuple):
    """One bot on some positions."""

    positions: int
    regret: Estimate
    """The points lost a move, against the best. A failure counts as the worst move."""
    best_rate: Estimate
    """The share of its moves that lose nothing."""
    exact_claims: int
    """The positions in which it called a value exact, and the suite can tell."""
    wrong_claims: int
    failures: int
    """The positions in which it gave no legal move."""
    nodes_per_move: float | None
    """None for a bot that does not tell."""
    seconds_per_move: float
    """Of CPU time, but for an outside program by the clock."""


class Miss(NamedTuple):
    """A position in which a bot lost points, failed, or called a wrong value exact."""

    problem: Problem
    move: Move | None
    loss: float
    fault: str | None

    @property
    def best(self) -> Move:
        """The suite's."""
        return max(self.problem.values, key=self.problem.values.__getitem__)


@dataclass(frozen=True)
class Score:
    """How one bot did."""

    bot: str
    series: str
    """Its name without the option that was swept."""
    overall: Figures
    stages: Mapping[str, Figures]
    losses: tuple[float, ...] = field(repr=False)
    """For each position, in the suite's order."""
    misses: tuple[Miss, ...] = field(repr=False)
    """The faults, and then the greatest losses."""

    def minus(self, other: Score) -> Estimate:
        """How many points a move this bot loses more than `other`, position by position."""
        return _mean(own - theirs for own, theirs in zip(self.losses, other.losses, strict=True)).estimate()


@dataclass(frozen=True)
class Benchmark:
    """How some bots did on one suite."""

    suite: str
    scores: tuple[Score, ...]
    """In the order of the bots. In a sweep, each has one for each value."""

    def to_dicts(self, worst: int = 3) -> list[dict[str, Any]]:
        """Each score in JSON's types, with so many of its misses, and None for a figure that is unknown."""
        return [
            {
                "bot": score.bot,
                **_plain(score.overall._asdict()),
                **_plain({"difference": score.minus(self.scores[0])}),
                "stages": {stage: _plain(figures._asdict()) for stage, figures in score.stages.items()},
                "worst": [_miss_fields(miss) for miss in score.misses[:worst]],
            }
            for score in self.scores
        ]

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw the loss against the time, a curve for each swept bot, in a .png, .svg or .pdf. Needs the plot extra."""
        curves: dict[str, list[tuple[float, Estimate]]] = {}
        for score in self.scores:
            curves.setdefault(score.series, []).append((score.overall.seconds_per_move, score.overall.regret))
        title = f"{self.suite} ({self.scores[0].overall.positions:,} positions, 95% intervals)"
        draw_against_time(path, title, "Points lost a move", curves)

    def __str__(self) -> str:
        return "\n".join(
            f"{score.bot}: {format_estimate(score.overall.regret, '.3f')} points lost a move" for score in self.scores
        )


def score_of(bot: str, series: str, problems: Sequence[Problem], attempts: Sequence[Attempt]) -> Score:
    by_stage: dict[str, list[Attempt]] = {stage: [] for stage in _USUAL_STAGES}
    misses = []
    for problem, attempt in sorted(zip(problems, attempts, strict=True), key=lambda pair: pair[0].stage):
        by_stage.setdefault(problem.stage, []).append(attempt)
        fault = "called a wrong value exact" if attempt.is_claim_right is False else attempt.failure
        if attempt.loss or fault:
            misses.append(Miss(problem, attempt.move, attempt.loss, fault))
    misses.sort(key=lambda miss: (miss.fault is None, -miss.loss))
    stages = {stage: _figures(own) for stage, own in by_stage.items() if stage and own}
    return Score(bot, series, _figures(attempts), stages, tuple(attempt.loss for attempt in attempts), tuple(misses))


def _figures(attempts: Sequence[Attempt]) -> Figures:
    answered = [attempt for attempt in attempts if attempt.failure is None]
    nodes = [attempt.nodes for attempt in answered if attempt.nodes is not None]
    claims = [attempt.is_claim_right for attempt in answered if attempt.is_claim_right is not None]
    return Figures(
        positions=len(attempts),
        regret=_mean(attempt.loss for attempt in attempts).estimate(),
        best_rate=_mean(not attempt.loss and attempt.failure is None for attempt in attempts).estimate_share(),
        exact_claims=len(claims),
        wrong_claims=claims.count(False),
        failures=len(attempts) - len(answered),
        nodes_per_move=fmean(nodes) if nodes else None,
        seconds_per_move=fmean(attempt.seconds for attempt in answered) if answered else math.nan,
    )


def _mean(figures: Iterable[float]) -> Ratio:
    mean = Ratio()
    for figure in figures:
        mean.add(figure, 1)
    return mean


def _plain(figures: Mapping[str, Any]) -> dict[str, Any]:
    """An estimate becomes three keys, as `regret`, `regret_low` and `regret_high`."""
    flat: dict[str, Any] = {}
    for name, figure in figures.items():
        is_estimate = isinstance(figure, Estimate)
        flat |= zip((name, f"{name}_low", f"{name}_high"), figure, strict=True) if is_estimate else {name: figure}
    return {name: figure if figure is None or math.isfinite(figure) else None for name, figure in flat.items()}


def _miss_fields(miss: Miss) -> dict[str, Any]:
    place = {"id": miss.problem.id, "stage": miss.problem.stage, "position": str(miss.problem.position)}
    moves = {"move": miss.move and str(miss.move), "best": str(miss.best)}
    return place | moves | {"loss": round(miss.loss, 6), "fault": miss.fault}
