# Runs a search or a solve: on an engine's threads, or as one row of a batch on one of them.
from libc.stdlib cimport free, malloc

from ..base.budget cimport (
    NO_NODE_LIMIT, OUT_OF_MEMORY, OUT_OF_NODES, RUNNING, allow_nodes, deadline_after, failure_of, halt,
)
from ..base.counts cimport to_counts
from ..base.platform cimport now, shared_read
from ..base.shared cimport (
    TABLIC_DEAL_OVER, TABLIC_NO_MEMORY, TABLIC_OK, TABLIC_OUT_OF_NODES, TABLIC_OUT_OF_TIME, TABLIC_STOPPED,
    TABLIC_THREE_SIDES, Error,
)
from ..base.rng cimport Rng, scramble, stream, uniform
from ..game.reachable cimport check_mover
from ..game.ruleset cimport PLIES
from ..movegen.worker cimport Play, Worker, same_play
from ..playout.playout cimport GREEDY, RANDOM
from ..playout.series cimport policy_play
from ..search.query cimport Problem, Query
from ..search.search cimport search as run_search
from ..search.solve cimport solve_deal, solve_together
from ..threads.thread_pool cimport Thread, Threads, leader
from .door cimport Question, Result, play_of
from .engine cimport CHEAP, STOPPABLE, Engine, enter, leave
from .options cimport LEVELS, Level
from .posing cimport pose, pose_problem, query_of

cdef enum:
    CHEAP_NODES = 500


cdef inline bint lapses(Worker* worker, const Question* question, Play* play) noexcept nogil:
    """Whether the level leaves this move to a policy. The cards are in the draw, since a caller may keep one seed."""
    cdef const Level* level = &LEVELS[question.options.level]
    cdef Rng rng = stream(question.options.seed, scramble(question.seen.hand) + question.seen.table)
    if not level.lapses or uniform(&rng) >= level.lapses:
        return False
    play[0] = policy_play(
        worker, RANDOM if uniform(&rng) < level.slips else GREEDY, to_counts(question.seen.hand),
        to_counts(question.seen.table), &rng,
    )
    return True


cdef inline int fold_asked(const Question* question, Play* plays) noexcept nogil:
    cdef int at, earlier, count = 0
    for at in range(question.move_count):
        plays[count], earlier = play_of(question.moves[at]), 0
        while not same_play(plays[earlier], plays[count]):
            earlier += 1
        count += earlier == count
    return count


cdef inline void search_on(Threads* threads, const Question* question, Result* result) noexcept nogil:
    cdef Query* query = query_of(result)
    cdef Play lapse
    cdef Play* asked = NULL
    if question.move_count:
        asked = <Play*>malloc(question.move_count * sizeof(Play))
        if not asked:
            halt(&leader(threads).budget, OUT_OF_MEMORY)
            return
        query.only_plays, query.only_count = asked, fold_asked(question, asked)
    elif lapses(leader(threads), question, &lapse):
        query.only_plays, query.only_count, query.depth = &lapse, 1, 1  # it is only valued
    run_search(threads, query, &result.answer)
    query.only_plays, query.given, result.is_plain = NULL, NULL, not query.evaluator.network
    free(asked)


cdef inline Error search(Engine* engine, const Question* question, Result* result) noexcept nogil:
    cdef double started = now()
    cdef Error error = pose(engine, question, result) or check_mover(question.rules, question.seen, question.ply)
    if error:
        return error
    cdef const Query* query = query_of(result)
    cdef bint is_cheap = query.depth == 1 or query.nodes <= CHEAP_NODES or 0 < query.effort <= CHEAP_NODES
    is_cheap |= LEVELS[question.options.level].lapses == 1
    error = enter(
        engine, question.rules, question.options.threads, deadline_after(started, query.seconds),
        STOPPABLE | CHEAP * is_cheap,
    )
    if error:
        return error
    search_on(&engine.threads, question, result)
    return leave(engine) or (TABLIC_OK if result.answer.count else TABLIC_NO_MEMORY)


cdef inline Error check_solvable(const Question* question) noexcept nogil:
    if question.rules.sides != 2:
        return TABLIC_THREE_SIDES
    return TABLIC_DEAL_OVER if question.course.board.ply == PLIES else TABLIC_OK


cdef inline Error why_unsolved(const Result* result, bint was_stopped) noexcept nogil:
    if not result.answer.stop:
        return TABLIC_OK
    if was_stopped:
        return TABLIC_STOPPED
    return TABLIC_OUT_OF_NODES if result.answer.stop == OUT_OF_NODES else TABLIC_OUT_OF_TIME


cdef inline Error solve(Engine* engine, const Question* question, Result* result) noexcept nogil:
    cdef double started = now()
    cdef Problem problem
    # How many nodes threads need is down to chance, and whether a node limit is met must not be.
    cdef int threads = 1 if question.options.nodes else question.options.threads
    cdef Error error = pose(engine, question, result) or check_solvable(question) or enter(
        engine, question.rules, threads, deadline_after(started, query_of(result).seconds), STOPPABLE
    )
    if error:
        return error
    pose_problem(result, question.options.every_move, &problem)
    problem.report, problem.report_context = question.report, question.context
    allow_nodes(&leader(&engine.threads).budget, query_of(result).nodes)
    solve_together(&engine.threads, &problem, &result.answer)
    error = why_unsolved(result, shared_read(&engine.threads.interrupted) != 0)
    return leave(engine) or error


cdef inline Error answer_row(
    const Engine* engine, Worker* worker, const Question* question, Result* result
) noexcept nogil:
    """Searches or solves on a worker of an engine that has been entered. The question is known to have a move."""
    cdef Thread member
    cdef Thread* members = &member
    cdef Threads alone = Threads(members=&members, size=1, interrupted=0)
    cdef Problem problem
    cdef Error error = pose(engine, question, result)
    if error:
        halt(&worker.budget, OUT_OF_MEMORY)
        return error
    member.worker, worker.play_count, worker.budget.stop = worker, 0, RUNNING
    worker.budget.deadline = deadline_after(now(), query_of(result).seconds)
    allow_nodes(&worker.budget, query_of(result).nodes if question.course else NO_NODE_LIMIT)
    if not question.course:
        search_on(&alone, question, result)
        return failure_of(worker.budget.stop)
    pose_problem(result, False, &problem)
    solve_deal(worker, &problem, &result.answer)
    return failure_of(worker.budget.stop) or why_unsolved(result, False)
