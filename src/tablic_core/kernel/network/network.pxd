# An NNUE: sparse inputs, a first layer, 32 hidden units and one output, in 16-bit integers scaled by 1024. The last two
# layers come in one version, a head, for each number of cards left in the hand.
from libc.stdint cimport int16_t, int32_t, int64_t, uint16_t

cdef enum:
    NARROW = 32  # the one width that is no multiple of 128
    MAX_WIDTH = 512
    HIDDEN = 32
    HEADS = 6
    NO_INPUT = 0  # a row of zeros
    HIDDEN_SHIFT = 20  # a hidden unit's sum has so many bits behind the point
    MAX_WHOLE = 112
    MAX_PARTIAL = 64

cdef extern from "kernel/network/vectors.h" nogil:
    ctypedef struct Inputs "tb_inputs":
        int whole_count
        int partial_count
        uint16_t whole[MAX_WHOLE]
        uint16_t partial[MAX_PARTIAL]
        uint16_t share[MAX_PARTIAL]

    void add_rows "tb_add_rows" (
        int16_t* out, const int16_t* start, const int16_t* minus, const int16_t* rows, const Inputs* inputs,
        int width, int16_t least)
    void dense "tb_dense" (int32_t* out, const int32_t* bias, const int16_t* weights, const int16_t* inputs, int width)
    int32_t output "tb_output" (const int32_t* hidden, const int32_t* weights)

cdef struct Network:
    int width
    int unit  # the points that an output of 1 stands for
    const int16_t* rows  # [input][width]
    const int16_t* hidden_weights  # [head][width / 2][HIDDEN][2]
    const int32_t* hidden_bias  # [head][HIDDEN]
    const int32_t* output_weights  # [head][HIDDEN]
    const int32_t* output_bias  # [head]


cdef inline void add_input(Inputs* inputs, int index, bint wanted) noexcept nogil:
    """Without a branch, which would often be mispredicted."""
    inputs.whole[inputs.whole_count] = index
    inputs.whole_count += wanted


cdef inline void add_share(Inputs* inputs, int index, int share, bint wanted) noexcept nogil:
    inputs.partial[inputs.partial_count], inputs.share[inputs.partial_count] = index, share
    inputs.partial_count += wanted


cdef inline void sum_hidden(const Network* network, int head, const int16_t* active, int32_t* hidden) noexcept nogil:
    """From the first layer's activations."""
    dense(
        hidden, network.hidden_bias + head * HIDDEN, network.hidden_weights + head * HIDDEN * network.width, active,
        network.width,
    )


cdef inline int run_head(const Network* network, int head, const int16_t* active, int parts) noexcept nogil:
    """The output for the first layer's activations, in so many parts of a point."""
    cdef int32_t hidden[HIDDEN]
    sum_hidden(network, head, active, hidden)
    cdef int64_t total = <int64_t>output(hidden, network.output_weights + head * HIDDEN) + network.output_bias[head]
    return (total * network.unit * parts) >> HIDDEN_SHIFT
