"""Lets a Python test call each function of api.pxd."""

from libc.stdint cimport uint64_t

cimport tablic_core.api as tb

import tablic


cdef object named(tb.Move move):
    return tablic.Move.from_masks(move.card, move.taken)


def facts(tb.Game game):
    sides = range(game.rules.sides)
    return {
        "turn": tb.turn(game),
        "ply": tb.ply(game),
        "is_over": tb.is_over(game),
        "hands": tuple([tablic.from_mask(tb.hand(game, seat)) for seat in range(tb.players(game))]),
        "table": tablic.from_mask(tb.table(game)),
        "scores": tuple([tb.score(game, side) for side in sides]),
        "captured": tuple([tb.captured(game, side) for side in sides]),
    }


def side_of(tb.Game game, int seat):
    return tb.side_of(game, seat)


def count_moves(tb.Game game, bint distinct):
    return tb.count_moves(game, distinct)


def list_moves(tb.Game game, bint distinct, int capacity=4096):
    cdef tb.Move moves[4096]
    cdef int count
    with nogil:
        count = tb.list_moves(game, moves, capacity, distinct)
    return [named(moves[at]) for at in range(count)]


def play(tb.Game game, int card, uint64_t taken):
    with nogil:
        tb.play(game, tb.Move(taken, card))


def undo(tb.Game game):
    tb.undo(game)


def redeal(tb.Game game, uint64_t seed):
    tb.redeal(game, seed)


def copy(tb.Game target, tb.Game source):
    tb.copy(target, source)


def sample(tb.Game target, tb.Game source, uint64_t seed):
    tb.sample(target, source, seed)


def search(tb.Searcher searcher, tb.Game game, uint64_t seed, double seconds=0, long long nodes=0, int depth=0):
    cdef tb.Result found
    with nogil:
        tb.search(searcher, game, tb.Limits(seconds, nodes, depth), seed, &found)
    return named(found.best), found.value, found.error, found.exact, found.nodes


cdef int weigh(void* context, const tb.Candidate* rows, int count, double* values) except -1 nogil:
    cdef int at
    if context:
        with gil:
            raise ZeroDivisionError
    for at in range(count):
        values[at] = rows[at].lead + rows[at].points + rows[at].card_lead / 4.0 - rows[at].card / 64.0 + rows[at].seat
    return 0


def set_judges(tb.Searcher searcher, bint evaluator, bint opponent, bint failing=False):
    cdef tb.Judge none = NULL, judge = weigh
    tb.set_judges(searcher, judge if evaluator else none, judge if opponent else none, <void*><size_t>failing)
