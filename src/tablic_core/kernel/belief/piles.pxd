# How many cards each side has captured, where a position does not say.
from ..base.rng cimport Rng, below, uniform
from ..game.reachable cimport cards_gone, cards_within_reach
from ..game.ruleset cimport MAX_SIDES, RuleSet
from ..game.state cimport Score
from ..game.view cimport SeatView

cdef enum:
    MOST_PILE_DRAWS = 64

cdef struct PileBounds:
    int gone
    int least[MAX_SIDES]
    int most[MAX_SIDES]


cdef inline void bound_piles(const RuleSet* rules, const SeatView* seen, int ply, PileBounds* bounds) noexcept nogil:
    cdef int side, fewest_points = seen.points[0]
    bounds.gone = cards_gone(seen, ply)
    for side in range(rules.sides):
        fewest_points = min(fewest_points, seen.points[side])
    for side in range(rules.sides):
        bounds.least[side] = 2 * (side == seen.last_capture or seen.points[side] > fewest_points)
        bounds.most[side] = cards_within_reach(rules, ply, side)


cdef inline double plausibility(const RuleSet* rules, const PileBounds* bounds, const Score* score) noexcept nogil:
    """Up to 1 for even piles, and 0 only for impossible ones. The bell is about as wide as in self-play."""
    cdef double excess, weight = 1
    cdef int side
    for side in range(rules.sides):
        if score.cards[side] == 1 or not bounds.least[side] <= score.cards[side] <= bounds.most[side]:
            return 0
        excess = score.cards[side] - bounds.gone / <double>rules.sides
        weight /= 1 + excess * excess / (14.0 * bounds.gone)
    for _ in range(3):
        weight *= weight
    return weight


cdef inline void draw_piles(const RuleSet* rules, const PileBounds* bounds, Score* score, Rng* rng) noexcept nogil:
    """By their plausibility. If no draw is accepted, the score stays as it is."""
    cdef Score drawn = score[0]
    cdef int side, left
    for _ in range(MOST_PILE_DRAWS):
        left = bounds.gone
        for side in range(1, rules.sides):
            drawn.cards[side] = below(rng, bounds.gone + 1)
            left -= drawn.cards[side]
        drawn.cards[0] = max(left, 0)
        if left >= 0 and uniform(rng) < plausibility(rules, bounds, &drawn):
            score[0] = drawn
            return
