# The threads of one Engine. The caller is member 0; the others are system threads that never touch Python.
from libc.stdint cimport int64_t
from libc.string cimport memset

from ..base.budget cimport SignalCheck, open_budget, watch_clock
from ..base.platform cimport give_way, now
from ..base.tally cimport Tally, add_tally
from ..game.ruleset cimport RuleSet
from ..movegen.worker cimport Worker, use_rules

cdef extern from "pythread.h" nogil:
    ctypedef void* Lock "PyThread_type_lock"
    Lock new_lock "PyThread_allocate_lock" ()
    void free_lock "PyThread_free_lock" (Lock lock)
    int acquire "PyThread_acquire_lock" (Lock lock, int wait)
    int acquire_within "PyThread_acquire_lock_timed" (Lock lock, long long microseconds, int interruptible)
    void release "PyThread_release_lock" (Lock lock)

ctypedef void (*Job)(Worker* worker, void* task) noexcept nogil

cdef struct Thread:
    Worker* worker
    Lock start
    Lock finished
    Job job  # none tells the thread to end
    void* task

cdef struct Threads:
    Thread** members
    int size  # how many take part in this call
    int64_t interrupted


cdef inline bint acquire_soon(Lock lock) noexcept nogil:
    """Between the batches of a search, waiting awake is cheaper than being woken."""
    cdef double give_up = now() + 0.002
    while not acquire(lock, False):
        if now() > give_up:
            return False
        give_way()
    return True


cdef inline void serve(void* address) noexcept nogil:
    cdef Thread* member = <Thread*>address
    while True:
        if not acquire_soon(member.start):
            acquire(member.start, True)
        if not member.job:
            break
        member.job(member.worker, member.task)
        release(member.finished)
    release(member.finished)


cdef inline Worker* leader(Threads* threads) noexcept nogil:
    return threads.members[0].worker


cdef inline void begin_call(Threads* threads, const RuleSet* rules, double deadline, SignalCheck check) noexcept nogil:
    cdef int at
    threads.interrupted = 0
    for at in range(threads.size):
        use_rules(threads.members[at].worker, rules)
        open_budget(&threads.members[at].worker.budget, deadline, &threads.interrupted, check if at == 0 else NULL)


cdef inline void clear_tallies(Threads* threads) noexcept nogil:
    cdef int at
    for at in range(threads.size):
        memset(&threads.members[at].worker.tally, 0, sizeof(Tally))


cdef inline void add_tallies(Threads* threads, Tally* total) noexcept nogil:
    cdef int at
    for at in range(threads.size):
        add_tally(total, &threads.members[at].worker.tally)


cdef inline void run_together(Threads* threads, Job job, void* task, int64_t pieces) noexcept nogil:
    """Runs `job` on up to `pieces` threads at once, and returns when all are done."""
    cdef int at, size = min(threads.size, pieces)
    for at in range(1, size):
        threads.members[at].job, threads.members[at].task = job, task
        release(threads.members[at].start)
    job(leader(threads), task)
    for at in range(1, size):
        if not acquire_soon(threads.members[at].finished):
            while not acquire_within(threads.members[at].finished, 10000, False):
                watch_clock(&leader(threads).budget)
