"""The threads and memory that searches run in."""

cimport cython
from libc.stdlib cimport calloc, free

from ..kernel.base.budget cimport OUT_OF_MEMORY, RUNNING, STOP_ASKED, Stop, deadline_after
from ..kernel.base.platform cimport fetch_add, process_id
from ..kernel.movegen.worker cimport free_worker, new_worker
from ..kernel.threads.thread_pool cimport Thread, acquire, begin_call, free_lock, new_lock, release, serve
from .signals cimport check_signals, raise_failure

import os
from _thread import _local

from ..errors import EngineBusyError

cdef extern from "pythread.h":
    unsigned long start_thread "PyThread_start_new_thread" (void (*function)(void*) noexcept nogil, void* argument)

# Results do not depend on the number of threads, so more than there are cores would only cost memory.
cdef int MOST_THREADS = max(os.cpu_count() or 1, 4)
cdef object per_thread = _local()


@cython.final
cdef class ThreadPool:
    def __cinit__(self):
        self.process = process_id()
        self.workers.members = <Thread**>calloc(MOST_THREADS, sizeof(Thread*))
        if not self.workers.members:
            raise MemoryError

    def __dealloc__(self):
        cdef int at
        for at in range(self.running):
            if at and self.process != process_id():
                break
            if at:
                self.workers.members[at].job = NULL
                release(self.workers.members[at].start)
                acquire(self.workers.members[at].finished, True)
            free_thread(self.workers.members[at])
        free(self.workers.members)

    cdef int add_thread(self) except -1:
        cdef Thread* member = <Thread*>calloc(1, sizeof(Thread))
        if member:
            member.worker, member.start, member.finished = new_worker(), new_lock(), new_lock()
        if not (member and member.worker and member.start and member.finished):
            free_thread(member)
            raise MemoryError
        acquire(member.start, True)
        acquire(member.finished, True)
        if self.running and start_thread(serve, member) == <unsigned long>-1:
            free_thread(member)
            raise RuntimeError("the system would not start another thread")
        self.workers.members[self.running] = member
        self.running += 1
        return 0

    @cython.critical_section
    cdef int claim(self, int threads) except -1:
        if (threads > 1 or self.busy) and self.process != process_id():
            # A fork copies no threads, and may have caught their memory half written. It is abandoned.
            self.process, self.running, self.busy = process_id(), 0, False
        if self.busy:
            raise EngineBusyError("this Engine is already at work: give each thread an Engine of its own")
        self.busy, self.stoppable = True, False
        return 0

    @cython.critical_section
    cdef void vacate(self) noexcept:
        self.busy = self.stoppable = False

    cdef Threads* open(self, const RuleSet* rules, int threads, double started, double seconds) except NULL:
        self.claim(threads)
        self.workers.size = min(threads, MOST_THREADS)
        try:
            while self.running < self.workers.size:
                self.add_thread()
        except BaseException:
            self.vacate()
            raise
        begin_call(&self.workers, rules, deadline_after(started, seconds), check_signals)
        return &self.workers

    @cython.critical_section
    cdef void allow_stop(self) noexcept:
        self.stoppable = True

    @cython.critical_section
    cdef bint stop(self) noexcept:
        if self.stoppable:
            fetch_add(&self.workers.interrupted, STOP_ASKED)
        return self.stoppable

    cdef int close(self) except -1:
        cdef Stop stop = RUNNING
        cdef int at
        for at in range(self.workers.size):
            if at == 0 or self.workers.members[at].worker.budget.stop == OUT_OF_MEMORY:
                stop = self.workers.members[at].worker.budget.stop
        self.vacate()
        return raise_failure(stop)


cdef void free_thread(Thread* member) noexcept:
    if member:
        free_worker(member.worker)
        if member.start:
            free_lock(member.start)
        if member.finished:
            free_lock(member.finished)
        free(member)


cdef ThreadPool local_pool():
    """The calling thread's own."""
    try:
        return per_thread.pool
    except AttributeError:
        per_thread.pool = ThreadPool()
        return per_thread.pool
