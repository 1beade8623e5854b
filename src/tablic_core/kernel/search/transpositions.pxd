# The exact solver's transposition tables.
#
# A key is the whole position, not a digest of it, so two positions share an entry only if they have the same value.
# The last cards have a small table of their own, which stays in the processor's cache. The large one, for the turns
# before them, is the one that the threads of a solve share.
from libc.stdint cimport int64_t

from ..base.counts cimport Counts, size_of
from ..base.platform cimport prefetch_all, try_lock, unlikely, unlock
from ..base.rng cimport GOLDEN
from ..game.ruleset cimport PLIES
from ..game.state cimport State
from ..movegen.worker cimport SMALL_HASH_BITS, HashEntry, forget_positions, reserve_hash
from .last_round cimport CARDS_SHIFT, Outlook, Past, Solver, Turn, first_side_cards, turn_at

cdef enum:
    NO_HINT = 0xFF
    LAST_CARDS = 8
    LAST_CARDS_BITS = 14
    BLOCKED_SHIFT = 31  # set in a key's detail where a card that nobody can reach was left out of the table


cdef inline HashEntry key_of(
    const Solver* solver, const Turn* turn, Counts table, Past past, const Outlook* outlook
) noexcept nogil:
    """A new entry. It leaves out what cannot change the take any more."""
    cdef int cards = first_side_cards(past)
    if outlook.count_settled:
        past -= (cards - (0 if cards < 26 else min(cards, 27))) << CARDS_SHIFT
    if solver.rules.leftovers_to_dealer:
        past |= <Past>((table & ~outlook.reach) != 0) << BLOCKED_SHIFT
        table &= outlook.reach
    return HashEntry(table, past, turn.generation, NO_HINT, 0, outlook.lower, outlook.upper)


cdef inline HashEntry* place_of(const Turn* turn, const HashEntry* known) noexcept nogil:
    return &turn.hash[((known.key + known.detail * GOLDEN) * GOLDEN) >> turn.hash_shift]


cdef inline void recall(const Turn* turn, HashEntry* place, HashEntry* known) noexcept nogil:
    """Adds to `known` what the table has. An entry that another thread is at counts as missing."""
    if unlikely(turn.visits != NULL) and not try_lock(&place.lock):
        return
    if place.key == known.key and place.detail == known.detail and place.generation == known.generation:
        known.best, known.lower, known.upper = place.best, place.lower, place.upper
    if unlikely(turn.visits != NULL):
        unlock(&place.lock)


cdef inline void remember(const Turn* turn, HashEntry* place, const HashEntry* known) noexcept nogil:
    if not unlikely(turn.visits != NULL):
        place[0] = known[0]
    elif try_lock(&place.lock):
        place.key, place.detail, place.generation = known.key, known.detail, known.generation
        place.best, place.lower, place.upper = known.best, known.lower, known.upper
        unlock(&place.lock)


cdef inline bint open_tables(Solver* solver, const State* state, int most_bits) noexcept nogil:
    # A table no larger than the search needs stays in the processor's cache.
    cdef int at, cards = PLIES - state.ply
    cdef int bits = min(max(cards - 2 * (cards <= 12) + size_of(state.table) // 4, 6), most_bits)
    cdef Turn* turn
    if not reserve_hash(solver.worker, bits):
        return False
    forget_positions(solver.worker, bits)
    if bits <= SMALL_HASH_BITS:
        prefetch_all(solver.worker.hash, sizeof(HashEntry) << bits)
    for at in range(state.ply, PLIES):
        turn = turn_at(solver, at)
        turn.hash, turn.visits, turn.generation = solver.worker.hash, NULL, solver.worker.generation
        turn.hash_shift = 64 - min(bits, LAST_CARDS_BITS)
        if bits > LAST_CARDS_BITS and turn.cards_left > LAST_CARDS:
            turn.hash, turn.hash_shift = solver.worker.hash + (<int64_t>1 << (bits - 1)), 64 - (bits - 1)
    return True


cdef inline bint has_large_table(Solver* solver, const State* state) noexcept nogil:
    return turn_at(solver, state.ply).hash != solver.worker.hash


cdef inline void share_table(Solver* solver, Solver* owner, const State* state, int64_t* visits) noexcept nogil:
    """Has `solver` use the large table of `owner`, which may be itself."""
    cdef int ply
    cdef Turn* turn
    cdef const Turn* source
    for ply in range(state.ply, PLIES - LAST_CARDS):
        turn, source = turn_at(solver, ply), turn_at(owner, ply)
        turn.hash, turn.hash_shift, turn.generation = source.hash, source.hash_shift, source.generation
        turn.visits = visits
