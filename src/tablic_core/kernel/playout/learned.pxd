# The learned policy: every seat makes the move that the evaluator likes best from its own view.
from libc.string cimport memset

from ..base.counts cimport KIND_COUNTS, Counts
from ..belief.beliefs cimport Clues, observe
from ..belief.habits cimport note_habits
from ..eval.evaluator cimport Evaluator, choose
from ..game.ruleset cimport PLIES, RuleSet, deal_is_due
from ..game.state cimport State, advance
from ..movegen.worker cimport Play, Worker
from .playout cimport Playout, hand_in


cdef inline void play_by_evaluator(Worker* worker, Evaluator evaluator, Playout* playout, int first_ply) noexcept nogil:
    cdef const RuleSet* rules = worker.rules
    cdef State state
    cdef Clues clues
    cdef Play plays[PLIES]
    cdef Counts opening = playout.table
    cdef int ply, seat, at, start
    evaluator.scout = NULL  # every move is evaluated, as at the root of a search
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
        plays[ply], start = choose(worker, evaluator, &state, &clues, False).play, rules.round_start[ply]
        observe(worker, evaluator.beliefs, &clues, &state, plays[ply])
        advance(rules, &state, plays[ply].kind, plays[ply].taken)
        if state.ply == rules.round_end[ply]:
            if start >= first_ply:
                note_habits(worker, clues.habits, &plays[start], opening, state.ply - start)
            opening = state.table
    playout.table, playout.score = state.table, state.score
