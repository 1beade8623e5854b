# Exact answers at the root, for a last round in which every hand is known.
from libc.stdlib cimport qsort

from ..base.budget cimport TOO_MANY_MOVES, halt
from ..base.tuning cimport THOROUGH_EFFORT
from ..belief.worlds cimport past_is_known
from ..eval.evaluator cimport WORST
from ..game.match cimport CERTAIN
from ..game.ruleset cimport PLIES, RuleSet
from ..game.state cimport State, advance
from ..movegen.captures cimport MAX_LISTED
from ..movegen.moves cimport CANDIDATES, EVERY_CAPTURE, list_plays
from ..movegen.worker cimport Play, Worker, forget_positions
from ..opponent.inference cimport replay_history
from ..opponent.styles cimport GREEDY_TASTE, LAST_SOUND_TASTE, Style, choose_in_style, likeliest_taste
from ..playout.greedy cimport greedy_play
from .answer cimport EXACT, Answer, ScoredPlay
from .open_deal cimport UNBOUNDED, Solver
from .lookahead cimport Lookahead, lookahead_for
from .minimax cimport minimax_after
from .query cimport Query, adopt_plays, by_order
from .root cimport sort_answer
from .solver cimport bound_after, report_bounds, solve_from, value_after
from .unknown_past cimport average_over_pasts, rough_chance

cdef enum:
    MAX_SORTED = 4096  # a longer sort would not be back before a deadline


cdef inline bint prove_best(Worker* worker, Solver* solver, const State* state, Answer* answer) noexcept nogil:
    """Replaces the answer's moves, which are tried first, with all distinct ones: a best, then the rest with bounds.

    Moves that are on the stack already are the only ones.
    """
    cdef int at, known, value, count = worker.play_count
    if not count:
        count = list_plays(worker, state.hands[worker.rules.seat_at[state.ply]], state.table, EVERY_CAPTURE, False)
    if count > MAX_LISTED:
        halt(&worker.budget, TOO_MANY_MOVES)
    if worker.budget.stop:
        return False
    if count <= MAX_SORTED:
        for known in range(min(answer.count, 32)):
            for at in range(count):
                if worker.plays[at].kind == answer.plays[known].play.kind:
                    if worker.plays[at].taken == answer.plays[known].play.taken:
                        worker.plays[at].order = -WORST - known
        qsort(worker.plays, count, sizeof(Play), by_order)
    value = solve_from(solver, state, 0, count)
    if worker.budget.stop or not adopt_plays(worker, answer, 0):
        return False
    for at in range(count):
        answer.plays[at].value = answer.plays[at].merit = min(worker.plays[at].bound, value)
        answer.plays[at].bound = at > 0
    answer.plays[0].exact = True
    answer.method, answer.depth = EXACT, PLIES - state.ply
    worker.play_count = 0
    return True


cdef inline void prove_others(Worker* worker, Solver* solver, const State* state, Answer* answer) noexcept nogil:
    cdef int at, value
    for at in range(1, answer.count):
        if answer.plays[at].exact:
            continue
        report_bounds(solver, <int>answer.plays[0].value, <int>answer.plays[0].value, answer.count - at)
        value = <int>answer.plays[at].value
        value = value_after(solver, state, answer.plays[at].play, value, value)
        if worker.budget.stop:
            return
        answer.plays[at].value = answer.plays[at].merit = value
        answer.plays[at].exact, answer.plays[at].bound = True, False


cdef inline void find_chances(Worker* worker, const Query* query, const State* state, Answer* answer) noexcept nogil:
    """Solves for the match: the best move first, then the others. What time does not reach keeps an estimate."""
    cdef const RuleSet* rules = worker.rules
    cdef int at, chance, best = WORST
    cdef Lookahead ahead = lookahead_for(rules, query, NULL)
    ahead.horizon, ahead.for_match = PLIES, True
    cdef ScoredPlay* scored
    for at in range(answer.count):
        answer.plays[at].chance = rough_chance(rules, query, state, answer.plays[at].play, answer.plays[at].value)
    sort_answer(query, answer)
    forget_positions(worker)
    for at in range(answer.count):
        scored = &answer.plays[at]
        chance = minimax_after(worker, &ahead, state, &query.knowledge.clues, scored.play, best, -WORST)
        if worker.budget.stop:
            break
        best = max(best, chance)
        scored.chance = chance / <double>CERTAIN
        scored.merit = chance == best
    if worker.budget.stop:
        if best != WORST:
            for at in range(at, answer.count):
                answer.plays[at].chance = min(answer.plays[at].chance, best / <double>CERTAIN)
        return
    for at in range(answer.count):
        scored = &answer.plays[at]
        if query.best_only and not scored.merit:
            continue
        chance = minimax_after(worker, &ahead, state, &query.knowledge.clues, scored.play, WORST, -WORST)
        if worker.budget.stop:
            return
        scored.chance = chance / <double>CERTAIN


cdef inline int value_against(
    Worker* worker, Solver* solver, const Query* query, const State* state, Play play, int value, int taste, int replies
) noexcept nogil:
    """The mover's final lead after `play`, whose exact value is `value`, if the next few replies follow a taste.

    The mover keeps to moves of the best exact value, so it loses nothing if they do not.
    """
    cdef State after = state[0]
    cdef Play reply
    cdef Style style = Style(taste, 0, NULL)
    cdef int at, best = -UNBOUNDED, first = worker.play_count
    if state.ply >= PLIES - 2:
        return value
    advance(worker.rules, &after, play.kind, play.taken)
    if taste == GREEDY_TASTE:
        reply = greedy_play(worker, after.hands[after.ply & 1], after.table)
    else:
        reply = choose_in_style(worker, query.others, &after, &query.knowledge.clues, style, after.ply).play
    value = -value_after(solver, &after, reply, -value, -value)
    advance(worker.rules, &after, reply.kind, reply.taken)
    if replies == 1 or worker.budget.stop:
        return value
    list_plays(worker, after.hands[after.ply & 1], after.table, CANDIDATES, True)
    for at in range(first, worker.play_count):
        if not worker.budget.stop and bound_after(solver, &after, worker.plays[at], value) >= value:
            best = max(best, value_against(worker, solver, query, &after, worker.plays[at], value, taste, replies - 1))
    worker.play_count = first
    return max(best, value)


cdef inline void break_tie(
    Worker* worker, Solver* solver, Query* query, const State* state, Answer* answer
) noexcept nogil:
    """Of the equally best moves, brings to the front the one that gains most against the opponent's style.

    Against best play that costs nothing. A sound player is tried with one greedy reply, the readiest mistake.
    """
    cdef int at, gain, most, leading, chosen = 0, best = <int>answer.plays[0].value, ties = 0
    if state.ply >= PLIES - 2 or worker.rules.players != 2:
        return
    for at in range(1, answer.count):
        if answer.plays[at].value == best:
            gain = bound_after(solver, state, answer.plays[at].play, best)
            if worker.budget.stop:
                return
            answer.plays[at].value, answer.plays[at].exact = min(gain, best), gain >= best
            answer.plays[at].bound = gain < best
            ties += gain >= best
    if not ties:
        return
    if query.knowledge.has_history:
        replay_history(worker, query.others, &query.knowledge, query.styles, NULL)
    cdef int replies, taste = likeliest_taste(&query.styles[1 - query.knowledge.seat])
    cdef bint sound = taste <= LAST_SOUND_TASTE
    for replies in range(1, 2 if sound else (PLIES - state.ply + 1) // 2):
        most, leading = -UNBOUNDED, 0
        for at in range(answer.count):
            if answer.plays[at].exact and not worker.budget.stop:
                gain = value_against(
                    worker, solver, query, state, answer.plays[at].play, best, GREEDY_TASTE if sound else taste, replies
                )
                if gain > most:
                    most, leading = gain, at
        chosen = chosen if worker.budget.stop else leading
    answer.plays[0].place, answer.plays[chosen].place = chosen, 0


cdef inline void finish_endgame(
    Worker* worker, Solver* solver, Query* query, const State* state, Answer* answer
) noexcept nogil:
    """All that follows `prove_best` in an analysis."""
    cdef bint thorough = not 0 < query.effort < THOROUGH_EFFORT
    if thorough:
        break_tie(worker, solver, query, state, answer)
    if not past_is_known(&query.knowledge):
        average_over_pasts(solver, query, state, answer)
    else:
        if thorough and not query.best_only or query.for_match:
            prove_others(worker, solver, state, answer)
        if query.match.known and (query.for_match or not query.best_only):
            find_chances(worker, query, state, answer)
    sort_answer(query, answer)
