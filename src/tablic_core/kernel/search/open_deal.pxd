# The rest of a deal as the exact solver sees it: all cards open, two sides, and in each round a slot for each card.
#
# Every card point left goes to one side or the other, so the solver counts only side 0's *take*: twice the card
# points that it will still get, its bonuses less the other side's, and what most cards gives it over the other side.
# Its lead grows by its take, less the card points now in play.
#
# More captured cards never harm a side, and their number matters only at 26. So a bound comes with its *slack*: how
# many cards fewer the side that it favours could have, with the same proof.
from libc.stdint cimport int16_t, int64_t, uint8_t, uint32_t
from libc.string cimport memset

from ..base.counts cimport (
    CARDS, FLAG_2C, FLAG_10D, KIND_COUNTS, KIND_RANK, NIBBLE_LOWS, RANKS, Counts, one, size_of, spread_kinds,
    with_specials,
)
from ..base.platform cimport count_bits, lowest_bit, unlikely
from ..game.legality cimport clearing_bonus_for
from ..game.ruleset cimport (
    BONUS_IS_SUM, HAND_CARDS, MAX_SEATS, PLIES, RuleSet, deal_is_due, played_value, points_of, seat_after,
)
from ..game.state cimport State, advance, lead_of, leftover_side
from ..movegen.worker cimport Bucket, Play, Worker
from .answer cimport Report
from .sums cimport Sums, value_bits

cdef enum:
    UNBOUNDED = 30000
    NO_CARD = 0xFF
    SLOTS = HAND_CARDS * MAX_SEATS  # six to a seat
    MAX_ROUNDS = 4
    ANY_COUNT = 64  # the slack of a bound that holds whoever has most cards

ctypedef uint32_t Slots  # a bit for each

# Some of one seat's cards.
cdef struct Holding:
    Counts cards  # less the one that the dealer can keep back
    Counts reach  # all bits of the cards that they could ever bring in, themselves included
    Sums values
    Slots same_rank  # the slots, of any seat, that share a rank with one of them
    Slots paired  # those of their own slots that share a rank with another
    Slots playable  # of twins only the first
    Slots capturers  # of those, not the plain twin of the 2C or the 10D

cdef struct Round:
    Counts card[SLOTS]
    uint8_t kind[SLOTS]
    uint8_t rank[SLOTS]
    uint8_t points[SLOTS]
    int eagerness[SLOTS]  # to capture with it, with the slot in the low bits
    Slots filled
    Slots scoring  # the slots that are worth points
    Counts later_cards  # as in a Holding, for all later rounds together
    Counts later_reach[2]  # by side
    Holding holding[MAX_SEATS][1 << HAND_CARDS]  # by subset of the seat's slots

# What depends on the ply alone.
cdef struct Turn:
    const Round* round
    const Holding* holdings  # the mover's, by subset
    Bucket* buckets  # none where the small table serves
    int64_t* visits  # for each hash of a move, the threads that are inside it; none where the table is one thread's
    int hash_shift
    int generation
    uint32_t round_mark  # tells this round's slots from another's in a key
    Slots dealt_next  # the next round's slots, if this card ends a round
    int first_slot
    int side
    int ply
    int quick_table  # on a table of up to so many cards, ordering the moves with care would cost more than it saves
    int most_lays  # that are tried there; with fewer than a hand has, no value is exact
    int scoring_moves[2]  # how many of each side's moves, from here on, could earn a bonus
    bint spaced_clearings  # see `most_bonus` in `outlook`

# What most cards adds to the take if side 0 ends with so many, and how many fewer or more would give no less or more.
cdef struct Majority:
    int16_t value
    uint8_t slack_down
    uint8_t slack_up

cdef struct Solver:
    Worker* worker
    const RuleSet* rules
    const Counts* dealt  # these three as in a Problem
    Report report
    void* report_context
    int last_bonus  # the most that the last card can earn by clearing the table
    Majority majority[CARDS + 1]
    bint expects_cutoff[PLIES]  # by ply, along the line that is being searched
    Turn turns[PLIES + MAX_SEATS]  # a few past the end, so that any turn can look at those that follow
    Round rounds[MAX_ROUNDS]

# All of a position but the table is one word, so that it stays in a register and is its own hash key.
ctypedef uint32_t Past
cdef enum:
    CARDS_SHIFT = SLOTS  # side 0's cards; below them, the slots still in hand
    LEFTOVERS_SHIFT = 30  # the side that would get the leftovers

# A bound on a position's value to the mover: the take, or for side 1 its negative.
cdef struct Bound:
    int value
    int slack

# The position after a move.
cdef struct Step:
    Counts table
    Past past
    int gain  # how far the move takes the take the mover's way


cdef inline Slots prefer(Slots slots, Slots better) noexcept nogil:
    return slots & better if slots & better else slots


cdef inline int first_side_cards(Past past) noexcept nogil:
    return (past >> CARDS_SHIFT) & 63


cdef inline const Holding* holding_of(const Round* round, Past past, int seat) noexcept nogil:
    return &round.holding[seat][(past >> (HAND_CARDS * seat)) & 63]


cdef inline const Holding* holding_at(const Turn* turn, Past past) noexcept nogil:
    return &turn.holdings[(past >> turn.first_slot) & 63]


cdef inline Slots with_twins(const Turn* turn, Slots own) noexcept nogil:
    """The mover's slots `own`, with the other slots of their ranks."""
    return holding_at(turn, own).same_rank


cdef inline Step after_lay(const Turn* turn, Counts table, Past past, int slot) noexcept nogil:
    return Step(table + turn.round.card[slot], past ^ (1 << slot) | turn.dealt_next, 0)


cdef inline Step __fastcall after_capture(
    const RuleSet* rules, const Turn* turn, Counts table, Past past, int slot, Counts taken
) noexcept nogil:
    cdef int gain = clearing_bonus_for(rules, turn.round.rank[slot], table) if taken == table else 0
    past = past ^ (1 << slot) | turn.dealt_next
    if turn.side:
        return Step(table - taken, past | (1 << LEFTOVERS_SHIFT), gain)
    past += (size_of(taken) + 1) << CARDS_SHIFT
    past = past if rules.leftovers_to_dealer else past & ~(1 << LEFTOVERS_SHIFT)
    return Step(table - taken, past, gain + 2 * points_of(rules, taken + turn.round.card[slot]))


cdef inline Step __fastcall after_move(
    const RuleSet* rules, const Turn* turn, Counts table, Past past, int slot, Counts taken
) noexcept nogil:
    return after_capture(rules, turn, table, past, slot, taken) if taken else after_lay(turn, table, past, slot)


cdef inline void index_slots(const RuleSet* rules, Round* round, const Counts* hands) noexcept nogil:
    cdef int seat, slot
    memset(round.kind, NO_CARD, sizeof(round.kind))
    for seat in range(rules.players):
        spread_kinds(hands[seat], &round.kind[HAND_CARDS * seat])
    round.filled = round.scoring = 0
    for slot in range(HAND_CARDS * rules.players):
        if round.kind[slot] != NO_CARD:
            round.card[slot], round.rank[slot] = KIND_COUNTS[round.kind[slot]], KIND_RANK[round.kind[slot]]
            round.points[slot] = points_of(rules, round.card[slot])
            round.filled |= 1 << slot
            round.scoring |= (round.points[slot] != 0) << slot


cdef inline void index_holdings(const RuleSet* rules, Round* round, int seat) noexcept nogil:
    """A hand's slots are in the order of its kinds, so the 2C and the 10D come after their plain twins."""
    cdef Holding* holdings = round.holding[seat]
    cdef Holding rest
    cdef int at, slot, other, subset
    cdef Slots same_rank, same_kind, held, pair, bit
    cdef Counts reach
    holdings[0] = Holding(0, 0, 0, 0, 0, 0, 0)
    for at in range(HAND_CARDS):
        slot, same_rank, same_kind = HAND_CARDS * seat + at, 0, 0
        if round.kind[slot] == NO_CARD:
            return
        for other in range(HAND_CARDS * rules.players):
            same_rank |= (round.kind[other] != NO_CARD and round.rank[other] == round.rank[slot]) << other
            same_kind |= (round.kind[other] == round.kind[slot]) << other
        reach = rules.reach[round.rank[slot]] | (15 * one(round.rank[slot]))
        reach |= with_specials(reach & NIBBLE_LOWS, FLAG_2C | FLAG_10D)
        for subset in range(1 << at):
            rest, held = holdings[subset], subset << (HAND_CARDS * seat)
            pair, bit = same_rank & held, ((same_kind & held) == 0) << slot
            holdings[subset | (1 << at)] = Holding(
                rest.cards + round.card[slot], rest.reach | reach, rest.values | value_bits(rules, round.rank[slot]),
                rest.same_rank | same_rank, rest.paired | pair | ((pair != 0) << slot), rest.playable | bit,
                (rest.capturers & ~(pair & ~same_kind)) | bit,
            )


cdef inline void keep_one_back(Round* round, int dealer, int cards) noexcept nogil:
    """The dealer's last card is safe with the leftovers, so a low one that scores can be kept out of side 0's take."""
    cdef int subset, slot
    for subset in range(1, 1 << cards):
        slot = lowest_bit(prefer(subset << (HAND_CARDS * dealer), round.scoring))
        round.holding[dealer][subset].cards -= round.card[slot]


cdef inline void index_round(const RuleSet* rules, Round* round, const Counts* hands, bint last) noexcept nogil:
    """Any round but the last needs the one after it done."""
    cdef int seat
    cdef const Holding* later
    index_slots(rules, round, hands)
    for seat in range(rules.players):
        index_holdings(rules, round, seat)
    if last:
        round.later_cards = round.later_reach[0] = round.later_reach[1] = 0
        if rules.leftovers_to_dealer:
            keep_one_back(round, rules.players - 1, size_of(hands[rules.players - 1]))
        return
    round.later_cards, round.later_reach = round[1].later_cards, round[1].later_reach
    for seat in range(rules.players):
        later = holding_of(&round[1], round[1].filled, seat)
        round.later_cards += later.cards
        round.later_reach[seat & 1] |= later.reach


cdef inline void index_majority(Solver* solver) noexcept nogil:
    """A tie gives neither side a lead."""
    cdef int cards, points = solver.rules.most_cards
    for cards in range(26):
        solver.majority[cards] = Majority(-points, ANY_COUNT, 25 - cards if points else ANY_COUNT)
        solver.majority[CARDS - cards] = Majority(points, 25 - cards if points else ANY_COUNT, ANY_COUNT)
    solver.majority[26] = Majority(0, 0 if points else ANY_COUNT, 0 if points else ANY_COUNT)


cdef inline bint values_differ(const RuleSet* rules) noexcept nogil:
    cdef int rank, values = 0
    for rank in range(RANKS):
        values |= 1 << played_value(rules, rank)
    return count_bits(values) == RANKS


cdef inline void index_deal(Solver* solver, Worker* worker, const State* state, const Counts* dealt) noexcept nogil:
    """Prepares for `state` and all that can follow it, but for what the search itself sets in the turns."""
    cdef const RuleSet* rules = worker.rules
    cdef int seat, ply, number, round_cards = HAND_CARDS * rules.players
    cdef int first = state.ply // round_cards, last = (PLIES - 1) // round_cards
    cdef bint only_ranks_match = values_differ(rules)
    cdef Turn* turn
    solver.worker, solver.rules, solver.dealt = worker, rules, dealt
    for number in range(last, first, -1):
        index_round(rules, &solver.rounds[number], &dealt[number * rules.players], number == last)
    index_round(rules, &solver.rounds[first], state.hands, first == last)
    index_majority(solver)
    solver.last_bonus = UNBOUNDED // 2 if rules.clearing_bonus == BONUS_IS_SUM else rules.clearing_bonus
    solver.last_bonus *= rules.last_card_bonus
    number, seat = first, rules.seat_at[state.ply]
    for ply in range(state.ply, PLIES + MAX_SEATS):
        turn = &solver.turns[ply]
        turn.round, turn.round_mark, turn.dealt_next = &solver.rounds[number], number << SLOTS, 0
        turn.holdings, turn.first_slot = solver.rounds[number].holding[seat], HAND_CARDS * seat
        turn.side, turn.ply = ply & 1, ply
        turn.scoring_moves[0] = (PLIES - ply) >> 1
        turn.scoring_moves[1] = ((PLIES - ply + 1) >> 1) - (not rules.last_card_bonus)
        turn.spaced_clearings = number == last and only_ranks_match and not rules.must_capture
        seat = seat_after(rules, seat, 1)
        if number < last and ply + 1 == rules.round_end[ply]:
            number += 1
            turn.dealt_next = solver.rounds[number].filled


cdef inline void play_openly(const Solver* solver, State* state, Play play) noexcept nogil:
    """Plays a legal move, and deals the next round if it is due."""
    cdef int seat
    advance(solver.rules, state, play.kind, play.taken)
    if state.ply < PLIES and deal_is_due(solver.rules, state.ply):
        for seat in range(solver.rules.players):
            state.hands[seat] = solver.dealt[state.ply // HAND_CARDS + seat]


cdef inline Past past_of(const Solver* solver, const State* state) noexcept nogil:
    cdef const Round* round = solver.turns[state.ply].round
    cdef int leftovers = leftover_side(solver.rules, &state.score)
    cdef Past past = (state.score.cards[0] << CARDS_SHIFT) | (leftovers << LEFTOVERS_SHIFT)
    cdef uint8_t kinds[HAND_CARDS]
    cdef int seat, slot, left
    for seat in range(solver.rules.players):
        # Of twins, the first slots are played first.
        left = spread_kinds(state.hands[seat], kinds)
        for slot in range(HAND_CARDS * seat + HAND_CARDS - 1, HAND_CARDS * seat - 1, -1):
            if left and round.kind[slot] == kinds[left - 1]:
                past |= 1 << slot
                left -= 1
    return past


cdef inline int lead_before_take(const Solver* solver, const State* state, int side) noexcept nogil:
    """The side's final lead is this, plus the value of the position to it."""
    cdef const RuleSet* rules = solver.rules
    cdef Counts in_play = state.table + state.hands[0] + state.hands[1] + state.hands[2] + state.hands[3]
    cdef int hand
    for hand in range(rules.round_end[state.ply] // HAND_CARDS, PLIES // HAND_CARDS):
        in_play += solver.dealt[hand]
    return lead_of(rules, &state.score, side) + points_of(rules, in_play) * (1 if side else -1)
