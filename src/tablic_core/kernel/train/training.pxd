# One worker's share of a round of training: it plays by fixed weights, and improves a copy of its own.
from libc.stdint cimport int64_t, uint64_t

from ..base.budget cimport watch_clock
from ..base.rng cimport stream
from ..movegen.worker cimport Worker
from .learning cimport begin_batch, step_down
from .selfplay cimport SelfPlay, play_deal
from .strangers cimport play_among_strangers

cdef enum:
    DEALS_PER_STEP = 32
    STRANGERS_EVERY = 4  # deals

cdef struct Training:
    SelfPlay run  # its school points into these three arrays of `size` numbers
    float* weights
    float* variance
    float* gradient
    int64_t size
    uint64_t seed
    int deals
    float rate


cdef inline void train(Worker* worker, Training* training) noexcept nogil:
    cdef SelfPlay* run = &training.run
    cdef int index
    for index in range(training.deals):
        if watch_clock(&worker.budget):
            return
        if index % DEALS_PER_STEP == 0:
            begin_batch(&run.school.evaluator)
            begin_batch(&run.school.scout)
            begin_batch(&run.school.reader)
        run.rng = stream(training.seed, index)
        play_deal(worker, run)
        if index % STRANGERS_EVERY == 0:
            play_among_strangers(worker, run)
        if (index + 1) % DEALS_PER_STEP == 0 or index + 1 == training.deals:
            step_down(training.weights, training.variance, training.gradient, training.size, training.rate)
