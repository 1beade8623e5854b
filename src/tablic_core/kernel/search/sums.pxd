# A rough view of the captures that a table offers, in one word. It serves only to order moves.
#
# Bit 16 * p + s is set if some of the cards add up to s and hold p points. A hand's values are set in all four lanes.
from libc.stdint cimport uint64_t

from ..base.counts cimport ACE, KIND_COUNTS, KIND_RANK, Counts, by_kind, first_nibble, one
from ..base.platform cimport highest_bit
from ..game.ruleset cimport RuleSet, played_value, points_of

ctypedef uint64_t Sums

cdef extern from * nogil:
    const Sums LANES "0x0001000100010001ULL"
    const Sums SCORING_VALUES "0x7C007C007C007C00ULL"  # 10 and above


cdef inline Sums value_bits(const RuleSet* rules, int rank) noexcept nogil:
    return LANES << played_value(rules, rank)


cdef inline Sums raised(Sums sums, int value, int points) noexcept nogil:
    return (sums & ((LANES << (15 - value)) - LANES)) << (value + 16 * points)


cdef inline Sums with_card(const RuleSet* rules, Sums sums, int rank, int points) noexcept nogil:
    return sums | raised(sums, rules.value[rank], points) | (raised(sums, 11, points) if rank == ACE else 0)


cdef inline Sums sums_of(const RuleSet* rules, Counts table) noexcept nogil:
    cdef Sums sums = 1
    cdef uint64_t kinds = by_kind(table)
    cdef int kind
    while kinds:
        kind = first_nibble(kinds)
        kinds -= one(kind)
        sums = with_card(rules, sums, KIND_RANK[kind], points_of(rules, KIND_COUNTS[kind]))
    return sums


cdef inline int richness(Sums sums, Sums values) noexcept nogil:
    """One more than the points of a hand's richest capture of one group, or 0 if it has none."""
    cdef Sums captures = sums & values
    captures |= (captures & SCORING_VALUES) << 16
    return (captures != 0) + (highest_bit(captures | 1) >> 4)
