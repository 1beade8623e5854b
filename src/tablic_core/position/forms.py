"""The stored forms of a position: its keywords, as a mapping, as JSON and as one line of text."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any

from tablic_core.errors import FormatError, NotationError, PositionError, did_you_mean, shown
from tablic_core.notation.codes import mask_text, move_text
from tablic_core.notation.parser import parse_number
from tablic_core.position.facts import Facts
from tablic_core.position.keywords import STOCK
from tablic_core.rules.rules import RULE_FIELDS, Rules, RuleValue, as_rules, parse_rule, rule_text

FORMAT = 1
MAX_FORM = 20_000
"""The most characters in a position's text or JSON. A real one has under 1,000."""

POSITION_FIELDS = {
    "hand": "Your cards: 'KS 9D 4C'",
    "table": "The cards on the table: 'AH 3C', or '' for none",
    "rules": "The preset",
    "seat": "Your seat; 0 leads and the last seat deals",
    "turn": "The seat to move, if it is not yours",
    "played": "Every card that has been captured",
    "unseen": "Every card that is still in another hand or in the stock",
    "missed": "How many of the unseen cards were in fact captured, while you were not looking",
    "piles": "The cards that each side has captured: 'AH 3C | 5D 5S'",
    "captured": "How many cards each side has captured: '20 18'",
    "points": "Each side's points in this deal, with bonuses: '9 7'",
    "last_capture": "The side that captured last",
    "known": "Cards known to be in a seat's hand or in the stock: '1: KS; stock: JD'",
    "history": "The opening table and the moves since: 'AH 3C 6D 8S | KS:6D+8S 9D'",
    "match_scores": "Each side's total before this deal: '95 90'",
    "guessed": "The cards whose suits are made up, to be shown as bare ranks",
}


def history_text(opening: int, moves: Iterable[tuple[int, int]]) -> str:
    """`AH 3C 6D 8S | KS:6D+8S 9D`."""
    return " ".join([mask_text(opening), "|", *(move_text(*move) for move in moves)])


def write_keywords(
    facts: Facts, write_cards: Callable[[int], object] = mask_text, write_history: Callable[..., object] = history_text
) -> dict[str, Any]:
    """The keywords that give these facts back, without those that follow from a fuller one. By default, JSON values."""
    keywords: dict[str, Any] = {"hand": write_cards(facts.hand), "table": write_cards(facts.table)}
    if facts.seat is not None:
        keywords["seat"] = facts.seat
    if facts.turn != facts.seat:
        keywords["turn"] = facts.turn
    if facts.history:
        keywords["history"] = write_history(*facts.history)
    else:
        if facts.piles:
            keywords["piles"] = [write_cards(pile) for pile in facts.piles]
        else:
            if facts.played is not None:
                keywords["played"] = write_cards(facts.played)
            if facts.missed:
                keywords["missed"] = facts.missed
            if facts.captured:
                keywords["captured"] = list(facts.captured)
        if facts.points:
            keywords["points"] = list(facts.points)
        if facts.last_capture is not None and (facts.table or facts.seat is None):
            keywords["last_capture"] = facts.last_capture
    holders = [*enumerate(facts.known_hands), (STOCK, facts.known_stock)]
    if known := {str(holder): write_cards(cards) for holder, cards in holders if cards}:
        keywords["known"] = known
    if facts.match_scores:
        keywords["match_scores"] = list(facts.match_scores)
    if facts.guessed:
        keywords["guessed"] = write_cards(facts.guessed)
    return keywords


def read_mapping(mapping: object) -> dict[str, Any]:
    """Position's keywords from a flat mapping that may also hold rules to override and the format's version."""
    if not isinstance(mapping, (dict, Mapping)):
        raise NotationError(f"a position is a mapping such as {{'hand': 'KS', 'table': ''}}, not {shown(mapping)}")
    if (version := mapping.get("format")) is not None and not (type(version) is int and version == FORMAT):
        _check_version(version)
    keywords: dict[str, Any] = {"hand": None}
    overrides = []
    for key, value in mapping.items():
        if key in POSITION_FIELDS:
            keywords[key] = value
        elif key in RULE_FIELDS:
            if value is not None:
                overrides.append((key, parse_rule(key, value)))
        elif key != "format":
            hint = did_you_mean(
                key, [*POSITION_FIELDS, *RULE_FIELDS], f"it has {', '.join(POSITION_FIELDS)} and each rule"
            )
            raise PositionError(f"a position has no field {shown(key)}; {hint}")
    rules = as_rules("tablic" if keywords.get("rules") is None else keywords["rules"])
    keywords["rules"] = _overridden(rules, rules.name, tuple(overrides)) if overrides else rules
    return keywords


def write_text(mapping: Mapping[str, Any]) -> str:
    """One line of `key=value` pairs, whose values are the keywords' own text forms."""
    return " ".join(f"{key}={_value_text(key, value)}".rstrip() for key, value in mapping.items())


def read_text(text: object) -> dict[str, str]:
    """The pairs of one line. A value runs up to the word before the next `=`."""
    first, *rest = _within_limit(text, "text").lstrip("\ufeff").split("=")
    if not rest or len(first.split()) != 1:
        raise NotationError(f"{shown(text)} is not a position: write one such as 'hand=KS 9D table=AH 3C'")
    pairs: dict[str, str] = {}
    key = first
    for number, part in enumerate(rest, 1):
        key = key.strip().lower().replace("-", "_")
        if key in pairs:
            raise NotationError(f"{shown(key)} is given twice")
        following = ""
        if number < len(rest):
            if not part.strip():
                raise NotationError(f"{shown(key)} is followed by = twice")
            following = part.split()[-1]
            part = part.rstrip().removesuffix(following)
        pairs[key], key = part.strip().rstrip(",;"), following
    return pairs


def read_json(text: object) -> object:
    """The value of a position's JSON text."""
    from tablic_core.notation import strict_json  # json is slow to import

    if isinstance(text, (bytes, bytearray)):
        text = text[: MAX_FORM + 1].decode(errors="replace")
    try:
        return strict_json.read_json(_within_limit(text, "JSON").lstrip("\ufeff"))
    except FormatError as error:
        raise NotationError(f"a position's JSON is damaged: {error}") from None


@lru_cache(maxsize=64)
def _overridden(rules: Rules, name: str, overrides: tuple[tuple[str, RuleValue], ...]) -> Rules:
    """Compiles house rules once for a stream of requests. `name` is in the key since equal rules can differ in it."""
    return rules.replace(**dict(overrides))


def _check_version(version: object) -> None:
    if (parse_number(version) if isinstance(version, str) else None) != FORMAT:
        raise FormatError(f"this position has format {shown(version)}, and this release reads only format {FORMAT}")


def _value_text(key: str, value: Any) -> str:
    if key == "piles":
        return " | ".join(pile or "-" for pile in value)
    if key == "known":
        return "; ".join(f"{holder}: {cards}" for holder, cards in value.items())
    if isinstance(value, list):
        return " ".join(map(str, value))
    return rule_text(value) or "-"


def _within_limit(text: object, form: str) -> str:
    if not isinstance(text, str):
        raise NotationError(f"expected a position's {form}, not {shown(text)}")
    if len(text) > MAX_FORM:
        raise NotationError(f"a position's {form} may have at most {MAX_FORM:,} characters")
    return text
