"""What every bot has in common."""

from __future__ import annotations

import random
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeGuard, TypeVar

from tablic_core.cards import Move, to_mask
from tablic_core.checks import seed_or_fresh
from tablic_core.errors import NotationError, TablicError, shown
from tablic_core.game.deal import Deal
from tablic_core.notation.parser import parse_move
from tablic_core.position.position import Position
from tablic_core.weights.weights import Weights

BotT = TypeVar("BotT", bound="Bot")

_MAX_COUNT = 10**15


class BotError(TablicError):
    """A bot could not be started, crashed, ran out of time or answered with something that is not a move."""


class Answer(NamedTuple):
    """A move, and what the bot tells about it."""

    move: Move
    nodes: int | None = None
    exact_value: float | None = None
    seconds: float | None = None
    """What it took in another process."""


class _Fresh(random.Random):
    """Has no state of its own, so that a bot without a seed repeats wherever other calls without one do."""

    def random(self) -> float:
        return self.getrandbits(53) / 2**53

    def getrandbits(self, bits: int, /) -> int:
        return seed_or_fresh(None) >> (64 - bits)


class Bot(ABC):
    """A named, seeded player: `bot(position)` is its move. As a context manager it closes itself."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._random: random.Random = _Fresh()

    @abstractmethod
    def __call__(self, position: Position) -> Move:
        """The move that the bot plays in `position`."""

    def answer(self, position: Position, deal: Deal | None = None) -> Answer:
        """The same for a suite, which gives the whole `deal` where all its cards are open."""
        return Answer(self(position))

    def reseed(self, seed: int | None) -> None:
        """Restart the bot's random choices, from fresh randomness if `seed` is None."""
        self._random = random.Random(seed_or_fresh(seed))

    def close(self) -> None:  # noqa: B027
        """End the bot's process, if it has one. The next move starts it again."""

    def __enter__(self: BotT) -> BotT:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Bot {self.name!r}>"


def name_with(name: str, options: Mapping[str, Any]) -> str:
    """A bot's name with its options, as a spec has them."""
    labels = (f"{key}={'own' if isinstance(value, Weights) else value}" for key, value in options.items())
    return f"{name}:{','.join(labels)}" if options else name


def is_count(value: object) -> TypeGuard[int]:
    return type(value) is int and 0 <= value < _MAX_COUNT


def as_answer(reply: object, position: Position) -> Answer:
    """From a move, or from a mapping with the keys of the protocol's reply."""
    if not isinstance(reply, Mapping):
        return Answer(as_move(reply, position))
    if "best" not in reply:
        raise BotError('answered without the key "best"')
    nodes, value = reply.get("nodes"), reply.get("value")
    is_claim = reply.get("exact") is True and isinstance(value, int | float)
    return Answer(as_move(reply["best"], position), nodes if is_count(nodes) else None, value if is_claim else None)


def as_move(answer: object, position: Position) -> Move:
    """A bot's answer as a Move. Whether it is legal is for the Deal to say."""
    if isinstance(answer, Move):
        return answer
    if not isinstance(answer, str):
        raise BotError(f"answered {shown(answer)}, which is not a move")
    try:
        hand, table, guessed = map(to_mask, (position.hand, position.table, position.guessed))
        return Move.from_masks(*parse_move(answer, hand=hand, table=table, guessed=guessed))
    except NotationError as error:
        raise BotError(f"answered {shown(answer)}, which is not a move: {error}") from error
    except TablicError as error:
        raise BotError(f"made an illegal move, {shown(answer)}: {error}") from error
