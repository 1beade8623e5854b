from libc.stdint cimport uint64_t

from ..kernel.base.counts cimport Mask
from ..kernel.game.course cimport Course
from ..rules.compiled cimport CompiledRules


cdef class Deal:
    cdef readonly CompiledRules rules
    cdef Course course
    cdef object origin  # the Position and seed that it was sampled from, if it began in the middle

    cdef Mask movers_hand(self) noexcept
    cdef int play_named(self, int card, Mask taken) except -1


cdef Deal as_deal(object deal)

# The deal whose deck is shuffled by generator number `index` of `seed`.
cdef Deal fresh_deal(CompiledRules rules, uint64_t seed, uint64_t index)
