# The random policy: an even draw among the distinct moves, without listing them.
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from ..base.counts cimport (
    FLAG_2C, FLAG_10D, KIND_COUNTS, KIND_RANK, KINDS, RANK_BITS, Counts, by_kind, count_of, first_nibble, is_part,
    occupied, with_specials,
)
from ..base.platform cimport count_bits, prefetch
from ..base.rng cimport GOLDEN, Rng, below, uniform
from ..game.legality cimport can_capture, is_capture, move_bonus
from ..game.ruleset cimport HAND_CARDS, MAX_SIDES, PLIES, RuleSet, takes_table
from ..game.state cimport credit
from ..movegen.captures cimport TOO_MANY
from ..movegen.moves cimport MAX_CACHED, captures_key, refill_captures
from ..movegen.worker cimport FAR_BITS, CachedCaptures, CaptureCache, Play, Worker, clear_captures, new_play
from .playout cimport LANES, Playout, hand_in

cdef enum:
    ILLEGAL = -1

cdef struct Draw:
    Counts taken
    int kind
    int place  # of the card in the hand, or ILLEGAL

cdef struct Lookup:
    uint64_t key
    CachedCaptures* entry

cdef struct Ticket:
    const Counts* taken  # none where a card has too many captures to list
    uint32_t number  # among the card's tickets; 0 is the lay
    int place  # of the card in the hand


cdef inline void make_room(CaptureCache* cache) noexcept nogil:
    """Tickets point into the pool, so it must not fill up, and be cleared, while they are out."""
    if cache.pool_used + (LANES + 1) * HAND_CARDS * MAX_CACHED > cache.pool_size:
        clear_captures(cache)


cdef inline uint64_t reachable_kinds(const RuleSet* rules, int rank, Counts table) noexcept nogil:
    return by_kind(table) & (rules.reach[rank] | ~RANK_BITS)


cdef inline Draw random_crowded_play(Worker* worker, Counts hand, Counts table, Rng* rng) noexcept nogil:
    """Draws evenly among all pairs of a card and a part of the table within its reach, until one is legal."""
    cdef const RuleSet* rules = worker.rules
    cdef uint8_t kinds[HAND_CARDS]
    cdef double parts[HAND_CARDS]
    cdef uint64_t counts
    cdef int at, kind, rank, count = 0
    cdef double pick, total = 0
    cdef Counts taken
    cdef uint64_t held = occupied(by_kind(hand))
    while held:
        kinds[count] = first_nibble(held)
        held &= held - 1
        counts = reachable_kinds(rules, KIND_RANK[kinds[count]], table)
        parts[count] = 1
        for kind in range(KINDS):
            parts[count] *= count_of(counts, kind) + 1
        if takes_table(rules, KIND_RANK[kinds[count]]):
            parts[count] = 2
        total += parts[count]
        count += 1
    while True:
        pick, at = uniform(rng) * total, 0
        while at < count - 1 and pick >= parts[at]:
            pick -= parts[at]
            at += 1
        rank, taken = KIND_RANK[kinds[at]], 0
        if takes_table(rules, rank):
            taken = table if below(rng, 2) else 0
        else:
            counts = reachable_kinds(rules, rank, table)
            for kind in range(KINDS):
                taken += KIND_COUNTS[kind] * below(rng, count_of(counts, kind) + 1)
        if taken and is_capture(rules, rank, taken, table):
            return Draw(taken, kinds[at], 0)
        if not taken and not (rules.must_capture and can_capture(rules, rank, table)):
            return Draw(0, kinds[at], 0)


cdef inline Counts optional_flags(Counts table) noexcept nogil:
    """The special cards that lie beside a plain twin. For any other, the ranks of a capture say whether it is taken."""
    return with_specials(by_kind(table) & RANK_BITS, table) & ~RANK_BITS


cdef inline void fetch_captures(
    Worker* worker, const uint8_t* hand, int held, Counts table, Lookup* lookups
) noexcept nogil:
    cdef uint64_t key
    cdef int at
    for at in range(held):
        key = captures_key(worker, KIND_RANK[hand[at]], table)
        lookups[at] = Lookup(key, &worker.far_entries[(key * GOLDEN) >> (64 - FAR_BITS)])
        prefetch(lookups[at].entry)


cdef inline Ticket draw_ticket(
    Worker* worker, const uint8_t* hand, int held, Counts table, const Lookup* lookups, Rng* rng
) noexcept nogil:
    """Each kind has a ticket for its lay, and each of its captures one for each way to flag the optional cards."""
    cdef uint32_t ends[HAND_CARDS]
    cdef uint32_t starts[HAND_CARDS]
    cdef uint32_t number, total = 0, seen = 0
    cdef int at, place = 0, counts = 0, shift = count_bits(optional_flags(table))
    cdef CachedCaptures* entry
    for at in range(held):
        entry = lookups[at].entry
        if entry.key != lookups[at].key:
            refill_captures(worker, &worker.far_captures, entry, lookups[at].key)
        total += (1 + (<uint32_t>entry.count << shift)) * ((~seen >> hand[at]) & 1)
        seen, counts = seen | (1 << hand[at]), counts | entry.count
        ends[at], starts[at] = total, entry.start
    if counts == TOO_MANY:
        return Ticket(NULL, 0, 0)
    number = below(rng, total)
    for at in range(held - 1):
        place += number >= ends[at]
    number = ends[place] - 1 - number
    # A lay reads the pool's first capture and ignores it, which is cheaper than a branch.
    return Ticket(&worker.far_pool[(starts[place] + ((number - 1) >> shift)) & -<uint32_t>(number != 0)], number, place)


cdef inline Draw redeem(
    Worker* worker, Ticket ticket, const uint8_t* hand, int held, Counts table, Rng* rng
) noexcept nogil:
    """The ticket's move, which may be ILLEGAL."""
    cdef Counts left_behind, taken = 0, optional = optional_flags(table)
    cdef int at, kind = hand[ticket.place]
    cdef Draw play
    if not ticket.taken:
        for at in range(held):
            taken += KIND_COUNTS[hand[at]]
        play = random_crowded_play(worker, taken, table, rng)
        while hand[play.place] != play.kind:
            play.place += 1
        return play
    taken = with_specials(ticket.taken[0], table) * (ticket.number != 0)
    if optional and taken:
        at = ticket.number - 1
        left_behind = optional & ((FLAG_2C * (at & 1)) | (FLAG_10D * ((at >> (count_bits(optional) - 1)) & 1)))
        if left_behind & ~taken or not is_part(taken - left_behind, table):
            return Draw(0, 0, ILLEGAL)
        taken -= left_behind
    if worker.rules.must_capture and not taken and can_capture(worker.rules, KIND_RANK[kind], table):
        return Draw(0, 0, ILLEGAL)
    return Draw(taken, kind, ticket.place)


cdef inline Draw random_play(Worker* worker, const uint8_t* hand, int held, Counts table, Rng* rng) noexcept nogil:
    """An even draw among the distinct moves."""
    cdef Lookup lookups[HAND_CARDS]
    cdef Ticket ticket
    cdef Draw play = Draw(0, 0, ILLEGAL)
    fetch_captures(worker, hand, held, table, lookups)
    while play.place == ILLEGAL:
        ticket = draw_ticket(worker, hand, held, table, lookups, rng)
        play = redeem(worker, ticket, hand, held, table, rng)
    return play


cdef inline void play_randomly(Worker* worker, Playout* lanes, int count, int first_ply, Play* trace) noexcept nogil:
    """Each step is taken in all lanes before the next, so that what it reads has had time to arrive."""
    cdef const RuleSet* rules = worker.rules
    cdef Lookup lookups[LANES][HAND_CARDS]
    cdef Ticket tickets[LANES]
    cdef Counts captured[LANES][MAX_SIDES]
    cdef int ply, lane, side, held, offset
    cdef Playout* playout
    cdef Counts table, capturing
    cdef uint8_t* hand
    cdef Draw play
    memset(captured, 0, sizeof(captured))
    for ply in range(first_ply, PLIES):
        side, held = rules.side_of[rules.seat_at[ply]], rules.held[ply][rules.seat_at[ply]]
        offset = hand_in(rules, lanes, ply, rules.seat_at[ply]) - lanes.kinds
        make_room(&worker.far_captures)
        for lane in range(count):
            fetch_captures(worker, lanes[lane].kinds + offset, held, lanes[lane].table, lookups[lane])
        for lane in range(count):
            playout = &lanes[lane]
            hand = playout.kinds + offset
            tickets[lane] = draw_ticket(worker, hand, held, playout.table, lookups[lane], &playout.rng)
            prefetch(tickets[lane].taken)
        for lane in range(count):
            playout = &lanes[lane]
            hand, table = playout.kinds + offset, playout.table
            if tickets[lane].taken != NULL and not (optional_flags(table) | rules.must_capture):
                play = Draw(
                    with_specials(tickets[lane].taken[0], table), hand[tickets[lane].place], tickets[lane].place
                )
                play.taken &= -<Counts>(tickets[lane].number != 0)
            else:
                play = redeem(worker, tickets[lane], hand, held, table, &playout.rng)
                if play.place == ILLEGAL:
                    play = random_play(worker, hand, held, table, &playout.rng)
            hand[play.place] = hand[held - 1]
            if trace:
                trace[ply] = new_play(play.kind, play.taken)
            if play.taken == table:
                playout.score.points[side] += move_bonus(rules, KIND_RANK[play.kind], table, table, ply)
            capturing = -<Counts>(play.taken != 0)
            captured[lane][side] += (play.taken + KIND_COUNTS[play.kind]) & capturing
            playout.score.last_capture += (side - playout.score.last_capture) & <int>capturing
            playout.table = table - play.taken + (KIND_COUNTS[play.kind] & ~capturing)
    for lane in range(count):
        for side in range(rules.sides):
            credit(rules, &lanes[lane].score, side, captured[lane][side])
