"""The commands that open a file of records and go through a game, in requests small enough to show progress."""

from __future__ import annotations

import base64
import io
import random
import re
from contextlib import suppress

from tablic import Record
from tablic._review import DEFAULT_MIN_COST, DEFAULT_NODES, MAX_NODES, Judge, explanation_of
from tablic._text import read_lines
from tablic.bots import LEVELS
from tablic.protocol.choices import every_rule
from tablic.protocol.follow import follow_keys, result_fields
from tablic.protocol.games import game_fields, player_number, take_record
from tablic.protocol.replies import guess_fields, mistake_fields, position_fields
from tablic.protocol.request import POSITION_KEYS, Command, Context, Fields, as_whole, read_request, rule_keys, take
from tablic.protocol.scenes import scene_fields, shown_move
from tablic.record._reading import MAX_LINE
from tablic.record._record import read_games
from tablic.session.count import table_of
from tablic.session.engine_match import DEFAULT_LEVEL, resumed
from tablic.session.moves import Table, legal_move
from tablic.session.setup import COMMAND_NOTE
from tablic_core.checks import seed_or_fresh, whole_number
from tablic_core.errors import ArgumentError, FormatError


def _open(request: Fields, context: Context) -> Fields:
    text = take(request, "data")
    try:
        data = base64.b64decode(text, validate=True)
    except (TypeError, ValueError):
        raise ArgumentError("data must be a file's bytes in base64") from None
    return {"games": [_opened(game) for game in read_games(read_lines(io.BytesIO(data), MAX_LINE))]}


def _opened(game: Record | FormatError) -> Fields:
    if isinstance(game, FormatError):
        line = re.match("line ([0-9]+):", str(game))
        return {"error": str(game), "line": line and int(line[1])}
    play, command, level = None, game.notes.get(COMMAND_NOTE), game.notes.get("level")
    if command == "play":
        with suppress(FormatError):
            match = resumed(game)
            play = {"game": game_fields(match, match.seed), "level": level if level in LEVELS else DEFAULT_LEVEL}
    return {
        "record": str(game),
        "names": game.names,
        "rules": rule_keys(game.rules),
        "over": game.is_over,
        "scores": game.scores,
        "play": play,
        "advise": follow_keys(game) if command == "advise" else None,
    }


def _replay(request: Fields, context: Context) -> Fields:
    record, steps = take_record(request), []
    player = player_number(take(request, "player"), record)
    if not record.deals:
        raise ArgumentError("the record has no deal")
    deal = record.deals[whole_number("deal", as_whole(take(request, "deal")), 0, len(record.deals) - 1)]
    for index, step in enumerate(deal._steps):
        fields: Fields = {"scene": scene_fields(deal, player, index), "player": None, "played": None, "position": None}
        if step.move is not None:
            mover = deal.player_at(step.ply)
            fields |= {"player": mover, "played": shown_move(step.move, table_of(step))}
            if deal.knows_hand(mover, step.ply):
                fields["position"] = position_fields(deal.view(mover, step.ply), context.defaults)
        elif step is not deal._steps[-1]:
            fields["gap"] = True
        steps.append(fields)
    return {"names": record.names, "rules": every_rule(record.rules), **result_fields(record), "steps": steps}


def _judge(request: Fields, context: Context) -> Fields:
    text = take(request, "move")
    position, search = read_request(request, context.defaults)
    move = legal_move(text, position.hand, position, position.unseen)
    nodes = whole_number("nodes", search.get("nodes", DEFAULT_NODES), 1, MAX_NODES)
    judge = Judge(context.engine, DEFAULT_MIN_COST, nodes, search.get("threads", 1))
    suspect, is_mistake = judge.weigh(position, move, random.Random(seed_or_fresh(search.get("seed", 0))))
    context.refuse_if_stopped()
    mistake = None
    if is_mistake:
        before = Table(position.rules, position.table, position.guessed, position.ply)
        mistake = mistake_fields(suspect, explanation_of(suspect, context.engine))
        mistake["better_details"] = shown_move(suspect.better.move, before)
    values = {"value": round(suspect.played.value, 4), "best_value": round(suspect.better.value, 4)}
    return values | {"mistake": mistake} | guess_fields(position)


COMMANDS = {
    "open": Command(_open, {"data"}),
    "replay": Command(_replay, {"record", "deal", "player"}),
    "judge": Command(_judge, POSITION_KEYS | {"move", "nodes", "threads", "seed"}),
}
