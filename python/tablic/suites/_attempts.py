"""One bot's answers to some problems. This is the part of a benchmark that runs on the workers."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from tablic._rounds import PLIES
from tablic.arena._games import derive_seed, forfeit_reason
from tablic.arena._lineup import borrow_lineup
from tablic.bots._base import Answer, Bot, BotError, name_with
from tablic.bots._builtin import EngineBot
from tablic.suites._format import Problem, open_view
from tablic_core.cards import Move
from tablic_core.checks import one_of
from tablic_core.game.deal import Deal
from tablic_core.position.position import Position
from tablic_core.rules.rules import Rules
from tablic_core.search.engine import Engine, thread_engine
from tablic_core.search.limits import checked_keyword

_ROUNDING = 1e-3
_warmed_up: WeakKeyDictionary[Bot, Rules] = WeakKeyDictionary()


class Attempt(NamedTuple):
    """What came of one problem."""

    loss: float
    move: Move | None = None
    seconds: float = 0.0
    nodes: int | None = None
    is_claim_right: bool | None = None
    """None unless the bot called a value exact, and the suite's is."""
    failure: str | None = None


class SolverBot(Bot):
    """`solve`, for open positions only."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__(name_with("solve", options))
        self.options = dict(options)
        for key, value in options.items():
            if one_of("an option of solve", key, ("time", "nodes", "threads", "hash_mb")) != "hash_mb":
                checked_keyword(key, value)
        self._engine: Engine | None = None

    def __call__(self, position: Position) -> Move:
        raise BotError("needs open positions, and this one has hidden cards")

    def answer(self, position: Position, deal: Deal | None = None) -> Answer:
        if deal is None:
            return super().answer(position)
        limits = {key: value for key, value in self.options.items() if key != "hash_mb"}
        self._engine = self._engine or Engine(**{key: self.options[key] for key in self.options.keys() - limits})
        analysis = self._engine.solve(deal, **limits)
        return Answer(analysis.best, analysis.nodes, analysis.value)


def attempt_all(run_id: str, bots: Sequence[Bot], place: int, seed: int, problems: Sequence[Problem]) -> list[Attempt]:
    with borrow_lineup(run_id, bots, problems[0].position.rules) as lineup:
        return [_attempt(lineup.copy_of(place), problem, seed) for problem in problems]


def _attempt(bot: Bot, problem: Problem, seed: int) -> Attempt:
    _warm_up(bot, problem)
    bot.reseed(derive_seed("bench", seed, str(problem.position)))
    # Other tasks may run in this process, so only a search with threads of its own is charged for all of it.
    clock = time.process_time if getattr(bot, "options", {}).get("threads", 1) > 1 else time.thread_time
    best, start = max(problem.values.values()), clock()
    try:
        answer = bot.answer(problem.position, problem.deal)
        seconds = clock() - start if answer.seconds is None else answer.seconds
        if (move := problem.listed(answer.move)) is None:
            raise BotError(f"made an illegal move, {answer.move}")
    except Exception as error:
        if not isinstance(bot, SolverBot):  # which has only run out of its limit
            bot.close()
            del _warmed_up[bot]
        return Attempt(best - min(problem.values.values()), failure=forfeit_reason(error))
    claims = {} if answer.exact_value is None else {move: answer.exact_value}
    if isinstance(bot, EngineBot) and not problem.errors:  # Its timed move comes without values.
        scores = map(bot.analyse(problem.position).score, problem.values)
        claims = {scored.move: scored.value for scored in scores if scored.exact}
    checks = [abs(value - problem.values[it]) < _ROUNDING for it, value in claims.items() if it not in problem.errors]
    return Attempt(best - problem.values[move], answer.move, seconds, answer.nodes, all(checks) if checks else None)


def _warm_up(bot: Bot, problem: Problem) -> None:
    """Starting a process and loading weights are no part of a move's time. A bot that fails here is broken."""
    rules = problem.position.rules
    if _warmed_up.get(bot) == rules:
        return
    deal = Deal.new(rules, seed=0)
    while deal.ply < (0 if problem.deal is None else PLIES - rules.players):  # with a card in every hand
        deal.play(thread_engine().policy_move(deal.view(), seed=0))
    try:
        bot.reseed(0)
        bot.answer(*((deal.view(), None) if problem.deal is None else (open_view(deal), deal)))
    except BotError as error:
        raise BotError(f"{bot.name} has made no move: it {forfeit_reason(error)}") from None
    _warmed_up[bot] = rules
