"""Picks the fastest build of the kernel that this processor can run, or the one that TABLIC_KERNEL names."""

from cpython.pycapsule cimport PyCapsule_GetPointer

import os
from importlib import import_module, machinery

cdef extern from "kernel/base/processor.h":
    int vector_level "tb_vector_level" ()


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


cdef const Kernel* kernel() noexcept nogil:
    return chosen
