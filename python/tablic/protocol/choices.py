"""The commands that tell what a person may choose, so that a page or an app needs no rules of its own."""

from __future__ import annotations

from tablic import PRESETS, Card, Move, Position, Rules, from_mask
from tablic._rounds import OPENING_CARDS, rounds_of
from tablic.bots import LEVELS
from tablic.game.step import Step
from tablic.protocol.replies import texts
from tablic.protocol.request import (
    POSITION_KEYS,
    RULE_KEYS,
    Command,
    Context,
    Fields,
    as_whole,
    read_request,
    read_rules,
    take,
)
from tablic.protocol.scenes import shown_move
from tablic.session.choices import choice_of, is_legal, values_of
from tablic_core.checks import whole_number
from tablic_core.errors import PositionError
from tablic_core.notation.codes import CODE_TEXTS, DECK, SPECIAL, kind_of
from tablic_core.notation.parser import read_card, read_cards
from tablic_core.rules.queries import card_points
from tablic_core.rules.rules import RULE_FIELDS, RuleField
from tablic_core.weights.weights import nearest_name

_MOST_LISTED_VALUES = 100
_DEFAULT_CAPTURES = 12


def _rules(request: Fields, context: Context) -> Fields:
    rules = read_rules(request, context.defaults)
    points = {CODE_TEXTS[kind_of(card.index)]: card_points(rules, card.mask) for card in from_mask(DECK)}
    return {
        "rules": every_rule(rules),
        "overrides": rules.overrides,
        "sides": rules.sides,
        "rounds": [len(round_.hands[0]) for round_ in rounds_of(rules)],
        "opening": OPENING_CARDS,
        "points": {kind: worth for kind, worth in points.items() if worth},
        "presets": PRESETS,
        "levels": LEVELS,
        "choices": {name: _values(field) for name, field in RULE_FIELDS.items()},
        "plain": context.engine.weights is None and nearest_name(rules) is None,
    }


def every_rule(rules: Rules) -> Fields:
    """The value of each rule."""
    return {name: getattr(rules, name) for name in RULE_FIELDS}


def _values(field: RuleField) -> object:
    if field.type is bool:
        return [False, True]
    if len(field.numbers) > _MOST_LISTED_VALUES:
        return {"min": field.numbers[0], "max": field.numbers[-1]}
    return [*field.numbers, *field.words]


def _cards(request: Fields, context: Context) -> Fields:
    return {"cards": [CODE_TEXTS[code] for code in read_cards(take(request, "cards"), "cards")]}


def _choices(request: Fields, context: Context) -> Fields:
    named, taken, limit = (request.pop(key, None) for key in ("card", "taken", "limit"))
    most = _DEFAULT_CAPTURES if limit is None else whole_number("limit", as_whole(limit), 0, 500)
    position, _ = read_request(request, context.defaults)
    cards, guessed = _playable(position)
    if named is not None:
        cards = _found([read_card(named, "card")], cards, guessed, "among the cards that can be played")
    picked = [] if taken is None else _found(read_cards(taken, "taken"), [*position.table], guessed, "on the table")
    before = Step(position.rules, position.ply or 0, position.table, guessed)
    return {"cards": {texts([card], guessed)[0]: _choice(card, picked, before, most) for card in cards}}


def _playable(position: Position) -> tuple[list[Card], tuple[Card, ...]]:
    """The hand, or on another's turn one card of each kind that they may hold; and the cards with made-up suits."""
    if position.turn == position.seat:
        return [*position.hand], position.guessed
    cards = list({kind_of(card.index): card for card in position.unseen}.values())
    return cards, (*position.guessed, *(card for card in cards if not card.mask & SPECIAL))


def _found(codes: list[int], cards: list[Card], guessed: tuple[Card, ...], place: str) -> list[Card]:
    """A bare rank is first a card that is shown as one, and never the 2♣ or the 10♦."""
    left, found = sorted(cards, key=lambda card: card not in guessed), []
    for code in sorted(codes):
        if (card := next((card for card in left if code in (card.index, kind_of(card.index))), None)) is None:
            raise PositionError(f"there is no {CODE_TEXTS[code]} {place}")
        left.remove(card)
        found.append(card)
    return found


def _choice(card: Card, picked: list[Card], before: Step, most: int) -> Fields:
    choice, move, guessed = choice_of(card, picked, before), Move(card, picked), before.guessed
    return {
        "value": [] if card.rank == "J" and before.rules.jack_takes_table else values_of(card, before.rules),
        "may_lay": is_legal(Move(card), before),
        "move": shown_move(move, before) if is_legal(move, before) else None,
        "takeable": texts(choice.takeable, guessed),
        "refusals": dict(zip(texts(choice.refusals, guessed), choice.refusals.values(), strict=True)),
        "captures": [shown_move(capture, before) for capture in choice.captures[:most]],
        "complete": choice.is_complete and len(choice.captures) <= most,
    }


COMMANDS = {
    "rules": Command(_rules, RULE_KEYS),
    "choices": Command(_choices, POSITION_KEYS | {"card", "taken", "limit"}),
    "cards": Command(_cards, {"cards"}),
}
