"""The kernel, compiled for x86-64 with AVX2, BMI2 and popcnt."""

from .entry cimport Kernel
from .export cimport export

cdef Kernel kernel
CAPSULE = export(&kernel)
