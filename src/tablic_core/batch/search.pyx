"""Searches and solves for many positions in one call. Each row runs on one thread, as the single call would."""

cimport cython
from libc.math cimport NAN
from libc.stdint cimport int8_t, int64_t, uint8_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from ..kernel.base.budget cimport NO_DEADLINE, RUNNING
from ..kernel.base.counts cimport ALL_CARDS, Mask
from ..kernel.base.platform cimport count_bits
from ..kernel.base.rng cimport stream
from ..kernel.base.shared cimport (
    TABLIC_MAX_THREADS, TABLIC_NO_MEMORY, TABLIC_STOPPED, TABLIC_THREE_SIDES, TABLIC_TOO_MANY_MOVES, Error,
    Options, Value,
)
from ..kernel.engine.door cimport STYLE_COUNT, Question, Result, open_question, value_of
from ..kernel.engine.engine cimport STOPPABLE, Engine as KernelEngine, enter, leave
from ..kernel.engine.options cimport time_limit
from ..kernel.game.course cimport Course
from ..kernel.game.reachable cimport Flaw, check_mover, complete_view
from ..kernel.game.ruleset cimport MAX_SEATS, PLIES, RuleSet, in_last_round
from ..kernel.game.view cimport UNKNOWN, SeatView, likely_score
from ..kernel.movegen.worker cimport Worker
from ..kernel.threads.parallel_rows cimport NO_ROW, share_rows
from ..kernel.threads.thread_pool cimport Threads
from ..position.view cimport View, as_mover
from ..rules.compiled cimport CompiledRules
from ..rules.queries cimport compiled_rules
from ..runtime.door cimport annex, door
from ..runtime.failures cimport check
from ..search.engine cimport Engine, ask, thread_engine
from ..weights.weights cimport Evaluation
from .arrays cimport Column, address_of, cell_or, cells, column_of

import numpy

from .positions import DEFAULT_RULES, read_arguments, read_limits, read_positions, refusal
from .results import BestMoves, Solutions
from ..checks import whole_number, wrong_type
from ..search.engine import Errand
from ..search.limits import checked_keyword
from ..errors import ArgumentError, TablicError, TooManyMovesError

cdef enum:
    ROWS_PER_CHECK = 256

cdef struct PositionRow:
    const SeatView* seen
    int ply
    int64_t row  # in the whole call

cdef struct Task:
    const PositionRow* positions  # NULL where the columns from `hands` to `match_scores` stand for them
    bint open_hands  # solve: `hands` has every seat's
    Column hands, tables, unseen, captured, points, last_capture, seat, known, known_stock, match_scores
    Column missed
    Column time, effort, nodes, depth, seed, level
    const KernelEngine* engine
    Question question  # all that the rows share
    double styles[MAX_SEATS * STYLE_COUNT]
    int8_t* card
    Mask* taken
    double* value
    double* error
    double* chance
    uint8_t* exact
    uint8_t* plain
    int64_t* spent


cdef bint read_open_hands(const RuleSet* rules, const int64_t* hands, SeatView* seen) noexcept nogil:
    """The mover's view, with the other hands known. False unless the hands' sizes are those of a last round."""
    cdef int seat, held = 0
    cdef Mask in_play = seen.table
    for seat in range(rules.players):
        seen.known[seat] = hands[seat]
        held, in_play = held + count_bits(hands[seat]), in_play | hands[seat]
    if held > PLIES or not in_last_round(rules, PLIES - held):
        return False
    seen.seat = rules.seat_at[PLIES - held]
    seen.hand, seen.has_played, seen.played = hands[seen.seat], True, ALL_CARDS & ~in_play
    return True


cdef int read_row(const RuleSet* rules, const Task* task, int64_t row, SeatView* seen) noexcept nogil:
    """Returns the ply to assume, or UNKNOWN for a row that no deal can reach or that has no move."""
    cdef Flaw flaw
    cdef int at, ply
    cdef Mask unseen
    memset(seen, 0, <char*>&seen.history - <char*>seen)
    seen.hand, seen.table = cells(task.hands, row)[0], cells(task.tables, row)[0]
    seen.seat, seen.last_capture = cell_or(task.seat, row, UNKNOWN), cell_or(task.last_capture, row, UNKNOWN)
    seen.turn, seen.known_stock = UNKNOWN, cell_or(task.known_stock, row, 0)
    seen.has_captured, seen.has_points = task.captured.values != NULL, task.points.values != NULL
    seen.has_match_scores = task.match_scores.values != NULL
    for at in range(rules.sides):
        seen.captured[at] = cells(task.captured, row)[at] if seen.has_captured else 0
        seen.points[at] = cells(task.points, row)[at] if seen.has_points else 0
        seen.match_scores[at] = cells(task.match_scores, row)[at] if seen.has_match_scores else 0
    if task.known.values:
        for at in range(rules.players):
            seen.known[at] = cells(task.known, row)[at]
    if task.open_hands and not read_open_hands(rules, cells(task.hands, row), seen):
        return UNKNOWN
    seen.missed = cell_or(task.missed, row, 0)
    seen.has_played |= seen.missed > 0
    if task.unseen.values:
        unseen = cells(task.unseen, row)[0]
        if unseen & (seen.hand | seen.table):
            return UNKNOWN
        seen.has_played, seen.played = True, ALL_CARDS & ~(seen.hand | seen.table | unseen)
    ply = complete_view(rules, seen, &flaw)
    return UNKNOWN if ply == UNKNOWN or check_mover(rules, seen, ply) else ply


cdef int64_t check_rows(Worker* worker, void* task, int64_t first, int64_t end) noexcept nogil:
    cdef SeatView seen
    cdef int64_t row
    for row in range(first, end):
        if read_row(worker.rules, <Task*>task, row, &seen) == UNKNOWN:
            return row
    return NO_ROW


cdef void read_options(const Task* task, int64_t row, Options* options) noexcept nogil:
    options.seconds = time_limit((<const double*>cells(task.time, row))[0]) if task.time.values else 0
    options.nodes, options.effort = cell_or(task.nodes, row, 0), cell_or(task.effort, row, 0)
    options.depth, options.level = cell_or(task.depth, row, 0), cell_or(task.level, row, -1) + 1
    options.seed = cell_or(task.seed, row, stream(options.seed, row))


cdef Error answer_row(Worker* worker, const Task* task, int64_t row, const SeatView* seen, int ply) noexcept nogil:
    cdef Question question = task.question
    cdef Course course
    cdef Result result
    cdef Value best
    cdef int seat
    question.seen, question.ply = seen, ply
    read_options(task, row, &question.options)
    if task.open_hands:
        memset(&course.board, 0, sizeof(course.board))
        course.board.table, course.board.ply = seen.table, ply
        course.board.score = likely_score(worker.rules, seen, ply)
        for seat in range(worker.rules.players):
            course.board.hands[seat] = cells(task.hands, row)[seat]
        question.course = &course
    cdef Error error = annex().answer_row(task.engine, worker, &question, &result)
    task.spent[row] = result.answer.nodes
    if error and task.open_hands or not result.answer.count:
        task.card[row], task.taken[row], task.value[row], task.exact[row] = -1, 0, NAN, False
    else:
        best = value_of(&result, result.answer.plays)
        task.card[row], task.taken[row], task.value[row] = best.move.card, best.move.taken, best.value
        task.exact[row] = best.exact
        if not task.open_hands:
            task.error[row], task.chance[row], task.plain[row] = best.error, best.win_chance, result.is_plain
    door().free_result(&result)
    return error


cdef int64_t answer_rows(Worker* worker, void* address, int64_t first, int64_t end) noexcept nogil:
    cdef const Task* task = <Task*>address
    cdef SeatView seen
    cdef int64_t at
    cdef Error error
    for at in range(first, end):
        if task.positions:
            error = answer_row(worker, task, task.positions[at].row, task.positions[at].seen, task.positions[at].ply)
        else:
            error = answer_row(worker, task, at, &seen, read_row(worker.rules, task, at, &seen))
        if error in (TABLIC_STOPPED, TABLIC_NO_MEMORY):
            break
        worker.budget.stop = RUNNING
        if task.open_hands and error == TABLIC_TOO_MANY_MOVES:
            return at
    return NO_ROW


cdef int run_rows(
    Engine engine, CompiledRules rules, object columns, Task* task, int64_t count, object threads
) except -1:
    """Checks all `count` rows of the task before it works on any."""
    cdef int size = whole_number("threads", threads, 1, TABLIC_MAX_THREADS)
    cdef int64_t refused = NO_ROW, failed = NO_ROW
    task.hands, task.tables = column_of(columns, "hands"), column_of(columns, "tables")
    task.unseen, task.seat = column_of(columns, "unseen"), column_of(columns, "seat")
    task.captured, task.points = column_of(columns, "captured"), column_of(columns, "points")
    task.last_capture, task.match_scores = column_of(columns, "last_capture"), column_of(columns, "match_scores")
    task.known, task.known_stock = column_of(columns, "known"), column_of(columns, "known_stock")
    task.missed = column_of(columns, "missed")
    task.time, task.nodes = column_of(columns, "time"), column_of(columns, "nodes")
    task.depth, task.seed = column_of(columns, "depth"), column_of(columns, "seed")
    task.effort, task.level = column_of(columns, "effort"), column_of(columns, "level")
    task.engine = engine.handle.engine
    cdef Threads* workers = &engine.handle.engine.threads
    check(enter(engine.handle.engine, &rules.compiled, size, NO_DEADLINE, STOPPABLE))
    with nogil:
        if not task.positions:
            refused = share_rows(workers, check_rows, task, count, ROWS_PER_CHECK)
        if refused == NO_ROW and not workers.interrupted:
            failed = share_rows(workers, answer_rows, task, count, min(1 + count // (256 * workers.size), 16))
    check(leave(engine.handle.engine))
    if refused != NO_ROW:
        raise refusal(columns, rules, refused, open_hands=task.open_hands)
    if failed != NO_ROW:
        raise TooManyMovesError(f"row {failed}: there are over a million moves, which is too many to solve")
    return 0


cdef Engine engine_or_own(object engine):
    if engine is not None and not isinstance(engine, Engine):
        raise wrong_type("engine", engine, "an Engine")
    return thread_engine() if engine is None else engine


@cython.final
@cython.internal
cdef class Group:
    """The rows of a `best_moves` that share one Question: they have the same rules, and all or none a match score."""

    cdef CompiledRules rules
    cdef Evaluation evaluation
    cdef bint match_known
    cdef int64_t count
    cdef Task task

    def __cinit__(self, CompiledRules rules not None, bint match_known, int64_t count):
        self.rules, self.match_known, self.count = rules, match_known, count

    def __dealloc__(self):
        free(<void*>self.task.positions)


cdef list group_positions(list positions, object rules, object objective):
    """The groups point into `positions`, which must outlive them."""
    cdef CompiledRules required = None if rules is DEFAULT_RULES else compiled_rules(rules)
    cdef bint needs_match = checked_keyword("objective", objective) == "match"
    cdef View view
    cdef Group group
    cdef PositionRow* members
    cdef Py_ssize_t at, row
    rows_by_kind = {}
    for row in range(len(positions)):
        try:
            view = as_mover(positions[row])
        except TablicError as error:
            raise type(error)(f"row {row}: {error}") from None
        if required is not None and view.rules != required:
            raise ArgumentError(f"row {row}: rules is {required}, but this Position has its own: {view.rules}")
        if needs_match and not view.seen.has_match_scores:
            raise ArgumentError(f"row {row}: objective \"match\" needs the position's match_scores")
        rows_by_kind.setdefault((view.rules, view.seen.has_match_scores), []).append(row)
    groups = []
    for kind, rows in rows_by_kind.items():
        group = Group(*kind, len(rows))
        group.task.positions = members = <PositionRow*>calloc(len(rows), sizeof(PositionRow))
        if not members:
            raise MemoryError
        for at, row in enumerate(rows):
            view = positions[row]
            members[at] = PositionRow(&view.seen, view.assumed_ply, row)
        groups.append(group)
    return groups


def best_moves(
    hands, tables=None, rules=DEFAULT_RULES, *, unseen=None, captured=None, points=None, last_capture=None, seat=None,
    known=None, known_stock=None, match_scores=None, time=None, nodes=None, depth=None, seed=None, threads=1,
    search="auto", objective="auto", evaluator="auto", opponent="auto", engine=None, effort=None, level=None,
    missed=None,
):
    """`tablic.batch.best_moves`, for arrays or Positions."""
    cdef CompiledRules book
    cdef Engine used = engine_or_own(engine)
    cdef Group group
    whole_number("threads", threads, 1, TABLIC_MAX_THREADS)
    limits = {"time": time, "effort": effort, "nodes": nodes, "depth": depth, "seed": seed, "level": level}
    counted = [name for name in ("effort", "nodes", "depth") if limits[name] is not None]
    if level is not None and (counted or time is not None):
        raise ArgumentError(f"a level has limits of its own, so {[*counted, 'time'][0]} cannot be given with it")
    facts = {
        "tables": tables, "unseen": unseen, "captured": captured, "points": points, "last_capture": last_capture,
        "seat": seat, "known": known, "known_stock": known_stock, "match_scores": match_scores, "missed": missed,
    }
    positions = read_positions(hands, facts)
    if positions is None:
        book = compiled_rules(rules)
        columns = read_arguments(book, None, hands=hands, **facts, **limits)
        groups = [Group(book, match_scores is not None, columns.rows)]
    else:
        columns = read_limits(len(positions), limits)
        groups = group_positions(positions, rules, objective)

    found = BestMoves(*[numpy.empty(columns.rows, dtype) for dtype in ("i1", "u8", "f8", "f8", "?", "f8", "i8")])
    found.plain = numpy.empty(columns.rows, "?")
    shared_seed = None if seed is None else 0  # the Engine's generator moves on only if it is needed
    for group in groups:
        group.evaluation = used.evaluation(group.rules, evaluator)
        ask(&group.task.question, group.evaluation, search, objective, opponent, group.task.styles)
        if objective == "match" and not group.match_known:
            raise ArgumentError('objective "match" needs the position\'s match_scores')
        group.task.question.options.every_move = level is None  # so that a row is what `analyse` gives
        group.task.question.options.seed = used.next_seed(shared_seed)
        point_at(&group.task, found, found.exact)
        group.task.error, group.task.chance = <double*>address_of(found.error), <double*>address_of(found.win_chance)
        group.task.plain = <uint8_t*>address_of(found.plain)
    with Errand(used, "the batch"):
        for group in groups:
            run_rows(used, group.rules, columns, &group.task, group.count, threads)
    return found


def solve(
    hands, tables, rules="tablic", *, captured=None, points=None, last_capture=None, time=None, nodes=None, threads=1,
    engine=None,
):
    """A best move and the exact value of each last round, as `tablic.solve(Deal.from_hands(...))` gives them.

    `hands` is shaped (rows, players), and the other arguments are those of `best_moves`. A row whose limit runs out
    is marked as not solved.
    """
    cdef CompiledRules book = compiled_rules(rules)
    cdef Engine used = engine_or_own(engine)
    cdef Task task
    if book.compiled.sides != 2:
        check(TABLIC_THREE_SIDES)
    columns = read_arguments(
        book, book.compiled.players, hands=hands, tables=tables, captured=captured, points=points,
        last_capture=last_capture, time=time, nodes=nodes,
    )

    memset(&task, 0, sizeof(Task))
    open_question(&task.question, &book.compiled)
    task.open_hands = True
    found = Solutions(*[numpy.empty(columns.rows, dtype) for dtype in ("i1", "u8", "f8", "?", "i8")])
    point_at(&task, found, found.solved)
    with Errand(used, "the batch"):
        run_rows(used, book, columns, &task, columns.rows, threads)
    return found


cdef int point_at(Task* task, object found, object exact) except -1:
    task.card, task.taken = <int8_t*>address_of(found.card), <Mask*>address_of(found.taken)
    task.value, task.exact = <double*>address_of(found.value), <uint8_t*>address_of(exact)
    task.spent = <int64_t*>address_of(found.nodes)
    return 0
