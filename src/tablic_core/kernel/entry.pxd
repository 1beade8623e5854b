# The way into one build of the kernel. These are the calls that gain from the processor's vectors; the
# Python-facing modules compile the other kernel functions that they use into themselves.
from libc.stdint cimport int32_t, int64_t, uint16_t

from .base.counts cimport Counts
from .base.rng cimport Rng
from .belief.worlds cimport Sampler
from .eval.evaluator cimport Evaluator
from .game.state cimport Score
from .movegen.worker cimport Play, Worker
from .playout.playout cimport Policy
from .playout.series cimport Series
from .search.query cimport Answer, Problem, Query, ScoredPlay
from .threads.thread_pool cimport Threads
from .train.training cimport Training

cdef struct Kernel:
    void (*search)(Threads* threads, Query* query, Answer* answer) noexcept nogil
    void (*read_position)(Threads* threads, Query* query) noexcept nogil
    void (*solve_deal)(Worker* worker, const Problem* problem, Answer* answer) noexcept nogil
    void (*solve_together)(Threads* threads, const Problem* problem, Answer* answer) noexcept nogil
    int (*solve_line)(Worker* worker, const Problem* problem, int guess, Play* line) noexcept nogil
    void (*play_series)(Threads* threads, Series* series) noexcept nogil
    void (*play_to_end)(
        Worker* worker, Evaluator evaluator, const Sampler* sampler, Play play, int64_t first, int count, int32_t* leads
    ) noexcept nogil
    Play (*policy_play)(Worker* worker, Policy policy, Counts hand, Counts table, Rng* rng) noexcept nogil
    void (*holding_chances)(Worker* worker, const Query* query, double* chances, uint16_t* next_ranks) noexcept nogil
    int (*likeliest_line)(Worker* worker, const Query* query, Play* line) noexcept nogil
    void (*play_worlds)(
        Worker* worker, const Query* query, Play first, int worlds, int end, bint solves, Score* scores, Play* lines
    ) noexcept nogil
    int (*estimate_plays)(Worker* worker, const Query* query, ScoredPlay* plays, int count) noexcept nogil
    void (*train)(Worker* worker, Training* training) noexcept nogil
