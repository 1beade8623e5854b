# The search for the best move among hidden cards. Its steps:
#
# 1. The reader sets the beliefs, and the evaluator ranks the moves.
# 2. A last round in which every hand is known is solved: nearly, and then exactly if the limits allow.
# 3. Otherwise, as far as the limits make it pay, the history is replayed for the other seats' styles and hands.
# 4. The moves are tried in worlds drawn by the beliefs, until a limit is reached or the move is settled.
from libc.stdint cimport int64_t
from libc.stdlib cimport free, malloc

from ..base.budget cimport INTERRUPTED, NO_NODE_LIMIT, OUT_OF_MEMORY, allow_nodes, halt, is_interrupted
from ..base.counts cimport size_of
from ..base.platform cimport now
from ..base.rng cimport scramble
from ..base.tuning cimport DEEPENING_SHARE, HERDED_CANDIDATES, LEAST_REPLAY, MOST_EFFORT, READING_SHARE
from ..belief.herding cimport open_herd
from ..belief.history cimport read_history
from ..belief.steering cimport correct_for_sharing, steer_beliefs
from ..belief.worlds cimport STRANDS, Sampler, hands_are_known, open_sampler, past_is_known
from ..eval.evaluator cimport MOST_TRAINED_TABLE, looks_ahead
from ..game.match cimport win_chance
from ..game.ruleset cimport PLIES, RuleSet, in_last_round
from ..game.state cimport POINT, State
from ..movegen.worker cimport Worker
from ..opponent.inference cimport Inference, read_seats, replay_history
from ..opponent.styles cimport tabulate_styles
from ..threads.thread_pool cimport Threads, add_tallies, clear_tallies, leader
from .answer cimport EVALUATING, EXPECTIMAX, MINIMAX, READING, ROLLOUTS, Answer
from .known_hands cimport solve_known_hands
from .lookahead cimport horizon_for, lookahead_for
from .plan cimport allowance, dealers_gain, prior_worlds, size_by_time, speed_since, trusts_scout
from .query cimport Query, book_nodes
from .root cimport estimate_plays, open_root, sort_answer
from .stage cimport (
    MERIT, VALUE, Stage, add_reading_error, adopt_stage, is_settled, open_stage, pick_contenders, run_stage,
    typical_spread,
)
from .trials cimport MAX_SEARCHED

cdef enum:
    WORLDS_AT_FIXED_DEPTH = 256
    READING_AT_FIXED_DEPTH = 4000  # nodes


cdef inline void open_rollouts(const RuleSet* rules, const Query* query, Stage* stage, Answer* answer) noexcept nogil:
    cdef const State* state = &query.knowledge.state
    cdef int value = <int>(POINT * answer.plays[0].value), side = stage.trials.ahead.side
    cdef int spread = typical_spread(query)
    cdef int contenders[MAX_SEARCHED]
    stage.spread, stage.prior_worlds, stage.share = spread, prior_worlds(rules, query), 1
    stage.shift = dealers_gain(rules, query)
    if query.for_match:
        stage.spread += 0.5 * (
            win_chance(rules, &query.match, state, side, value + spread)
            - win_chance(rules, &query.match, state, side, value - spread)
        )
    open_stage(stage, answer, state.ply + 1)
    pick_contenders(stage, contenders)


cdef inline void search_by_rollouts(Threads* threads, const Query* query, Stage* stage, Answer* answer) noexcept nogil:
    cdef const RuleSet* rules = leader(threads).rules
    cdef int seat, ply = query.knowledge.state.ply
    if query.depth and horizon_for(rules, query, query.depth) == ply + 1 or ply + 1 == PLIES:
        return
    for seat in range(rules.players):
        tabulate_styles(&query.styles[seat], &stage.styles[seat])
    open_herd(&stage.trials.herd, HERDED_CANDIDATES if rules.players == 2 else HERDED_CANDIDATES // 2)
    open_rollouts(rules, query, stage, answer)
    run_stage(threads, query, stage, answer, WORLDS_AT_FIXED_DEPTH if query.depth else NO_NODE_LIMIT)
    if stage.worlds > 1:
        adopt_stage(query, stage, answer)


cdef inline void search_by_deepening(Threads* threads, const Query* query, Stage* stage, Answer* answer) noexcept nogil:
    """A deeper stage counts once it has seen as many worlds as the one before.

    Both searches let the other seats see this one's hand, which a learned evaluator knows they do not. So alone they
    would play worse than it, and each stage only moves its values part of the way.
    """
    cdef const RuleSet* rules = leader(threads).rules
    cdef int depth, horizon, ply = query.knowledge.state.ply, reached = ply + 1
    cdef int deepest = horizon_for(rules, query, query.depth if query.depth else PLIES)
    cdef bint finished = True
    cdef int64_t goal, trusted = 1
    cdef bint one_world = past_is_known(&query.knowledge) and (
        query.method == EXPECTIMAX or stage.trials.sampler.pool == 0
        or rules.players == 2 and in_last_round(rules, ply)
    )
    stage.prior_worlds = stage.shift = 0
    if looks_ahead(query.evaluator) and not hands_are_known(rules, &query.knowledge):
        stage.share = DEEPENING_SHARE
    open_herd(&stage.trials.herd, 1)
    for depth in range(2, PLIES + 1, 2):
        horizon = min(horizon_for(rules, query, depth), deepest)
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


cdef inline void replay_moves(Threads* threads, Query* query, Stage* stage, Answer* answer) noexcept nogil:
    """Fits the styles and the hands. The evaluator then judges the moves again, with the sharper beliefs."""
    cdef Worker* worker = leader(threads)
    cdef double nodes = allowance(worker.rules, query, stage.gap)
    allow_nodes(&worker.budget, NO_NODE_LIMIT)
    if not query.knowledge.has_history or min(nodes, query.timely_nodes) < LEAST_REPLAY:
        return
    replay_history(worker, query.others, &query.knowledge, query.styles, &stage.inference)
    answer.nodes = min(answer.nodes + worker.budget.nodes, query.nodes)
    nodes = min(READING_SHARE * nodes, READING_AT_FIXED_DEPTH if query.depth else 1e300)
    answer.nodes += read_seats(
        threads, &stage.inference, &stage.trials.sampler, &query.knowledge, query.styles, nodes,
        READING_SHARE * query.seconds if query.seconds >= 0 else 1e300,
    )
    if query.given:
        steer_beliefs(&stage.trials.sampler, &query.knowledge, query.evaluator.beliefs, query.given)
    allow_nodes(&worker.budget, NO_NODE_LIMIT)
    if not worker.budget.stop:
        answer.count = estimate_plays(worker, query, answer.plays, answer.count)
        sort_answer(query, answer)
    answer.nodes = min(answer.nodes + worker.budget.nodes, query.nodes)


cdef inline void run_steps(Threads* threads, Query* query, Stage* stage, Answer* answer) noexcept nogil:
    cdef Worker* worker = leader(threads)
    cdef const RuleSet* rules = worker.rules
    cdef Sampler* sampler = &stage.trials.sampler
    cdef int ply = query.knowledge.state.ply
    cdef bint open_hands = hands_are_known(rules, &query.knowledge) and (
        rules.sides == 2 or ply == PLIES - 1 and past_is_known(&query.knowledge)
    )
    cdef bint open_duel = open_hands and rules.players == 2
    answer.method = stage.trials.method = MINIMAX if open_duel and query.method == ROLLOUTS else query.method
    read_history(worker, query.evaluator.beliefs, &query.knowledge)
    if query.given:
        open_sampler(sampler, rules, &query.knowledge, query.evaluator.beliefs, query.seed)
        steer_beliefs(sampler, &query.knowledge, query.evaluator.beliefs, query.given)
    stage.started = now()
    allow_nodes(&worker.budget, query.nodes)
    open_root(worker, query, answer)
    answer.nodes = min(worker.budget.nodes, query.nodes)
    book_nodes(answer, EVALUATING, 1)
    if worker.budget.stop or query.move_only and answer.count == 1:
        return
    size_by_time(query, answer, stage.started, worker.speed)
    if open_hands and not 0 < query.depth < PLIES - ply and solve_known_hands(worker, query, answer):
        return
    if query.depth == 1 and not query.given or open_duel and query.effort and not query.depth:
        return

    if not query.depth and not trusts_scout(rules, query, min(allowance(rules, query, 0), query.timely_nodes)):
        query.others.scout = NULL
    stage.trials.ahead = lookahead_for(rules, query, stage.styles)
    open_rollouts(rules, query, stage, answer)
    if query.effort and is_settled(rules, query, stage, answer):
        return
    open_sampler(sampler, rules, &query.knowledge, query.evaluator.beliefs, query.seed)
    if not open_duel and query.depth != 1:
        replay_moves(threads, query, stage, answer)
        book_nodes(answer, READING, 0)
    if query.given:
        correct_for_sharing(sampler, &query.knowledge, query.given, (now() + worker.budget.deadline) / 2)
    if answer.method == ROLLOUTS:
        search_by_rollouts(threads, query, stage, answer)
    else:
        search_by_deepening(threads, query, stage, answer)
    if query.seconds >= 0:
        worker.speed = speed_since(answer, stage.started)


cdef inline void search(Threads* threads, Query* query, Answer* answer) noexcept nogil:
    """Follows `begin_call`. Leaves at least one move in `answer`, unless memory runs out."""
    cdef Worker* worker = leader(threads)
    cdef Stage* stage = <Stage*>malloc(sizeof(Stage))
    if not stage:
        halt(&worker.budget, OUT_OF_MEMORY)
        return
    if size_of(query.knowledge.state.table) > MOST_TRAINED_TABLE:
        query.evaluator.network = query.others.network = NULL
    if query.effort:
        query.nodes = min(query.nodes, MOST_EFFORT * query.effort)
    clear_tallies(threads)
    worker.searches += 1
    stage.trials.choice_salt = scramble(worker.searches)
    stage.channel, stage.next_report = MERIT if query.for_match else VALUE, 0
    stage.inference.noise = 0
    run_steps(threads, query, stage, answer)
    add_reading_error(query, stage, answer)
    add_tallies(threads, &answer.stats.tally)
    answer.stop = INTERRUPTED if is_interrupted(&worker.budget) else worker.budget.stop
    free(stage)


cdef inline void read_position(Threads* threads, Query* query) noexcept nogil:
    """Inference alone, for any seat's view. With no nodes, only the finished rounds are read."""
    cdef Worker* worker = leader(threads)
    cdef Sampler sampler
    cdef Inference* inference
    read_history(worker, query.evaluator.beliefs, &query.knowledge)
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
    replay_history(worker, query.others, &query.knowledge, query.styles, inference)
    read_seats(threads, inference, &sampler, &query.knowledge, query.styles, query.nodes, 1e300)
    free(inference)
