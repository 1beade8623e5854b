# A last round of two sides whose hands are known, but not the card counts or who captured last.
#
# Every move is solved for each past that is possible, the likeliest first, and gets its mean over them.
from libc.stdlib cimport calloc, free

from ..base.budget cimport OUT_OF_MEMORY, halt
from ..belief.piles cimport plausibility
from ..belief.worlds cimport Knowledge
from ..eval.evaluator cimport WORST
from ..game.match cimport CERTAIN, win_chance
from ..game.ruleset cimport PLIES, RuleSet
from ..game.state cimport POINT, State, advance
from ..movegen.worker cimport Play, Worker, forget_positions
from .answer cimport Answer, ScoredPlay
from .open_deal cimport UNBOUNDED, Solver
from .lookahead cimport Lookahead, lookahead_for
from .minimax cimport minimax_after
from .query cimport Query
from .solver cimport value_after

cdef struct Mean:
    int latest  # in the past at hand
    int first
    double excess  # over `first`, so that a value which never varies stays whole
    double chance
    bint varies


cdef inline int past_count(const Knowledge* knowledge) noexcept nogil:
    return 2 if knowledge.knows_counts else 4 * knowledge.piles.gone + 2


cdef inline double set_past(const RuleSet* rules, const Knowledge* knowledge, int number, State* state) noexcept nogil:
    """Gives `state` the score of that past, and returns its weight."""
    cdef int step = number // 2, shift = (step + 1) // 2 if step & 1 else -(step // 2)
    state.score = knowledge.state.score
    if not -state.score.cards[0] <= shift <= state.score.cards[1]:
        return 0
    state.score.cards[0] += shift
    state.score.cards[1] -= shift
    state.score.last_capture ^= number & 1
    if knowledge.knows_last_capture and number & 1:
        return 0
    if not knowledge.knows_last_capture and not state.score.cards[state.score.last_capture]:
        return 0
    return 1 if knowledge.knows_counts else plausibility(rules, &knowledge.piles, &state.score)


cdef inline double rough_chance(
    const RuleSet* rules, const Query* query, const State* state, Play play, double value
) noexcept nogil:
    """Of winning the match, from a move's value alone."""
    cdef State after = state[0]
    cdef int side = rules.side_of[query.knowledge.seat]
    if not query.match.known:
        return 0
    advance(rules, &after, play.kind, play.taken)
    return win_chance(rules, &query.match, &after, side, <int>(POINT * value)) / <double>CERTAIN


cdef inline void average_values(
    Solver* solver, const Query* query, State* state, Answer* answer, Mean* means
) noexcept nogil:
    """Over the pasts that the limits leave time for. A value is exact if it is the same in all that are possible."""
    cdef Worker* worker = solver.worker
    cdef ScoredPlay* scored
    cdef double weight, total = 0
    cdef int at, number
    for at in range(answer.count):
        means[at].latest = <int>answer.plays[at].value
    for number in range(past_count(&query.knowledge)):
        weight = set_past(worker.rules, &query.knowledge, number, state)
        for at in range(answer.count if weight else 0):
            means[at].latest = value_after(solver, state, answer.plays[at].play, means[at].latest, UNBOUNDED)
        if worker.budget.stop:
            break
        for at in range(answer.count if weight else 0):
            if not total:
                means[at].first = means[at].latest
            means[at].varies |= means[at].latest != means[at].first
            means[at].excess += weight * (means[at].latest - means[at].first)
            means[at].chance += weight * rough_chance(
                worker.rules, query, state, answer.plays[at].play, means[at].latest
            )
        total += weight
    state.score = query.knowledge.state.score
    for at in range(answer.count):
        scored = &answer.plays[at]
        if total:
            scored.value, scored.chance = means[at].first + means[at].excess / total, means[at].chance / total
            scored.exact, scored.bound = not means[at].varies, False
        else:
            scored.chance = rough_chance(worker.rules, query, state, scored.play, scored.value)
        if worker.budget.stop or not total:  # then only a capture is sure not to care who captured before it
            scored.exact &= query.knowledge.knows_counts and scored.play.taken != 0


cdef inline void average_chances(
    Worker* worker, const Query* query, State* state, Answer* answer, Mean* means
) noexcept nogil:
    """Solves for the match. The pasts that time does not reach keep their share of the rough chances."""
    cdef Lookahead ahead = lookahead_for(worker.rules, query, NULL)
    cdef double weight, total = 0, unsolved = 0
    cdef int at, number
    ahead.horizon, ahead.for_match = PLIES, True
    forget_positions(worker)
    for at in range(answer.count):
        means[at].chance = 0
    for number in range(past_count(&query.knowledge)):
        weight = set_past(worker.rules, &query.knowledge, number, state)
        for at in range(answer.count):
            if weight and not worker.budget.stop:
                means[at].latest = minimax_after(
                    worker, &ahead, state, &query.knowledge.clues, answer.plays[at].play, WORST, -WORST
                )
        total += weight
        if worker.budget.stop:
            unsolved += weight
            continue
        for at in range(answer.count):
            means[at].chance += weight * (means[at].latest / <double>CERTAIN)
    for at in range(answer.count if total else 0):
        answer.plays[at].chance = (means[at].chance + unsolved * answer.plays[at].chance) / total


cdef inline void average_over_pasts(
    Solver* solver, const Query* query, const State* world, Answer* answer
) noexcept nogil:
    cdef State state = world[0]
    cdef Mean* means = <Mean*>calloc(answer.count, sizeof(Mean))
    if not means:
        halt(&solver.worker.budget, OUT_OF_MEMORY)
        return
    average_values(solver, query, &state, answer, means)
    if query.match.known and (query.for_match or not query.best_only):
        average_chances(solver.worker, query, &state, answer, means)
    free(means)
