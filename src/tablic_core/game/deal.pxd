from libc.stdint cimport uint8_t, uint64_t

from ..kernel.base.counts cimport CARDS, Mask
from ..kernel.game.board cimport Board, History
from ..rules.compiled cimport CompiledRules


cdef class Deal:
    cdef readonly CompiledRules rules
    cdef Board board
    cdef Board start  # at ply 0, unless the deal began in the middle
    cdef uint8_t cards[CARDS]  # in the order of from_deck; for a deal that began in the middle, the stock at least
    cdef History moves  # by ply
    cdef Mask buried_jacks
    cdef bint knows_piles
    cdef bint knows_played
    cdef object origin  # the Position and seed that it was sampled from, if it began in the middle

    cdef void begin(self, CompiledRules rules) noexcept
    cdef int play_named(self, int card, Mask taken) except -1


cdef Deal as_deal(object deal)

# The deal whose deck is shuffled by generator number `index` of `seed`.
cdef Deal fresh_deal(CompiledRules rules, uint64_t seed, uint64_t index)
