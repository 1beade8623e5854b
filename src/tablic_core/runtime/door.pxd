from ..kernel.engine.door cimport Annex, Door
from ..kernel.engine.engine cimport Engine


# Owns one of the kernel's engines.
cdef class Handle:
    cdef Engine* engine


# Of the build that suits this processor, which is chosen at import.
cdef const Door* door() noexcept nogil
cdef const Annex* annex() noexcept nogil

# The calling thread's own.
cdef Handle local_handle()
