# The reader: what one move says about the hand that made it.
#
# For each seat and rank, `evidence` is the log of how much likelier the seat's moves are if it holds that rank. A move
# adds five learned terms, which all ranks share, and the outputs of a network that sees the whole move, the evidence so
# far and the seat's habits. Evidence is bounded, so an overlooked capture never rules a card out.
from libc.stdint cimport int16_t, int32_t, uint16_t, uint64_t
from libc.string cimport memcpy

from ..base.counts cimport KIND_RANK, KINDS, RANKS, Counts, count_of, one, size_of, table_after
from ..base.platform cimport count_bits
from ..game.ruleset cimport HAND_CARDS, PLIES
from ..game.state cimport State, unshown_cards
from ..movegen.best_captures cimport GAIN_CLASSES, best_captures_on, gain_class, gain_of
from ..movegen.moves cimport capture_worth
from ..movegen.worker cimport BestCaptures, Play, Worker
from ..network.network cimport HIDDEN, HIDDEN_SHIFT, Inputs, Network, add_input, add_rows, sum_hidden
from .habits cimport Habits

cdef enum:
    # Evidence is in 256ths of a natural-log unit.
    LEAST_EVIDENCE = -1152
    MOST_EVIDENCE = 768
    EVIDENCE_CLASSES = 7
    NEUTRAL = 3
    READER_WIDTH = 128
    TERMS_PER_RANK = 5
    MOST_TRIED_TABLE = 5  # on a larger one, trying each rank as a lay would take too long
    LAY_CLASSES = 2 * GAIN_CLASSES

# Where each family of terms starts, and what tells its members apart. A stage is capture or lay, and the cards in hand.
cdef enum:
    PASSED_CLASSES = GAIN_CLASSES + 3
    PASSED_TERMS = 0  # stage, the capture that the rank would have made in the move's place
    PLAYED_TERMS = PASSED_TERMS + 2 * HAND_CARDS * PASSED_CLASSES  # capture or lay, the rank played, the rank
    SETUP_TERMS = PLAYED_TERMS + 2 * RANKS * RANKS  # stage, the capture that the move sets up for the rank
    HABIT_TERMS = SETUP_TERMS + 2 * HAND_CARDS * GAIN_CLASSES  # capture or lay, greed, that capture, the rank's haste
    LAY_TERMS = HABIT_TERMS + 2 * 3 * 3 * 5  # stage, how much better laying the rank would have looked than the move
    BELIEF_TERMS = LAY_TERMS + 2 * HAND_CARDS * LAY_CLASSES

# The same for the network's inputs.
cdef enum:
    READ_RANK = 1  # rank, copies not yet shown, evidence
    READ_NEXT_SEAT = READ_RANK + RANKS * 5 * EVIDENCE_CLASSES  # rank, evidence on the next seat
    READ_PASSED = READ_NEXT_SEAT + RANKS * EVIDENCE_CLASSES  # rank, as in its term
    READ_SETUP = READ_PASSED + RANKS * PASSED_CLASSES
    READ_TABLE = READ_SETUP + RANKS * GAIN_CLASSES  # rank, more than one left
    READ_TAKEN = READ_TABLE + RANKS * 2  # rank
    READ_HASTE = READ_TAKEN + RANKS  # rank, haste
    READ_PLAYED = READ_HASTE + RANKS * 5  # capture or lay, kind, copies not yet shown
    READ_GAIN = READ_PLAYED + 2 * KINDS * 4
    READ_PLY = READ_GAIN + GAIN_CLASSES
    READ_PASSES = READ_PLY + PLIES  # chances, passes
    READ_MISSES = READ_PASSES + 5 * 5
    READ_LAY = READ_MISSES + 5 * 5  # rank, as in its term
    READ_RISK = READ_LAY + RANKS * LAY_CLASSES  # capture or lay, what the move offers the next seat
    READER_INPUTS = READ_RISK + 2 * GAIN_CLASSES

cdef struct Reading:
    uint16_t terms[RANKS][TERMS_PER_RANK]
    int head
    Inputs inputs


cdef inline int evidence_class(int evidence) noexcept nogil:
    return (
        (evidence > -640) + (evidence > -280) + (evidence > -80) + (evidence > 80) + (evidence > 220) + (evidence > 420)
    )


cdef inline int haste_class(int haste) noexcept nogil:
    return (haste > -4) + (haste > -1) + (haste > 0) + (haste > 3)


cdef inline int risk_of(const BestCaptures* bests, const float* chances) noexcept nogil:
    """What the next seat can expect from its best capture, in 16ths of a point."""
    cdef int at, rank
    cdef float risk = 0
    for at in range(count_bits(bests.capturing) - 1, -1, -1):
        rank = count_of(bests.by_gain, at)
        risk += chances[rank] * (4 * gain_of(bests.worth[rank]) - risk)
    return <int>risk


cdef inline int lay_class(
    Worker* worker, Counts table, int rank, int copies, float* chances, int to_beat
) noexcept nogil:
    """How laying `rank` would have compared with the move made, for a mover that held one of its `copies`."""
    if not copies or size_of(table) > MOST_TRIED_TABLE:
        return 0
    cdef float chance = chances[rank]
    chances[rank] *= (copies - 1) / <float>copies
    cdef int margin = -risk_of(best_captures_on(worker, table + one(rank), False), chances) - to_beat
    chances[rank] = chance
    return GAIN_CLASSES + (gain_class(margin) if margin > 0 else -gain_class(-margin))


cdef inline void describe_move(
    Worker* worker, const int16_t* evidence, const int16_t* on_next_seat, float* next_chances, const Habits* habits,
    const State* before, Play play, Reading* reading,
) noexcept nogil:
    cdef int16_t could[KINDS]
    cdef int rank, margin, passed, setup, step, played = KIND_RANK[play.kind], capturing = play.taken != 0
    cdef int held = worker.rules.held[before.ply][worker.rules.seat_at[before.ply]]
    cdef int stage = capturing * HAND_CARDS + held - 1, chances = min((habits.chances + 2) // 3, 4)
    cdef int greed = (capturing * 3 + (habits.chances > 0) + (habits.passes + habits.misses > 0)) * 3
    cdef int got = gain_of(capture_worth(worker.rules, play.kind, play.taken, before.table)) if capturing else 0
    cdef Counts after = table_after(before.table, play.kind, play.taken)
    cdef Counts unshown = unshown_cards(before) - one(played)
    cdef Inputs* inputs = &reading.inputs
    memcpy(could, best_captures_on(worker, before.table, False).worth, sizeof(could))
    cdef const BestCaptures* bests = best_captures_on(worker, after, False)
    cdef int risk = risk_of(bests, next_chances)
    cdef uint64_t setups = bests.gain_classes
    reading.head, inputs.whole_count, inputs.partial_count = held - 1, 6, 0
    inputs.whole[0] = READ_PLAYED + (capturing * KINDS + play.kind) * 4 + count_of(unshown, played)
    inputs.whole[1], inputs.whole[2] = READ_GAIN + gain_class(got), READ_PLY + before.ply
    inputs.whole[3] = READ_PASSES + 5 * chances + min(habits.passes, 4)
    inputs.whole[4] = READ_MISSES + 5 * chances + min(habits.misses, 4)
    inputs.whole[5] = READ_RISK + capturing * GAIN_CLASSES + gain_class(risk // 2)
    for rank in range(RANKS):
        margin, setup = gain_of(could[rank]) - got, count_of(setups, rank)
        passed = (could[rank] > 0) * (1 + (margin > -4) + (margin >= 0) + gain_class(max(margin, 0)))
        reading.terms[rank][0] = PASSED_TERMS + stage * PASSED_CLASSES + passed
        reading.terms[rank][1] = PLAYED_TERMS + (capturing * RANKS + played) * RANKS + rank
        reading.terms[rank][2] = SETUP_TERMS + stage * GAIN_CLASSES + setup
        step = haste_class(habits.haste[rank] - habits.haste[played])
        reading.terms[rank][3] = HABIT_TERMS + (greed + (passed > 0) + (margin > 0)) * 5 + step
        step = lay_class(worker, before.table, rank, count_of(unshown, rank), next_chances, 4 * got - risk)
        reading.terms[rank][4] = LAY_TERMS + stage * LAY_CLASSES + step
        add_input(inputs, READ_LAY + rank * LAY_CLASSES + step, step != 0)
        step = (5 * rank + count_of(unshown, rank)) * EVIDENCE_CLASSES + evidence_class(evidence[rank])
        add_input(inputs, READ_RANK + step, True)
        step = evidence_class(on_next_seat[rank])
        add_input(inputs, READ_NEXT_SEAT + rank * EVIDENCE_CLASSES + step, step != NEUTRAL)
        add_input(inputs, READ_PASSED + rank * PASSED_CLASSES + passed, passed != 0)
        add_input(inputs, READ_SETUP + rank * GAIN_CLASSES + setup, setup != 0)
        add_input(inputs, READ_TABLE + 2 * rank + (count_of(after, rank) > 1), count_of(after, rank) != 0)
        add_input(inputs, READ_TAKEN + rank, count_of(play.taken, rank) != 0)
        add_input(inputs, READ_HASTE + 5 * rank + haste_class(habits.haste[rank]), habits.haste[rank] != 0)


cdef inline void add_evidence(
    const int16_t* terms, const Network* reader, const Reading* reading, int16_t* evidence
) noexcept nogil:
    """The network's hidden units are its outputs. Weights of the first network have the terms alone."""
    cdef int16_t active[READER_WIDTH]
    cdef int32_t outputs[HIDDEN]
    cdef int rank, term, total
    if reader:
        add_rows(active, reader.rows, reader.rows, reader.rows, &reading.inputs, READER_WIDTH, 0)
        sum_hidden(reader, reading.head, active, outputs)
    for rank in range(RANKS):
        total = evidence[rank] + (outputs[rank] >> (HIDDEN_SHIFT - 8) if reader else 0)
        for term in range(TERMS_PER_RANK):
            total += terms[reading.terms[rank][term]]
        evidence[rank] = min(max(total, LEAST_EVIDENCE), MOST_EVIDENCE)
