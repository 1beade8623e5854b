# Who takes what after a move, in a search's worlds or in a proven line.
from libc.math cimport sqrt
from libc.stdint cimport uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memset

from ..base.budget cimport NO_DEADLINE, OUT_OF_MEMORY, halt
from ..base.counts cimport KIND_COUNTS, KINDS, Counts, by_kind, count_of, first_nibble, is_part, one, size_of, to_counts
from ..base.shared cimport CardMove, Error
from ..game.ruleset cimport MAX_SIDES, PLIES, RuleSet, in_last_round, points_of
from ..game.state cimport Score, State, advance, card_lead, credit, leftover_side, settle
from ..movegen.worker cimport Play, Worker
from ..playout.playout cimport GREEDY
from ..playout.series cimport policy_play
from ..search.answer cimport EXACT
from ..search.explain cimport play_worlds
from ..threads.thread_pool cimport leader
from .door cimport Result, Takings, movers_hand, play_of
from .engine cimport Engine, enter, leave
from .posing cimport query_of

cdef enum:
    LEAST_WORLDS = 64
    MOST_WORLDS = 256
    NODES_PER_WORLD = 400  # of the search, so that a quick one stays quick to explain

# As `PARTS` in search/analysis.pyx.
cdef enum Part:
    NOW
    REPLY
    OWN_CAPTURES
    OTHER_CAPTURES
    CLEARINGS
    LEFTOVERS
    MOST_CARDS

cdef struct Reckoning:
    Takings* takings
    double weights[MAX_SIDES]  # of each side's points in the mover's lead
    Counts wanted[KINDS]  # what each kind in hand could take from the table that the move leaves


cdef inline void add_cards(
    const RuleSet* rules, Reckoning* tally, Part part, Counts cards, double weight
) noexcept nogil:
    cdef uint64_t kinds = by_kind(cards)
    cdef int kind
    tally.takings.cards += weight * size_of(cards)
    while kinds:
        kind = first_nibble(kinds)
        kinds -= one(kind)
        tally.takings.points[<int>part][kind] += weight * points_of(rules, KIND_COUNTS[kind])


cdef inline double most_cards_lead(const RuleSet* rules, const Reckoning* tally, const State* state) noexcept nogil:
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


cdef inline void add_line(
    const RuleSet* rules, Reckoning* tally, State state, const Play* line, int length, double share
) noexcept nogil:
    cdef int at, kind, side, bonus, own = rules.side_of[rules.seat_at[state.ply]]
    cdef Part part
    for at in range(length):
        side = rules.side_of[rules.seat_at[state.ply]]
        part = NOW if at == 0 else REPLY if at == 1 else OWN_CAPTURES if side == own else OTHER_CAPTURES
        if at == rules.players:
            for kind in range(KINDS):
                tally.takings.still_there[kind] += share * is_part(tally.wanted[kind], state.table)
        if line[at].taken:
            add_cards(rules, tally, part, line[at].taken + KIND_COUNTS[line[at].kind], share * tally.weights[side])
        bonus = state.score.bonus[side]
        advance(rules, &state, line[at].kind, line[at].taken)
        bonus = state.score.bonus[side] - bonus
        tally.takings.points[<int>CLEARINGS][line[at].kind] += share * tally.weights[side] * bonus
    if state.ply == PLIES:
        add_cards(rules, tally, LEFTOVERS, state.table, share * tally.weights[leftover_side(rules, &state.score)])
    tally.takings.points[<int>MOST_CARDS][0] += share * most_cards_lead(rules, tally, &state)


cdef inline void weigh_sides(const RuleSet* rules, const Score* score, int ply, double* weights) noexcept nogil:
    """Of two other sides, the one that is ahead counts for more, and toward the end of the deal for all."""
    cdef int own = rules.side_of[rules.seat_at[ply]], first = (own + 1) % rules.sides, second = (own + 2) % rules.sides
    cdef double ahead = score.points[first] - score.points[second]
    weights[own], weights[first] = 1, -1
    if rules.sides == 3:
        weights[first] = -(1 + ahead / sqrt(ahead * ahead + (PLIES - ply) / 2.0)) / 2
        weights[second] = -1 - weights[first]


cdef inline void tally_lines(
    Worker* worker, const Result* result, const Score* scores, const Play* lines, int count, int length,
    Takings* takings,
) noexcept nogil:
    cdef Reckoning tally
    cdef State state
    cdef int at, kind
    memset(&tally, 0, sizeof(Reckoning))
    memset(&state, 0, sizeof(State))
    tally.takings, takings.kinds = takings, 0 if lines.taken else by_kind(to_counts(movers_hand(result)))
    state.table, state.ply = to_counts(result.board.table), result.board.ply
    weigh_sides(result.rules, &result.board.score, state.ply, tally.weights)
    for kind in range(KINDS):
        if count_of(takings.kinds, kind):
            tally.wanted[kind] = policy_play(
                worker, GREEDY, KIND_COUNTS[kind], state.table + KIND_COUNTS[lines.kind], NULL
            ).taken
    for at in range(count):
        state.score = scores[at]
        add_line(result.rules, &tally, state, lines + at * length, length, 1.0 / count)


cdef inline void tally_worlds(Worker* worker, const Result* result, Play play, Takings* takings) noexcept nogil:
    """To the end of the round, and at least to the seat's next move. Every move meets the same worlds."""
    cdef const RuleSet* rules = result.rules
    cdef int ply = result.board.ply, end = min(max(rules.round_end[ply], ply + rules.players + 1), PLIES)
    cdef int worlds = min(max(result.answer.nodes // NODES_PER_WORLD, LEAST_WORLDS), MOST_WORLDS)
    cdef bint solves = result.answer.method == EXACT or not result.is_open  # else the limits allowed no solve
    cdef Score scores[MOST_WORLDS]
    if rules.players == 2 and in_last_round(rules, end - 1):
        worlds = LEAST_WORLDS  # each move of a line takes a solve
    cdef Play* lines = <Play*>malloc(worlds * (end - ply) * sizeof(Play))
    if lines:
        play_worlds(worker, query_of(result), play, worlds, end, solves, scores, lines)
    else:
        halt(&worker.budget, OUT_OF_MEMORY)
    if not worker.budget.stop:
        tally_lines(worker, result, scores, lines, worlds, end - ply, takings)
    free(lines)


cdef inline Error tally_takings(
    Engine* engine, const Result* result, const CardMove* line, int length, bint proven, Takings* takings
) noexcept nogil:
    """Along a proven line, or else after its first move in the search's worlds."""
    cdef Play plays[PLIES]
    cdef int at
    cdef Error error = enter(engine, result.rules, 1, NO_DEADLINE, 0)
    if error:
        return error
    memset(takings, 0, sizeof(Takings))
    for at in range(length):
        plays[at] = play_of(line[at])
    if proven:
        tally_lines(leader(&engine.threads), result, &result.board.score, plays, 1, length, takings)
    else:
        tally_worlds(leader(&engine.threads), result, play_of(line[0]), takings)
    return leave(engine)
