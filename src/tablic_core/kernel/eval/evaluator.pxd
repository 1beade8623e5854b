# What a move is worth to the seat that makes it, judged only on what that seat can see.
#
# The network reads the position after the move and predicts how the side's lead will change from there. Inputs that
# all moves share are summed once, in a Viewpoint. Stored weights depend on this layout of inputs: changing it makes
# a new network.
from libc.stdint cimport int16_t, int64_t, uint8_t, uint16_t, uint64_t

from ..base.budget cimport spend
from ..base.counts cimport (
    FLAG_2C, FLAG_10D, KIND_COUNTS, KIND_RANK, RANK_BITS, RANKS, Counts, count_of, first_nibble, occupied, size_of,
)
from ..base.platform cimport count_bits, prefetch
from ..base.tuning cimport ENDING_PLIES
from ..belief.beliefs cimport SURE, BeliefModel, Clues, expect_hand
from ..game.ruleset cimport PLIES, RuleSet, in_last_round, points_of, seat_after
from ..game.state cimport POINT, State, advance, card_lead, final_lead, hidden_from, lead_of, leftover_side
from ..movegen.best_captures cimport GAIN_CLASSES, POINT_WORTH, best_captures_on, best_slot
from ..movegen.moves cimport CANDIDATES, list_plays
from ..movegen.worker cimport BestCaptures, Choice, Play, Worker, new_play
from .judge cimport Judge, Verdicts, ask_judge
from .network cimport MAX_WIDTH, Inputs, Network, add_rows, run_head

# Where each family of inputs starts, and what tells its members apart.
cdef enum:
    CHANCE_CLASSES = 9
    NO_INPUT = 0  # a row of zeros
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
    INPUTS = IN_REPLY + RANKS * 2 * 3 * (GAIN_CLASSES - 1)
    MOST_TRAINED_TABLE = 12  # self-play sees no more cards on the table, so beyond that the network only guesses
    WORST = -(1 << 30)

cdef extern from * nogil:
    """
    static const uint8_t TB_CHANCE_CLASS[33] = {
        0, 1, 2, 2, 3, 3, 3, 4, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 7, 7, 7, 7, 7, 7, 8, 8, 8, 8, 8, 8, 8, 8};
    """
    const uint8_t CHANCE_CLASS "TB_CHANCE_CLASS" [33]

# Without a network the evaluator is plain, and without a model beliefs are even.
cdef struct Evaluator:
    const Network* network
    const BeliefModel* beliefs
    const Judge* judge  # takes the network's place
    float stakes  # how widely a deal's result varies, beside one under the default rules

cdef struct Viewpoint:
    int16_t shared_sum[MAX_WIDTH]
    Counts hand
    Counts hidden
    uint16_t chances[16]  # that the next seat holds each rank
    uint16_t prospects[16]  # each rank's IN_PROSPECT input, but for the capture
    Inputs shared  # the first 13 are IN_HOLDING, by rank
    Verdicts verdicts


cdef inline bint looks_ahead(Evaluator evaluator) noexcept nogil:
    """Whether its values take in the rest of the deal, so that a search should end on them."""
    return evaluator.network != NULL or evaluator.judge != NULL


cdef inline bint in_ending(const RuleSet* rules, Evaluator evaluator, int ply) noexcept nogil:
    """The last cards of three or four players, which turn on exact counts that the network only guesses at."""
    return rules.players > 2 and ply >= PLIES - ENDING_PLIES and evaluator.network and not evaluator.judge


cdef inline int chance_class(int chance) noexcept nogil:
    return CHANCE_CLASS[(chance + 1023) >> 10]


cdef inline int holding_input(int rank, Counts hand, Counts hidden) noexcept nogil:
    return IN_HOLDING + (4 * rank + min(count_of(hand, rank), 3)) * 5 + count_of(hidden, rank)


cdef inline void open_viewpoint(
    const RuleSet* rules, Evaluator evaluator, const State* state, const Clues* clues, Viewpoint* view
) noexcept nogil:
    """The mover's view. The only thing it takes from the other hands and the stock is their union."""
    cdef int rank, step, count = 2 * RANKS + 1, seat = rules.seat_at[state.ply]
    cdef uint16_t chances[16]
    cdef uint16_t* inputs = view.shared.whole
    view.hand, view.hidden = state.hands[seat], hidden_from(state, seat)
    expect_hand(rules, evaluator.beliefs, clues, state, seat_after(rules, seat, 1), view.chances)
    for rank in range(RANKS):
        step = chance_class(view.chances[rank])
        inputs[rank] = holding_input(rank, view.hand, view.hidden)
        inputs[RANKS + rank] = IN_NEXT_SEAT + rank * CHANCE_CLASSES + step
        view.prospects[rank] = IN_PROSPECT + (rank * 5 + ((step + 1) >> 1)) * GAIN_CLASSES
    inputs[2 * RANKS] = IN_PLY + state.ply
    for step in range(2, rules.players):
        expect_hand(rules, evaluator.beliefs, clues, state, seat_after(rules, seat, step), chances)
        for rank in range(RANKS):
            inputs[count] = IN_LATER_SEAT + ((step - 2) * RANKS + rank) * 5 + chance_class(chances[rank]) // 2
            count += 1
    view.shared.whole_count, view.shared.partial_count, view.verdicts.count = count, 0, 0
    cdef const Network* network = evaluator.network
    if network:
        add_rows(view.shared_sum, network.rows, network.rows, network.rows, &view.shared, network.width, -32768)


cdef inline int weigh_replies(const Viewpoint* view, const BestCaptures* bests, Inputs* replies) noexcept nogil:
    """Lists the ranks that the next seat could capture with, each with the chance that it is the best one held.

    Returns the chance that none is held. Ranks are taken as independent.
    """
    cdef int at, rank, count = 0, none = SURE
    for at in range(count_bits(bests.capturing)):
        rank = count_of(bests.by_gain, at)
        replies.partial[count], replies.share[count] = rank, (none * view.chances[rank]) >> 15
        none -= replies.share[count]
        count += replies.share[count] >= SURE // 200
    replies.partial_count = count
    return none


cdef inline int place_of(Counts flag, Counts table, Counts hand, Counts hidden) noexcept nogil:
    return ((table & flag) != 0) + 2 * ((hand & flag) != 0) + 3 * ((hidden & flag) != 0)


cdef inline void move_inputs(
    Worker* worker, const Viewpoint* view, const State* after, int played_rank, Inputs* inputs
) noexcept nogil:
    """The inputs that depend on the move. The first replaces the shared IN_HOLDING input of the played rank."""
    cdef const RuleSet* rules = worker.rules
    cdef const BestCaptures* bests = best_captures_on(worker, after.table, False)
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


cdef inline int plain_value(const RuleSet* rules, const State* state, int side) noexcept nogil:
    """The lead in points, and a sixteenth of the points for most cards for each card of lead."""
    cdef int cards = min(max(card_lead(rules, &state.score, side), -16), 16)
    return POINT * lead_of(rules, &state.score, side) + POINT // 16 * rules.most_cards * cards


cdef inline int plain_worth(const RuleSet* rules, int worth) noexcept nogil:
    """A capture's worth, on the scale of `plain_value`."""
    return POINT * (worth // POINT_WORTH) + POINT // 16 * rules.most_cards * (worth % POINT_WORTH)


cdef inline int expected_reply(Worker* worker, const Viewpoint* view, Counts table) noexcept nogil:
    """What the next seat can expect from its best capture, on the scale of `plain_value`."""
    cdef const BestCaptures* bests = best_captures_on(worker, table, False)
    cdef Inputs replies
    cdef int at
    cdef int64_t expected = 0
    weigh_replies(view, bests, &replies)
    for at in range(replies.partial_count):
        expected += <int64_t>plain_worth(worker.rules, bests.worth[replies.partial[at]]) * replies.share[at]
    return expected // SURE


cdef inline int evaluate(
    Worker* worker, Evaluator evaluator, Viewpoint* view, const State* state, Play play
) noexcept nogil:
    """The mover's expected final lead after `play`, in POINTs."""
    cdef const RuleSet* rules = worker.rules
    cdef const Network* network = evaluator.network
    cdef int seat = rules.seat_at[state.ply], side = rules.side_of[seat], rank = KIND_RANK[play.kind]
    cdef State after = state[0]
    cdef Inputs inputs
    cdef int16_t active[MAX_WIDTH]
    advance(rules, &after, play.kind, play.taken)
    if after.ply == PLIES:
        return POINT * final_lead(rules, &after, side)
    if evaluator.judge:
        return ask_judge(worker, evaluator.judge, &view.verdicts, state, play)
    if not network:
        return plain_value(rules, &after, side) - expected_reply(worker, view, after.table)
    move_inputs(worker, view, &after, rank, &inputs)
    cdef const int16_t* replaced = network.rows + view.shared.whole[rank] * network.width
    add_rows(active, view.shared_sum, replaced, network.rows, &inputs, network.width, 0)
    return POINT * lead_of(rules, &after.score, side) + run_head(network, size_of(after.hands[seat]), active)


cdef inline Choice choose(
    Worker* worker, Evaluator evaluator, const State* state, const Clues* clues, bint valued
) noexcept nogil:
    """The move that the evaluator likes best, with its value if `valued`. Each move is a node."""
    cdef Viewpoint view
    cdef int at, value, first = worker.play_count
    cdef Choice best = Choice(new_play(0, 0), WORST)
    cdef Counts taken, card, hand = state.hands[worker.rules.seat_at[state.ply]]
    if list_plays(worker, hand, state.table, CANDIDATES, True) == 1 and not valued:
        worker.play_count = first
        spend(&worker.budget, 1)
        return Choice(worker.plays[first], 0)
    for at in range(first, worker.play_count):
        taken, card = worker.plays[at].taken, KIND_COUNTS[worker.plays[at].kind]
        prefetch(best_slot(worker, state.table - taken if taken else state.table + card))
    open_viewpoint(worker.rules, evaluator, state, clues, &view)
    for at in range(first, worker.play_count):
        value = evaluate(worker, evaluator, &view, state, worker.plays[at])
        if value > best.value:
            best = Choice(worker.plays[at], value)
        if spend(&worker.budget, 1):
            break
    worker.play_count = first
    return best


cdef inline int judge_move(
    Worker* worker, Evaluator evaluator, const State* state, const Clues* clues, Play play
) noexcept nogil:
    """`evaluate`, for a single move."""
    cdef Viewpoint view
    open_viewpoint(worker.rules, evaluator, state, clues, &view)
    spend(&worker.budget, 1)
    return evaluate(worker, evaluator, &view, state, play)


cdef inline int value_for(const RuleSet* rules, const State* state, int side, int movers_value) noexcept nogil:
    """The value for `side`, where the mover's is known. Of three sides, each other one loses half of what one gains."""
    cdef int mover = rules.side_of[rules.seat_at[state.ply]]
    if side == mover or rules.sides == 2:
        return movers_value if side == mover else -movers_value
    cdef int gain = movers_value - POINT * lead_of(rules, &state.score, mover)
    return POINT * lead_of(rules, &state.score, side) - gain // 2
