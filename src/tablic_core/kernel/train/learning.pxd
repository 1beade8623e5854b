# A network in single precision: its passes forward and back, and RMSProp.
from libc.math cimport sqrtf
from libc.stdint cimport int64_t, uint16_t
from libc.string cimport memcpy, memset

from ..network.layout cimport Layout
from ..network.network cimport HEADS, HIDDEN, MAX_PARTIAL, MAX_WHOLE, MAX_WIDTH, Inputs

cdef extern from "kernel/train/mixing.h" nogil:
    void mix_rows "tb_mix_rows" (
        float* out, const float* rows, const uint16_t* chosen, const float* factors, int count, int width)
    void scatter_rows "tb_scatter_rows" (
        float* rows, const float* source, const uint16_t* chosen, const float* factors, int count, int width)

cdef struct Student:
    Layout layout
    float* weights
    float* gradient
    float by_input[HEADS * MAX_WIDTH * HIDDEN]  # the hidden weights again, as [HEADS][width][HIDDEN]

# The first layer's rows that count, and by how much.
cdef struct Rows:
    int count
    uint16_t chosen[MAX_WHOLE + MAX_PARTIAL]
    float factors[MAX_WHOLE + MAX_PARTIAL]

cdef struct Pass:
    float first[MAX_WIDTH]  # the first layer's sums, then its activations, and on the way back its blame
    float hidden[HIDDEN]
    int head


cdef inline void list_rows(const Inputs* inputs, int replaced, Rows* rows) noexcept nogil:
    """`replaced` is taken away."""
    cdef int at
    rows.count, rows.chosen[0], rows.factors[0] = 1 + inputs.whole_count + inputs.partial_count, replaced, -1
    for at in range(inputs.whole_count):
        rows.chosen[1 + at], rows.factors[1 + at] = inputs.whole[at], 1
    for at in range(inputs.partial_count):
        rows.chosen[1 + inputs.whole_count + at] = inputs.partial[at]
        rows.factors[1 + inputs.whole_count + at] = inputs.share[at] / <float>32768


cdef inline void sum_rows(const Student* student, const Rows* rows, float* sums) noexcept nogil:
    mix_rows(sums, student.weights, rows.chosen, rows.factors, rows.count, student.layout.width)


cdef inline void blame_rows(Student* student, const Rows* rows, const float* blame) noexcept nogil:
    scatter_rows(student.gradient, blame, rows.chosen, rows.factors, rows.count, student.layout.width)


cdef inline void pass_to_hidden(const Student* student, Pass* run) noexcept nogil:
    cdef int at, lit = 0, width = student.layout.width
    cdef uint16_t chosen[MAX_WIDTH + 1]
    cdef float factors[MAX_WIDTH + 1]
    cdef float zero = 0
    for at in range(width):
        run.first[at] = run.first[at] if run.first[at] > zero else zero
    for at in range(width):
        chosen[lit], factors[lit] = at, run.first[at]
        lit += run.first[at] > zero
    memcpy(run.hidden, student.weights + student.layout.hidden_bias + run.head * HIDDEN, sizeof(run.hidden))
    mix_rows(run.hidden, student.by_input + run.head * width * HIDDEN, chosen, factors, lit, HIDDEN)


cdef inline float pass_to_output(const Student* student, Pass* run) noexcept nogil:
    cdef const float* weights = student.weights + student.layout.output_weights + run.head * HIDDEN
    cdef float zero = 0, total = student.weights[student.layout.output_bias + run.head]
    cdef int at
    pass_to_hidden(student, run)
    for at in range(HIDDEN):
        run.hidden[at] = run.hidden[at] if run.hidden[at] > zero else zero
    for at in range(HIDDEN):
        total += run.hidden[at] * weights[at]
    return total


cdef inline void back_from_hidden(Student* student, Pass* run, const float* slopes) noexcept nogil:
    """`slopes` are those of the loss in each hidden unit's sum."""
    cdef int at, count = 0, width = student.layout.width
    cdef int64_t weights_at = student.layout.hidden_weights + run.head * HIDDEN * width
    cdef uint16_t chosen[HIDDEN + 1]
    cdef float factors[HIDDEN + 1]
    cdef float blame[MAX_WIDTH]
    cdef float zero = 0
    for at in range(HIDDEN):
        student.gradient[student.layout.hidden_bias + run.head * HIDDEN + at] += slopes[at]
        chosen[count], factors[count] = at, slopes[at]
        count += slopes[at] != zero
    scatter_rows(student.gradient + weights_at, run.first, chosen, factors, count, width)
    memset(blame, 0, width * sizeof(float))
    mix_rows(blame, student.weights + weights_at, chosen, factors, count, width)
    for at in range(width):
        run.first[at] = blame[at] if run.first[at] > zero else zero


cdef inline void back_from_output(Student* student, Pass* run, float slope) noexcept nogil:
    cdef int64_t at, weights_at = student.layout.output_weights + run.head * HIDDEN
    cdef float slopes[HIDDEN]
    student.gradient[student.layout.output_bias + run.head] += slope
    for at in range(HIDDEN):
        slopes[at] = slope * student.weights[weights_at + at] * (run.hidden[at] > 0)
        student.gradient[weights_at + at] += slope * run.hidden[at]
    back_from_hidden(student, run, slopes)


cdef inline void begin_batch(Student* student) noexcept nogil:
    cdef int head, at, unit, width = student.layout.width
    cdef const float* weights = student.weights + student.layout.hidden_weights
    memset(student.weights, 0, width * sizeof(float))  # the row of NO_INPUT
    for head in range(HEADS):
        for at in range(width):
            for unit in range(HIDDEN):
                student.by_input[(head * width + at) * HIDDEN + unit] = weights[(head * HIDDEN + unit) * width + at]


cdef inline void step_down(float* weights, float* variance, float* gradient, int64_t count, float rate) noexcept nogil:
    # The small term keeps an unused weight's variance out of the subnormal range, where arithmetic is slow.
    cdef float slope, keep = 0.995, one = 1, least = 1e-4, decay = 0.02
    cdef int64_t at
    for at in range(count):
        slope, gradient[at] = gradient[at], 0
        variance[at] = keep * variance[at] + (one - keep) * (slope * slope + least)
        weights[at] -= rate * (slope / sqrtf(variance[at]) + decay * weights[at])
