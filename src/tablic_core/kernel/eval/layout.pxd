# Where the network's arrays lie, in stored weights and in training alike. Any change to them, or to the evaluator's
# inputs, makes a new network, which needs a name of its own in weights/file.py.
from libc.stdint cimport int64_t

from .evaluator cimport INPUTS
from .network cimport HEADS, HIDDEN

# Counted in numbers. The rows [INPUTS][width] come first.
cdef struct Layout:
    int64_t hidden_weights  # [HEADS][HIDDEN][width] in training, and in the order of `Network` once stored
    int64_t hidden_bias  # [HEADS][HIDDEN]; stored numbers have 16 bits up to here, and 32 from here on
    int64_t output_weights  # [HEADS][HIDDEN]
    int64_t output_bias  # [HEADS]
    int64_t end


cdef inline Layout layout_for(int width) noexcept nogil:
    cdef int64_t bias = (INPUTS + HEADS * HIDDEN) * width, output_bias = bias + 2 * HEADS * HIDDEN
    return Layout(INPUTS * width, bias, bias + HEADS * HIDDEN, output_bias, output_bias + HEADS)
