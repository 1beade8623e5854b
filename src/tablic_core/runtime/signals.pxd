# Ctrl-C for work that runs without the GIL.

cdef extern from *:
    """
    /* Leaves the handler's exception set in the calling thread, for `failures.check` to raise. */
    static int tb_check_signals(void) {
        PyGILState_STATE state = PyGILState_Ensure();
        int raised = PyErr_CheckSignals() < 0;
        PyGILState_Release(state);
        return raised;
    }
    """
    bint check_signals "tb_check_signals" () noexcept nogil
