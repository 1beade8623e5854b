"""Searches and solves for many positions in one call. Each row runs on one thread, as the single call would."""

cimport cython
from libc.math cimport NAN
from libc.stdint cimport int8_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from ..kernel.base.budget cimport NO_NODE_LIMIT, RUNNING, TOO_MANY_MOVES
from ..kernel.base.counts cimport ALL_CARDS, Mask, name_cards, to_counts
from ..kernel.base.platform cimport count_bits
from ..kernel.base.rng cimport Rng, stream, uniform
from ..kernel.game.match cimport UNDECIDED
from ..kernel.game.reachable cimport Flaw, complete_view, winner_on_bonuses
from ..kernel.game.ruleset cimport PLIES, RuleSet, in_last_round
from ..kernel.game.state cimport State
from ..kernel.game.view cimport UNKNOWN, SeatView, likely_score
from ..kernel.movegen.worker cimport Play, Worker
from ..kernel.playout.playout cimport GREEDY, RANDOM
from ..kernel.search.query cimport Answer, Problem, Query, ScoredPlay
from ..kernel.threads.parallel_rows cimport MAX_THREADS, NO_ROW, share_rows
from ..kernel.threads.thread_pool cimport Threads, leader
from ..position.view cimport View, as_mover
from ..rules.compiled cimport CompiledRules
from ..rules.queries cimport compiled_rules
from ..runtime.dispatch cimport kernel
from ..search.engine cimport Engine, thread_engine
from ..search.single_thread cimport card_of, has_failed, search_alone, start_clock
from ..weights.evaluation cimport Evaluation
from .arrays cimport Column, address_of, cell_or, cells, column_of

import numpy

from .positions import DEFAULT_RULES, read_arguments, read_limits, read_positions, refusal
from .results import BestMoves, Solutions
from ..checks import whole_number, wrong_type
from ..search.engine import Errand
from ..search.levels import LEVELS, UNTRAINED_NODES
from ..search.limits import checked_keyword
from ..errors import ArgumentError, PositionError, TablicError, TooManyMovesError

cdef enum:
    ROWS_PER_CHECK = 256
    MAX_LEVELS = 8

cdef struct Level:
    int64_t effort
    int64_t nodes
    int depth
    double lapses
    double slips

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
    Level levels[MAX_LEVELS]
    Query query  # all that the rows share
    uint64_t searches  # how many the threads have made before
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
    return ply if ply < PLIES and winner_on_bonuses(rules, seen) == UNDECIDED else UNKNOWN


cdef inline double seconds_at(const Task* task, int64_t row) noexcept nogil:
    return (<const double*>cells(task.time, row))[0] if task.time.values else task.query.seconds


cdef void write_row(const Task* task, int64_t row, const SeatView* seen, const ScoredPlay* best) noexcept nogil:
    task.card[row], task.taken[row] = card_of(best.play, seen.hand), name_cards(best.play.taken, seen.table)
    task.value[row], task.exact[row] = best.value, best.exact


cdef int64_t check_rows(Worker* worker, void* task, int64_t first, int64_t end) noexcept nogil:
    cdef SeatView seen
    cdef int64_t row
    for row in range(first, end):
        if read_row(worker.rules, <Task*>task, row, &seen) == UNKNOWN:
            return row
    return NO_ROW


cdef void play_at_level(
    Worker* worker, const Level* level, const SeatView* seen, Query* query, Play* lapse
) noexcept nogil:
    """A move that a policy makes is only valued."""
    cdef Rng rng = stream(query.seed, NO_NODE_LIMIT)
    query.effort, query.nodes, query.depth = level.effort, level.nodes, level.depth
    if uniform(&rng) < level.lapses:
        lapse[0] = kernel().policy_play(
            worker, RANDOM if uniform(&rng) < level.slips else GREEDY, to_counts(seen.hand), to_counts(seen.table), &rng
        )
        query.only_plays, query.only_count, query.depth = lapse, 1, 1


cdef int set_levels(Task* task, bint trained) except -1:
    for at, (_, limits, lapses, slips) in enumerate(LEVELS.values()):
        if "depth" in limits and not trained:
            limits = {"nodes": UNTRAINED_NODES}
        task.levels[at] = Level(
            limits.get("effort", 0), limits.get("nodes", NO_NODE_LIMIT), limits.get("depth", 0), lapses, slips
        )
    return 0


cdef void search_row(
    Worker* worker, const Task* task, int64_t row, const SeatView* seen, int ply, Answer* answer
) noexcept nogil:
    cdef Query query = task.query
    cdef Play lapse
    query.seconds, query.nodes = seconds_at(task, row), cell_or(task.nodes, row, NO_NODE_LIMIT)
    query.depth, query.seed = cell_or(task.depth, row, 0), cell_or(task.seed, row, stream(query.seed, row))
    query.effort = cell_or(task.effort, row, 0)
    if task.level.values:
        play_at_level(worker, &task.levels[cells(task.level, row)[0]], seen, &query, &lapse)
    # A worker's cache is marked with the number of the search, which must be new to every worker.
    worker.searches = task.searches + row
    search_alone(worker, &query, seen, ply, answer)
    if not has_failed(&worker.budget):
        write_row(task, row, seen, answer.plays)
        task.error[row], task.chance[row] = answer.plays.error, answer.plays.chance if query.match.known else NAN
        task.plain[row] = not query.evaluator.network


cdef void solve_row(
    Worker* worker, const Task* task, int64_t row, const SeatView* seen, int ply, Answer* answer
) noexcept nogil:
    cdef Problem problem
    cdef State* state = &problem.state
    cdef int seat
    memset(&problem, 0, sizeof(Problem))
    problem.hash_bits = task.query.hash_bits
    state.table, state.score, state.ply = to_counts(seen.table), likely_score(worker.rules, seen, ply), ply
    for seat in range(worker.rules.players):
        state.hands[seat] = to_counts(cells(task.hands, row)[seat])
    start_clock(&worker.budget, seconds_at(task, row), cell_or(task.nodes, row, NO_NODE_LIMIT))
    kernel().solve_deal(worker, &problem, answer)
    if answer.stop:
        task.card[row], task.taken[row], task.value[row], task.exact[row] = -1, 0, NAN, False
    else:
        write_row(task, row, seen, answer.plays)


cdef int64_t answer_rows(Worker* worker, void* address, int64_t first, int64_t end) noexcept nogil:
    cdef const Task* task = <Task*>address
    cdef Answer answer
    cdef SeatView from_columns
    cdef const SeatView* seen = &from_columns
    cdef int64_t at, row
    cdef int ply
    for at in range(first, end):
        if task.positions:
            seen, ply, row = task.positions[at].seen, task.positions[at].ply, task.positions[at].row
        else:
            ply, row = read_row(worker.rules, task, at, &from_columns), at
        memset(&answer, 0, sizeof(Answer))
        if task.open_hands:
            solve_row(worker, task, row, seen, ply, &answer)
        else:
            search_row(worker, task, row, seen, ply, &answer)
        task.spent[row] = answer.nodes
        free(answer.plays)
        if has_failed(&worker.budget):
            break
        worker.budget.stop = RUNNING
        if task.open_hands and answer.stop == TOO_MANY_MOVES:
            return row
    return NO_ROW


cdef int run_rows(
    Engine engine, CompiledRules rules, object columns, Task* task, int64_t count, object threads
) except -1:
    """Checks all `count` rows of the task before it works on any."""
    cdef int size = whole_number("threads", threads, 1, MAX_THREADS)
    cdef int64_t refused = NO_ROW, failed = NO_ROW, rows = columns.rows
    task.hands, task.tables = column_of(columns, "hands"), column_of(columns, "tables")
    task.unseen, task.seat = column_of(columns, "unseen"), column_of(columns, "seat")
    task.captured, task.points = column_of(columns, "captured"), column_of(columns, "points")
    task.last_capture, task.match_scores = column_of(columns, "last_capture"), column_of(columns, "match_scores")
    task.known, task.known_stock = column_of(columns, "known"), column_of(columns, "known_stock")
    task.missed = column_of(columns, "missed")
    task.time, task.nodes = column_of(columns, "time"), column_of(columns, "nodes")
    task.depth, task.seed = column_of(columns, "depth"), column_of(columns, "seed")
    task.effort, task.level = column_of(columns, "effort"), column_of(columns, "level")
    cdef Threads* workers = engine.pool.open(&rules.compiled, size, 0, -1)
    engine.allow_stop()
    with nogil:
        task.searches = leader(workers).searches
        if not task.positions:
            refused = share_rows(workers, check_rows, task, count, ROWS_PER_CHECK)
        if refused == NO_ROW and not workers.interrupted:
            failed = share_rows(workers, answer_rows, task, count, min(1 + count // (256 * workers.size), 16))
        leader(workers).searches = task.searches + rows
    engine.pool.close()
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
    """The rows of a `best_moves` that share one Query: they have the same rules, and all or none a match score."""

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
    whole_number("threads", threads, 1, MAX_THREADS)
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
        used.prepare(
            &group.task.query, group.evaluation, group.match_known, None, None, None, None, shared_seed, search,
            objective, opponent,
        )
        if counted or level is not None:
            group.task.query.seconds = -1
        set_levels(&group.task, group.evaluation.weights is not None)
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
        raise PositionError("solve needs two sides, and three players are three sides")
    columns = read_arguments(
        book, book.compiled.players, hands=hands, tables=tables, captured=captured, points=points,
        last_capture=last_capture, time=time, nodes=nodes,
    )

    memset(&task, 0, sizeof(Task))
    task.open_hands, task.query.seconds, task.query.hash_bits = True, -1, used.hash_bits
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
