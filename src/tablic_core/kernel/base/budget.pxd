# The limits of one thread's work. Hot loops call `spend`, and unwind once it returns true.
from libc.stdint cimport int64_t

from .platform cimport fetch_add, now, shared_read
from .shared cimport TABLIC_BAD_CHOICE, TABLIC_NO_MEMORY, TABLIC_OK, TABLIC_STOPPED, TABLIC_TOO_MANY_MOVES, Error

cdef enum:
    NODES_PER_POLL = 64

cdef extern from * nogil:
    const int64_t NO_NODE_LIMIT "(1LL << 62)"
    const int64_t STOP_ASKED "(1LL << 32)"  # added to `interrupted` for a search that is to end with its best so far
    const double NO_DEADLINE "1e300"

cdef enum Stop:
    RUNNING
    OUT_OF_NODES
    OUT_OF_TIME
    INTERRUPTED
    TOO_MANY_MOVES
    OUT_OF_MEMORY
    UNKNOWN_METHOD

ctypedef bint (*SignalCheck)() noexcept nogil

cdef struct Budget:
    int64_t nodes
    int64_t node_limit
    int64_t next_poll
    double deadline
    Stop stop
    int64_t* interrupted  # shared by all threads of a call
    SignalCheck check_signals  # only the calling thread has one
    double next_signal_check


cdef inline Error failure_of(Stop stop) noexcept nogil:
    """A limit that ran out is no failure."""
    return (
        TABLIC_STOPPED if stop == INTERRUPTED else TABLIC_NO_MEMORY if stop == OUT_OF_MEMORY
        else TABLIC_TOO_MANY_MOVES if stop == TOO_MANY_MOVES else TABLIC_BAD_CHOICE if stop == UNKNOWN_METHOD
        else TABLIC_OK
    )


cdef inline void allow_nodes(Budget* budget, int64_t limit) noexcept nogil:
    """Starts a new count. Time that has run out stays run out."""
    budget.nodes = 0
    budget.node_limit = limit
    budget.next_poll = min(limit + 1, NODES_PER_POLL)
    if budget.stop == OUT_OF_NODES:
        budget.stop = RUNNING
    elif budget.stop:
        budget.next_poll = 0


cdef inline double deadline_after(double started, double seconds) noexcept nogil:
    """No limit is negative. A little of the time is kept for winding up."""
    return NO_DEADLINE if seconds < 0 else started + seconds - min(0.015 * seconds + 8e-6, 0.002)


cdef inline void open_budget(Budget* budget, double deadline, int64_t* interrupted, SignalCheck check) noexcept nogil:
    budget.stop = RUNNING
    budget.deadline = deadline
    budget.interrupted = interrupted
    budget.check_signals = check
    budget.next_signal_check = 0
    allow_nodes(budget, NO_NODE_LIMIT)


cdef inline void extend(Budget* budget, double deadline) noexcept nogil:
    """Sets a later deadline, after a step that was given only part of the time."""
    budget.deadline = deadline
    if budget.stop == OUT_OF_TIME:
        budget.stop = RUNNING


cdef inline void halt(Budget* budget, Stop reason) noexcept nogil:
    if not budget.stop:
        budget.stop = reason
    budget.next_poll = 0


cdef inline bint is_interrupted(const Budget* budget) noexcept nogil:
    return shared_read(budget.interrupted) % STOP_ASKED != 0


cdef inline void interrupt(Budget* budget) noexcept nogil:
    """Ends the call on all its threads, for the exception that is set in the calling one."""
    fetch_add(budget.interrupted, 1)
    budget.stop, budget.next_poll = INTERRUPTED, 0


cdef inline bint watch_clock(Budget* budget) noexcept nogil:
    """Looks at the clock and for Ctrl-C. For work that is not counted in nodes."""
    cdef double time = now()
    if budget.check_signals and time >= budget.next_signal_check and not shared_read(budget.interrupted):
        # The check takes the GIL, which a short search should never wait for.
        if budget.next_signal_check and budget.check_signals():
            fetch_add(budget.interrupted, 1)
        budget.next_signal_check = now() + 0.03
    if shared_read(budget.interrupted):
        halt(budget, INTERRUPTED if is_interrupted(budget) else OUT_OF_TIME)
    elif time >= budget.deadline:
        halt(budget, OUT_OF_TIME)
    return budget.stop != RUNNING


cdef inline bint poll(Budget* budget) noexcept nogil:
    if budget.stop:
        return True
    budget.next_poll = min(budget.node_limit + 1, budget.nodes + NODES_PER_POLL)
    if budget.nodes > budget.node_limit:
        halt(budget, OUT_OF_NODES)
    return watch_clock(budget)


cdef inline bint spend(Budget* budget, int nodes) noexcept nogil:
    budget.nodes += nodes
    return budget.nodes >= budget.next_poll and poll(budget)
