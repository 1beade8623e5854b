# The exact solver's search. `last_round` says what its values count.
#
# `probe` is fail-soft alpha-beta with a null window: a result of `beta` or more is a lower bound, and any other is an
# upper bound. `solve_from` closes in on the value with such probes, which is MTD(f).
#
# Threads all search the same tree, and one puts off a move that another is inside (ABDADA).
from libc.stdint cimport int64_t

from ..base.budget cimport spend
from ..base.counts cimport Counts, size_of, with_specials
from ..base.platform cimport fetch_add, lowest_bit, shared_read, unlikely
from ..base.rng cimport GOLDEN
from ..base.tuning cimport NARROW_LAYS
from ..game.legality cimport clearing_bonus_for, is_capture, may_clear
from ..game.ruleset cimport HAND_CARDS, PLIES, RuleSet, points_of
from ..game.state cimport State, advance, card_lead, final_lead, lead_of
from ..movegen.moves cimport Captures, every_capture, near_entry, pick_next
from ..movegen.worker cimport CachedCaptures, HashEntry, Play, Worker, hash_play, push_play, reserve_plays
from .last_round cimport (
    LEFTOVERS_SHIFT, SLOTS, UNBOUNDED, Holding, Outlook, Past, Slots, Solver, Turn, after_capture, capture_gain,
    first_side_cards, holding_at, index_round, outlook_of, past_of, turn_at, with_twins,
)
from .ordering cimport EAGER_POINT, SLOT_BITS, capture_order, lay_order, next_lay, set_eagerness
from .transpositions cimport LAST_CARDS, NO_HINT, key_of, open_tables, place_of, recall, remember

cdef enum:
    QUICK_TABLE = 9  # so few cards have at most 511 captures, which the cache can hold
    MOST_ORDERED = 256  # moves of one position; `pick_next` looks no further
    VISIT_BITS = 10
    SHARED_CARDS = 14  # with no more cards left, a move is proven too soon for threads to take turns at it
    HINTED = 1 << 20  # orders that come before and after every other
    PUT_OFF = -HINTED

cdef struct Found:
    int value
    int hint  # the move that cut off: the slot of a capture, or SLOTS more than that of a lay


cdef inline int last_card(Solver* solver, Counts table, Past past, int beta) noexcept nogil:
    """The dealer's last card. Any capture brings the leftovers too, so only clearing the table is worth more."""
    cdef const RuleSet* rules = solver.rules
    cdef int slot = lowest_bit(past), rank = solver.rank[slot], cards = first_side_cards(past)
    if not past >> LEFTOVERS_SHIFT and not near_entry(solver.worker, rank, table).count:
        return -2 * points_of(rules, table + solver.card[slot]) - solver.majority[cards + size_of(table) + 1]
    cdef int value = -solver.majority[cards]
    if value >= beta:
        return value
    if value + solver.last_bonus < beta:
        return value + solver.last_bonus
    if unlikely(may_clear(rules, rank, table)) and is_capture(rules, rank, table, table):
        value += clearing_bonus_for(rules, rank, table)
    return value


cdef inline int last_two_cards(Solver* solver, Counts table, Past past, int beta) noexcept nogil:
    cdef int at, gain, best = -UNBOUNDED, slot = lowest_bit(past)
    cdef Captures captures = every_capture(solver.worker, solver.rank[slot], table)
    cdef Counts taken
    past &= past - 1
    for at in range(captures.count):
        taken = with_specials(captures.items[at], table)
        gain = capture_gain(solver, 0, slot, taken, table)
        gain -= last_card(solver, table - taken, after_capture(solver, past, 0, taken), gain + 1 - beta)
        if gain >= beta:
            return gain
        best = max(best, gain)
    if solver.rules.must_capture and captures.count:
        return best
    return max(best, -last_card(solver, table + solver.card[slot], past, 1 - beta))


cdef inline int probe_next(Solver* solver, const Turn* turn, Counts table, Past past, int beta) noexcept nogil:
    if turn.cards_left > 3:
        return probe(solver, turn + 1, table, past, beta)
    solver.worker.budget.nodes += 1
    return last_two_cards(solver, table, past, beta)


cdef inline int probe_lay(Solver* solver, const Turn* turn, Counts table, Past past, int slot, int beta) noexcept nogil:
    return -probe_next(solver, turn, table + solver.card[slot], past ^ (1 << slot), 1 - beta)


cdef inline int probe_capture(
    Solver* solver, const Turn* turn, Counts table, Past past, int slot, Counts taken, int beta
) noexcept nogil:
    cdef int gain = capture_gain(solver, turn.side, slot, taken, table)
    past = after_capture(solver, past ^ (1 << slot), turn.side, taken)
    return gain - probe_next(solver, turn, table - taken, past, gain + 1 - beta)


cdef inline Found try_quickly(
    Solver* solver, const Turn* turn, Counts table, Past past, int beta, int hint
) noexcept nogil:
    """Lists no moves: a hinted lay, the captures of the likeliest card, the other captures, and the lays."""
    cdef Worker* worker = solver.worker
    cdef const Holding* hand = holding_at(turn, past)
    cdef Slots lays = hand.playable, slots = hand.capturers, capturing = 0
    cdef int slot, at, value, count, best = -UNBOUNDED, top = 0
    cdef const CachedCaptures* entry
    cdef Counts taken
    if SLOTS <= hint < NO_HINT:
        lays ^= 1 << (hint - SLOTS)
        best = probe_lay(solver, turn, table, past, hint - SLOTS, beta)
        if best >= beta:
            return Found(best, hint)

    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        entry = near_entry(worker, solver.rank[slot], table)
        capturing |= (entry.count > 0) << slot
        top = max(top, (entry.points * EAGER_POINT + solver.eagerness[slot]) * (entry.count > 0))
    if unlikely(solver.rules.must_capture):
        lays &= ~with_twins(solver, capturing)
    slot, at = hint if hint < SLOTS else top & ((1 << SLOT_BITS) - 1), 0
    while capturing:
        entry = near_entry(worker, solver.rank[slot], table)  # again each time, since a probe may have displaced it
        count, taken = entry.count, with_specials(worker.near_pool[entry.start + at], table)
        if unlikely(count <= at):
            break  # the budget has stopped the listing
        value = probe_capture(solver, turn, table, past, slot, taken, beta)
        if value >= beta:
            return Found(value, slot)
        best, at = max(best, value), at + 1
        if at == count:
            capturing ^= 1 << slot
            slot, at = lowest_bit(capturing | (1 << SLOTS)), 0

    count = turn.most_lays - (SLOTS <= hint < NO_HINT)
    while lays and count:
        count -= 1
        slot = next_lay(solver, turn, past, lays)
        lays ^= 1 << slot
        value = probe_lay(solver, turn, table, past, slot, beta)
        if value >= beta:
            return Found(value, SLOTS + slot)
        best = max(best, value)
    return Found(best, NO_HINT)


cdef inline void push_in_order(Solver* solver, const Turn* turn, Counts table, Past past, int hint) noexcept nogil:
    """Pushes every move, with slots in place of kinds."""
    cdef Worker* worker = solver.worker
    cdef const Holding* hand = holding_at(turn, past)
    cdef Slots slots = hand.playable
    cdef int slot, at, first = worker.play_count
    cdef Captures captures
    cdef Play* play
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        captures = every_capture(worker, solver.rank[slot], table)
        if not reserve_plays(worker, captures.count + 1):
            return
        if hand.capturers & (1 << slot):
            for at in range(captures.count):
                push_play(worker, slot, with_specials(captures.items[at], table), HINTED * (hint == slot))
        if not (solver.rules.must_capture and captures.count):
            push_play(worker, slot, 0, HINTED * (hint == SLOTS + slot))
    for at in range(first, min(worker.play_count, first + MOST_ORDERED)):
        play = &worker.plays[at]
        if play.taken:
            play.order += capture_order(solver, turn, table, past, play.kind, play.taken)
        else:
            play.order += lay_order(solver, turn, table, past, play.kind)


cdef inline HashEntry known_now(const Solver* solver, const Turn* turn, Counts table, Past past) noexcept nogil:
    cdef Outlook outlook = outlook_of(solver, turn, table, past)
    cdef HashEntry known = key_of(solver, turn, table, past, &outlook)
    recall(turn, place_of(turn, &known), &known)
    return known


cdef inline Found try_in_order(
    Solver* solver, const Turn* turn, Counts table, Past past, int beta, int hint
) noexcept nogil:
    cdef Worker* worker = solver.worker
    cdef int first = worker.play_count, at = first, best = -UNBOUNDED
    cdef int64_t* visitors = NULL
    cdef Play play
    cdef HashEntry known
    push_in_order(solver, turn, table, past, hint)
    while at < worker.play_count and best < beta and not worker.budget.stop:
        play = pick_next(&worker.plays[at], worker.play_count - at)
        if turn.visits and turn.cards_left > SHARED_CARDS:
            known = known_now(solver, turn, table, past)
            if not known.lower < beta <= known.upper:  # another thread has settled it
                best, hint = known.lower if known.lower >= beta else known.upper, known.best
                break
            visitors = &turn.visits[hash_play(table + past * GOLDEN, play) >> (64 - VISIT_BITS)]
            if at > first and play.order != PUT_OFF and shared_read(visitors):
                worker.plays[at].order = PUT_OFF
                continue
            fetch_add(visitors, 1)
        if play.taken:
            best, hint = max(best, probe_capture(solver, turn, table, past, play.kind, play.taken, beta)), play.kind
        else:
            best, hint = max(best, probe_lay(solver, turn, table, past, play.kind, beta)), SLOTS + play.kind
        if visitors:
            fetch_add(visitors, -1)
        at += 1
    worker.play_count = first
    return Found(best, hint if best >= beta else NO_HINT)


cdef inline int probe(Solver* solver, const Turn* turn, Counts table, Past past, int beta) noexcept nogil:
    """Three or more cards are left."""
    if spend(&solver.worker.budget, 1):
        return 0
    cdef Outlook outlook = outlook_of(solver, turn, table, past)
    if outlook.upper < beta:
        return outlook.upper
    if outlook.lower >= beta:
        return outlook.lower

    cdef HashEntry known = key_of(solver, turn, table, past, &outlook)
    cdef HashEntry* place = place_of(turn, &known)
    recall(turn, place, &known)
    if known.lower >= beta:
        return known.lower
    if known.upper < beta:
        return known.upper

    cdef Found found
    if unlikely(size_of(table) > turn.quick_table):
        found = try_in_order(solver, turn, table, past, beta, known.best)
    else:
        found = try_quickly(solver, turn, table, past, beta, known.best)
    if found.value >= beta:
        known.lower = found.value
    else:
        known.upper = found.value
    known.best = found.hint
    if not unlikely(solver.worker.budget.stop):
        remember(turn, place, &known)
    return found.value


cdef inline bint open_solver(Solver* solver, Worker* worker, const State* state, int most_hash_bits) noexcept nogil:
    """Prepares for `state` and all that can follow it."""
    cdef int ply
    index_round(solver, worker, state)
    set_eagerness(solver)
    for ply in range(state.ply, PLIES):
        turn_at(solver, ply).quick_table = -1 if worker.rules.players == 4 and ply < PLIES - LAST_CARDS else QUICK_TABLE
        turn_at(solver, ply).most_lays = HAND_CARDS
    return open_tables(solver, state, most_hash_bits)


cdef inline void narrow_solver(Solver* solver, const State* state) noexcept nogil:
    """After the reply only the likeliest lays are tried, which mostly gives the same move in half the time."""
    cdef int ply
    for ply in range(state.ply + 2, PLIES):
        turn_at(solver, ply).most_lays = NARROW_LAYS


cdef inline int bound_after(Solver* solver, const State* state, Play play, int goal) noexcept nogil:
    """The mover's final lead after `play`: a lower bound if it is `goal` or more, and an upper bound otherwise."""
    cdef const RuleSet* rules = solver.rules
    cdef State after = state[0]
    cdef int side = rules.side_of[rules.seat_at[state.ply]]  # the last card of three players comes here too
    advance(rules, &after, play.kind, play.taken)
    if spend(&solver.worker.budget, 1) or after.ply == PLIES:
        return final_lead(rules, &after, side)
    cdef int in_play = points_of(rules, after.table + after.hands[0] + after.hands[1] + after.hands[2] + after.hands[3])
    cdef int lead = lead_of(rules, &after.score, side) + (in_play if side else -in_play)
    if after.ply == PLIES - 1:
        return lead - last_card(solver, after.table, past_of(solver, &after), lead + 1 - goal)
    return lead - probe_next(solver, turn_at(solver, state.ply), after.table, past_of(solver, &after), lead + 1 - goal)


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
