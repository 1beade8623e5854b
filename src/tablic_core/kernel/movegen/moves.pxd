# Move lists for the searches, pushed on the worker's stack.
#
# Inside a search a capture always banks the 2C and the 10D, from the table and from the hand. Leaving one behind in
# place of its plain twin changes nothing except who may get that point later, so it is never better.
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from ..base.budget cimport TOO_MANY_MOVES, halt, spend
from ..base.counts cimport (
    KIND_PILE, KIND_RANK, RANK_BITS, Pile, by_kind, first_nibble, occupied, size_of, with_specials,
)
from ..base.rng cimport GOLDEN
from ..game.legality cimport sweep_bonus
from ..game.ruleset cimport RuleSet, points_of
from .best_captures cimport CROWDED_TABLE, POINT_WORTH, best_take, fill_union, with_free_jacks, worth_of
from .captures cimport MAX_LISTED, TOO_MANY, list_few_takes, list_takes, take_variants
from .worker cimport CachedTakes, Play, TakeCache, Worker, clear_takes, push_play, reserve_plays

cdef enum:
    MAX_CACHED_TAKES = 512
    MAX_CANDIDATE_TAKES = 48  # with more, an estimating search tries only a few good ones
    GOOD_TAKES = 4

# Which moves to list.
cdef enum Breadth:
    CANDIDATES  # all of them on any ordinary table
    EVERY_TAKE  # all that can be best

cdef struct Takes:
    const Pile* items  # valid until the next lookup
    int count  # or TOO_MANY


cdef inline uint64_t takes_key(Worker* worker, int rank, Pile table) noexcept nogil:
    """Cards out of the rank's reach are no part of it."""
    return worker.epoch | table & worker.rules.reach[rank] | <uint64_t>rank << 52


cdef inline CachedTakes* takes_slot(const TakeCache* cache, uint64_t key) noexcept nogil:
    return &cache.entries[key * GOLDEN >> cache.shift]


cdef inline void refill_takes(Worker* worker, TakeCache* cache, CachedTakes* entry, uint64_t key) noexcept nogil:
    cdef int count, rank = key >> 52 & 15
    if cache.pool_used + MAX_CACHED_TAKES > cache.pool_size:
        clear_takes(cache)
    cdef Pile* items = cache.pool + cache.pool_used
    count = list_few_takes(items, worker.rules, rank, key & RANK_BITS)
    if count == TOO_MANY and list_takes(&worker.takes, worker.rules, rank, key, MAX_CACHED_TAKES, &worker.budget):
        count = worker.takes.count
        memcpy(items, &worker.takes.items[1], count * sizeof(Pile))
    entry[0] = CachedTakes(0 if count == TOO_MANY and worker.budget.stop else key, cache.pool_used, count)
    cache.pool_used += max(count, 0)


cdef inline Takes cached_takes(Worker* worker, TakeCache* cache, int rank, Pile table) noexcept nogil:
    """The takes of `rank`, unless they are too many to keep."""
    cdef uint64_t key = takes_key(worker, rank, table)
    cdef CachedTakes* entry = takes_slot(cache, key)
    if entry.key != key:
        refill_takes(worker, cache, entry, key)
    return Takes(cache.pool + entry.start, entry.count)


cdef inline Takes every_take(Worker* worker, int rank, Pile table) noexcept nogil:
    """All takes. Stops the budget, and gives none, where they are too many for it or for any list."""
    cdef Takes takes = cached_takes(worker, &worker.near_takes, rank, table)
    return takes if takes.count != TOO_MANY else uncached_takes(worker, rank, table)


cdef inline Takes uncached_takes(Worker* worker, int rank, Pile table) noexcept nogil:
    cdef int limit = max(0, min(MAX_LISTED, worker.budget.node_limit - worker.budget.nodes + 1))
    if not list_takes(&worker.takes, worker.rules, rank, table, limit, &worker.budget) and limit == MAX_LISTED:
        halt(&worker.budget, TOO_MANY_MOVES)
    if spend(&worker.budget, worker.takes.count):
        return Takes(NULL, 0)
    return Takes(worker.takes.items + 1, worker.takes.count)


cdef inline Takes candidate_takes(Worker* worker, int rank, Pile table, Pile* spare) noexcept nogil:
    """The takes worth a look. `spare` has room for GOOD_TAKES of them."""
    cdef Takes takes = Takes(NULL, TOO_MANY)
    cdef bint crowded = size_of(table) >= CROWDED_TABLE
    cdef int skipped, count
    cdef Pile take
    if not crowded:
        takes = cached_takes(worker, &worker.near_takes, rank, table)
    if 0 <= takes.count <= MAX_CANDIDATE_TAKES:
        return takes
    spend(&worker.budget, 16)
    spare[0] = best_take(worker, rank, table, not crowded) & RANK_BITS
    count = spare[0] != 0
    for skipped in range(1, GOOD_TAKES if count else 0):
        take = with_free_jacks(worker.rules, fill_union(worker.rules, rank, table, True, skipped), table) & RANK_BITS
        if take and take != spare[0] and take != spare[count - 1]:
            spare[count] = take
            count += 1
    return Takes(spare, count)


cdef inline int capture_worth(const RuleSet* rules, int kind, Pile take, Pile table) noexcept nogil:
    cdef int bonus = sweep_bonus(rules, KIND_RANK[kind], table) if take == table else 0
    return worth_of(rules, take + KIND_PILE[kind]) + POINT_WORTH * bonus


cdef inline int list_plays(Worker* worker, Pile hand, Pile table, Breadth breadth, bint banking) noexcept nogil:
    """Pushes the moves, scored by their plain worth, and returns how many. Without `banking`, all distinct ones."""
    cdef const RuleSet* rules = worker.rules
    cdef uint64_t kinds = occupied(by_kind(hand))
    cdef int kind, rank, at, variant, first = worker.play_count
    cdef Pile spare[GOOD_TAKES]
    cdef Pile variants[4]
    cdef Pile take
    cdef Takes takes
    while kinds:
        kind = first_nibble(kinds)
        kinds &= kinds - 1
        rank = KIND_RANK[kind]
        if breadth == CANDIDATES:
            takes = candidate_takes(worker, rank, table, spare)
        else:
            takes = every_take(worker, rank, table)
        if not reserve_plays(worker, 4 * takes.count + 1):
            break
        if not banking:
            for at in range(takes.count):
                for variant in range(take_variants(takes.items[at], table, variants)):
                    push_play(worker, kind, variants[variant], capture_worth(rules, kind, variants[variant], table))
        elif with_specials(KIND_PILE[rank], hand) == KIND_PILE[kind]:
            for at in range(takes.count):
                take = with_specials(takes.items[at], table)
                push_play(worker, kind, take, capture_worth(rules, kind, take, table))
        if not (rules.must_capture and takes.count):
            push_play(worker, kind, 0, -1 - points_of(rules, KIND_PILE[kind]))
    return worker.play_count - first


cdef inline Play pick_next(Play* plays, int count) noexcept nogil:
    """Brings the highest score to the front: a cutoff usually comes before a full sort would pay."""
    cdef int at, best = 0
    for at in range(1, min(count, 256)):
        if plays[at].score > plays[best].score:
            best = at
    plays[0], plays[best] = plays[best], plays[0]
    return plays[0]
