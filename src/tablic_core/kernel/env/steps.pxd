# Moves as steps out of a small fixed set of actions, for learners and game frameworks.
#
# A lay is one step. A capture is its card, then the table cards from the highest rank down, then FINISH, so each
# distinct move has one sequence. Nothing is listed: a step is offered if groups can still be found for all cards taken
# so far, which is quick on any table.
from libc.stdint cimport uint64_t

from ..base.counts cimport (
    ACE, KIND_COUNTS, KIND_RANK, KINDS, NIBBLE_TOPS, RANK_BITS, Counts, Mask, by_kind, count_of, first_nibble, holds,
    name_cards, occupied, one, size_of, with_specials,
)
from ..base.platform cimport highest_bit, lowest_bit
from ..game.legality cimport can_capture
from ..game.ruleset cimport GroupIndex, GroupSet, RuleSet, fitting_groups, takes_table
from ..movegen.captures cimport pop_group

cdef enum:
    LAY = 0
    CAPTURE = 15
    TAKE = 30
    FINISH = 45
    ACTIONS = 46
    NO_CARD = -1
    MAX_STEPS_PER_DEAL = 100  # one for each move, and at most one more for each card captured

ctypedef uint64_t Actions  # a bit for each

# A move in the making.
cdef struct Draft:
    Actions allowed
    Counts taken
    Counts within_reach  # the table cards that may still be added
    int kind  # or NO_CARD


cdef inline Actions action_bit(int action) noexcept nogil:
    return <Actions>1 << action


cdef inline Counts lacking(Counts needed, Counts group) noexcept nogil:
    """What `needed` has beyond `group`, rank by rank."""
    cdef uint64_t difference = (needed | NIBBLE_TOPS) - group
    cdef uint64_t enough = difference & NIBBLE_TOPS
    return difference & (enough - (enough >> 3))


cdef inline bint covers(const GroupIndex* index, Counts needed, Counts cards, GroupSet usable) noexcept nogil:
    """Whether disjoint groups out of `cards` hold all of `needed`. No spare card outranks a needed one."""
    cdef GroupSet trying, fitting = fitting_groups(index, cards)
    cdef Counts group, rest
    cdef int number, rank = highest_bit(needed) >> 2
    trying.low = fitting.low & usable.low & index.with_rank[rank].low
    trying.high = fitting.high & usable.high & index.with_rank[rank].high
    while trying.low | trying.high:
        number = pop_group(&trying)
        group = index.group[number]
        rest = lacking(needed, group)
        if not rest or covers(index, rest, cards - group, usable):
            return True
        if number < index.first_high and size_of(group) <= 2:
            # In any solution this one partner could swap places with the several cards that stand in for it.
            return False
        # No solution has this group, so the branches that follow need not try it.
        usable.low &= trying.low | ~index.with_rank[rank].low
        usable.high &= trying.high | ~index.with_rank[rank].high
    return False


cdef inline GroupSet all_but(GroupSet groups) noexcept nogil:
    return GroupSet(~groups.low, ~groups.high)


cdef inline bint can_finish(const RuleSet* rules, int rank, Counts taken, Counts spare) noexcept nogil:
    """Whether `taken` is a capture once some of `spare`, or none, are added."""
    cdef const GroupIndex* index = &rules.groups[rank]
    cdef Counts cards = (taken + spare) & RANK_BITS, needed = taken & RANK_BITS & ~rules.free_jacks
    cdef GroupSet groups
    if not needed:
        return can_capture(rules, rank, cards)
    if not rules.multiple_groups:
        groups = fitting_groups(index, cards)
        while groups.low | groups.high:
            if holds(index.group[pop_group(&groups)], needed):
                return True
        return False
    if rules.mixed_aces or not count_of(cards, ACE):
        return covers(index, needed, cards, all_but(GroupSet(0, 0)))
    return (
        covers(index, needed, cards, all_but(index.with_high_ace))
        or covers(index, needed, cards, all_but(index.with_low_ace))
    )


cdef inline Counts reach_after(Counts within_reach, int kind) noexcept nogil:
    """The cards that come after one of `kind`: its plain twins, and the lower ranks."""
    cdef int rank = KIND_RANK[kind]
    cdef Counts rest = within_reach - KIND_COUNTS[kind]
    cdef Counts passed = with_specials(one(rank), rest)
    if passed != one(rank):
        rest -= passed
    return with_specials(rest & (one(rank + 1) - 1), rest)


cdef inline Actions ways_on(const RuleSet* rules, const Draft* draft) noexcept nogil:
    cdef uint64_t kinds = occupied(by_kind(draft.within_reach))
    cdef int kind, rank = KIND_RANK[draft.kind]
    cdef Actions allowed = action_bit(FINISH) if draft.taken and can_finish(rules, rank, draft.taken, 0) else 0
    while kinds:
        kind = first_nibble(kinds)
        kinds &= kinds - 1
        if can_finish(rules, rank, draft.taken + KIND_COUNTS[kind], reach_after(draft.within_reach, kind)):
            allowed |= action_bit(TAKE + kind)
    return allowed


cdef inline Draft open_draft(const RuleSet* rules, Counts hand, Counts table) noexcept nogil:
    cdef uint64_t kinds = occupied(by_kind(hand))
    cdef Actions held = 0, capturing = 0
    cdef int kind
    while kinds:
        kind = first_nibble(kinds)
        kinds &= kinds - 1
        held |= action_bit(kind)
        capturing |= <Actions>can_capture(rules, KIND_RANK[kind], table) << kind
    return Draft(((held & ~capturing if rules.must_capture else held) << LAY) | (capturing << CAPTURE), 0, 0, NO_CARD)


cdef inline bint allows(const Draft* draft, long long action) noexcept nogil:
    return 0 <= action < ACTIONS and (draft.allowed >> action) & 1


cdef inline bint take_step(const RuleSet* rules, Draft* draft, int action, Counts table) noexcept nogil:
    """Makes an allowed step, and all that follow without a choice. True once the move is whole."""
    if action < TAKE:
        draft.kind = action % KINDS
        if action < CAPTURE or takes_table(rules, KIND_RANK[draft.kind]):
            draft.taken, draft.allowed = 0 if action < CAPTURE else table, 0
            return True
        draft.within_reach = with_specials(table & rules.reach[KIND_RANK[draft.kind]], table)
    while action != FINISH:
        if action >= TAKE:
            draft.taken += KIND_COUNTS[action - TAKE]
            draft.within_reach = reach_after(draft.within_reach, action - TAKE)
        draft.allowed = ways_on(rules, draft)
        if draft.allowed & (draft.allowed - 1):
            return False
        action = lowest_bit(draft.allowed)
    draft.allowed = 0
    return True


cdef inline int step_towards(const Draft* draft, int kind, Counts taken) noexcept nogil:
    """The next step of a legal move that agrees with the draft so far."""
    cdef Counts rest = taken - draft.taken, highest
    cdef int rank
    if draft.kind == NO_CARD:
        return (CAPTURE if taken else LAY) + kind
    if not rest:
        return FINISH
    rank = highest_bit(rest & RANK_BITS) >> 2
    highest = with_specials(one(rank), rest)
    return TAKE + first_nibble(by_kind(highest))


cdef inline int drafted_card(const Draft* draft, Mask hand) noexcept nogil:
    return lowest_bit(name_cards(KIND_COUNTS[draft.kind], hand))
