# The memory that one thread works in. Its caches hold pure functions of the rules and the table, so what they
# happen to contain changes the speed and never a result.
from libc.stdint cimport int8_t, int16_t, int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport free, realloc
from libc.string cimport memset

from ..base.budget cimport OUT_OF_MEMORY, Budget, halt
from ..base.counts cimport KINDS, Counts
from ..base.platform cimport enlarge_pages, free_table, insist, new_table, prefetch_all
from ..base.rng cimport scramble
from ..base.tally cimport Tally
from ..game.ruleset cimport RuleSet
from .captures cimport CaptureList, free_captures

cdef enum:
    NEAR_BITS = 12  # searches wait for each lookup, so theirs must stay in the processor's own cache
    FAR_BITS = 18  # playouts fetch ahead, and meet far more tables
    NEAR_POOL = 4 << NEAR_BITS
    FAR_POOL = 4 << FAR_BITS
    BEST_CAPTURES_BITS = 15
    UNION_BITS = 14
    CHOICE_BITS = 11
    HISTORY_BITS = 6
    MINIMAX_BITS = 13
    SMALL_TABLE_BITS = 14
    EPOCH_SHIFT = 57  # the bits above the counts mark the rules that a cache entry was made under

# A move up to equivalence. `taken` is 0 for a lay.
cdef struct Play:
    Counts taken
    int16_t kind
    int16_t bound  # the most that it can be worth, while the solver works at its root
    int32_t order  # in a list, the highest is tried first

# A move that was chosen, with the mover's expected final lead in POINTs.
cdef struct Choice:
    Play play
    int value

cdef struct CachedCaptures:
    uint64_t key
    uint32_t start  # in the pool
    int16_t count
    int16_t points  # of the richest capture, which the near cache holds first

cdef struct CaptureCache:
    CachedCaptures* entries
    Counts* pool
    int shift  # from a hash to an entry
    uint32_t pool_size
    uint32_t pool_used

# What the best capture of each kind would bring on one table. It fills one cache line.
cdef struct BestCaptures:
    uint64_t key
    int16_t worth[KINDS]  # 64 * points + cards; below 0 for a lay, and the lower the less greedy likes it
    uint16_t capturing  # a bit for each rank that can capture
    uint64_t gain_classes  # a nibble a rank
    uint64_t by_gain  # the ranks that can capture, a nibble each, the richest first
    uint64_t sums  # bit 15 - s is set if some of the cards add up to s

cdef struct CachedUnion:
    uint64_t key
    Counts taken
    int question

cdef struct CachedChoice:
    uint64_t key
    Choice choice
    int nodes

cdef struct CachedEvidence:
    uint64_t key
    int16_t evidence[16]

cdef struct CachedHistory:
    uint64_t key
    uint8_t clues[192]  # their evidence and habits

cdef struct MinimaxEntry:
    uint64_t key
    uint32_t table  # its low half, as a further check
    uint16_t generation
    int32_t lower
    int32_t upper

# What the exact solver has proven of a position. Each bound holds for a range of the mover's card count.
cdef struct SolverEntry:
    Counts table
    uint32_t detail
    uint16_t generation
    uint8_t hint
    uint8_t work  # the logarithm of the nodes that it took
    int16_t lower
    int16_t upper
    int8_t lower_from
    int8_t upper_until

# One cache line of the solver's large table.
cdef struct Bucket:
    SolverEntry dearest
    SolverEntry newest
    uint8_t lock  # taken only where threads share the table
    uint8_t padding[15]

cdef struct Worker:
    CachedCaptures near_entries[1 << NEAR_BITS]
    Counts near_pool[NEAR_POOL]
    SolverEntry small_table[1 << SMALL_TABLE_BITS]
    MinimaxEntry minimax_table[1 << MINIMAX_BITS]
    BestCaptures best_captures[1 << BEST_CAPTURES_BITS]
    Counts tables_after[1 << BEST_CAPTURES_BITS][16]  # for each of those and kind, what greedy leaves
    CachedUnion unions[1 << UNION_BITS]
    CachedChoice choices[1 << CHOICE_BITS]
    CachedEvidence evidence[1 << CHOICE_BITS]
    CachedHistory histories[1 << HISTORY_BITS]
    Budget budget
    Tally tally
    const RuleSet* rules
    uint64_t rules_signature
    uint64_t epoch
    CaptureList captures
    Play* plays  # a stack, which moves when it grows: hold places in it, not pointers
    int play_count
    int play_capacity
    Bucket* large_table
    int large_bits  # allocated
    int touched_large_bits
    uint16_t generation
    bint large_pages
    uint64_t searches  # numbers them, in a range that no other worker of its engine reaches
    double speed  # nodes a second, in the last search under a time limit that it led
    uint64_t choice_salt  # tells the choices of this search from those of earlier ones
    CaptureCache near_captures
    CaptureCache far_captures
    CachedCaptures far_entries[1 << FAR_BITS]
    Counts far_pool[FAR_POOL]


cdef inline void free_worker(Worker* worker) noexcept nogil:
    if worker:
        free_captures(&worker.captures)
        free(worker.plays)
        free_table(worker.large_table, sizeof(Bucket) << worker.large_bits)
        free_table(worker, sizeof(Worker))


cdef inline Worker* new_worker() noexcept nogil:
    """It starts on small pages, of which a cheap move touches few."""
    cdef Worker* worker = <Worker*>new_table(sizeof(Worker), False)
    if worker and not reserve_plays(worker, 1024):
        free_worker(worker)
        return NULL
    if worker:
        worker.near_captures = CaptureCache(&worker.near_entries[0], &worker.near_pool[0], 64 - NEAR_BITS, NEAR_POOL, 0)
        worker.far_captures = CaptureCache(&worker.far_entries[0], &worker.far_pool[0], 64 - FAR_BITS, FAR_POOL, 0)
    return worker


cdef inline void use_large_pages(Worker* worker) noexcept nogil:
    if not worker.large_pages:
        worker.large_pages = True
        enlarge_pages(worker, sizeof(Worker))
        enlarge_pages(worker.large_table, sizeof(Bucket) << worker.large_bits)


cdef inline void clear_captures(CaptureCache* cache) noexcept nogil:
    memset(cache.entries, 0, sizeof(CachedCaptures) << (64 - cache.shift))
    cache.pool_used = 0


cdef inline void fetch_near_captures(Worker* worker) noexcept nogil:
    """The caller's work since the last call has likely displaced them, and one sweep is far quicker than the misses."""
    prefetch_all(worker.near_entries, sizeof(worker.near_entries))
    prefetch_all(worker.near_pool, sizeof(Counts) * worker.near_captures.pool_used)


cdef inline void use_rules(Worker* worker, const RuleSet* rules) noexcept nogil:
    worker.rules = rules
    worker.play_count = 0
    if worker.rules_signature == rules.signature:
        return
    worker.rules_signature = rules.signature
    worker.epoch += <uint64_t>1 << EPOCH_SHIFT
    if worker.epoch == 0:
        worker.epoch = <uint64_t>1 << EPOCH_SHIFT
        clear_captures(&worker.near_captures)
        clear_captures(&worker.far_captures)
        memset(worker.best_captures, 0, sizeof(worker.best_captures))
        memset(worker.unions, 0, sizeof(worker.unions))


cdef inline bint reserve_plays(Worker* worker, int more) noexcept nogil:
    cdef int needed = worker.play_count + more
    cdef void* block
    if needed <= worker.play_capacity:
        return True
    block = realloc(worker.plays, 2 * sizeof(Play) * needed)
    if not block:
        halt(&worker.budget, OUT_OF_MEMORY)
        return False
    worker.plays = <Play*>block
    worker.play_capacity = 2 * needed
    return True


cdef inline Play new_play(int kind, Counts taken) noexcept nogil:
    return Play(taken, kind, 0, 0)


cdef inline bint same_play(Play first, Play second) noexcept nogil:
    return first.kind == second.kind and first.taken == second.taken


cdef inline void push_play(Worker* worker, int kind, Counts taken, int order) noexcept nogil:
    insist(worker.play_count < worker.play_capacity)  # by `reserve_plays`
    worker.plays[worker.play_count] = Play(taken, kind, 0, order)
    worker.play_count += 1


cdef inline uint64_t hash_play(uint64_t salt, Play play) noexcept nogil:
    return scramble(salt + play.taken + (<uint64_t>play.kind << 58))


cdef inline bint reserve_buckets(Worker* worker, int bits) noexcept nogil:
    """The next search will use the first 2**bits of the large table."""
    if bits > worker.large_bits:
        free_table(worker.large_table, sizeof(Bucket) << worker.large_bits)
        worker.large_table, worker.large_bits = <Bucket*>new_table(sizeof(Bucket) << bits, worker.large_pages), bits
    if not worker.large_table:
        worker.large_bits = worker.touched_large_bits = 0
        halt(&worker.budget, OUT_OF_MEMORY)
        return False
    worker.touched_large_bits = max(worker.touched_large_bits, bits)
    return True


cdef inline void forget_positions(Worker* worker) noexcept nogil:
    """Voids the transposition tables."""
    worker.generation += 1
    if worker.generation == 0:
        memset(worker.small_table, 0, sizeof(worker.small_table))
        memset(worker.minimax_table, 0, sizeof(worker.minimax_table))
        if worker.touched_large_bits:
            memset(worker.large_table, 0, sizeof(Bucket) << worker.touched_large_bits)
        worker.generation, worker.touched_large_bits = 1, 0
