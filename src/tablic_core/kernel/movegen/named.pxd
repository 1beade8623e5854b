# Moves by named cards: the enumerator's captures, spelled out in every choice of suits.
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.stdlib cimport free, realloc

from ..base.budget cimport OUT_OF_MEMORY, TOO_MANY_MOVES, Budget, halt
from ..base.counts cimport (
    CHOOSE, KIND_OF_CARD, NIBBLE_LOWS, RANK_BITS, Counts, Mask, count_of, first_nibble, name_cards, occupied, to_counts,
)
from ..base.platform cimport lowest_bit
from ..game.ruleset cimport RuleSet
from .captures cimport (
    FEW_CAPTURES, MAX_LISTED, TOO_MANY, CaptureList, capture_variants, free_captures, list_captures, list_few_captures,
)

cdef extern from * nogil:
    """
    typedef struct { uint64_t taken : 56, card : 8; } tb_named_move;
    static const uint32_t TB_SUBSETS[16][4] = {
        {0, 0, 0, 0}, {0, 0, 0, 0}, {0, 0, 0, 0}, {0, 0x21, 0, 0},
        {0, 0, 0, 0}, {0, 0x41, 0, 0}, {0, 0x42, 0, 0}, {0, 0x421, 0x653, 0},
        {0, 0, 0, 0}, {0, 0x81, 0, 0}, {0, 0x82, 0, 0}, {0, 0x821, 0xA93, 0},
        {0, 0x84, 0, 0}, {0, 0x841, 0xC95, 0}, {0, 0x842, 0xCA6, 0}, {0, 0x8421, 0xCA9653, 0xEDB7}};
    """
    # By a rank's suits and a smaller number: each way to choose that many, one a nibble, the lowest first.
    const uint32_t SUBSETS "TB_SUBSETS" [16][4]

    # One word, since a batch holds millions.
    ctypedef struct NamedMove "tb_named_move":
        Mask taken
        int card

# Starts zeroed, and can be filled again and again.
cdef struct NamedMoves:
    NamedMove* items
    int count
    int capacity
    CaptureList captures

cdef enum:
    DISTINCT = 1  # fold equivalent moves
    NO_LAYS = 2
    COUNT_ONLY = 4


cdef inline void free_named(NamedMoves* moves) noexcept nogil:
    free(moves.items)
    moves.items, moves.capacity = NULL, 0
    free_captures(&moves.captures)


cdef inline uint64_t partly_taken(Counts taken, Counts table) noexcept nogil:
    """The low bit of each rank that leaves a choice of suits."""
    return occupied(taken) & occupied(table - taken)


cdef inline int64_t count_namings(Counts taken, Counts table) noexcept nogil:
    cdef int64_t count = 1
    cdef uint64_t ranks = partly_taken(taken, table)
    while ranks:
        count *= <int>CHOOSE[count_of(table, first_nibble(ranks))][count_of(taken, first_nibble(ranks))]
        ranks &= ranks - 1
    return count


cdef inline int write_namings(NamedMove* out, int card, Counts taken, Counts table, Mask cards) noexcept nogil:
    """Writes all choices of suits, the lowest rank's changing fastest, and returns how many."""
    cdef uint64_t subsets, lowest, ranks = partly_taken(taken, table)
    cdef int at, shift, size, count = 1
    out[0] = NamedMove(cards & (15 * (occupied(taken) ^ ranks)), card)
    while ranks:  # each multiplies the list so far
        shift, size = lowest_bit(ranks), count
        ranks &= ranks - 1
        subsets = SUBSETS[(cards >> shift) & 15][(taken >> shift) & 3]
        lowest = subsets & 15
        while subsets > 15:
            subsets >>= 4
            for at in range(size):
                out[count + at] = NamedMove(out[at].taken | ((subsets & 15) << shift), card)
            count += size
        for at in range(size):
            out[at].taken |= lowest << shift
    return count


cdef inline bint reserve_named(NamedMoves* moves, int64_t more, Budget* budget) noexcept nogil:
    cdef void* block
    if moves.count + more > moves.capacity:
        block = realloc(moves.items, (2 * (moves.count + more) + 16) * sizeof(NamedMove))
        if not block:
            halt(budget, OUT_OF_MEMORY)
            return False
        moves.items, moves.capacity = <NamedMove*>block, 2 * (moves.count + more) + 16
    return True


cdef inline bint add_named(
    NamedMoves* moves, int card, Counts taken, Counts table, Mask cards, int options, Budget* budget
) noexcept nogil:
    """Adds the moves that take these ranks, none for a lay."""
    cdef Counts variants[4]
    cdef int at
    cdef int64_t count = capture_variants(taken, table, variants) if options & DISTINCT else count_namings(taken, table)
    if moves.count + count > MAX_LISTED:
        halt(budget, TOO_MANY_MOVES)
        return False
    if not options & COUNT_ONLY:
        if not reserve_named(moves, count, budget):
            return False
        if options & DISTINCT:
            for at in range(count):
                moves.items[moves.count + at] = NamedMove(name_cards(variants[at], cards), card)
        else:
            write_namings(moves.items + moves.count, card, taken, table, cards)
    moves.count += count
    return True


cdef inline bint list_named(
    NamedMoves* moves, const RuleSet* rules, Mask hand, Mask table, int options, Budget* budget
) noexcept nogil:
    """Each card's lay and then its captures, in bit order of the cards. False, with the budget stopped, on failure."""
    cdef Counts ranks = to_counts(table)
    cdef Counts few[FEW_CAPTURES + 2]
    cdef const Counts* captures = NULL
    cdef int card, at, found = 0, kinds_seen = 0, listed_rank = -1
    # Up to this count there is room for any capture's choices of suits, so they need not be counted first.
    cdef int64_t roomy = -1
    if not options & (DISTINCT | COUNT_ONLY):
        roomy = min(moves.capacity, MAX_LISTED) - count_namings((ranks >> 1) & (3 * NIBBLE_LOWS), ranks)
    moves.count = 0
    while hand:
        card = lowest_bit(hand)
        hand &= hand - 1
        if options & DISTINCT and (kinds_seen >> KIND_OF_CARD[card]) & 1:
            continue
        kinds_seen |= 1 << KIND_OF_CARD[card]
        if (card >> 2) != listed_rank:
            listed_rank = card >> 2
            captures, found = few, list_few_captures(few, rules, listed_rank, ranks & RANK_BITS)
        if found == TOO_MANY:
            if not list_captures(&moves.captures, rules, listed_rank, ranks, MAX_LISTED, budget):
                halt(budget, TOO_MANY_MOVES)
                return False
            captures, found = moves.captures.items + 1, moves.captures.count
        if not (options & NO_LAYS or rules.must_capture and found):
            if not add_named(moves, card, 0, ranks, table, options, budget):
                return False
        for at in range(found):
            if moves.count <= roomy:
                moves.count += write_namings(moves.items + moves.count, card, captures[at], ranks, table)
            elif not add_named(moves, card, captures[at], ranks, table, options, budget):
                return False
    return True
