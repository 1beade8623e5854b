# The exact solver: the last round, all hands open, two sides.
#
# A value is what the side to move will still gain on the other, most cards included. `probe` is fail-soft alpha-beta
# with a null window: a result of `beta` or more is a lower bound, and any other is an upper bound. `solve_from`
# closes in on the value with such probes, which is MTD(f).
#
# The hash key is the whole position, not a digest of it: the table, which of the round's cards are still in hand,
# side 0's cards while most cards is open, and the last capturer where that decides the leftovers. So no two
# positions share an entry.
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memset

from ..base.budget cimport spend
from ..base.counts cimport (
    ACE, FLAG_2C, FLAG_10D, KIND_COUNTS, KIND_RANK, NIBBLE_LOWS, Counts, count_of, one, size_of, spread_kinds,
    with_specials,
)
from ..base.platform cimport highest_bit, lowest_bit, prefetch
from ..base.rng cimport GOLDEN
from ..game.legality cimport can_capture, clearing_bonus_for, is_capture, may_clear
from ..game.ruleset cimport BONUS_IS_SUM, HAND_CARDS, MAX_SEATS, PLIES, RuleSet, face_sum, points_of
from ..game.state cimport State, advance, card_lead, final_lead, lead_of, leftover_side
from ..movegen.moves cimport Captures, every_capture, pick_next
from ..movegen.worker cimport SMALL_HASH_BITS, HashEntry, Play, Worker, forget_positions, reserve_hash, reserve_plays

cdef enum:
    UNBOUNDED = 30000
    NO_HINT = 0xFFFF
    NO_CARD = 0xFF
    SLOTS = HAND_CARDS * MAX_SEATS

# Some of one seat's cards.
cdef struct Holding:
    Counts cards
    Counts reach  # all bits of the cards that they could ever bring in, themselves included
    uint32_t same_rank  # the slots, of any seat, that share a rank with one of them
    uint32_t paired  # those of their own slots that share a rank with another

cdef struct Bounds:
    int lower
    int upper

# Each card of the round has a slot, six to a seat, and a set of them is one bit a slot.
cdef struct Solver:
    Worker* worker
    const RuleSet* rules
    int hash_shift
    Counts card[SLOTS]
    uint8_t kind[SLOTS]
    uint8_t rank[SLOTS]
    uint8_t points[SLOTS]
    uint32_t twins  # slots of the same kind as the slot before, in the same hand
    uint32_t outranked[SLOTS]  # the slot of the 2C or the 10D, if this is its plain twin in the same hand
    Holding holding[MAX_SEATS][1 << HAND_CARDS]  # by subset of the seat's slots
    uint32_t scoring  # the slots that are worth points

# The rest of a position is one word, so that it stays in a register and is its own hash key.
ctypedef uint32_t Past
cdef enum:
    HELD_BITS = (1 << SLOTS) - 1  # the slots still in hand
    CARDS_SHIFT = SLOTS  # side 0's cards
    LEFTOVERS_SHIFT = 30  # the side that would get the leftovers


cdef inline int first_side_cards(Past past) noexcept nogil:
    return (past >> CARDS_SHIFT) & 63


cdef inline int majority(const RuleSet* rules, int cards) noexcept nogil:
    """Side 0's gain on the other. A tie gives none, whether both get the points or neither."""
    return rules.most_cards * ((cards > 26) - (cards < 26))


cdef inline int last_card(Solver* solver, Counts table, Past past) noexcept nogil:
    """The dealer's last card. Any capture brings the leftovers too, so only clearing the table is worth more."""
    cdef const RuleSet* rules = solver.rules
    cdef int slot = lowest_bit(past), rank = solver.rank[slot], points = points_of(rules, table) + solver.points[slot]
    if not past >> LEFTOVERS_SHIFT and not can_capture(rules, rank, table):
        return -points - majority(rules, first_side_cards(past) + size_of(table) + 1)
    if rules.last_card_bonus and may_clear(rules, rank, table) and is_capture(rules, rank, table, table):
        points += clearing_bonus_for(rules, rank, table)
    return points - majority(rules, first_side_cards(past))


cdef inline Past after_capture(Solver* solver, Past past, int side, Counts taken) noexcept nogil:
    past += ((size_of(taken) + 1) << CARDS_SHIFT) * (1 - side)
    return (past & ~(1 << LEFTOVERS_SHIFT)) | ((side | solver.rules.leftovers_to_dealer) << LEFTOVERS_SHIFT)


cdef inline int capture_points(Solver* solver, int slot, Counts taken, Counts table) noexcept nogil:
    cdef int points = points_of(solver.rules, taken) + solver.points[slot]
    return points + clearing_bonus_for(solver.rules, solver.rank[slot], table) if taken == table else points


cdef inline int last_two_cards(Solver* solver, Counts table, Past past) noexcept nogil:
    cdef int at, value, best = -UNBOUNDED, slot = lowest_bit(past)
    cdef Captures captures = every_capture(solver.worker, solver.rank[slot], table)
    cdef Counts taken
    past &= past - 1
    if not (solver.rules.must_capture and captures.count):
        best = -last_card(solver, table + solver.card[slot], past)
    for at in range(captures.count):
        taken = with_specials(captures.items[at], table)
        value = last_card(solver, table - taken, after_capture(solver, past, 0, taken))
        best = max(best, capture_points(solver, slot, taken, table) - value)
    return best


cdef inline const Holding* holding_of(const Solver* solver, Past past, int seat) noexcept nogil:
    return &solver.holding[seat][(past >> (HAND_CARDS * seat)) & 63]


cdef inline Bounds bounds_of(Solver* solver, Counts table, Past past, int ply) noexcept nogil:
    """From the cards that are left, for the side to move."""
    cdef const RuleSet* rules = solver.rules
    cdef const Holding* first = holding_of(solver, past, 0)
    cdef const Holding* second = holding_of(solver, past, 1)
    cdef Counts in_play = table + first.cards + second.cards, first_reach = first.reach, reach = second.reach
    cdef int first_bonus = 0, second_bonus = 0, cards = first_side_cards(past)
    if rules.players == 4:
        first, second = holding_of(solver, past, 2), holding_of(solver, past, 3)
        in_play += first.cards + second.cards
        first_reach, reach = first_reach | first.reach, reach | second.reach
    # Without the leftovers, side 0 gets only what its cards can reach.
    cdef Counts first_most = in_play & first_reach if rules.leftovers_to_dealer else in_play
    cdef int points = points_of(rules, in_play), clearable = not table & ~(first_reach | reach)
    if rules.clearing_bonus == BONUS_IS_SUM:
        first_bonus = second_bonus = clearable * (face_sum(rules, in_play) + 10 * count_of(in_play, ACE))
    else:
        first_bonus = clearable * rules.clearing_bonus * ((PLIES - ply) >> 1)
        second_bonus = clearable * rules.clearing_bonus * ((PLIES - ply + 1) >> 1)
    cdef int most = 2 * points_of(rules, first_most) - points + first_bonus
    most += majority(rules, cards + size_of(first_most))
    cdef int least = majority(rules, cards) - points - second_bonus
    return Bounds(-most, -least) if ply & 1 else Bounds(least, most)


cdef inline int probe_play(
    Solver* solver, Counts table, Past past, int ply, int slot, Counts taken, int beta
) noexcept nogil:
    cdef int gain = 0
    past ^= 1 << slot
    if taken:
        gain, past = capture_points(solver, slot, taken, table), after_capture(solver, past, ply & 1, taken)
    table = table - taken if taken else table + solver.card[slot]
    if ply == PLIES - 3:
        solver.worker.budget.nodes += 1
        return gain - last_two_cards(solver, table, past)
    return gain - probe(solver, table, past, ply + 1, gain + 1 - beta)


cdef inline uint32_t push_captures(Solver* solver, Counts table, Past past, uint32_t slots, int hint) noexcept nogil:
    """Pushes the captures, with slots in place of kinds, and returns the slots that have one."""
    cdef Worker* worker = solver.worker
    cdef uint32_t capturing = 0
    cdef int slot, at, order
    cdef Captures captures
    cdef Play* plays
    cdef Counts taken
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        captures = every_capture(worker, solver.rank[slot], table)
        capturing |= (captures.count != 0) << slot
        if past & solver.outranked[slot] or not reserve_plays(worker, captures.count):
            continue
        plays = worker.plays + worker.play_count
        worker.play_count += captures.count
        for at in range(captures.count):
            taken = with_specials(captures.items[at], table)
            order = 8 * (points_of(solver.rules, taken) + solver.points[slot] + (taken == table)) + size_of(taken)
            plays[at] = Play(taken, slot, 0, order + 256 * (hint == slot))
    return capturing


cdef inline uint32_t prefer(uint32_t slots, uint32_t better) noexcept nogil:
    return slots & better if slots & better else slots


cdef inline int probe(Solver* solver, Counts table, Past past, int ply, int beta) noexcept nogil:
    """Three or more cards are left."""
    cdef Worker* worker = solver.worker
    cdef const RuleSet* rules = solver.rules
    if spend(&worker.budget, 1):
        return 0

    # 1. Bounds from the cards that are left.
    cdef Bounds bounds = bounds_of(solver, table, past, ply)
    if bounds.upper < beta:
        return bounds.upper
    if bounds.lower >= beta:
        return bounds.lower

    # 2. The transposition table. Once most cards is settled, the count no longer tells positions apart.
    cdef int cards = min(first_side_cards(past), 27)
    cards *= cards + size_of(table) + PLIES - ply >= 26 and rules.most_cards != 0
    cdef Past detail = (past & ~(63 << CARDS_SHIFT)) | (cards << CARDS_SHIFT)
    cdef HashEntry* entry = &worker.hash[((table + detail * GOLDEN) * GOLDEN) >> solver.hash_shift]
    cdef int hint = NO_HINT
    if entry.key == table and entry.detail == detail and entry.generation == worker.generation:
        bounds, hint = Bounds(entry.lower, entry.upper), entry.best
        if bounds.lower >= beta:
            return bounds.lower
        if bounds.upper < beta:
            return bounds.upper

    # 3. The lay that cut off here before. A hint below SLOTS is the slot of a capture.
    cdef uint32_t slots = past & (63 << (HAND_CARDS * rules.seat_at[ply])) & ~(solver.twins & (past << 1)), lays = slots
    cdef int slot, best = -UNBOUNDED
    if SLOTS <= hint < NO_HINT:
        lays ^= 1 << (hint - SLOTS)
        best = probe_play(solver, table, past, ply, hint - SLOTS, 0, beta)

    # 4. The captures, the richest first.
    cdef int at = worker.play_count, first = at
    cdef Play play
    if best < beta:
        slots = push_captures(solver, table, past, slots, hint)
        lays &= ~slots if rules.must_capture else lays
    while at < worker.play_count and best < beta and not worker.budget.stop:
        play = pick_next(&worker.plays[at], worker.play_count - at)
        best, hint = max(best, probe_play(solver, table, past, ply, play.kind, play.taken, beta)), play.kind
        at += 1
    worker.play_count = first

    # 5. The lays: first ranks that the next seat lacks, then one of a pair, then cards without points.
    while lays and best < beta and not worker.budget.stop:
        slots = prefer(lays, ~holding_of(solver, past, rules.seat_at[ply + 1]).same_rank)
        slots = prefer(slots, holding_of(solver, past, rules.seat_at[ply]).paired)
        slot = highest_bit(prefer(slots, ~solver.scoring))
        lays ^= 1 << slot
        best, hint = max(best, probe_play(solver, table, past, ply, slot, 0, beta)), SLOTS + slot

    if best >= beta:
        entry[0] = HashEntry(table, detail, worker.generation, hint, best, bounds.upper)
    else:
        entry[0] = HashEntry(table, detail, worker.generation, NO_HINT, bounds.lower, best)
    return best


cdef inline void index_slots(Solver* solver, const State* state) noexcept nogil:
    cdef int seat, slot, other
    memset(solver.kind, NO_CARD, sizeof(solver.kind))
    for seat in range(solver.rules.players):
        spread_kinds(state.hands[seat], &solver.kind[HAND_CARDS * seat])
    solver.twins = solver.scoring = 0
    for slot in range(SLOTS):
        if solver.kind[slot] == NO_CARD:
            continue
        solver.card[slot], solver.rank[slot] = KIND_COUNTS[solver.kind[slot]], KIND_RANK[solver.kind[slot]]
        solver.points[slot], solver.outranked[slot] = points_of(solver.rules, solver.card[slot]), 0
        solver.scoring |= (solver.points[slot] != 0) << slot
        for other in range(slot - slot % HAND_CARDS, slot):
            if solver.kind[other] == solver.kind[slot]:
                solver.twins |= 1 << slot
            elif solver.rank[other] == solver.rank[slot]:
                solver.outranked[other] = 1 << slot


cdef inline void index_holdings(Solver* solver, int seat) noexcept nogil:
    cdef Holding* holdings = solver.holding[seat]
    cdef int at, slot, other, subset
    cdef uint32_t same_rank, pair
    cdef Counts reach
    holdings[0] = Holding(0, 0, 0, 0)
    for at in range(HAND_CARDS):
        slot, same_rank = HAND_CARDS * seat + at, 0
        if solver.kind[slot] == NO_CARD:
            return
        for other in range(SLOTS):
            same_rank |= (solver.kind[other] != NO_CARD and solver.rank[other] == solver.rank[slot]) << other
        reach = solver.rules.reach[solver.rank[slot]] | (15 * one(solver.rank[slot]))
        reach |= with_specials(reach & NIBBLE_LOWS, FLAG_2C | FLAG_10D)
        for subset in range(1 << at):
            pair = same_rank & (subset << (HAND_CARDS * seat))
            holdings[subset | (1 << at)] = Holding(
                holdings[subset].cards + solver.card[slot], holdings[subset].reach | reach,
                holdings[subset].same_rank | same_rank, holdings[subset].paired | pair | ((pair != 0) << slot),
            )


cdef inline bint open_solver(Solver* solver, Worker* worker, const State* state, int max_hash_bits) noexcept nogil:
    """Prepares for `state` and all that can follow it."""
    # A table no larger than the search needs stays in the processor's cache.
    cdef int at, seat, cards = PLIES - state.ply
    cdef int bits = min(max(cards + (cards > 12) + size_of(state.table) // 4 - 1, 6), max_hash_bits)
    if not reserve_hash(worker, bits):
        return False
    forget_positions(worker, bits)
    if bits <= SMALL_HASH_BITS:
        for at in range(1 << (bits - 1)):
            prefetch(&worker.hash[2 * at])  # in one sweep, a cold table comes in far sooner than entry by entry
    solver.worker, solver.rules, solver.hash_shift = worker, worker.rules, 64 - bits
    index_slots(solver, state)
    for seat in range(worker.rules.players):
        index_holdings(solver, seat)
    return True


cdef inline Past past_of(Solver* solver, const State* state) noexcept nogil:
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


cdef inline int bound_after(Solver* solver, const State* state, Play play, int goal) noexcept nogil:
    """The mover's final lead after `play`: a lower bound if it is `goal` or more, and an upper bound otherwise."""
    cdef const RuleSet* rules = solver.rules
    cdef State after = state[0]
    cdef int lead, side = rules.side_of[rules.seat_at[state.ply]]
    advance(rules, &after, play.kind, play.taken)
    if spend(&solver.worker.budget, 1) or after.ply == PLIES:
        return final_lead(rules, &after, side)
    lead = lead_of(rules, &after.score, side)
    if after.ply == PLIES - 1:
        return lead - last_card(solver, after.table, past_of(solver, &after))
    if after.ply == PLIES - 2:
        return lead - last_two_cards(solver, after.table, past_of(solver, &after))
    return lead - probe(solver, after.table, past_of(solver, &after), after.ply, lead + 1 - goal)


cdef inline int value_after(Solver* solver, const State* state, Play play, int guess, int upper) noexcept nogil:
    """The mover's exact final lead after `play`, which is known to be at most `upper`."""
    cdef int goal, lower = -UNBOUNDED
    while lower < upper and not solver.worker.budget.stop:
        goal = min(max(guess, lower + 1), upper)
        guess = bound_after(solver, state, play, goal)
        if guess >= goal:
            lower = guess
        else:
            upper = guess
    return lower


cdef inline int first_guess(const RuleSet* rules, const State* state) noexcept nogil:
    """Roughly the mover's final lead: the nearer it is, the fewer probes follow."""
    cdef int side = state.ply & 1, leftovers = rules.leftovers_to_dealer * (6 * side - 3)
    cdef int hands = points_of(rules, state.hands[side] + state.hands[side + 2])
    hands -= points_of(rules, state.hands[1 - side] + state.hands[3 - side])
    cdef int cards = min(max(card_lead(rules, &state.score, side) + leftovers, -8), 8)
    return (
        lead_of(rules, &state.score, side) + hands + points_of(rules, state.table) // 2 + leftovers * 2 // 3
        + cards * rules.most_cards // 8
    )


cdef inline int solve_from(Solver* solver, const State* state, int first, int count) noexcept nogil:
    """The mover's exact final lead, over the moves on the stack from `first` on.

    Brings a best move to the front, and sets each move's bound.
    """
    cdef Worker* worker = solver.worker
    cdef int at = first, goal, bound = 0, lower = -UNBOUNDED, upper = UNBOUNDED
    cdef int guess = first_guess(solver.rules, state)
    cdef Play proven
    for at in range(first, first + count):
        worker.plays[at].bound = UNBOUNDED
    while lower < upper and not worker.budget.stop:
        goal = min(max(guess, lower + 1), upper)
        guess = -UNBOUNDED
        for at in range(first, first + count):
            bound = worker.plays[at].bound
            if bound >= goal:
                bound = bound_after(solver, state, worker.plays[at], goal)
            guess = max(guess, bound)
            if bound >= goal or worker.budget.stop:
                break
            worker.plays[at].bound = bound
        if guess >= goal:
            lower = guess
            proven = worker.plays[at]
            worker.plays[at] = worker.plays[first]
            worker.plays[first] = proven
        else:
            upper = guess
    return lower
