# The best capture, found without listing the others: most points, then most cards.
from libc.stdint cimport uint8_t, uint64_t

from ..base.budget cimport watch_clock
from ..base.counts cimport (
    KIND_COUNTS, KIND_RANK, KINDS, RANK_BITS, RANKS, Counts, count_of, holds, size_of, with_specials,
)
from ..base.platform cimport highest_bit
from ..base.rng cimport GOLDEN
from ..game.legality cimport can_capture, clearing_bonus_for, is_capture, may_clear
from ..game.ruleset cimport GroupIndex, GroupSet, RuleSet, fitting_groups, played_value, points_of, takes_table
from .captures cimport FEW_CAPTURES, TOO_MANY, list_few_captures, pop_group
from .worker cimport BEST_CAPTURES_BITS, UNION_BITS, BestCaptures, CachedUnion, Worker

cdef enum:
    POINT_WORTH = 64  # more than any number of cards
    CROWDED_TABLE = 14  # from this many cards on, searches make do with good captures in place of the best
    GAIN_CLASSES = 11

cdef extern from * nogil:
    """
    static const uint8_t TB_GAIN_CLASS[32] = {
        0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5, 5, 5, 6, 6, 6, 6, 7, 7, 7, 7, 7, 7, 7, 7, 8, 8, 8, 8};
    """
    const uint8_t GAIN_CLASS "TB_GAIN_CLASS" [32]


cdef inline int worth_of(const RuleSet* rules, Counts cards) noexcept nogil:
    return POINT_WORTH * points_of(rules, cards) + size_of(cards)


cdef inline int gain_of(int worth) noexcept nogil:
    """A capture's worth on one scale, on which a card is a quarter of a point."""
    worth = max(worth, 0)
    return 4 * (worth >> 6) + (worth & (POINT_WORTH - 1))


cdef inline int gain_class(int gain) noexcept nogil:
    return GAIN_CLASS[min(gain, 31)] + (gain >= 64) + (gain >= 104)


cdef inline GroupSet without(GroupSet groups, GroupSet barred) noexcept nogil:
    return GroupSet(groups.low & ~barred.low, groups.high & ~barred.high)


cdef inline GroupSet usable_groups(const RuleSet* rules, int rank, Counts table, bint high_aces) noexcept nogil:
    """The groups on the table that go together, given what aces count where they must all count the same."""
    cdef const GroupIndex* index = &rules.groups[rank]
    if rules.mixed_aces:
        return fitting_groups(index, table)
    return without(fitting_groups(index, table), index.with_low_ace if high_aces else index.with_high_ace)


cdef inline Counts best_union(Worker* worker, int rank, Counts table, bint high_aces) noexcept nogil:
    """The highest rank that is in any group is either left alone, or one of its groups is taken."""
    cdef const RuleSet* rules = worker.rules
    cdef const GroupIndex* index = &rules.groups[rank]
    cdef GroupSet groups = usable_groups(rules, rank, table, high_aces), rest = groups
    cdef Counts best, taken, ranks = 0
    cdef int top
    if not groups.low | groups.high:
        return 0
    while rest.low | rest.high:
        ranks |= index.group[pop_group(&rest)]
    top = highest_bit(ranks) >> 2
    table = with_specials(table & ((<Counts>16 << (4 * top)) - 1), table)

    cdef uint64_t key = worker.epoch | table
    cdef int question = 2 * rank + high_aces
    cdef CachedUnion* memo = &worker.unions[((key + question * GOLDEN) * GOLDEN) >> (64 - UNION_BITS)]
    if memo.key == key and memo.question == question:
        return memo.taken
    if worker.budget.stop or size_of(table) >= CROWDED_TABLE and watch_clock(&worker.budget):
        return 0

    best = best_union(worker, rank, with_specials(table & ((<Counts>1 << (4 * top)) - 1), table), high_aces)
    groups = GroupSet(groups.low & index.with_rank[top].low, groups.high & index.with_rank[top].high)
    while groups.low | groups.high and best != table:
        taken = with_specials(index.group[pop_group(&groups)], table)
        if rules.multiple_groups:
            taken += best_union(worker, rank, table - taken, high_aces)
        if worth_of(rules, taken) > worth_of(rules, best):
            best = taken
    if not worker.budget.stop:
        memo[0] = CachedUnion(key, best, question)
    return best


cdef inline Counts fill_union(const RuleSet* rules, int rank, Counts table, bint high_aces, int skipped) noexcept nogil:
    """A capture to which no group can be added, made by taking groups as they come, after skipping the first few."""
    cdef GroupSet groups = usable_groups(rules, rank, table, high_aces)
    cdef Counts group, taken = 0
    while groups.low | groups.high:
        group = rules.groups[rank].group[pop_group(&groups)]
        skipped -= 1
        while skipped < 0 and holds(table, taken + group) and (rules.multiple_groups or not taken):
            taken += group
    return with_specials(taken, table)


cdef inline Counts with_free_jacks(const RuleSet* rules, Counts taken, Counts table) noexcept nogil:
    return taken + (table & rules.free_jacks) if taken else 0


cdef inline Counts best_capture(Worker* worker, int rank, Counts table, bint exact) noexcept nogil:
    """The best capture or 0; a good one unless `exact`, or if the budget stops the work."""
    cdef const RuleSet* rules = worker.rules
    cdef Counts taken, best = 0
    cdef int high_aces
    if not can_capture(rules, rank, table):
        return 0
    if takes_table(rules, rank) or may_clear(rules, rank, table) and is_capture(rules, rank, table, table):
        return table
    for high_aces in range(2 if not rules.mixed_aces and table & 15 else 1):
        taken = best_union(worker, rank, table, high_aces) if exact else 0
        if not taken:
            taken = fill_union(rules, rank, table, high_aces, 0)
        if worth_of(rules, taken) > worth_of(rules, best):
            best = taken
    return with_free_jacks(rules, best, table)


cdef inline Counts* tables_after(Worker* worker, const BestCaptures* bests) noexcept nogil:
    return worker.tables_after[bests - worker.best_captures]


cdef inline uint64_t sums_on(const RuleSet* rules, Counts table) noexcept nogil:
    cdef uint64_t sums = 1 << 15
    cdef int rank
    for rank in range(RANKS):
        for _ in range(count_of(table, rank)):
            sums |= (sums >> rules.value[rank]) | (sums >> played_value(rules, rank))
    return sums & 0x7FFF


cdef inline void find_best_captures(Worker* worker, BestCaptures* bests, Counts table, bint exact) noexcept nogil:
    cdef const RuleSet* rules = worker.rules
    cdef Counts captures[RANKS]
    cdef Counts taken, card
    cdef Counts few[FEW_CAPTURES + 2]
    cdef int kind, rank, other, place, count
    cdef Counts* after = tables_after(worker, bests)
    bests.capturing = bests.gain_classes = bests.by_gain = 0
    bests.sums = sums_on(rules, table)
    for rank in range(RANKS):
        count = list_few_captures(few, rules, rank, table & RANK_BITS) if size_of(table) < 10 else TOO_MANY
        captures[rank] = best_capture(worker, rank, table, exact) if count == TOO_MANY else 0
        for other in range(count):
            taken = with_specials(few[other], table)
            captures[rank] = taken if worth_of(rules, taken) > worth_of(rules, captures[rank]) else captures[rank]
        bests.capturing |= (captures[rank] != 0) << rank
    for kind in range(KINDS):
        rank, card = KIND_RANK[kind], KIND_COUNTS[kind]
        taken = captures[rank]
        if taken:
            bests.worth[kind] = worth_of(rules, taken) + worth_of(rules, card)
            if taken == table:
                bests.worth[kind] += POINT_WORTH * clearing_bonus_for(rules, rank, table)
            after[kind] = table - taken
        else:
            bests.worth[kind] = -1 - 16 * points_of(rules, card) - rank
            after[kind] = table + card
    for rank in range(RANKS):
        if captures[rank]:
            bests.gain_classes |= <uint64_t>gain_class(gain_of(bests.worth[rank])) << (4 * rank)
            place = 0
            for other in range(RANKS):
                place += 16 * bests.worth[other] + other > 16 * bests.worth[rank] + rank
            bests.by_gain |= <uint64_t>rank << (4 * place)


cdef inline BestCaptures* best_slot(Worker* worker, Counts table) noexcept nogil:
    return &worker.best_captures[(table * GOLDEN) >> (64 - BEST_CAPTURES_BITS)]


cdef inline const BestCaptures* best_captures_on(Worker* worker, Counts table, bint exact) noexcept nogil:
    """Valid until the next call. Only `exact` gives the very best captures on a crowded table."""
    cdef BestCaptures* bests = best_slot(worker, table)
    cdef bint crowded
    if bests.key != (worker.epoch | table):
        crowded = size_of(table & RANK_BITS) >= CROWDED_TABLE
        find_best_captures(worker, bests, table, exact or not crowded)
        bests.key = 0 if crowded or worker.budget.stop else worker.epoch | table
    return bests
