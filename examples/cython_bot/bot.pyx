"""A bot in Cython, and a loop that plays it against the engine without the GIL."""

from libc.stdint cimport uint64_t
from libc.stdlib cimport free, malloc

cimport tablic_core.api as tb

import tablic


cdef int choose(tb.Game game, tb.Move* best) except -1 nogil:
    """Tries each move, and picks the one that leaves its side the most points and then the most cards."""
    cdef int at, worth, best_worth = -1, side = tb.side_of(game, tb.turn(game)), count = tb.count_moves(game, True)
    cdef tb.Move* moves = <tb.Move*>malloc(count * sizeof(tb.Move))
    try:
        for at in range(tb.list_moves(game, moves, count, True)):
            tb.play(game, moves[at])
            worth = 100 * tb.score(game, side) + tb.captured(game, side)
            tb.undo(game)
            if worth > best_worth:
                best_worth, best[0] = worth, moves[at]
    finally:
        free(moves)
    return 0


cdef int count_haul(void* context, const tb.Candidate* rows, int count, double* values) except -1 nogil:
    """An evaluator for the engine's own search: the lead after the move, and a little for each card of lead."""
    cdef int at
    for at in range(count):
        values[at] = rows[at].lead + rows[at].points + 0.2 * rows[at].card_lead
    return 0


def steered_move(deal, nodes=2000):
    """The move of a search that takes `count_haul` for its evaluator, and for how the others choose."""
    cdef tb.Searcher searcher = tb.Searcher(deal.rules)
    cdef tb.Result found
    tb.set_judges(searcher, count_haul, count_haul, NULL)
    tb.search(searcher, tb.Game(deal), tb.Limits(seconds=0, nodes=nodes, depth=0), 0, &found)
    return tablic.Move.from_masks(found.best.card, found.best.taken)


def duel(uint64_t deals, nodes=2000):
    """The points of the bot, which leads every deal, and those of the engine."""
    cdef tb.Game game = tb.Game(tablic.Deal.new("tablic"))
    cdef tb.Searcher searcher = tb.Searcher("tablic")
    cdef tb.Limits limits = tb.Limits(seconds=0, nodes=nodes, depth=0)
    cdef tb.Result found
    cdef uint64_t seed, own = 0, engine = 0
    with nogil:
        for seed in range(deals):
            tb.redeal(game, seed)
            while not tb.is_over(game):
                if tb.turn(game) == 0:
                    choose(game, &found.best)
                else:
                    tb.search(searcher, game, limits, seed, &found)
                tb.play(game, found.best)
            own += tb.score(game, 0)
            engine += tb.score(game, 1)
    return own, engine
