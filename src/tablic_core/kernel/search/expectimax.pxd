# Expectimax over what the seat knows: nothing is sampled.
#
# Another seat's turn is a chance node. Each unseen kind of card gets the value of its best use, the kinds are ranked as
# that seat would like them, and each is weighed by the chance that it is the best one in the hand.
from libc.stdint cimport uint64_t

from ..base.budget cimport spend
from ..base.counts cimport KIND_COUNTS, KIND_RANK, KINDS, Counts, by_kind, count_of, first_nibble, occupied, size_of
from ..belief.beliefs cimport Clues, observe, odds_of, unplaced
from ..eval.evaluator cimport WORST, choose, looks_ahead, plain_value
from ..game.ruleset cimport PLIES, RuleSet
from ..game.state cimport POINT, State, advance, final_lead
from ..movegen.moves cimport CANDIDATES, list_plays
from ..movegen.worker cimport Play, Worker
from .lookahead cimport Lookahead


cdef inline int expectimax_after(
    Worker* worker, const Lookahead* ahead, const State* state, const Clues* clues, Play play
) noexcept nogil:
    """In `state` the stock holds every card that the searching seat cannot see."""
    cdef const RuleSet* rules = worker.rules
    cdef int seat = rules.seat_at[state.ply]
    cdef State after = state[0]
    if seat != ahead.seat:
        after.stock -= KIND_COUNTS[play.kind]
        after.hands[seat] = KIND_COUNTS[play.kind]
    advance(rules, &after, play.kind, play.taken)
    if spend(&worker.budget, 1):
        return 0
    if after.ply == PLIES:
        return POINT * final_lead(rules, &after, ahead.side)
    if after.ply == ahead.horizon:
        return plain_value(rules, &after, ahead.side)
    cdef Clues updated = clues[0]
    if seat != ahead.seat:
        observe(worker, ahead.evaluator.beliefs, &updated, state, play)
    if rules.seat_at[after.ply] != ahead.seat:
        return chance_node(worker, ahead, &after, &updated)
    if looks_ahead(ahead.evaluator) and after.ply + 1 == ahead.horizon < PLIES:
        return choose(worker, ahead.evaluator, &after, &updated, True).value
    return best_use(worker, ahead, &after, &updated, after.hands[ahead.seat], 1)


cdef inline int best_use(
    Worker* worker, const Lookahead* ahead, const State* state, const Clues* clues, Counts cards, int sign
) noexcept nogil:
    """The highest of `sign` times the value, over the moves that `cards` allow."""
    cdef int at, best = WORST, first = worker.play_count
    list_plays(worker, cards, state.table, CANDIDATES, True)
    for at in range(first, worker.play_count):
        best = max(best, sign * expectimax_after(worker, ahead, state, clues, worker.plays[at]))
        if worker.budget.stop:
            break
    worker.play_count = first
    return best


cdef inline int chance_node(
    Worker* worker, const Lookahead* ahead, const State* state, const Clues* clues
) noexcept nogil:
    cdef const RuleSet* rules = worker.rules
    cdef int seat = rules.seat_at[state.ply], sign = 1 if rules.side_of[seat] == ahead.side else -1
    cdef int at, kind, draw, count = 0, places = rules.held[state.ply][seat] - size_of(clues.known[seat])
    cdef Counts pool = unplaced(clues, state.stock, ahead.seat) if places else 0
    cdef uint64_t kinds = occupied(by_kind(pool + clues.known[seat]))
    cdef int ranked[KINDS]
    cdef int liking[KINDS]
    cdef double mass[KINDS]
    cdef double rest = 0, expected = 0, none_so_far = 1, none, cards = size_of(pool)
    while kinds:
        kind = first_nibble(kinds)
        kinds &= kinds - 1
        liking[kind] = best_use(worker, ahead, state, clues, KIND_COUNTS[kind], sign)
        if worker.budget.stop:
            return 0
        mass[kind] = count_of(by_kind(pool), kind) * odds_of(
            ahead.evaluator.beliefs if places < cards else NULL, clues.evidence[seat][KIND_RANK[kind]]
        )
        rest += mass[kind]
        at = count
        while at and liking[ranked[at - 1]] < liking[kind]:
            ranked[at] = ranked[at - 1]
            at -= 1
        ranked[at] = kind
        count += 1

    # The hypergeometric chance of holding none of the kinds so far, with copies weighted by their odds.
    cdef double cards_per_mass = cards / rest if rest else 0
    for at in range(count):
        rest -= mass[ranked[at]]
        none = 0 if count_of(by_kind(clues.known[seat]), ranked[at]) else 1
        for draw in range(places):
            none *= max(0.0, rest * cards_per_mass - draw) / (cards - draw)
        none = min(none, none_so_far)
        expected += (none_so_far - none) * liking[ranked[at]]
        none_so_far = none
    return sign * <int>(expected + (0.5 if expected > 0 else -0.5))
