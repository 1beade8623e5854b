from ..kernel.engine.door cimport Result
from ..kernel.game.hints cimport GivenBeliefs, Judge
from ..position.view cimport View


# Flattens the chances that an Opponents holds into `styles`. NULL if it knows nothing yet.
cdef const double* read_styles(int players, object known, double* styles) except? NULL

# Has a Python function value the moves, or else none. The caller keeps it alive, and searches on its own thread alone.
cdef Judge judge_for(object function) noexcept

# The legal moves that `moves` names, without repeats.
cdef tuple read_moves(View view, object moves)

cdef int read_beliefs(View view, object beliefs, GivenBeliefs* given) except -1

# The ArgumentError for beliefs that no hands can meet.
cdef object unmet_beliefs(const GivenBeliefs* given, const Result* result)
