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
from .piles cimport KIND_PILE, KIND_RANK, RANK_BITS, Pile, size_of, spread_kinds, with_specials
from .platform cimport count_bits, lowest_bit
from .reading cimport is_capture, sweep_bonus
from .ruleset cimport BONUS_IS_SUM, HAND_CARDS, MAX_SEATS, PLIES, RuleSet, face_sum, points_of
from .state cimport State, advance, lead_of, final_lead, leftover_side
from .takes cimport can_capture
from .worker cimport (
    SMALL_HASH_BITS, HashEntry, Play, Worker, forget_positions, push_play, reserve_hash, reserve_plays,
)

cdef enum:
    UNBOUNDED = 30000
    NO_HINT = 0xFFFF
    SLOTS = HAND_CARDS * MAX_SEATS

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
    Pile hand[MAX_SEATS][1 << HAND_CARDS]  # by subset of the seat's slots
    Pile reach[MAX_SEATS][1 << HAND_CARDS]  # the ranks that the subset could ever take

cdef struct Node:
    Pile table
    uint32_t held
    uint8_t ply
    uint8_t first_side_cards
    uint8_t leftover_side


cdef inline int majority(const RuleSet* rules, int cards) noexcept nogil:
    return rules.most_cards * ((cards > 26) - (cards < 26))


cdef inline int last_card(Solver* solver, int slot, Pile table, int first_side_cards, int leftovers) noexcept nogil:
    """The dealer's last card. Any capture brings the leftovers too, so only clearing the table is worth more."""
    cdef const RuleSet* rules = solver.rules
    cdef int rank = solver.rank[slot], points = points_of(rules, table) + solver.points[slot]
    if leftovers == 0 and not can_capture(rules, rank, table):
        return -points - majority(rules, first_side_cards + size_of(table) + 1)
    if rules.last_card_bonus and is_capture(rules, rank, table, table):
        points += sweep_bonus(rules, rank, table)
    return points - majority(rules, first_side_cards)


cdef inline int last_two_cards(Solver* solver, Node node) noexcept nogil:
    cdef const RuleSet* rules = solver.rules
    cdef int slot = lowest_bit(node.held), dealer_slot = lowest_bit(node.held & node.held - 1)
    cdef Takes takes = every_take(solver.worker, solver.rank[slot], node.table)
    cdef int at, gain, cards, best = -UNBOUNDED
    cdef Pile take
    if not (rules.must_capture and takes.count):
        best = -last_card(
            solver, dealer_slot, node.table + solver.card[slot], node.first_side_cards, node.leftover_side
        )
    for at in range(takes.count):
        take = with_specials(takes.items[at], node.table)
        gain = points_of(rules, take) + solver.points[slot]
        if take == node.table:
            gain += sweep_bonus(rules, solver.rank[slot], take)
        cards = node.first_side_cards + size_of(take) + 1
        best = max(best, gain - last_card(solver, dealer_slot, node.table - take, cards, rules.leftovers_to_dealer))
    return best


cdef inline int ceiling(Solver* solver, Node node, int side, const Pile* hands, const Pile* reach) noexcept nogil:
    """No more than this can `side` still gain on the other. `hands` and `reach` run by side."""
    cdef const RuleSet* rules = solver.rules
    cdef Pile in_play = node.table + hands[0] + hands[1], within_reach = in_play
    cdef int cards, bonus = 0, turns = (PLIES - node.ply + side) >> 1
    if side == 0 and rules.leftovers_to_dealer:
        within_reach = with_specials(in_play & reach[0], in_play)
    if not node.table & RANK_BITS & ~(reach[0] | reach[1]):
        # Otherwise a card that nobody can take bars every clearing.
        bonus = turns * rules.clearing_bonus
        if rules.clearing_bonus == BONUS_IS_SUM:
            bonus = face_sum(rules, in_play) + 10 * (in_play & 15)
    cards = node.first_side_cards + size_of(within_reach) if side == 0 else 52 - node.first_side_cards
    return 2 * points_of(rules, within_reach) - points_of(rules, in_play) + bonus + majority(rules, cards)


cdef inline int probe_play(Solver* solver, Node node, int slot, Pile take, int beta) noexcept nogil:
    cdef const RuleSet* rules = solver.rules
    cdef int gain = 0, side = node.ply & 1
    if take:
        gain = points_of(rules, take) + solver.points[slot]
        if take == node.table:
            gain += sweep_bonus(rules, solver.rank[slot], take)
        if side == 0:
            node.first_side_cards += size_of(take) + 1
        node.leftover_side = side | rules.leftovers_to_dealer
        node.table -= take
    else:
        node.table += solver.card[slot]
    node.held ^= 1 << slot
    node.ply += 1
    return gain - probe(solver, node, gain + 1 - beta)


cdef inline void push_plays(Solver* solver, Node node, int seat) noexcept nogil:
    """Lists the mover's moves with slots in place of kinds, scored for ordering."""
    cdef Worker* worker = solver.worker
    cdef const RuleSet* rules = solver.rules
    cdef uint32_t slots = node.held & 63 << HAND_CARDS * seat & ~(solver.twins & node.held << 1)
    cdef int slot, at
    cdef Takes takes
    cdef Pile take
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        takes = every_take(worker, solver.rank[slot], node.table)
        if not reserve_plays(worker, takes.count + 1):
            return
        if not node.held & solver.outranked[slot]:
            for at in range(takes.count):
                take = with_specials(takes.items[at], node.table)
                push_play(
                    worker, slot, take,
                    8 * (points_of(rules, take) + solver.points[slot] + (take == node.table)) + size_of(take),
                )
        if not (rules.must_capture and takes.count):
            push_play(worker, slot, 0, -solver.points[slot])


cdef inline int probe(Solver* solver, Node node, int beta) noexcept nogil:
    cdef Worker* worker = solver.worker
    cdef const RuleSet* rules = solver.rules
    cdef int seat, subset, side = node.ply & 1
    cdef Pile hands[2]
    cdef Pile reach[2]
    if spend(&worker.budget, 1):
        return 0
    if node.ply == PLIES - 2:
        return last_two_cards(solver, node)

    # 1. Bounds from the cards that are left.
    hands[0] = hands[1] = reach[0] = reach[1] = 0
    for seat in range(rules.players):
        subset = node.held >> HAND_CARDS * seat & 63
        hands[seat & 1] += solver.hand[seat][subset]
        reach[seat & 1] |= solver.reach[seat][subset]
    cdef int upper = ceiling(solver, node, side, hands, reach)
    if upper < beta:
        return upper
    cdef int lower = -ceiling(solver, node, 1 - side, hands, reach)
    if lower >= beta:
        return lower

    # 2. The transposition table.
    cdef int cards = min(node.first_side_cards, 27)
    if cards + size_of(node.table) + PLIES - node.ply < 26 or not rules.most_cards:
        cards = 28
    cdef uint32_t detail = node.held | cards << SLOTS | node.leftover_side << SLOTS + 5
    cdef HashEntry* entry = &worker.hash[(node.table + detail * GOLDEN) * GOLDEN >> solver.hash_shift]
    cdef int hint = NO_HINT
    if entry.key == node.table and entry.detail == detail and entry.generation == worker.generation:
        lower, upper, hint = entry.lower, entry.upper, entry.best
        if lower >= beta:
            return lower
        if upper < beta:
            return upper

    # 3. The moves, the likeliest first.
    cdef int at, value, best = -UNBOUNDED, first = worker.play_count
    cdef Play play
    push_plays(solver, node, rules.seat_at[node.ply])
    for at in range(first, worker.play_count):
        play = pick_next(&worker.plays[at], worker.play_count - at)
        value = probe_play(solver, node, play.kind, play.take, beta)
        best = max(best, value)
        if value >= beta or worker.budget.stop:
            break
    worker.play_count = first
    if best >= beta:
        lower = best
    else:
        upper = best
    entry[0] = HashEntry(node.table, detail, worker.generation, hint, lower, upper)
    return best


cdef inline bint open_solver(Solver* solver, Worker* worker, const State* state, int max_hash_bits) noexcept nogil:
    """Prepares for `state` and all that can follow it."""
    cdef const RuleSet* rules = worker.rules
    cdef int seat, at, count, slot, other, subset
    # A table no larger than the search needs stays in the processor's cache.
    cdef int bits = PLIES - state.ply + size_of(state.table) // 3
    bits = min(max(bits, SMALL_HASH_BITS), max_hash_bits)
    if not reserve_hash(worker, bits):
        return False
    forget_positions(worker, bits)
    solver.worker, solver.rules, solver.hash_shift, solver.twins = worker, rules, 64 - bits, 0
    memset(solver.outranked, 0, sizeof(solver.outranked))
    memset(solver.kind, 255, sizeof(solver.kind))
    for seat in range(rules.players):
        count = spread_kinds(state.hands[seat], &solver.kind[HAND_CARDS * seat])
        solver.hand[seat][0] = solver.reach[seat][0] = 0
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
            for subset in range(1 << at):
                solver.hand[seat][subset | 1 << at] = solver.hand[seat][subset] + solver.card[slot]
                solver.reach[seat][subset | 1 << at] = (
                    solver.reach[seat][subset] | rules.groups[solver.rank[slot]].reach | 15 * KIND_PILE[solver.rank[slot]]
                )
    return True


cdef inline Node node_of(Solver* solver, const State* state) noexcept nogil:
    cdef Node node = Node(state.table, 0, state.ply, state.score.cards[0], leftover_side(solver.rules, &state.score))
    cdef uint8_t kinds[HAND_CARDS]
    cdef int seat, slot, left
    for seat in range(solver.rules.players):
        # Of twins, the first slots are played first.
        left = spread_kinds(state.hands[seat], kinds)
        for slot in range(HAND_CARDS * seat + HAND_CARDS - 1, HAND_CARDS * seat - 1, -1):
            if left and solver.kind[slot] == kinds[left - 1]:
                node.held |= 1 << slot
                left -= 1
    return node


cdef inline int bound_after(Solver* solver, const State* state, Play play, int goal) noexcept nogil:
    """The mover's final lead after `play`: a lower bound if it is `goal` or more, and an upper bound otherwise."""
    cdef const RuleSet* rules = solver.rules
    cdef State after = state[0]
    cdef int lead, side = state.ply & 1
    cdef Node node
    advance(rules, &after, play.kind, play.take)
    if spend(&solver.worker.budget, 1) or after.ply == PLIES:
        return final_lead(rules, &after, side)
    lead, node = lead_of(rules, &after.score, side), node_of(solver, &after)
    if count_bits(node.held) == 1:
        return lead - last_card(solver, lowest_bit(node.held), node.table, node.first_side_cards, node.leftover_side)
    return lead - probe(solver, node, lead + 1 - goal)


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
    cdef int guess = lead_of(solver.rules, &state.score, state.ply & 1)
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
