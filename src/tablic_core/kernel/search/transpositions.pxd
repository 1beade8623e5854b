# The exact solver's transposition tables.
#
# A key is the whole position but the card count, not a digest of it. An entry's bounds say for which counts they hold.
# The last cards have a small table, which stays in the processor's cache. The large one, for the turns before them,
# keeps what took the most work, and is the one that the threads of a solve share.
from libc.stdint cimport int64_t, uint32_t, uint64_t

from ..base.counts cimport Counts, size_of
from ..base.platform cimport highest_bit, prefetch_all, try_lock, unlikely, unlock
from ..base.rng cimport GOLDEN
from ..game.ruleset cimport PLIES
from ..game.state cimport State
from ..movegen.worker cimport SMALL_TABLE_BITS, Bucket, SolverEntry, forget_positions, reserve_buckets
from .open_deal cimport ANY_COUNT, CARDS_SHIFT, UNBOUNDED, Bound, Past, Solver, Turn, first_side_cards
from .outlook cimport Outlook

cdef enum:
    NO_HINT = 0xFF
    LAST_CARDS = 8
    LAST_CARDS_BITS = 11  # beside a large table, whose traffic would push more out of the processor's cache
    LARGE_SHARE_BITS = 4  # most positions are of the last cards, and a bucket holds two
    BLOCKED_SHIFT = 31  # set in a key's detail where a card that nobody can reach was left out of the table


cdef inline SolverEntry new_entry(
    const Solver* solver, const Turn* turn, Counts table, Past past, Outlook outlook
) noexcept nogil:
    """Its key leaves out what cannot change the take any more."""
    cdef uint32_t detail = past & ~(63 << CARDS_SHIFT) | turn.round_mark
    cdef Counts reach = outlook.first_reach | outlook.second_reach
    if solver.rules.leftovers_to_dealer:
        detail |= <uint32_t>((table & ~reach) != 0) << BLOCKED_SHIFT
        table &= reach
    return SolverEntry(table, detail, turn.generation, NO_HINT, 0, -UNBOUNDED, UNBOUNDED, 0, 0)


cdef inline uint64_t place_of(const Turn* turn, const SolverEntry* entry) noexcept nogil:
    return ((entry.table + entry.detail * GOLDEN) * GOLDEN) >> turn.hash_shift


cdef inline bint same_position(const SolverEntry* first, const SolverEntry* second) noexcept nogil:
    return (first.table == second.table) & (first.detail == second.detail) & (first.generation == second.generation)


cdef inline bint __fastcall recall(const Solver* solver, const Turn* turn, SolverEntry* entry) noexcept nogil:
    """Fills in `entry` if the table has its position. A bucket that another thread is at counts as empty."""
    cdef const SolverEntry* stored
    cdef Bucket* bucket = NULL
    solver.worker.tally.probes += 1
    if turn.buckets:
        bucket = &turn.buckets[place_of(turn, entry)]
        if unlikely(turn.visits != NULL) and not try_lock(&bucket.lock):
            return False
        stored = &bucket.dearest if same_position(&bucket.dearest, entry) else &bucket.newest
    else:
        stored = &solver.worker.small_table[place_of(turn, entry)]
    cdef bint found = same_position(stored, entry)
    if found:
        entry[0] = stored[0]
    if bucket and unlikely(turn.visits != NULL):
        unlock(&bucket.lock)
    return found


cdef inline void remember(const Solver* solver, const Turn* turn, SolverEntry* entry, int64_t nodes) noexcept nogil:
    if not turn.buckets:
        solver.worker.small_table[place_of(turn, entry)] = entry[0]
        return
    cdef Bucket* bucket = &turn.buckets[place_of(turn, entry)]
    if unlikely(turn.visits != NULL) and not try_lock(&bucket.lock):
        return
    entry.work = max(entry.work, highest_bit(nodes + 1))
    if bucket.dearest.generation != entry.generation or same_position(&bucket.dearest, entry):
        bucket.dearest = entry[0]
    elif entry.work >= bucket.dearest.work:
        bucket.newest = bucket.dearest
        bucket.dearest = entry[0]
    else:
        bucket.newest = entry[0]
    if unlikely(turn.visits != NULL):
        unlock(&bucket.lock)


cdef inline int movers_count(const Turn* turn, Past past) noexcept nogil:
    """Side 0's cards, with the sign that makes more of them better for the mover."""
    return -first_side_cards(past) if turn.side else first_side_cards(past)


cdef inline bint __fastcall settles(
    const Solver* solver, const SolverEntry* entry, int count, int beta, Bound* bound
) noexcept nogil:
    """Outside its range of counts a bound still holds, but for the points that most cards can swing."""
    cdef int swing = 2 * solver.rules.most_cards
    cdef int lower = entry.lower - swing * (count < entry.lower_from)
    cdef int upper = entry.upper + swing * (count > entry.upper_until)
    if lower >= beta:
        bound[0] = Bound(lower, count - entry.lower_from if count >= entry.lower_from else ANY_COUNT)
    elif upper < beta:
        bound[0] = Bound(upper, entry.upper_until - count if count <= entry.upper_until else ANY_COUNT)
    else:
        return False
    solver.worker.tally.hits += 1
    return True


cdef inline void add_bound(SolverEntry* entry, int count, int beta, Bound bound) noexcept nogil:
    if bound.value >= beta:
        entry.lower, entry.lower_from = bound.value, count - min(bound.slack, ANY_COUNT)
    else:
        entry.upper, entry.upper_until = bound.value, count + min(bound.slack, ANY_COUNT)


cdef inline int bits_needed(const Solver* solver, const State* state) noexcept nogil:
    """Of the entries that a solve fills. A table that is no larger stays in the processor's cache."""
    cdef int cards = PLIES - state.ply, for_table = size_of(state.table) // 4
    if cards <= 12:
        return max(cards - 2 + for_table, 6)
    return (cards - 3 if solver.rules.players == 4 else min(8 + cards // 3, 22)) + for_table


cdef inline bint open_tables(Solver* solver, const State* state, int most_bits) noexcept nogil:
    """The large table takes at most 2**most_bits buckets. With 0, the small one serves every turn."""
    cdef int ply, bits = bits_needed(solver, state)
    cdef int large_bits = min(bits - LARGE_SHARE_BITS, most_bits) if bits > SMALL_TABLE_BITS else 0
    cdef Turn* turn
    forget_positions(solver.worker)
    if large_bits and not reserve_buckets(solver.worker, large_bits):
        large_bits = 0
    if bits < SMALL_TABLE_BITS:
        prefetch_all(solver.worker.small_table, sizeof(SolverEntry) << bits)
    for ply in range(state.ply, PLIES):
        turn = &solver.turns[ply]
        turn.buckets, turn.visits, turn.generation = NULL, NULL, solver.worker.generation
        turn.hash_shift = 64 - (LAST_CARDS_BITS if large_bits else min(bits, SMALL_TABLE_BITS))
        if large_bits and ply < PLIES - LAST_CARDS:
            turn.buckets, turn.hash_shift = solver.worker.large_table, 64 - large_bits
    return not solver.worker.budget.stop


cdef inline void share_table(Solver* solver, Solver* owner, const State* state, int64_t* visits) noexcept nogil:
    """Has `solver` use the large table of `owner`, which may be itself."""
    cdef int ply
    cdef Turn* turn
    cdef const Turn* source
    for ply in range(PLIES - LAST_CARDS, PLIES):
        solver.turns[ply].hash_shift = owner.turns[ply].hash_shift
    for ply in range(state.ply, PLIES - LAST_CARDS):
        turn, source = &solver.turns[ply], &owner.turns[ply]
        turn.buckets, turn.hash_shift, turn.generation = source.buckets, source.hash_shift, source.generation
        turn.visits = visits
