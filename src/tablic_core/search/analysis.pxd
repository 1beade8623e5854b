from .cards cimport Move
from .judge cimport Judge
from .kernel.board cimport Board
from .kernel.piles cimport Mask
from .kernel.query cimport Answer, Query, ScoredPlay
from .kernel.worker cimport Play
from .rulebook cimport RuleBook


cdef class Analysis:
    cdef Query query
    cdef Answer answer
    cdef RuleBook rules
    cdef Judge judge  # None after `solve`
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


cdef Analysis new_analysis(RuleBook rules)
cdef Move name_play(Play play, Mask hand, Mask table)
