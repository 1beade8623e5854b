from ..cards cimport Move
from ..kernel.base.shared cimport CardMove, Value
from ..kernel.engine.door cimport Result
from ..weights.weights cimport Evaluation


cdef class Analysis:
    cdef Result result
    cdef Evaluation evaluation  # None after `solve`
    cdef readonly double elapsed
    cdef object source  # the Position, or a copy of the Deal
    cdef tuple asked  # the only moves to value, or None
    cdef object judges  # keeps the caller's functions alive
    cdef str label  # of the evaluator, where the Evaluation's would be wrong
    cdef dict found  # what has been worked out since the search

    cdef Move named(self, CardMove move)
    cdef Move best_move(self)
    cdef object scored(self, Move move, Value value)
    cdef object recall(self, str name)
    cdef tuple values_of(self, tuple moves)
    cdef tuple survey_worlds(self)
    cdef dict solve_moves(self)
    cdef tuple line_after(self, Move move, bint proven)


# One that is yet to be searched.
cdef Analysis new_analysis(object source, Evaluation evaluation)

# The moves as an array of CardMove.
cdef bytes packed(tuple moves)
