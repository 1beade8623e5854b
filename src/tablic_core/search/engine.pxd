from libc.stdint cimport uint64_t

from ..kernel.base.rng cimport Rng
from ..kernel.playout.series cimport Series
from ..kernel.search.query cimport Query
from ..rules.compiled cimport RuleBook
from ..runtime.thread_pool cimport Workshop
from ..weights.evaluation cimport Judge
from ..weights.weights cimport Weights
from .analysis cimport Analysis


cdef class Engine:
    cdef readonly int hash_mb
    cdef readonly Weights weights
    cdef Workshop workshop
    cdef int hash_bits
    cdef bint seeded
    cdef Rng rng
    cdef object process_mark
    cdef Judge learned  # the last one used of each kind
    cdef Judge plain

    cdef uint64_t next_seed(self, object seed) except? 0
    cdef Judge judge(self, RuleBook rules, object evaluator)
    # Fills all of `query` but its knowledge and the match score, from the keywords of `analyse`.
    cdef int prepare(
        self, Query* query, Judge judge, bint match_known, object time, object nodes, object depth, object seed,
        object search, object objective,
    ) except -1
    cdef Analysis run_search(
        self, bint best_only, object position, object time, object nodes, object depth, object threads, object seed,
        object search, object objective, object evaluator,
    )
    cdef object run_series(self, RuleBook rules, Series* series, object n, object policy, object seed, object threads)


cpdef Engine thread_engine()
