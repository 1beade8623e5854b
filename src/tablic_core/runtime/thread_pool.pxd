from libc.stdint cimport int64_t

from ..kernel.game.ruleset cimport RuleSet
from ..kernel.threads.thread_pool cimport Threads


# Threads and their memory. Every use is `open`, then work without the GIL, then `close`.
cdef class ThreadPool:
    cdef Threads workers
    cdef int running
    cdef int64_t process
    # These two change only in the pool's critical section.
    cdef bint busy
    cdef bint stoppable

    # `seconds` is negative for no limit.
    cdef Threads* open(self, const RuleSet* rules, int threads, double started, double seconds) except NULL
    # Lets `stop` end the work, until `close`.
    cdef void allow_stop(self) noexcept
    # From any thread. Returns whether there was such work.
    cdef bint stop(self) noexcept
    # Raises what Ctrl-C or a failure left behind.
    cdef int close(self) except -1
    cdef int claim(self, int threads) except -1
    cdef void vacate(self) noexcept
    cdef int add_thread(self) except -1


cdef ThreadPool local_pool()
