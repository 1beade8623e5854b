"""Python's end of the kernel's door: the fastest build that can run here, its engines, its numbers and its errors."""

cimport cython
from cpython.pycapsule cimport PyCapsule_GetPointer

from ..kernel.base cimport shared
from ..kernel.engine cimport options
from ..kernel.engine.door cimport Kernel
from ..kernel.engine.engine cimport DEFAULT_HASH_MB, free_engine, new_engine
from .signals cimport check_signals

import os
from _thread import _local
from importlib import import_module, machinery

from .. import errors

cdef extern from "kernel/base/processor.h":
    int vector_level "tb_vector_level" ()

VERSION = shared.TABLIC_VERSION.decode()
MAX_EFFORT, MAX_NODES = shared.TABLIC_MAX_EFFORT, shared.TABLIC_MAX_NODES
MAX_DEPTH, MAX_THREADS = shared.TABLIC_MAX_DEPTH, shared.TABLIC_MAX_THREADS
UNTRAINED_NODES = options.UNTRAINED_NODES
LEVEL_NUMBERS = [options.LEVELS[level] for level in range(1, shared.TABLIC_MASTER + 1)]

cdef dict FAILURES = {
    shared.TABLIC_NO_MEMORY: MemoryError,
    shared.TABLIC_NO_THREAD: RuntimeError,
    shared.TABLIC_BUSY: errors.EngineBusyError,
    shared.TABLIC_BAD_WEIGHTS: errors.FormatError,
    shared.TABLIC_NOTHING_TO_UNDO: errors.IllegalMoveError,
    shared.TABLIC_TOO_MANY_MOVES: errors.TooManyMovesError,
    **dict.fromkeys([shared.TABLIC_DEAL_OVER, shared.TABLIC_THREE_SIDES], errors.PositionError),
    **dict.fromkeys(
        [shared.TABLIC_OUT_OF_NODES, shared.TABLIC_OUT_OF_TIME, shared.TABLIC_STOPPED], errors.LimitReachedError
    ),
}
cdef object per_thread = _local()


def failure(int error):
    """The exception for an error code."""
    advice = ": iter_captures and iter_legal_moves give them one at a time" * (error == shared.TABLIC_TOO_MANY_MOVES)
    return FAILURES.get(error, errors.ArgumentError)(shared.error_text(error).decode() + advice)


def _is_built(name):
    folder = os.path.join(os.path.dirname(os.path.dirname(__file__)), "kernel")
    return any([os.path.exists(os.path.join(folder, name + suffix)) for suffix in machinery.EXTENSION_SUFFIXES])


AVAILABLE = ("portable", *filter(_is_built, ("avx2", "avx512")[:vector_level()]))
KERNEL = os.environ.get("TABLIC_KERNEL") or AVAILABLE[-1]
if KERNEL not in AVAILABLE:
    raise ImportError(f"TABLIC_KERNEL is {KERNEL!r}, but this machine can run only {', '.join(AVAILABLE)}")

cdef const Kernel* chosen = <Kernel*>PyCapsule_GetPointer(
    import_module(f"tablic_core.kernel.{KERNEL}").CAPSULE, b"tablic.kernel"
)


cdef const Door* door() noexcept nogil:
    return &chosen.door


cdef const Annex* annex() noexcept nogil:
    return &chosen.annex


@cython.final
cdef class Handle:
    def __cinit__(self, int hash_mb=DEFAULT_HASH_MB):
        self.engine = new_engine(hash_mb, check_signals)
        if not self.engine:
            raise MemoryError

    def __dealloc__(self):
        free_engine(self.engine)


cdef Handle local_handle():
    try:
        return per_thread.handle
    except AttributeError:
        per_thread.handle = Handle()
        return per_thread.handle
