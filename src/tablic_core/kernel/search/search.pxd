# The search for the best move among hidden cards. Its steps:
#
# 1. The evaluator ranks the moves.
# 2. A last round in which every hand is known is solved, if the limits allow.
# 3. Otherwise the other seats' styles and hands are inferred from the history.
# 4. The moves are tried in worlds drawn by those beliefs, until a limit is reached.
from libc.stdint cimport int64_t
from libc.stdlib cimport free, malloc

from ..base.budget cimport (
    INTERRUPTED, NO_NODE_LIMIT, OUT_OF_MEMORY, RUNNING, TOO_MANY_MOVES, allow_nodes, extend, halt, is_interrupted,
)
from ..base.counts cimport size_of
from ..base.platform cimport now
from ..base.rng cimport scramble
from ..base.tuning cimport MULTIPLAYER_READING_SHARE, LEAST_READING, READING_SHARE
from ..belief.herding cimport MOST_CANDIDATES, open_herd
from ..belief.steering cimport correct_for_sharing, steer_beliefs
from ..belief.worlds cimport STRANDS, Sampler, hands_are_known, open_sampler, sample_world
from ..eval.evaluator cimport MOST_TRAINED_TABLE, looks_ahead
from ..game.match cimport win_chance
from ..game.ruleset cimport PLIES, RuleSet, in_last_round
from ..game.state cimport POINT, State
from ..movegen.worker cimport Worker
from ..opponent.inference cimport Inference, read_seats, replay_history
from ..opponent.styles cimport tabulate_styles
from ..threads.thread_pool cimport Threads, leader
from .endgame cimport finish_endgame, prove_best
from .last_round cimport Solver
from .lookahead cimport after_own_move, horizon_for, lookahead_for
from .plan cimport expected_bias, onward_share, open_hands_from, planned_nodes, prior_worlds, rollout_horizon
from .query cimport EXPECTIMAX, MINIMAX, ROLLOUTS, Answer, Query, push_root_plays, seat_styles
from .root cimport estimate_plays, open_root, sort_answer
from .solver cimport open_solver
from .stage cimport MERIT, VALUE, Stage, adopt_stage, open_stage, run_stage, typical_spread

cdef enum:
    WORLDS_AT_FIXED_DEPTH = 256
    READING_AT_FIXED_DEPTH = 4000  # nodes


cdef inline void search_by_rollouts(Threads* threads, const Query* query, Stage* stage, Answer* answer) noexcept nogil:
    cdef const RuleSet* rules = leader(threads).rules
    cdef const State* state = &query.knowledge.state
    cdef int value = <int>(POINT * answer.plays[0].value), side = stage.trials.ahead.side
    cdef int spread = typical_spread(query), horizon = rollout_horizon(rules, query)
    cdef State world
    cdef int seat
    if horizon == state.ply + 1:
        return
    for seat in range(rules.players):
        tabulate_styles(&query.styles[seat], &stage.styles[seat])
    stage.pruning, stage.spread, stage.bias = True, spread, expected_bias(rules, query)
    stage.prior_worlds = prior_worlds(rules, query)
    stage.trials.ahead.onward_share = onward_share(rules, query)
    stage.trials.ahead.open_from = open_hands_from(rules, query)
    if query.for_match:
        sample_world(&stage.trials.sampler, 0, &world)
        stage.spread += 0.5 * (
            win_chance(rules, &query.match, &world, side, value + spread)
            - win_chance(rules, &query.match, &world, side, value - spread)
        )
    open_stage(stage, answer, horizon)
    cdef bint at_depth_limit = query.depth and horizon >= horizon_for(rules, state.ply, query.depth)
    run_stage(threads, query, stage, answer, WORLDS_AT_FIXED_DEPTH if at_depth_limit else NO_NODE_LIMIT)
    if stage.worlds > 1:
        adopt_stage(query, stage, answer)


cdef inline void search_by_deepening(Threads* threads, const Query* query, Stage* stage, Answer* answer) noexcept nogil:
    """A deeper stage replaces the one before once it has seen as many worlds."""
    cdef const RuleSet* rules = leader(threads).rules
    cdef int depth, horizon, ply = query.knowledge.state.ply, reached = ply + 1
    cdef bint learned = looks_ahead(query.evaluator), finished = True
    cdef int deepest = horizon_for(rules, ply, query.depth if query.depth else PLIES)
    cdef int64_t goal, trusted = 1
    cdef bint one_world = query.knowledge.lost == 0 and query.knowledge.knows_last_capture and (
        query.method == EXPECTIMAX or stage.trials.sampler.pool == 0
        or rules.players == 2 and in_last_round(rules, ply)
    )
    if learned and not query.depth:
        deepest = after_own_move(rules, ply, deepest)
    stage.pruning, stage.prior_worlds, stage.bias = False, 0, 0
    for depth in range(2, PLIES + 1, 2):
        horizon = min(ply + depth, deepest)
        if learned and horizon < deepest:
            horizon = after_own_move(rules, ply, horizon)
        if horizon <= reached or not finished:
            continue
        if one_world or query.method == EXPECTIMAX:
            goal = 1 if one_world else STRANDS
        elif horizon < deepest:
            goal = 2 * STRANDS if query.depth else 1 << min(max(2 * (horizon - ply) - 4, 4), 20)
        else:
            goal = WORLDS_AT_FIXED_DEPTH if query.depth else NO_NODE_LIMIT
        open_stage(stage, answer, horizon)
        finished = run_stage(threads, query, stage, answer, goal)
        if finished or stage.worlds >= max(trusted, 2):
            adopt_stage(query, stage, answer)
        reached, trusted = horizon, stage.worlds


cdef inline bint try_endgame(Worker* worker, Query* query, const Stage* stage, Answer* answer) noexcept nogil:
    """A quarter of the limits is held back, for an estimate in case the proof does not come."""
    cdef Solver solver
    cdef State world
    cdef double deadline = worker.budget.deadline
    cdef int64_t left = query.nodes - answer.nodes
    sample_world(&stage.trials.sampler, 0, &world)
    worker.budget.deadline -= (deadline - now()) / 4
    allow_nodes(&worker.budget, left - left // 4)
    push_root_plays(worker, query.only_plays, query.only_count)
    cdef bint proven = open_solver(&solver, worker, &world, query.hash_bits)
    proven = proven and prove_best(worker, &solver, &world, answer)
    answer.nodes += min(worker.budget.nodes, worker.budget.node_limit)
    worker.play_count = 0
    if worker.budget.stop == TOO_MANY_MOVES:
        worker.budget.stop = RUNNING
    extend(&worker.budget, deadline)
    allow_nodes(&worker.budget, query.nodes - answer.nodes)
    if proven:
        finish_endgame(worker, &solver, query, &world, answer)
        answer.nodes += min(worker.budget.nodes, worker.budget.node_limit)
    return proven


cdef inline void read_history(Threads* threads, Query* query, Stage* stage, Answer* answer) noexcept nogil:
    """Inference, in a share of the limits. The evaluator then judges the moves again, with the sharper beliefs."""
    cdef Worker* worker = leader(threads)
    cdef double share = READING_SHARE if worker.rules.players == 2 else MULTIPLAYER_READING_SHARE
    cdef double nodes = share * query.nodes if query.nodes < NO_NODE_LIMIT else 1e300
    cdef double seconds = share * query.seconds if query.seconds >= 0 else 1e300
    if not query.knowledge.has_history or query.depth == 1 or share * planned_nodes(query) < LEAST_READING:
        return
    answer.nodes += read_seats(
        threads, &stage.inference, query.others, &stage.trials.sampler, &query.knowledge, query.styles,
        min(nodes, READING_AT_FIXED_DEPTH) if query.depth else nodes, seconds,
    )
    if query.knowledge.state.ply > worker.rules.round_start[query.knowledge.state.ply] and query.method == ROLLOUTS:
        open_herd(&stage.trials.herd, MOST_CANDIDATES if worker.rules.players == 2 else MOST_CANDIDATES // 2)
    if query.given:
        steer_beliefs(&stage.trials.sampler, &query.knowledge, query.evaluator.beliefs, query.given)
    allow_nodes(&worker.budget, NO_NODE_LIMIT)
    if not worker.budget.stop:
        answer.count = estimate_plays(worker, query, &stage.trials.sampler, answer.plays, answer.count)
        sort_answer(query, answer)
    answer.nodes = min(answer.nodes + worker.budget.nodes, query.nodes)


cdef inline void search(Threads* threads, Query* query, Answer* answer) noexcept nogil:
    """Follows `begin_call`. Leaves at least one move in `answer`, unless memory runs out."""
    cdef Worker* worker = leader(threads)
    cdef const RuleSet* rules = worker.rules
    cdef int ply = query.knowledge.state.ply
    cdef Stage* stage = <Stage*>malloc(sizeof(Stage))
    if not stage:
        halt(&worker.budget, OUT_OF_MEMORY)
        return
    if size_of(query.knowledge.state.table) > MOST_TRAINED_TABLE:
        query.evaluator.network = query.others.network = NULL
    seat_styles(rules, query)
    worker.searches += 1
    stage.trials.choice_salt = scramble(worker.searches)
    stage.trials.ahead = lookahead_for(rules, query, stage.styles)
    stage.channel, stage.next_report = MERIT if query.for_match else VALUE, 0
    open_sampler(&stage.trials.sampler, rules, &query.knowledge, query.evaluator.beliefs, query.seed)
    if query.given:
        steer_beliefs(&stage.trials.sampler, &query.knowledge, query.evaluator.beliefs, query.given)
    open_herd(&stage.trials.herd, 1)
    allow_nodes(&worker.budget, query.nodes)
    open_root(worker, query, &stage.trials.sampler, answer)
    answer.nodes = min(worker.budget.nodes, query.nodes)

    cdef bint open_hands = hands_are_known(&stage.trials.sampler) and (
        rules.sides == 2 or ply == PLIES - 1 and query.knowledge.knows_last_capture
    )
    cdef bint done = worker.budget.stop or query.best_only and answer.count == 1
    if open_hands and rules.players == 2 and query.method == ROLLOUTS:
        query.method = MINIMAX
    answer.method = stage.trials.method = query.method
    if open_hands and not done and not 0 < query.depth < PLIES - ply:
        done = try_endgame(worker, query, stage, answer)
    if not done and not (open_hands and rules.players == 2):
        read_history(threads, query, stage, answer)
    if not done and query.given:
        correct_for_sharing(&stage.trials.sampler, &query.knowledge, query.given, (now() + worker.budget.deadline) / 2)
    if not done and query.method == ROLLOUTS:
        search_by_rollouts(threads, query, stage, answer)
    elif not done:
        search_by_deepening(threads, query, stage, answer)
    answer.stop = INTERRUPTED if is_interrupted(&worker.budget) else worker.budget.stop
    free(stage)


cdef inline void read_position(Threads* threads, Query* query) noexcept nogil:
    """Inference alone, for any seat's view. With no nodes, only the finished rounds are read."""
    cdef Worker* worker = leader(threads)
    cdef Sampler sampler
    cdef Inference* inference
    seat_styles(worker.rules, query)
    if not query.knowledge.has_history:
        return
    if not query.nodes:
        replay_history(worker, query.others, &query.knowledge, query.styles, NULL)
        return
    inference = <Inference*>malloc(sizeof(Inference))
    if not inference:
        halt(&worker.budget, OUT_OF_MEMORY)
        return
    open_sampler(&sampler, worker.rules, &query.knowledge, query.others.beliefs, query.seed)
    read_seats(threads, inference, query.others, &sampler, &query.knowledge, query.styles, query.nodes, 1e300)
    free(inference)
