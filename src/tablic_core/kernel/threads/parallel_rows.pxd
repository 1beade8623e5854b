# The rows of a batch call, shared out among threads.
#
# Threads claim runs of rows in order and finish what they claimed, so the first row that fails is the same for any
# number of threads.
from libc.stdint cimport int64_t

from ..base.budget cimport NO_DEADLINE, extend, watch_clock
from ..base.platform cimport fetch_add, shared_read
from ..movegen.worker cimport Worker
from .thread_pool cimport Crew, run_together

cdef enum:
    MAX_THREADS = 1024
    NO_ROW = -1

# Works on the rows from `first` up to `end`. Returns the row that failed, or else NO_ROW.
ctypedef int64_t (*RowJob)(Worker* worker, void* task, int64_t first, int64_t end) noexcept nogil

cdef struct Sweep:
    RowJob job
    void* task
    int64_t rows
    int64_t run
    int64_t claimed
    int64_t failures
    int64_t failed[MAX_THREADS]  # a thread stops at its first


cdef inline void work_on_rows(Worker* worker, void* task) noexcept nogil:
    cdef Sweep* sweep = <Sweep*>task
    cdef int64_t first, failed
    while not shared_read(&sweep.failures):
        first = fetch_add(&sweep.claimed, sweep.run)
        extend(&worker.budget, NO_DEADLINE)
        if first >= sweep.rows or watch_clock(&worker.budget):
            return
        failed = sweep.job(worker, sweep.task, first, min(first + sweep.run, sweep.rows))
        if failed != NO_ROW:
            sweep.failed[fetch_add(&sweep.failures, 1)] = failed


cdef inline int64_t sweep_rows(Crew* crew, RowJob job, void* task, int64_t rows, int64_t run) noexcept nogil:
    """Returns the first row that failed, or NO_ROW. Ctrl-C and failures in a budget are left for the crew's owner."""
    cdef Sweep sweep
    cdef int64_t at, first = NO_ROW
    sweep.job, sweep.task, sweep.rows, sweep.run, sweep.claimed, sweep.failures = job, task, rows, run, 0, 0
    run_together(crew, work_on_rows, &sweep, (rows + run - 1) // run)
    for at in range(sweep.failures):
        first = sweep.failed[at] if at == 0 else min(first, sweep.failed[at])
    return first
