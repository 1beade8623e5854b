# A deal as the searches see it: counts in place of named cards. Small enough to copy at every move.
from libc.stdint cimport int8_t, int16_t, uint8_t

from ..base.counts cimport KIND_COUNTS, KIND_RANK, Counts, size_of
from .legality cimport move_bonus
from .ruleset cimport MAX_SEATS, MAX_SIDES, RuleSet, dealer_side, points_of

cdef enum:
    NOBODY = -1
    POINT = 256  # estimates are whole numbers, in this many parts of a point

cdef struct Score:
    int16_t points[MAX_SIDES]  # bonuses included
    int16_t bonus[MAX_SIDES]
    uint8_t cards[MAX_SIDES]
    int8_t last_capture

cdef struct State:
    Counts hands[MAX_SEATS]
    Counts table
    Counts stock
    Score score
    int ply


cdef inline void credit(const RuleSet* rules, Score* score, int side, Counts cards) noexcept nogil:
    score.points[side] += points_of(rules, cards)
    score.cards[side] += size_of(cards)


cdef inline void score_capture(
    const RuleSet* rules, Score* score, int ply, int kind, Counts taken, Counts table
) noexcept nogil:
    cdef int side = rules.side_of[rules.seat_at[ply]]
    cdef int bonus = move_bonus(rules, KIND_RANK[kind], taken, table, ply)
    credit(rules, score, side, taken + KIND_COUNTS[kind])
    score.points[side] += bonus
    score.bonus[side] += bonus
    score.last_capture = side


cdef inline void advance(const RuleSet* rules, State* state, int kind, Counts taken) noexcept nogil:
    """Plays a legal move. The caller deals the next round, and settles the deal."""
    state.hands[rules.seat_at[state.ply]] -= KIND_COUNTS[kind]
    if taken:
        score_capture(rules, &state.score, state.ply, kind, taken, state.table)
        state.table -= taken
    else:
        state.table += KIND_COUNTS[kind]
    state.ply += 1


cdef inline int leftover_side(const RuleSet* rules, const Score* score) noexcept nogil:
    return dealer_side(rules) if rules.leftovers_to_dealer or score.last_capture == NOBODY else score.last_capture


cdef inline void settle(const RuleSet* rules, Score* score, Counts table) noexcept nogil:
    """Adds the leftovers and the points for most cards."""
    cdef int side
    credit(rules, score, leftover_side(rules, score), table)
    for side in range(rules.sides):
        if card_lead(rules, score, side) + rules.tied_most_cards > 0:
            score.points[side] += rules.most_cards


cdef inline int lead_of(const RuleSet* rules, const Score* score, int side) noexcept nogil:
    """Points ahead of the best other side."""
    if rules.sides == 2:
        return score.points[side] - score.points[1 - side]
    return score.points[side] - max(score.points[(side + 1) % 3], score.points[(side + 2) % 3])


cdef inline int card_lead(const RuleSet* rules, const Score* score, int side) noexcept nogil:
    if rules.sides == 2:
        return score.cards[side] - score.cards[1 - side]
    return score.cards[side] - max(score.cards[(side + 1) % 3], score.cards[(side + 2) % 3])


cdef inline int final_lead(const RuleSet* rules, const State* state, int side) noexcept nogil:
    """The lead once the last card has been played."""
    cdef Score score = state.score
    settle(rules, &score, state.table)
    return lead_of(rules, &score, side)


cdef inline Counts unshown_cards(const State* state) noexcept nogil:
    """Those in the hands and the stock, which every seat can count."""
    return state.hands[0] + state.hands[1] + state.hands[2] + state.hands[3] + state.stock


cdef inline Counts hidden_from(const State* state, int seat) noexcept nogil:
    """All the cards that `seat` cannot see, together: it does not tell who has which."""
    return unshown_cards(state) - state.hands[seat]
