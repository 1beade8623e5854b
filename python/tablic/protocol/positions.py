"""The commands that ask about one position."""

from __future__ import annotations

from itertools import islice

from tablic.protocol.replies import explanation_fields, guess_fields, move_fields, texts
from tablic.protocol.request import (
    KEYWORDS,
    STEERING,
    Command,
    Context,
    Fields,
    as_whole,
    read_request,
    take,
    take_switch,
)
from tablic.session.moves import legal_move
from tablic_core.checks import whole_number
from tablic_core.errors import ArgumentError, IllegalMoveError, TooManyMovesError
from tablic_core.search.limits import checked_keyword

MAX_LISTED_MOVES = 1_000_000
MAX_DETAILED_MOVES = 10_000


def _best(request: Fields, context: Context) -> Fields:
    level = request.pop("level", None)
    position, search = read_request(request, context.defaults)
    if level is None:
        best = context.engine.best_move(position, **search)
    elif steering := STEERING.keys() & search:
        raise ArgumentError(f"a level plays its own way, so it takes no {min(steering)}")
    else:
        from tablic.session.levels import level_bot  # Only a request with a level pays for importing the bots.

        # The default limits would change the level's strength, so only the request's own count.
        own = {name: checked_keyword(name, value) for name, value in search.items() if request.get(name) is not None}
        own.pop("seed", None)
        bot = level_bot(level, context.engine.weights, context.engine, **own)
        bot.reseed(search.get("seed"))
        best = bot(position)
    return {"best": str(best), **guess_fields(position)}


def _analyse(request: Fields, context: Context) -> Fields:
    line, details = take_switch(request, "line", True), take_switch(request, "details", False)
    # As a switch the key is about the reply, and otherwise it steers the search.
    beliefs = request.pop("beliefs") if isinstance(request.get("beliefs"), bool) else True
    explained = request.pop("explain", None)
    position, search = read_request(request, context.defaults)
    analysis = context.engine.analyse(position, **search)
    reply = analysis.to_dict(line=line, beliefs=beliefs)
    for fields, scored in zip(reply["moves"], analysis.moves[:MAX_DETAILED_MOVES] if details else (), strict=False):
        fields.update(move_fields(scored.move, position))
    if explained is not None and explained is not False:
        move = None if explained is True else legal_move(explained, position.hand, position, position.unseen)
        reply["explain"] = explanation_fields(analysis.explain(move))
    return reply | guess_fields(position)


def _explain(request: Fields, context: Context) -> Fields:
    named = request.pop("move", None), request.pop("against", None)
    position, search = read_request(request, context.defaults)
    moves = [None if text is None else legal_move(text, position.hand, position, position.unseen) for text in named]
    return explanation_fields(context.engine.analyse(position, **search).explain(*moves))


def _moves(request: Fields, context: Context) -> Fields:
    distinct, limit = take_switch(request, "distinct", False), request.pop("limit", None)
    details = take_switch(request, "details", False)
    position, _ = read_request(request, context.defaults)
    most = MAX_DETAILED_MOVES if details else MAX_LISTED_MOVES
    count = most if limit is None else whole_number("limit", as_whole(limit), 1, most)
    if limit is None and not details:
        try:
            moves = position.legal_moves(distinct)  # It counts first, and so refuses billions at once.
        except TooManyMovesError:
            raise _too_many(most) from None
    else:
        moves = list(islice(position.iter_legal_moves(distinct), count + 1))
    if limit is None and len(moves) > most:
        raise _too_many(most)
    reply = {"moves": texts(moves[:count]), "complete": len(moves) <= count, **guess_fields(position)}
    return reply | ({"details": [move_fields(move, position) for move in moves[:count]]} if details else {})


def _too_many(most: int) -> TooManyMovesError:
    return TooManyMovesError(f'there are over {most:,} moves: ask for some with "limit"')


def _check(request: Fields, context: Context) -> Fields:
    text = take(request, "move")
    position, _ = read_request(request, context.defaults)
    try:
        if position.turn != position.seat:
            raise IllegalMoveError(f"it is the turn of seat {position.turn}")
        verdict = {"legal": True, **move_fields(legal_move(text, position.hand, position, position.unseen), position)}
    except IllegalMoveError as error:
        verdict = {"legal": False, "reason": str(error)}
    return verdict | guess_fields(position)


COMMANDS = {
    "best": Command(_best, KEYWORDS | {"level"}),
    "analyse": Command(_analyse, KEYWORDS | {"line", "explain", "details"}),
    "explain": Command(_explain, KEYWORDS | {"move", "against"}),
    "moves": Command(_moves, KEYWORDS | {"distinct", "limit", "details"}),
    "check": Command(_check, KEYWORDS | {"move"}),
}
