"""The commands that run and review whole games. The client keeps the game, and sends it with each request."""

from __future__ import annotations

from tablic import Deal, Match, Rules, review
from tablic.bots import LEVELS
from tablic.game.game import Game
from tablic.game.labels import checked_names, checked_notes, new_script
from tablic.game.undo import moves_kept
from tablic.protocol.replies import mistake_fields, move_fields, position_fields
from tablic.protocol.request import (
    RULE_KEYS,
    Command,
    Context,
    Fields,
    as_whole,
    check_keys,
    given,
    read_rules,
    rule_keys,
    take,
    take_switch,
)
from tablic.protocol.scenes import scene_fields, score_fields, status_fields
from tablic.record.splitting import games_in, only_game
from tablic.record.writing import write_game
from tablic.session.engine_match import started
from tablic_core.checks import one_of, seed_or_fresh, whole_number, wrong_type
from tablic_core.errors import ArgumentError, FormatError, IllegalMoveError, TablicError

_START_KEYS = RULE_KEYS | {"match", "seed", "dealer", "scores"}
_REVIEW_SETTINGS = ("min_cost", "nodes", "threads", "seed")


def _start(request: Fields, context: Context) -> Fields:
    rules, seed = read_rules(request, context.defaults), _seed_of(request)
    source = _new_game(request, rules, seed)
    return {"game": game_fields(source, seed), **status_fields(Game.dealt(source))}


def game_fields(source: Match | Deal, seed: int) -> Fields:
    """The `game` object. Its seed is text, since JavaScript would round a number of 64 bits."""
    kept = rule_keys(source.rules) | {"seed": str(seed), "match": isinstance(source, Match)}
    if isinstance(source, Match):
        kept |= {"dealer": source.first_dealer, "scores": source.starting_scores}
    return kept | {"moves": [str(move) for move in source.history]}


def _play(request: Fields, context: Context) -> Fields:
    kept, text, player = request.get("game", {}), take(request, "move"), request.get("player")
    game = _take_game(request)
    try:
        if game.is_over:
            raise IllegalMoveError("the game is over")
        # First, since the reason for refusing a move tells of the mover's hand.
        if player is not None and player_number(player, game) != game.turn:
            raise IllegalMoveError(f"it is the turn of player {game.turn}")
        after = game.after(text)
    except IllegalMoveError as error:
        raise error.about(reply_keys={"kind": "move"}) from None
    deal = after.deals[len(game.deals) - 1]
    played = move_fields(deal.moves[-1], deal.steps[-2])
    return {"game": {**kept, "moves": [*kept["moves"], played["move"]]}, "played": played, **status_fields(after)}


def _view(request: Fields, context: Context) -> Fields:
    game = _take_game(request)
    player, deal = player_number(take(request, "player"), game), game.deals[-1]
    seats = deal.seating.in_deal_order(range(game.rules.players))
    reply = {"position": position_fields(game.view(player), context.defaults), "seats": seats}
    if not take_switch(request, "scene", False):
        return reply | status_fields(game)
    return reply | score_fields(game) | {"scene": scene_fields(deal, player), "undo": moves_kept(game, player)}


def _record(request: Fields, context: Context) -> Fields:
    game = _take_game(request)
    names, notes = checked_names(game.rules, request.get("names")), checked_notes(request.get("notes"))
    if (level := request.get("level")) is None:
        return {"record": write_game(game._replace(script=game.script._replace(names=names, notes=notes)))}
    if not isinstance(game.source, Match):
        raise ArgumentError("level is for a match, which `tablic play` can go on with")
    script = game.script._replace(names=names, notes={**new_script("play", game.rules).notes, **notes})
    return {"record": write_game(started(game.source, script, one_of("level", level, LEVELS)))}


def _review(request: Fields, context: Context) -> Fields:
    if (request.get("game") is None) == (request.get("record") is None):
        raise ArgumentError("review needs either a game or a record")
    game = _take_game(request) if request.get("record") is None else take_record(request)
    keywords = {**context.defaults, **given(request)}
    settings = {key: as_whole(keywords[key]) for key in _REVIEW_SETTINGS if key in keywords}
    player = request.get("player")
    players, engine = None if player is None else [player_number(player, game)], context.engine
    found = review(game, players=players, engine=engine, **settings)
    mistakes = [
        {"deal": mistake.deal, "ply": mistake.ply, "player": mistake.player} | mistake_fields(mistake, engine)
        for mistake in found.mistakes
    ]
    return {"mistakes": mistakes, "judged": found.judged, "skipped": found.skipped}


def take_record(request: Fields) -> Game:
    """Take a record's text out of the request."""
    if not isinstance(text := take(request, "record"), str):
        raise wrong_type("record", text, "a record's text")
    return only_game(games_in(text), "`open` reads them all")


def _seed_of(request: Fields) -> int:
    is_text = isinstance(seed := as_whole(request.get("seed")), str) and seed.isdecimal() and len(seed) <= 20
    return seed_or_fresh(int(seed) if is_text else seed)


def player_number(number: object, game: Game) -> int:
    """One of the game's players."""
    return whole_number("player", as_whole(number), 0, game.rules.players - 1)


def _new_game(request: Fields, rules: Rules, seed: int) -> Match | Deal:
    scores, dealer = as_whole(request.get("scores")), as_whole(request.get("dealer"))
    if take_switch(dict(request), "match", True):
        return Match.new(rules, seed, scores, dealer)
    if scores is not None or dealer is not None:
        raise ArgumentError("scores and dealer are for a match: in a single deal, player 0 leads")
    return Deal.new(rules, seed)


def _take_game(request: Fields) -> Game:
    """Every move is checked again, so a game that was changed on its way is either legal or refused."""
    kept = take(request, "game")
    if not (isinstance(kept, dict) and isinstance(kept.get("moves"), list) and kept.get("seed") is not None):
        raise FormatError("game must be the object that start or play gave")
    try:
        check_keys("it", kept, _START_KEYS | {"moves"})
        source = _new_game(kept, read_rules(kept, {}), _seed_of(kept))
        for move in kept["moves"]:
            source.play(move)
    except TablicError as error:
        raise FormatError(f"game is damaged: {error}") from None
    return Game.dealt(source)


COMMANDS = {
    "start": Command(_start, _START_KEYS),
    "play": Command(_play, {"game", "move", "player"}),
    "view": Command(_view, {"game", "player", "scene"}),
    "score": Command(lambda request, _: score_fields(_take_game(request)), {"game"}),
    "record": Command(_record, {"game", "names", "notes", "level"}),
    "review": Command(_review, {"game", "record", "player", *_REVIEW_SETTINGS}),
}
