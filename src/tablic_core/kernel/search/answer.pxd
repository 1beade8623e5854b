# What a search or a solve finds.
from libc.stdint cimport int64_t

from ..base.budget cimport Stop
from ..base.tally cimport Tally
from ..game.ruleset cimport PLIES
from ..movegen.worker cimport Play

cdef enum Method:
    ROLLOUTS
    MINIMAX
    EXPECTIMAX
    EXACT

cdef struct ScoredPlay:
    Play play
    int place  # in the list before it is sorted again, which settles ties
    double value  # in points
    double error
    double chance
    double merit  # what the moves are ordered by
    bint exact
    bint bound  # a solve showed only that the move is worth no more

# Told of the best move so far. Returns -1 with an exception set in the calling thread.
ctypedef int (*Progress)(void* context, const ScoredPlay* best) noexcept nogil

# Told of the bounds on a solve's value. Returns -1 with an exception set in the calling thread.
ctypedef int (*Report)(void* context, int lower, int upper, int moves_left, int64_t nodes) noexcept nogil

cdef enum Phase:
    EVALUATING
    READING
    SAMPLING
    SOLVING
    PHASES

cdef struct Stats:
    Tally tally  # of all threads
    int64_t worlds
    int64_t booked  # the nodes that are in the next two
    int64_t by_phase[<int>PHASES]
    int64_t by_depth[PLIES + 1]

# Starts zeroed. The owner frees `plays`.
cdef struct Answer:
    ScoredPlay* plays  # best first
    int count
    int64_t nodes
    int depth
    Method method
    Stop stop
    Stats stats
