"""The part of training that runs in the kernel: self-play, and learning from it."""

from libc.stdint cimport int64_t
from libc.string cimport memcpy

from ..kernel.base.platform cimport free_table, new_table
from ..kernel.game.state cimport POINT
from ..kernel.network.layout cimport layout_for
from ..kernel.threads.thread_pool cimport Threads, leader
from ..kernel.train.learning cimport Student
from ..kernel.train.lessons cimport School
from ..kernel.train.training cimport Training
from ..runtime.dispatch cimport kernel
from ..runtime.thread_pool cimport ThreadPool, local_pool
from ..weights.weights cimport Weights

from ..checks import checked_seed, whole_number
from ..errors import ArgumentError
from ..weights.file import NETWORK
from ..weights.weights import shapes


cdef int64_t padded(int64_t count) noexcept:
    return (count + 15) // 16 * 16


def train_copy(Weights weights not None, bytes state not None, deals, seed, float rate):
    """Plays by `weights`, and returns the new state, the evaluator's mean loss in units, and sums over the deals.

    A state is the networks and the belief terms as floats, each padded to 16, and then as many for their variances.
    """
    cdef ThreadPool pool = local_pool()
    cdef Threads* workers
    cdef Student* student
    networks, terms = shapes(NETWORK, weights.width)
    cdef int64_t at = 0, size = sum([padded(layout_for(shape[0], shape[1]).end) for shape in networks]) + padded(terms)
    if len(state) != 2 * size * <int>sizeof(float) or not weights.evaluator.scout:
        raise ArgumentError("the state of the training does not fit its weights")
    cdef float* floats = <float*>new_table(3 * size * sizeof(float) + sizeof(Training))
    if not floats:
        raise MemoryError
    cdef Training* training = <Training*>(floats + 3 * size)
    cdef School* school = &training.run.school
    try:
        memcpy(floats, <const char*>state, len(state))
        training.weights, training.variance, training.gradient = floats, floats + size, floats + 2 * size
        training.deals, training.seed = whole_number("deals", deals, 1, 100000), checked_seed(seed)
        training.size, training.rate, training.run.evaluator = size, rate, weights.evaluator
        for number, (inputs, width) in enumerate(networks):
            student = &school.evaluator if number == 0 else &school.scout if number == 1 else &school.reader
            student.layout = layout_for(inputs, width)
            student.weights, student.gradient = training.weights + at, training.gradient + at
            at += padded(student.layout.end)
        school.terms, school.terms_gradient = training.weights + at, training.gradient + at
        school.unit = POINT * weights.evaluator.network.unit
        workers = pool.open(&weights.rules.compiled, 1, 0, -1)
        with nogil:
            kernel().train(leader(workers), training)
        pool.close()
        sums = training.run.finished, training.run.total, training.run.edge, training.run.edge_squared
        return (<char*>floats)[:len(state)], school.loss / school.lessons, sums
    finally:
        free_table(floats, 3 * size * sizeof(float) + sizeof(Training))
