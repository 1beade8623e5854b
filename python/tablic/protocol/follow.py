"""The command that follows a match played elsewhere, from the seat of player 0."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tablic import Match, Record, Rules
from tablic.protocol.replies import position_fields, texts
from tablic.protocol.request import (
    RULE_KEYS,
    Command,
    Context,
    Fields,
    as_whole,
    check_keys,
    given,
    read_rules,
    take,
    with_keys,
)
from tablic.protocol.scenes import deal_fields, scene_fields
from tablic.record._record import checked_names
from tablic.record._script import DEAL_MOVES, TABLE_CARDS, Codes, DealScript, Gap, ScriptError, round_of, round_plies
from tablic.record._writing import written_entry
from tablic.session.score_sheet import Need, ScoreSheet, opened, read_gap
from tablic.session.setup import YOU, Setup
from tablic_core.checks import whole_number, wrong_type
from tablic_core.errors import PositionError, TablicError
from tablic_core.notation.codes import codes_text
from tablic_core.notation.parser import read_cards, read_move
from tablic_core.position.keywords import MAX_SCORE, read_by_side
from tablic_core.rules.queries import hand_sizes, winner_at


def _follow(request: Fields, context: Context) -> Fields:
    rules = read_rules(request, context.defaults)
    start = Match.new(rules, 0, as_whole(request.get("scores")), as_whole(take(request, "dealer")))
    setup = Setup.new("advise", rules)._replace(scores=start.starting_scores, dealer=start.first_dealer)
    if (names := request.get("names")) is not None:
        setup = setup._replace(names=checked_names(rules, names))
    sheet = ScoreSheet.start(setup, None)
    for number, deal in enumerate(_list(given(request), "deals")):
        written = _read_deal(rules, number, sheet.record._script.dealer(number), deal)
        with _at(number, "table"):
            sheet = sheet.with_new_deal(written)
    record, need = sheet.record, sheet.need
    return {
        "need": None if need is Need.NOTHING else need.name.lower(),
        **_asked(sheet),
        "turn": sheet.turn if need is Need.MOVE else None,
        "position": position_fields(sheet.view(), context.defaults) if need is Need.MOVE else None,
        "scene": scene_fields(record.deals[-1], YOU) if record.deals else None,
        "assumed": texts(sorted(sheet.assumed())),
        "lost": sheet.lost(),
        **result_fields(record),
        "record": str(record),
    }


def result_fields(record: Record) -> Fields:
    """The score of a recorded game."""
    is_won = record.is_over and record.match_scores is not None
    return {
        "scores": record.scores,
        "over": record.is_over,
        "winner": winner_at(record.rules, record.scores) if is_won else None,
        "deals": [deal_fields(deal) for deal in record.deals],
    }


def follow_keys(record: Record) -> Fields:
    """The keys with which `follow` goes on from a record."""
    script, deals = record._script, []
    for written, deal in zip(script.deals, record.deals, strict=True):
        moves: list[Fields | str] = []
        for entry in written.entries:
            if isinstance(entry, Gap):
                cards = {"table": codes_text(entry.table), "hand": codes_text(entry.hand)}
                moves.append(cards | {"turn": deal.player_at(entry.ply), "round": round_of(script.rules, entry.ply)})
            else:
                moves.append(written_entry(entry))
        hands = {number: codes_text(codes) for (number, player), codes in written.hands.items() if player == YOU}
        parts = {
            "table": codes_text(written.table + written.buried),
            "bottom": codes_text(written.bottom),
            "totals": written.totals,
        }
        deals.append(
            {key: part for key, part in parts.items() if part}
            | {"hands": [hands.get(number) for number in range(max(hands, default=-1) + 1)], "moves": moves}
        )
    return {"dealer": script.first_dealer, "scores": script.match_scores, "deals": deals}


def _asked(sheet: ScoreSheet) -> Fields:
    """How many cards make the entry that is needed."""
    rules = sheet.record.rules
    match sheet.need:
        case Need.TABLE:
            return {"count": TABLE_CARDS, "buries": ["J"] * rules.bury_jacks}
        case Need.BOTTOM:
            return {"count": 1}
        case Need.HAND:
            number = round_of(rules, sheet.ply)
            return {"count": hand_sizes(rules, round_plies(rules)[number].start)[0], "round": number}
    return {}


def _read_deal(rules: Rules, number: int, dealer: int, fields: object) -> DealScript:
    with _at(number, "table"):
        if not isinstance(fields, dict):
            raise wrong_type("a deal", fields, "an object")
        check_keys("a deal", fields, {"table", "bottom", "hands", "moves", "totals"})
        fields = given(fields)
        moves, hands, deal = _list(fields, "moves"), _list(fields, "hands"), DealScript(())
        if "table" in fields or not (moves and isinstance(moves[0], dict)):
            deal = opened(rules, deal, take(fields, "table"))
    with _at(number, "bottom"):
        deal = deal._replace(bottom=tuple(read_cards(fields.get("bottom", ""), "bottom")))
    held, entries = {}, list[Codes | Gap]()
    for index, text in enumerate(hands):
        with _at(number, "hand", index):
            if index >= (rounds := len(round_plies(rules))):
                raise PositionError(f"a deal has {rounds} rounds, and there are {len(hands)} hands")
            if text is not None:
                held[index, YOU] = tuple(read_cards(text, f"hand {index + 1}"))
    for index, entry in enumerate(moves[: DEAL_MOVES + 2]):
        with _at(number, "move", index):
            is_gap = isinstance(entry, dict)
            entries.append(_read_gap(rules, dealer, entry) if is_gap else tuple(read_move(entry, f"move {index + 1}")))
    with _at(number, "totals"):
        totals = read_by_side(fields["totals"], "totals", rules, MAX_SCORE) if "totals" in fields else ()
    return deal._replace(hands=held, totals=totals).with_entries(tuple(entries))


def _read_gap(rules: Rules, dealer: int, fields: Fields) -> Gap:
    check_keys("a gap", fields, {"table", "hand", "turn", "round"})
    turn = whole_number("turn", as_whole(take(fields, "turn")), 0, rules.players - 1)
    number = whole_number("round", as_whole(take(fields, "round")), 0, len(round_plies(rules)) - 1)
    return read_gap(rules, dealer, take(fields, "table"), take(fields, "hand"), turn, number)


@contextmanager
def _at(number: int, entry: str | int, index: str | int = 0) -> Iterator[None]:
    """Say where a refusal in the block falls."""
    try:
        yield
    except TablicError as error:
        if isinstance(error, ScriptError) and len(error.spot) > 1:
            _, entry, index, *_ = (*error.spot, 0)
        placed = (PositionError if isinstance(error, ScriptError) else type(error))(f"deals[{number}]: {error}")
        where = {"deal": number, "entry": "table" if entry == "buried" else entry, "index": index}
        raise with_keys(placed, where=where) from None


def _list(fields: Fields, key: str) -> list[Any]:
    if not isinstance(items := fields.get(key, []), list):
        raise wrong_type(key, items, "a list")
    return items


COMMANDS = {"follow": Command(_follow, RULE_KEYS | {"dealer", "scores", "names", "deals"})}
