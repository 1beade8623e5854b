# One batch of a search: some moves, each tried in a run of worlds.
#
# The trials are cut into units. A unit's result depends only on its number, threads claim units in order, and the
# batch keeps the longest run of units from the start that fits the node limit. So the result is the same for any
# number of threads.
from libc.stdint cimport int64_t, uint64_t

from ..base.budget cimport OUT_OF_NODES, allow_nodes, watch_clock
from ..base.platform cimport fetch_add, shared_read
from ..base.rng cimport Rng
from ..belief.worlds cimport Sampler, sample_world
from ..eval.evaluator cimport WORST
from ..game.match cimport win_chance
from ..game.state cimport State, advance, hidden_from
from ..movegen.worker cimport SMALL_HASH_BITS, Play, Worker, forget_positions
from ..threads.thread_pool cimport Crew, run_together
from .expectimax cimport expectimax_after
from .lookahead cimport Lookahead, Outcome
from .minimax cimport minimax_after
from .query cimport EXPECTIMAX, MINIMAX, ROLLOUTS, Method
from .rollout cimport roll_out

cdef enum:
    MAX_SEARCHED = 48  # moves
    MAX_TRIALS = 4096
    MAX_UNITS = 512
    UNFINISHED = -1

cdef struct Batch:
    Sampler sampler
    Lookahead ahead
    Method method
    uint64_t choice_salt
    Play plays[MAX_SEARCHED]
    int play_count
    int64_t first_world
    int trials  # trial t is move t % play_count in world first_world + t // play_count
    int unit_trials
    int64_t node_limit
    Outcome outcomes[MAX_TRIALS]
    int64_t next_unit
    int64_t nodes_spent
    int64_t unit_nodes[MAX_UNITS]


cdef inline Outcome try_play(Worker* worker, const Batch* batch, const State* world, Play play, Rng rng) noexcept nogil:
    cdef const Lookahead* ahead = &batch.ahead
    cdef State state = world[0]
    cdef int seat, value
    if batch.method == ROLLOUTS:
        return roll_out(worker, ahead, world, &batch.sampler.knowledge.clues, play, rng)
    if batch.method == MINIMAX:
        value = minimax_after(worker, ahead, world, &batch.sampler.knowledge.clues, play, WORST, -WORST)
    else:
        # Only the world's past is used: which cards are gone, where the position does not say.
        state.stock = hidden_from(world, ahead.seat)
        for seat in range(worker.rules.players):
            state.hands[seat] *= seat == ahead.seat
        value = expectimax_after(worker, ahead, &state, &batch.sampler.knowledge.clues, play)
    advance(worker.rules, &state, play.kind, play.take)
    return Outcome(value, win_chance(worker.rules, ahead.match, &state, ahead.side, value) if ahead.match.known else 0)


cdef inline void work_on_batch(Worker* worker, void* task) noexcept nogil:
    cdef Batch* batch = <Batch*>task
    cdef int unit, trial, first
    cdef State world
    cdef Rng rng = 0
    worker.choice_salt = batch.choice_salt
    while shared_read(&batch.nodes_spent) <= batch.node_limit:
        unit = fetch_add(&batch.next_unit, 1)
        first = unit * batch.unit_trials
        allow_nodes(&worker.budget, batch.node_limit)
        if first >= batch.trials or watch_clock(&worker.budget):
            return
        for trial in range(first, min(first + batch.unit_trials, batch.trials)):
            if trial == first or trial % batch.play_count == 0:
                rng = sample_world(&batch.sampler, batch.first_world + trial // batch.play_count, &world)
                if batch.method == MINIMAX:
                    forget_positions(worker, SMALL_HASH_BITS)
            batch.outcomes[trial] = try_play(worker, batch, &world, batch.plays[trial % batch.play_count], rng)
            if worker.budget.stop:
                break
        fetch_add(&batch.nodes_spent, worker.budget.nodes)
        if worker.budget.stop and worker.budget.stop != OUT_OF_NODES:
            return
        batch.unit_nodes[unit] = worker.budget.nodes


cdef inline int run_batch(Crew* crew, Batch* batch, int worlds, int64_t* nodes) noexcept nogil:
    """Returns how many worlds were finished, and adds the work to `nodes`."""
    cdef int unit, units
    cdef int64_t spent = 0
    batch.trials = worlds * batch.play_count
    batch.unit_trials = 1 if batch.method == EXPECTIMAX else batch.play_count * (1 + worlds // 64)
    units = (batch.trials + batch.unit_trials - 1) // batch.unit_trials
    batch.next_unit = batch.nodes_spent = 0
    for unit in range(units):
        batch.unit_nodes[unit] = UNFINISHED
    run_together(crew, work_on_batch, batch, units)
    nodes[0] += min(batch.nodes_spent, batch.node_limit)
    for unit in range(units):
        spent += batch.unit_nodes[unit]
        if batch.unit_nodes[unit] == UNFINISHED or spent > batch.node_limit:
            return unit * batch.unit_trials // batch.play_count
    return worlds
