"""Results as JSON values, the same for the protocol and for the `--json` of the commands."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from tablic import Analysis, Card, Move, Position, ScoredMove
from tablic.protocol.request import Fields
from tablic.session.moves import Table, move_points, reading_of
from tablic_core.rules.rules import RULE_FIELDS

if TYPE_CHECKING:
    from tablic import Mistake


def analysis_fields(analysis: Analysis, *, line: bool = True, beliefs: bool = True) -> Fields:
    """An analysis as JSON values. The standard error is "stderr", so that "error" always means a failure.

    The line and the beliefs are worked out only when they are read, so leaving them out saves time.
    """
    fields = {
        "best": str(analysis.best),
        **_worth(analysis),
        "moves": [{"move": str(scored.move), **_worth(scored)} for scored in analysis.moves],
    }
    if line:
        fields["line"] = texts(analysis.line)
    if beliefs:
        fields["beliefs"] = {
            str(seat): {rank: round(chance, 4) for rank, chance in chances.items()}
            for seat, chances in analysis.beliefs.items()
        }
    return fields | {
        "nodes": analysis.nodes,
        "depth": analysis.depth,
        "elapsed": round(analysis.elapsed, 6),
        "search": analysis.search,
        "objective": analysis.objective,
        "evaluator": analysis.evaluator,
    }


def move_fields(move: Move, before: Position | Table) -> Fields:
    """What a legal move scores, and how it adds up."""
    reading, (points, bonus) = reading_of(move, before.rules), move_points(move, before)
    return {
        "move": str(move),
        "groups": [texts(group) for group in reading.groups],
        "aces_as_11": texts(sorted(card for card, value in reading.values.items() if value == 11)),
        "points": points + bonus,
        "bonus": bonus,
    }


def mistake_fields(mistake: Mistake) -> Fields:
    """A mistake, short of its place in the game."""
    return {
        "played": str(mistake.played.move),
        "better": str(mistake.better.move),
        "cost": round(mistake.cost, 3),
        "stderr": round(mistake.error, 3),
        "exact": mistake.exact,
        "chance_lost": None if mistake.chance_lost is None else round(mistake.chance_lost, 4),
        "position": str(mistake.position),
    }


def position_fields(position: Position, defaults: Mapping[str, Any]) -> Fields:
    """A position that means the same when it is sent back, since it spells out each rule that has a default."""
    return position.to_dict() | {name: getattr(position.rules, name) for name in defaults if name in RULE_FIELDS}


def guess_fields(position: Position | Table) -> Fields:
    """The cards whose suits were made up, so that a program knows to read them as bare ranks."""
    return {"guessed": texts(guessed)} if (guessed := position.guessed) else {}


def texts(cards: Iterable[Card | Move]) -> list[str]:
    """Cards or moves in machine form."""
    return [str(card) for card in cards]


def _worth(scored: Analysis | ScoredMove) -> Fields:
    return {
        "value": round(scored.value, 4),
        "stderr": round(scored.error, 4),
        "exact": scored.exact,
        "win_chance": None if scored.win_chance is None else round(scored.win_chance, 6),
    }
