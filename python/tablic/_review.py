"""Finds the moves of a recorded game that lost value."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterable
from statistics import fmean, stdev
from typing import NamedTuple

from tablic.game.game import Game
from tablic.record import Record
from tablic_core.cards import Move
from tablic_core.checks import seed_or_fresh, whole_number
from tablic_core.errors import ArgumentError, shown
from tablic_core.position.position import Position
from tablic_core.search.analysis import Analysis
from tablic_core.search.engine import Engine, Errand, thread_engine
from tablic_core.search.explanation import Explanation, Threat
from tablic_core.search.scored import ScoredMove

DEFAULT_NODES = 200_000
DEFAULT_MIN_COST = 0.5
MAX_NODES = 10**12

_EXPLAINING_NODES = 20_000
_NOTABLE_CHANCE = 0.05
_SECOND_LOOKS = 8
"""How many more searches a suspect move gets."""
_WIDENING = 1.7
"""So that 1.96 errors reach another seed's cost, which has its own luck, although so few searches measure them."""
_LEAST_ERRORS = 2
_MIN_CHANCE_LOST = 0.02
_ESTIMATE_ERROR = 1.0
"""The error assumed for a cost that was neither sampled nor proved, as in a last round on a crowded table."""


class Mistake(NamedTuple):
    """A move that lost value. All numbers count from 0."""

    deal: int
    ply: int
    """How many moves of the deal came before it."""
    player: int
    position: Position
    """What the player could see."""
    played: ScoredMove
    better: ScoredMove
    cost_error: float | None = None
    """Measured on the difference itself, since the two values share their luck. Read it as `error`."""

    @property
    def cost(self) -> float:
        """The points of lead that the move gave up. It can be negative where it lost the match instead."""
        return self.better.value - self.played.value

    @property
    def error(self) -> float:
        """The standard error of `cost`."""
        return math.hypot(self.better.error, self.played.error) if self.cost_error is None else self.cost_error

    @property
    def exact(self) -> bool:
        """Whether `cost` is proved."""
        return self.better.exact and self.played.exact

    @property
    def chance_lost(self) -> float | None:
        """How much of the chance to win the match the move gave up, or None in a single deal."""
        if self.better.win_chance is None or self.played.win_chance is None:
            return None
        return self.better.win_chance - self.played.win_chance


class Review(NamedTuple):
    """What `review` found."""

    mistakes: tuple[Mistake, ...]
    """In the order of play."""
    judged: tuple[int, ...]
    """How many of each player's moves were judged."""
    skipped: tuple[int, ...]
    """How many were not, because the record does not tell what the player held."""


def review(
    record: Record | Game,
    *,
    players: Iterable[int] | None = None,
    min_cost: float = DEFAULT_MIN_COST,
    nodes: int = DEFAULT_NODES,
    seed: int | None = 0,
    threads: int = 1,
    engine: Engine | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Review:
    """Judge each move of `players` (by default all) on what that player could see.

    A move is a mistake if it cost at least `min_cost` points, and clearly more than the sampling error, or if it is
    proved to lower the chance of winning the match. `nodes` is for the first look at each move. `progress` is called
    with the moves done and the moves in all. After `engine.stop()` it raises LimitReachedError.
    """
    _check(record, min_cost, engine, progress)
    count = record.rules.players
    chosen = _chosen(players, count)
    judge = Judge(
        engine or thread_engine(),
        min_cost,
        whole_number("nodes", nodes, 1, MAX_NODES),
        whole_number("threads", threads, 1, 1024),
        seed_or_fresh(seed),
    )
    turns = [
        (number, step.ply, step.move)
        for number, deal in enumerate(record.deals)
        for step in deal.steps
        if step.move is not None and deal.player_at(step.ply) in chosen
    ]
    mistakes, judged, skipped = [], [0] * count, [0] * count
    with Errand(judge.engine, "the review"):
        for done, (number, ply, move) in enumerate(turns, start=1):
            deal = record.deals[number]
            player = deal.player_at(ply)
            if deal.knows_hand(player, ply):
                judged[player] += 1
                suspect, is_mistake = judge.weigh(deal.view(player, ply), move)
                if is_mistake:
                    mistakes.append(suspect._replace(deal=number, ply=ply, player=player))
            else:
                skipped[player] += 1
            if progress is not None:
                progress(done, len(turns))
    return Review(tuple(mistakes), tuple(judged), tuple(skipped))


class Reasons(NamedTuple):
    """What the move played gave away."""

    why: Explanation
    """Of the move played, against the better one. Its values are the review's own."""
    missed: int
    """How many more points the better move scores at once."""
    threat: Threat | None
    """The next player's most feared reply that the better move does not leave."""


def reasons_of(mistake: Mistake, engine: Engine) -> Reasons:
    """The reasons behind a mistake."""
    played, better = mistake.played.move, mistake.better.move
    nodes = MAX_NODES if mistake.exact else _EXPLAINING_NODES
    with Errand(engine, "the review"):
        analysis = engine.analyse(mistake.position, nodes=nodes, seed=0, objective="points", moves=[better, played])
    why, other = analysis.explain(played, against=better), analysis.explain(better, against=played)
    why = why._replace(is_best=False, chance_margin=mistake.chance_lost and -mistake.chance_lost)
    if not why.exact:
        why = why._replace(value=mistake.played.value, margin=-mistake.cost)
    left = {threat.rank: (threat.points, len(threat.taken)) for threat in other.threats}
    opened = (threat for threat in why.threats if (threat.points, len(threat.taken)) > left.get(threat.rank, (0, 0)))
    threat = next((threat for threat in opened if threat.chance >= _NOTABLE_CHANCE), None)
    return Reasons(why, max(other.points - why.points, 0), threat)


class Judge(NamedTuple):
    """Tells a mistake from a move that only looks worse. Its verdict depends on nothing but the position and these."""

    engine: Engine
    min_cost: float
    nodes: int
    threads: int
    seed: int

    def weigh(self, position: Position, move: Move) -> tuple[Mistake, bool]:
        """The move beside the best one, with no place in a game, and whether it is a mistake."""
        seeds = random.Random(self.seed)

        def look(nodes: int, moves: list[Move] | None = None) -> Analysis:
            seed = seeds.getrandbits(64)
            analysis = self.engine.analyse(position, nodes=nodes, threads=self.threads, seed=seed, moves=moves)
            errand.check()
            return analysis

        with Errand(self.engine, "the review") as errand:
            first = look(self.nodes)
            suspect = _beside_best(position, first, move)
            if move.is_equivalent(first.best) or not (suspect.exact or suspect.cost >= self.min_cost / 2):
                return suspect, False
            if first.error:
                # The best of many noisy values is too high, so the two moves are measured again on fresh samples.
                looks = [look(self.nodes, [first.best, move]) for _ in range(_SECOND_LOOKS)]
                suspect = _averaged(position, looks, move, first.best)
            elif not suspect.exact:
                suspect = _beside_best(position, look(self.nodes * _SECOND_LOOKS), move)
        return suspect, self._is_clear(suspect)

    def _is_clear(self, suspect: Mistake) -> bool:
        chance_lost = suspect.chance_lost or 0.0
        if suspect.exact and chance_lost >= _MIN_CHANCE_LOST:
            return True
        error = suspect.error or (0.0 if suspect.exact else _ESTIMATE_ERROR)
        # Giving up points for a better chance of winning the match is no mistake.
        return chance_lost >= 0 and suspect.cost >= self.min_cost and suspect.cost > _LEAST_ERRORS * error


def _beside_best(position: Position, analysis: Analysis, move: Move) -> Mistake:
    played = analysis.score(move)
    if played.bound:
        why = analysis.explain(move)
        played = ScoredMove(played.move, why.value, 0.0, why.exact, played.win_chance)
    return Mistake(0, 0, 0, position, played, analysis.score(analysis.best))


def _averaged(position: Position, looks: list[Analysis], played: Move, better: Move) -> Mistake:
    def error_of(values: list[float]) -> float:
        return _WIDENING * stdev(values) / math.sqrt(len(values))

    def mean_of(move: Move) -> ScoredMove:
        scores = [look.score(move) for look in looks]
        values, chances = [each.value for each in scores], [each.win_chance or 0.0 for each in scores]
        chance = None if scores[0].win_chance is None else fmean(chances)
        return ScoredMove(move, fmean(values), error_of(values), all(each.exact for each in scores), chance)

    costs = [look.score(better).value - look.score(played).value for look in looks]
    return Mistake(0, 0, 0, position, mean_of(played), mean_of(better), error_of(costs))


def _check(record: object, min_cost: object, engine: object, progress: object) -> None:
    if not isinstance(record, Record | Game):
        raise ArgumentError(f"record must be a Record, such as Record.load(path) gives, not {shown(record)}")
    if isinstance(min_cost, bool) or not isinstance(min_cost, (int, float)) or not 0 <= min_cost <= 1000:
        raise ArgumentError(f"min_cost must be a number of points from 0 to 1000, not {shown(min_cost)}")
    if engine is not None and not isinstance(engine, Engine):
        raise ArgumentError(f"engine must be an Engine, not {shown(engine)}")
    if progress is not None and not callable(progress):
        raise ArgumentError(f"progress must be a function, not {shown(progress)}")


def _chosen(players: Iterable[int] | None, count: int) -> set[int]:
    if players is None:
        return set(range(count))
    if not isinstance(players, Iterable):
        raise ArgumentError(f"players must be a list of player numbers, not {shown(players)}")
    return {whole_number("players", player, 0, count - 1) for player in players}
