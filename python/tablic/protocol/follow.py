"""The command that follows a match played elsewhere, from the seat of player 0."""

from __future__ import annotations

from typing import Any

from tablic import Match
from tablic._rounds import OPENING_CARDS, PLIES, round_of, rounds_of
from tablic.game.labels import checked_names, checked_notes, new_script
from tablic.game.script import END, YOU, DealScript, Gap, Script, blaming, entry_text
from tablic.game.undo import Place, before, last_place, places
from tablic.protocol.replies import position_fields, texts
from tablic.protocol.request import RULE_KEYS, Command, Context, Fields, as_whole, check_keys, given, read_rules, take
from tablic.protocol.scenes import scene_fields, score_fields
from tablic.record.writing import write_game
from tablic.session import score_sheet
from tablic_core.checks import one_of, whole_number, wrong_type
from tablic_core.errors import PositionError, TablicError
from tablic_core.notation.codes import codes_text

_ENTRIES = ("table", "bottom", "hand", "move", "totals")


def _follow(request: Fields, context: Context) -> Fields:
    request, rules = given(request), read_rules(request, context.defaults)
    start = Match.new(rules, 0, as_whole(request.get("scores")), as_whole(take(request, "dealer")))
    script = new_script("advise", rules)._replace(match_scores=start.starting_scores, first_dealer=start.first_dealer)
    names, notes = checked_names(rules, request.get("names", script.names)), checked_notes(request.get("notes"))
    script, changed = script._replace(names=names, notes={**script.notes, **notes}), list[Place]()
    try:
        for fields in _list(request, "deals"):
            script = script._replace(deals=(*script.deals, _read_deal(script, fields)))
        for change in _list(request, "changes"):
            script = _changed(script, change, changed)
        game = score_sheet.checked(script, changed)
    except TablicError as error:
        if not error.spot:
            raise
        place = score_sheet.place_of(error)
        keys = {"where": _where(place), "detail": error.detail, **_move_keys(script, place)}
        kind = PositionError if error.reason and error.reason["code"] == "which" else type(error)
        raise error.recast(kind, f"deals[{place.deal}]: {error}").about(reply_keys=keys) from None
    due = score_sheet.next_place(game)
    need = due and due.entry.replace("totals", "scores")
    return {
        "need": need,
        "next": due and _where(due),
        **(_asked(script, due) if due else {}),
        "position": position_fields(game.view(YOU), context.defaults) if need == "move" else None,
        "scene": scene_fields(game.deals[-1], YOU) if game.deals else None,
        "assumed": texts(sorted(score_sheet.assumed(game))),
        "lost": score_sheet.lost(game),
        **score_fields(game),
        "turn": game.turn if need == "move" else None,
        "record": write_game(game),
        "kept": kept_deals(script),
        "entries": [
            _where(place) | _move_keys(script, place) | {"value": _value_at(script, place)}
            for number in range(len(script.deals))
            for place in places(script, number)
        ],
    }


def kept_deals(script: Script) -> list[Fields]:
    """The `deals` with which `follow` goes on."""
    deals = []
    for number, deal in enumerate(script.deals):
        hands = {at: codes_text(codes) for (at, player), codes in deal.hands.items() if player == YOU}
        moves = [_value_at(script, Place(number, "move", index)) for index in range(len(deal.entries))]
        rest = {at.entry: _value_at(script, at) for at in places(script, number) if at.entry not in ("hand", "move")}
        deals.append(rest | {"hands": [hands.get(at) for at in range(max(hands, default=-1) + 1)], "moves": moves})
    return deals


def _value_at(script: Script, place: Place) -> object:
    deal = script.deals[place.deal]
    if place.entry == "hand":
        return codes_text(deal.hands[place.number, YOU])
    if place.entry != "move":
        return {"table": codes_text(deal.table + deal.buried), "bottom": codes_text(deal.bottom)}.get(
            place.entry, deal.totals
        )
    if not isinstance(entry := deal.entries[place.number], Gap):
        return entry_text(entry)
    turn, round_ = script.seating(place.deal).player_at(entry.ply), round_of(script.rules, entry.ply)
    gap = {"table": codes_text(entry.table), "hand": codes_text(entry.hand), "turn": turn, "round": round_}
    return {"end": True} if entry == END else gap


def _where(place: Place) -> Fields:
    return {"deal": place.deal, "entry": place.entry, "index": place.number}


def _move_keys(script: Script, place: Place) -> Fields:
    """A move's index tells neither its number nor its player, once a gap has come before it."""
    plies = script.deals[place.deal].plies if place.entry == "move" and place.deal < len(script.deals) else []
    if place.number >= len(plies):
        return {}
    return {"ply": plies[place.number], "player": script.seating(place.deal).player_at(plies[place.number])}


def _asked(script: Script, place: Place) -> Fields:
    """How many cards make the entry that is needed."""
    if place.entry == "table":
        return {"count": OPENING_CARDS, "buries": ["J"] * script.rules.bury_jacks}
    if place.entry == "hand":
        return {"count": len(rounds_of(script.rules)[place.number].hands[0]), "round": place.number}
    return {"count": 1} if place.entry == "bottom" else {}


def _read_deal(script: Script, fields: object) -> DealScript:
    number, deal = len(script.deals), DealScript()
    with blaming(number):
        fields = _object("a deal", fields, {"table", "bottom", "hands", "moves", "totals"})
        hands, moves = _list(fields, "hands"), _list(fields, "moves")[: PLIES + 2]
    values = {Place(number, entry): fields[entry] for entry in ("table", "bottom", "totals") if entry in fields}
    values |= {Place(number, "hand", index): hand for index, hand in enumerate(hands) if hand is not None}
    values |= {Place(number, "move", index): move for index, move in enumerate(moves)}
    for place, value in values.items():
        deal = score_sheet.with_entry(script.rules, deal, place, _read_value(script, place, value))
    return deal


def _changed(script: Script, change: object, changed: list[Place]) -> Script:
    """The script after one of `changes`, whose place is added to `changed`."""
    if change == "undo":
        return before(script, last_place(script))
    fields = _object("a change", change, {"deal", "entry", "index", "value"})
    deal = whole_number("deal", as_whole(take(fields, "deal")), 0, len(script.deals))
    index = whole_number("index", as_whole(fields.get("index", 0)), 0, PLIES + 1)
    entry = one_of("entry", take(fields, "entry"), _ENTRIES)
    changed.append(place := Place(deal, entry, index * (entry in ("hand", "move"))))
    if "value" not in fields:
        return before(script, place)
    return score_sheet.entered(script, place, _read_value(script, place, fields["value"]))


def _read_value(script: Script, place: Place, value: object) -> object:
    if place.entry != "move" or not isinstance(value, dict):
        return value
    if value == {"end": True}:
        return END
    with blaming(*place):
        gap = _object("a gap", value, {"table", "hand", "turn", "round"})
        turn = whole_number("turn", as_whole(take(gap, "turn")), 0, script.rules.players - 1)
        round_ = whole_number("round", as_whole(take(gap, "round")), 0, len(rounds_of(script.rules)) - 1)
        return score_sheet.read_gap(script, place.deal, take(gap, "table"), take(gap, "hand"), turn, round_)


def _object(what: str, fields: object, keys: set[str]) -> Fields:
    if not isinstance(fields, dict):
        raise wrong_type(what, fields, "an object")
    check_keys(what, fields, keys)
    return given(fields)


def _list(fields: Fields, key: str) -> list[Any]:
    if not isinstance(items := fields.get(key, []), list):
        raise wrong_type(key, items, "a list")
    return items


COMMANDS = {"follow": Command(_follow, RULE_KEYS | {"dealer", "scores", "names", "notes", "deals", "changes"})}
