from ..kernel.entry cimport Kernel


# The build of the kernel that suits this processor. It is chosen once, at import.
cdef const Kernel* kernel() noexcept nogil
