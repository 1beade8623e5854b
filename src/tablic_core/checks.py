"""Checks for the numbers and options that callers pass."""

from __future__ import annotations

import operator
import os
from collections.abc import Callable, Collection
from typing import Any

from tablic_core.errors import ArgumentError, shown

MAX_SEED = 2**64 - 1
MAX_SECONDS = 10**7

fresh_bytes: Callable[[int], bytes] = os.urandom
"""The source of all seeds that a caller leaves out. A bot's process in the arena replaces it, to repeat its games."""


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    """`value` as an int from `low` to `high`. numpy's integers pass, but floats and bools do not."""
    try:
        number = None if isinstance(value, bool) else operator.index(value)
    except TypeError:
        number = None
    if number is None or not low <= number <= high:
        raise ArgumentError(f"{name} must be a whole number from {low:,} to {high:,}, not {shown(value)}")
    return number


def seconds(name: str, value: Any) -> float:
    """`value` as a number of seconds."""
    try:
        number = float(value) if hasattr(value, "__float__") and not isinstance(value, (bool, str)) else None
    except (TypeError, ValueError, OverflowError):
        number = None
    if number is None or not 0 <= number <= MAX_SECONDS:
        raise ArgumentError(f"{name} must be a number of seconds from 0 to {MAX_SECONDS:,}, not {shown(value)}")
    return number


def one_of(name: str, value: Any, choices: Collection[str]) -> str:
    """`value`, which must be one of `choices`."""
    if not isinstance(value, str) or value not in choices:
        raise ArgumentError(f"{name} must be one of {', '.join(choices)}, not {shown(value)}")
    return value


def switch(name: str, value: Any) -> bool:
    """`value` as a bool. Text is refused, since "no" would count as true."""
    is_array = getattr(value, "shape", ()) != ()
    if is_array or value not in (0, 1):
        raise ArgumentError(f"{name} must be True or False, not {shown(value)}")
    return bool(value)


def checked_seed(seed: Any) -> int:
    return whole_number("seed", seed, 0, MAX_SEED)


def seed_or_fresh(seed: Any) -> int:
    """A checked seed, or for None a new one from the system."""
    return int.from_bytes(fresh_bytes(8), "little") if seed is None else checked_seed(seed)


def wrong_type(name: str, value: object, expected: str) -> ArgumentError:
    return ArgumentError(f"{name} must be {expected}, not {type(value).__name__}")
