"""The commands that open a file of records and go through a game, in requests small enough to show progress."""

from __future__ import annotations

import base64
from contextlib import suppress

from tablic._review import DEFAULT_MIN_COST, DEFAULT_NODES, MAX_NODES, Judge
from tablic.bots import LEVELS
from tablic.game.game import Game
from tablic.protocol.choices import every_rule
from tablic.protocol.follow import kept_deals
from tablic.protocol.games import game_fields, player_number, take_record
from tablic.protocol.replies import guess_fields, mistake_fields, position_fields
from tablic.protocol.request import POSITION_KEYS, Command, Context, Fields, as_whole, read_request, rule_keys, take
from tablic.protocol.scenes import scene_fields, score_fields, shown_move
from tablic.record.splitting import games_in
from tablic.record.writing import write_game
from tablic.session.engine_match import DEFAULT_LEVEL, resumed
from tablic.session.moves import legal_move
from tablic_core.checks import seed_or_fresh, whole_number
from tablic_core.errors import ArgumentError, FormatError


def _open(request: Fields, context: Context) -> Fields:
    text = take(request, "data")
    try:
        data = base64.b64decode(text, validate=True)
    except (TypeError, ValueError):
        raise ArgumentError("data must be a file's bytes in base64") from None
    return {"games": [_opened(game) for game in games_in(data)]}


def _opened(game: Game | FormatError) -> Fields:
    if isinstance(game, FormatError):
        return {"error": str(game), "line": game.line, "reason": game.reason, "detail": game.detail}
    script, play = game.script, None
    command, level = script.notes.get("command"), script.notes.get("level")
    if command == "play":
        with suppress(FormatError):
            match = resumed(game)
            play = {"game": game_fields(match, match.seed), "level": level if level in LEVELS else DEFAULT_LEVEL}
    advise = {"dealer": script.first_dealer, "scores": script.match_scores, "deals": kept_deals(script)}
    return {
        "record": write_game(game),
        "names": game.names,
        "notes": script.notes,
        "rules": rule_keys(game.rules),
        **score_fields(game),
        "play": play,
        "advise": advise if command == "advise" else None,
    }


def _replay(request: Fields, context: Context) -> Fields:
    game, steps = take_record(request), []
    player = player_number(take(request, "player"), game)
    if not game.deals:
        raise ArgumentError("the record has no deal")
    deal = game.deals[whole_number("deal", as_whole(take(request, "deal")), 0, len(game.deals) - 1)]
    for index, step in enumerate(deal.steps):
        fields: Fields = {"scene": scene_fields(deal, player, index), "ply": step.ply}
        fields |= {"player": None, "played": None, "position": None}
        if step.move is not None:
            mover = deal.player_at(step.ply)
            fields |= {"player": mover, "played": shown_move(step.move, step)}
            if deal.knows_hand(mover, step.ply):
                fields["position"] = position_fields(deal.view(mover, step.ply), context.defaults)
        elif step is not deal.steps[-1]:
            fields["gap"] = True
        steps.append(fields)
    return {"names": game.names, "rules": every_rule(game.rules), **score_fields(game), "steps": steps}


def _judge(request: Fields, context: Context) -> Fields:
    text = take(request, "move")
    position, search = read_request(request, context.defaults)
    move = legal_move(text, position.hand, position, position.unseen)
    nodes = whole_number("nodes", search.get("nodes", DEFAULT_NODES), 1, MAX_NODES)
    seed = seed_or_fresh(search.get("seed", 0))
    suspect, is_mistake = Judge(context.engine, DEFAULT_MIN_COST, nodes, search.get("threads", 1), seed).weigh(
        position, move
    )
    mistake = None
    if is_mistake:
        mistake = mistake_fields(suspect, context.engine) | {
            "better_details": shown_move(suspect.better.move, position)
        }
    values: Fields = {"value": round(suspect.played.value, 4), "best_value": round(suspect.better.value, 4)}
    values["points_known"] = position.points is not None
    return values | {"mistake": mistake} | guess_fields(position)


COMMANDS = {
    "open": Command(_open, {"data"}),
    "replay": Command(_replay, {"record", "deal", "player"}),
    "judge": Command(_judge, POSITION_KEYS | {"move", "nodes", "threads", "seed"}),
}
