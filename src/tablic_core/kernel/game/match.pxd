# The chance of winning a match. It is exact once the match is decided, and otherwise an estimate: each side's total is
# projected to the end of this deal, and the lead is weighed against the luck that is left in this deal and the next.
from libc.math cimport sqrt

from ..base.counts cimport WHOLE_DECK
from ..base.platform cimport exponential
from .ruleset cimport MAX_SIDES, PLIES, RuleSet, points_of
from .state cimport POINT, Score, State, lead_of, settle

cdef enum:
    CERTAIN = 1 << 28  # chances are whole numbers on this scale
    UNDECIDED = -1

# How deals go under some rules.
cdef struct DealStatistics:
    double total  # points, all sides together
    double spread  # the standard deviation of one side's points minus another's
    double dealer_edge  # the dealer's side's mean lead on seat 0's

cdef struct MatchState:
    bint known
    int totals[MAX_SIDES]  # before this deal
    DealStatistics deals


cdef inline int winner_among(const RuleSet* rules, const int* totals) noexcept nogil:
    cdef int side, best = 0, tied = False
    for side in range(1, rules.sides):
        if totals[side] >= totals[best]:
            tied, best = totals[side] == totals[best], side
    return best if totals[best] >= rules.target and not tied else UNDECIDED


cdef inline bint may_end_this_deal(const RuleSet* rules, const MatchState* match) noexcept nogil:
    """Whether all the points of a usual deal would take some side to the target."""
    cdef int side
    for side in range(rules.sides):
        if match.known and match.totals[side] + match.deals.total >= rules.target:
            return True
    return False


cdef inline int instant_winner(const RuleSet* rules, const MatchState* match, const Score* score) noexcept nogil:
    """The side that has won the match in mid-deal by its bonuses."""
    cdef int totals[MAX_SIDES]
    cdef int side, winner
    if not (match.known and rules.instant_bonus):
        return UNDECIDED
    totals[0] = 0  # compilers cannot see that there are sides
    for side in range(rules.sides):
        totals[side] = match.totals[side] + score.bonus[side]
    winner = winner_among(rules, totals)
    return winner if winner != UNDECIDED and score.bonus[winner] else UNDECIDED


cdef inline int weigh_totals(
    const RuleSet* rules, const MatchState* match, double* totals, double deal_left, int side
) noexcept nogil:
    cdef const DealStatistics* deals = &match.deals
    cdef double highest = 0, others = 0, to_come, spread
    cdef int other
    for other in range(rules.sides):
        highest = max(highest, totals[other])
    to_come = max(0.0, (rules.target - highest) * rules.sides / deals.total + 0.3)
    if deal_left == 0:
        to_come = max(to_come, 1.0)
    # Seat 0 deals next. Over further deals the edge goes back and forth.
    totals[0] += deals.dealer_edge * (min(to_come, 1.0) if to_come < 1.5 else 0.5 if rules.sides == 2 else 0)
    spread = deals.spread * sqrt(deal_left + to_come)
    for other in range(rules.sides):
        if other != side:
            others += exponential(min(1.7 * (totals[other] - totals[side]) / spread, 50.0))
    return <int>(CERTAIN / (1 + others))


cdef inline int final_chance(
    const RuleSet* rules, const MatchState* match, const State* state, int side
) noexcept nogil:
    """For a deal whose last card has been played."""
    cdef Score score = state.score
    cdef int totals[MAX_SIDES]
    cdef double projected[MAX_SIDES]
    cdef int other, winner
    settle(rules, &score, state.table)
    totals[0] = 0
    for other in range(rules.sides):
        totals[other] = match.totals[other] + score.points[other]
        projected[other] = totals[other]
    winner = winner_among(rules, totals)
    return CERTAIN * (winner == side) if winner != UNDECIDED else weigh_totals(rules, match, projected, 0, side)


cdef inline int win_chance(
    const RuleSet* rules, const MatchState* match, const State* state, int side, int value
) noexcept nogil:
    """The chance for `side`, if it expects to end this deal with a lead of `value` POINTs."""
    cdef int other, winner = instant_winner(rules, match, &state.score)
    if winner != UNDECIDED:
        return CERTAIN * (winner == side)
    if state.ply == PLIES:
        return final_chance(rules, match, state, side)
    cdef double projected[MAX_SIDES]
    cdef double deal_left = (PLIES - state.ply) / <double>PLIES
    cdef double swing = value / <double>POINT - lead_of(rules, &state.score, side)
    cdef double to_score = rules.most_cards + points_of(rules, state.table + state.stock)
    for other in range(rules.players):
        to_score += points_of(rules, state.hands[other])
    to_score += deal_left * max(0.0, match.deals.total - rules.most_cards - points_of(rules, WHOLE_DECK))
    for other in range(rules.sides):
        projected[other] = match.totals[other] + state.score.points[other] + (to_score - swing) / rules.sides
    projected[side] += swing
    return weigh_totals(rules, match, projected, deal_left, side)
