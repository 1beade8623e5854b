# Which move the exact solver tries first. The weights were tuned for the fewest nodes, on the default rules. They
# change how soon a value is proven, and never the value.
from ..base.counts cimport RANK_BITS, Counts, count_of, size_of
from ..base.platform cimport highest_bit, lowest_bit
from ..game.ruleset cimport HAND_CARDS, points_of
from ..movegen.moves cimport near_entry
from ..movegen.worker cimport CachedCaptures
from .last_round cimport NO_CARD, SLOTS, Past, Slots, Solver, Turn, holding_at, prefer

cdef enum:
    SLOT_BITS = 5
    EAGER_POINT = 32 << SLOT_BITS  # in a slot's eagerness, what a point on the table counts for

# Each is a pair: for side 0, and for the dealer's side, which has less reason to capture.
cdef extern from * nogil:
    """
    static const struct {
        int capture[2], point_taken[2], point_banked[2], card_taken[2], clearing[2], capture_rank[2];
        int capture_from_pair[2], capture_partners_rank[2], capture_last_seats_rank[2];
        int lay_rank[2], lay_next_seats_rank[2], lay_partners_rank[2], lay_last_seats_rank[2], lay_tables_rank[2];
        int lay_from_pair[2], lay_from_scoring_pair[2];
        int reply[2], reply_point[2], reply_clearing[2], further_reply[2];
        int eager_point_banked[2], eager_rank[2];
    } TB_ORDER = {
        {69, 178}, {68, 11}, {80, 10}, {7, -13}, {69, 74}, {-6, -8},
        {-40, 63}, {-46, -37}, {46, 38},
        {-4, -5}, {-42, -75}, {47, 48}, {-82, -79}, {-50, -81},
        {62, 103}, {149, -58},
        {89, 81}, {79, 92}, {27, 77}, {32, 31},
        {73, -7}, {-4, -10}};
    """
    ctypedef struct OrderWeights:
        int capture[2]
        int point_taken[2]
        int point_banked[2]  # of the card that is played
        int card_taken[2]
        int clearing[2]
        int capture_rank[2]
        int capture_from_pair[2]
        int capture_partners_rank[2]
        int capture_last_seats_rank[2]
        int lay_rank[2]
        int lay_next_seats_rank[2]
        int lay_partners_rank[2]
        int lay_last_seats_rank[2]
        int lay_tables_rank[2]
        int lay_from_pair[2]
        int lay_from_scoring_pair[2]
        int reply[2]
        int reply_point[2]
        int reply_clearing[2]
        int further_reply[2]  # each makes the proof longer
        int eager_point_banked[2]
        int eager_rank[2]

    const OrderWeights ORDER "TB_ORDER"


cdef inline int best_reply(Solver* solver, const Turn* turn, Counts table, Past past) noexcept nogil:
    """How much the captures that `table` offers the next seat count against the move that leaves it."""
    cdef Slots slots = holding_at(turn + 1, past).capturers
    cdef int slot, worth, best = 0, replies = 0, side = turn.side
    cdef const CachedCaptures* entry
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        entry = near_entry(solver.worker, solver.rank[slot], table)
        worth = ORDER.reply[side] + ORDER.reply_point[side] * (entry.points + solver.points[slot])
        worth += ORDER.reply_clearing[side] * (solver.worker.near_pool[entry.start] == table & RANK_BITS)
        best, replies = max(best, worth * (entry.count > 0)), replies + entry.count
    return best + ORDER.further_reply[side] * min(replies, 6)


cdef inline bint has_rank(const Turn* turn, Past past, int slot) noexcept nogil:
    return (holding_at(turn, past).same_rank >> slot) & 1


cdef inline int capture_order(
    Solver* solver, const Turn* turn, Counts table, Past past, int slot, Counts taken
) noexcept nogil:
    cdef int side = turn.side
    return (
        ORDER.capture[side] + ORDER.point_taken[side] * points_of(solver.rules, taken)
        + ORDER.point_banked[side] * solver.points[slot] + ORDER.card_taken[side] * size_of(taken)
        + ORDER.clearing[side] * (taken == table) + ORDER.capture_rank[side] * solver.rank[slot]
        + ORDER.capture_from_pair[side] * ((holding_at(turn, past).paired >> slot) & 1)
        + ORDER.capture_partners_rank[side] * has_rank(turn + 2, past, slot)
        + ORDER.capture_last_seats_rank[side] * has_rank(turn + 3, past, slot)
        - best_reply(solver, turn, table - taken, past)
    )


cdef inline int lay_order(Solver* solver, const Turn* turn, Counts table, Past past, int slot) noexcept nogil:
    cdef int side = turn.side, paired = (holding_at(turn, past).paired >> slot) & 1
    return (
        ORDER.lay_rank[side] * solver.rank[slot] + ORDER.lay_next_seats_rank[side] * has_rank(turn + 1, past, slot)
        + ORDER.lay_partners_rank[side] * has_rank(turn + 2, past, slot)
        + ORDER.lay_last_seats_rank[side] * has_rank(turn + 3, past, slot)
        + ORDER.lay_tables_rank[side] * (count_of(table, solver.rank[slot]) != 0)
        + paired * (ORDER.lay_from_pair[side] + ORDER.lay_from_scoring_pair[side] * (solver.points[slot] != 0))
        - best_reply(solver, turn, table + solver.card[slot], past)
    )


cdef inline void set_eagerness(Solver* solver) noexcept nogil:
    """For the quick order of captures. All are positive."""
    cdef int slot, side, worth
    for slot in range(SLOTS):
        if solver.kind[slot] != NO_CARD:
            side = (slot // HAND_CARDS) & 1
            worth = ORDER.eager_point_banked[side] * solver.points[slot] + ORDER.eager_rank[side] * solver.rank[slot]
            solver.eagerness[slot] = ((1000 + worth) << SLOT_BITS) + slot


cdef inline int next_lay(const Solver* solver, const Turn* turn, Past past, Slots lays) noexcept nogil:
    """The quick order of lays: first ranks that the next seat lacks, then one of a pair, then cards without points."""
    lays = prefer(prefer(lays, ~holding_at(turn + 1, past).same_rank), holding_at(turn, past).paired)
    return highest_bit(prefer(lays, ~solver.scoring))
