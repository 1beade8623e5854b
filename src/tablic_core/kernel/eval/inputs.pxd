# What the evaluator and the scout read: the position after a move, as far as the mover can see it.
#
# Inputs that all moves share are listed once, in a Viewpoint. Stored weights depend on this layout.
from libc.stdint cimport int16_t, uint8_t, uint16_t, uint64_t

from ..base.counts cimport (
    ACE, FLAG_2C, FLAG_10D, RANK_BITS, RANKS, Counts, count_of, first_nibble, occupied, size_of,
)
from ..base.platform cimport count_bits
from ..belief.beliefs cimport SURE, BeliefModel, Clues, expect_hand
from ..belief.reader cimport EVIDENCE_CLASSES, NEUTRAL, evidence_class
from ..game.ruleset cimport MAX_SEATS, PLIES, RuleSet, in_last_round, played_value, points_of, seat_after
from ..game.state cimport State, card_lead, hidden_from, leftover_side
from ..movegen.best_captures cimport GAIN_CLASSES, POINT_WORTH
from ..movegen.worker cimport BestCaptures
from ..network.network cimport MAX_WIDTH, NARROW, Inputs, add_input, add_share
from .judge cimport Verdicts

# Where each family of inputs starts, and what tells its members apart.
cdef enum:
    CHANCE_CLASSES = 9
    IN_HOLDING = 1  # rank, copies in hand, copies unseen
    IN_NEXT_SEAT = IN_HOLDING + RANKS * 4 * 5  # rank, the next seat's chance of holding it
    IN_LATER_SEAT = IN_NEXT_SEAT + RANKS * CHANCE_CLASSES  # seat, rank, chance
    IN_PLY = IN_LATER_SEAT + 2 * RANKS * 5
    IN_TABLE = IN_PLY + PLIES  # rank, more than one, also in hand, copies unseen
    IN_PROSPECT = IN_TABLE + RANKS * 16  # rank in hand, the next seat's chance of holding it, its best capture
    IN_KEPT = IN_PROSPECT + RANKS * 5 * GAIN_CLASSES  # quarter of the deal, cards in hand, rank in hand
    IN_CARD_LEAD = IN_KEPT + 4 * 5 * RANKS  # quarter of the deal, lead in cards
    IN_TABLE_SIZE = IN_CARD_LEAD + 4 * 49  # cards in hand, cards on the table
    IN_LEFTOVERS = IN_TABLE_SIZE + 6 * 10  # last round, ours as things stand, points on the table
    IN_SPECIALS = IN_LEFTOVERS + 2 * 2 * 8  # where the 2C is, where the 10D is
    IN_RIVALS = IN_SPECIALS + 4 * 4  # with three sides, how far the next is ahead of the third
    # These count by the chance that they are the next seat's best reply.
    IN_NO_REPLY = IN_RIVALS + 25  # cards in hand, ranks in hand that could capture
    IN_REPLY = IN_NO_REPLY + 6 * 3  # rank, also in hand, cards that it leaves, its best capture
    SCOUT_INPUTS = IN_REPLY + RANKS * 2 * 3 * (GAIN_CLASSES - 1)
    # The rest are details, which only the evaluator reads.
    IN_SHOWN = SCOUT_INPUTS  # rank, also in hand, the evidence that the mover has given on it
    # This counts by the chance of no reply.
    IN_FOLLOW_UP = IN_SHOWN + RANKS * 2 * EVIDENCE_CLASSES  # cards in hand, the hand's best capture
    # These count by the chance that the seat holds the rank.
    IN_CATCH = IN_FOLLOW_UP + 6 * GAIN_CLASSES  # cards in hand, points lie, a lay that the hand could then take
    IN_LATER_REPLY = IN_CATCH + 5 * 2 * RANKS  # seat, the next seat's chance, also in hand, a rank's best capture
    INPUTS = IN_LATER_REPLY + 2 * 3 * 2 * GAIN_CLASSES

cdef extern from * nogil:
    """
    static const uint8_t TB_CHANCE_CLASS[33] = {
        0, 1, 2, 2, 3, 3, 3, 4, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 7, 7, 7, 7, 7, 7, 8, 8, 8, 8, 8, 8, 8, 8};
    """
    const uint8_t CHANCE_CLASS "TB_CHANCE_CLASS" [33]

cdef struct Viewpoint:
    int16_t shared_sum[MAX_WIDTH]  # of the evaluator, once `detailed`
    int16_t scout_sum[NARROW]
    bint detailed
    Counts hand
    Counts hidden
    const int16_t* shown  # the evidence on the mover
    uint16_t chances[MAX_SEATS - 1][16]  # that each following seat holds each rank
    uint16_t prospects[16]  # each rank's IN_PROSPECT input, but for the capture
    Inputs shared  # the first 13 are IN_HOLDING, by rank
    Verdicts verdicts


cdef inline int chance_class(int chance) noexcept nogil:
    return CHANCE_CLASS[(chance + 1023) >> 10]


cdef inline int holding_input(int rank, Counts hand, Counts hidden) noexcept nogil:
    return IN_HOLDING + (4 * rank + min(count_of(hand, rank), 3)) * 5 + count_of(hidden, rank)


cdef inline void shared_inputs(
    const RuleSet* rules, const BeliefModel* beliefs, const State* state, const Clues* clues, Viewpoint* view
) noexcept nogil:
    """The only thing that they take from the other hands and the stock is their union."""
    cdef int rank, step, count = 2 * RANKS + 1, seat = rules.seat_at[state.ply]
    cdef uint16_t* inputs = view.shared.whole
    view.hand, view.hidden = state.hands[seat], hidden_from(state, seat)
    view.shown = &clues.evidence[seat][0]
    for step in range(1, rules.players):
        expect_hand(rules, beliefs, clues, state, seat_after(rules, seat, step), view.chances[step - 1])
    for rank in range(RANKS):
        step = chance_class(view.chances[0][rank])
        inputs[rank] = holding_input(rank, view.hand, view.hidden)
        inputs[RANKS + rank] = IN_NEXT_SEAT + rank * CHANCE_CLASSES + step
        view.prospects[rank] = IN_PROSPECT + (rank * 5 + ((step + 1) >> 1)) * GAIN_CLASSES
    inputs[2 * RANKS] = IN_PLY + state.ply
    for step in range(rules.players - 2):
        for rank in range(RANKS):
            inputs[count] = IN_LATER_SEAT + (step * RANKS + rank) * 5 + chance_class(view.chances[step + 1][rank]) // 2
            count += 1
    view.shared.whole_count, view.shared.partial_count = count, 0


cdef inline void shared_details(Viewpoint* view) noexcept nogil:
    cdef int rank, shown, held
    for rank in range(RANKS):
        shown, held = evidence_class(view.shown[rank]), count_of(view.hand, rank) != 0
        add_input(&view.shared, IN_SHOWN + (2 * rank + held) * EVIDENCE_CLASSES + shown, shown != NEUTRAL)


cdef inline int weigh_replies(const Viewpoint* view, const BestCaptures* bests, Inputs* replies) noexcept nogil:
    """Lists the ranks that the next seat could capture with, each with the chance that it is the best one held.

    Returns the chance that none is held. Ranks are taken as independent.
    """
    cdef int at, rank, count = 0, none = SURE
    for at in range(count_bits(bests.capturing)):
        rank = count_of(bests.by_gain, at)
        replies.partial[count], replies.share[count] = rank, (none * view.chances[0][rank]) >> 15
        none -= replies.share[count]
        count += replies.share[count] >= SURE // 200
    replies.partial_count = count
    return none


cdef inline int place_of(Counts flag, Counts table, Counts hand, Counts hidden) noexcept nogil:
    return ((table & flag) != 0) + 2 * ((hand & flag) != 0) + 3 * ((hidden & flag) != 0)


cdef inline void move_inputs(
    const RuleSet* rules, const Viewpoint* view, const State* after, const BestCaptures* bests, int played_rank,
    Inputs* inputs,
) noexcept nogil:
    """The inputs that depend on the move. The first replaces the shared IN_HOLDING input of the played rank."""
    cdef int seat = rules.seat_at[after.ply - 1], side = rules.side_of[seat], quarter = (after.ply - 1) // 12
    cdef Counts hand = after.hands[seat], table = after.table
    cdef int at, rank, gain, left, count = 5, capturing = 0, held = size_of(hand), table_size = size_of(table)
    cdef uint16_t* whole = inputs.whole
    whole[0] = holding_input(played_rank, hand, view.hidden)
    whole[1] = IN_CARD_LEAD + quarter * 49 + 24 + min(max(card_lead(rules, &after.score, side), -24), 24)
    whole[2] = IN_TABLE_SIZE + 10 * held + min(table_size, 9)
    whole[3] = (
        IN_LEFTOVERS + 16 * in_last_round(rules, after.ply - 1) + 8 * (leftover_side(rules, &after.score) == side)
        + min(points_of(rules, table), 7)
    )
    whole[4] = (
        IN_SPECIALS + 4 * place_of(FLAG_2C, table, hand, view.hidden) + place_of(FLAG_10D, table, hand, view.hidden)
    )
    if rules.sides == 3:
        at = after.score.points[(side + 1) % 3] - after.score.points[(side + 2) % 3]
        whole[count] = IN_RIVALS + 12 + min(max(at, -12), 12)
        count += 1

    cdef uint64_t ranks = occupied(table & RANK_BITS)
    while ranks:
        rank = first_nibble(ranks)
        ranks &= ranks - 1
        whole[count] = (
            IN_TABLE + 16 * rank + 8 * (count_of(table, rank) > 1) + 4 * (count_of(hand, rank) != 0)
            + min(count_of(view.hidden, rank), 3)
        )
        count += 1
    ranks = occupied(hand & RANK_BITS)
    while ranks:
        rank = first_nibble(ranks)
        ranks &= ranks - 1
        gain = count_of(bests.gain_classes, rank)
        whole[count], whole[count + 1] = view.prospects[rank] + gain, IN_KEPT + (quarter * 5 + held - 1) * RANKS + rank
        capturing += gain != 0
        count += 2
    inputs.whole_count = count

    cdef int no_reply = weigh_replies(view, bests, inputs)
    count = inputs.partial_count
    for at in range(count):
        rank = inputs.partial[at]
        left = min(table_size + 1 - (bests.worth[rank] & (POINT_WORTH - 1)), 2)
        inputs.partial[at] = (
            IN_REPLY + ((2 * rank + (count_of(hand, rank) != 0)) * 3 + left) * (GAIN_CLASSES - 1)
            + count_of(bests.gain_classes, rank) - 1
        )
    inputs.partial[count], inputs.share[count] = IN_NO_REPLY + 3 * held + min(capturing, 2), no_reply
    inputs.partial_count = count + 1


cdef inline void move_details(
    const RuleSet* rules, const Viewpoint* view, const State* after, const BestCaptures* bests, Inputs* inputs
) noexcept nogil:
    """Follows `move_inputs`."""
    cdef Counts hand = after.hands[rules.seat_at[after.ply - 1]]
    cdef uint64_t ranks = occupied(hand & RANK_BITS), caught = 0  # a bit for each value that a laid card may have
    cdef int at, step, rank, chance, gain = 0, held = size_of(hand), no_reply = inputs.share[inputs.partial_count - 1]
    cdef int first = IN_CATCH + (2 * held - 2 + (points_of(rules, after.table) != 0)) * RANKS
    while ranks:
        rank = first_nibble(ranks)
        ranks &= ranks - 1
        caught |= bests.sums >> (15 - played_value(rules, rank))
        gain = max(gain, count_of(bests.gain_classes, rank))
    add_share(inputs, IN_FOLLOW_UP + held * GAIN_CLASSES + gain, no_reply, gain != 0)
    caught = (caught | (((caught >> 11) & 1) << rules.value[ACE])) & ~1
    for rank in range(RANKS):
        chance = view.chances[0][rank]
        add_share(inputs, first + rank, chance, (caught >> rules.value[rank]) & (chance > SURE // 16))
    for step in range(rules.players - 2):
        for at in range(count_bits(bests.capturing)):
            rank = count_of(bests.by_gain, at)
            first = (3 * step + chance_class(view.chances[0][rank]) // 3) * 2 + (count_of(hand, rank) != 0)
            chance = view.chances[step + 1][rank]
            add_share(
                inputs, IN_LATER_REPLY + first * GAIN_CLASSES + count_of(bests.gain_classes, rank), chance,
                chance > SURE // 32,
            )
