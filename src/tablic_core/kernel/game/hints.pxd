# What a caller in Python or Cython can tell a search, beyond its options.
from libc.stdint cimport int32_t, uint64_t

from ..base.counts cimport RANKS
from .ruleset cimport MAX_SEATS

# As in api.pxd, and as `CANDIDATE` in search/steering.pyx.
cdef struct Candidate:
    uint64_t taken
    uint64_t hand
    uint64_t table
    uint64_t unseen
    int32_t card
    int32_t points
    int32_t seat
    int32_t ply
    int32_t lead
    int32_t card_lead

# Returns -1 with an exception set in the calling thread, which the caller of the search raises.
ctypedef int (*JudgeFunction)(void* context, const Candidate* rows, int count, double* values) noexcept nogil

cdef struct Judge:
    JudgeFunction function
    void* context

cdef struct GivenBeliefs:
    float chance[MAX_SEATS][RANKS]  # negative where none is given
    bint any[MAX_SEATS]
