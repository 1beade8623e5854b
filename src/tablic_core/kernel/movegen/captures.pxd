# The capture enumerator, on rank counts. A take is the ranks that a capture removes from the table.
from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport free, realloc
from libc.string cimport memset

from ..base.budget cimport OUT_OF_MEMORY, Budget, halt, watch_clock
from ..base.counts cimport ACE, FLAG_10D, FLAG_2C, JACK, RANK_BITS, Pile, count_of, holds, is_part, one, with_specials
from ..base.platform cimport lowest_bit
from ..base.rng cimport GOLDEN
from ..game.ruleset cimport GroupIndex, GroupSet, RuleSet, fitting_groups, takes_table

cdef enum:
    MAX_LISTED = 1000000
    FEW_TAKES = 48
    TOO_MANY = -1

# A set of takes that keeps their order. It starts zeroed and grows as needed.
cdef struct TakeList:
    Pile* items  # items[0] is the empty take, and the captures are items[1] to items[count]
    uint32_t* slots  # open addressing: places in `items`, 0 for none
    int count
    int slot_bits  # in use now
    int allocated_bits


cdef inline void free_takes(TakeList* takes) noexcept nogil:
    free(takes.items)
    free(takes.slots)
    memset(takes, 0, sizeof(TakeList))


cdef inline uint32_t* slot_for(TakeList* takes, Pile take) noexcept nogil:
    cdef uint32_t at = take * GOLDEN >> 64 - takes.slot_bits
    while takes.slots[at] and takes.items[takes.slots[at]] != take:
        at = at + 1 & (1 << takes.slot_bits) - 1
    return &takes.slots[at]


cdef inline bint resize_takes(TakeList* takes, int bits) noexcept nogil:
    cdef void* block
    cdef int at
    if bits > takes.allocated_bits:
        block = realloc(takes.items, (sizeof(Pile) << bits - 2) + sizeof(Pile))
        if not block:
            return False
        takes.items = <Pile*>block
        block = realloc(takes.slots, sizeof(uint32_t) << bits)
        if not block:
            return False
        takes.slots = <uint32_t*>block
        takes.allocated_bits = bits
    takes.slot_bits = bits
    takes.items[0] = 0
    memset(takes.slots, 0, sizeof(uint32_t) << bits)
    for at in range(1, takes.count + 1):
        slot_for(takes, takes.items[at])[0] = at
    return True


cdef inline bint add_take(TakeList* takes, Pile take, int limit, Budget* budget) noexcept nogil:
    """Adds `take` unless it is there. False if it would be one too many."""
    cdef uint32_t* slot = slot_for(takes, take)
    if slot[0]:
        return True
    if takes.count == limit:
        return False
    takes.count += 1
    takes.items[takes.count] = take
    slot[0] = takes.count
    if takes.count == 1 << takes.slot_bits - 2 and not resize_takes(takes, takes.slot_bits + 2):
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


cdef inline bint list_takes(
    TakeList* takes, const RuleSet* rules, int rank, Pile table, int limit, Budget* budget
) noexcept nogil:
    """Lists every take of `rank` once. False if there are over `limit` or the budget stopped it.

    Group after group is added to each union found so far that leaves room for it, the new ones included. So the
    work grows with the answer, not with the subsets of the table.
    """
    cdef const GroupIndex* index = &rules.groups[rank]
    cdef GroupSet groups = fitting_groups(index, table)
    cdef Pile group, room
    cdef int number, at, jacks, found, low_ace_end = 0
    table &= RANK_BITS
    takes.count = 0
    if not resize_takes(takes, 7):
        halt(budget, OUT_OF_MEMORY)
        return False
    if takes_table(rules, rank):
        return table == 0 or add_take(takes, table, limit, budget)

    while groups.low | groups.high:
        number = pop_group(&groups)
        group = index.group[number]
        room = table - group
        if number >= index.first_high and not rules.mixed_aces and not low_ace_end:
            low_ace_end = takes.count + 1
        at = 0
        while at <= (takes.count if rules.multiple_groups else 0):
            if holds(room, takes.items[at]) and not (at < low_ace_end and count_of(takes.items[at], ACE)):
                if not add_take(takes, takes.items[at] + group, limit, budget):
                    return False
            at += 1
            if at & 1023 == 0 and watch_clock(budget):
                return False

    found = takes.count
    for jacks in range(1, count_of(table & rules.free_jacks, JACK) + 1):
        for at in range(1, found + 1):
            if not add_take(takes, takes.items[at] + jacks * one(JACK), limit, budget):
                return False
    return True


cdef inline int list_few_takes(Pile* items, const RuleSet* rules, int rank, Pile table) noexcept nogil:
    """The list of `list_takes` in the same order, for the usual case, or TOO_MANY. `items` has room for FEW_TAKES + 2.

    A word of hash bits stands in for the set, and the list is searched only when a bit is already taken.
    """
    cdef const GroupIndex* index = &rules.groups[rank]
    cdef GroupSet groups = fitting_groups(index, table)
    cdef Pile group, room, take, barred = 0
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
        at, take, fits = 0, group, 1
        while True:
            bit = fits << (take * GOLDEN >> 58)
            if seen & bit:
                for other in range(count):
                    fits &= items[other] != take
            items[count], seen = take, seen | bit
            count += fits
            if at == count or count > FEW_TAKES:
                break
            fits = holds(room, items[at]) & (items[at] & barred * (at < low_ace_end) == 0)
            take = items[at] + group
            at += 1
        if count > FEW_TAKES:
            return TOO_MANY
    return count


cdef inline int take_variants(Pile take, Pile table, Pile* variants) noexcept nogil:
    """Writes the up to four distinct captures of the ranks `take`: with and without the 2C and the 10D."""
    cdef Pile banked = with_specials(take, table)
    cdef Pile flags = banked & (FLAG_2C | FLAG_10D), left_behind = 0
    cdef int count = 0
    while True:
        if is_part(banked - left_behind, table):
            variants[count] = banked - left_behind
            count += 1
        left_behind = left_behind - flags & flags
        if not left_behind:
            return count
