"""What one seat knows, as plain numbers: the form in which a Position enters and leaves the compiled core."""

from __future__ import annotations

from typing import NamedTuple


class Facts(NamedTuple):
    """Sets of cards are masks, and None is unknown. Tuples run by side unless they say otherwise."""

    hand: int
    table: int
    seat: int | None = None
    """Whose hand it is. Known whenever `ply` is."""
    turn: int | None = None
    """The seat to move, `ply % players`. Known whenever `seat` is."""
    ply: int | None = None
    """How many cards have been played, 0 to 48. Known whenever `played` or `captured` is."""
    played: int | None = None
    """Every card that has been captured."""
    piles: tuple[int, ...] | None = None
    captured: tuple[int, ...] | None = None
    points: tuple[int, ...] | None = None
    last_capture: int | None = None
    known_hands: tuple[int, ...] = (0, 0, 0, 0)
    """For each of four seats, the cards known to be in its hand; none for `seat` itself."""
    known_stock: int = 0
    history: tuple[int, tuple[tuple[int, int], ...]] | None = None
    """The opening table, and each move since as (card index, taken mask)."""
    match_scores: tuple[int, ...] | None = None
    guessed: int = 0
    """The cards that were typed as bare ranks, whose suits are made up."""
    missed: int = 0
    """How many more cards than `played` have been captured."""


class Outcome(NamedTuple):
    """Where a history leads. Tuples run by side."""

    table: int
    piles: tuple[int, ...]
    points: tuple[int, ...]
    bonuses: tuple[int, ...]
    last_capture: int | None
