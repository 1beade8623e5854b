"""Why a move is worth what it is: facts that a player can check at the table, and a few sentences made of them."""

from __future__ import annotations

from typing import Any, NamedTuple

from tablic_core.cards import Card, Move

_LEAST_MARGIN = 0.05  # points


class Threat(NamedTuple):
    """The next seat's best capture with one rank."""

    rank: str
    chance: float
    """That it holds the rank."""
    points: int
    taken: tuple[Card, ...]
    clears: bool


class Unlikely(NamedTuple):
    """A rank that a seat would have been expected to capture with in this round."""

    seat: int
    rank: str
    chance: float
    """That it holds the rank all the same."""
    passed_up: tuple[Card, ...]


class SetUp(NamedTuple):
    """A capture that a card laid makes possible for this hand."""

    move: Move
    chance: float
    """That its cards are still there at this seat's next turn."""


class Cause(NamedTuple):
    """One part of the margin between two moves."""

    name: str
    points: float
    """Above 0 if it favours the move that is explained, and below if it favours the rival."""
    cards: tuple[str, ...]
    """Those behind it, as bare ranks, `2C` or `10D`: the ones captured, or for clearings the ones that clear."""


class Explanation(NamedTuple):
    """The facts behind a move. `str()` of it is a few sentences."""

    move: Move
    value: float
    exact: bool
    points: int
    """Scored at once, a clearing bonus included."""
    table: tuple[Card, ...]
    """The cards that it leaves."""
    capture_chance: float
    """That the next seat can then capture, by the search's beliefs."""
    clear_chance: float
    """That it can clear the table."""
    threats: tuple[Threat, ...]
    """Its likely replies, the most feared first."""
    follow_ups: tuple[Move, ...]
    """The best capture of each card that stays in this hand, on the table as it is left. The richest comes first."""
    unlikely: tuple[Unlikely, ...]
    line: tuple[Move, ...]
    """Best play to the end of the deal if the value is exact, and else empty."""
    is_best: bool
    """By the search's objective, so for the match perhaps with a margin below 0."""
    rival: Move | None
    """The best other move, or the one that was asked for."""
    margin: float
    """This move's value, less the rival's."""
    rival_points: int
    rival_capture_chance: float
    guessed: tuple[Card, ...]
    """The cards whose suits are made up. The sentences give only their ranks."""
    causes: tuple[Cause, ...] = ()
    """What playing on after both moves shows of the margin."""
    card_margin: float = 0.0
    """How much larger the side's lead in cards then is than after the rival."""
    chance_margin: float | None = None
    """This move's chance of winning the match less the rival's, if that is the objective."""
    rival_line: tuple[Move, ...] = ()
    """Best play after the rival if the margin is exact, and else empty."""
    parting: int | None = None
    """The place in both lines, after the first, where the better gains most."""
    rival_was_asked: bool = False
    sets_up: tuple[SetUp, ...] = ()
    """Those of `follow_ups` that the move itself makes possible, and that may well be left."""
    points_known: bool = True
    missing: tuple[str, ...] = ()
    unproven: bool = False
    """The value could be exact, but a limit came first."""
    evaluator: str = "learned"

    @property
    def is_level(self) -> bool:
        """The margin is too small for a word."""
        return abs(self.margin) < _LEAST_MARGIN

    @property
    def parts(self) -> dict[str, float]:
        """The points of each cause, and under "rest" what they leave of the margin."""
        parts = {cause.name: cause.points for cause in self.causes}
        return parts | {"rest": self.margin - sum(parts.values())}

    @property
    def reasons(self) -> tuple[Cause, ...]:
        """The largest part that favours the better move. If that is the rest, the largest other one follows it."""
        if self.is_level or not self.causes:
            return ()
        causes = [*self.causes, Cause("rest", self.parts["rest"], ())]
        first, second, *_ = sorted(causes, key=lambda cause: -cause.points * self.margin)
        is_notable = second.points * self.margin / abs(self.margin) >= _LEAST_MARGIN
        return (first, second) if first.name == "rest" and is_notable else (first,)

    def to_dict(self) -> dict[str, Any]:
        """The facts as JSON values."""
        parts = {name: _plain(points) for name, points in self.parts.items()}
        return {**_plain(self), "parts": parts, "reasons": _plain(self.reasons)}

    def __str__(self) -> str:
        from tablic_core.search.wording import sentences

        return sentences(self)


def _plain(value: Any) -> Any:
    if isinstance(value, Explanation | Threat | Unlikely | SetUp | Cause):
        return {name: _plain(item) for name, item in value._asdict().items()}
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return str(value) if isinstance(value, Card | Move) else round(value, 4) if isinstance(value, float) else value
