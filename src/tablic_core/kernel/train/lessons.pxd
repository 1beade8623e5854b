# What each of the three networks learns from self-play: the slopes of its loss.
from libc.stdint cimport int16_t, int64_t, uint16_t
from libc.string cimport memcpy, memset

from ..base.counts cimport KIND_RANK, RANKS, count_of, size_of
from ..belief.beliefs cimport SURE, BeliefModel, Clues, expect_hand
from ..belief.reader cimport LEAST_EVIDENCE, MOST_EVIDENCE, TERMS_PER_RANK, Reading
from ..eval.inputs cimport Viewpoint, move_details, move_inputs
from ..game.ruleset cimport RuleSet
from ..game.state cimport POINT, State, advance, lead_of
from ..movegen.best_captures cimport best_captures_on
from ..movegen.worker cimport BestCaptures, Play, Worker
from ..network.network cimport HIDDEN, MAX_WIDTH, NO_INPUT, Inputs
from ..opponent.styles cimport decay
from .learning cimport (
    Pass, Rows, Student, back_from_hidden, back_from_output, blame_rows, list_rows, pass_to_hidden, pass_to_output,
    sum_rows,
)

cdef enum:
    MAX_COMPARED = 16  # moves of one position
    DIFFERENCE_WEIGHT = 2  # of the error in a difference between moves, beside that in a value

cdef struct School:
    Student evaluator
    Student scout
    Student reader
    float* terms  # of the beliefs, in natural-log units
    float* terms_gradient
    float unit  # the POINTs that an output of 1 stands for
    double loss  # the evaluator's, in squared units
    int64_t lessons

# A move as a network reads it, and what it is to say.
cdef struct Lesson:
    Rows rows
    int head
    int lead  # after the move, in POINTs like the target
    int target

# A position's moves on their way through a network.
cdef struct Passes:
    Rows shared
    Pass moves[MAX_COMPARED]
    float errors[MAX_COMPARED]  # the output less the target, in units; on the way back, the loss's slope


cdef inline void write_lesson(
    Worker* worker, const Viewpoint* view, const State* state, Play play, bint detailed, Lesson* lesson
) noexcept nogil:
    cdef const RuleSet* rules = worker.rules
    cdef int seat = rules.seat_at[state.ply]
    cdef State after = state[0]
    cdef Inputs inputs
    advance(rules, &after, play.kind, play.taken)
    cdef const BestCaptures* bests = best_captures_on(worker, after.table, False)
    move_inputs(rules, view, &after, bests, KIND_RANK[play.kind], &inputs)
    if detailed:
        move_details(rules, view, &after, bests, &inputs)
    list_rows(&inputs, view.shared.whole[KIND_RANK[play.kind]], &lesson.rows)
    lesson.head, lesson.lead = size_of(after.hands[seat]), POINT * lead_of(rules, &after.score, rules.side_of[seat])


cdef inline void pass_forward(
    const Student* student, float unit, const Inputs* shared, const Lesson* lessons, int count, Passes* passes
) noexcept nogil:
    cdef float sums[MAX_WIDTH]
    cdef int at
    memset(sums, 0, student.layout.width * sizeof(float))
    list_rows(shared, NO_INPUT, &passes.shared)
    sum_rows(student, &passes.shared, sums)
    for at in range(count):
        memcpy(passes.moves[at].first, sums, student.layout.width * sizeof(float))
        passes.moves[at].head = lessons[at].head
        sum_rows(student, &lessons[at].rows, passes.moves[at].first)
        passes.errors[at] = pass_to_output(student, &passes.moves[at]) - (lessons[at].target - lessons[at].lead) / unit


cdef inline void pass_back(Student* student, const Lesson* lessons, int count, Passes* passes) noexcept nogil:
    cdef float blame[MAX_WIDTH]
    cdef int at, place
    memset(blame, 0, student.layout.width * sizeof(float))
    for at in range(count):
        back_from_output(student, &passes.moves[at], passes.errors[at])
        blame_rows(student, &lessons[at].rows, passes.moves[at].first)
        for place in range(student.layout.width):
            blame[place] += passes.moves[at].first[place]
    blame_rows(student, &passes.shared, blame)


cdef inline void teach_evaluator(School* school, const Inputs* shared, const Lesson* lessons, int count) noexcept nogil:
    """The squared error of the move played, and of its difference from the rival, if there is one."""
    cdef Passes passes
    pass_forward(&school.evaluator, school.unit, shared, lessons, count, &passes)
    cdef float apart = passes.errors[0] - passes.errors[1] if count == 2 else 0
    school.loss += passes.errors[0] * passes.errors[0] + DIFFERENCE_WEIGHT * apart * apart
    school.lessons += 1
    passes.errors[0], passes.errors[1] = passes.errors[0] + DIFFERENCE_WEIGHT * apart, -DIFFERENCE_WEIGHT * apart
    pass_back(&school.evaluator, lessons, count, &passes)


cdef inline void soften(float* values, int count) noexcept nogil:
    """Softmax."""
    cdef float most = values[0], total = 0
    cdef int at
    for at in range(count):
        most = max(most, values[at])
    for at in range(count):
        values[at] = decay(values[at] - most)
        total += values[at]
    for at in range(count):
        values[at] /= total


cdef inline void teach_scout(
    School* school, const Inputs* shared, const Lesson* lessons, int count, float heat
) noexcept nogil:
    """Cross-entropy with the evaluator's softmax, so that the scout spends nothing on moves far behind."""
    cdef Passes passes
    cdef float wanted[MAX_COMPARED]
    cdef int at
    pass_forward(&school.scout, school.unit, shared, lessons, count, &passes)
    for at in range(count):
        wanted[at] = lessons[at].target / heat
        passes.errors[at] = wanted[at] + passes.errors[at] * school.unit / heat
    soften(wanted, count)
    soften(passes.errors, count)
    for at in range(count):
        passes.errors[at] -= wanted[at]
    pass_back(&school.scout, lessons, count, &passes)


cdef inline void teach_reader(
    School* school, const RuleSet* rules, const BeliefModel* model, const Reading* reading, const Clues* opened,
    const State* after,
) noexcept nogil:
    """The log-likelihood of the last mover's real hand, as the next seat sees it. `opened` is from `open_reading`."""
    cdef int rank, term, evidence, seat = rules.seat_at[after.ply - 1]
    cdef Clues clues = opened[0]
    cdef int16_t* found = clues.evidence[seat]
    cdef uint16_t chances[16]
    cdef float slopes[HIDDEN]
    cdef Rows rows
    cdef Pass run
    memset(run.first, 0, school.reader.layout.width * sizeof(float))
    memset(slopes, 0, sizeof(slopes))
    run.head = reading.head
    list_rows(&reading.inputs, NO_INPUT, &rows)
    sum_rows(&school.reader, &rows, run.first)
    pass_to_hidden(&school.reader, &run)
    for rank in range(RANKS):
        for term in range(TERMS_PER_RANK):
            run.hidden[rank] += school.terms[reading.terms[rank][term]]
        evidence = found[rank] + <int>(256 * min(max(run.hidden[rank], <float>-100), <float>100))
        found[rank] = min(max(evidence, LEAST_EVIDENCE), MOST_EVIDENCE)
    expect_hand(rules, model, &clues, after, seat, chances)
    for rank in range(RANKS):
        slopes[rank] = chances[rank] / <float>SURE - (count_of(after.hands[seat], rank) != 0)
        if found[rank] == (LEAST_EVIDENCE if slopes[rank] > 0 else MOST_EVIDENCE):
            slopes[rank] = 0
        for term in range(TERMS_PER_RANK):
            school.terms_gradient[reading.terms[rank][term]] += slopes[rank]
    back_from_hidden(&school.reader, &run, slopes)
    blame_rows(&school.reader, &rows, run.first)
