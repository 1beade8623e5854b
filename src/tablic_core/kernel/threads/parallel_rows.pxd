# The rows of a batch call, shared out among threads.
#
# Threads claim runs of rows in order and finish what they claimed, so the first row that fails is the same for any
# number of threads.
from libc.stdint cimport int64_t

from ..base.budget cimport NO_DEADLINE, extend, watch_clock
from ..base.platform cimport fetch_add, shared_read
from ..base.shared cimport TABLIC_MAX_THREADS
from ..movegen.worker cimport Worker
from .thread_pool cimport Threads, run_together

cdef enum:
    NO_ROW = -1

# Works on the rows from `first` up to `end`. Returns the row that failed, or else NO_ROW.
ctypedef int64_t (*RowJob)(Worker* worker, void* task, int64_t first, int64_t end) noexcept nogil

cdef struct RowRun:
    RowJob job
    void* task
    int64_t rows
    int64_t run
    int64_t claimed
    int64_t failures
    int64_t failed[TABLIC_MAX_THREADS]  # a thread stops at its first


cdef inline void work_on_rows(Worker* worker, void* task) noexcept nogil:
    cdef RowRun* work = <RowRun*>task
    cdef int64_t first, failed
    while not shared_read(&work.failures):
        first = fetch_add(&work.claimed, work.run)
        extend(&worker.budget, NO_DEADLINE)
        if first >= work.rows or watch_clock(&worker.budget):
            return
        failed = work.job(worker, work.task, first, min(first + work.run, work.rows))
        if failed != NO_ROW:
            work.failed[fetch_add(&work.failures, 1)] = failed


cdef inline int64_t share_rows(Threads* threads, RowJob job, void* task, int64_t rows, int64_t run) noexcept nogil:
    """Returns the first row that failed, or NO_ROW. Ctrl-C and failures in a budget are left for the caller."""
    cdef RowRun work
    cdef int64_t at, first = NO_ROW
    work.job, work.task, work.rows, work.run, work.claimed, work.failures = job, task, rows, run, 0, 0
    run_together(threads, work_on_rows, &work, (rows + run - 1) // run)
    for at in range(work.failures):
        first = work.failed[at] if at == 0 else min(first, work.failed[at])
    return first
