"""Who takes what after a move, in a search's worlds or in a proven line."""

from libc.math cimport sqrt
from libc.stdint cimport uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memset

from ..kernel.base.counts cimport KIND_COUNTS, KINDS, by_kind, count_of, first_nibble, is_part, one, size_of, to_counts
from ..kernel.game.ruleset cimport MAX_SIDES, PLIES, in_last_round, points_of
from ..kernel.game.state cimport State, advance, card_lead, credit, leftover_side, settle
from ..kernel.playout.playout cimport GREEDY
from ..kernel.threads.thread_pool cimport Threads, leader
from ..runtime.dispatch cimport kernel
from ..runtime.thread_pool cimport ThreadPool, local_pool

cdef enum:
    LEAST_WORLDS = 64
    MOST_WORLDS = 256
    NODES_PER_WORLD = 400  # of the search, so that a quick one stays quick to explain

cdef enum Part:
    NOW
    REPLY
    OWN_CAPTURES
    OTHER_CAPTURES
    CLEARINGS
    LEFTOVERS
    MOST_CARDS
    PART_COUNT

cdef tuple PARTS = ("now", "reply", "own_captures", "other_captures", "clearings", "leftovers", "most_cards")

# Means over the lines, as a lead of the mover's side.
cdef struct Tally:
    double weights[MAX_SIDES]  # of each side's points in that lead
    double points[<int>PART_COUNT][KINDS]
    double cards
    Counts wanted[KINDS]  # what each kind in hand could take from the table that the move leaves
    double still_there[KINDS]  # how often that is so at the seat's next turn


cdef void add_cards(const RuleSet* rules, Tally* tally, Part part, Counts cards, double weight) noexcept:
    cdef uint64_t kinds = by_kind(cards)
    cdef int kind
    tally.cards += weight * size_of(cards)
    while kinds:
        kind = first_nibble(kinds)
        kinds -= one(kind)
        tally.points[<int>part][kind] += weight * points_of(rules, KIND_COUNTS[kind])


cdef double most_cards_lead(const RuleSet* rules, const Tally* tally, const State* state) noexcept:
    """After the last card as it is scored, and before it by how safe each side's lead in cards is."""
    cdef Score counted = state.score, final = state.score
    cdef double lead, total = 0, in_play = size_of(state.table) + PLIES - state.ply
    cdef int side
    credit(rules, &counted, leftover_side(rules, &counted), state.table)
    settle(rules, &final, state.table)
    for side in range(rules.sides):
        if state.ply == PLIES:
            total += tally.weights[side] * (final.points[side] - counted.points[side])
        else:
            lead = card_lead(rules, &state.score, side)
            total += tally.weights[side] * rules.most_cards * (1 + lead / sqrt(lead * lead + 3 * in_play)) / 2
    return total


cdef void add_line(
    const RuleSet* rules, Tally* tally, State state, const Play* line, int length, double share
) noexcept:
    cdef int at, kind, side, bonus, own = rules.side_of[rules.seat_at[state.ply]]
    cdef Part part
    for at in range(length):
        side = rules.side_of[rules.seat_at[state.ply]]
        part = NOW if at == 0 else REPLY if at == 1 else OWN_CAPTURES if side == own else OTHER_CAPTURES
        if at == rules.players:
            for kind in range(KINDS):
                tally.still_there[kind] += share * is_part(tally.wanted[kind], state.table)
        if line[at].taken:
            add_cards(rules, tally, part, line[at].taken + KIND_COUNTS[line[at].kind], share * tally.weights[side])
        bonus = state.score.bonus[side]
        advance(rules, &state, line[at].kind, line[at].taken)
        tally.points[<int>CLEARINGS][line[at].kind] += share * tally.weights[side] * (state.score.bonus[side] - bonus)
    if state.ply == PLIES:
        add_cards(rules, tally, LEFTOVERS, state.table, share * tally.weights[leftover_side(rules, &state.score)])
    tally.points[<int>MOST_CARDS][0] += share * most_cards_lead(rules, tally, &state)


cdef void weigh_sides(const RuleSet* rules, const Score* score, int ply, double* weights) noexcept:
    """Of two other sides, the one that is ahead counts for more, and toward the end of the deal for all."""
    cdef int own = rules.side_of[rules.seat_at[ply]], first = (own + 1) % rules.sides, second = (own + 2) % rules.sides
    cdef double ahead = score.points[first] - score.points[second]
    weights[own], weights[first] = 1, -1
    if rules.sides == 3:
        weights[first] = -(1 + ahead / sqrt(ahead * ahead + (PLIES - ply) / 2.0)) / 2
        weights[second] = -1 - weights[first]


cdef Play greedy_play(const RuleSet* rules, Counts hand, Counts table) except *:
    cdef ThreadPool pool = local_pool()
    cdef Play play = kernel().policy_play(leader(pool.open(rules, 1, 0, -1)), GREEDY, hand, table, NULL)
    pool.close()
    return play


cdef tuple tally_lines(
    const RuleSet* rules, const Board* board, const Score* scores, const Play* lines, int count, int length
):
    cdef Tally tally
    cdef State state
    cdef uint64_t hand = by_kind(to_counts(board.hands[rules.seat_at[board.ply]]))
    cdef int at, kind
    memset(&tally, 0, sizeof(Tally))
    memset(&state, 0, sizeof(State))
    state.table, state.ply = to_counts(board.table), board.ply
    weigh_sides(rules, &board.score, state.ply, tally.weights)
    kinds = [kind for kind in range(KINDS) if count_of(hand, kind) and not lines.taken]
    for kind in kinds:
        tally.wanted[kind] = greedy_play(rules, KIND_COUNTS[kind], state.table + KIND_COUNTS[lines.kind]).taken
    for at in range(count):
        state.score = scores[at]
        add_line(rules, &tally, state, lines + at * length, length, 1.0 / count)
    points = {
        PARTS[at]: {kind: tally.points[at][kind] for kind in range(KINDS) if tally.points[at][kind]}
        for at in range(<int>PART_COUNT)
    }
    return points, tally.cards, {kind: tally.still_there[kind] for kind in kinds}


cdef tuple tally_worlds(
    const RuleSet* rules, const Board* board, const Query* query, Play play, int64_t nodes, bint solves
):
    cdef int end = min(max(rules.round_end[board.ply], board.ply + rules.players + 1), PLIES)
    cdef int worlds = min(max(nodes // NODES_PER_WORLD, LEAST_WORLDS), MOST_WORLDS)
    cdef Score scores[MOST_WORLDS]
    cdef ThreadPool pool = local_pool()
    cdef Threads* workers
    if rules.players == 2 and in_last_round(rules, end - 1):
        worlds = LEAST_WORLDS  # each move of a line takes a solve
    cdef Play* lines = <Play*>malloc(worlds * (end - board.ply) * sizeof(Play))
    if not lines:
        raise MemoryError
    try:
        workers = pool.open(rules, 1, 0, -1)
        with nogil:
            kernel().play_worlds(leader(workers), query, play, worlds, end, solves, scores, lines)
        pool.close()
        return tally_lines(rules, board, scores, lines, worlds, end - board.ply)
    finally:
        free(lines)
