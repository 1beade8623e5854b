# The exact solver: the last round, all hands open, two sides.
#
# A value is what the side to move will still gain on the other, most cards included. `probe` is fail-soft alpha-beta
# with a null window: a result of `beta` or more is a lower bound, and any other is an upper bound. `solve_from`
# closes in on the value with such probes.
#
# The hash key is the whole position, not a digest of it: the table, which of the round's cards are still in hand,
# side 0's cards while most cards is open, and the last capturer where that decides the leftovers. So no two
# positions share an entry.
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memset

from .budget cimport spend
from .chance cimport GOLDEN
from .moves cimport Takes, every_take, pick_next
from .piles cimport (
    ACE, FLAG_2C, FLAG_10D, KIND_PILE, KIND_RANK, NIBBLE_LOWS, Pile, count_of, one, size_of, spread_kinds, with_specials,
)
from .platform cimport lowest_bit
from .reading cimport is_capture, may_clear, sweep_bonus
from .ruleset cimport BONUS_IS_SUM, HAND_CARDS, MAX_SEATS, PLIES, RuleSet, face_sum, points_of
from .state cimport State, advance, lead_of, final_lead, leftover_side
from .takes cimport can_capture
from .worker cimport (
    SMALL_HASH_BITS, HashEntry, Play, Worker, forget_positions, reserve_hash, reserve_plays,
)

cdef enum:
    UNBOUNDED = 30000
    NO_HINT = 0xFFFF
    SLOTS = HAND_CARDS * MAX_SEATS

cdef extern from *:
    """
    #ifndef T1
    #define T1 8
    #endif
    #ifndef T2
    #define T2 1024
    #endif
    #ifndef T3
    #define T3 3
    #endif
    #ifndef T4
    #define T4 0
    #endif
    #ifndef T5
    #define T5 4
    #endif
    """
    int T1, T2, T3, T4, T5

cdef struct Holding:
    Pile cards
    Pile reach  # all bits of the cards that it could ever bring in, its own included

cdef struct Bounds:
    int lower
    int upper

# Each card of the round has a slot, six to a seat, and a set of them is one bit a slot.
cdef struct Solver:
    Worker* worker
    const RuleSet* rules
    int hash_shift
    Pile card[SLOTS]
    uint8_t kind[SLOTS]
    uint8_t rank[SLOTS]
    uint8_t points[SLOTS]
    uint32_t twins  # slots of the same kind as the slot before, in the same hand
    uint32_t outranked[SLOTS]  # the slot of the 2C or the 10D, if this is its plain twin in the same hand
    Holding holding[MAX_SEATS][1 << HAND_CARDS]  # by subset of the seat's slots
    int first_ply
    int history[SLOTS][SLOTS]  # by ply and slot: how well laying it has done lately

# The rest of a position is one word, so that it stays in a register and is its own hash key.
ctypedef uint32_t Past
cdef enum:
    HELD_BITS = (1 << SLOTS) - 1  # the slots still in hand
    CARDS_SHIFT = SLOTS  # side 0's cards
    LEFTOVERS_SHIFT = 30  # the side that would get the leftovers


cdef inline int first_side_cards(Past past) noexcept nogil:
    return past >> CARDS_SHIFT & 63


cdef inline int majority(const RuleSet* rules, int cards) noexcept nogil:
    return rules.most_cards * ((cards > 26) - (cards < 26))


cdef inline int last_card(Solver* solver, Pile table, Past past) noexcept nogil:
    """The dealer's last card. Any capture brings the leftovers too, so only clearing the table is worth more."""
    cdef const RuleSet* rules = solver.rules
    cdef int slot = lowest_bit(past), rank = solver.rank[slot], points = points_of(rules, table) + solver.points[slot]
    if not past >> LEFTOVERS_SHIFT and not can_capture(rules, rank, table):
        return -points - majority(rules, first_side_cards(past) + size_of(table) + 1)
    if rules.last_card_bonus and may_clear(rules, rank, table) and is_capture(rules, rank, table, table):
        points += sweep_bonus(rules, rank, table)
    return points - majority(rules, first_side_cards(past))


cdef inline Past after_capture(Solver* solver, Past past, int side, Pile take) noexcept nogil:
    past += (size_of(take) + 1 << CARDS_SHIFT) * (1 - side)
    return past & ~(1 << LEFTOVERS_SHIFT) | (side | solver.rules.leftovers_to_dealer) << LEFTOVERS_SHIFT


cdef inline int capture_points(Solver* solver, int slot, Pile take, Pile table) noexcept nogil:
    cdef int points = points_of(solver.rules, take) + solver.points[slot]
    return points + sweep_bonus(solver.rules, solver.rank[slot], table) if take == table else points


cdef inline int last_two_cards(Solver* solver, Pile table, Past past) noexcept nogil:
    cdef int at, value, best = -UNBOUNDED, slot = lowest_bit(past)
    cdef Takes takes = every_take(solver.worker, solver.rank[slot], table)
    cdef Pile take
    past &= past - 1
    if not (solver.rules.must_capture and takes.count):
        best = -last_card(solver, table + solver.card[slot], past)
    for at in range(takes.count):
        take = with_specials(takes.items[at], table)
        value = last_card(solver, table - take, after_capture(solver, past, 0, take))
        best = max(best, capture_points(solver, slot, take, table) - value)
    return best


cdef inline Bounds bounds_of(Solver* solver, Pile table, Past past, int ply) noexcept nogil:
    """From the cards that are left, for the side to move."""
    cdef const RuleSet* rules = solver.rules
    cdef const Holding* first = &solver.holding[0][past & 63]
    cdef const Holding* second = &solver.holding[1][past >> HAND_CARDS & 63]
    cdef Pile in_play = table + first.cards + second.cards, first_reach = first.reach, reach = second.reach
    cdef int first_bonus = 0, second_bonus = 0, cards = first_side_cards(past)
    if rules.players == 4:
        first, second = &solver.holding[2][past >> 2 * HAND_CARDS & 63], &solver.holding[3][past >> 3 * HAND_CARDS & 63]
        in_play += first.cards + second.cards
        first_reach, reach = first_reach | first.reach, reach | second.reach
    # Without the leftovers, side 0 gets only what its cards can reach.
    cdef Pile first_most = in_play & first_reach if rules.leftovers_to_dealer else in_play
    cdef int points = points_of(rules, in_play), clearable = not table & ~(first_reach | reach)
    if rules.clearing_bonus == BONUS_IS_SUM:
        first_bonus = second_bonus = clearable * (face_sum(rules, in_play) + 10 * count_of(in_play, ACE))
    else:
        first_bonus = clearable * rules.clearing_bonus * (PLIES - ply >> 1)
        second_bonus = clearable * rules.clearing_bonus * (PLIES - ply + 1 >> 1)
    cdef int most = 2 * points_of(rules, first_most) - points + first_bonus + majority(rules, cards + size_of(first_most))
    cdef int least = majority(rules, cards) - points - second_bonus
    return Bounds(-most, -least) if ply & 1 else Bounds(least, most)


cdef inline int probe_play(Solver* solver, Pile table, Past past, int ply, int slot, Pile take, int beta) noexcept nogil:
    cdef int gain = 0
    past ^= 1 << slot
    if take:
        gain, past = capture_points(solver, slot, take, table), after_capture(solver, past, ply & 1, take)
    table = table - take if take else table + solver.card[slot]
    if ply == PLIES - 3:
        solver.worker.budget.nodes += 1
        return gain - last_two_cards(solver, table, past)
    return gain - probe(solver, table, past, ply + 1, gain + 1 - beta)


cdef inline int probe(Solver* solver, Pile table, Past past, int ply, int beta) noexcept nogil:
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
    cdef Past detail = past & ~(63 << CARDS_SHIFT) | cards << CARDS_SHIFT
    cdef HashEntry* entry = &worker.hash[(table + detail * GOLDEN) * GOLDEN >> solver.hash_shift]
    cdef int hint = NO_HINT
    if ply <= PLIES - T5 and entry.key == table and entry.detail == detail and entry.generation == worker.generation:
        bounds, hint = Bounds(entry.lower, entry.upper), entry.best
        if bounds.lower >= beta:
            return bounds.lower
        if bounds.upper < beta:
            return bounds.upper

    # 3. The captures, the richest first.
    cdef uint32_t lays = past & 63 << HAND_CARDS * rules.seat_at[ply] & ~(solver.twins & past << 1), slots = lays
    cdef int at, slot, value, best = -UNBOUNDED, first = worker.play_count, end = first
    cdef int* history = solver.history[ply - solver.first_ply]
    cdef Takes takes
    cdef Pile take
    cdef Play play
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        takes = every_take(worker, solver.rank[slot], table)
        lays &= ~((rules.must_capture & (takes.count != 0)) << slot)
        if past & solver.outranked[slot] or not reserve_plays(worker, end - first + takes.count):
            continue
        for at in range(takes.count):
            take = with_specials(takes.items[at], table)
            value = T1 * (points_of(rules, take) + solver.points[slot] + (take == table)) + size_of(take)
            worker.plays[end] = Play(take, slot, value + 256 * (hint == slot))
            end += 1
    worker.play_count = end
    if hint >= SLOTS and hint != NO_HINT:
        lays ^= 1 << hint - SLOTS
        best = probe_play(solver, table, past, ply, hint - SLOTS, 0, beta)
    at = first
    while at < end and best < beta and not worker.budget.stop:
        play = pick_next(&worker.plays[at], end - at)
        best, hint = max(best, probe_play(solver, table, past, ply, play.kind, play.take, beta)), play.kind
        at += 1
    worker.play_count = first

    # 4. The lays, first those that have cut off most often at this ply.
    while lays and best < beta and not worker.budget.stop:
        slots, value = lays, -(1 << 30)
        while slots:
            value = max(value, 32 * history[lowest_bit(slots)] + lowest_bit(slots))
            slots &= slots - 1
        slot = value & 31
        lays ^= 1 << slot
        best, hint = max(best, probe_play(solver, table, past, ply, slot, 0, beta)), SLOTS + slot
        history[slot] += (T2 * (best >= beta) - history[slot]) >> T3

    if ply > PLIES - T5:
        pass
    elif best >= beta:
        entry[0] = HashEntry(table, detail, worker.generation, hint, best, bounds.upper)
    else:
        entry[0] = HashEntry(table, detail, worker.generation, NO_HINT, bounds.lower, best)
    return best


cdef inline bint open_solver(Solver* solver, Worker* worker, const State* state, int max_hash_bits) noexcept nogil:
    """Prepares for `state` and all that can follow it."""
    cdef const RuleSet* rules = worker.rules
    cdef int seat, at, count, slot, other, subset
    cdef Pile reach
    # A table no larger than the search needs stays in the processor's cache.
    cdef int bits = PLIES - state.ply + size_of(state.table) // 3
    bits = min(max(bits, SMALL_HASH_BITS), max_hash_bits)
    if not reserve_hash(worker, bits):
        return False
    forget_positions(worker, bits)
    solver.worker, solver.rules, solver.hash_shift, solver.twins = worker, rules, 64 - bits, 0
    solver.first_ply = state.ply
    memset(solver.outranked, 0, sizeof(solver.outranked))
    memset(solver.kind, 255, sizeof(solver.kind))
    for seat in range(rules.players):
        count = spread_kinds(state.hands[seat], &solver.kind[HAND_CARDS * seat])
        solver.holding[seat][0] = Holding(0, 0)
        for at in range(count):
            slot = HAND_CARDS * seat + at
            solver.card[slot] = KIND_PILE[solver.kind[slot]]
            solver.rank[slot] = KIND_RANK[solver.kind[slot]]
            solver.points[slot] = points_of(rules, solver.card[slot])
            for other in range(slot - at, slot):
                if solver.kind[other] == solver.kind[slot]:
                    solver.twins |= 1 << slot
                elif solver.rank[other] == solver.rank[slot]:
                    solver.outranked[other] = 1 << slot
            for other in range(PLIES - state.ply):
                solver.history[other][slot] = 512 - 64 * solver.points[slot]
            reach = rules.reach[solver.rank[slot]] | 15 * one(solver.rank[slot])
            reach |= with_specials(reach & NIBBLE_LOWS, FLAG_2C | FLAG_10D)
            for subset in range(1 << at):
                solver.holding[seat][subset | 1 << at] = Holding(
                    solver.holding[seat][subset].cards + solver.card[slot], solver.holding[seat][subset].reach | reach
                )
    return True


cdef inline Past past_of(Solver* solver, const State* state) noexcept nogil:
    cdef Past past = state.score.cards[0] << CARDS_SHIFT | leftover_side(solver.rules, &state.score) << LEFTOVERS_SHIFT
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
    cdef int lead, side = state.ply & 1
    advance(rules, &after, play.kind, play.take)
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


cdef inline int solve_from(Solver* solver, const State* state, int first, int count) noexcept nogil:
    """The mover's exact final lead, over the moves on the stack from `first` on.

    Brings a best move to the front, and leaves an upper bound in each move's score.
    """
    cdef Worker* worker = solver.worker
    cdef int at, goal, bound = 0, lower = -UNBOUNDED, upper = UNBOUNDED
    cdef int guess = lead_of(solver.rules, &state.score, state.ply & 1) + T4
    cdef Play proven
    for at in range(first, first + count):
        worker.plays[at].score = UNBOUNDED
    while lower < upper and not worker.budget.stop:
        goal = min(max(guess, lower + 1), upper)
        guess = -UNBOUNDED
        for at in range(first, first + count):
            bound = worker.plays[at].score
            if bound >= goal:
                bound = bound_after(solver, state, worker.plays[at], goal)
            guess = max(guess, bound)
            if bound >= goal or worker.budget.stop:
                break
            worker.plays[at].score = bound
        if guess >= goal:
            lower = guess
            proven = worker.plays[at]
            worker.plays[at] = worker.plays[first]
            worker.plays[first] = proven
        else:
            upper = guess
    return lower
