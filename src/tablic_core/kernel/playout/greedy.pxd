# The greedy policy: most points, then most cards; with no capture, the lowest of the cheapest cards.
from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.string cimport memset

from ..base.counts cimport KIND_RANK, Counts, spread_kinds
from ..base.platform cimport prefetch
from ..game.legality cimport clearing_bonus_for
from ..game.ruleset cimport HAND_CARDS, MAX_SIDES, PLIES, RuleSet
from ..movegen.best_captures cimport POINT_WORTH, best_captures_on, best_slot, tables_after
from ..movegen.worker cimport BestCaptures, Play, Worker, new_play
from .playout cimport LANES, Playout, hand_in

cdef struct Pick:
    int worth
    int place  # in the hand
    int kind


cdef inline Pick greedy_pick(const BestCaptures* bests, const uint8_t* hand, int held) noexcept nogil:
    """All three are packed into the number that is compared, which spares looking them up afterwards."""
    cdef int at, best = 128 * bests.worth[hand[0]] + hand[0]
    for at in range(1, held):
        best = max(best, 128 * bests.worth[hand[at]] + 16 * at + hand[at])
    return Pick(best >> 7, (best >> 4) & 7, best & 15)


cdef inline Play greedy_play(Worker* worker, Counts hand, Counts table) noexcept nogil:
    cdef uint8_t kinds[HAND_CARDS]
    cdef const BestCaptures* bests = best_captures_on(worker, table, True)
    kinds[0] = 0  # compilers cannot see that the hand has a card
    cdef int kind = greedy_pick(bests, kinds, spread_kinds(hand, kinds)).kind
    return new_play(kind, table - tables_after(worker, bests)[kind] if bests.worth[kind] > 0 else 0)


cdef inline void play_greedily(Worker* worker, Playout* lanes, int count, int first_ply, Play* trace) noexcept nogil:
    """No branch depends on the cards. Each lane's next read is fetched while the other lanes move."""
    cdef const RuleSet* rules = worker.rules
    cdef int32_t won[MAX_SIDES][LANES]
    cdef int32_t worths[LANES]
    cdef int32_t last_capture[LANES]
    cdef Counts tables[LANES]
    cdef Counts fetched[LANES]
    cdef const Counts* next_tables[LANES]
    cdef int ply, lane, seat, side, held, safe, kind = 0, offset
    cdef uint64_t epoch = worker.epoch
    cdef const BestCaptures* bests
    cdef uint8_t* hand
    cdef Pick pick
    memset(won, 0, sizeof(won))
    for lane in range(count):
        tables[lane], last_capture[lane] = lanes[lane].table, lanes[lane].score.last_capture
    for ply in range(first_ply, PLIES):
        seat = rules.seat_at[ply]
        side, held = rules.side_of[seat], rules.held[ply][seat]
        offset, safe = hand_in(rules, lanes, ply, seat) - lanes.kinds, 0
        for lane in range(count):
            bests = best_slot(worker, tables[lane])
            if bests.key != (epoch | tables[lane]):
                # The new entry may displace one that an earlier lane has yet to read.
                while safe < lane:
                    fetched[safe], next_tables[safe] = next_tables[safe][0], &fetched[safe]
                    safe += 1
                bests = best_captures_on(worker, tables[lane], True)
            hand = lanes[lane].kinds + offset
            pick = greedy_pick(bests, hand, held)
            hand[pick.place] = hand[held - 1]
            kind, worths[lane] = pick.kind, max(pick.worth, 0)
            next_tables[lane] = &tables_after(worker, bests)[kind]
            prefetch(next_tables[lane])
            if ply == PLIES - 1 and not rules.last_card_bonus and next_tables[lane][0] == 0:
                worths[lane] -= POINT_WORTH * clearing_bonus_for(rules, KIND_RANK[kind], tables[lane])
        if trace:
            trace[ply] = new_play(kind, tables[0] - next_tables[0][0] if worths[0] else 0)
        for lane in range(count):
            tables[lane] = next_tables[lane][0]
            prefetch(best_slot(worker, tables[lane]))
        for lane in range(count):
            won[side][lane] += worths[lane]
            last_capture[lane] = side if worths[lane] else last_capture[lane]
    for lane in range(count):
        lanes[lane].table, lanes[lane].score.last_capture = tables[lane], last_capture[lane]
        for side in range(rules.sides):
            lanes[lane].score.points[side] += won[side][lane] // POINT_WORTH
            lanes[lane].score.cards[side] += won[side][lane] % POINT_WORTH
