# What a move is worth to the seat that makes it, judged only on what that seat can see.
#
# The network reads the position after the move and predicts how the side's lead will change from there. Inputs that
# all moves share are summed once, in a Viewpoint. Stored weights depend on this layout of inputs: changing it makes
# a new weights format.
from libc.stdint cimport int16_t, uint8_t, uint16_t, uint32_t, uint64_t

from .beliefs cimport GAIN_CLASSES, SHARE_UNIT, BeliefModel, Clues, expect_hand, gain_class
from .budget cimport spend
from .moves cimport CANDIDATES, list_plays
from .network cimport MAX_WIDTH, Network, add_rows, run_head
from .outlook cimport outlook_of
from .piles cimport (
    FLAG_2C, FLAG_10D, KIND_RANK, RANK_BITS, RANKS, Pile, count_of, first_nibble, occupied, size_of,
)
from .platform cimport lowest_bit
from .ruleset cimport PLIES, RuleSet, in_last_round, points_of, seat_after
from .state cimport POINT, State, advance, card_lead, final_lead, hidden_from, lead_of, leftover_side
from .worker cimport Outlook, Play, Worker

# Where each family of inputs starts, and what tells its members apart.
cdef enum:
    SHARE_CLASSES = 9
    NO_INPUT = 0  # a row of zeros
    IN_HOLDING = 1  # rank, copies in hand, copies unseen
    IN_NEXT_SEAT = IN_HOLDING + RANKS * 4 * 5  # rank, the next seat's share of it
    IN_LATER_SEAT = IN_NEXT_SEAT + RANKS * SHARE_CLASSES  # seat, rank, share
    IN_PLY = IN_LATER_SEAT + 2 * RANKS * 5
    IN_TABLE = IN_PLY + PLIES  # rank, more than one, also in hand, copies unseen
    IN_THREAT = IN_TABLE + RANKS * 16  # rank, its best capture, the next seat's share of it
    IN_PROSPECT = IN_THREAT + RANKS * (GAIN_CLASSES - 1) * (SHARE_CLASSES - 1)  # rank in hand, its best capture
    IN_CARD_LEAD = IN_PROSPECT + RANKS * (GAIN_CLASSES - 1)  # quarter of the deal, lead in cards
    IN_TABLE_SIZE = IN_CARD_LEAD + 4 * 49  # cards in hand, cards on the table
    IN_LEFTOVERS = IN_TABLE_SIZE + 6 * 10  # last round, ours as things stand, points on the table
    IN_SPECIALS = IN_LEFTOVERS + 2 * 2 * 8  # where the 2C is, where the 10D is
    IN_RIVALS = IN_SPECIALS + 4 * 4  # with three sides, how far the next is ahead of the third
    INPUTS = IN_RIVALS + 25
    MAX_SHARED_INPUTS = 4 * RANKS + 1
    MAX_MOVE_INPUTS = 2 * RANKS + 12
    WORST = -(1 << 30)

cdef extern from * nogil:
    """
    static const uint8_t TB_SHARE_CLASS[32] = {
        0, 1, 2, 2, 3, 3, 3, 4, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 6, 7, 7, 7, 7, 7, 7, 7, 7, 8, 8, 8, 8};
    """
    const uint8_t SHARE_CLASS "TB_SHARE_CLASS" [32]

# Without a network the evaluator is plain, and without a model beliefs are even.
cdef struct Evaluator:
    const Network* network
    const BeliefModel* beliefs

cdef struct Viewpoint:
    int16_t shared_sum[MAX_WIDTH]
    Pile hand
    Pile hidden
    uint32_t shares[RANKS]  # of the next seat
    uint32_t feared  # a bit for each rank that it may hold
    int shared_count
    uint16_t shared[MAX_SHARED_INPUTS]  # the first 13 are IN_HOLDING, by rank


cdef inline int share_class(uint32_t share) noexcept nogil:
    return SHARE_CLASS[min(share, 31U)]


cdef inline int holding_input(int rank, Pile hand, Pile hidden) noexcept nogil:
    return IN_HOLDING + (4 * rank + min(count_of(hand, rank), 3)) * 5 + count_of(hidden, rank)


cdef inline void open_viewpoint(
    const RuleSet* rules, Evaluator evaluator, const State* state, const Clues* clues, Viewpoint* view
) noexcept nogil:
    """The mover's view. The only thing it takes from the other hands and the stock is their union."""
    cdef int rank, step, count = 2 * RANKS + 1, seat = rules.seat_at[state.ply]
    cdef uint32_t shares[RANKS]
    view.hand, view.hidden, view.feared = state.hands[seat], hidden_from(state, seat), 0
    expect_hand(rules, evaluator.beliefs, clues, state, seat_after(rules, seat, 1), view.shares)
    for rank in range(RANKS):
        view.shared[rank] = holding_input(rank, view.hand, view.hidden)
        view.shared[RANKS + rank] = IN_NEXT_SEAT + rank * SHARE_CLASSES + share_class(view.shares[rank])
        view.feared |= (view.shares[rank] != 0) << rank
    view.shared[2 * RANKS] = IN_PLY + state.ply
    for step in range(2, rules.players):
        expect_hand(rules, evaluator.beliefs, clues, state, seat_after(rules, seat, step), shares)
        for rank in range(RANKS):
            view.shared[count] = IN_LATER_SEAT + ((step - 2) * RANKS + rank) * 5 + share_class(shares[rank]) // 2
            count += 1
    view.shared_count = count
    cdef const Network* network = evaluator.network
    if network:
        add_rows(view.shared_sum, network.rows, network.rows, network.rows, view.shared, count, network.width, -32768)


cdef inline int place_of(Pile flag, Pile table, Pile hand, Pile hidden) noexcept nogil:
    return (table & flag != 0) + 2 * (hand & flag != 0) + 3 * (hidden & flag != 0)


cdef inline int move_inputs(
    Worker* worker, const Viewpoint* view, const State* after, int played_rank, uint16_t* inputs
) noexcept nogil:
    """The inputs that depend on the move. The first replaces the shared IN_HOLDING input of the played rank."""
    cdef const RuleSet* rules = worker.rules
    cdef const Outlook* outlook = outlook_of(worker, after.table, False)
    cdef int seat = rules.seat_at[after.ply - 1], side = rules.side_of[seat], rank, rivals, count = 5
    cdef Pile hand = after.hands[seat], table = after.table
    cdef uint64_t ranks
    inputs[0] = holding_input(played_rank, hand, view.hidden)
    inputs[1] = IN_CARD_LEAD + (after.ply - 1) // 12 * 49 + 24 + min(max(card_lead(rules, &after.score, side), -24), 24)
    inputs[2] = IN_TABLE_SIZE + 10 * size_of(hand) + min(size_of(table), 9)
    inputs[3] = (
        IN_LEFTOVERS + 16 * in_last_round(rules, after.ply - 1) + 8 * (leftover_side(rules, &after.score) == side)
        + min(points_of(rules, table), 7)
    )
    inputs[4] = IN_SPECIALS + 4 * place_of(FLAG_2C, table, hand, view.hidden) + place_of(FLAG_10D, table, hand, view.hidden)
    if rules.sides == 3:
        rivals = after.score.points[(side + 1) % 3] - after.score.points[(side + 2) % 3]
        inputs[count] = IN_RIVALS + 12 + min(max(rivals, -12), 12)
        count += 1

    ranks = occupied(table & RANK_BITS)
    while ranks:
        rank = first_nibble(ranks)
        ranks &= ranks - 1
        inputs[count] = (
            IN_TABLE + 16 * rank + 8 * (count_of(table, rank) > 1) + 4 * (count_of(hand, rank) != 0)
            + min(count_of(view.hidden, rank), 3)
        )
        count += 1
    ranks = outlook.capturing & view.feared
    while ranks:
        rank = lowest_bit(ranks)
        ranks &= ranks - 1
        inputs[count] = (
            IN_THREAT + (rank * (GAIN_CLASSES - 1) + gain_class(outlook.gain[rank]) - 1) * (SHARE_CLASSES - 1)
            + share_class(view.shares[rank]) - 1
        )
        count += 1
    ranks = occupied(hand & RANK_BITS)
    while ranks:
        rank = first_nibble(ranks)
        ranks &= ranks - 1
        inputs[count] = IN_PROSPECT + rank * (GAIN_CLASSES - 1) + gain_class(outlook.gain[rank]) - 1
        count += outlook.gain[rank] != 0
    return count


cdef inline int card_worth(const RuleSet* rules) noexcept nogil:
    """What the plain evaluator gives for each card of lead, toward most cards."""
    return POINT * rules.most_cards // 16


cdef inline int plain_value(const RuleSet* rules, const State* state, int side) noexcept nogil:
    cdef int cards = min(max(card_lead(rules, &state.score, side), -16), 16)
    return POINT * lead_of(rules, &state.score, side) + card_worth(rules) * cards


cdef inline int expected_reply(Worker* worker, const Viewpoint* view, Pile table) noexcept nogil:
    """What the next seat can expect from taking the best capture that it has the card for."""
    cdef const Outlook* outlook = outlook_of(worker, table, False)
    cdef uint32_t rest, ranks = outlook.capturing & view.feared
    cdef int best, chance, expected = 0, none_yet = POINT
    while ranks:
        best, rest = lowest_bit(ranks), ranks
        while rest:
            if outlook.gain[lowest_bit(rest)] > outlook.gain[best]:
                best = lowest_bit(rest)
            rest &= rest - 1
        ranks ^= 1 << best
        chance = none_yet * min(view.shares[best], <uint32_t>SHARE_UNIT) // (SHARE_UNIT + view.shares[best] // 4)
        expected += chance * outlook.gain[best] // 4
        none_yet -= chance
    return expected


cdef inline int evaluate(
    Worker* worker, Evaluator evaluator, const Viewpoint* view, const State* state, Play play
) noexcept nogil:
    """The mover's expected final lead after `play`, in POINTs."""
    cdef const RuleSet* rules = worker.rules
    cdef const Network* network = evaluator.network
    cdef int count, seat = rules.seat_at[state.ply], side = rules.side_of[seat], rank = KIND_RANK[play.kind]
    cdef State after = state[0]
    cdef uint16_t inputs[MAX_MOVE_INPUTS]
    cdef int16_t active[MAX_WIDTH]
    advance(rules, &after, play.kind, play.take)
    if after.ply == PLIES:
        return POINT * final_lead(rules, &after, side)
    if not network:
        return plain_value(rules, &after, side) - expected_reply(worker, view, after.table)
    count = move_inputs(worker, view, &after, rank, inputs)
    add_rows(
        active, view.shared_sum, network.rows + view.shared[rank] * network.width, network.rows, inputs, count,
        network.width, 0,
    )
    return POINT * lead_of(rules, &after.score, side) + run_head(network, size_of(after.hands[seat]), active)


cdef inline Play choose(Worker* worker, Evaluator evaluator, const State* state, const Clues* clues) noexcept nogil:
    """The move that the evaluator likes best, with its value as the score. Each move looked at is a node."""
    cdef Viewpoint view
    cdef int at, value, first = worker.play_count
    cdef Play best = Play(0, 0, WORST)
    open_viewpoint(worker.rules, evaluator, state, clues, &view)
    list_plays(worker, view.hand, state.table, CANDIDATES, True)
    for at in range(first, worker.play_count):
        value = evaluate(worker, evaluator, &view, state, worker.plays[at])
        if value > best.score:
            best = Play(worker.plays[at].take, worker.plays[at].kind, value)
        if spend(&worker.budget, 1):
            break
    worker.play_count = first
    return best
