from libc.stdint cimport int64_t, uint64_t

from ..kernel.base.rng cimport Rng
from ..kernel.playout.series cimport Series
from ..kernel.search.query cimport Query
from ..rules.compiled cimport CompiledRules
from ..runtime.thread_pool cimport ThreadPool
from ..weights.evaluation cimport Evaluation
from ..weights.weights cimport Weights
from .analysis cimport Analysis


cdef class Engine:
    cdef readonly int hash_mb
    cdef readonly Weights weights
    cdef ThreadPool pool
    cdef int hash_bits
    cdef bint seeded
    cdef Rng rng
    cdef object process_mark
    # The last one used of each kind. Another thread may replace them, so a call keeps a reference of its own.
    cdef Evaluation learned
    cdef Evaluation plain
    cdef int64_t last_nodes
    cdef int last_depth
    # These two change only in the Engine's critical section.
    cdef int errands
    cdef bint errand_stopped

    # After `pool.open`: lets `stop` end the work, also one that came earlier in the same Errand.
    cdef void allow_stop(self) noexcept
    cdef uint64_t next_seed(self, object seed) except? 0
    cdef Evaluation evaluation(self, CompiledRules rules, object evaluator)
    # Fills all of `query` but its knowledge and the match score, from the keywords of `analyse`.
    cdef int prepare(
        self, Query* query, Evaluation evaluation, bint match_known, object time, object nodes, object depth,
        object effort, object seed, object search, object objective, object opponent,
    ) except -1
    cdef Analysis run_search(
        self, bint best_only, object position, object time, object nodes, object depth, object threads, object seed,
        object search, object objective, object evaluator, object opponent, object moves, object beliefs,
        object progress, object effort,
    )
    cdef object run_series(
        self, CompiledRules rules, Series* series, object n, object policy, object seed, object threads
    )


cpdef Engine thread_engine()
