# The threads of one Engine. The caller is member 0; the others are system threads that never touch Python.
from libc.stdint cimport int64_t
from libc.string cimport memset

from ..base.budget cimport SignalCheck, open_budget, watch_clock
from ..base.platform cimport give_way, now
from ..base.tally cimport Tally, add_tally
from ..game.ruleset cimport RuleSet
from ..movegen.worker cimport Worker, use_rules

cdef extern from "kernel/threads/threads.h" nogil:
    ctypedef struct Gate "tb_gate":
        pass
    ctypedef struct SystemThread "tb_thread":
        pass
    int most_threads "tb_most_threads" ()
    bint new_gate "tb_new_gate" (Gate* gate)
    void free_gate "tb_free_gate" (Gate* gate)
    void open_gate "tb_open_gate" (Gate* gate)
    bint try_gate "tb_try_gate" (Gate* gate)
    bint await_gate "tb_await_gate" (Gate* gate, int milliseconds)
    bint start_thread "tb_start_thread" (SystemThread* thread, void* (*run)(void*) noexcept nogil, void* argument)
    void join_thread "tb_join_thread" (SystemThread* thread)

ctypedef void (*Job)(Worker* worker, void* task) noexcept nogil

cdef struct Thread:
    Worker* worker
    SystemThread thread
    Gate start
    Gate finished
    Job job  # none tells the thread to end
    void* task

cdef struct Threads:
    Thread** members
    int size  # how many take part in this call
    int64_t interrupted


cdef inline bint pass_soon(Gate* gate) noexcept nogil:
    """Between the batches of a search, waiting awake is cheaper than being woken."""
    cdef double give_up = now() + 0.002
    while not try_gate(gate):
        if now() > give_up:
            return False
        give_way()
    return True


cdef inline void* serve(void* address) noexcept nogil:
    cdef Thread* member = <Thread*>address
    while True:
        if pass_soon(&member.start) or await_gate(&member.start, 0):
            if not member.job:
                return NULL
            member.job(member.worker, member.task)
            open_gate(&member.finished)


cdef inline bint start_helper(Thread* member) noexcept nogil:
    if new_gate(&member.start):
        if new_gate(&member.finished):
            if start_thread(&member.thread, serve, member):
                return True
            free_gate(&member.finished)
        free_gate(&member.start)
    return False


cdef inline void end_helper(Thread* member) noexcept nogil:
    member.job = NULL
    open_gate(&member.start)
    join_thread(&member.thread)
    free_gate(&member.start)
    free_gate(&member.finished)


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
        open_gate(&threads.members[at].start)
    job(leader(threads), task)
    for at in range(1, size):
        if not pass_soon(&threads.members[at].finished):
            while not await_gate(&threads.members[at].finished, 10):
                watch_clock(&leader(threads).budget)
