# What the moves of a round tell about the hands.
#
# For each seat and rank, `evidence` is the log of how much likelier the seat's moves are if it holds that rank. A move
# adds three learned terms: the capture that the rank would have made in its place, the rank that was played, and the
# capture that the move sets up for the rank. Evidence is bounded, so an overlooked capture never rules a card out.
from libc.stdint cimport int16_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from .moves cimport capture_worth
from .outlook cimport gain_of, outlook_of
from .piles cimport KIND_PILE, KIND_RANK, RANKS, Pile, count_of, is_part, size_of
from .ruleset cimport HAND_CARDS, MAX_SEATS, RuleSet, deal_is_due, in_last_round
from .state cimport State, hidden_from
from .worker cimport Outlook, Play, Worker

cdef enum:
    GAIN_CLASSES = 11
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
    SHARE_UNIT = 32

cdef extern from * nogil:
    """
    static const uint8_t TB_GAIN_CLASS[32] = {
        0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5, 5, 5, 6, 6, 6, 6, 7, 7, 7, 7, 7, 7, 7, 7, 8, 8, 8, 8};
    """
    const uint8_t GAIN_CLASS "TB_GAIN_CLASS" [32]

cdef struct BeliefModel:
    int16_t term[BELIEF_TERMS]
    uint16_t odds[ODDS_STEPS]

# What the table knows about the hidden cards.
cdef struct Clues:
    int16_t evidence[MAX_SEATS][16]
    Pile known[MAX_SEATS]
    Pile known_stock

cdef struct MoveTerms:
    uint16_t index[RANKS][3]


cdef inline int gain_class(int gain) noexcept nogil:
    return GAIN_CLASS[min(gain, 31)] + (gain >= 64) + (gain >= 104)


cdef inline uint32_t odds_of(const BeliefModel* model, int evidence) noexcept nogil:
    return model.odds[evidence - LEAST_EVIDENCE >> 4] if model else EVEN_ODDS


cdef inline void find_terms(Worker* worker, const State* before, Play play, MoveTerms* terms) noexcept nogil:
    cdef const RuleSet* rules = worker.rules
    cdef uint8_t could[16]
    cdef int rank, margin, passed, captures = play.take != 0
    cdef int stage = captures * HAND_CARDS + rules.held[before.ply][rules.seat_at[before.ply]] - 1
    cdef int got = gain_of(capture_worth(rules, play.kind, play.take, before.table)) if captures else 0
    cdef Pile after = before.table - play.take if captures else before.table + KIND_PILE[play.kind]
    memcpy(could, outlook_of(worker, before.table, False).gain, 16)
    cdef const Outlook* outlook = outlook_of(worker, after, False)
    for rank in range(RANKS):
        margin = could[rank] - got
        passed = (could[rank] != 0) * (1 + (margin > -4) + (margin >= 0) + gain_class(max(margin, 0)))
        terms.index[rank][0] = PASSED_TERMS + stage * PASSED_CLASSES + passed
        terms.index[rank][1] = PLAYED_TERMS + (captures * RANKS + KIND_RANK[play.kind]) * RANKS + rank
        terms.index[rank][2] = SETUP_TERMS + stage * GAIN_CLASSES + gain_class(outlook.gain[rank])


cdef inline void observe(
    Worker* worker, const BeliefModel* model, Clues* clues, const State* before, Play play
) noexcept nogil:
    """Takes in a move. Reads only the table and the ply of `before`. Without a model, beliefs stay even."""
    cdef const RuleSet* rules = worker.rules
    cdef int rank, total, seat = rules.seat_at[before.ply]
    cdef int16_t* evidence = clues.evidence[seat]
    cdef MoveTerms terms
    if is_part(KIND_PILE[play.kind], clues.known[seat]):
        clues.known[seat] -= KIND_PILE[play.kind]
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


cdef inline Pile unplaced(const Clues* clues, Pile hidden, int viewer) noexcept nogil:
    """The hidden cards whose place the viewer does not know."""
    cdef Pile known = clues.known[0] + clues.known[1] + clues.known[2] + clues.known[3] - clues.known[viewer]
    return hidden - known - clues.known_stock


cdef inline void expect_hand(
    const RuleSet* rules, const BeliefModel* model, const Clues* clues, const State* state, int seat, uint32_t* shares
) noexcept nogil:
    """About how many cards of each rank `seat` will hold after the move at hand, as the mover sees it."""
    cdef int rank, viewer = rules.seat_at[state.ply], ply = state.ply + 1
    cdef Pile pool = unplaced(clues, hidden_from(state, viewer), viewer)
    cdef uint64_t open_places = max(0, rules.held[ply][seat] - size_of(clues.known[seat]))
    cdef uint32_t total = 1
    if deal_is_due(rules, ply) and not stock_stays_known(rules, ply):
        pool += clues.known_stock
    cdef bint certain = <int>open_places >= size_of(pool)
    for rank in range(RANKS):
        shares[rank] = count_of(pool, rank) * (EVEN_ODDS if certain else odds_of(model, clues.evidence[seat][rank]))
        total += shares[rank]
    cdef uint64_t scale = (open_places * SHARE_UNIT << 20) // total
    for rank in range(RANKS):
        shares[rank] = (shares[rank] * scale + 0xFFFFF >> 20) + SHARE_UNIT * count_of(clues.known[seat], rank)
