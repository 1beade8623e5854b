"""The two halves of training that run in the kernel: self-play, and learning from its lessons."""

from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport int64_t, uint16_t
from libc.stdlib cimport free, malloc
from libc.string cimport memset

from ..kernel.belief.beliefs cimport BELIEF_TERMS
from ..kernel.eval.evaluator cimport INPUTS, Evaluator
from ..kernel.eval.layout cimport layout_for
from ..kernel.eval.network cimport HEADS, HIDDEN, MAX_WIDTH
from ..kernel.game.ruleset cimport PLIES
from ..kernel.threads.thread_pool cimport Threads, leader
from ..kernel.train.learning cimport Training
from ..kernel.train.selfplay cimport LESSON_HEADER, MAX_LESSON, SelfPlay
from ..runtime.dispatch cimport kernel
from ..runtime.thread_pool cimport ThreadPool, local_pool
from ..weights.weights cimport Weights

from ..checks import checked_seed, whole_number
from ..errors import ArgumentError, FormatError


def self_play(Weights weights not None, deals, seed):
    """Returns the lessons, each belief term's surprise and uses, and sums over the deals that were played out."""
    cdef ThreadPool pool = local_pool()
    cdef SelfPlay run
    cdef Threads* workers
    memset(&run, 0, sizeof(SelfPlay))
    run.deals, run.seed = whole_number("deals", deals, 1, 100000), checked_seed(seed)
    run.evaluator = Evaluator(&weights.network, &weights.beliefs, NULL, 1)
    run.lessons = <uint16_t*>malloc(<size_t>run.deals * PLIES * MAX_LESSON * sizeof(uint16_t))
    if not run.lessons:
        raise MemoryError
    try:
        workers = pool.open(&weights.rules.compiled, 1, 0, -1)
        with nogil:
            kernel().self_play(leader(workers), &run)
        pool.close()
        return (
            (<char*>run.lessons)[:run.words * sizeof(uint16_t)],
            [run.surprise[term] for term in range(BELIEF_TERMS)],
            [run.uses[term] for term in range(BELIEF_TERMS)],
            (run.finished, run.total, run.edge, run.edge_squared),
        )
    finally:
        free(run.lessons)


cdef bint are_sound(const uint16_t* lessons, int64_t words) noexcept nogil:
    cdef int64_t at = 0
    cdef int count, partial, place
    cdef uint16_t highest = 0
    while at < words:
        if words - at < LESSON_HEADER:
            return False
        count, partial = lessons[at], lessons[at + 3]
        if partial > count or lessons[at + 1] >= HEADS:
            return False
        if LESSON_HEADER + count + partial > min(MAX_LESSON, words - at):
            return False
        for place in range(count):
            highest = max(highest, lessons[at + LESSON_HEADER + place])
        at += LESSON_HEADER + count + partial
    return highest < INPUTS


def learn(parameters, int width, int unit, bytes lessons not None, int batch, float rate):
    """Updates `parameters` in place, and returns the mean squared error in units.

    They are weights, gradient, momentum and variance in the network's Layout, each padded to 16 floats.
    """
    cdef Training training
    cdef Py_buffer view
    cdef const uint16_t* words = <const uint16_t*><const char*>lessons
    cdef int64_t count = len(lessons) // 2, size = (layout_for(width).end + 15) // 16 * 16
    if not are_sound(words, count):
        raise FormatError("the lessons from self-play are damaged")
    PyObject_GetBuffer(parameters, &view, PyBUF_WRITABLE)
    cdef float* weights = <float*>view.buf
    training = Training(width, unit, weights, weights + size, weights + 2 * size, weights + 3 * size, NULL, 0, 0)
    try:
        if width not in range(128, MAX_WIDTH + 1, 128) or view.len != 16 * size or unit < 1 or batch < 1:
            raise ArgumentError("the parameters do not fit the network's width")
        training.by_input = <float*>malloc(HEADS * HIDDEN * width * sizeof(float))
        if not training.by_input:
            raise MemoryError
        with nogil:
            kernel().learn(&training, words, count, batch, rate)
    finally:
        free(training.by_input)
        PyBuffer_Release(&view)
    return training.squared_error / max(training.lessons, 1)
