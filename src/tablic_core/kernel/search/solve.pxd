# `solve`: the rest of a deal with all cards open, on one thread or several.
#
# The calling thread alone gives the answer, and the others only fill its table. Its move is the first in the root's
# order that has the best value, whatever the table held.
from libc.stdint cimport int64_t
from libc.stdlib cimport free, qsort
from libc.string cimport memset

from ..base.budget cimport STOP_ASKED
from ..base.platform cimport fetch_add
from ..game.ruleset cimport PLIES
from ..game.state cimport State
from ..movegen.moves cimport EVERY_CAPTURE, list_plays
from ..movegen.worker cimport Play, Worker, fetch_near_captures
from ..threads.thread_pool cimport Threads, add_tallies, clear_tallies, leader, run_together
from .answer cimport SOLVING, Answer, ScoredPlay
from .endgame cimport prove_best, prove_others
from .open_deal cimport UNBOUNDED, Solver, play_openly
from .probe cimport VISIT_BITS
from .query cimport Problem, book_nodes, by_merit, by_order
from .solver cimport bound_after, open_solver, value_after
from .transpositions cimport LAST_CARDS, share_table

cdef struct SharedSolve:
    Solver solver  # the calling thread's
    const Problem* problem
    Answer* answer
    int64_t visits[1 << VISIT_BITS]


cdef inline bint open_problem(Solver* solver, Worker* worker, const Problem* problem) noexcept nogil:
    cdef bint opened = open_solver(solver, worker, &problem.state, problem.dealt, problem.hash_bits)
    solver.report, solver.report_context = problem.report, problem.report_context
    return opened


cdef inline void prove_moves(Solver* solver, const Problem* problem, Answer* answer) noexcept nogil:
    cdef Worker* worker = solver.worker
    worker.play_count = 0
    if not worker.budget.stop and prove_best(worker, solver, &problem.state, answer):
        if problem.every_move:
            prove_others(worker, solver, &problem.state, answer)
        qsort(answer.plays, answer.count, sizeof(ScoredPlay), by_merit)
    answer.nodes, answer.stop = worker.budget.nodes, worker.budget.stop


cdef inline void solve_deal(Worker* worker, const Problem* problem, Answer* answer) noexcept nogil:
    cdef Solver solver
    open_problem(&solver, worker, problem)
    prove_moves(&solver, problem, answer)


cdef inline void solve_job(Worker* worker, void* task) noexcept nogil:
    cdef SharedSolve* shared = <SharedSolve*>task
    cdef const Problem* problem = shared.problem
    cdef Solver solver
    cdef Answer unused
    if worker == shared.solver.worker:
        prove_moves(&shared.solver, problem, shared.answer)
        fetch_add(worker.budget.interrupted, STOP_ASKED)
    elif open_solver(&solver, worker, &problem.state, problem.dealt, 0):
        share_table(&solver, &shared.solver, &problem.state, shared.visits)
        memset(&unused, 0, sizeof(Answer))
        prove_moves(&solver, problem, &unused)
        free(unused.plays)


cdef inline void solve_together(Threads* threads, const Problem* problem, Answer* answer) noexcept nogil:
    cdef SharedSolve shared
    cdef int at, ply = problem.state.ply
    if ply < PLIES - LAST_CARDS:
        fetch_near_captures(leader(threads))
    clear_tallies(threads)
    if open_problem(&shared.solver, leader(threads), problem) and threads.size > 1 and shared.solver.turns[ply].buckets:
        shared.problem, shared.answer = problem, answer
        memset(shared.visits, 0, sizeof(shared.visits))
        share_table(&shared.solver, &shared.solver, &problem.state, shared.visits)
        run_together(threads, solve_job, &shared, threads.size)
        fetch_add(&threads.interrupted, -STOP_ASKED)
        for at in range(1, threads.size):
            answer.nodes += threads.members[at].worker.budget.nodes
    else:
        prove_moves(&shared.solver, problem, answer)
    add_tallies(threads, &answer.stats.tally)
    book_nodes(answer, SOLVING, PLIES - ply)


cdef inline int solve_line(Worker* worker, const Problem* problem, int guess, Play* line) noexcept nogil:
    """Follows line[0], which is worth about `guess`, with the moves that `solve` would give. Returns the length."""
    cdef Solver solver
    cdef State state = problem.state
    cdef int at, value, length = 1
    if state.ply == PLIES - 1 or not open_problem(&solver, worker, problem):
        return length
    value = value_after(&solver, &state, line[0], guess, UNBOUNDED)
    while state.ply < PLIES - 1 and not worker.budget.stop:
        play_openly(&solver, &state, line[length - 1])
        value, worker.play_count = -value, 0
        list_plays(worker, state.hands[worker.rules.seat_at[state.ply]], state.table, EVERY_CAPTURE, False)
        qsort(worker.plays, worker.play_count, sizeof(Play), by_order)
        for at in range(worker.play_count):
            if worker.budget.stop or bound_after(&solver, &state, worker.plays[at], value) >= value:
                line[length] = worker.plays[at]
                break
        length += not worker.budget.stop
    return length
