# How a search spends its limits.
#
# Rollouts grow longer as worlds accumulate, so a larger search goes on where a smaller one ends. Only the choices made
# before them go by the machine's speed: whether to replay the history, to trust the scout, or to solve narrowly.
from libc.math cimport sqrt

from ..base.platform cimport now
from ..base.tuning cimport (
    DEALERS_GAIN, EARLY_EFFORT, EFFORT_BY_CARDS, EFFORT_REACH, EFFORT_REACH_GROWTH, ENDING_EFFORT, ENDING_WORLDS,
    FIRST_LENGTHENING, HIGH_STAKES, LAST_ROUND_EFFORT, LATE_EFFORT, LEAST_ENDING, LEAST_SEARCH, LENGTHENING,
    MOST_SCOUTED, NETWORK_WORLDS, NEXT_ROUND_WORLDS, NOISY_DILUTION, ONWARD_WORLDS, OPEN_CARDS, PLAIN_WORLDS,
    WORLDS_PER_CARD,
)
from ..belief.beliefs cimport rough_log
from ..eval.evaluator cimport in_ending, looks_ahead
from ..game.match cimport may_end_this_deal
from ..game.ruleset cimport HAND_CARDS, PLIES, RuleSet, in_last_round
from ..opponent.styles cimport LAST_SOUND_TASTE, SLIP_RATES, decay
from .answer cimport Answer
from .lookahead cimport Lookahead, after_own_move, horizon_for
from .query cimport Query


cdef inline int cards_in_hand(const RuleSet* rules, const Query* query) noexcept nogil:
    return rules.held[query.knowledge.state.ply][query.knowledge.seat]


cdef inline bint is_noisy(const RuleSet* rules, const Query* query) noexcept nogil:
    """With more hidden hands, or rare large bonuses, one rollout tells less."""
    return rules.players > 2 or query.evaluator.stakes > HIGH_STAKES


cdef inline bint is_late(const RuleSet* rules, const Query* query) noexcept nogil:
    """The last round of three or four players. It cannot be solved, and there the networks lose most."""
    return rules.players > 2 and in_last_round(rules, query.knowledge.state.ply)


cdef inline bint trusts_scout(const RuleSet* rules, const Query* query, double nodes) noexcept nogil:
    """To play the other seats. Its errors are the same in every world, so more worlds would not mend them."""
    return not is_late(rules, query) and nodes < MOST_SCOUTED * (1 if rules.players == 2 else 16)


cdef inline double prior_worlds(const RuleSet* rules, const Query* query) noexcept nogil:
    """How many rollouts the evaluator's own opinion counts for: the more cards are hidden, the less one shows."""
    cdef int cards = cards_in_hand(rules, query)
    cdef double worlds = NETWORK_WORLDS * (2 if is_noisy(rules, query) and not is_late(rules, query) else 1)
    if not looks_ahead(query.evaluator):
        return PLAIN_WORLDS
    if in_ending(rules, query.evaluator, query.knowledge.state.ply):
        return ENDING_WORLDS
    for _ in range((cards if cards > 1 else HAND_CARDS) - 2):  # after a last card comes a new hand
        worlds *= WORLDS_PER_CARD
    return worlds


cdef inline int open_hands_from(const RuleSet* rules, const Query* query) noexcept nogil:
    """Two players know each other's last hand, and more can nearly tell the last cards.

    Those are still played out where a caller's function plays them, or where the match turns on the exact totals.
    """
    cdef int ply = PLIES - OPEN_CARDS * rules.players
    if rules.players == 2:
        return rules.round_start[PLIES - 1]
    if query.depth or may_end_this_deal(rules, &query.match):
        return PLIES
    return ply if in_ending(rules, query.evaluator, ply) and in_ending(rules, query.others, ply) else PLIES


cdef inline void plan_rollouts(
    const RuleSet* rules, const Query* query, double worlds, Lookahead* ahead
) noexcept nogil:
    """Longer rollouts lean less on the evaluator but are noisier, so they pay only with more worlds."""
    cdef int ply = query.knowledge.state.ply, end = rules.round_end[ply], last_own = after_own_move(rules, ply, end)
    cdef double lengthened_at = FIRST_LENGTHENING
    ahead.open_from, ahead.onward_share = open_hands_from(rules, query), 1
    if query.depth or in_ending(rules, query.evaluator, ply):
        ahead.horizon = horizon_for(rules, query, query.depth if query.depth else PLIES)
        return
    if looks_ahead(query.evaluator):
        worlds /= NOISY_DILUTION if is_noisy(rules, query) else 1
        ahead.onward_share = 1 / (1 + sqrt(ONWARD_WORLDS / (worlds + 1.0)))
    ahead.horizon = ply + 1 + rules.players
    while worlds >= lengthened_at and ahead.horizon <= end:
        ahead.horizon, lengthened_at = ahead.horizon + rules.players, lengthened_at * LENGTHENING
    if ahead.horizon > last_own:
        ahead.horizon = last_own if rules.sides == 3 else end
    if end < PLIES and (ahead.horizon == ply + 1 or worlds >= NEXT_ROUND_WORLDS * (end - ply) * (end - ply)):
        ahead.horizon = end + 1 + (query.knowledge.seat if rules.sides == 3 else 0)


cdef inline double dealers_gain(const RuleSet* rules, const Query* query) noexcept nogil:
    """What the evaluator, which learned from play without search, leaves out of this seat's value.

    Of two sound players who search, the dealer gains more in each later round.
    """
    cdef int slips, taste, seat = query.knowledge.seat
    cdef double sound = 0, rounds = (PLIES - rules.round_end[query.knowledge.state.ply + 1]) // rules.round_end[0]
    if rules.players != 2 or not query.evaluator.network or query.evaluator.judge or query.others.judge:
        return 0
    for slips in range(SLIP_RATES):
        for taste in range(LAST_SOUND_TASTE + 1):
            sound += query.styles[1 - seat].chance[slips][taste]
    return sound * query.evaluator.stakes * DEALERS_GAIN * rounds * (1 if seat else -1)


cdef inline int least_search(const RuleSet* rules, const Query* query) noexcept nogil:
    if in_ending(rules, query.evaluator, query.knowledge.state.ply):
        return LEAST_ENDING
    return LEAST_SEARCH * rules.players * rules.players // 4


cdef inline double effort_now(const RuleSet* rules, const Query* query) noexcept nogil:
    """Two players keep what solving the last round takes, and more save much of their effort for it."""
    cdef double effort = query.effort * rules.players / 3.0  # three meet more close calls than four
    if rules.players == 2:
        return query.effort - LAST_ROUND_EFFORT
    if in_ending(rules, query.evaluator, query.knowledge.state.ply):
        return ENDING_EFFORT * effort
    return (LATE_EFFORT if is_late(rules, query) else EARLY_EFFORT) * effort


cdef inline double allowance(const RuleSet* rules, const Query* query, double gap) noexcept nogil:
    """The nodes that a move is worth whose best rival is `gap` standard errors behind."""
    if not query.effort:
        return query.nodes
    cdef double reach = EFFORT_REACH + EFFORT_REACH_GROWTH * rough_log(query.effort / 500.0)
    cdef double share = effort_now(rules, query) * EFFORT_BY_CARDS[cards_in_hand(rules, query)]
    if share <= 0:
        return 0
    # A share too small for a useful search goes to fewer moves, the very closest.
    cdef double most = max(share, 3.0 * least_search(rules, query))
    gap /= reach * share / most
    return min(<double>query.nodes, most * decay(-min(gap * gap, 20.0)))


cdef inline double speed_since(const Answer* answer, double started) noexcept nogil:
    return answer.nodes / max(now() - started, 1e-7)


cdef inline void size_by_time(Query* query, const Answer* answer, double started, double last_speed) noexcept nogil:
    """A search's first few nodes meet cold caches, so alone they would often understate its speed several times."""
    query.timely_nodes = query.seconds * max(last_speed, speed_since(answer, started)) if query.seconds >= 0 else 1e300
