"""Adding up finished decks."""

from __future__ import annotations

import math
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from tablic.arena._games import Deck
from tablic.arena._statistics import Estimate, Ratio, SequentialTest, elo_of, log_likelihood_ratio, win_rate_of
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
    """The lead in points a deal, over the decks without a forfeit. With three sides: over the mean of the others."""
    win_rate: Estimate
    """A tie is shared and a forfeit lost. Equal bots have 1/2, or 1/3 with three sides."""
    elo: Estimate
    seconds_per_move: tuple[float, float]
    forfeits: tuple[Forfeit, ...]
    test: SequentialTest | None
    log_likelihood_ratio: float | None
    verdict: str | None
    """The lead that the sequential test accepted, "low" or "high"; None while it is undecided."""

    @property
    def games(self) -> int:
        """How many deals or matches were played."""
        return self.wins + self.ties + self.losses

    def to_dict(self) -> dict[str, Any]:
        """The report in JSON's types, with None for a figure that is infinite or unknown."""
        return {
            **vars(self),
            "names": list(self.names),
            "rules": describe_rules(self.rules),
            "games": self.games,
            "points": _interval(self.points),
            "win_rate": _interval(self.win_rate),
            "elo": _interval(self.elo),
            "seconds_per_move": [_finite(seconds) for seconds in self.seconds_per_move],
            "forfeits": [forfeit._asdict() for forfeit in self.forfeits],
            "test": None if self.test is None else asdict(self.test),
        }

    def __str__(self) -> str:
        return (
            f"{self.names[0]} against {self.names[1]}, {self.decks:,} decks: "
            f"{format_estimate(self.points, '+.2f')} points a deal, win rate {format_estimate(self.win_rate, '.1%')}, "
            f"Elo {format_estimate(self.elo, '+.0f')}, forfeits {len(self.forfeits):,}"
        )


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a run. `report` covers the decks that were finished."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report


def format_estimate(estimate: Estimate, style: str) -> str:
    if math.isnan(estimate.value):
        return "unknown"
    return f"{estimate.value:{style}} ({estimate.low:{style}} to {estimate.high:{style}})"


def describe_rules(rules: Rules) -> dict[str, Any]:
    return {field: getattr(rules, field) for field in RULE_FIELDS}


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def _interval(estimate: Estimate) -> dict[str, float | None]:
    return {key: _finite(value) for key, value in estimate._asdict().items()}


class Tally:
    """The running totals of a run."""

    def __init__(
        self, names: tuple[str, str], rules: Rules, seed: int, matches: bool, test: SequentialTest | None = None
    ) -> None:
        self._names, self._rules, self._seed, self._matches, self._test = names, rules, seed, matches, test
        self._points = Ratio()
        self._win_rate = Ratio()
        self._wins = self._ties = self._losses = 0
        self._moves, self._seconds = [0, 0], [0.0, 0.0]
        self._forfeits: list[Forfeit] = []

    @property
    def decks(self) -> int:
        return self._win_rate.decks

    def add(self, deck: Deck) -> None:
        self._win_rate.add(sum(game.win for game in deck.games), len(deck.games))
        # Without one of its games, a deck's luck would not cancel.
        if not any(game.forfeit for game in deck.games):
            self._points.add(sum(game.lead for game in deck.games), sum(game.deals for game in deck.games))
        for side, game in enumerate(deck.games):
            self._wins += game.win == 1
            self._ties += 0 < game.win < 1
            self._losses += game.win == 0
            for bot in (0, 1):
                self._moves[bot] += game.moves[bot]
                self._seconds[bot] += game.seconds[bot]
            if game.forfeit:
                self._forfeits.append(Forfeit(deck.number, side, *game.forfeit))

    def evidence(self) -> float | None:
        test, sides = self._test, self._rules.sides
        if test is None:
            return None
        if test.measure == "points":
            return log_likelihood_ratio(self._points, test.low, test.high)
        return log_likelihood_ratio(self._win_rate, win_rate_of(test.low, sides), win_rate_of(test.high, sides))

    def verdict(self) -> str | None:
        evidence = self.evidence()
        if self._test is None or evidence is None:
            return None
        lower, upper = self._test.bounds
        return "low" if evidence <= lower else "high" if evidence >= upper else None

    def report(self) -> Report:
        win_rate = self._win_rate.estimate_share()
        first, second = (self._seconds[bot] / self._moves[bot] if self._moves[bot] else math.nan for bot in (0, 1))
        return Report(
            names=self._names,
            rules=self._rules,
            seed=self._seed,
            matches=self._matches,
            decks=self.decks,
            wins=self._wins,
            ties=self._ties,
            losses=self._losses,
            points=self._points.estimate(),
            win_rate=win_rate,
            elo=Estimate(*(elo_of(rate, self._rules.sides) for rate in win_rate)),
            seconds_per_move=(first, second),
            forfeits=tuple(self._forfeits),
            test=self._test,
            log_likelihood_ratio=self.evidence(),
            verdict=self.verdict(),
        )
