from libc.stdint cimport uint8_t

from ..cards cimport Move
from ..game.deal cimport Deal
from ..kernel.base.counts cimport Mask
from ..kernel.game.board cimport Board
from ..kernel.movegen.worker cimport Play
from ..kernel.search.query cimport Answer, Problem, Query, ScoredPlay
from ..position.view cimport View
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
    cdef object source  # the Position, or a copy of the Deal
    cdef tuple asked  # the only moves to value, or None
    cdef bytes asked_plays
    cdef object judges  # keeps the caller's functions alive
    cdef str label  # of the evaluator
    cdef dict found  # what has been worked out since the search

    cdef Mask hand(self) noexcept
    cdef int ask_for(self, tuple moves) except -1
    cdef Move named(self, Play play)
    cdef Move best_move(self)
    cdef object recall(self, str name)
    cdef tuple list_moves(self)
    cdef tuple survey_worlds(self)
    cdef bint is_open(self) noexcept
    cdef bint has_value(self, int at) noexcept
    cdef object scored(self, Move move, const ScoredPlay* found)
    cdef list estimate(self, list moves)
    cdef Board open_board(self) noexcept
    cdef const uint8_t* deck(self) noexcept
    cdef void pose(self, Problem* problem, bint every_move) noexcept
    cdef dict solve_moves(self)
    cdef list exact_line(self, Move move)
    cdef list likeliest_line(self)


# Both are yet to be searched. The first has its knowledge and match score.
cdef Analysis analyse_view(View view, Evaluation evaluation)
cdef Analysis analyse_deal(Deal deal)
cdef Move name_play(Play play, Mask hand, Mask table)
cdef Play play_of(Move move) noexcept
