# Moves by named cards: the enumerator's captures, spelled out in every choice of suits.
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport free, realloc

from ..base.budget cimport OUT_OF_MEMORY, TOO_MANY_MOVES, Budget, halt
from ..base.counts cimport (
    CHOOSE, KIND_OF_CARD, RANK_BITS, Counts, Mask, count_of, first_nibble, name_cards, occupied, one, to_counts,
)
from ..base.platform cimport count_bits, lowest_bit
from ..game.ruleset cimport RuleSet
from .captures cimport MAX_LISTED, CaptureList, capture_variants, free_captures, list_captures

cdef struct NamedMove:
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


cdef inline Mask first_naming(Counts wanted, Mask table) noexcept nogil:
    cdef Mask taken = 0, suits
    cdef uint64_t ranks = occupied(wanted & RANK_BITS)
    cdef int rank
    while ranks:
        rank = first_nibble(ranks)
        ranks &= ranks - 1
        suits = table & (15 * one(rank))
        for _ in range(count_of(wanted, rank)):
            taken |= suits & -suits
            suits &= suits - 1
    return taken


cdef inline Mask next_naming(Mask taken, Mask table) noexcept nogil:
    """The next choice of suits for the same ranks, like an odometer with a wheel a rank; 0 after the last."""
    cdef Mask wheel, suits, chosen, spare = table & ~taken
    cdef uint64_t ranks = occupied(to_counts(taken) & RANK_BITS) & occupied(to_counts(spare) & RANK_BITS)
    while ranks:
        wheel = 15 * (ranks & -ranks)
        ranks &= ranks - 1
        suits, chosen = table & wheel, taken & wheel
        while True:
            chosen = (chosen - suits) & suits
            if not chosen or count_bits(chosen) == count_bits(taken & wheel):
                break
        if chosen:
            return (taken & ~wheel) | chosen
        taken = (taken & ~wheel) | first_naming(to_counts(taken & wheel), table)
    return 0


cdef inline int64_t count_namings(Counts taken, Counts table) noexcept nogil:
    cdef int64_t count = 1
    cdef uint64_t ranks = occupied(taken)
    while ranks:
        count *= <int>CHOOSE[count_of(table, first_nibble(ranks))][count_of(taken, first_nibble(ranks))]
        ranks &= ranks - 1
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


cdef inline void push_named(NamedMoves* moves, int card, Mask taken) noexcept nogil:
    moves.items[moves.count] = NamedMove(taken, card)
    moves.count += 1


cdef inline bint list_named(
    NamedMoves* moves, const RuleSet* rules, Mask hand, Mask table, int options, Budget* budget
) noexcept nogil:
    """Each card's lay and then its captures, in bit order of the cards. False, with the budget stopped, on failure."""
    cdef Counts ranks = to_counts(table)
    cdef Counts variants[4]
    cdef CaptureList* captures = &moves.captures
    cdef int card, at, variant, lays, kinds_seen = 0, listed_rank = -1
    cdef int64_t count
    cdef Mask taken
    moves.count = 0
    while hand:
        card = lowest_bit(hand)
        hand &= hand - 1
        if options & DISTINCT and (kinds_seen >> KIND_OF_CARD[card]) & 1:
            continue
        kinds_seen |= 1 << KIND_OF_CARD[card]
        if (card >> 2) != listed_rank and not list_captures(captures, rules, card >> 2, ranks, MAX_LISTED, budget):
            halt(budget, TOO_MANY_MOVES)
            return False
        listed_rank = card >> 2
        count = lays = not (options & NO_LAYS or rules.must_capture and captures.count)
        for at in range(1, captures.count + 1):
            if options & DISTINCT:
                count += capture_variants(captures.items[at], ranks, variants)
            else:
                count += count_namings(captures.items[at], ranks)
        if moves.count + count > MAX_LISTED:
            halt(budget, TOO_MANY_MOVES)
            return False
        if options & COUNT_ONLY:
            moves.count += count
            continue
        if not reserve_named(moves, count, budget):
            return False
        if lays:
            push_named(moves, card, 0)
        for at in range(1, captures.count + 1):
            if options & DISTINCT:
                for variant in range(capture_variants(captures.items[at], ranks, variants)):
                    push_named(moves, card, name_cards(variants[variant], table))
                continue
            taken = first_naming(captures.items[at], table)
            while taken:
                push_named(moves, card, taken)
                taken = next_naming(taken, table)
    return True
