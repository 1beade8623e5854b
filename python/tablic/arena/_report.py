"""What a run returns."""

from __future__ import annotations

import math
import os
from dataclasses import asdict, dataclass, fields
from typing import Any, NamedTuple

from tablic.arena._plot import draw
from tablic.arena._statistics import Estimate, SequentialTest
from tablic_core.rules.rules import RULE_FIELDS, Rules


class Forfeit(NamedTuple):
    """A game that a bot lost by crashing, hanging or playing an illegal move."""

    deck: int
    side: int
    """The side that the first bot had."""
    bot: int
    """0 if the first bot forfeited, and 1 if the second did."""
    reason: str


@dataclass(frozen=True, kw_only=True)
class Report:
    """How the first bot did against the second. Pairs hold the first bot's figure, then the second's."""

    names: tuple[str, str]
    rules: Rules
    seed: int
    matches: bool
    """Whether a game is a whole match rather than a deal."""
    decks: int
    wins: int
    ties: int
    losses: int
    points: Estimate
    """The lead in points a deal, with a forfeit as the worst loss. With three sides: over the mean of the others."""
    win_rate: Estimate
    """A tie is shared and a forfeit lost. Equal bots have 1/2, or 1/3 with three sides."""
    elo: Estimate
    seconds_per_move: tuple[float, float]
    forfeits: tuple[Forfeit, ...]
    test: SequentialTest | None
    log_likelihood_ratio: float | None
    verdict: str | None
    """The lead that the sequential test accepted, "low" or "high"; None while it is undecided."""
    nodes_per_move: tuple[float | None, float | None] = (None, None)
    """None for a bot that does not tell."""
    depth_per_move: tuple[float | None, float | None] = (None, None)
    luck_gain: float | None = None
    """With `remove_luck`: how many times the decks the same interval on `points` would take without it."""

    @property
    def games(self) -> int:
        """How many deals or matches were played."""
        return self.wins + self.ties + self.losses

    def to_dict(self) -> dict[str, Any]:
        """The report in JSON's types, with None for a figure that is infinite or unknown."""
        return {
            **{field.name: getattr(self, field.name) for field in fields(self)},
            "names": list(self.names),
            "rules": describe_rules(self.rules),
            "games": self.games,
            "points": _interval(self.points),
            "win_rate": _interval(self.win_rate),
            "elo": _interval(self.elo),
            "seconds_per_move": [_finite(seconds) for seconds in self.seconds_per_move],
            "nodes_per_move": list(self.nodes_per_move),
            "depth_per_move": list(self.depth_per_move),
            "forfeits": [forfeit._asdict() for forfeit in self.forfeits],
            "test": None if self.test is None else asdict(self.test),
        }

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw the lead into a .png, .svg or .pdf file. Needs the `plot` extra."""
        title = _title(f"Lead over {self.names[1]}", self)
        draw(path, title, self.names[:1], {"Points a deal": [self.points], "Elo": [self.elo]})

    def __str__(self) -> str:
        return (
            f"{self.names[0]} against {self.names[1]}, {self.decks:,} decks: "
            f"{format_estimate(self.points, '+.2f')} points a deal, win rate {format_estimate(self.win_rate, '.1%')}, "
            f"Elo {format_estimate(self.elo, '+.0f')}, forfeits {len(self.forfeits):,}"
        )


class Rating(NamedTuple):
    """One bot among many. Its figures are leads over the mean bot, or in a sweep over the mean opponent."""

    name: str
    points: Estimate
    elo: Estimate
    seconds_per_move: float
    nodes_per_move: float | None
    depth_per_move: float | None


class Sweep(NamedTuple):
    option: str
    values: tuple[Any, ...]


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """How many bots did against each other."""

    ratings: tuple[Rating, ...]
    """In the order of the bots. In a sweep, the first bot has one for each value."""
    pairs: tuple[tuple[int, int], ...]
    """Who played whom, by place in `ratings`."""
    reports: tuple[Report, ...]
    """One for each of `pairs`."""
    sweep: Sweep | None
    """The `option` and its `values`."""

    @property
    def decks(self) -> int:
        """How many decks each pair played."""
        return self.reports[0].decks

    def to_dict(self) -> dict[str, Any]:
        """The comparison in JSON's types, with None for a figure that is infinite or unknown."""
        ratings = [
            rating._asdict()
            | {"points": _interval(rating.points), "elo": _interval(rating.elo)}
            | {"seconds_per_move": _finite(rating.seconds_per_move)}
            for rating in self.ratings
        ]
        return {
            "decks": self.decks,
            "ratings": ratings,
            "sweep": self.sweep and {"option": self.sweep.option, "values": list(map(_plain, self.sweep.values))},
            "pairs": [list(pair) for pair in self.pairs],
            "reports": [report.to_dict() for report in self.reports],
        }

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw the ratings into a .png, .svg or .pdf file. Needs the `plot` extra."""
        ratings = ranked(self)
        labels, option = [rating.name for rating in ratings], ""
        if self.sweep is not None:
            option, labels = self.sweep.option, list(self.sweep.values)
        drawn = ratings[: len(labels)]
        measures = {"Points a deal": [rating.points for rating in drawn], "Elo": [rating.elo for rating in drawn]}
        draw(path, _title(f"Lead over {describe_zero(self)}", self.reports[0]), labels, measures, option)

    def __str__(self) -> str:
        return "\n".join(
            f"{rating.name}: {format_estimate(rating.points, '+.2f')} points a deal, "
            f"Elo {format_estimate(rating.elo, '+.0f')}"
            for rating in ranked(self)
        )


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a run. `report` is what the run would have returned, for the decks that were finished."""

    def __init__(self, report: Any) -> None:
        super().__init__(report)
        self.report = report


def ranked(comparison: Comparison) -> list[Rating]:
    """Best first, except that a sweep keeps its order."""
    if comparison.sweep is not None:
        return list(comparison.ratings)
    return sorted(comparison.ratings, key=lambda rating: -rating.points.value)


def describe_zero(comparison: Comparison) -> str:
    """What the ratings are leads over."""
    if comparison.sweep is None:
        return "the mean bot"
    opponents = comparison.ratings[len(comparison.sweep.values) :]
    return opponents[0].name if len(opponents) == 1 else "the mean opponent"


def format_estimate(estimate: Estimate, style: str) -> str:
    if math.isnan(estimate.value):
        return "unknown"
    return f"{estimate.value:{style}} ({estimate.low:{style}} to {estimate.high:{style}})"


def describe_rules(rules: Rules) -> dict[str, Any]:
    return {field: getattr(rules, field) for field in RULE_FIELDS}


def _title(subject: str, report: Report) -> str:
    return f"{subject} ({report.rules}, {report.decks:,} decks, 95% intervals)"


def _plain(value: object) -> object:
    return value if isinstance(value, int | str) or (isinstance(value, float) and math.isfinite(value)) else str(value)


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def _interval(estimate: Estimate) -> dict[str, float | None]:
    return {key: _finite(value) for key, value in estimate._asdict().items()}
