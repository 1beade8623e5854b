# Play by a fixed policy: one move, many deals, or deals to learn from.
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy, memset

from ..base.budget cimport NO_DEADLINE
from ..base.counts cimport KIND_OF_CARD, Mask, spread_kinds, to_counts
from ..base.platform cimport free_table, new_table
from ..base.shared cimport TABLIC_BAD_WEIGHTS, TABLIC_NO_MEMORY, CardMove, Error
from ..base.rng cimport Rng, stream
from ..belief.worlds cimport Knowledge, gather_knowledge
from ..eval.evaluator cimport Evaluator
from ..game.course cimport Course
from ..game.dealing cimport OPENING_CARDS
from ..game.ruleset cimport PLIES, RuleSet
from ..game.state cimport POINT
from ..movegen.worker cimport Worker
from ..network.layout cimport layout_for
from ..playout.playout cimport LEARNED, Playout, Policy, hand_in
from ..playout.series cimport Series, play_series, policy_play
from ..threads.thread_pool cimport leader
from ..train.learning cimport Student
from ..train.lessons cimport School
from ..train.training cimport Training, train as run_training
from .door cimport Drill, Playouts, Shapes, name_play
from .engine cimport CHEAP, STOPPABLE, Engine, enter, leave
from .weights cimport evaluator_of, shapes_of


cdef inline Error policy_move(
    Engine* engine, const RuleSet* rules, Policy policy, Mask hand, Mask table, uint64_t seed, CardMove* move
) noexcept nogil:
    """The greedy policy's or the random one's."""
    cdef Rng rng = stream(seed, 0)
    cdef Error error = enter(engine, rules, 1, NO_DEADLINE, CHEAP)
    if error:
        return error
    cdef Worker* worker = leader(&engine.threads)
    move[0] = name_play(policy_play(worker, policy, to_counts(hand), to_counts(table), &rng), hand, table)
    return leave(engine)


cdef inline void lay_out(const RuleSet* rules, const Course* course, Playout* playout) noexcept nogil:
    cdef int at
    playout.table, playout.score = to_counts(course.board.table), course.board.score
    for at in range(PLIES):
        playout.kinds[at] = KIND_OF_CARD[course.deck[OPENING_CARDS + at]]
    for at in range(rules.players):
        spread_kinds(to_counts(course.board.hands[at]), hand_in(rules, playout, course.board.ply, at))


cdef inline Error play_deals(Engine* engine, const Playouts* wanted) noexcept nogil:
    cdef Series series
    cdef Playout start
    cdef Knowledge knowledge
    memset(&series, 0, sizeof(Series))
    series.policy, series.seed, series.first, series.count = wanted.policy, wanted.seed, wanted.first, wanted.count
    series.scores, series.trace = wanted.scores, wanted.trace
    if wanted.policy == LEARNED:
        series.evaluator = evaluator_of(wanted.evaluation)
    if wanted.course:
        lay_out(wanted.rules, wanted.course, &start)
        series.start, series.ply = &start, wanted.course.board.ply
    elif wanted.seen:
        gather_knowledge(wanted.rules, wanted.seen, wanted.ply, &knowledge)
        series.knowledge, series.ply = &knowledge, wanted.ply
    cdef Error error = enter(engine, wanted.rules, wanted.threads, NO_DEADLINE, STOPPABLE)
    if error:
        return error
    play_series(&engine.threads, &series)
    return leave(engine)


cdef inline int64_t padded(int64_t count) noexcept nogil:
    return (count + 15) // 16 * 16


cdef inline void seat_students(const Shapes* shapes, Training* training) noexcept nogil:
    """Points them into the training's arrays."""
    cdef School* school = &training.run.school
    cdef Student* student
    cdef int64_t at = 0
    cdef int number
    for number in range(shapes.count):
        student = &school.evaluator if number == 0 else &school.scout if number == 1 else &school.reader
        student.layout = layout_for(shapes.inputs[number], shapes.widths[number])
        student.weights, student.gradient = training.weights + at, training.gradient + at
        at += padded(student.layout.end)
    school.terms, school.terms_gradient = training.weights + at, training.gradient + at


cdef inline Error train(Engine* engine, Drill* drill) noexcept nogil:
    """Plays by the drill's evaluation, and improves its state."""
    cdef Evaluator evaluator = evaluator_of(drill.evaluation)
    cdef Shapes shapes = shapes_of(False, evaluator.network.width)
    cdef int64_t size = padded(shapes.terms)
    cdef int number
    for number in range(shapes.count):
        size += padded(layout_for(shapes.inputs[number], shapes.widths[number]).end)
    if drill.state_bytes != 2 * size * <int>sizeof(float) or not evaluator.scout:
        return TABLIC_BAD_WEIGHTS
    cdef size_t room = 3 * size * sizeof(float) + sizeof(Training)
    cdef float* floats = <float*>new_table(room, True)
    cdef Error error = enter(engine, drill.evaluation.rules, 1, NO_DEADLINE, 0) if floats else TABLIC_NO_MEMORY
    if error:
        free_table(floats, room)
        return error
    cdef Training* training = <Training*>(floats + 3 * size)
    memcpy(floats, drill.state, drill.state_bytes)
    training.weights, training.variance, training.gradient = floats, floats + size, floats + 2 * size
    training.deals, training.seed, training.rate, training.size = drill.deals, drill.seed, drill.rate, size
    training.run.evaluator, training.run.school.unit = evaluator, POINT * evaluator.network.unit
    seat_students(&shapes, training)
    run_training(leader(&engine.threads), training)
    memcpy(drill.state, floats, drill.state_bytes)
    drill.loss, drill.finished = training.run.school.loss / training.run.school.lessons, training.run.finished
    drill.total, drill.edge, drill.edge_squared = training.run.total, training.run.edge, training.run.edge_squared
    free_table(floats, room)
    return leave(engine)
