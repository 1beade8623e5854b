# Where a network's arrays lie, in stored weights and in training alike. Any change to them, or to some network's
# inputs, needs a new name in weights/file.py.
from libc.stdint cimport int64_t

from .network cimport HEADS, HIDDEN

# Counted in numbers. The rows [inputs][width] come first.
cdef struct Layout:
    int width
    int64_t hidden_weights  # [HEADS][HIDDEN][width] in training, and in the order of `Network` once stored
    int64_t hidden_bias  # [HEADS][HIDDEN]; stored numbers have 16 bits up to here, and 32 from here on
    int64_t output_weights  # [HEADS][HIDDEN]
    int64_t output_bias  # [HEADS]
    int64_t end


cdef inline Layout layout_for(int inputs, int width) noexcept nogil:
    cdef int64_t bias = (inputs + HEADS * HIDDEN) * width, output_bias = bias + 2 * HEADS * HIDDEN
    return Layout(width, inputs * width, bias, bias + HEADS * HIDDEN, output_bias, output_bias + HEADS)
