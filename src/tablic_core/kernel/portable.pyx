"""The kernel, compiled for any processor."""

from .entry cimport Kernel
from .export cimport export

cdef Kernel kernel
CAPSULE = export(&kernel)
