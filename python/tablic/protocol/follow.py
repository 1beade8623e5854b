"""The command that follows a match played elsewhere, from the seat of player 0."""

from __future__ import annotations

from typing import Any

from tablic import Match
from tablic.protocol.games import deal_fields
from tablic.protocol.replies import position_fields, texts
from tablic.protocol.request import RULE_KEYS, Command, Context, Fields, as_whole, check_keys, given, read_rules, take
from tablic.record._script import ScriptError
from tablic.session.score_sheet import Need, ScoreSheet
from tablic.session.setup import Setup
from tablic_core.checks import wrong_type
from tablic_core.errors import PositionError, TablicError
from tablic_core.rules.queries import winner_at


def _follow(request: Fields, context: Context) -> Fields:
    rules = read_rules(request, context.defaults)
    start = Match.new(rules, 0, as_whole(request.get("scores")), as_whole(take(request, "dealer")))
    setup = Setup.new("advise", rules)._replace(scores=start.starting_scores, dealer=start.first_dealer)
    sheet = ScoreSheet.start(setup, None)
    for number, deal in enumerate(_list(given(request), "deals")):
        try:
            sheet = _with_deal(sheet, deal)
        except TablicError as error:
            raise (PositionError if isinstance(error, ScriptError) else type(error))(
                f"deals[{number}]: {error}"
            ) from None
    record, need = sheet.record, sheet.need
    return {
        "need": None if need is Need.NOTHING else need.name.lower(),
        "turn": sheet.turn if need is Need.MOVE else None,
        "position": position_fields(sheet.view(), context.defaults) if need is Need.MOVE else None,
        "assumed": texts(sorted(sheet.assumed())),
        "scores": record.scores,
        "over": record.is_over,
        "winner": winner_at(rules, record.scores) if record.is_over else None,
        "deals": [deal_fields(deal) for deal in record.deals],
        "record": str(record),
    }


def _with_deal(sheet: ScoreSheet, deal: object) -> ScoreSheet:
    if not isinstance(deal, dict):
        raise wrong_type("a deal", deal, "an object")
    check_keys("a deal", deal, {"table", "bottom", "hands", "moves"})
    deal = given(deal)
    return sheet.with_whole_deal(
        take(deal, "table"), deal.get("bottom", ""), _list(deal, "hands"), _list(deal, "moves")
    )


def _list(fields: Fields, key: str) -> list[Any]:
    if not isinstance(items := fields.get(key, []), list):
        raise wrong_type(key, items, "a list")
    return items


COMMANDS = {"follow": Command(_follow, RULE_KEYS | {"dealer", "scores", "deals"})}
