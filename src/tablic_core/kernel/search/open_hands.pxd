# The end of one world, played perfectly with all hands open.
from ..base.budget cimport spend
from ..base.counts cimport size_of
from ..eval.evaluator cimport WORST, value_for
from ..game.ruleset cimport PLIES, RuleSet, in_last_round
from ..game.state cimport POINT, Score, State, advance, lead_of, settle
from ..movegen.best_captures cimport CROWDED_TABLE
from ..movegen.moves cimport CANDIDATES, list_plays
from ..movegen.worker cimport Choice, Worker, new_play
from .open_deal cimport Solver
from .solver cimport open_solver, solve_from


cdef inline bint is_open_endgame(const RuleSet* rules, const State* state) noexcept nogil:
    """With two players, the last round's unseen cards are the other hand."""
    return rules.players == 2 and in_last_round(rules, state.ply) and size_of(state.table) < CROWDED_TABLE


cdef inline Choice solve_endgame(Worker* worker, const State* state) noexcept nogil:
    cdef Solver solver
    cdef int value, first = worker.play_count
    cdef Choice best = Choice(new_play(0, 0), 0)
    cdef int count = list_plays(worker, state.hands[worker.rules.seat_at[state.ply]], state.table, CANDIDATES, True)
    if count and open_solver(&solver, worker, state, NULL, 0):
        value = solve_from(&solver, state, first, count)
        best = Choice(worker.plays[first], POINT * value)
    worker.play_count = first
    return best


cdef inline Score play_each_for_itself(Worker* worker, const State* state) noexcept nogil:
    """The final score of three sides, where each takes its best lead, and of equal leads the most points (max-n)."""
    cdef const RuleSet* rules = worker.rules
    cdef int at, merit, most = WORST, first = worker.play_count, side = rules.side_of[rules.seat_at[state.ply]]
    cdef State after
    cdef Score score, best = state.score
    if state.ply == PLIES:
        settle(rules, &best, state.table)
        return best
    if spend(&worker.budget, 1):
        return best
    list_plays(worker, state.hands[rules.seat_at[state.ply]], state.table, CANDIDATES, True)
    for at in range(first, worker.play_count):
        after = state[0]
        advance(rules, &after, worker.plays[at].kind, worker.plays[at].taken)
        score = play_each_for_itself(worker, &after)
        merit = POINT * lead_of(rules, &score, side) + score.points[side]
        if merit > most:
            most, best = merit, score
    worker.play_count = first
    return best


cdef inline int value_with_open_hands(Worker* worker, const State* state, int side) noexcept nogil:
    """The side's final lead in a last round, in POINTs."""
    cdef Score score
    if worker.rules.sides == 2:
        return value_for(worker.rules, state, side, solve_endgame(worker, state).value)
    score = play_each_for_itself(worker, state)
    return POINT * lead_of(worker.rules, &score, side)
