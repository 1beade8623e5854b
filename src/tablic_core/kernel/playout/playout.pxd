# A deal as a policy plays it out.
from libc.stdint cimport uint8_t

from ..base.counts cimport Counts
from ..base.rng cimport Rng
from ..game.ruleset cimport PLIES, RuleSet
from ..game.state cimport Score

cdef enum Policy:
    GREEDY
    RANDOM
    LEARNED

cdef enum:
    LANES = 64  # deals played side by side, so that one's wait for memory is another's turn

# A deal with every card's place fixed.
cdef struct Playout:
    Counts table
    Rng rng
    Score score
    # The hands, round after round and seat after seat, as a deck lists them. Played cards leave a hand's end.
    uint8_t kinds[PLIES]


cdef inline uint8_t* hand_in(const RuleSet* rules, Playout* playout, int ply, int seat) noexcept nogil:
    cdef int start = rules.round_start[ply]
    return &playout.kinds[start + seat * rules.held[start][seat]]
