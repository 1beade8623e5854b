# The two forms of a set of cards.
#
# A Mask names cards: bit 4 * rank + suit.
#
#     bit  51..48  47..44   ...   7..4   3..0
#           K       Q              2      A         each nibble: S H D C
#
# Counts forget the suits that do not matter. They count each rank in the same nibble, and flag the two cards that
# score more than their rank. Those are counted in their rank as well. Counts are joined by + and parted by -.
#
#     bit   56    52    51..48   ...   7..4   3..0
#          10D    2C    kings          twos   aces
#
# A kind is one card up to equivalence: ranks 0 to 12, then 13 for the 2C and 14 for the 10D.
from libc.stdint cimport uint8_t, uint64_t

from .platform cimport count_bits, lowest_bit

ctypedef uint64_t Mask
ctypedef uint64_t Counts

cdef enum:
    ACE = 0
    TWO = 1
    TEN = 9
    JACK = 10
    RANKS = 13
    TWO_OF_CLUBS = 13
    TEN_OF_DIAMONDS = 14
    KINDS = 15
    CARDS = 52

cdef extern from * nogil:
    """
    #include <stdint.h>
    #define TB_ONE(rank) (1ULL << (4 * (rank)))
    static const uint64_t TB_KIND_COUNTS[15] = {
        TB_ONE(0), TB_ONE(1), TB_ONE(2), TB_ONE(3), TB_ONE(4), TB_ONE(5), TB_ONE(6), TB_ONE(7), TB_ONE(8), TB_ONE(9),
        TB_ONE(10), TB_ONE(11), TB_ONE(12), TB_ONE(1) | TB_ONE(13), TB_ONE(9) | TB_ONE(14)};
    static const uint8_t TB_KIND_RANK[15] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 1, 9};
    static const uint8_t TB_KIND_OF_CARD[52] = {
        0, 0, 0, 0, 13, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 7, 7, 7, 7, 8, 8, 8, 8,
        9, 14, 9, 9, 10, 10, 10, 10, 11, 11, 11, 11, 12, 12, 12, 12};
    static const float TB_CHOOSE[5][5] = {{1}, {1, 1}, {1, 2, 1}, {1, 3, 3, 1}, {1, 4, 6, 4, 1}};
    """
    const Counts KIND_COUNTS "TB_KIND_COUNTS" [15]
    const uint8_t KIND_RANK "TB_KIND_RANK" [15]
    const uint8_t KIND_OF_CARD "TB_KIND_OF_CARD" [52]
    const float CHOOSE "TB_CHOOSE" [5][5]
    Counts one "TB_ONE" (int rank)
    const Mask ALL_CARDS "0x000FFFFFFFFFFFFFULL"
    const Mask CARD_2C "(1ULL << 4)"
    const Mask CARD_10D "(1ULL << 37)"
    const Counts RANK_BITS "0x000FFFFFFFFFFFFFULL"
    const Counts FLAG_2C "(1ULL << 52)"
    const Counts FLAG_10D "(1ULL << 56)"
    const Counts WHOLE_DECK "0x0114444444444444ULL"
    const Counts SCORING_NIBBLES "0x0FFFFFF00000000FULL"
    const uint64_t NIBBLE_LOWS "0x1111111111111111ULL"
    const uint64_t NIBBLE_TOPS "0x8888888888888888ULL"
    const uint64_t BYTE_LOWS "0x0101010101010101ULL"


cdef inline int count_of(Counts counts, int rank) noexcept nogil:
    return (counts >> (4 * rank)) & 15


cdef inline int nibble_sum(uint64_t nibbles) noexcept nogil:
    """No count is over 4, so two neighbours add without a carry."""
    return (((nibbles + (nibbles >> 4)) & (15 * BYTE_LOWS)) * BYTE_LOWS) >> 56


cdef inline int size_of(Counts counts) noexcept nogil:
    return nibble_sum(counts & RANK_BITS)


cdef inline bint holds(Counts counts, Counts part) noexcept nogil:
    """A nibble of `part` that is too large borrows that nibble's top bit."""
    return (((counts | NIBBLE_TOPS) - part) & NIBBLE_TOPS) == NIBBLE_TOPS


cdef inline uint64_t occupied(uint64_t nibbles) noexcept nogil:
    """The low bit of every nibble that is not empty."""
    return ((nibbles + 7 * NIBBLE_LOWS) >> 3) & NIBBLE_LOWS


cdef inline int first_nibble(uint64_t nibbles) noexcept nogil:
    return lowest_bit(nibbles) >> 2


cdef inline uint64_t by_kind(Counts counts) noexcept nogil:
    """One count a kind: the 2C and the 10D leave their ranks' nibbles."""
    return counts - ((counts >> 48) & one(TWO)) - ((counts >> 20) & one(TEN))


cdef inline Counts with_specials(Counts ranks, Counts source) noexcept nogil:
    """The cards `ranks` out of `source`, with the 2C and the 10D among them wherever that can be."""
    cdef uint64_t present = occupied(ranks)
    return ranks | (source & (((present & one(TWO)) << 48) | ((present & one(TEN)) << 20)))


cdef inline bint is_part(Counts part, Counts whole) noexcept nogil:
    """Whether `part` can be drawn from `whole`. Taking every two takes the 2C as well."""
    return holds(by_kind(whole), by_kind(part))


cdef inline Counts table_after(Counts table, int kind, Counts taken) noexcept nogil:
    return table - taken if taken else table + KIND_COUNTS[kind]


cdef inline Counts to_counts(Mask cards) noexcept nogil:
    cdef uint64_t pairs = cards - ((cards >> 1) & (5 * NIBBLE_LOWS))
    cdef Counts ranks = (pairs & (3 * NIBBLE_LOWS)) + ((pairs >> 2) & (3 * NIBBLE_LOWS))
    return ranks | ((cards & CARD_2C) << 48) | ((cards & CARD_10D) << 19)


cdef inline Mask card_bit(int card) noexcept nogil:
    return <Mask>1 << card


cdef inline Mask lowest_cards(Mask cards, int count) noexcept nogil:
    cdef Mask rest = cards
    for _ in range(min(count, count_bits(cards))):
        rest &= rest - 1
    return cards ^ rest


cdef inline Mask name_cards(Counts counts, Mask among) noexcept nogil:
    """Cards out of `among` that make up `counts`, with the lowest suits where there is a choice."""
    cdef Mask named = ((counts & FLAG_2C) >> 48) | ((counts & FLAG_10D) >> 19)
    cdef Mask plain = among & ~(CARD_2C | CARD_10D)
    cdef uint64_t left = by_kind(counts) & RANK_BITS
    cdef int rank
    while left:
        rank = first_nibble(left)
        named |= lowest_cards(plain & (15 * one(rank)), count_of(left, rank))
        left &= ~(15 * one(rank))
    return named


cdef inline int spread_kinds(Counts counts, uint8_t* kinds) noexcept nogil:
    """Writes the kind of each card, and returns how many there are."""
    cdef uint64_t left = by_kind(counts)
    cdef int size = 0
    while left:
        kinds[size] = first_nibble(left)
        left -= one(kinds[size])
        size += 1
    return size
