# How far a search's rollouts go within its limits, and how much their values then overrate.
from libc.math cimport sqrt

from ..base.tuning cimport (
    DEALERS_GAIN, HIGH_STAKES, HIGH_STAKES_DILUTION, MULTIPLAYER_DILUTION, MULTIPLAYER_NETWORK_WORLDS, NETWORK_WORLDS,
    NODES_PER_CARD, NODES_PER_SECOND, NODES_PER_SOLVE, ONWARD_NODES, OPEN_CARDS, OPTIMISM, PARTNERS_OPTIMISM,
    PLAIN_WORLDS, ROLLOUTS_INTO_NEXT_ROUND, SHORT_ROLLOUTS, SHORTEST_ROLLOUTS,
)
from ..eval.evaluator cimport in_ending, looks_ahead
from ..game.match cimport may_end_this_deal
from ..game.ruleset cimport PLIES, RuleSet, deal_is_due, in_last_round, seat_after
from ..opponent.styles cimport LAST_SOUND_TASTE, SLIP_RATES
from .lookahead cimport after_own_move, horizon_for
from .query cimport Query


cdef inline double planned_nodes(const Query* query) noexcept nogil:
    return min(<double>query.nodes, query.seconds * NODES_PER_SECOND if query.seconds >= 0 else 1e300)


cdef inline bint is_noisy(const RuleSet* rules, const Query* query) noexcept nogil:
    """With more hidden hands the network is worth more beside a rollout, until the ending."""
    cdef int ply = query.knowledge.state.ply
    return rules.players > 2 and looks_ahead(query.evaluator) and not in_ending(rules, query.evaluator, ply)


cdef inline double effective_nodes(const RuleSet* rules, const Query* query) noexcept nogil:
    """The nodes that would give as much certainty with two players under the default rules."""
    if is_noisy(rules, query):
        return planned_nodes(query) / MULTIPLAYER_DILUTION
    return planned_nodes(query) / (HIGH_STAKES_DILUTION if query.evaluator.stakes > HIGH_STAKES else 1)


cdef inline int prior_worlds(const RuleSet* rules, const Query* query) noexcept nogil:
    """How many rollouts the evaluator's own opinion counts for."""
    if is_noisy(rules, query):
        return MULTIPLAYER_NETWORK_WORLDS
    return NETWORK_WORLDS if looks_ahead(query.evaluator) else PLAIN_WORLDS


cdef inline double onward_share(const RuleSet* rules, const Query* query) noexcept nogil:
    """A rollout's lambda: the more worlds there are to average, the less it leans on the evaluator."""
    if query.depth or not looks_ahead(query.evaluator) or in_ending(rules, query.evaluator, query.knowledge.state.ply):
        return 1
    return 1 / (1 + sqrt(ONWARD_NODES / max(effective_nodes(rules, query), 1.0)))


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


cdef inline int rollout_horizon(const RuleSet* rules, const Query* query) noexcept nogil:
    """Longer rollouts lean less on the evaluator but are noisier, so they pay only with more worlds."""
    cdef int ply = query.knowledge.state.ply, end = rules.round_end[ply]
    cdef double nodes = effective_nodes(rules, query)
    if query.depth:
        return horizon_for(rules, ply, query.depth)
    if in_ending(rules, query.evaluator, ply):
        return PLIES
    cdef int depth = 1 + rules.players * (2 if nodes < SHORTEST_ROLLOUTS else 3 if nodes < SHORT_ROLLOUTS else PLIES)
    cdef int cost = NODES_PER_CARD * (end - ply + rules.players)
    cost += NODES_PER_SOLVE if rules.players == 2 and in_last_round(rules, end) else 0
    if ply + depth + 1 < end:
        return ply + depth
    if end < PLIES and planned_nodes(query) >= ROLLOUTS_INTO_NEXT_ROUND * (end - ply) * (end - ply) * cost:
        return end + 1 + (query.knowledge.seat if rules.sides == 3 else 0)
    return after_own_move(rules, ply, end) if rules.sides == 3 else end


cdef inline double expected_bias(const RuleSet* rules, const Query* query) noexcept nogil:
    """How far rollouts overrate every move against a sound opponent.

    In a rollout nobody reads the searching seat's hand. And of two players, the dealer gains more from reading.
    """
    cdef int slips, taste, ply = query.knowledge.state.ply, seat = query.knowledge.seat
    cdef double sound = 0, rounds = (PLIES - rules.round_end[ply + 1]) // rules.round_end[0]
    if rules.players == 3 or not query.evaluator.network or query.evaluator.judge or query.others.judge:
        return 0
    for slips in range(SLIP_RATES):
        for taste in range(LAST_SOUND_TASTE + 1):
            sound += query.styles[seat_after(rules, seat, 1)].chance[slips][taste]
    if rules.players == 4:
        return sound * query.evaluator.stakes * PARTNERS_OPTIMISM * (not deal_is_due(rules, ply + 1))
    return sound * query.evaluator.stakes * (
        OPTIMISM * (not deal_is_due(rules, ply + 1)) + DEALERS_GAIN * rounds * (-1 if seat else 1)
    )
