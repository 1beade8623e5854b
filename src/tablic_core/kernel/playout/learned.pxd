# The learned policy: every seat makes the move that the evaluator likes best from its own view.
from libc.string cimport memset

from ..base.counts cimport KIND_COUNTS
from ..belief.beliefs cimport Clues, observe
from ..eval.evaluator cimport Evaluator, choose
from ..game.ruleset cimport PLIES, RuleSet, deal_is_due
from ..game.state cimport State, advance
from ..movegen.worker cimport Play, Worker
from .playout cimport Playout, hand_in


cdef inline void play_by_evaluator(Worker* worker, Evaluator evaluator, Playout* playout, int first_ply) noexcept nogil:
    cdef const RuleSet* rules = worker.rules
    cdef State state
    cdef Clues clues
    cdef Play play
    cdef int ply, seat, at
    memset(&state, 0, sizeof(State))
    memset(&clues, 0, sizeof(Clues))
    state.table, state.score, state.ply = playout.table, playout.score, first_ply
    for ply in range(first_ply, PLIES):
        if ply == first_ply or deal_is_due(rules, ply):
            state.stock = 0
            for at in range(rules.round_end[ply], PLIES):
                state.stock += KIND_COUNTS[playout.kinds[at]]
            for seat in range(rules.players):
                for at in range(rules.held[ply][seat]):
                    state.hands[seat] += KIND_COUNTS[hand_in(rules, playout, ply, seat)[at]]
        play = choose(worker, evaluator, &state, &clues, False).play
        observe(worker, evaluator.beliefs, &clues, &state, play)
        advance(rules, &state, play.kind, play.taken)
    playout.table, playout.score = state.table, state.score
