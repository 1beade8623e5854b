# Training the network: squared error, backpropagation and Adam, in single precision.
from libc.math cimport sqrtf
from libc.stdint cimport int16_t, int64_t, uint16_t
from libc.string cimport memcpy, memset

from ..eval.layout cimport Layout, layout_for
from ..eval.network cimport HEADS, HIDDEN, MAX_WIDTH, mix_hidden_rows, mix_wide_rows, scatter_rows
from .selfplay cimport LESSON_HEADER, LESSON_UNIT, MAX_LESSON

# Four arrays of one Layout.
cdef struct Training:
    int width
    int unit
    float* weights
    float* gradient
    float* momentum
    float* variance
    float* by_input  # the hidden weights again, as [HEADS][width][HIDDEN]
    double squared_error
    int64_t lessons


cdef inline void study_lesson(Training* training, const uint16_t* lesson) noexcept nogil:
    cdef int at, count = lesson[0], head = lesson[1], width = training.width, lit = 0, hidden_lit = 0
    cdef Layout layout = layout_for(width)
    cdef int64_t hidden_at = layout.hidden_weights + head * HIDDEN * width, bias_at = layout.hidden_bias + head * HIDDEN
    cdef int64_t output_at = layout.output_weights + head * HIDDEN, output_bias_at = layout.output_bias + head
    cdef float wide[MAX_WIDTH]
    cdef float blame[MAX_WIDTH]
    cdef float factors[MAX_WIDTH + 1]
    cdef uint16_t chosen[MAX_WIDTH + 1]
    cdef float hidden[HIDDEN]
    cdef float zero = 0, error = training.weights[output_bias_at]
    cdef float shares[MAX_LESSON]

    for at in range(MAX_LESSON):
        shares[at] = 1
    for at in range(lesson[3]):
        shares[count - lesson[3] + at] = lesson[LESSON_HEADER + count + at] / <float>32768
    memset(wide, 0, width * sizeof(float))
    mix_wide_rows(wide, training.weights, lesson + LESSON_HEADER, shares, count, width)
    for at in range(width):
        wide[at] = wide[at] if wide[at] > zero else zero
    for at in range(width):
        chosen[lit], factors[lit] = at, wide[at]
        lit += wide[at] > zero
    memcpy(hidden, training.weights + bias_at, sizeof(hidden))
    mix_hidden_rows(hidden, training.by_input + head * width * HIDDEN, chosen, factors, lit, HIDDEN)
    for at in range(HIDDEN):
        chosen[hidden_lit] = at
        hidden_lit += hidden[at] > zero
    for at in range(hidden_lit):
        error += hidden[chosen[at]] * training.weights[output_at + chosen[at]]
    error -= <int16_t>lesson[2] / <float>(LESSON_UNIT * training.unit)
    training.squared_error += error * error
    training.lessons += 1

    training.gradient[output_bias_at] += error
    for at in range(hidden_lit):
        factors[at] = error * training.weights[output_at + chosen[at]]
        training.gradient[output_at + chosen[at]] += error * hidden[chosen[at]]
        training.gradient[bias_at + chosen[at]] += factors[at]
    scatter_rows(training.gradient + hidden_at, wide, chosen, factors, hidden_lit, width)
    memset(blame, 0, width * sizeof(float))
    mix_wide_rows(blame, training.weights + hidden_at, chosen, factors, hidden_lit, width)
    for at in range(width):
        blame[at] = blame[at] if wide[at] > zero else zero
    scatter_rows(training.gradient, blame, lesson + LESSON_HEADER, shares, count, width)


cdef inline void adam_step(Training* training, float rate) noexcept nogil:
    # The small terms keep unused weights' averages out of the subnormal range, where arithmetic is slow.
    cdef float slope, keep = 0.9, keep_variance = 0.999, one = 1, least = 1e-4, tiny = 1e-20, decay = 0.02 * rate
    cdef float* weights = training.weights
    cdef float* gradient = training.gradient
    cdef float* momentum = training.momentum
    cdef float* variance = training.variance
    cdef int64_t at
    for at in range(training.width, layout_for(training.width).end):
        slope = gradient[at]
        gradient[at] = 0
        momentum[at] = keep * momentum[at] + (one - keep) * slope + tiny
        variance[at] = keep_variance * variance[at] + (one - keep_variance) * (slope * slope + least)
        weights[at] -= rate * momentum[at] / sqrtf(variance[at]) + decay * weights[at]


cdef inline void transpose_hidden(Training* training) noexcept nogil:
    cdef int head, at, unit, width = training.width
    cdef const float* weights = training.weights + layout_for(width).hidden_weights
    for head in range(HEADS):
        for at in range(width):
            for unit in range(HIDDEN):
                training.by_input[(head * width + at) * HIDDEN + unit] = weights[(head * HIDDEN + unit) * width + at]


cdef inline void learn(
    Training* training, const uint16_t* lessons, int64_t words, int batch, float rate
) noexcept nogil:
    """One pass over lessons that have been checked, with a step after every `batch` of them."""
    cdef const uint16_t* end = lessons + words
    cdef int at
    while lessons < end:
        transpose_hidden(training)
        at = 0
        while lessons < end and (at < batch or end - lessons < 16 * batch):
            study_lesson(training, lessons)
            at += 1
            lessons += LESSON_HEADER + lessons[0] + lessons[3]
        adam_step(training, rate)
