from ..kernel.base.counts cimport Mask
from ..kernel.game.board cimport Board
from ..kernel.game.ruleset cimport RuleSet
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

cdef object outcome_of(const RuleSet* rules, const Board* board)

cdef int set_match_scores(CompiledRules rules, SeatView* seen, object scores) except -1
