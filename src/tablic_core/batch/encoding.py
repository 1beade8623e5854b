"""The actions and observations of Environment and MoveBuilder. Trained policies rely on them: they never change."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import accumulate
from types import MappingProxyType

from tablic_core.errors import IllegalMoveError

KINDS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "2C", "10D")
"""The cards up to equivalence. "2" and "10" are those other than the 2♣ and the 10♦."""

LAY, CAPTURE, TAKE, FINISH = 0, 15, 30, 45
ACTION_NAMES = (*(f"{verb} {kind}" for verb in ("lay", "capture with", "take") for kind in KINDS), "finish")
ACTIONS = len(ACTION_NAMES)
MAX_STEPS_PER_MOVE = 53
MAX_STEPS_PER_DEAL = 100

_COPIES = tuple(1 if kind in ("2C", "10D") else 3 if kind in ("2", "10") else 4 for kind in KINDS)
_HIGHEST = {
    "hand": _COPIES,
    "table": _COPIES,
    "unseen": _COPIES,
    "known_stock": _COPIES,
    "known_dealer": _COPIES,
    "playing": (1,) * len(KINDS),
    "taking": _COPIES,
    "points": (1222,) * 3,  # every card point, and a bonus of 50 with each of 24 moves
    "captured": (52,) * 3,
    "last_capture": (1,) * 3,
    "seat": (3,),
    "ply": (48,),
}
OBSERVATION_HIGH = tuple(high for field in _HIGHEST.values() for high in field)
OBSERVATION_SIZE = len(OBSERVATION_HIGH)
OBSERVATION_FIELDS: Mapping[str, slice] = MappingProxyType(
    {
        name: slice(end - len(field), end)
        for (name, field), end in zip(_HIGHEST.items(), accumulate(map(len, _HIGHEST.values())), strict=True)
    }
)


def illegal_action(action: int, legal: Iterable[int], where: str = "") -> IllegalMoveError:
    choices = ", ".join(f"{number} ({ACTION_NAMES[number]})" for number in legal) or "none"
    return IllegalMoveError(f"{where}action {action} ({ACTION_NAMES[action]}) is not legal here; legal are {choices}")
