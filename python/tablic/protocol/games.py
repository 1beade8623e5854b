"""The commands that run and review whole games. The client keeps the game, and sends it with each request."""

from __future__ import annotations

from typing import Any

from tablic import Deal, Match, Record, Rules, review
from tablic._review import explanation_of
from tablic.protocol.replies import mistake_fields, move_fields, position_fields, texts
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
    take,
    take_switch,
)
from tablic.record import DealRecord
from tablic.session.count import count_of, standing
from tablic_core.checks import seed_or_fresh, whole_number, wrong_type
from tablic_core.errors import ArgumentError, FormatError, IllegalMoveError, TablicError

_START_KEYS = RULE_KEYS | {"match", "seed", "dealer", "scores"}
_REVIEW_SETTINGS = ("min_cost", "nodes", "threads", "seed")

_Game = Match | Deal


def _start(request: Fields, context: Context) -> Fields:
    rules, seed = read_rules(request, context.defaults), _seed_of(request)
    game = _new_game(request, rules, seed)
    # The seed is text, since JavaScript would round a number of 64 bits.
    kept: Fields = {"rules": rules.name, **rules.overrides, "seed": str(seed), "match": isinstance(game, Match)}
    if isinstance(game, Match):
        kept |= {"dealer": game.first_dealer, "scores": game.starting_scores}
    return {"game": kept | {"moves": []}, **_status(game)}


def _play(request: Fields, context: Context) -> Fields:
    kept, text, player = take(request, "game"), take(request, "move"), request.get("player")
    game = _replayed(kept)
    if game.is_over:
        raise RefusedMoveError("the game is over")
    # First, since the reason for refusing a move tells of the mover's hand.
    if player is not None and _player(player, game) != game.turn:
        raise RefusedMoveError(f"it is the turn of player {game.turn}")
    before = game.view()
    try:
        move = game.play(text)
    except IllegalMoveError as error:
        raise RefusedMoveError(str(error)) from None
    return {"game": kept | {"moves": [*kept["moves"], str(move)]}, "played": move_fields(move, before), **_status(game)}


def _view(request: Fields, context: Context) -> Fields:
    game = _replayed(take(request, "game"))
    position = game.view(_player(take(request, "player"), game))
    seats = [game.player_at(seat) if isinstance(game, Match) else seat for seat in range(game.rules.players)]
    return {"position": position_fields(position, context.defaults), "seats": seats, **_status(game)}


def _score(request: Fields, context: Context) -> Fields:
    game = _replayed(take(request, "game"))
    return {"deals": [deal_fields(deal) for deal in _record_of(game).deals], **_status(game)}


def _record(request: Fields, context: Context) -> Fields:
    return {"record": str(_record_of(_replayed(take(request, "game")), request.get("names")))}


def _review(request: Fields, context: Context) -> Fields:
    if (request.get("game") is None) == (request.get("record") is None):
        raise ArgumentError("review needs either a game or a record")
    text = request.get("record")
    if not isinstance(text, str | None):
        raise wrong_type("record", text, "a record's text")
    record = _record_of(_replayed(request["game"])) if text is None else Record.parse(text)
    keywords = {**context.defaults, **given(request)}
    settings = {key: as_whole(keywords[key]) for key in _REVIEW_SETTINGS if key in keywords}
    player = request.get("player")
    players, engine = None if player is None else [_player(player, record)], context.engine
    found = review(record, players=players, engine=engine, progress=lambda *_: context.refuse_if_stopped(), **settings)
    mistakes = [
        {"deal": mistake.deal, "ply": mistake.ply, "player": mistake.player}
        | mistake_fields(mistake, explanation_of(mistake, engine))
        for mistake in found.mistakes
    ]
    return {"mistakes": mistakes, "judged": found.judged, "skipped": found.skipped}


def _seed_of(request: Fields) -> int:
    seed = request.get("seed")
    return seed_or_fresh(
        int(seed) if isinstance(seed, str) and seed.isdecimal() and len(seed) <= 20 else as_whole(seed)
    )


def _player(number: object, game: _Game | Record) -> int:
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


def deal_fields(deal: DealRecord) -> Fields:
    """Where a deal stands, and its count once it is played out."""
    (points, cards), count = standing(deal), count_of(deal)
    return {
        "dealer": deal.dealer,
        "points": deal.points or points,
        "cards": cards,
        "count": count and count.items,
        "leftovers": count and {"cards": texts(count.leftovers), "side": count.leftovers_side},
    }


COMMANDS = {
    "start": Command(_start, _START_KEYS),
    "play": Command(_play, {"game", "move", "player"}),
    "view": Command(_view, {"game", "player"}),
    "score": Command(_score, {"game"}),
    "record": Command(_record, {"game", "names"}),
    "review": Command(_review, {"game", "record", "player", *_REVIEW_SETTINGS}),
}
