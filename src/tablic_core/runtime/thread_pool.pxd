from libc.stdint cimport int64_t

from ..kernel.game.ruleset cimport RuleSet
from ..kernel.threads.thread_pool cimport Threads


# Threads and their memory. Every use is `open`, then work without the GIL, then `close`.
cdef class ThreadPool:
    cdef Threads workers
    cdef int running
    cdef int64_t process
    cdef bint busy

    # `seconds` is negative for no limit.
    cdef Threads* open(self, const RuleSet* rules, int threads, double started, double seconds) except NULL
    # Raises what Ctrl-C or a failure left behind.
    cdef int close(self) except -1
    cdef int add_thread(self) except -1


cdef ThreadPool local_pool()
