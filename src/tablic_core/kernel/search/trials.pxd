# One batch of trials: some moves, each tried in a run of worlds.
#
# The trials are cut into units. A unit's result depends only on its number, threads claim units in order, and the
# batch keeps the longest run of units from the start that fits the node limit. So the result is the same for any
# number of threads.
from libc.stdint cimport int64_t, uint64_t

from ..base.budget cimport OUT_OF_NODES, UNKNOWN_METHOD, allow_nodes, halt, watch_clock
from ..base.platform cimport fetch_add, shared_read
from ..base.rng cimport GOLDEN, Rng
from ..belief.herding cimport Herd, grow_herd, herded_world
from ..belief.worlds cimport Sampler, sample_world
from ..eval.evaluator cimport WORST
from ..game.state cimport State, advance, hidden_from
from ..movegen.worker cimport Play, Worker, forget_positions
from ..threads.thread_pool cimport Threads, run_together
from .answer cimport EXPECTIMAX, MINIMAX, ROLLOUTS, Method
from .expectimax cimport expectimax_after
from .lookahead cimport Lookahead, Outcome
from .minimax cimport minimax_after
from .rollout cimport outcome_at, roll_out

cdef enum:
    MAX_SEARCHED = 48  # moves
    MAX_TRIALS = 4096
    MAX_UNITS = 512
    UNFINISHED = -1

cdef struct Trials:
    Sampler sampler
    Herd herd
    Lookahead ahead
    Method method
    uint64_t choice_salt
    Play plays[MAX_SEARCHED]
    int play_count
    int64_t first_world
    int count  # trial t is move t % play_count in world first_world + t // play_count
    int unit_trials
    int64_t node_limit
    Outcome outcomes[MAX_TRIALS]
    int64_t next_unit
    int64_t nodes_spent
    int64_t unit_nodes[MAX_UNITS]


cdef inline Outcome try_play(
    Worker* worker, const Trials* trials, const State* world, Play play, Rng rng
) noexcept nogil:
    cdef const Lookahead* ahead = &trials.ahead
    cdef State state = world[0]
    cdef int seat, value
    if trials.method == ROLLOUTS:
        return roll_out(worker, ahead, world, &trials.sampler.knowledge.clues, play, rng)
    if trials.method == MINIMAX:
        value = minimax_after(worker, ahead, world, &trials.sampler.knowledge.clues, play, WORST, -WORST)
    elif trials.method == EXPECTIMAX:
        # Only the world's past is used: which cards are gone, where the position does not say.
        state.stock = hidden_from(world, ahead.seat)
        for seat in range(worker.rules.players):
            state.hands[seat] *= seat == ahead.seat
        value = expectimax_after(worker, ahead, &state, &trials.sampler.knowledge.clues, play)
    else:
        halt(&worker.budget, UNKNOWN_METHOD)
        return Outcome(0, 0)
    advance(worker.rules, &state, play.kind, play.taken)
    return outcome_at(worker.rules, ahead, &state, value)


cdef inline void work_on_trials(Worker* worker, void* task) noexcept nogil:
    cdef Trials* trials = <Trials*>task
    cdef int unit, trial, first
    cdef int64_t number
    cdef State world
    cdef Rng rng = 0
    while shared_read(&trials.nodes_spent) <= trials.node_limit:
        unit = fetch_add(&trials.next_unit, 1)
        first = unit * trials.unit_trials
        allow_nodes(&worker.budget, trials.node_limit)
        if first >= trials.count or watch_clock(&worker.budget):
            return
        for trial in range(first, min(first + trials.unit_trials, trials.count)):
            if trial == first or trial % trials.play_count == 0:
                number = herded_world(&trials.herd, trials.first_world + trial // trials.play_count)
                rng = sample_world(&trials.sampler, number, &world)
                # A choice that is recalled holds only for the card counts that it was made with.
                worker.choice_salt = trials.choice_salt + ((world.score.cards[0] + 64 * world.score.cards[1]) * GOLDEN)
                if trials.method == MINIMAX:
                    forget_positions(worker)
            trials.outcomes[trial] = try_play(worker, trials, &world, trials.plays[trial % trials.play_count], rng)
            if worker.budget.stop:
                break
        fetch_add(&trials.nodes_spent, worker.budget.nodes)
        if worker.budget.stop and worker.budget.stop != OUT_OF_NODES:
            return
        trials.unit_nodes[unit] = worker.budget.nodes


cdef inline int run_trials(Threads* threads, Trials* trials, int worlds, int64_t* nodes) noexcept nogil:
    """Returns how many worlds were finished, and adds the work to `nodes`."""
    cdef int unit, units
    cdef int64_t spent = 0
    trials.count = worlds * trials.play_count
    trials.unit_trials = 1 if trials.method == EXPECTIMAX else trials.play_count * (1 + worlds // 64)
    units = (trials.count + trials.unit_trials - 1) // trials.unit_trials
    trials.next_unit = trials.nodes_spent = 0
    for unit in range(units):
        trials.unit_nodes[unit] = UNFINISHED
    grow_herd(&trials.herd, &trials.sampler, trials.first_world + worlds)
    run_together(threads, work_on_trials, trials, units)
    nodes[0] += min(trials.nodes_spent, trials.node_limit)
    for unit in range(units):
        spent += trials.unit_nodes[unit]
        if trials.unit_nodes[unit] == UNFINISHED or spent > trials.node_limit:
            return unit * trials.unit_trials // trials.play_count
    return worlds
