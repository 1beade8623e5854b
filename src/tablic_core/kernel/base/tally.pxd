# What one thread counts for `Analysis.stats`. It always counts: an increment costs less than asking whether to.
from libc.stdint cimport int64_t

from .counts cimport CARDS

cdef struct Tally:
    int64_t probes  # of a transposition table
    int64_t hits  # those that settled their position
    int64_t cutoffs
    int64_t first_move_cutoffs
    int64_t nodes_at[CARDS]  # by ply, in alpha-beta


cdef inline void count_cutoff(Tally* tally, bint by_first_move) noexcept nogil:
    tally.cutoffs += 1
    tally.first_move_cutoffs += by_first_move


cdef inline void add_tally(Tally* total, const Tally* part) noexcept nogil:
    cdef int ply
    total.probes += part.probes
    total.hits += part.hits
    total.cutoffs += part.cutoffs
    total.first_move_cutoffs += part.first_move_cutoffs
    for ply in range(CARDS):
        total.nodes_at[ply] += part.nodes_at[ply]
