# The learned evaluator, an NNUE: sparse inputs, a wide layer, 32 hidden units and one output, in 16-bit integers
# scaled by 1024. The last two layers come in one version for each number of cards left in the hand.
from libc.stdint cimport int16_t, int32_t, int64_t, uint16_t

from ..game.state cimport POINT

cdef enum:
    MAX_WIDTH = 512
    HIDDEN = 32
    HEADS = 6

cdef extern from "kernel/eval/vectors.h" nogil:
    ctypedef struct Inputs "tb_inputs":
        int whole_count
        int partial_count
        uint16_t whole[64]
        uint16_t partial[16]
        uint16_t share[16]

    void add_rows "tb_add_rows" (
        int16_t* out, const int16_t* start, const int16_t* minus, const int16_t* rows, const Inputs* inputs,
        int width, int16_t least)
    void dense "tb_dense" (int32_t* out, const int32_t* bias, const int16_t* weights, const int16_t* inputs, int width)
    int32_t output "tb_output" (const int32_t* hidden, const int32_t* weights)
    void mix_wide_rows "tb_mix_wide_rows" (
        float* out, const float* rows, const uint16_t* chosen, const float* factors, int count, int width)
    void mix_hidden_rows "tb_mix_hidden_rows" (
        float* out, const float* rows, const uint16_t* chosen, const float* factors, int count, int width)
    void scatter_rows "tb_scatter_rows" (
        float* rows, const float* source, const uint16_t* chosen, const float* factors, int count, int width)

cdef struct Network:
    int width
    int unit  # the points that an output of 1 stands for
    const int16_t* rows  # [input][width]
    const int16_t* hidden_weights  # [head][width / 2][HIDDEN][2]
    const int32_t* hidden_bias  # [head][HIDDEN]
    const int32_t* output_weights  # [head][HIDDEN]
    const int32_t* output_bias  # [head]


cdef inline int run_head(const Network* network, int head, const int16_t* active) noexcept nogil:
    """The output for the wide layer's activations, in POINTs."""
    cdef int32_t hidden[HIDDEN]
    dense(
        hidden, network.hidden_bias + head * HIDDEN, network.hidden_weights + head * HIDDEN * network.width, active,
        network.width,
    )
    cdef int64_t total = <int64_t>output(hidden, network.output_weights + head * HIDDEN) + network.output_bias[head]
    return (total * network.unit * POINT) >> 20
