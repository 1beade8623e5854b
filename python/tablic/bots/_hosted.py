"""A Python bot in a process of its own, where it can be timed out, and can neither harm the arena nor reach the Deal.

Each request is a pickle on one line: first the bot, then a seed, a position and any open deal for each move.
"""

from __future__ import annotations

import base64
import json
import os
import pickle
import random
import sys
import time
import traceback
from functools import lru_cache
from typing import Any

from tablic.bots._base import Answer, Bot, BotError, as_move
from tablic.bots._child import Child, python_calling
from tablic.bots._function import FunctionBot
from tablic.bots._program import ProcessBot, read_reply
from tablic_core import checks
from tablic_core.cards import Move
from tablic_core.errors import shown
from tablic_core.game.deal import Deal
from tablic_core.position.facts import Facts
from tablic_core.position.position import Position
from tablic_core.position.view import facts_of, load_facts
from tablic_core.search.engine import renew_fresh_seeds

_LOAD_SECONDS = 120.0  # Importing a large framework is not thinking time.

_pickle_rules = lru_cache(1)(pickle.dumps)
_unpickle_rules = lru_cache(1)(pickle.loads)


class HostedBot(ProcessBot):
    """The arena's side of the pipe."""

    def __init__(self, bot: Bot, timeout: float) -> None:
        import cloudpickle  # Every bot's process imports this module, and few of them need it.

        super().__init__(bot.name, timeout)
        try:
            self._pickled_bot = base64.b64encode(cloudpickle.dumps(bot))
        except Exception as error:
            raise BotError(
                f"cannot send {shown(bot.name)} to another process ({error}): name it as module:function"
            ) from error
        self._new_seed: int | None = None

    def reseed(self, seed: int | None) -> None:
        self._new_seed = seed

    def answer(self, position: Position, deal: Deal | None = None) -> Answer:
        seed, self._new_seed = self._new_seed, None
        # A Position's own pickle is text that must be parsed and checked, which would dwarf a simple bot's time.
        request = seed, _pickle_rules(position.rules), facts_of(position), deal
        reply = self._ask(base64.b64encode(pickle.dumps(request)))
        if "error" in reply:
            raise BotError(reply["error"])
        return Answer(Move.from_masks(*reply["move"]), *reply["told"])

    def _launch(self) -> Child:
        child = Child(python_calling(serve), self._timeout, {"PYTHONHASHSEED": "0", **os.environ})
        try:
            problem = read_reply(child.ask(self._pickled_bot, _LOAD_SECONDS)).get("error")
        except BotError as error:
            problem = f"cannot load {shown(self.name)}: it {error}"
        except BaseException:
            child.kill()
            raise
        if problem:
            child.kill()
            raise BotError(problem)
        return child


def serve() -> None:
    """The bot's side of the pipe."""
    # The pipes move aside, so that the bot's own print() goes to standard error and its input() finds nothing.
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb", buffering=0) as replies, open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr

        def send(reply: dict[str, Any]) -> None:
            try:
                replies.write(json.dumps(reply).encode() + b"\n")
            except OSError:
                sys.exit()

        _seed_everything(0)  # for what the bot draws as it loads
        try:
            bot = pickle.loads(base64.b64decode(requests.readline()))
            if isinstance(bot, FunctionBot):
                bot.load(is_alone=True)
        except Exception as error:
            send({"error": str(error) if isinstance(error, BotError) else f"cannot load the bot: {error!r}"})
            return
        send({})
        with bot:
            for line in requests:
                send(_answer(bot, *pickle.loads(base64.b64decode(line))))


def _answer(bot: Bot, seed: int | None, rules: bytes, facts: Facts, deal: Deal | None) -> dict[str, Any]:
    position = Position.__new__(Position)
    load_facts(position, _unpickle_rules(rules), facts)
    try:
        if seed is not None:
            bot.reseed(seed)
            _seed_everything(seed)
        start = time.process_time()
        answer = bot.answer(position, deal)
        seconds, move = time.process_time() - start, as_move(answer.move, position)
    except BotError as error:
        return {"error": str(error)}
    except Exception as error:
        return {"error": describe_crash(error)}
    return {"move": (move.card.index, move.taken_mask), "told": (answer.nodes, answer.exact_value, seconds)}


def _seed_everything(seed: int) -> None:
    """Python's generator, numpy's, and the source of every call to this package that has no seed."""
    import numpy.random  # A bot may import it at any time, and `import numpy` alone puts it off until its first use.

    random.seed(seed)
    numpy.random.seed(seed % 2**32)
    checks.fresh_bytes = random.Random(f"fresh {seed}").randbytes
    renew_fresh_seeds()


def describe_crash(error: Exception) -> str:
    """The exception, and the last line outside this package on the way to it."""
    place = ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        if str(frame.f_globals.get("__name__")).partition(".")[0] not in ("tablic", "tablic_core"):
            place = f" in {frame.f_code.co_name}, line {line}"
    return f"raised {type(error).__name__}{place}" + (f": {error}" if str(error) else "")
