# The exact solver's search. `open_deal` says what its values count.
#
# `probe` is fail-soft alpha-beta with a null window: a result of `beta` or more is a lower bound, and any other is an
# upper bound.
#
# Threads all search the same tree, and one puts off a move that another is inside (ABDADA).
from libc.stdint cimport int64_t

from ..base.budget cimport spend
from ..base.counts cimport Counts, size_of, with_specials
from ..base.platform cimport fetch_add, lowest_bit, prefetch, shared_read, unlikely
from ..base.rng cimport GOLDEN
from ..base.tally cimport count_cutoff
from ..game.legality cimport clearing_bonus_for, is_capture, may_clear
from ..game.ruleset cimport PLIES, RuleSet, points_of
from ..movegen.moves cimport Captures, every_capture, near_entry, pick_next
from ..movegen.worker cimport CachedCaptures, Play, SolverEntry, Worker, hash_play, push_play, reserve_plays
from .open_deal cimport (
    ANY_COUNT, LEFTOVERS_SHIFT, SLOTS, UNBOUNDED, Bound, Holding, Majority, Past, Slots, Solver, Step, Turn,
    after_capture, after_lay, after_move, first_side_cards, holding_at, with_twins,
)
from .ordering cimport EAGER_POINT, SLOT_BITS, careful_order, next_lay, rough_order
from .outlook cimport Outlook, foresees, outlook_of
from .sums cimport Sums, sums_of
from .transpositions cimport (
    LAST_CARDS, NO_HINT, add_bound, movers_count, new_entry, place_of, recall, remember, settles,
)

cdef enum:
    MOST_ORDERED = 256  # moves of one position; `pick_next` looks no further
    VISIT_BITS = 10
    SHARED_CARDS = 14  # with no more cards left, a move is proven too soon for threads to take turns at it
    HINTED = 1 << 20  # orders that come before and after every other
    PUT_OFF = -HINTED

cdef struct Found:
    Bound bound
    int hint  # the move that cut off: the slot of a capture, or SLOTS more than that of a lay


cdef inline Bound both(Bound first, Bound second) noexcept nogil:
    """The upper bound on the better of two moves."""
    return Bound(max(first.value, second.value), min(first.slack, second.slack))


cdef inline Bound before(Step step, Bound after) noexcept nogil:
    return Bound(step.gain - after.value, after.slack)


cdef inline Bound at_end(int value, Majority majority, int beta) noexcept nogil:
    """The dealer's exact value, as a bound."""
    return Bound(value, majority.slack_up if value >= beta else majority.slack_down)


cdef inline Bound __fastcall last_card(Solver* solver, Counts table, Past past, int beta) noexcept nogil:
    """The dealer's last card. Any capture brings the leftovers too, so only clearing the table is worth more."""
    cdef const RuleSet* rules = solver.rules
    cdef const Turn* turn = &solver.turns[PLIES - 1]
    cdef int slot = lowest_bit(past), rank = turn.round.rank[slot], cards = first_side_cards(past)
    cdef Majority majority = solver.majority[cards]
    if not past >> LEFTOVERS_SHIFT and not near_entry(solver.worker, rank, table).count:
        majority = solver.majority[cards + size_of(table) + 1]
        return at_end(-2 * points_of(rules, table + turn.round.card[slot]) - majority.value, majority, beta)
    cdef int value = -majority.value
    if value >= beta:
        return Bound(value, majority.slack_up)
    if value + solver.last_bonus < beta:
        return Bound(value + solver.last_bonus, majority.slack_down)
    if unlikely(may_clear(rules, rank, table)) and is_capture(rules, rank, table, table):
        value += clearing_bonus_for(rules, rank, table)
    return at_end(value, majority, beta)


cdef inline Bound last_two_cards(Solver* solver, Counts table, Past past, int beta) noexcept nogil:
    cdef const Turn* turn = &solver.turns[PLIES - 2]
    cdef int at, slot = lowest_bit(past)
    cdef Captures captures = every_capture(solver.worker, turn.round.rank[slot], table)
    cdef Bound bound, best = Bound(-UNBOUNDED, ANY_COUNT)
    cdef Step step
    solver.worker.budget.nodes += 1
    solver.worker.tally.nodes_at[PLIES - 2] += 1
    for at in range(captures.count):
        step = after_capture(solver.rules, turn, table, past, slot, with_specials(captures.items[at], table))
        bound = before(step, last_card(solver, step.table, step.past, step.gain + 1 - beta))
        if bound.value >= beta:
            return bound
        best = both(best, bound)
    if solver.rules.must_capture and captures.count:
        return best
    step = after_lay(turn, table, past, slot)
    bound = before(step, last_card(solver, step.table, step.past, 1 - beta))
    return bound if bound.value >= beta else both(best, bound)


cdef inline Bound try_step(Solver* solver, const Turn* turn, Step step, int beta) noexcept nogil:
    if turn.ply < PLIES - 3:
        return before(step, probe(solver, turn + 1, step.table, step.past, step.gain + 1 - beta))
    return before(step, last_two_cards(solver, step.table, step.past, step.gain + 1 - beta))


cdef inline Found cut_off(Solver* solver, Bound bound, int hint, Bound so_far) noexcept nogil:
    count_cutoff(&solver.worker.tally, so_far.value == -UNBOUNDED)
    return Found(bound, hint)


cdef inline Found try_quickly(
    Solver* solver, const Turn* turn, Counts table, Past past, int beta, int hint
) noexcept nogil:
    """Lists no moves: a hinted lay, the captures of the likeliest card, the other captures, and the lays."""
    cdef Worker* worker = solver.worker
    cdef const Holding* hand = holding_at(turn, past)
    cdef Slots lays = hand.playable, slots = hand.capturers, capturing = 0
    cdef int slot, at, count, top = 0
    cdef Bound bound, best = Bound(-UNBOUNDED, ANY_COUNT)
    cdef const CachedCaptures* entry
    cdef Counts taken
    if SLOTS <= hint < NO_HINT:
        lays ^= 1 << (hint - SLOTS)
        bound = try_step(solver, turn, after_lay(turn, table, past, hint - SLOTS), beta)
        if bound.value >= beta:
            return cut_off(solver, bound, hint, best)
        best = bound

    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        entry = near_entry(worker, turn.round.rank[slot], table)
        capturing |= (entry.count > 0) << slot
        top = max(top, (entry.points * EAGER_POINT + turn.round.eagerness[slot]) * (entry.count > 0))
    if unlikely(solver.rules.must_capture):
        lays &= ~with_twins(turn, capturing)
    slot, at = hint if hint < SLOTS else top & ((1 << SLOT_BITS) - 1), 0
    while capturing:
        entry = near_entry(worker, turn.round.rank[slot], table)  # again each time: a probe may have displaced it
        count, taken = entry.count, with_specials(worker.near_pool[entry.start + at], table)
        if unlikely(count <= at):
            break  # the budget has stopped the listing
        bound = try_step(solver, turn, after_capture(solver.rules, turn, table, past, slot, taken), beta)
        if bound.value >= beta:
            return cut_off(solver, bound, slot, best)
        best, at = both(best, bound), at + 1
        if at == count:
            capturing ^= 1 << slot
            slot, at = lowest_bit(capturing | (1 << SLOTS)), 0

    count = turn.most_lays - (SLOTS <= hint < NO_HINT)
    while lays and count:
        count -= 1
        slot = next_lay(turn, past, lays)
        lays ^= 1 << slot
        bound = try_step(solver, turn, after_lay(turn, table, past, slot), beta)
        if bound.value >= beta:
            return cut_off(solver, bound, SLOTS + slot, best)
        best = both(best, bound)
    return Found(best, hint)


cdef inline int hint_for(Play play) noexcept nogil:
    return play.kind if play.taken else SLOTS + play.kind


cdef inline void push_moves(Solver* solver, const Turn* turn, Counts table, Past past, int hint) noexcept nogil:
    """Pushes every move, with slots in place of kinds."""
    cdef Worker* worker = solver.worker
    cdef const Holding* hand = holding_at(turn, past)
    cdef Slots slots = hand.playable
    cdef int slot, at
    cdef Captures captures
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        captures = every_capture(worker, turn.round.rank[slot], table)
        if not reserve_plays(worker, captures.count + 1):
            return
        if hand.capturers & (1 << slot):
            for at in range(captures.count):
                push_play(worker, slot, with_specials(captures.items[at], table), HINTED * (hint == slot))
        if not (solver.rules.must_capture and captures.count):
            push_play(worker, slot, 0, HINTED * (hint == SLOTS + slot))


cdef inline bint __fastcall is_known(
    const Solver* solver, const Turn* turn, Counts table, Past past, int beta, SolverEntry* entry, Bound* bound
) noexcept nogil:
    """Whether the outlook or the table settles the position. If not, `entry` is what there is on it."""
    cdef Outlook outlook = outlook_of(solver.rules, turn, past)
    if foresees(solver, turn, table, past, outlook, beta, bound):
        return True
    entry[0] = new_entry(solver, turn, table, past, outlook)
    return recall(solver, turn, entry) and settles(solver, entry, movers_count(turn, past), beta, bound)


cdef inline Found sift_moves(
    Solver* solver, const Turn* turn, Counts table, Past past, int beta, int first
) noexcept nogil:
    """Looks up where each move leads before any is searched. One may cut off, and those that fail are dropped."""
    cdef Worker* worker = solver.worker
    cdef int at, end = min(worker.play_count, first + MOST_ORDERED)
    cdef Bound bound, best = Bound(-UNBOUNDED, ANY_COUNT)
    cdef SolverEntry entry
    cdef Step step
    if turn[1].buckets:
        for at in range(first, end):
            step = after_move(solver.rules, turn, table, past, worker.plays[at].kind, worker.plays[at].taken)
            entry = new_entry(solver, turn + 1, step.table, step.past, outlook_of(solver.rules, turn + 1, step.past))
            prefetch(&turn[1].buckets[place_of(turn + 1, &entry)])
    for at in range(end - 1, first - 1, -1):
        step = after_move(solver.rules, turn, table, past, worker.plays[at].kind, worker.plays[at].taken)
        if is_known(solver, turn + 1, step.table, step.past, step.gain + 1 - beta, &entry, &bound):
            bound = before(step, bound)
            if bound.value >= beta:
                return Found(bound, hint_for(worker.plays[at]))
            best = both(best, bound)
            worker.play_count -= 1
            worker.plays[at] = worker.plays[worker.play_count]
    return Found(best, NO_HINT)


cdef inline void order_moves(Solver* solver, const Turn* turn, Counts table, Past past, int first) noexcept nogil:
    """Where every move is likely to be searched, a rough order will do."""
    cdef Worker* worker = solver.worker
    cdef bint careful = solver.expects_cutoff[turn.ply]
    cdef Sums sums = sums_of(solver.rules, table) if careful else 0
    cdef Play* play
    cdef int at
    for at in range(first, min(worker.play_count, first + MOST_ORDERED)):
        play = &worker.plays[at]
        if careful:
            play.order += careful_order(solver.rules, turn, table, past, sums, play.kind, play.taken)
        else:
            play.order += rough_order(solver.rules, turn, past, play.kind, play.taken)


cdef inline Found try_in_order(
    Solver* solver, const Turn* turn, Counts table, Past past, int beta, int hint
) noexcept nogil:
    cdef Worker* worker = solver.worker
    cdef int first = worker.play_count, at = first
    cdef int64_t* visitors = NULL
    cdef Found found = Found(Bound(-UNBOUNDED, ANY_COUNT), NO_HINT)
    cdef Play play
    cdef Bound bound
    cdef SolverEntry entry
    push_moves(solver, turn, table, past, hint)
    if turn.ply < PLIES - LAST_CARDS:
        found = sift_moves(solver, turn, table, past, beta, first)
    if found.bound.value < beta and worker.play_count > first + 1:
        order_moves(solver, turn, table, past, first)
    while at < worker.play_count and found.bound.value < beta and not worker.budget.stop:
        play = pick_next(&worker.plays[at], worker.play_count - at)
        if turn.visits and turn.ply < PLIES - SHARED_CARDS:
            if is_known(solver, turn, table, past, beta, &entry, &bound):  # another thread has settled it
                found = Found(bound, entry.hint)
                break
            visitors = &turn.visits[hash_play(table + (past + turn.ply) * GOLDEN, play) >> (64 - VISIT_BITS)]
            if at > first and play.order != PUT_OFF and shared_read(visitors):
                worker.plays[at].order = PUT_OFF
                continue
            fetch_add(visitors, 1)
        solver.expects_cutoff[turn.ply + 1] = at > first or not solver.expects_cutoff[turn.ply]
        bound = try_step(solver, turn, after_move(solver.rules, turn, table, past, play.kind, play.taken), beta)
        if visitors:
            fetch_add(visitors, -1)
        if bound.value >= beta:
            count_cutoff(&worker.tally, at == first)
            found = Found(bound, hint_for(play))
        else:
            found.bound = both(found.bound, bound)
        at += 1
    worker.play_count = first
    return found if found.bound.value >= beta else Found(found.bound, hint)


cdef inline Bound probe(Solver* solver, const Turn* turn, Counts table, Past past, int beta) noexcept nogil:
    """Three or more cards are left."""
    cdef Worker* worker = solver.worker
    cdef SolverEntry entry
    cdef Found found
    worker.tally.nodes_at[turn.ply] += 1
    if spend(&worker.budget, 1):
        return Bound(0, 0)
    if is_known(solver, turn, table, past, beta, &entry, &found.bound):
        return found.bound

    cdef int64_t nodes_before = worker.budget.nodes
    if unlikely(size_of(table) > turn.quick_table):
        found = try_in_order(solver, turn, table, past, beta, entry.hint)
    else:
        found = try_quickly(solver, turn, table, past, beta, entry.hint)
    add_bound(&entry, movers_count(turn, past), beta, found.bound)
    entry.hint = found.hint
    if not unlikely(worker.budget.stop):
        remember(solver, turn, &entry, worker.budget.nodes - nodes_before)
    return found.bound
