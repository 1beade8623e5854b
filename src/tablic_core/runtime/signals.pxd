# Ctrl-C for work that runs without the GIL, and the errors for work that was stopped.
from ..kernel.base.budget cimport INTERRUPTED, OUT_OF_MEMORY, TOO_MANY_MOVES, UNKNOWN_METHOD, Stop

cdef extern from *:
    """
    /* Leaves the handler's exception set in the calling thread, for `raise_pending` to raise. */
    static int tb_check_signals(void) {
        PyGILState_STATE state = PyGILState_Ensure();
        int raised = PyErr_CheckSignals() < 0;
        PyGILState_Release(state);
        return raised;
    }
    static int tb_raise_pending(void) { return PyErr_Occurred() ? -1 : 0; }
    """
    bint check_signals "tb_check_signals" () noexcept nogil
    int raise_pending "tb_raise_pending" () except -1


cdef inline int raise_failure(Stop stop) except -1:
    """Call it before any other Python code. A limit that ran out is no failure."""
    raise_pending()
    if stop == INTERRUPTED:
        raise KeyboardInterrupt
    if stop == OUT_OF_MEMORY:
        raise MemoryError
    if stop == UNKNOWN_METHOD:
        raise NotImplementedError("the kernel was asked for a search that `try_play` does not know")
    if stop == TOO_MANY_MOVES:
        from tablic_core.errors import TooManyMovesError

        raise TooManyMovesError(
            "there are over a million moves to list: iter_captures and iter_legal_moves give them one at a time"
        )
    return 0
