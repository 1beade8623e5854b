# What the finished rounds, which show every hand, tell of how a seat plays. These are plain counts and assume no
# family of styles: the reader learns what they mean.
from libc.stdint cimport int8_t, uint8_t, uint16_t

from ..base.counts cimport KIND_RANK, Counts, table_after
from ..base.platform cimport lowest_bit
from ..movegen.best_captures cimport best_captures_on, gain_of
from ..movegen.moves cimport capture_worth
from ..movegen.worker cimport BestCaptures, Play, Worker

cdef struct Habits:
    int8_t haste[13]  # how often a rank was laid before another in the hand, less how often after one
    uint8_t chances  # turns with a choice of cards and a capture to make
    uint8_t passes  # of those, the ones with a lay
    uint8_t misses  # and the ones with a poorer capture


cdef inline void note_habits(Worker* worker, Habits* habits, const Play* plays, Counts table, int count) noexcept nogil:
    """Adds a round of `count` plays that began on `table`. `habits` has one for each seat."""
    cdef int at, later, rank, richest, players = worker.rules.players
    cdef uint16_t held
    cdef const BestCaptures* bests
    cdef Habits* habit
    cdef Play play
    for at in range(count - players):
        play, habit, bests = plays[at], &habits[at % players], best_captures_on(worker, table, False)
        held, richest = 0, 0
        for later from at <= later < count by players:
            held |= 1 << KIND_RANK[plays[later].kind]
            richest = max(richest, gain_of(bests.worth[plays[later].kind]))
        habit.chances += richest > 0
        if play.taken:
            habit.misses += gain_of(capture_worth(worker.rules, play.kind, play.taken, table)) < richest
        else:
            habit.passes += richest > 0
            rank = KIND_RANK[play.kind]
            held &= ~(1 << rank)
            while held:
                habit.haste[rank] += 1
                habit.haste[lowest_bit(held)] -= 1
                held &= held - 1
        table = table_after(table, play.kind, play.taken)
