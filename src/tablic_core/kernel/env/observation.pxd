# One seat's view as a row of numbers. It is written from a SeatView, which holds no hidden card. encoding.py names the
# same layout for users.
from libc.stdint cimport int16_t, uint8_t, uint64_t

from ..base.counts cimport ALL_CARDS, KIND_COUNTS, KINDS, Counts, by_kind, to_counts
from ..base.platform cimport lowest_bit
from ..game.ruleset cimport MAX_SIDES, RuleSet
from ..game.state cimport Score
from ..game.view cimport SeatView
from .steps cimport NO_CARD, Actions, Draft

cdef struct Observation:
    int16_t hand[KINDS]
    int16_t table[KINDS]
    int16_t unseen[KINDS]
    int16_t known_stock[KINDS]
    int16_t known_dealer[KINDS]
    int16_t playing[KINDS]
    int16_t taking[KINDS]
    int16_t points[MAX_SIDES]  # the seat's own side first, like the next two
    int16_t captured[MAX_SIDES]
    int16_t last_capture[MAX_SIDES]
    int16_t seat
    int16_t ply


cdef inline int observation_size() noexcept nogil:
    return sizeof(Observation) // sizeof(int16_t)


cdef inline void count_kinds(Counts pile, int16_t* counts) noexcept nogil:
    """`counts` starts zeroed."""
    cdef uint64_t nibbles = by_kind(pile)
    cdef int kind
    if pile:
        for kind in range(KINDS):
            counts[kind] = nibbles & 15
            nibbles >>= 4


cdef inline void write_observation(
    const RuleSet* rules, const SeatView* seen, const Score* score, int seat, int ply, const Draft* draft,
    Observation* out,
) noexcept nogil:
    """`out` starts zeroed."""
    cdef int at, side = rules.side_of[seat]
    count_kinds(to_counts(seen.hand), out.hand)
    count_kinds(to_counts(seen.table), out.table)
    count_kinds(to_counts(ALL_CARDS & ~(seen.hand | seen.table | seen.played)), out.unseen)
    count_kinds(to_counts(seen.known_stock), out.known_stock)
    count_kinds(to_counts(seen.known[rules.players - 1]), out.known_dealer)
    count_kinds(0 if draft.kind == NO_CARD else KIND_COUNTS[draft.kind], out.playing)
    count_kinds(draft.taken, out.taking)
    for at in range(rules.sides):
        out.points[at], out.captured[at] = score.points[side], score.cards[side]
        out.last_capture[at] = score.last_capture == side
        side = side + 1 if side + 1 < rules.sides else 0
    out.seat, out.ply = seat, ply


cdef inline void write_mask(Actions allowed, uint8_t* mask) noexcept nogil:
    """`mask` starts zeroed."""
    while allowed:
        mask[lowest_bit(allowed)] = True
        allowed &= allowed - 1
