"""The commands that run and review whole games. The client keeps the game, and sends it with each request."""

from __future__ import annotations

from typing import Any

from tablic import Deal, Match, Record, Rules, review
from tablic._review import explanation_of
from tablic.bots import LEVELS
from tablic.protocol.replies import mistake_fields, move_fields, position_fields
from tablic.protocol.request import (
    RULE_KEYS,
    Command,
    Context,
    Fields,
    RefusedMoveError,
    as_whole,
    check_keys,
    given,
    read_rules,
    rule_keys,
    take,
    take_switch,
)
from tablic.protocol.scenes import deal_fields, scene_fields
from tablic.session.setup import Setup
from tablic_core.checks import one_of, seed_or_fresh, whole_number, wrong_type
from tablic_core.errors import ArgumentError, FormatError, IllegalMoveError, TablicError

_START_KEYS = RULE_KEYS | {"match", "seed", "dealer", "scores"}
_REVIEW_SETTINGS = ("min_cost", "nodes", "threads", "seed")

_Game = Match | Deal


def _start(request: Fields, context: Context) -> Fields:
    rules, seed = read_rules(request, context.defaults), _seed_of(request)
    game = _new_game(request, rules, seed)
    return {"game": game_fields(game, seed), **_status(game)}


def game_fields(game: _Game, seed: int) -> Fields:
    """The `game` object. Its seed is text, since JavaScript would round a number of 64 bits."""
    kept = rule_keys(game.rules) | {"seed": str(seed), "match": isinstance(game, Match)}
    if isinstance(game, Match):
        kept |= {"dealer": game.first_dealer, "scores": game.starting_scores}
    return kept | {"moves": [str(move) for move in game.history]}


def _play(request: Fields, context: Context) -> Fields:
    kept, text, player = take(request, "game"), take(request, "move"), request.get("player")
    game = _replayed(kept)
    if game.is_over:
        raise RefusedMoveError("the game is over")
    # First, since the reason for refusing a move tells of the mover's hand.
    if player is not None and player_number(player, game) != game.turn:
        raise RefusedMoveError(f"it is the turn of player {game.turn}")
    before = game.view()
    try:
        move = game.play(text)
    except IllegalMoveError as error:
        raise RefusedMoveError(str(error)) from None
    return {"game": kept | {"moves": [*kept["moves"], str(move)]}, "played": move_fields(move, before), **_status(game)}


def _view(request: Fields, context: Context) -> Fields:
    game = _replayed(take(request, "game"))
    player = player_number(take(request, "player"), game)
    seats = [game.player_at(seat) if isinstance(game, Match) else seat for seat in range(game.rules.players)]
    reply = {"position": position_fields(game.view(player), context.defaults), "seats": seats, **_status(game)}
    if not take_switch(request, "scene", False):
        return reply
    deals = _record_of(game).deals
    movers = [deal.player_at(ply) for deal in deals for ply in range(len(deal.moves))]
    return reply | {
        "scene": scene_fields(deals[-1], player),
        "undo": max((kept for kept, mover in enumerate(movers) if mover == player), default=None),
        "deals": [deal_fields(deal) for deal in deals],
    }


def _score(request: Fields, context: Context) -> Fields:
    game = _replayed(take(request, "game"))
    return {"deals": [deal_fields(deal) for deal in _record_of(game).deals], **_status(game)}


def _record(request: Fields, context: Context) -> Fields:
    game, names = _replayed(take(request, "game")), request.get("names")
    if (level := request.get("level")) is None:
        return {"record": str(_record_of(game, names))}
    if not isinstance(game, Match):
        raise ArgumentError("level is for a match, which `tablic play` can go on with")
    notes = Setup.new("play", game.rules).notes | {"level": one_of("level", level, LEVELS), "seed": str(game.seed)}
    return {"record": str(Record.from_match(game, names, notes))}


def _review(request: Fields, context: Context) -> Fields:
    if (request.get("game") is None) == (request.get("record") is None):
        raise ArgumentError("review needs either a game or a record")
    record = _record_of(_replayed(request["game"])) if request.get("record") is None else take_record(request)
    keywords = {**context.defaults, **given(request)}
    settings = {key: as_whole(keywords[key]) for key in _REVIEW_SETTINGS if key in keywords}
    player = request.get("player")
    players, engine = None if player is None else [player_number(player, record)], context.engine
    found = review(record, players=players, engine=engine, progress=lambda *_: context.refuse_if_stopped(), **settings)
    mistakes = [
        {"deal": mistake.deal, "ply": mistake.ply, "player": mistake.player}
        | mistake_fields(mistake, explanation_of(mistake, engine))
        for mistake in found.mistakes
    ]
    return {"mistakes": mistakes, "judged": found.judged, "skipped": found.skipped}


def take_record(request: Fields) -> Record:
    """Take a record's text out of the request."""
    if not isinstance(text := take(request, "record"), str):
        raise wrong_type("record", text, "a record's text")
    return Record.parse(text)


def _seed_of(request: Fields) -> int:
    seed = request.get("seed")
    return seed_or_fresh(
        int(seed) if isinstance(seed, str) and seed.isdecimal() and len(seed) <= 20 else as_whole(seed)
    )


def player_number(number: object, game: _Game | Record) -> int:
    """One of the game's players."""
    return whole_number("player", as_whole(number), 0, game.rules.players - 1)


def _new_game(request: Fields, rules: Rules, seed: int) -> _Game:
    scores, dealer = as_whole(request.get("scores")), as_whole(request.get("dealer"))
    if take_switch(dict(request), "match", True):
        return Match.new(rules, seed, scores, dealer)
    if scores is not None or dealer is not None:
        raise ArgumentError("scores and dealer are for a match: in a single deal, player 0 leads")
    return Deal.new(rules, seed)


def _replayed(kept: object) -> _Game:
    """Every move is checked again, so a game that was changed on its way is either legal or refused."""
    if not (isinstance(kept, dict) and isinstance(kept.get("moves"), list) and kept.get("seed") is not None):
        raise FormatError("game must be the object that start or play gave")
    try:
        check_keys("it", kept, _START_KEYS | {"moves"})
        game = _new_game(kept, read_rules(kept, {}), _seed_of(kept))
        for move in kept["moves"]:
            game.play(move)
    except TablicError as error:
        raise FormatError(f"game is damaged: {error}") from None
    return game


def _record_of(game: _Game, names: Any = None) -> Record:
    return Record.from_match(game, names) if isinstance(game, Match) else Record.from_deal(game, names)


def _status(game: _Game) -> Fields:
    """What every player may know."""
    number, winner = (game.deal_number, game.winner) if isinstance(game, Match) else (0, None)
    turn = None if game.is_over else game.turn
    return {"deal": number, "turn": turn, "scores": game.scores, "over": game.is_over, "winner": winner}


COMMANDS = {
    "start": Command(_start, _START_KEYS),
    "play": Command(_play, {"game", "move", "player"}),
    "view": Command(_view, {"game", "player", "scene"}),
    "score": Command(_score, {"game"}),
    "record": Command(_record, {"game", "names", "level"}),
    "review": Command(_review, {"game", "record", "player", *_REVIEW_SETTINGS}),
}
