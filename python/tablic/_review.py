"""Finds the moves of a recorded game that lost value."""

from __future__ import annotations

import math
import random
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from tablic.game.game import Game
from tablic.record import Record
from tablic_core.cards import Move
from tablic_core.checks import whole_number
from tablic_core.errors import ArgumentError, shown
from tablic_core.position.position import Position
from tablic_core.search.engine import Engine, thread_engine
from tablic_core.search.explanation import Explanation, Threat
from tablic_core.search.scored import ScoredMove

DEFAULT_NODES = 200_000
DEFAULT_MIN_COST = 0.5
MAX_NODES = 10**12

_EXPLAINING_NODES = 20_000
_NOTABLE_CHANCE = 0.05
_SECOND_LOOK = 8
"""How many times the nodes a suspect move gets."""
_STANDARD_ERRORS = 3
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

    @property
    def cost(self) -> float:
        """The points of lead that the move gave up. It can be negative where it lost the match instead."""
        return self.better.value - self.played.value

    @property
    def error(self) -> float:
        """The standard error of `cost`."""
        return math.hypot(self.better.error, self.played.error)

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
    with the moves done and the moves in all.
    """
    _check(record, min_cost, engine, progress)
    count = record.rules.players
    chosen = _chosen(players, count)
    judge = Judge(
        engine or thread_engine(),
        min_cost,
        whole_number("nodes", nodes, 1, MAX_NODES),
        whole_number("threads", threads, 1, 1024),
    )
    seed = random.getrandbits(64) if seed is None else whole_number("seed", seed, 0, 2**64 - 1)
    turns = [
        (number, step.ply, step.move)
        for number, deal in enumerate(record.deals)
        for step in deal.steps
        if step.move is not None and deal.player_at(step.ply) in chosen
    ]
    mistakes, judged, skipped = [], [0] * count, [0] * count
    for done, (number, ply, move) in enumerate(turns, start=1):
        deal = record.deals[number]
        player = deal.player_at(ply)
        if deal.knows_hand(player, ply):
            judged[player] += 1
            # A seed for each move, so that its verdict is the same whichever others are judged.
            seeds = random.Random(f"{seed} {number} {ply}")
            suspect, is_mistake = judge.weigh(deal.view(player, ply), move, seeds)
            if is_mistake:
                mistakes.append(suspect._replace(deal=number, ply=ply, player=player))
        else:
            skipped[player] += 1
        if progress is not None:
            progress(done, len(turns))
    return Review(tuple(mistakes), tuple(judged), tuple(skipped))


class Reasons(NamedTuple):
    """Why the better move is better, and what the move played gave away."""

    why: Explanation
    """Its values are the review's own."""
    missed: int
    """How many more points the better move scores at once."""
    threat: Threat | None
    """The next player's most feared reply that the better move does not leave."""


def reasons_of(mistake: Mistake, engine: Engine) -> Reasons:
    """The reasons behind a mistake."""
    moves = [mistake.better.move, mistake.played.move]
    why, played = map(engine.analyse(mistake.position, nodes=_EXPLAINING_NODES, seed=0, moves=moves).explain, moves)
    why = why._replace(value=mistake.better.value, exact=mistake.exact, margin=mistake.cost)
    left = {threat.rank: (threat.points, len(threat.taken)) for threat in why.threats}
    opened = (threat for threat in played.threats if (threat.points, len(threat.taken)) > left.get(threat.rank, (0, 0)))
    threat = next((threat for threat in opened if threat.chance >= _NOTABLE_CHANCE), None)
    return Reasons(why if mistake.exact else why._replace(line=()), max(why.points - played.points, 0), threat)


def in_words(why: Explanation) -> str:
    """The sentences of `reasons_of`, whose rival need not be the next best move."""
    return re.sub("The (next )?best,", "The move played,", str(why))


class Judge(NamedTuple):
    """Tells a mistake from a move that only looks worse."""

    engine: Engine
    min_cost: float
    nodes: int
    threads: int

    def weigh(self, position: Position, move: Move, seeds: random.Random) -> tuple[Mistake, bool]:
        """The move beside the best one, with no place in a game, and whether it is a mistake."""
        first = self.engine.analyse(position, nodes=self.nodes, threads=self.threads, seed=seeds.getrandbits(64))
        suspect = Mistake(0, 0, 0, position, first.score(move), first.score(first.best))
        if move.is_equivalent(first.best) or not (suspect.exact or suspect.cost >= self.min_cost / 2):
            return suspect, False
        if not suspect.exact:
            # The best of many noisy values is too high, so the two moves are measured again on fresh samples.
            nodes = self.nodes * _SECOND_LOOK
            second = self.engine.analyse(position, nodes=nodes, threads=self.threads, seed=seeds.getrandbits(64))
            better = second.best if second.exact else first.best
            suspect = suspect._replace(played=second.score(move), better=second.score(better))
        return suspect, self._is_clear(suspect)

    def _is_clear(self, suspect: Mistake) -> bool:
        chance_lost = suspect.chance_lost or 0.0
        if suspect.exact and chance_lost >= _MIN_CHANCE_LOST:
            return True
        error = suspect.error or (0.0 if suspect.exact else _ESTIMATE_ERROR)
        # Giving up points for a better chance of winning the match is no mistake.
        return chance_lost >= 0 and suspect.cost >= self.min_cost and suspect.cost > _STANDARD_ERRORS * error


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
