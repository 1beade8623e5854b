"""Adding up finished decks."""

from __future__ import annotations

import math
from collections.abc import Sequence

from tablic._executors import interrupts_held
from tablic.arena._forfeits import deals_forfeited, worst_deal
from tablic.arena._games import Deck, Game, Setup
from tablic.arena._luck import TERMS
from tablic.arena._measure import Measure
from tablic.arena._report import Comparison, Forfeit, Rating, Report, Sweep
from tablic.arena._statistics import Estimate, Ratio, SequentialTest, elo_of, log_likelihood_ratio, win_rate_of
from tablic_core.rules.rules import Rules

_LEAST_SWING = 1 / 6  # of the worst deal: about the spread of one game's lead, in case the games so far show less
_SQUARED_SWING_OF_WINS = 0.5


class _Effort:
    """What one bot's moves took."""

    def __init__(self) -> None:
        self.seconds, self.nodes, self.depth = Ratio(), Ratio(), Ratio()

    def add(self, games: Sequence[Game], bot: int) -> None:
        for game in games:
            self.seconds.add(game.seconds[bot], game.moves[bot])
            if searches := game.searches[bot]:
                self.nodes.add(game.nodes[bot], searches)
                self.depth.add(game.depth[bot], searches)


def _known(ratio: Ratio) -> float | None:
    return ratio.mean if ratio.decks else None


class Tally:
    """The running totals of one pair."""

    def __init__(
        self, names: tuple[str, str], rules: Rules, seed: int, matches: bool, test: SequentialTest | None = None
    ) -> None:
        self._names, self._rules, self._seed, self._matches, self._test = names, rules, seed, matches, test
        self.points, self.wins = Measure(), Measure()
        self._worst_deal, self._deals_forfeited = worst_deal(rules), deals_forfeited(rules, matches)
        self._squared_leads = Ratio()
        self._remove_luck = False
        self._wins = self._ties = self._losses = 0
        self._efforts = _Effort(), _Effort()
        self._forfeits: list[Forfeit] = []

    def keep_folds(self, remove_luck: bool) -> None:
        """Only ratings and the removal of luck need them, and numpy, which is slow to load."""
        with interrupts_held():  # numpy turns Ctrl-C during its import into a page about broken installations.
            from tablic.arena._folds import Folds

        for measure in (self.points, self.wins):
            measure.folds = Folds(TERMS if remove_luck else 0)
        self._remove_luck = remove_luck

    @property
    def decks(self) -> int:
        return self.wins.raw.decks

    def add(self, deck: Deck) -> None:
        games = deck.games
        luck = [sum(term) for term in zip(*(game.luck for game in games), strict=True)]
        self._squared_leads.add(sum(game.lead**2 for game in games), len(games))
        squared_swing = max(self._squared_leads.mean, (_LEAST_SWING * self._worst_deal) ** 2)
        lead, deals = map(sum, zip(*map(self._scored, games), strict=True))
        self.points.add(deck.number, lead, deals, luck, squared_swing)
        self.wins.add(deck.number, sum(game.win for game in games), len(games), luck, _SQUARED_SWING_OF_WINS)
        for bot, effort in enumerate(self._efforts):
            effort.add(games, bot)
        for side, game in enumerate(games):
            self._wins += game.win == 1
            self._ties += 0 < game.win < 1
            self._losses += game.win == 0
            if game.forfeit:
                self._forfeits.append(Forfeit(deck.number, side, *game.forfeit))

    def verdict(self) -> str | None:
        evidence = self._evidence()
        if self._test is None or evidence is None:
            return None
        lower, upper = self._test.bounds
        return "low" if evidence <= lower else "high" if evidence >= upper else None

    def report(self) -> Report:
        points, win_rate = self._sample(self.points), self._sample(self.wins).estimate_share()
        first, second = self._efforts
        luck_gain = None
        if self._remove_luck:
            has_noise = points.decks > 1 and points.variance > 1e-12
            luck_gain = self.points.raw.variance / points.variance if has_noise else 1.0
        return Report(
            names=self._names,
            rules=self._rules,
            seed=self._seed,
            matches=self._matches,
            decks=self.decks,
            wins=self._wins,
            ties=self._ties,
            losses=self._losses,
            points=points.estimate(),
            win_rate=win_rate,
            elo=Estimate(*(elo_of(rate, self._rules.sides) for rate in win_rate)),
            seconds_per_move=(first.seconds.mean, second.seconds.mean),
            forfeits=tuple(self._forfeits),
            test=self._test,
            log_likelihood_ratio=self._evidence(),
            verdict=self.verdict(),
            nodes_per_move=(_known(first.nodes), _known(second.nodes)),
            depth_per_move=(_known(first.depth), _known(second.depth)),
            luck_gain=luck_gain,
        )

    def _scored(self, game: Game) -> tuple[float, int]:
        """The first bot's lead, and the deals that it counts for."""
        if game.forfeit is None:
            return game.lead, game.deals
        return (1 if game.forfeit[0] else -1) * self._worst_deal * self._deals_forfeited, self._deals_forfeited

    def _sample(self, measure: Measure) -> Ratio:
        return measure.without_luck() if self._remove_luck else measure.raw

    def _evidence(self) -> float | None:
        test, sides = self._test, self._rules.sides
        if test is None:
            return None
        if test.measure == "points":
            return log_likelihood_ratio(self._sample(self.points), test.low, test.high)
        low, high = win_rate_of(test.low, sides), win_rate_of(test.high, sides)
        return log_likelihood_ratio(self._sample(self.wins), low, high)


class FieldTally:
    """The running totals of many bots."""

    def __init__(self, setup: Setup, sweep: Sweep | None) -> None:
        self._setup, self._sweep = setup, sweep
        self._efforts = [_Effort() for _ in setup.bots]
        self._pairs = [Tally(setup.names(pair), setup.rules, setup.seed, setup.matches) for pair in setup.pairs]
        for tally in self._pairs:
            tally.keep_folds(setup.remove_luck)

    @property
    def decks(self) -> int:
        return self._pairs[0].decks

    def add(self, deck: Deck) -> None:
        sides = self._setup.rules.sides
        for number, (pair, tally) in enumerate(zip(self._setup.pairs, self._pairs, strict=True)):
            games = deck.games[number * sides : (number + 1) * sides]
            tally.add(Deck(deck.number, games))
            for place, bot in enumerate(pair):
                self._efforts[bot].add(games, place)

    def verdict(self) -> None:
        """Only a run of two bots stops early."""

    def report(self) -> Comparison:
        from tablic.arena._ratings import Ratings

        setup, reports = self._setup, tuple(tally.report() for tally in self._pairs)
        variants = 0 if self._sweep is None else len(self._sweep.values)
        points = elo = [Estimate(math.nan, -math.inf, math.inf)] * len(setup.bots)
        if self.decks:
            fit = Ratings(len(setup.bots), setup.pairs, reference=range(variants, len(setup.bots)))
            points = fit.points([tally.points for tally in self._pairs])
            elo = fit.elo([tally.wins for tally in self._pairs], setup.rules.sides)
        ratings = (
            Rating(bot.name, lead, rating, effort.seconds.mean, _known(effort.nodes), _known(effort.depth))
            for bot, lead, rating, effort in zip(setup.bots, points, elo, self._efforts, strict=True)
        )
        return Comparison(ratings=tuple(ratings), pairs=setup.pairs, reports=reports, sweep=self._sweep)
