# Which move the exact solver tries first. It changes how soon a value is proven, and never the value.
#
# The weights were fitted under the default rules: in positions sampled from solves every move was searched, and a
# softmax over these features was trained toward the moves that cut off in the fewest nodes.
from libc.stdint cimport int16_t

from ..base.counts cimport ACE, TEN, Counts, size_of
from ..base.platform cimport count_bits, highest_bit
from ..game.ruleset cimport BONUS_IS_SUM, HAND_CARDS, MAX_VALUE, PLIES, RuleSet, face_sum, played_value, points_of
from ..movegen.best_captures cimport worth_of
from .open_deal cimport Holding, Past, Round, Slots, Solver, Step, Turn, after_move, holding_at, prefer
from .sums cimport Sums, richness, sums_of, with_card

cdef enum:
    SLOT_BITS = 5
    EAGER_POINT = 32 << SLOT_BITS  # in a slot's eagerness, what a point on the table counts for
    LATE_CARDS = 12
    SUM_BONUS_WEIGHT = 8  # how much more clearing the table matters where it scores the sum of the play

# The rows: two players, then four; in each, early and then the last LATE_CARDS; side 0, then 1; a lay, then a capture.
cdef extern from * nogil:
    """
    typedef struct {
        int16_t base, point_taken, card_taken, clearing, value, ace, ten_or_above, pair, scoring_pair, next_seats_rank,
            second_seats_rank, third_seats_rank, within_own_reach, reply, reply_point, further_reply, reply_clearing,
            safe_follow_up, safe_follow_up_point, follow_up_lead;
    } TB_OrderWeights;
    static const TB_OrderWeights TB_ORDER[16] = {
        {   0,   0,   0,   0, -10,  12, -22,  35, -90,-164, 150,   0,  69, -71, -24, -35, -70, 161,  84,  47},
        { 116,  84,  49, 305,   5, 185,  63, -50,-366,  43,-102,   0,  75, -26, -28, -62, -69,  77,  46,  58},
        {   0,   0,   0,   0,  -9,  35, -39,  78,-182,-162,  72,   0,  67, -83, -31, -42, -74, 142,  57,  54},
        {  96,  58,  51, 407,   2, -17,  -5, -16,-120,-146,   3,   0,  65, -28, -22, -78,-148, 119,  57,  82},
        {   0,   0,   0,   0,  -8,  38, -64,  42, 183,-121,  42,   0,   5, -65, -23, -28,-219,  37,  58,  89},
        { 120, 123,  58, 264,   7, 157, 158, -15, -44,  43, -15,   0,   4,  -1,  -3, -66, -46, 117,  32,  31},
        {   0,   0,   0,   0,  -7, -45, -41,  77, -47,-122,  77,   0, -37, -69, -23, -28,-106,  95,  46,  56},
        { 120,  46,  66, 386,   4, 132,   6,  13, 104, 113,  13,   0, 103,  -9, -14, -95,  22, 140,  44,  43},
        {   0,   0,   0,   0, -11, -12,-101, 179, 116,-118, -38,-136,  27, -64, -22, -26,-134, 103,  88,  72},
        { 106,  90,  62, 234,   5, 294, 103, 150,  12,  91, -70,  11,  64, -42, -19, -83, -45,  66,  51,  62},
        {   0,   0,   0,   0, -10,-104, -81, 149,  45,-117, -17,-147,   3, -54, -21, -33,-142, 131,  57,  79},
        {  96,  68,  63, 319,   4,  68,  19, 118,   8,  37, -69,  87,  55, -60, -24,-102, -66, 109,  46,  34},
        {   0,   0,   0,   0,  -5,  67, -43,  88, 230, -98,  98,-123,  11, -59, -25, -35,-184,  83,  58,  84},
        { 100, 121,  42, 179,   6, 206, 122,  49,   2,  28, -82,  96, -16, -46, -21, -76,-115,  43,  55,  62},
        {   0,   0,   0,   0,  -5, -10, -43, 215, 122,-101,  59,-154, -20, -59, -26, -49,-102,  99,  59,  67},
        {  98,  94,  58, 207,   4, 291,  31,  65,  96,  69, -20, 119,  61, -63, -32, -79,-143,  54,  41,  51}};
    static const int TB_EAGER_POINT_BANKED[2] = {73, -7}, TB_EAGER_RANK[2] = {-4, -10};
    """
    ctypedef struct OrderWeights "TB_OrderWeights":
        int16_t base
        int16_t point_taken
        int16_t card_taken
        int16_t clearing
        int16_t value  # of the card that is played, like all down to `within_own_reach`
        int16_t ace
        int16_t ten_or_above
        int16_t pair
        int16_t scoring_pair
        int16_t next_seats_rank
        int16_t second_seats_rank
        int16_t third_seats_rank
        int16_t within_own_reach
        int16_t reply  # the next seat can capture
        int16_t reply_point
        int16_t further_reply  # each makes the proof longer
        int16_t reply_clearing
        int16_t safe_follow_up  # it cannot, and the mover's side can at its next turn
        int16_t safe_follow_up_point
        int16_t follow_up_lead  # in points, over the reply

    const OrderWeights ORDER "TB_ORDER" [16]
    const int EAGER_POINT_BANKED "TB_EAGER_POINT_BANKED" [2]  # by side
    const int EAGER_RANK "TB_EAGER_RANK" [2]


cdef inline int careful_order(
    const RuleSet* rules, const Turn* turn, Counts table, Past past, Sums sums, int slot, Counts taken
) noexcept nogil:
    """`sums` are those of the table before the move."""
    cdef const OrderWeights* weights = &ORDER[
        8 * (rules.players == 4) + 4 * (turn.ply >= PLIES - LATE_CARDS) + 2 * turn.side + (taken != 0)
    ]
    cdef Step step = after_move(rules, turn, table, past, slot, taken)
    cdef int rank = turn.round.rank[slot], value = played_value(rules, rank), points = turn.round.points[slot]
    cdef int paired = (holding_at(turn, past).paired >> slot) & 1, total = face_sum(rules, step.table)
    cdef const Holding* next_seat = holding_at(turn + 1, step.past)
    cdef const Holding* second_seat = holding_at(turn + 2, step.past | turn[1].dealt_next)
    sums = sums_of(rules, step.table) if taken else with_card(rules, sums, rank, points)
    cdef int reply = richness(sums, next_seat.values), follow_up = richness(sums, second_seat.values)
    cdef int clearing = weights.clearing * (step.table == 0)
    clearing += weights.reply_clearing * ((total <= MAX_VALUE) & (next_seat.values >> (total & 15)))
    return (
        weights.base + weights.point_taken * points_of(rules, taken) + weights.card_taken * size_of(taken)
        + clearing * (SUM_BONUS_WEIGHT if rules.clearing_bonus == BONUS_IS_SUM else rules.clearing_bonus)
        + weights.value * value + weights.ace * (rank == ACE) + weights.ten_or_above * (rank >= TEN)
        + paired * (weights.pair + weights.scoring_pair * (points != 0))
        + weights.next_seats_rank * ((next_seat.values >> value) & 1)
        + weights.second_seats_rank * ((second_seat.values >> value) & 1)
        + weights.third_seats_rank * ((holding_at(turn + 3, past).values >> value) & 1)
        + weights.within_own_reach * ((turn.round.card[slot] & holding_at(turn, past ^ (1 << slot)).reach) != 0)
        + weights.reply * (reply > 0) + weights.reply_point * reply
        + weights.further_reply * count_bits(sums & next_seat.values)
        + (reply == 0) * (weights.safe_follow_up * (follow_up > 0) + weights.safe_follow_up_point * follow_up)
        + weights.follow_up_lead * max(follow_up - reply, 0)
    )


cdef inline int rough_order(const RuleSet* rules, const Turn* turn, Past past, int slot, Counts taken) noexcept nogil:
    """The richest captures, and then the lays as in `next_lay`."""
    if taken:
        return worth_of(rules, taken + turn.round.card[slot])
    cdef Slots answered = holding_at(turn + 1, past).same_rank, single = ~holding_at(turn, past).paired
    return -8 * <int>((answered >> slot) & 1) - 4 * <int>((single >> slot) & 1) - turn.round.points[slot]


cdef inline void set_eagerness(Round* round) noexcept nogil:
    """For the quick order of captures. All are positive."""
    cdef int slot, side, worth
    cdef Slots slots = round.filled
    while slots:
        slot = highest_bit(slots)
        slots ^= 1 << slot
        side = (slot // HAND_CARDS) & 1
        worth = EAGER_POINT_BANKED[side] * round.points[slot] + EAGER_RANK[side] * round.rank[slot]
        round.eagerness[slot] = ((1000 + worth) << SLOT_BITS) + slot


cdef inline int next_lay(const Turn* turn, Past past, Slots lays) noexcept nogil:
    """The quick order of lays: first ranks that the next seat lacks, then one of a pair, then cards without points."""
    lays = prefer(prefer(lays, ~holding_at(turn + 1, past).same_rank), holding_at(turn, past).paired)
    return highest_bit(prefer(lays, ~turn.round.scoring))
