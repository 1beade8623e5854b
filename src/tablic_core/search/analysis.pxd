from ..cards cimport Move
from ..kernel.base.counts cimport Mask
from ..kernel.game.board cimport Board
from ..kernel.movegen.worker cimport Play
from ..kernel.search.query cimport Answer, Query, ScoredPlay
from ..rules.compiled cimport CompiledRules
from ..weights.evaluation cimport Evaluation


cdef class Analysis:
    cdef Query query
    cdef Answer answer
    cdef CompiledRules rules
    cdef Evaluation evaluation  # None after `solve`
    cdef Board board  # after `solve` the whole deal; otherwise what the mover knows of it
    cdef Mask unseen
    cdef Mask pinned  # the unseen cards whose place is known
    cdef bint every_move
    cdef readonly double elapsed
    cdef tuple listed

    cdef Mask hand(self) noexcept
    cdef Move best_move(self)
    cdef object scored(self, Move move, const ScoredPlay* found)
    cdef list estimate(self, list moves)
    cdef list exact_line(self)
    cdef list likeliest_line(self)


cdef Analysis new_analysis(CompiledRules rules)
cdef Move name_play(Play play, Mask hand, Mask table)
