from ..kernel.belief.steering cimport GivenBeliefs
from ..kernel.search.query cimport Query
from ..position.view cimport View
from ..rules.compiled cimport CompiledRules


# `known` is a choice of the keyword `opponent`, or the chances that an Opponents holds.
cdef int set_styles(Query* query, CompiledRules rules, object known) except -1

# Has Python functions value the moves. The caller keeps them alive, and searches on its own thread alone.
cdef void set_judges(Query* query, object evaluator, object opponent) noexcept

# The legal moves that `moves` names, without repeats.
cdef tuple read_moves(View view, object moves)

# `query` has its knowledge. Raises ArgumentError with the reason if no hands can meet `beliefs`.
cdef int read_beliefs(Query* query, CompiledRules rules, object beliefs, GivenBeliefs* given) except -1
