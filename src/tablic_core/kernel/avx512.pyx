"""The kernel, compiled for x86-64 with AVX-512."""

from .entry cimport Kernel
from .export cimport export

cdef Kernel kernel
CAPSULE = export(&kernel)
