# The last round as the exact solver sees it: all hands open, two sides, and a slot for each card in hand.
#
# Every card point left goes to one side or the other, so the solver counts only side 0's *take*: twice the card
# points that it will still get, its bonuses less the other side's, and what most cards gives it over the other side.
# Its lead grows by its take, less the card points now in play.
from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.string cimport memset

from ..base.counts cimport (
    ACE, CARDS, FLAG_2C, FLAG_10D, KIND_COUNTS, KIND_RANK, NIBBLE_LOWS, Counts, count_of, one, size_of, spread_kinds,
    with_specials,
)
from ..base.platform cimport lowest_bit, unlikely
from ..game.legality cimport clearing_bonus_for
from ..game.ruleset cimport BONUS_IS_SUM, HAND_CARDS, MAX_SEATS, MAX_VALUE, PLIES, RuleSet, face_sum, points_of
from ..game.state cimport State, leftover_side
from ..movegen.worker cimport HashEntry, Worker

cdef enum:
    UNBOUNDED = 30000
    NO_CARD = 0xFF
    SLOTS = HAND_CARDS * MAX_SEATS  # six to a seat

ctypedef uint32_t Slots  # a bit for each

# Some of one seat's cards.
cdef struct Holding:
    Counts cards  # less the one that the dealer can keep back
    Counts reach  # all bits of the cards that they could ever bring in, themselves included
    Slots same_rank  # the slots, of any seat, that share a rank with one of them
    Slots paired  # those of their own slots that share a rank with another
    Slots playable  # of twins only the first
    Slots capturers  # of those, not the plain twin of the 2C or the 10D

# What depends on the ply alone.
cdef struct Turn:
    const Holding* holdings  # the mover's, by subset
    HashEntry* hash
    int64_t* visits  # for each hash of a move, the threads that are inside it; none where the table is one thread's
    int hash_shift
    int generation
    int first_slot
    int side
    int cards_left
    int quick_table  # on a table of up to so many cards, ordering the moves with care would cost more than it saves
    int most_lays  # that are tried there; with fewer than a hand has, no value is exact
    int most_bonus[2]  # for each side from here on, where a bonus is a fixed number

cdef struct Solver:
    Worker* worker
    const RuleSet* rules
    Turn turns[SLOTS + MAX_SEATS]  # a few past the end, so that any turn can look at those that follow
    Counts card[SLOTS]
    uint8_t kind[SLOTS]
    uint8_t rank[SLOTS]
    uint8_t points[SLOTS]
    int eagerness[SLOTS]  # to capture with it, with the slot in the low bits
    Slots scoring  # the slots that are worth points
    int last_bonus  # the most that the last card can earn by clearing the table
    int majority[CARDS + 1]  # what most cards adds to the take, by side 0's cards
    Holding holding[MAX_SEATS][1 << HAND_CARDS]  # by subset of the seat's slots

# All of a position but the table is one word, so that it stays in a register and is its own hash key.
ctypedef uint32_t Past
cdef enum:
    CARDS_SHIFT = SLOTS  # side 0's cards; below them, the slots still in hand
    LEFTOVERS_SHIFT = 30  # the side that would get the leftovers

# What the cards that are left say of a position, without a search.
cdef struct Outlook:
    int lower  # bounds on its value to the mover: the take, or for side 1 its negative
    int upper
    Counts reach  # of all cards in hand
    bint count_settled  # whether most cards is decided


cdef inline Slots prefer(Slots slots, Slots better) noexcept nogil:
    return slots & better if slots & better else slots


cdef inline int first_side_cards(Past past) noexcept nogil:
    return (past >> CARDS_SHIFT) & 63


cdef inline const Holding* holding_of(const Solver* solver, Past past, int seat) noexcept nogil:
    return &solver.holding[seat][(past >> (HAND_CARDS * seat)) & 63]


cdef inline const Holding* holding_at(const Turn* turn, Past past) noexcept nogil:
    return &turn.holdings[(past >> turn.first_slot) & 63]


cdef inline Slots with_twins(const Solver* solver, Slots slots) noexcept nogil:
    """With the other slots of their ranks."""
    cdef int seat
    cdef Slots twins = 0
    for seat in range(solver.rules.players):
        twins |= holding_of(solver, slots, seat).same_rank
    return twins


cdef inline Turn* turn_at(Solver* solver, int ply) noexcept nogil:
    return &solver.turns[SLOTS - PLIES + ply]


cdef inline Past after_capture(const Solver* solver, Past past, int side, Counts taken) noexcept nogil:
    if side:
        return past | (1 << LEFTOVERS_SHIFT)
    past += (size_of(taken) + 1) << CARDS_SHIFT
    return past if solver.rules.leftovers_to_dealer else past & ~(1 << LEFTOVERS_SHIFT)


cdef inline int capture_gain(const Solver* solver, int side, int slot, Counts taken, Counts table) noexcept nogil:
    """How far a capture moves the take the mover's way."""
    cdef int gain = 0 if side else 2 * points_of(solver.rules, taken + solver.card[slot])
    return gain + clearing_bonus_for(solver.rules, solver.rank[slot], table) if taken == table else gain


cdef inline Outlook outlook_of(const Solver* solver, const Turn* turn, Counts table, Past past) noexcept nogil:
    """Each side can make sure of its bound by only laying."""
    cdef const RuleSet* rules = solver.rules
    cdef const Holding* first = holding_of(solver, past, 0)
    cdef const Holding* second = holding_of(solver, past, 1)
    cdef Counts in_play = table + first.cards + second.cards, first_reach = first.reach, second_reach = second.reach
    if rules.players == 4:
        first, second = holding_of(solver, past, 2), holding_of(solver, past, 3)
        in_play += first.cards + second.cards
        first_reach, second_reach = first_reach | first.reach, second_reach | second.reach
    # Without the leftovers, side 0 gets only what its cards can reach.
    cdef Counts reach = first_reach | second_reach
    cdef Counts first_most = in_play & first_reach if rules.leftovers_to_dealer else in_play
    cdef int first_bonus = turn.most_bonus[0], second_bonus = turn.most_bonus[1], cards = first_side_cards(past)
    if unlikely(rules.clearing_bonus == BONUS_IS_SUM):
        first_bonus = face_sum(rules, in_play) + 10 * count_of(in_play, ACE)
        second_bonus = first_bonus + MAX_VALUE  # for the card that is kept back

    # A side never clears a table on which a card lies, or is now laid, that it cannot reach.
    cdef Counts blockers = table | holding_at(turn, past).cards
    if unlikely(rules.must_capture):
        blockers, first_reach, second_reach = table, reach, reach
    cdef int fewest = solver.majority[cards], most = solver.majority[cards + size_of(first_most)]
    cdef int upper = most + 2 * points_of(rules, first_most)
    if turn.side:
        upper += first_bonus * (not blockers & ~first_reach)
        return Outlook(-upper, second_bonus * (not table & ~second_reach) - fewest, reach, fewest == most)
    upper += first_bonus * (not table & ~first_reach)
    return Outlook(fewest - second_bonus * (not blockers & ~second_reach), upper, reach, fewest == most)


cdef inline void index_slots(Solver* solver, const State* state) noexcept nogil:
    cdef int seat, slot
    memset(solver.kind, NO_CARD, sizeof(solver.kind))
    for seat in range(solver.rules.players):
        spread_kinds(state.hands[seat], &solver.kind[HAND_CARDS * seat])
    solver.scoring = 0
    for slot in range(SLOTS):
        if solver.kind[slot] != NO_CARD:
            solver.card[slot], solver.rank[slot] = KIND_COUNTS[solver.kind[slot]], KIND_RANK[solver.kind[slot]]
            solver.points[slot] = points_of(solver.rules, solver.card[slot])
            solver.scoring |= (solver.points[slot] != 0) << slot


cdef inline void index_holdings(Solver* solver, int seat) noexcept nogil:
    """A hand's slots are in the order of its kinds, so the 2C and the 10D come after their plain twins."""
    cdef Holding* holdings = solver.holding[seat]
    cdef Holding rest
    cdef int at, slot, other, subset
    cdef Slots same_rank, same_kind, held, pair, bit
    cdef Counts reach
    holdings[0] = Holding(0, 0, 0, 0, 0, 0)
    for at in range(HAND_CARDS):
        slot, same_rank, same_kind = HAND_CARDS * seat + at, 0, 0
        if solver.kind[slot] == NO_CARD:
            return
        for other in range(SLOTS):
            same_rank |= (solver.kind[other] != NO_CARD and solver.rank[other] == solver.rank[slot]) << other
            same_kind |= (solver.kind[other] == solver.kind[slot]) << other
        reach = solver.rules.reach[solver.rank[slot]] | (15 * one(solver.rank[slot]))
        reach |= with_specials(reach & NIBBLE_LOWS, FLAG_2C | FLAG_10D)
        for subset in range(1 << at):
            rest, held = holdings[subset], subset << (HAND_CARDS * seat)
            pair, bit = same_rank & held, ((same_kind & held) == 0) << slot
            holdings[subset | (1 << at)] = Holding(
                rest.cards + solver.card[slot], rest.reach | reach, rest.same_rank | same_rank,
                rest.paired | pair | ((pair != 0) << slot), rest.playable | bit,
                (rest.capturers & ~(pair & ~same_kind)) | bit,
            )


cdef inline void keep_one_back(Solver* solver, int cards) noexcept nogil:
    """The dealer's last card is safe with the leftovers, so a low one that scores can be kept out of side 0's take."""
    cdef int subset, slot, seat = solver.rules.players - 1
    cdef Slots held
    for subset in range(1, 1 << cards):
        held = subset << (HAND_CARDS * seat)
        slot = lowest_bit(prefer(held, solver.scoring))
        solver.holding[seat][subset].cards -= solver.card[slot]


cdef inline void index_round(Solver* solver, Worker* worker, const State* state) noexcept nogil:
    """Prepares for `state` and all that can follow it, but for what the search itself sets in the turns."""
    cdef const RuleSet* rules = worker.rules
    cdef int seat, ply, cards
    cdef Turn* turn
    solver.worker, solver.rules = worker, rules
    index_slots(solver, state)
    for seat in range(MAX_SEATS):
        index_holdings(solver, seat)
    if rules.leftovers_to_dealer:
        keep_one_back(solver, size_of(state.hands[rules.players - 1]))
    for cards in range(CARDS + 1):
        solver.majority[cards] = rules.most_cards * ((cards > 26) - (cards < 26))  # a tie gives neither side a lead
    solver.last_bonus = UNBOUNDED // 2 if rules.clearing_bonus == BONUS_IS_SUM else rules.clearing_bonus
    solver.last_bonus *= rules.last_card_bonus
    for ply in range(state.ply, PLIES + MAX_SEATS):
        turn, seat = turn_at(solver, ply), ply % rules.players
        turn.holdings, turn.first_slot = solver.holding[seat], HAND_CARDS * seat
        turn.side, turn.cards_left = ply & 1, PLIES - ply
        turn.most_bonus[0] = rules.clearing_bonus * (turn.cards_left >> 1)
        turn.most_bonus[1] = rules.clearing_bonus * (((turn.cards_left + 1) >> 1) - (not rules.last_card_bonus))


cdef inline Past past_of(const Solver* solver, const State* state) noexcept nogil:
    cdef int leftovers = leftover_side(solver.rules, &state.score)
    cdef Past past = (state.score.cards[0] << CARDS_SHIFT) | (leftovers << LEFTOVERS_SHIFT)
    cdef uint8_t kinds[HAND_CARDS]
    cdef int seat, slot, left
    for seat in range(solver.rules.players):
        # Of twins, the first slots are played first.
        left = spread_kinds(state.hands[seat], kinds)
        for slot in range(HAND_CARDS * seat + HAND_CARDS - 1, HAND_CARDS * seat - 1, -1):
            if left and solver.kind[slot] == kinds[left - 1]:
                past |= 1 << slot
                left -= 1
    return past
