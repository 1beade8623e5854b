# `solve`: a last round with all hands open, on one thread or several.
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
from ..movegen.worker cimport Worker, fetch_near_captures
from ..threads.thread_pool cimport Threads, leader, run_together
from .endgame cimport prove_best, prove_others
from .last_round cimport Solver
from .query cimport Answer, ScoredPlay, by_merit
from .solver cimport VISIT_BITS, open_solver
from .transpositions cimport LAST_CARDS, LAST_CARDS_BITS, has_large_table, share_table

cdef struct SharedSolve:
    Solver solver  # the calling thread's
    const State* state
    bint every_move
    Answer* answer
    int64_t visits[1 << VISIT_BITS]


cdef inline void prove_moves(Solver* solver, const State* state, bint every_move, Answer* answer) noexcept nogil:
    cdef Worker* worker = solver.worker
    worker.play_count = 0
    if not worker.budget.stop and prove_best(worker, solver, state, answer):
        if every_move:
            prove_others(worker, solver, state, answer)
        qsort(answer.plays, answer.count, sizeof(ScoredPlay), by_merit)
    answer.nodes, answer.stop = worker.budget.nodes, worker.budget.stop


cdef inline void solve_deal(
    Worker* worker, const State* state, bint every_move, int hash_bits, Answer* answer
) noexcept nogil:
    cdef Solver solver
    open_solver(&solver, worker, state, hash_bits)
    prove_moves(&solver, state, every_move, answer)


cdef inline void solve_job(Worker* worker, void* task) noexcept nogil:
    cdef SharedSolve* shared = <SharedSolve*>task
    cdef Solver solver
    cdef Answer unused
    if worker == shared.solver.worker:
        prove_moves(&shared.solver, shared.state, shared.every_move, shared.answer)
        fetch_add(worker.budget.interrupted, STOP_ASKED)
    elif open_solver(&solver, worker, shared.state, LAST_CARDS_BITS):
        share_table(&solver, &shared.solver, shared.state, shared.visits)
        memset(&unused, 0, sizeof(Answer))
        prove_moves(&solver, shared.state, shared.every_move, &unused)
        free(unused.plays)


cdef inline void solve_together(
    Threads* threads, const State* state, bint every_move, int hash_bits, Answer* answer
) noexcept nogil:
    cdef SharedSolve shared
    cdef int at
    if state.ply < PLIES - LAST_CARDS:
        fetch_near_captures(leader(threads))
    cdef bint opened = open_solver(&shared.solver, leader(threads), state, hash_bits)
    if threads.size == 1 or not opened or not has_large_table(&shared.solver, state):
        prove_moves(&shared.solver, state, every_move, answer)
        return
    shared.state, shared.every_move, shared.answer = state, every_move, answer
    memset(shared.visits, 0, sizeof(shared.visits))
    share_table(&shared.solver, &shared.solver, state, shared.visits)
    run_together(threads, solve_job, &shared, threads.size)
    fetch_add(&threads.interrupted, -STOP_ASKED)
    for at in range(1, threads.size):
        answer.nodes += threads.members[at].worker.budget.nodes
