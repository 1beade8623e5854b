# Move lists for the searches, pushed on the worker's stack.
#
# Inside a search a capture always banks the 2C and the 10D, from the table and from the hand. Leaving one behind in
# place of its plain twin changes nothing except who may get that point later, so it is never better.
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from ..base.budget cimport TOO_MANY_MOVES, halt, spend
from ..base.counts cimport (
    KIND_COUNTS, KIND_RANK, RANK_BITS, Counts, by_kind, first_nibble, occupied, size_of, with_specials,
)
from ..base.platform cimport unlikely
from ..base.rng cimport GOLDEN
from ..game.legality cimport clearing_bonus_for
from ..game.ruleset cimport RuleSet, points_of
from .best_captures cimport CROWDED_TABLE, POINT_WORTH, best_capture, fill_union, with_free_jacks, worth_of
from .captures cimport MAX_LISTED, TOO_MANY, capture_variants, list_captures, list_few_captures
from .worker cimport NEAR_BITS, CachedCaptures, CaptureCache, Play, Worker, clear_captures, push_play, reserve_plays

cdef enum:
    MAX_CACHED = 512
    MAX_CANDIDATES = 48  # with more, an estimating search tries only a few good ones
    GOOD_CAPTURES = 4

# Which moves to list.
cdef enum Breadth:
    CANDIDATES  # all of them on any ordinary table
    EVERY_CAPTURE  # all that can be best

cdef struct Captures:
    const Counts* items  # valid until the next lookup
    int count  # or TOO_MANY


cdef inline uint64_t captures_key(Worker* worker, int rank, Counts table) noexcept nogil:
    """Cards out of the rank's reach are no part of it."""
    return worker.epoch | (table & worker.rules.reach[rank]) | (<uint64_t>rank << 52)


cdef inline void refill_captures(
    Worker* worker, CaptureCache* cache, CachedCaptures* entry, uint64_t key
) noexcept nogil:
    cdef int count, rank = (key >> 52) & 15
    if cache.pool_used + MAX_CACHED > cache.pool_size:
        clear_captures(cache)
    cdef Counts* items = cache.pool + cache.pool_used
    count = list_few_captures(items, worker.rules, rank, key & RANK_BITS)
    if count == TOO_MANY and list_captures(&worker.captures, worker.rules, rank, key, MAX_CACHED, &worker.budget):
        count = worker.captures.count
        memcpy(items, &worker.captures.items[1], count * sizeof(Counts))
    entry[0] = CachedCaptures(0 if count == TOO_MANY and worker.budget.stop else key, cache.pool_used, count, 0)
    cache.pool_used += max(count, 0)


cdef inline void refill_near(Worker* worker, CachedCaptures* entry, uint64_t key) noexcept nogil:
    refill_captures(worker, &worker.near_captures, entry, key)
    cdef Counts* items = &worker.near_pool[entry.start]
    cdef int at, worth, most = 0, richest = 0
    for at in range(entry.count):
        worth = worth_of(worker.rules, items[at])
        if worth > most:
            most, richest = worth, at
    items[0], items[richest] = items[richest], items[0]
    entry.points = most // POINT_WORTH


cdef inline const CachedCaptures* __fastcall near_entry(Worker* worker, int rank, Counts table) noexcept nogil:
    cdef uint64_t key = captures_key(worker, rank, table)
    cdef CachedCaptures* entry = &worker.near_entries[(key * GOLDEN) >> (64 - NEAR_BITS)]
    if unlikely(entry.key != key):
        refill_near(worker, entry, key)
    return entry


cdef inline Captures cached_captures(Worker* worker, int rank, Counts table) noexcept nogil:
    """The captures of `rank`, unless they are too many to keep."""
    cdef const CachedCaptures* entry = near_entry(worker, rank, table)
    return Captures(&worker.near_pool[entry.start], entry.count)


cdef inline Captures every_capture(Worker* worker, int rank, Counts table) noexcept nogil:
    """All captures. Stops the budget, and gives none, where they are too many for it or for any list."""
    cdef Captures captures = cached_captures(worker, rank, table)
    return uncached_captures(worker, rank, table) if unlikely(captures.count == TOO_MANY) else captures


cdef inline Captures uncached_captures(Worker* worker, int rank, Counts table) noexcept nogil:
    cdef int limit = max(0, min(MAX_LISTED, worker.budget.node_limit - worker.budget.nodes + 1))
    if not list_captures(&worker.captures, worker.rules, rank, table, limit, &worker.budget) and limit == MAX_LISTED:
        halt(&worker.budget, TOO_MANY_MOVES)
    if spend(&worker.budget, worker.captures.count):
        return Captures(NULL, 0)
    return Captures(worker.captures.items + 1, worker.captures.count)


cdef inline Captures candidate_captures(Worker* worker, int rank, Counts table, Counts* spare) noexcept nogil:
    """The captures worth a look. `spare` has room for GOOD_CAPTURES of them."""
    cdef Captures captures = Captures(NULL, TOO_MANY)
    cdef bint crowded = size_of(table) >= CROWDED_TABLE
    cdef int skipped, count
    cdef Counts taken
    if not crowded:
        captures = cached_captures(worker, rank, table)
    if 0 <= captures.count <= MAX_CANDIDATES:
        return captures
    spend(&worker.budget, 16)
    spare[0] = best_capture(worker, rank, table, not crowded) & RANK_BITS
    count = spare[0] != 0
    if count:
        for skipped in range(1, GOOD_CAPTURES):
            taken = fill_union(worker.rules, rank, table, True, skipped)
            taken = with_free_jacks(worker.rules, taken, table) & RANK_BITS
            if taken and taken != spare[0] and taken != spare[count - 1]:
                spare[count] = taken
                count += 1
    return Captures(spare, count)


cdef inline int capture_worth(const RuleSet* rules, int kind, Counts taken, Counts table) noexcept nogil:
    cdef int bonus = clearing_bonus_for(rules, KIND_RANK[kind], table) if taken == table else 0
    return worth_of(rules, taken + KIND_COUNTS[kind]) + POINT_WORTH * bonus


cdef inline int list_plays(Worker* worker, Counts hand, Counts table, Breadth breadth, bint banking) noexcept nogil:
    """Pushes the moves, ordered by their plain worth, and returns how many. Without `banking`, all distinct ones."""
    cdef const RuleSet* rules = worker.rules
    cdef uint64_t kinds = occupied(by_kind(hand))
    cdef int kind, rank, at, variant, first = worker.play_count
    cdef Counts spare[GOOD_CAPTURES]
    cdef Counts variants[4]
    cdef Counts taken
    cdef Captures captures
    while kinds:
        kind = first_nibble(kinds)
        kinds &= kinds - 1
        rank = KIND_RANK[kind]
        if breadth == CANDIDATES:
            captures = candidate_captures(worker, rank, table, spare)
        else:
            captures = every_capture(worker, rank, table)
        if not reserve_plays(worker, 4 * captures.count + 1):
            break
        if not banking:
            for at in range(captures.count):
                for variant in range(capture_variants(captures.items[at], table, variants)):
                    push_play(worker, kind, variants[variant], capture_worth(rules, kind, variants[variant], table))
        elif with_specials(KIND_COUNTS[rank], hand) == KIND_COUNTS[kind]:
            for at in range(captures.count):
                taken = with_specials(captures.items[at], table)
                push_play(worker, kind, taken, capture_worth(rules, kind, taken, table))
        if not (rules.must_capture and captures.count):
            push_play(worker, kind, 0, -1 - points_of(rules, KIND_COUNTS[kind]))
    return worker.play_count - first


cdef inline Play pick_next(Play* plays, int count) noexcept nogil:
    """Brings the highest order to the front: a cutoff usually comes before a full sort would pay."""
    cdef int at, best = 0
    for at in range(1, min(count, 256)):
        if plays[at].order > plays[best].order:
            best = at
    plays[0], plays[best] = plays[best], plays[0]
    return plays[0]
