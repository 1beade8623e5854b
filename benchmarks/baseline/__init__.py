"""A plain C engine for two-player `tablic`: the yardstick for speed, and a sparring partner.

It shares no code with the package. This module builds it, and translates named cards to its rank counts.
"""

from __future__ import annotations

import ctypes
import os
import shlex
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from ctypes import c_uint64
from functools import cache
from pathlib import Path

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
DECK = [rank + suit for rank in RANKS for suit in "CDHS"]
METHODS = ("random", "greedy", "expectimax", "pimc")

_SCORING_FLAGS = {"2C": 1 << 52, "10D": 1 << 56}
_PILES = {card: (1 << (4 * RANKS.index(card[:-1]))) + _SCORING_FLAGS.get(card, 0) for card in DECK}
_COMPILER_FLAGS = "-O3 -march=native -fassociative-math -fno-signed-zeros -fno-trapping-math -fno-math-errno"


@cache
def _library() -> ctypes.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        built, source = Path(folder, "baseline.so"), Path(__file__).with_name("library.c")
        command = shlex.split(f"{os.environ.get('CC', 'cc')} {_COMPILER_FLAGS} -shared -fPIC")
        subprocess.run([*command, "-o", built, source, "-lm"], check=True)
        return ctypes.CDLL(str(built))


def _pile(cards: Iterable[str]) -> int:
    return sum(_PILES[card] for card in cards)


def _named(pile: int, among: Sequence[str]) -> list[str]:
    """The cards from `among` that make up `pile`."""
    chosen = [card for card in among if pile & _SCORING_FLAGS.get(card, 0)]
    pile -= _pile(chosen)
    for card in among:
        if card not in _SCORING_FLAGS and pile & (15 * _PILES[card]):
            chosen.append(card)
            pile -= _PILES[card]
    return sorted(chosen, key=DECK.index)


class Baseline:
    """One deal. The C side holds a single game, so use one Baseline at a time in a process."""

    def __init__(self) -> None:
        self._library = _library()

    def start(self, deck: list[str], seed: int = 0) -> None:
        """Deal `deck` in the order of `Deal.from_deck`."""
        piles = [deck[:4], *(deck[first : first + 6] for first in range(4, 52, 6))]
        self._library.baseline_start((c_uint64 * len(piles))(*map(_pile, piles)), c_uint64(seed))
        self._table, self._hands, self._ply = piles[0], piles[1:], 0

    def play(self, move: str) -> None:
        card, *taken = move.replace(":", "+").split("+")
        self._library.baseline_play(c_uint64(_PILES[card]), c_uint64(_pile(taken)))
        self._hand.remove(card)
        self._table = [left for left in self._table if left not in taken] if taken else [*self._table, card]
        self._ply += 1

    def pick(self, bot: str) -> str:
        """The move of random, greedy, expectimax or pimc:WORLDS:DEPTH."""
        method, worlds, depth = [*bot.split(":"), "0", "0"][:3]
        move = (c_uint64 * 2)()
        self._library.baseline_pick(METHODS.index(method), int(worlds), int(depth), move)
        [card], taken = _named(move[0], self._hand), _named(move[1], self._table)
        return f"{card}:{'+'.join(taken)}" if taken else card

    def solve(self) -> int:
        """The mover's final lead under best play. Last round only."""
        return int(self._library.baseline_solve())

    def playouts(self, deals: int, policy: str) -> list[float]:
        """Each seat's mean points over fresh deals."""
        sums = (ctypes.c_long * 2)()
        self._library.baseline_playouts(METHODS.index(policy), deals, sums)
        return [total / deals for total in sums]

    @property
    def _hand(self) -> list[str]:
        return self._hands[self._ply // 12 * 2 + self._ply % 2]
