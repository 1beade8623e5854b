# The random policy: an even draw among the distinct moves, without listing them.
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from ..base.counts cimport (
    FLAG_10D, FLAG_2C, KIND_PILE, KIND_RANK, KINDS, RANK_BITS, Pile, by_kind, count_of, first_nibble, is_part, occupied,
    with_specials,
)
from ..base.platform cimport count_bits, prefetch
from ..base.rng cimport GOLDEN, Rng, below, uniform
from ..game.legality cimport can_capture, is_capture, move_bonus
from ..game.ruleset cimport HAND_CARDS, MAX_SIDES, PLIES, RuleSet, takes_table
from ..game.state cimport credit
from ..movegen.captures cimport TOO_MANY
from ..movegen.moves cimport MAX_CACHED_TAKES, refill_takes, takes_key
from ..movegen.worker cimport FAR_TAKE_BITS, CachedTakes, Play, TakeCache, Worker, clear_takes
from .playout cimport LANES, Playout, hand_in

cdef struct Lookup:
    uint64_t key
    CachedTakes* entry

cdef struct Ticket:
    const Pile* take  # none where a card has too many takes to list
    uint32_t number  # among the card's tickets; 0 is the lay
    int place  # of the card in the hand


cdef inline void make_room(TakeCache* cache) noexcept nogil:
    """Tickets point into the pool, so it must not fill up, and be cleared, while they are out."""
    if cache.pool_used + (LANES + 1) * HAND_CARDS * MAX_CACHED_TAKES > cache.pool_size:
        clear_takes(cache)


cdef inline uint64_t reachable_kinds(const RuleSet* rules, int rank, Pile table) noexcept nogil:
    return by_kind(table) & (rules.reach[rank] | ~RANK_BITS)


cdef inline Play random_crowded_play(Worker* worker, Pile hand, Pile table, Rng* rng) noexcept nogil:
    """Draws evenly among all pairs of a card and a part of the table within its reach, until one is legal."""
    cdef const RuleSet* rules = worker.rules
    cdef uint8_t kinds[HAND_CARDS]
    cdef double parts[HAND_CARDS]
    cdef uint64_t counts
    cdef int at, kind, rank, taken, count = 0
    cdef double pick, total = 0
    cdef Pile take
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
        rank, take = KIND_RANK[kinds[at]], 0
        if takes_table(rules, rank):
            take = table if below(rng, 2) else 0
        else:
            counts = reachable_kinds(rules, rank, table)
            for taken in range(KINDS):
                take += KIND_PILE[taken] * below(rng, count_of(counts, taken) + 1)
        if take and is_capture(rules, rank, take, table):
            return Play(take, kinds[at], 0)
        if not take and not (rules.must_capture and can_capture(rules, rank, table)):
            return Play(0, kinds[at], 0)


cdef inline Pile optional_flags(Pile table) noexcept nogil:
    """The special cards that lie beside a plain twin. For any other, the ranks of a take say whether it is taken."""
    return with_specials(by_kind(table) & RANK_BITS, table) & ~RANK_BITS


cdef inline void fetch_takes(Worker* worker, const uint8_t* hand, int held, Pile table, Lookup* lookups) noexcept nogil:
    cdef uint64_t key
    cdef int at
    for at in range(held):
        key = takes_key(worker, KIND_RANK[hand[at]], table)
        lookups[at] = Lookup(key, &worker.far_entries[key * GOLDEN >> 64 - FAR_TAKE_BITS])
        prefetch(lookups[at].entry)


cdef inline Ticket draw_ticket(
    Worker* worker, const uint8_t* hand, int held, Pile table, const Lookup* lookups, Rng* rng
) noexcept nogil:
    """Each kind has a ticket for its lay, and each of its takes one for each way to flag the optional cards."""
    cdef uint32_t ends[HAND_CARDS]
    cdef uint32_t starts[HAND_CARDS]
    cdef uint32_t number, total = 0, seen = 0
    cdef int at, place = 0, counts = 0, shift = count_bits(optional_flags(table))
    cdef CachedTakes* entry
    for at in range(held):
        entry = lookups[at].entry
        if entry.key != lookups[at].key:
            refill_takes(worker, &worker.far_takes, entry, lookups[at].key)
        total += (1 + (<uint32_t>entry.count << shift)) * (~seen >> hand[at] & 1)
        seen, counts = seen | 1 << hand[at], counts | entry.count
        ends[at], starts[at] = total, entry.start
    if counts == TOO_MANY:
        return Ticket(NULL, 0, 0)
    number = below(rng, total)
    for at in range(held - 1):
        place += number >= ends[at]
    number = ends[place] - 1 - number
    # A lay reads the pool's first take and ignores it, which is cheaper than a branch.
    return Ticket(&worker.far_pool[starts[place] + (number - 1 >> shift) & -<uint32_t>(number != 0)], number, place)


cdef inline Play redeem(
    Worker* worker, Ticket ticket, const uint8_t* hand, int held, Pile table, Rng* rng
) noexcept nogil:
    """The ticket's move, scored as in `random_play`; with a score below 0 if it is no legal one."""
    cdef Pile left_behind, take = 0, optional = optional_flags(table)
    cdef int at, kind = hand[ticket.place]
    cdef Play play
    if not ticket.take:
        for at in range(held):
            take += KIND_PILE[hand[at]]
        play = random_crowded_play(worker, take, table, rng)
        while hand[play.score] != play.kind:
            play.score += 1
        return play
    take = with_specials(ticket.take[0], table) * (ticket.number != 0)
    if optional and take:
        at = ticket.number - 1
        left_behind = optional & (FLAG_2C * (at & 1) | FLAG_10D * (at >> count_bits(optional) - 1 & 1))
        if left_behind & ~take or not is_part(take - left_behind, table):
            return Play(0, 0, -1)
        take -= left_behind
    if worker.rules.must_capture and not take and can_capture(worker.rules, KIND_RANK[kind], table):
        return Play(0, 0, -1)
    return Play(take, kind, ticket.place)


cdef inline Play random_play(Worker* worker, const uint8_t* hand, int held, Pile table, Rng* rng) noexcept nogil:
    """An even draw among the distinct moves. Its score is the card's place in `hand`."""
    cdef Lookup lookups[HAND_CARDS]
    cdef Ticket ticket
    cdef Play play = Play(0, 0, -1)
    fetch_takes(worker, hand, held, table, lookups)
    while play.score < 0:
        ticket = draw_ticket(worker, hand, held, table, lookups, rng)
        play = redeem(worker, ticket, hand, held, table, rng)
    return play


cdef inline void play_randomly(Worker* worker, Playout* lanes, int count, int first_ply, Play* trace) noexcept nogil:
    """Each step is taken in all lanes before the next, so that what it reads has had time to arrive."""
    cdef const RuleSet* rules = worker.rules
    cdef Lookup lookups[LANES][HAND_CARDS]
    cdef Ticket tickets[LANES]
    cdef Pile captured[LANES][MAX_SIDES]
    cdef int ply, lane, side, held, offset
    cdef Playout* playout
    cdef Pile table, capturing
    cdef uint8_t* hand
    cdef Play play
    memset(captured, 0, sizeof(captured))
    for ply in range(first_ply, PLIES):
        side, held = rules.side_of[rules.seat_at[ply]], rules.held[ply][rules.seat_at[ply]]
        offset = hand_in(rules, lanes, ply, rules.seat_at[ply]) - lanes.kinds
        make_room(&worker.far_takes)
        for lane in range(count):
            fetch_takes(worker, lanes[lane].kinds + offset, held, lanes[lane].table, lookups[lane])
        for lane in range(count):
            playout = &lanes[lane]
            hand = playout.kinds + offset
            tickets[lane] = draw_ticket(worker, hand, held, playout.table, lookups[lane], &playout.rng)
            prefetch(tickets[lane].take)
        for lane in range(count):
            playout = &lanes[lane]
            hand, table = playout.kinds + offset, playout.table
            if tickets[lane].take != NULL and not (optional_flags(table) | rules.must_capture):
                play = Play(with_specials(tickets[lane].take[0], table), hand[tickets[lane].place], tickets[lane].place)
                play.take &= -<Pile>(tickets[lane].number != 0)
            else:
                play = redeem(worker, tickets[lane], hand, held, table, &playout.rng)
                if play.score < 0:
                    play = random_play(worker, hand, held, table, &playout.rng)
            hand[play.score] = hand[held - 1]
            if trace:
                trace[ply] = play
            if play.take == table:
                playout.score.points[side] += move_bonus(rules, KIND_RANK[play.kind], table, table, ply)
            capturing = -<Pile>(play.take != 0)
            captured[lane][side] += play.take + KIND_PILE[play.kind] & capturing
            playout.score.last_capture += side - playout.score.last_capture & <int>capturing
            playout.table = table - play.take + (KIND_PILE[play.kind] & ~capturing)
    for lane in range(count):
        for side in range(rules.sides):
            credit(rules, &lanes[lane].score, side, captured[lane][side])
