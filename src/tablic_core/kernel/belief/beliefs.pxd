# What the moves of a round tell about the hands.
#
# For each seat and rank, `evidence` is the log of how much likelier the seat's moves are if it holds that rank. A move
# adds three learned terms: the capture that the rank would have made in its place, the rank that was played, and the
# capture that the move sets up for the rank. Evidence is bounded, so an overlooked capture never rules a card out.
from libc.math cimport sqrt
from libc.stdint cimport int16_t, uint16_t, uint32_t
from libc.string cimport memcpy, memset

from ..base.counts cimport CHOOSE, KIND_COUNTS, KIND_RANK, KINDS, RANKS, Counts, count_of, is_part, size_of
from ..game.ruleset cimport HAND_CARDS, MAX_SEATS, RuleSet, deal_is_due, in_last_round
from ..game.state cimport State, hidden_from
from ..movegen.best_captures cimport GAIN_CLASSES, best_captures_on, gain_class, gain_of
from ..movegen.moves cimport capture_worth
from ..movegen.worker cimport BestCaptures, Play, Worker

cdef enum:
    PASSED_CLASSES = GAIN_CLASSES + 3
    PASSED_TERMS = 0
    PLAYED_TERMS = PASSED_TERMS + 2 * HAND_CARDS * PASSED_CLASSES
    SETUP_TERMS = PLAYED_TERMS + 2 * RANKS * RANKS
    BELIEF_TERMS = SETUP_TERMS + 2 * HAND_CARDS * GAIN_CLASSES
    # Evidence is in 256ths of a natural-log unit, and `odds` has a step for every 16 of them.
    LEAST_EVIDENCE = -1152
    MOST_EVIDENCE = 768
    ODDS_STEPS = 121
    EVEN_ODDS = 256
    SURE = 32767

cdef extern from "kernel/belief/hands.h" nogil:
    void chances_to_hold "tb_chances_to_hold" (
        uint16_t* chances, const float* choose, Counts pool, const float* odds, int places)

cdef struct BeliefModel:
    int16_t term[BELIEF_TERMS]
    uint16_t odds[ODDS_STEPS]

# What the table knows about the hidden cards.
cdef struct Clues:
    int16_t evidence[MAX_SEATS][16]
    Counts known[MAX_SEATS]
    Counts known_stock

cdef struct MoveTerms:
    uint16_t index[RANKS][3]


cdef inline uint32_t odds_of(const BeliefModel* model, int evidence) noexcept nogil:
    return model.odds[(evidence - LEAST_EVIDENCE) >> 4] if model else EVEN_ODDS


cdef inline double rough_log(double odds) noexcept nogil:
    """By square roots, which unlike `log` round the same in every library."""
    cdef double root = sqrt(sqrt(sqrt(odds)))
    return 4 * (root - 1 / root)


cdef inline void find_terms(Worker* worker, const State* before, Play play, MoveTerms* terms) noexcept nogil:
    cdef const RuleSet* rules = worker.rules
    cdef int16_t could[KINDS]
    cdef int rank, margin, passed, capturing = play.taken != 0
    cdef int stage = capturing * HAND_CARDS + rules.held[before.ply][rules.seat_at[before.ply]] - 1
    cdef int got = gain_of(capture_worth(rules, play.kind, play.taken, before.table)) if capturing else 0
    cdef Counts after = before.table - play.taken if capturing else before.table + KIND_COUNTS[play.kind]
    memcpy(could, best_captures_on(worker, before.table, False).worth, sizeof(could))
    cdef const BestCaptures* bests = best_captures_on(worker, after, False)
    for rank in range(RANKS):
        margin = gain_of(could[rank]) - got
        passed = (could[rank] > 0) * (1 + (margin > -4) + (margin >= 0) + gain_class(max(margin, 0)))
        terms.index[rank][0] = PASSED_TERMS + stage * PASSED_CLASSES + passed
        terms.index[rank][1] = PLAYED_TERMS + (capturing * RANKS + KIND_RANK[play.kind]) * RANKS + rank
        terms.index[rank][2] = SETUP_TERMS + stage * GAIN_CLASSES + count_of(bests.gain_classes, rank)


cdef inline void observe(
    Worker* worker, const BeliefModel* model, Clues* clues, const State* before, Play play
) noexcept nogil:
    """Captures in a move. Reads only the table and the ply of `before`. Without a model, beliefs stay even."""
    cdef const RuleSet* rules = worker.rules
    cdef int rank, total, seat = rules.seat_at[before.ply]
    cdef int16_t* evidence = clues.evidence[seat]
    cdef MoveTerms terms
    if is_part(KIND_COUNTS[play.kind], clues.known[seat]):
        clues.known[seat] -= KIND_COUNTS[play.kind]
    if not model or rules.held[before.ply][seat] == 1:
        memset(evidence, 0, sizeof(clues.evidence[0]))
        return
    find_terms(worker, before, play, &terms)
    evidence[KIND_RANK[play.kind]] = 0  # the card that earlier moves pointed to has shown itself
    for rank in range(RANKS):
        total = evidence[rank] + model.term[terms.index[rank][0]] + model.term[terms.index[rank][1]]
        evidence[rank] = min(max(total + model.term[terms.index[rank][2]], LEAST_EVIDENCE), MOST_EVIDENCE)


cdef inline bint stock_stays_known(const RuleSet* rules, int ply) noexcept nogil:
    """Whether the cards known to be in the stock still are, after the round that is dealt at `ply`."""
    return not rules.reshuffle and not in_last_round(rules, ply)


cdef inline Counts unplaced(const Clues* clues, Counts hidden, int viewer) noexcept nogil:
    """The hidden cards whose place the viewer does not know."""
    cdef Counts known = clues.known[0] + clues.known[1] + clues.known[2] + clues.known[3] - clues.known[viewer]
    return hidden - known - clues.known_stock


cdef inline void expect_hand(
    const RuleSet* rules, const BeliefModel* model, const Clues* clues, const State* state, int seat, uint16_t* chances
) noexcept nogil:
    """The chance, out of SURE, that `seat` will hold each rank after the move at hand, as the mover sees it."""
    cdef int rank, viewer = rules.seat_at[state.ply], ply = state.ply + 1
    cdef Counts pool = unplaced(clues, hidden_from(state, viewer), viewer)
    cdef int places = max(0, rules.held[ply][seat] - size_of(clues.known[seat]))
    cdef float odds[RANKS]
    if deal_is_due(rules, ply) and not stock_stays_known(rules, ply):
        pool += clues.known_stock
    places = min(places, size_of(pool))
    for rank in range(RANKS):
        odds[rank] = odds_of(model, clues.evidence[seat][rank]) / <float>EVEN_ODDS
    chances_to_hold(chances, CHOOSE[0], pool, odds, places)
    if clues.known[seat]:
        for rank in range(RANKS):
            if count_of(clues.known[seat], rank):
                chances[rank] = SURE
