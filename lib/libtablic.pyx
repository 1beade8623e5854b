"""The functions of include/tablic.h, which check their arguments and go through the kernel's door.

None of them touches Python, and this module is never initialised: lib/without_python.c leaves that part out.
"""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy, memset

from tablic_core.kernel.base cimport shared as tb
from tablic_core.kernel.base.counts cimport ALL_CARDS, CARDS, Mask
from tablic_core.kernel.base.platform cimport give_way, try_lock, unlock
from tablic_core.kernel.base.shared cimport CardMove, Error, Options, Value
from tablic_core.kernel.engine.door cimport Door

cdef extern from "processor_paths.h" nogil:
    void open_best_door "tb_open_best_door" (Door* door)

cdef extern from "tablic.h" nogil:
    ctypedef bint Bool "bool"


cdef public const char* tablic_version() noexcept nogil:
    return tb.TABLIC_VERSION


cdef public const char* tablic_error_text(int error) noexcept nogil:
    return tb.error_text(error)


include "rules.pxi"
include "games.pxi"
include "moves.pxi"
include "searches.pxi"
