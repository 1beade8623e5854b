"""Which of the shipped weights serve which rules."""

from __future__ import annotations

import os
from functools import cache, lru_cache

from tablic_core.rules.rules import PRESETS, RULE_FIELDS, Rules
from tablic_core.weights.weights import Weights

FOLDER = os.path.join(os.path.dirname(__file__), "networks")
SHIPPED = {f"{preset}-{players}": (preset, players) for preset in PRESETS for players in (2, 3, 4)}

_MOST_FOR_CARDS = 20
_MOST_BONUS = 10


def differences(rules: Rules, other: Rules) -> int:
    """In how many rules the play of a deal differs."""
    # Between two sides a tie for most cards leaves the lead as it is, whoever scores for it.
    idle = ("target", "instant_bonus", *(["tied_most_cards"] if rules.sides == 2 else []))
    return sum(getattr(rules, field) != getattr(other, field) for field in RULE_FIELDS if field not in idle)


def _has_like_stakes(rules: Rules, trained: Rules) -> bool:
    """Whether a network trained under `trained` plays better under `rules` than the plain evaluator, as measured."""
    bonus, trained_bonus = rules.clearing_bonus, trained.clearing_bonus
    return (
        rules.players == trained.players
        and rules.card_points
        and rules.most_cards <= _MOST_FOR_CARDS
        and (bonus == trained_bonus or (trained_bonus == 1 and bonus in range(_MOST_BONUS + 1)))
    )


@cache
def _load(name: str) -> Weights:
    return Weights.load(os.path.join(FOLDER, f"{name}.weights"))


@lru_cache(maxsize=64)
def nearest_name(rules: Rules) -> str | None:
    """Of the shipped weights for the most similar rules, or None if all were trained for other stakes."""
    trained = {name: Rules.preset(preset, players=players) for name, (preset, players) in SHIPPED.items()}
    names = [name for name in trained if _has_like_stakes(rules, trained[name])]
    return min(names, key=lambda name: differences(rules, trained[name]), default=None)


@lru_cache(maxsize=64)
def weights_for(rules: Rules) -> Weights | None:
    """Those weights, loaded."""
    name = nearest_name(rules)
    return None if name is None else _load(name)
