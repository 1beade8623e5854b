from ..kernel.game.view cimport Seen
from ..rules.compiled cimport RuleBook


cdef class Sight:
    cdef readonly RuleBook rules
    cdef Seen seen
    cdef int assumed_ply  # the ply, or the one assumed where it is unknown
    cdef object facts


# A Position that has been set up.
cdef Sight as_sight(object position)

# The same, for the seat that is to move.
cdef Sight as_mover(object position)

# Raises PositionError unless the kernel can rely on `seen`, and returns the ply to assume.
cdef int check_seen(RuleBook rules, const Seen* seen) except -1

cdef int set_match_scores(RuleBook rules, Seen* seen, object scores) except -1
