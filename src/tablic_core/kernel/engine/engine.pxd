# An engine: the threads and memory that calls run in. Each call is `enter`, its work, and `leave`.
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.stdlib cimport calloc, free

from ..base.budget cimport OUT_OF_MEMORY, STOP_ASKED, SignalCheck, Stop, failure_of
from ..base.platform cimport fetch_add, give_way, process_id, try_lock, unlock
from ..base.shared cimport TABLIC_BUSY, TABLIC_NO_MEMORY, TABLIC_NO_THREAD, TABLIC_OK, Error
from ..game.ruleset cimport RuleSet
from ..movegen.worker cimport Bucket, free_worker, new_worker, use_large_pages
from ..threads.thread_pool cimport Thread, Threads, begin_call, end_helper, leader, most_threads, start_helper

cdef enum:
    DEFAULT_HASH_MB = 16
    CHEAP_CALLS = 200  # after so many, large pages pay for those too
    # How a call enters.
    STOPPABLE = 1
    CHEAP = 2  # it touches little memory

cdef struct Engine:
    Threads threads
    int running
    int most_threads
    int hash_bits
    int64_t calls
    int64_t process
    SignalCheck check_signals  # may be NULL
    uint8_t lock  # guards the rest
    bint busy
    bint stoppable
    int errands  # runs of calls that are of no use in part, so that a stop ends the later ones too
    bint errand_stopped


cdef inline Engine* new_engine(int hash_mb, SignalCheck check_signals) noexcept nogil:
    """NULL if there is no memory. Its tables come with its first call."""
    cdef int most = most_threads()
    cdef Engine* engine = <Engine*>calloc(1, sizeof(Engine) + most * sizeof(Thread*))
    if engine:
        engine.threads.members, engine.most_threads = <Thread**>(engine + 1), most
        engine.process, engine.check_signals = process_id(), check_signals
        while (<uint64_t>sizeof(Bucket) << (engine.hash_bits + 1)) <= (<uint64_t>hash_mb << 20):
            engine.hash_bits += 1
    return engine


cdef inline void free_engine(Engine* engine) noexcept nogil:
    cdef int at
    if not engine:
        return
    for at in range(engine.running if engine.process == process_id() else min(engine.running, 1)):
        if at:
            end_helper(engine.threads.members[at])
        free_worker(engine.threads.members[at].worker)
        free(engine.threads.members[at])
    free(engine)


cdef inline Error add_thread(Engine* engine) noexcept nogil:
    cdef Thread* member = <Thread*>calloc(1, sizeof(Thread))
    if not member:
        return TABLIC_NO_MEMORY
    member.worker = new_worker()
    cdef Error error = TABLIC_OK if member.worker else TABLIC_NO_MEMORY
    if not error and engine.running and not start_helper(member):
        error = TABLIC_NO_THREAD
    if error:
        free_worker(member.worker)
        free(member)
        return error
    member.worker.searches = <uint64_t>engine.running << 48
    engine.threads.members[engine.running] = member
    engine.running += 1
    return TABLIC_OK


cdef inline void lock(Engine* engine) noexcept nogil:
    """A fork may have caught the lock in the hands of a thread that it did not copy."""
    while not try_lock(&engine.lock) and engine.process == process_id():
        give_way()


cdef inline Error claim(Engine* engine, int threads) noexcept nogil:
    lock(engine)
    if (threads > 1 or engine.busy) and engine.process != process_id():
        # A fork copies no threads, and may have caught their memory half written. It is abandoned.
        engine.process, engine.running, engine.busy, engine.stoppable = process_id(), 0, False, False
    cdef Error error = TABLIC_BUSY if engine.busy else TABLIC_OK
    engine.busy = True
    unlock(&engine.lock)
    return error


cdef inline void vacate(Engine* engine) noexcept nogil:
    lock(engine)
    engine.busy = engine.stoppable = False
    unlock(&engine.lock)


cdef inline Error enter(Engine* engine, const RuleSet* rules, int threads, double deadline, int manner) noexcept nogil:
    cdef int at
    cdef Error error = claim(engine, threads)
    if error:
        return error
    engine.threads.size, engine.calls = min(threads, engine.most_threads), engine.calls + 1
    while engine.running < engine.threads.size:
        error = add_thread(engine)
        if error:
            vacate(engine)
            return error
    if not manner & CHEAP or engine.calls > CHEAP_CALLS:
        for at in range(engine.threads.size):
            use_large_pages(engine.threads.members[at].worker)
    begin_call(&engine.threads, rules, deadline, engine.check_signals)
    if manner & STOPPABLE:
        lock(engine)
        engine.stoppable = True
        if engine.errand_stopped:
            fetch_add(&engine.threads.interrupted, STOP_ASKED)
        unlock(&engine.lock)
    return TABLIC_OK


cdef inline Error leave(Engine* engine) noexcept nogil:
    cdef Stop stop = leader(&engine.threads).budget.stop
    cdef int at
    for at in range(1, engine.threads.size):
        if engine.threads.members[at].worker.budget.stop == OUT_OF_MEMORY:
            stop = OUT_OF_MEMORY
    vacate(engine)
    return failure_of(stop)


cdef inline bint stop_engine(Engine* engine) noexcept nogil:
    """From any thread. Returns whether there was work to stop."""
    lock(engine)
    engine.errand_stopped = engine.errands > 0
    cdef bint was_at_work = engine.stoppable or engine.errand_stopped
    if engine.stoppable:
        fetch_add(&engine.threads.interrupted, STOP_ASKED)
    unlock(&engine.lock)
    return was_at_work


cdef inline bint count_errands(Engine* engine, int change) noexcept nogil:
    """Begins one, ends one, or with 0 neither. Returns whether they were stopped."""
    lock(engine)
    cdef bint stopped = engine.errand_stopped
    engine.errands += change
    engine.errand_stopped = stopped and engine.errands > 0
    unlock(&engine.lock)
    return stopped
