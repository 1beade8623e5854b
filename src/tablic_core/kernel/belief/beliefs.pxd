# What the table knows about the hidden cards, and the chances that follow for each hand.
from libc.math cimport sqrt
from libc.stdint cimport int16_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from ..base.counts cimport CHOOSE, KIND_COUNTS, KIND_RANK, RANKS, Counts, count_of, is_part, size_of
from ..game.ruleset cimport MAX_SEATS, RuleSet, deal_is_due, in_last_round, seat_after
from ..game.state cimport State, hidden_from, unshown_cards
from ..movegen.worker cimport Play, Worker
from ..network.network cimport Network
from .habits cimport Habits
from .reader cimport BELIEF_TERMS, LEAST_EVIDENCE, Reading, add_evidence, describe_move

cdef enum:
    ODDS_STEPS = 121  # one for every 16 of evidence
    EVEN_ODDS = 256
    SURE = 32767

cdef extern from "kernel/belief/hands.h" nogil:
    void chances_to_hold "tb_chances_to_hold" (
        uint16_t* chances, const float* choose, Counts pool, const float* odds, int places)

cdef struct BeliefModel:
    uint64_t signature  # tells it from other weights in a cache
    const Network* reader
    int16_t term[BELIEF_TERMS]
    uint16_t odds[ODDS_STEPS]

cdef struct Clues:
    int16_t evidence[MAX_SEATS][16]
    Habits habits[MAX_SEATS]
    Counts known[MAX_SEATS]
    Counts known_stock


cdef inline uint32_t odds_of(const BeliefModel* model, int evidence) noexcept nogil:
    return model.odds[(evidence - LEAST_EVIDENCE) >> 4] if model else EVEN_ODDS


cdef inline double rough_log(double odds) noexcept nogil:
    """By square roots, which unlike `log` round the same in every library."""
    cdef double root = sqrt(sqrt(sqrt(odds)))
    return 4 * (root - 1 / root)


cdef inline void guess_hand(
    const BeliefModel* model, const int16_t* evidence, Counts unshown, int cards, float* chances
) noexcept nogil:
    """Roughly the chance of each rank in a hand of so many `cards`, for an onlooker."""
    cdef int rank, total = 1
    cdef float expected
    for rank in range(RANKS):
        chances[rank] = count_of(unshown, rank) * odds_of(model, evidence[rank])
        total += <int>chances[rank]
    for rank in range(RANKS):
        expected = chances[rank] * (cards / <float>total)
        chances[rank] = 1 - 1 / (1 + expected + expected * expected * <float>0.75)


cdef inline bint open_reading(
    Worker* worker, const BeliefModel* model, Clues* clues, const State* before, Play play, Reading* reading
) noexcept nogil:
    """All of `observe` but the new evidence. False if there is none to add."""
    cdef const RuleSet* rules = worker.rules
    cdef int seat = rules.seat_at[before.ply], next_seat = seat_after(rules, seat, 1)
    cdef float next_chances[RANKS]
    cdef int16_t* evidence = clues.evidence[seat]
    if is_part(KIND_COUNTS[play.kind], clues.known[seat]):
        clues.known[seat] -= KIND_COUNTS[play.kind]
    if not model or rules.held[before.ply][seat] == 1 or rules.players == 2 and in_last_round(rules, before.ply):
        memset(evidence, 0, sizeof(clues.evidence[0]))
        return False
    guess_hand(
        model, clues.evidence[next_seat], unshown_cards(before) - KIND_COUNTS[play.kind],
        rules.held[before.ply][next_seat], next_chances,
    )
    describe_move(worker, evidence, clues.evidence[next_seat], next_chances, &clues.habits[seat], before, play, reading)
    evidence[KIND_RANK[play.kind]] = 0  # the card that earlier moves pointed to has shown itself
    return True


cdef inline void observe(
    Worker* worker, const BeliefModel* model, Clues* clues, const State* before, Play play
) noexcept nogil:
    """Takes in a move, from what every seat can see of `before`. Without a model, beliefs stay even."""
    cdef Reading reading
    if open_reading(worker, model, clues, before, play, &reading):
        add_evidence(model.term, model.reader, &reading, clues.evidence[worker.rules.seat_at[before.ply]])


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
