# The capture enumerator, on counts: here a capture is the ranks that it removes from the table.
from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport free, realloc
from libc.string cimport memset

from ..base.budget cimport OUT_OF_MEMORY, Budget, halt, watch_clock
from ..base.counts cimport ACE, FLAG_2C, FLAG_10D, JACK, RANK_BITS, Counts, count_of, holds, is_part, one, with_specials
from ..base.platform cimport lowest_bit
from ..base.rng cimport GOLDEN
from ..game.ruleset cimport GroupIndex, GroupSet, RuleSet, fitting_groups, takes_table

cdef enum:
    MAX_LISTED = 1000000
    FEW_CAPTURES = 48
    TOO_MANY = -1

# A set of captures that keeps their order. It starts zeroed and grows as needed.
cdef struct CaptureList:
    Counts* items  # items[0] is empty, and the captures are items[1] to items[count]
    uint32_t* slots  # open addressing: places in `items`, 0 for none
    int count
    int slot_bits  # in use now
    int allocated_bits


cdef inline void free_captures(CaptureList* captures) noexcept nogil:
    free(captures.items)
    free(captures.slots)
    memset(captures, 0, sizeof(CaptureList))


cdef inline uint32_t* slot_for(CaptureList* captures, Counts taken) noexcept nogil:
    cdef uint32_t at = (taken * GOLDEN) >> (64 - captures.slot_bits)
    while captures.slots[at] and captures.items[captures.slots[at]] != taken:
        at = (at + 1) & ((1 << captures.slot_bits) - 1)
    return &captures.slots[at]


cdef inline bint resize_captures(CaptureList* captures, int bits) noexcept nogil:
    cdef void* block
    cdef int at
    if bits > captures.allocated_bits:
        block = realloc(captures.items, (sizeof(Counts) << (bits - 2)) + sizeof(Counts))
        if not block:
            return False
        captures.items = <Counts*>block
        block = realloc(captures.slots, sizeof(uint32_t) << bits)
        if not block:
            return False
        captures.slots = <uint32_t*>block
        captures.allocated_bits = bits
    captures.slot_bits = bits
    captures.items[0] = 0
    memset(captures.slots, 0, sizeof(uint32_t) << bits)
    for at in range(1, captures.count + 1):
        slot_for(captures, captures.items[at])[0] = at
    return True


cdef inline bint add_capture(CaptureList* captures, Counts taken, int limit, Budget* budget) noexcept nogil:
    """Adds `taken` unless it is there. False if it would be one too many."""
    cdef uint32_t* slot = slot_for(captures, taken)
    if slot[0]:
        return True
    if captures.count == limit:
        return False
    captures.count += 1
    captures.items[captures.count] = taken
    slot[0] = captures.count
    if captures.count == (1 << (captures.slot_bits - 2)) and not resize_captures(captures, captures.slot_bits + 2):
        halt(budget, OUT_OF_MEMORY)
        return False
    return True


cdef inline int pop_group(GroupSet* groups) noexcept nogil:
    """Removes the first of at least one group, and returns its number."""
    cdef uint64_t word = groups.low
    if word:
        groups.low &= word - 1
        return lowest_bit(word)
    word = groups.high
    groups.high &= word - 1
    return 64 + lowest_bit(word)


cdef inline bint list_captures(
    CaptureList* captures, const RuleSet* rules, int rank, Counts table, int limit, Budget* budget
) noexcept nogil:
    """Lists every capture of `rank` once. False if there are over `limit` or the budget stopped it.

    Group after group is added to each union found so far that leaves room for it, the new ones included. So the
    work grows with the answer, not with the subsets of the table.
    """
    cdef const GroupIndex* index = &rules.groups[rank]
    cdef GroupSet groups = fitting_groups(index, table)
    cdef Counts group, room
    cdef int number, at, jacks, found, low_ace_end = 0
    table &= RANK_BITS
    captures.count = 0
    if not resize_captures(captures, 7):
        halt(budget, OUT_OF_MEMORY)
        return False
    if takes_table(rules, rank):
        return table == 0 or add_capture(captures, table, limit, budget)

    while groups.low | groups.high:
        number = pop_group(&groups)
        group = index.group[number]
        room = table - group
        if number >= index.first_high and not rules.mixed_aces and not low_ace_end:
            low_ace_end = captures.count + 1
        at = 0
        while at <= (captures.count if rules.multiple_groups else 0):
            if holds(room, captures.items[at]) and not (at < low_ace_end and count_of(captures.items[at], ACE)):
                if not add_capture(captures, captures.items[at] + group, limit, budget):
                    return False
            at += 1
            if (at & 1023) == 0 and watch_clock(budget):
                return False

    found = captures.count
    for jacks in range(1, count_of(table & rules.free_jacks, JACK) + 1):
        for at in range(1, found + 1):
            if not add_capture(captures, captures.items[at] + jacks * one(JACK), limit, budget):
                return False
    return True


cdef inline int list_few_captures(Counts* items, const RuleSet* rules, int rank, Counts table) noexcept nogil:
    """As `list_captures` for the usual case, or TOO_MANY. `items` has room for FEW_CAPTURES + 2.

    A word of hash bits stands in for the set, and the list is searched only when a bit is already taken.
    """
    cdef const GroupIndex* index = &rules.groups[rank]
    cdef GroupSet groups = fitting_groups(index, table)
    cdef Counts group, room, taken, barred = 0
    cdef uint64_t bit, fits, seen = 0
    cdef int number, at, other, count = 0, low_ace_end = 0
    if takes_table(rules, rank) or (table & rules.free_jacks or not rules.multiple_groups) and groups.low | groups.high:
        return TOO_MANY
    while groups.low | groups.high:
        number = pop_group(&groups)
        group = index.group[number]
        room = table - group
        if number >= index.first_high and not rules.mixed_aces and not barred:
            low_ace_end, barred = count, 15
        at, taken, fits = 0, group, 1
        while True:
            bit = fits << ((taken * GOLDEN) >> 58)
            if seen & bit:
                for other in range(count):
                    fits &= items[other] != taken
            items[count], seen = taken, seen | bit
            count += fits
            if at == count or count > FEW_CAPTURES:
                break
            fits = holds(room, items[at]) & ((items[at] & (barred * (at < low_ace_end))) == 0)
            taken = items[at] + group
            at += 1
        if count > FEW_CAPTURES:
            return TOO_MANY
    return count


cdef inline int capture_variants(Counts taken, Counts table, Counts* variants) noexcept nogil:
    """Writes the up to four distinct captures of the ranks `taken`: with and without the 2C and the 10D."""
    cdef Counts banked = with_specials(taken, table)
    cdef Counts flags = banked & (FLAG_2C | FLAG_10D), left_behind = 0
    cdef int count = 0
    while True:
        if is_part(banked - left_behind, table):
            variants[count] = banked - left_behind
            count += 1
        left_behind = (left_behind - flags) & flags
        if not left_behind:
            return count
