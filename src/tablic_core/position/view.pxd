from ..kernel.game.view cimport SeatView
from ..rules.compiled cimport CompiledRules


cdef class View:
    cdef readonly CompiledRules rules
    cdef SeatView seen
    cdef int assumed_ply  # the ply, or the one assumed where it is unknown
    cdef object facts


# A Position that has been set up.
cdef View as_view(object position)

# The same, for the seat that is to move.
cdef View as_mover(object position)

# Raises PositionError unless the kernel can rely on `seen`, and returns the ply to assume.
cdef int check_view(CompiledRules rules, const SeatView* seen) except -1

cdef int set_match_scores(CompiledRules rules, SeatView* seen, object scores) except -1
