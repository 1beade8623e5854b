# The way into one build of the kernel. Only these calls cross from the Python-facing modules into it.
from libc.stdint cimport int64_t, uint16_t

from .chance cimport Rng
from .crew cimport Crew
from .learning cimport Training
from .piles cimport Pile
from .playout cimport Policy
from .query cimport Answer, Query, ScoredPlay
from .selfplay cimport SelfPlay
from .series cimport Series
from .state cimport State
from .worker cimport Play, Worker

cdef struct Kernel:
    void (*search)(Crew* crew, Query* query, Answer* answer) noexcept nogil
    void (*solve_deal)(Worker* worker, const State* state, bint every_move, int bits, Answer* answer) noexcept nogil
    void (*play_series)(Crew* crew, Series* series) noexcept nogil
    Play (*policy_play)(Worker* worker, Policy policy, Pile hand, Pile table, Rng* rng) noexcept nogil
    void (*holding_chances)(Worker* worker, const Query* query, double* chances) noexcept nogil
    int (*likeliest_line)(Worker* worker, const Query* query, Play* line) noexcept nogil
    void (*estimate_unsearched)(Worker* worker, const Query* query, ScoredPlay* plays, int count) noexcept nogil
    void (*self_play)(Worker* worker, SelfPlay* run) noexcept nogil
    void (*learn)(Training* training, const uint16_t* lessons, int64_t words, int batch, float rate) noexcept nogil
