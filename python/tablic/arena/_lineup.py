"""The bots at a worker's table. They are kept between tasks, since a bot's process may take seconds to start."""

from __future__ import annotations

import atexit
import copy
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tablic.bots._base import Bot
from tablic_core.rules.rules import Rules

_IDLE_SECONDS = 10.0  # An executor does not tell its workers when a run is over.


class Lineup:
    """A copy of a bot for each seat that it holds at once, so that partners share no memory."""

    def __init__(self, run_id: str, bots: Sequence[Bot], rules: Rules) -> None:
        self.run_id, self._bots, self._rules = run_id, bots, rules
        self._copies: dict[tuple[int, int], Bot] = {}

    def seated(self, pair: tuple[int, int], side: int) -> list[Bot]:
        """The players in order, with the pair's first bot on `side`."""
        bots = [pair[player % self._rules.sides != 0] for player in range(self._rules.players)]
        players = [self.copy_of(bot, bots[:player].count(bot)) for player, bot in enumerate(bots)]
        return players[-side:] + players[:-side]

    def close(self) -> None:
        for player in self._copies.values():
            player.close()

    def copy_of(self, bot: int, number: int = 0) -> Bot:
        if (bot, number) not in self._copies:
            self._copies[bot, number] = copy.deepcopy(self._bots[bot])
        return self._copies[bot, number]


_idle: dict[Lineup, threading.Timer] = {}
_lock = threading.Lock()


@contextmanager
def borrow_lineup(run_id: str, bots: Sequence[Bot], rules: Rules) -> Iterator[Lineup]:
    """An idle lineup of this run, or a new one."""
    lineup = _take_idle(run_id) or Lineup(run_id, bots, rules)
    try:
        yield lineup
    except BaseException:
        lineup.close()
        raise
    timer = threading.Timer(_IDLE_SECONDS, close_idle, (run_id,))
    timer.daemon = True
    with _lock:
        _idle[lineup] = timer
        timer.start()


@atexit.register
def close_idle(run_id: str | None = None) -> None:
    """Close this process's idle lineups: those of one run, or all."""
    while lineup := _take_idle(run_id):
        lineup.close()


def _take_idle(run_id: str | None) -> Lineup | None:
    with _lock:
        for lineup in _idle:
            if run_id in (None, lineup.run_id):
                _idle.pop(lineup).cancel()
                return lineup
    return None
