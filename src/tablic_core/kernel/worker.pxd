# The memory that one thread works in. Its caches hold pure functions of the rules and the table, so what they
# happen to contain changes the speed and never a result.
from libc.stdint cimport int16_t, int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memset

from .budget cimport OUT_OF_MEMORY, Budget, halt
from .piles cimport KINDS, Pile
from .ruleset cimport RuleSet
from .takes cimport TakeList, free_takes

cdef enum:
    TAKE_CACHE_BITS = 16
    TAKE_POOL_SIZE = 1 << 18
    OUTLOOK_BITS = 15
    BEST_TAKE_BITS = 14
    CHOICE_BITS = 12
    SMALL_HASH_BITS = 13
    EPOCH_SHIFT = 57  # the bits above a pile mark the rules that a cache entry was made under

# A move up to equivalence. `take` is 0 for a lay.
cdef struct Play:
    Pile take
    int32_t kind
    int32_t score  # for ordering, in whatever unit the caller sorts by

cdef struct CachedTakes:
    uint64_t key
    uint32_t start  # in the pool
    int32_t count

# What the best capture of each kind would bring on one table.
cdef struct Outlook:
    uint64_t key
    int16_t worth[KINDS]  # 64 * points + cards; below 0 for a lay, and the lower the less greedy likes it
    uint16_t capturing  # a bit for each rank that can capture
    uint8_t gain[16]  # by rank: 4 * points + cards, or 0
    Pile after[KINDS]  # the table afterwards

cdef struct BestTake:
    uint64_t key
    Pile take
    int question

cdef struct Choice:
    uint64_t key
    Play play
    int nodes

cdef struct HashEntry:
    uint64_t key
    uint32_t detail
    uint16_t generation
    uint16_t best
    int32_t lower
    int32_t upper

cdef struct Worker:
    Budget budget
    const RuleSet* rules
    uint64_t capture_signature
    uint64_t epoch
    TakeList takes
    Play* plays  # a stack, which moves when it grows: hold places in it, not pointers
    int play_count
    int play_capacity
    HashEntry* hash
    int hash_bits  # allocated
    int touched_hash_bits
    uint16_t generation
    uint64_t searches
    uint64_t choice_salt  # tells the choices of this search from those of earlier ones
    uint32_t pool_used
    CachedTakes take_cache[1 << TAKE_CACHE_BITS]
    Pile take_pool[TAKE_POOL_SIZE]
    Outlook outlooks[1 << OUTLOOK_BITS]
    BestTake best_takes[1 << BEST_TAKE_BITS]
    Choice choices[1 << CHOICE_BITS]


cdef inline void free_worker(Worker* worker) noexcept nogil:
    if worker:
        free_takes(&worker.takes)
        free(worker.plays)
        free(worker.hash)
        free(worker)


cdef inline Worker* new_worker() noexcept nogil:
    """The system hands out zeroed pages as they are touched, so a worker costs only what it uses."""
    cdef Worker* worker = <Worker*>calloc(1, sizeof(Worker))
    if worker and not (reserve_plays(worker, 1024) and reserve_hash(worker, SMALL_HASH_BITS)):
        free_worker(worker)
        return NULL
    return worker


cdef inline void use_rules(Worker* worker, const RuleSet* rules) noexcept nogil:
    worker.rules = rules
    worker.play_count = 0
    if worker.capture_signature == rules.capture_signature:
        return
    worker.capture_signature = rules.capture_signature
    worker.epoch += <uint64_t>1 << EPOCH_SHIFT
    if worker.epoch == 0:
        worker.epoch = <uint64_t>1 << EPOCH_SHIFT
        memset(worker.take_cache, 0, sizeof(worker.take_cache))
        memset(worker.outlooks, 0, sizeof(worker.outlooks))
        memset(worker.best_takes, 0, sizeof(worker.best_takes))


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


cdef inline void push_play(Worker* worker, int kind, Pile take, int score) noexcept nogil:
    """Needs room from `reserve_plays`."""
    worker.plays[worker.play_count] = Play(take, kind, score)
    worker.play_count += 1


cdef inline bint reserve_hash(Worker* worker, int bits) noexcept nogil:
    cdef void* block
    if bits <= worker.hash_bits:
        return True
    block = calloc(<size_t>1 << bits, sizeof(HashEntry))
    if not block:
        halt(&worker.budget, OUT_OF_MEMORY)
        return False
    free(worker.hash)
    worker.hash = <HashEntry*>block
    worker.hash_bits = bits
    return True


cdef inline void forget_positions(Worker* worker, int bits) noexcept nogil:
    """Voids the transposition table, of which the next search will use the first 2**bits entries."""
    worker.generation += 1
    if worker.generation == 0:
        memset(worker.hash, 0, sizeof(HashEntry) << worker.touched_hash_bits)
        worker.generation = 1
        worker.touched_hash_bits = 0
    worker.touched_hash_bits = max(worker.touched_hash_bits, bits)
