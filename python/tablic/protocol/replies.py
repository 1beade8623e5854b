"""Results as JSON values, the same for the protocol and for the `--json` of the commands."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from tablic import Analysis, Card, Move, Position
from tablic.protocol.request import Fields
from tablic.session.moves import Before, move_points, reading_of
from tablic_core.rules.rules import RULE_FIELDS

if TYPE_CHECKING:
    from tablic import Engine, Mistake
    from tablic_core.search.explanation import Explanation


def analysis_fields(position: Position, analysis: Analysis) -> Fields:
    """All of an analysis, with the explanation of its best move."""
    return analysis.to_dict() | {"explain": explanation_fields(analysis.explain())} | guess_fields(position)


def explanation_fields(why: Explanation) -> Fields:
    """The facts, and their sentences."""
    return why.to_dict() | {"text": str(why)}


def move_fields(move: Move, before: Before, bare: Collection[Card] = ()) -> Fields:
    """What a legal move scores, and how it adds up."""
    reading, (points, bonus) = reading_of(move, before.rules), move_points(move, before)
    return {
        "move": str(move),
        "groups": [texts(group, bare) for group in reading.groups],
        "aces_as_11": texts(sorted(card for card, value in reading.values.items() if value == 11), bare),
        "points": points + bonus,
        "bonus": bonus,
        "clears": move.is_capture and len(move.taken) == len(before.table),
    }


def mistake_fields(mistake: Mistake, engine: Engine) -> Fields:
    """A mistake, short of its place in the game."""
    from tablic._review import reasons_of  # An engine that only searches never imports the review.

    why, missed, threat = reasons_of(mistake, engine)
    return {
        "played": str(mistake.played.move),
        "better": str(mistake.better.move),
        "cost": round(mistake.cost, 3),
        "stderr": round(mistake.error, 3),
        "exact": mistake.exact,
        "chance_lost": None if mistake.chance_lost is None else round(mistake.chance_lost, 4),
        "gave_away": {"points": missed, "threat": threat and threat._asdict() | {"taken": texts(threat.taken)}},
        "position": str(mistake.position),
        "explain": explanation_fields(why),
    }


def position_fields(position: Position, defaults: Mapping[str, Any]) -> Fields:
    """A position that means the same when it is sent back, since it spells out each rule that has a default."""
    return position.to_dict() | {name: getattr(position.rules, name) for name in defaults if name in RULE_FIELDS}


def guess_fields(position: Before) -> Fields:
    """The cards whose suits were made up, so that a program knows to read them as bare ranks."""
    return {"guessed": texts(guessed)} if (guessed := position.guessed) else {}


def texts(cards: Iterable[Card | Move], bare: Collection[Card] = ()) -> list[str]:
    """Cards or moves in machine form, but for the cards that are to be `bare` ranks."""
    if bare:
        return [card.rank if isinstance(card, Card) and card in bare else str(card) for card in cards]
    return [str(card) for card in cards]
