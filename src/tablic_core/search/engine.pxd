from libc.stdint cimport int64_t, uint64_t

from ..kernel.base.rng cimport Rng
from ..kernel.engine.door cimport Playouts, Question
from ..rules.compiled cimport CompiledRules
from ..runtime.door cimport Handle
from ..weights.weights cimport Evaluation, Weights
from .analysis cimport Analysis


cdef class Engine:
    cdef readonly int hash_mb
    cdef readonly Weights weights
    cdef Handle handle
    cdef bint seeded
    cdef Rng rng
    cdef object process_mark
    # The last one used of each kind. Another thread may replace them, so a call keeps a reference of its own.
    cdef Evaluation learned
    cdef Evaluation plain
    cdef int64_t last_nodes
    cdef int last_depth

    cdef uint64_t next_seed(self, object seed) except? 0
    cdef Evaluation evaluation(self, CompiledRules rules, object evaluator)
    cdef Analysis run_search(
        self, bint every_move, object position, object time, object nodes, object depth, object threads, object seed,
        object search, object objective, object evaluator, object opponent, object moves, object beliefs,
        object progress, object effort,
    )
    cdef object run_playouts(
        self, CompiledRules rules, Playouts* wanted, object n, object policy, object seed, object threads
    )


# Opens a question, with the keywords that say how to search. `styles` is room for it to point to.
cdef int ask(
    Question* question, Evaluation evaluation, object search, object objective, object opponent, double* styles
) except -1

cpdef Engine thread_engine()
