# A search's way through a last round in which every hand is known: the exact solve, and under a tight limit a
# narrow one before it.
from libc.stdint cimport int64_t

from ..base.budget cimport RUNNING, TOO_MANY_MOVES, allow_nodes, extend
from ..base.counts cimport size_of
from ..base.platform cimport now
from ..base.tuning cimport EVALUATOR_EFFORT, NARROW_FROM, SOLVER_SPEED, SOLVING_EFFORT
from ..belief.beliefs cimport unplaced
from ..belief.worlds cimport past_is_known
from ..game.ruleset cimport PLIES, RuleSet
from ..game.state cimport State
from ..movegen.worker cimport Worker
from .answer cimport MINIMAX, SOLVING, Answer
from .endgame cimport finish_endgame, prove_best
from .open_deal cimport Solver
from .query cimport Query, book_nodes, push_root_plays
from .solver cimport narrow_solver, open_solver


cdef inline State only_world(const RuleSet* rules, const Query* query) noexcept nogil:
    cdef State world = query.knowledge.state
    cdef int seat
    for seat in range(rules.players):
        if seat != query.knowledge.seat:
            world.hands[seat] = query.knowledge.clues.known[seat]
            if size_of(world.hands[seat]) < rules.held[world.ply][seat]:
                world.hands[seat] += unplaced(&query.knowledge.clues, world.stock, query.knowledge.seat)
    world.stock = 0
    return world


cdef inline bint try_solve(
    Worker* worker, Solver* solver, const Query* query, const State* world, bint narrow, Answer* answer
) noexcept nogil:
    """Without `effort`, a quarter of the limits is held back, for an estimate in case the proof does not come."""
    cdef double deadline = worker.budget.deadline
    cdef int64_t left = query.nodes - answer.nodes
    if not query.effort:
        worker.budget.deadline, left = deadline - (deadline - now()) / 4, left - left // 4
    allow_nodes(&worker.budget, left)
    push_root_plays(worker, query.only_plays, query.only_count)
    cdef bint proven = open_solver(solver, worker, world, NULL, query.hash_bits)
    if narrow:
        narrow_solver(solver, world)
    proven = proven and prove_best(worker, solver, world, answer)
    answer.nodes += min(worker.budget.nodes, left)
    book_nodes(answer, SOLVING, PLIES - world.ply)
    worker.play_count = 0
    if worker.budget.stop == TOO_MANY_MOVES:
        worker.budget.stop = RUNNING
    extend(&worker.budget, deadline)
    allow_nodes(&worker.budget, query.nodes - answer.nodes)
    return proven


cdef inline bint solve_known_hands(Worker* worker, Query* query, Answer* answer) noexcept nogil:
    """False if the limits do not allow it. A solve takes about twice the nodes for each further card."""
    cdef Solver solver
    cdef State world = only_world(worker.rules, query)
    cdef int cards = PLIES - world.ply
    cdef double usual_nodes = 1 << (cards - 1)
    cdef double room = min(<double>query.nodes, SOLVER_SPEED * query.timely_nodes) / 2
    if query.effort:
        room = min(room, SOLVING_EFFORT * <double>(query.effort - EVALUATOR_EFFORT))
    cdef bint narrow = worker.rules.players == 2 and cards >= NARROW_FROM and room < usual_nodes
    if query.effort and room < usual_nodes / (2 if narrow else 1):
        return False
    if narrow:
        if not try_solve(worker, &solver, query, &world, True, answer):
            return False
        answer.method, answer.plays[0].exact = MINIMAX, False
    if narrow and query.effort or not try_solve(worker, &solver, query, &world, False, answer):
        return narrow
    if query.effort and not query.for_match and past_is_known(&query.knowledge):
        # The best move is proven, and the rest may cost no more than usual.
        allow_nodes(&worker.budget, min(query.nodes - answer.nodes, query.effort))
    finish_endgame(worker, &solver, query, &world, answer)
    answer.nodes += min(worker.budget.nodes, worker.budget.node_limit)
    book_nodes(answer, SOLVING, cards)
    return True
