# Whole deals under the greedy and the random policy.
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from .chance cimport Rng, below, uniform
from .moves cimport TOO_MANY, Takes, cached_takes
from .outlook cimport POINT_WORTH, outlook_of, outlook_slot
from .piles cimport (
    FLAG_2C, FLAG_10D, KIND_PILE, KIND_RANK, KINDS, RANK_BITS, Pile, by_kind, count_of, first_nibble, is_part,
    occupied, one, spread_kinds,
)
from .platform cimport prefetch
from .reading cimport is_capture, sweep_bonus
from .ruleset cimport HAND_CARDS, MAX_SIDES, PLIES, RuleSet, takes_table
from .state cimport Score, State, score_capture, settle
from .takes cimport can_capture
from .worker cimport Outlook, Play, Worker

cdef enum Policy:
    GREEDY
    RANDOM

cdef enum:
    LANES = 8  # deals played side by side, so that one's wait for memory is another's turn

# A deal with every card's place fixed.
cdef struct Playout:
    Pile table
    Rng rng
    Score score
    # The hands, round after round and seat after seat, as a deck lists them. Played cards leave a hand's end.
    uint8_t kinds[PLIES]


cdef inline uint8_t* hand_in(const RuleSet* rules, Playout* playout, int ply, int seat) noexcept nogil:
    cdef int start = rules.round_start[ply]
    return &playout.kinds[start + seat * rules.held[start][seat]]


cdef inline int greedy_place(const Outlook* outlook, const uint8_t* hand, int held) noexcept nogil:
    cdef int at, best = 8 * outlook.worth[hand[0]]
    for at in range(1, held):
        best = max(best, 8 * outlook.worth[hand[at]] + at)
    return best & 7


cdef inline Play policy_play(Worker* worker, Policy policy, Pile hand, Pile table, Rng* rng) noexcept nogil:
    cdef uint8_t kinds[HAND_CARDS]
    cdef int held = spread_kinds(hand, kinds)
    if policy == RANDOM:
        return random_play(worker, kinds, held, table, rng)
    cdef const Outlook* outlook = outlook_of(worker, table, True)
    cdef int kind = kinds[greedy_place(outlook, kinds, held)]
    return Play(table - outlook.after[kind] if outlook.worth[kind] > 0 else 0, kind, 0)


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
        if is_capture(rules, rank, take, table) if take else not (rules.must_capture and can_capture(rules, rank, table)):
            return Play(take, kinds[at], 0)


cdef inline uint64_t reachable_kinds(const RuleSet* rules, int rank, Pile table) noexcept nogil:
    return by_kind(table) & (rules.groups[rank].reach | ~RANK_BITS)


cdef inline Play random_play(Worker* worker, const uint8_t* hand, int held, Pile table, Rng* rng) noexcept nogil:
    """An even draw among the distinct moves. Its score is the card's place in `hand`.

    Each take gets a ticket for each way of flagging the 2C and the 10D. A ticket that is no legal move is drawn again.
    """
    cdef uint32_t ends[HAND_CARDS]
    cdef uint32_t ticket, total = 0, seen = 0
    cdef int at, place, count, kind
    cdef uint64_t plain = occupied(by_kind(table))
    # Where a special card lies without a plain twin, the ranks alone say whether it is taken.
    cdef Pile optional = table & ((plain & one(1)) << 48 | (plain & one(9)) << 20)
    cdef int shift = (optional & FLAG_2C != 0) + (optional & FLAG_10D != 0)
    cdef Pile take, left_behind, whole_hand = 0
    cdef Takes takes
    cdef Play play
    for at in range(held):
        count = cached_takes(worker, KIND_RANK[hand[at]], table).count
        if count == TOO_MANY:
            for place in range(held):
                whole_hand += KIND_PILE[hand[place]]
            play = random_crowded_play(worker, whole_hand, table, rng)
            while hand[play.score] != play.kind:
                play.score += 1
            return play
        total += (1 + (count << shift)) * (~seen >> hand[at] & 1)
        seen |= 1 << hand[at]
        ends[at] = total
    while True:
        ticket, place = below(rng, total), 0
        for at in range(held - 1):
            place += ticket >= ends[at]
        ticket = ends[place] - 1 - ticket
        kind = hand[place]
        takes = cached_takes(worker, KIND_RANK[kind], table)
        if ticket == 0:
            if not (worker.rules.must_capture and takes.count):
                return Play(0, kind, place)
            continue
        ticket -= 1
        take = takes.items[ticket >> shift]
        plain = occupied(take)
        take |= table & ((plain & one(1)) << 48 | (plain & one(9)) << 20)
        if shift:
            left_behind = (FLAG_2C if ticket & 1 else 0) | (FLAG_10D if ticket >> shift - 1 & 1 else 0)
            left_behind &= optional
            if left_behind & ~take or not is_part(take - left_behind, table):
                continue
            take -= left_behind
        return Play(take, kind, place)


cdef inline void play_greedily(Worker* worker, Playout* lanes, int count, int first_ply, Play* trace) noexcept nogil:
    cdef const RuleSet* rules = worker.rules
    cdef int32_t won[LANES][MAX_SIDES]
    cdef int ply, lane, seat, side, held, place, kind, worth, offset
    cdef const Outlook* outlook
    cdef Playout* playout
    cdef uint8_t* hand
    for lane in range(count):
        won[lane][0] = won[lane][1] = won[lane][2] = 0
    for ply in range(first_ply, PLIES):
        seat = rules.seat_at[ply]
        side, held = rules.side_of[seat], rules.held[ply][seat]
        offset = hand_in(rules, lanes, ply, seat) - lanes.kinds
        for lane in range(count):
            playout = &lanes[lane]
            hand = playout.kinds + offset
            outlook = outlook_of(worker, playout.table, True)
            place = greedy_place(outlook, hand, held)
            kind = hand[place]
            hand[place] = hand[held - 1]
            worth = max(outlook.worth[kind], 0)
            if ply == PLIES - 1 and not rules.last_card_bonus and outlook.after[kind] == 0:
                worth -= POINT_WORTH * sweep_bonus(rules, KIND_RANK[kind], playout.table)
            if trace:
                trace[ply] = Play(playout.table - outlook.after[kind] if worth else 0, kind, 0)
            won[lane][side] += worth
            playout.score.last_capture += (side - playout.score.last_capture) * (worth != 0)
            playout.table = outlook.after[kind]
            prefetch(outlook_slot(worker, playout.table))
    for lane in range(count):
        for side in range(rules.sides):
            lanes[lane].score.points[side] += won[lane][side] // POINT_WORTH
            lanes[lane].score.cards[side] += won[lane][side] % POINT_WORTH


cdef inline void play_randomly(Worker* worker, Playout* lanes, int count, int first_ply, Play* trace) noexcept nogil:
    cdef const RuleSet* rules = worker.rules
    cdef int ply, lane, seat, held
    cdef Playout* playout
    cdef uint8_t* hand
    cdef Play play
    for ply in range(first_ply, PLIES):
        seat = rules.seat_at[ply]
        held = rules.held[ply][seat]
        for lane in range(count):
            playout = &lanes[lane]
            hand = hand_in(rules, playout, ply, seat)
            play = random_play(worker, hand, held, playout.table, &playout.rng)
            hand[play.score] = hand[held - 1]
            if trace:
                trace[ply] = play
            if play.take:
                score_capture(rules, &playout.score, ply, play.kind, play.take, playout.table)
                playout.table -= play.take
            else:
                playout.table += KIND_PILE[play.kind]


cdef inline void play_out(
    Worker* worker, Policy policy, Playout* lanes, int count, int ply, int32_t* scores, Play* trace
) noexcept nogil:
    """Plays up to LANES deals from `ply` on, and writes their scores. `trace` takes the moves of a single one."""
    cdef int lane, side, sides = worker.rules.sides
    if policy == GREEDY:
        play_greedily(worker, lanes, count, ply, trace)
    else:
        play_randomly(worker, lanes, count, ply, trace)
    for lane in range(count):
        settle(worker.rules, &lanes[lane].score, lanes[lane].table)
        for side in range(sides):
            scores[lane * sides + side] = lanes[lane].score.points[side]
