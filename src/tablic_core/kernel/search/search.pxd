# The search for the best move among hidden cards. Its steps:
#
# 1. The evaluator ranks the moves.
# 2. A last round in which every hand is known is solved, if the limits allow.
# 3. Otherwise the other seats' styles and hands are inferred from the history.
# 4. The moves are tried in worlds drawn by those beliefs, until a limit is reached.
from libc.math cimport log2, sqrt
from libc.stdint cimport int64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from ..base.budget cimport (
    INTERRUPTED, NO_NODE_LIMIT, OUT_OF_MEMORY, RUNNING, TOO_MANY_MOVES, allow_nodes, extend, halt, interrupt,
    is_interrupted,
)
from ..base.counts cimport size_of
from ..base.platform cimport now
from ..base.rng cimport scramble
from ..base.tuning cimport (
    DEALERS_GAIN, LEAST_REACH, LEAST_READING, NETWORK_WORLDS, NODES_PER_CARD, NODES_PER_SECOND, NODES_PER_SOLVE,
    ONWARD_NODES, OPTIMISM, PARTNERS_OPTIMISM, PLAIN_WORLDS, REACH_PER_DOUBLING, READING_SHARE,
    ROLLOUTS_INTO_NEXT_ROUND, SHORT_ROLLOUTS, SHORTEST_ROLLOUTS,
)
from ..belief.herding cimport MOST_CANDIDATES, open_herd
from ..belief.steering cimport correct_for_sharing, steer_beliefs
from ..belief.worlds cimport STRANDS, Sampler, hands_are_known, open_sampler, sample_world
from ..eval.evaluator cimport MOST_TRAINED_TABLE, looks_ahead
from ..game.match cimport CERTAIN, win_chance
from ..game.ruleset cimport MAX_SEATS, PLIES, RuleSet, deal_is_due, in_last_round, seat_after
from ..game.state cimport POINT, State
from ..movegen.worker cimport Worker
from ..opponent.inference cimport Inference, read_seats, replay_history
from ..opponent.styles cimport LAST_SOUND_TASTE, SLIP_RATES, Styles, tabulate_styles
from ..threads.thread_pool cimport Threads, leader
from .endgame cimport finish_endgame, prove_best
from .lookahead cimport Outcome, after_own_move, horizon_for, lookahead_for
from .query cimport EXPECTIMAX, MINIMAX, ROLLOUTS, Answer, Query, ScoredPlay, push_root_plays, seat_styles
from .root cimport estimate_plays, open_root, sort_answer
from .solver cimport Solver
from .statistics cimport Samples, doubt_of, mean_of, record, standard_error
from .trials cimport MAX_SEARCHED, MAX_TRIALS, Trials, run_trials

cdef enum:
    VALUE = 0
    MERIT = 1  # chance plus value, so that points part equal chances
    REPORTS_PER_SECOND = 20
    WORLDS_AT_FIXED_DEPTH = 256
    READING_AT_FIXED_DEPTH = 4000  # nodes

# All moves at one depth. samples[0] has the favourite's outcomes, and the others their differences from them.
cdef struct Stage:
    Trials trials
    Styles styles[MAX_SEATS]
    Samples samples[MAX_SEARCHED][2]
    int count
    int channel  # the one that orders the moves
    int64_t worlds
    double prior_worlds
    double spread  # typical, in that channel
    double bias  # in points
    bint pruning
    double next_report
    Inference inference


cdef inline double merit_of(const ScoredPlay* scored, int channel) noexcept nogil:
    return POINT * scored.value + channel * CERTAIN * scored.chance


cdef inline void open_stage(Stage* stage, const Answer* answer, int horizon) noexcept nogil:
    cdef int at, channel
    stage.trials.ahead.horizon, stage.worlds, stage.count = horizon, 0, min(answer.count, MAX_SEARCHED)
    memset(stage.samples, 0, stage.count * sizeof(stage.samples[0]))
    for at in range(stage.count):
        for channel in range(2):
            stage.samples[at][channel].prior = merit_of(&answer.plays[at], channel)
            if at:
                stage.samples[at][channel].prior -= stage.samples[0][channel].prior


cdef inline int pick_contenders(const Stage* stage, int* contenders) noexcept nogil:
    """The favourite, and each move that may yet be best. There is always a rival, and old ones can return."""
    cdef double means[MAX_SEARCHED]
    cdef double doubts[MAX_SEARCHED]
    cdef double gap, least_gap = 1e300
    cdef double reach = LEAST_REACH + REACH_PER_DOUBLING * log2(1.0 + stage.worlds // 32)
    cdef int at, best = 0, rival = 0, count = 0
    means[0] = doubts[0] = 0
    if stage.pruning:
        for at in range(1, stage.count):
            means[at] = mean_of(&stage.samples[at][stage.channel], stage.prior_worlds)
            doubts[at] = doubt_of(&stage.samples[at][stage.channel], stage.prior_worlds, stage.spread)
            if means[at] > means[best]:
                best = at
    for at in range(stage.count):
        gap = 0
        if stage.pruning and at != best:
            gap = (means[best] - means[at]) / sqrt(doubts[best] + doubts[at])
            if gap < least_gap:
                least_gap, rival = gap, at
        if at == 0 or gap < reach:
            contenders[count] = at
            count += 1
    if least_gap >= reach and rival:
        contenders[count] = rival
        count += 1
    return count


cdef inline int typical_spread(const Query* query) noexcept nogil:
    """Of the difference between two moves in one world."""
    return <int>(POINT * query.match.deals.spread / 5)


cdef inline void adopt_stage(const Query* query, const Stage* stage, Answer* answer) noexcept nogil:
    cdef double favourite[2]
    cdef double means[2]
    cdef int at, channel
    cdef ScoredPlay* scored
    for at in range(stage.count):
        scored = &answer.plays[at]
        for channel in range(2):
            means[channel] = mean_of(&stage.samples[at][channel], stage.prior_worlds)
            if at:
                means[channel] += favourite[channel]
            else:
                favourite[channel] = means[channel]
        scored.value = means[VALUE] / POINT - stage.bias
        scored.chance = min(max((means[MERIT] - means[VALUE]) / CERTAIN, 0.0), 1.0)
        scored.error = standard_error(
            &stage.samples[0][VALUE], &stage.samples[at][VALUE], stage.prior_worlds, typical_spread(query)
        ) / POINT
    answer.count = stage.count
    answer.depth = stage.trials.ahead.horizon - query.knowledge.state.ply
    sort_answer(query, answer)


cdef inline void report_progress(Worker* worker, const Query* query, Stage* stage, const Answer* answer) noexcept nogil:
    """On a copy of the answer, so that reports never change a search."""
    cdef ScoredPlay plays[MAX_SEARCHED]
    cdef Answer so_far = answer[0]
    if now() < stage.next_report or worker.budget.stop:
        return
    so_far.plays = <ScoredPlay*>memcpy(plays, answer.plays, stage.count * sizeof(ScoredPlay))
    if stage.worlds >= STRANDS:
        adopt_stage(query, stage, &so_far)
    if query.progress(query.progress_context, plays):
        interrupt(&worker.budget)
    stage.next_report = now() + 1.0 / REPORTS_PER_SECOND


cdef inline bint run_stage(
    Threads* threads, const Query* query, Stage* stage, Answer* answer, int64_t goal
) noexcept nogil:
    """Samples until `goal` worlds. False if a limit came first."""
    cdef Trials* trials = &stage.trials
    cdef int contenders[MAX_SEARCHED]
    cdef int at, world, worlds, finished
    cdef int64_t value, chance
    cdef const Outcome* outcomes
    while stage.worlds < goal:
        trials.play_count = pick_contenders(stage, contenders)
        for at in range(trials.play_count):
            trials.plays[at] = answer.plays[contenders[at]].play
        worlds = min(1 + stage.worlds // (4 * STRANDS), MAX_TRIALS // STRANDS // trials.play_count) * STRANDS
        worlds = min(worlds, goal - stage.worlds)
        trials.first_world, trials.node_limit = stage.worlds, query.nodes - answer.nodes
        finished = run_trials(threads, trials, worlds, &answer.nodes)
        for world in range(finished):
            outcomes = &trials.outcomes[world * trials.play_count]
            for at in range(trials.play_count):
                value = outcomes[at].value - (outcomes[0].value if at else 0)
                chance = outcomes[at].chance - (outcomes[0].chance if at else 0)
                record(&stage.samples[contenders[at]][VALUE], stage.worlds, value)
                record(&stage.samples[contenders[at]][MERIT], stage.worlds, value + chance)
            stage.worlds += 1
        if finished < worlds:
            return False
        if query.progress:
            report_progress(leader(threads), query, stage, answer)
    return True


cdef inline double planned_nodes(const Query* query) noexcept nogil:
    return min(<double>query.nodes, query.seconds * NODES_PER_SECOND if query.seconds >= 0 else 1e300)


cdef inline int rollout_horizon(const RuleSet* rules, const Query* query) noexcept nogil:
    """Longer rollouts lean less on the evaluator but are noisier, so they pay only with more worlds."""
    cdef int ply = query.knowledge.state.ply, end = rules.round_end[ply]
    cdef double nodes = planned_nodes(query)
    if query.depth:
        return horizon_for(rules, ply, query.depth)
    cdef int depth = 1 + rules.players * (2 if nodes < SHORTEST_ROLLOUTS else 3 if nodes < SHORT_ROLLOUTS else PLIES)
    cdef int cost = NODES_PER_CARD * (end - ply + rules.players)
    cost += NODES_PER_SOLVE if rules.players == 2 and in_last_round(rules, end) else 0
    if ply + depth + 1 < end:
        return ply + depth
    if end < PLIES and nodes >= ROLLOUTS_INTO_NEXT_ROUND * (end - ply) * (end - ply) * cost:
        return end + 1 + (query.knowledge.seat if rules.sides == 3 else 0)
    return after_own_move(rules, ply, end) if rules.sides == 3 else end


cdef inline double expected_bias(const RuleSet* rules, const Query* query) noexcept nogil:
    """How far rollouts overrate every move against a sound opponent.

    In a rollout nobody reads the searching seat's hand. And in each round to come, reading helps the dealer of two more.
    """
    cdef int slips, taste, ply = query.knowledge.state.ply, seat = query.knowledge.seat
    cdef double sound = 0, rounds = (PLIES - rules.round_end[ply + 1]) // rules.round_end[0]
    if rules.players == 3 or not query.evaluator.network or query.evaluator.judge or query.others.judge:
        return 0
    for slips in range(SLIP_RATES):
        for taste in range(LAST_SOUND_TASTE + 1):
            sound += query.styles[seat_after(rules, seat, 1)].chance[slips][taste]
    if rules.players == 4:
        return sound * query.evaluator.stakes * PARTNERS_OPTIMISM * (not deal_is_due(rules, ply + 1))
    return sound * query.evaluator.stakes * (
        OPTIMISM * (not deal_is_due(rules, ply + 1)) + DEALERS_GAIN * rounds * (-1 if seat else 1)
    )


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
    stage.prior_worlds = NETWORK_WORLDS if looks_ahead(query.evaluator) else PLAIN_WORLDS
    if looks_ahead(query.evaluator) and not query.depth:
        stage.trials.ahead.onward_share = 1 / (1 + sqrt(ONWARD_NODES / max(planned_nodes(query), 1.0)))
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
    cdef bint proven = prove_best(worker, &solver, &world, answer, query.hash_bits)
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
    cdef double nodes = READING_SHARE * query.nodes if query.nodes < NO_NODE_LIMIT else 1e300
    cdef double seconds = READING_SHARE * query.seconds if query.seconds >= 0 else 1e300
    if not query.knowledge.has_history or query.depth == 1 or READING_SHARE * planned_nodes(query) < LEAST_READING:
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
