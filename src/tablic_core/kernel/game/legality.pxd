# Whether given cards are a capture, and what clearing the table with them scores. Nothing is listed, so this is
# quick on any table.
from libc.stdint cimport uint8_t
from libc.string cimport memset

from ..base.counts cimport ACE, CARDS, RANK_BITS, RANKS, Counts, count_of
from .ruleset cimport (
    BONUS_IS_SUM, MAX_VALUE, PLIES, GroupSet, RuleSet, face_sum, fitting_groups, played_value, takes_table,
)

cdef struct Grouping:
    int target
    int high_aces
    uint8_t left[MAX_VALUE + 1]  # cards not yet in a group, by value
    uint8_t order[CARDS]  # the values, group after group


cdef inline int find_high_aces(const RuleSet* rules, int rank, Counts taken) noexcept nogil:
    """How many taken aces must count 11 for the sum to be a multiple of the played card, or -1 if none does.

    There is at most one answer: 10, 20, 30 and 40 are no multiples of 11, 12, 13 or 14.
    """
    cdef unsigned int target = played_value(rules, rank), total = face_sum(rules, taken)
    cdef int high, aces = count_of(taken, ACE)
    for high in range(aces + 1 if target > 10 else 1):
        if not rules.mixed_aces and high != aces and (high or rank == ACE):
            continue
        if (total + 10 * high) % target == 0 and (rules.multiple_groups or total + 10 * high == target):
            return high if total else -1
    return -1


cdef inline bint complete_groups(Grouping* grouping, int placed, int missing, int largest) noexcept nogil:
    """Fills the open group, which lacks `missing`, with cards up to `largest`, and then all other groups."""
    cdef int value, smallest = 1
    if missing == 0:
        # Some group holds the largest card left, so it may as well be the next.
        largest = MAX_VALUE
        while largest and not grouping.left[largest]:
            largest -= 1
        if largest == 0:
            return True
        missing, smallest = grouping.target, largest
    elif grouping.left[missing]:
        # In any solution this card can swap places with the several that would fill the gap.
        largest = smallest = missing
    for value in range(min(largest, missing), smallest - 1, -1):
        if grouping.left[value]:
            grouping.left[value] -= 1
            grouping.order[placed] = value
            if complete_groups(grouping, placed + 1, missing - value, value):
                return True
            grouping.left[value] += 1
    return False


cdef inline bint find_grouping(const RuleSet* rules, int rank, Counts taken, Grouping* grouping) noexcept nogil:
    """Splits `taken` into groups for a card that captures by its value."""
    cdef int other
    if taken & RANK_BITS & ~rules.reach[rank]:
        return False
    grouping.high_aces = find_high_aces(rules, rank, taken)
    if grouping.high_aces < 0:
        return False
    grouping.target = played_value(rules, rank)
    memset(grouping.left, 0, sizeof(grouping.left))
    for other in range(RANKS):
        grouping.left[rules.value[other]] += count_of(taken, other)
    grouping.left[1] -= grouping.high_aces
    grouping.left[11] += grouping.high_aces
    return complete_groups(grouping, 0, 0, 0)


cdef inline bint is_capture(const RuleSet* rules, int rank, Counts taken, Counts table) noexcept nogil:
    cdef Grouping grouping
    if takes_table(rules, rank):
        return taken != 0 and taken == table
    return find_grouping(rules, rank, taken, &grouping)


cdef inline bint may_clear(const RuleSet* rules, int rank, Counts table) noexcept nogil:
    """A test without branches that most tables fail: is every card within reach, and could the sum fit?"""
    cdef int ranks = rules.dividing_ranks[face_sum(rules, table)][count_of(table, ACE)]
    return ((table & RANK_BITS & ~rules.reach[rank]) == 0) & (ranks >> rank)


cdef inline int clearing_bonus_for(const RuleSet* rules, int rank, Counts table) noexcept nogil:
    """What `rank` earns for a legal capture of the whole table."""
    if takes_table(rules, rank):
        return 0
    if rules.clearing_bonus != BONUS_IS_SUM:
        return rules.clearing_bonus
    return played_value(rules, rank) + face_sum(rules, table) + 10 * find_high_aces(rules, rank, table)


cdef inline int move_bonus(const RuleSet* rules, int rank, Counts taken, Counts table, int ply) noexcept nogil:
    if taken != table or taken == 0 or (ply == PLIES - 1 and not rules.last_card_bonus):
        return 0
    return clearing_bonus_for(rules, rank, table)


cdef inline bint can_capture(const RuleSet* rules, int rank, Counts table) noexcept nogil:
    cdef GroupSet groups = fitting_groups(&rules.groups[rank], table)
    return table != 0 if takes_table(rules, rank) else (groups.low | groups.high) != 0
