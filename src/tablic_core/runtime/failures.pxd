# The exceptions for the kernel's error codes.
from ..kernel.base.shared cimport TABLIC_OK, Error

cdef extern from *:
    """
    static int tb_raise_pending(void) { return PyErr_Occurred() ? -1 : 0; }
    """
    int raise_pending "tb_raise_pending" () except -1


cdef inline int check(Error error) except -1:
    """Call it before any other Python code, which would lose an exception that a callback or Ctrl-C has left set."""
    raise_pending()
    if error != TABLIC_OK:
        from tablic_core.runtime.door import failure

        raise failure(error)
    return 0
