# A stage of a search: the root's moves are tried in more and more worlds, and the time goes to those that may be best.
from libc.math cimport sqrt
from libc.stdint cimport int64_t
from libc.string cimport memcpy, memset

from ..base.budget cimport interrupt
from ..base.platform cimport now
from ..base.tuning cimport (
    LEAST_REACH, LEAST_SHARE, REACH_GROWTH, READING_ERROR, ROLLOUT_WIDENING, SETTLED_GAP, WIDENING,
)
from ..belief.beliefs cimport rough_log
from ..belief.worlds cimport STRANDS
from ..game.match cimport CERTAIN
from ..game.ruleset cimport MAX_SEATS, PLIES, RuleSet
from ..game.state cimport POINT
from ..movegen.worker cimport Worker
from ..opponent.inference cimport Inference
from ..opponent.styles cimport Styles
from ..threads.thread_pool cimport Threads, leader
from .answer cimport ROLLOUTS, SAMPLING, Answer, ScoredPlay
from .lookahead cimport Outcome
from .plan cimport allowance, least_search, plan_rollouts
from .query cimport Query, book_nodes
from .root cimport sort_answer
from .statistics cimport Samples, doubt_of, mean_of, record, standard_error
from .trials cimport MAX_SEARCHED, MAX_TRIALS, Trials, run_trials

cdef enum:
    VALUE = 0
    MERIT = 1  # chance plus value, so that points part equal chances
    REPORTS_PER_SECOND = 20

# All moves at one depth. samples[0] has the favourite's outcomes, and the others their differences from them.
cdef struct Stage:
    Trials trials
    Styles styles[MAX_SEATS]
    Samples samples[MAX_SEARCHED][2]
    int count
    int channel  # the one that orders the moves
    int64_t worlds
    double prior_worlds
    double shift  # points added to every value
    double share  # of its own values in the answer, beside those from before it
    double spread  # typical, in that channel
    double gap  # of the best move over its nearest rival, in standard errors
    double started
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


cdef inline int pick_contenders(Stage* stage, int* contenders) noexcept nogil:
    """The favourite, and each move that may yet be best. There is always a rival, and old ones can return."""
    cdef double means[MAX_SEARCHED]
    cdef double doubts[MAX_SEARCHED]
    cdef double gap, reach = LEAST_REACH + REACH_GROWTH * rough_log(1.0 + stage.worlds // 32)
    cdef int at, best = 0, rival = 0, count = 0
    cdef bint pruning = stage.trials.method == ROLLOUTS
    means[0], doubts[0], stage.gap = 0, 0, 1e100 if pruning else 0
    for at in range(1, stage.count if pruning else 0):
        means[at] = mean_of(&stage.samples[at][stage.channel], stage.prior_worlds)
        doubts[at] = doubt_of(&stage.samples[at][stage.channel], stage.prior_worlds, stage.spread)
        if means[at] > means[best]:
            best = at
    for at in range(stage.count):
        gap = 0
        if pruning and at != best:
            gap = (means[best] - means[at]) / sqrt(doubts[best] + doubts[at])
            if gap < stage.gap:
                stage.gap, rival = gap, at
        if at == 0 or gap < reach:
            contenders[count] = at
            count += 1
    if stage.gap >= reach and rival:
        contenders[count] = rival
        count += 1
    return count


cdef inline bint is_settled(
    const RuleSet* rules, const Query* query, const Stage* stage, const Answer* answer
) noexcept nogil:
    """Whether more worlds would be wasted. Some of the limit always goes to the value, and all to moves asked for."""
    if query.effort:
        return allowance(rules, query, stage.gap) <= answer.nodes + (0 if stage.worlds else least_search(rules, query))
    return stage.gap > SETTLED_GAP and not (query.depth or query.only_count) and (
        LEAST_SHARE * answer.nodes >= query.nodes or 0 <= query.seconds <= LEAST_SHARE * (now() - stage.started)
    )


cdef inline int typical_spread(const Query* query) noexcept nogil:
    """Of the difference between two moves in one world."""
    return <int>(POINT * query.match.deals.spread / 5)


cdef inline int depth_of(const Query* query, const Stage* stage) noexcept nogil:
    return min(stage.trials.ahead.horizon - query.knowledge.state.ply, query.depth if query.depth else PLIES)


cdef inline void adopt_stage(const Query* query, const Stage* stage, Answer* answer) noexcept nogil:
    cdef double favourite[2]
    cdef double means[2]
    cdef double sampled, earlier, widening = ROLLOUT_WIDENING if stage.trials.method == ROLLOUTS else WIDENING
    cdef int at, channel
    cdef ScoredPlay* scored
    for at in range(stage.count):
        scored = &answer.plays[at]
        for channel in range(2):
            means[channel] = stage.share * mean_of(&stage.samples[at][channel], stage.prior_worlds)
            means[channel] += (1 - stage.share) * stage.samples[at][channel].prior
            if at:
                means[channel] += favourite[channel]
            else:
                favourite[channel] = means[channel]
        scored.value = means[VALUE] / POINT + stage.shift
        scored.chance = min(max((means[MERIT] - means[VALUE]) / CERTAIN, 0.0), 1.0)
        sampled = widening * stage.share * standard_error(
            &stage.samples[0][VALUE], &stage.samples[at][VALUE], stage.prior_worlds, typical_spread(query)
        ) / POINT
        earlier = (1 - stage.share) * scored.error
        scored.error = sqrt(sampled * sampled + sampled * earlier + earlier * earlier)  # they share some worlds
    answer.count = stage.count
    answer.depth = depth_of(query, stage)
    sort_answer(query, answer)


cdef inline void add_reading_error(const Query* query, const Stage* stage, Answer* answer) noexcept nogil:
    """The beliefs rest on sampled hands too. All strands share those, so their spread does not show it."""
    cdef double error = READING_ERROR * typical_spread(query) / POINT
    cdef int at
    for at in range(answer.count if stage.inference.noise else 0):
        answer.plays[at].error = sqrt(answer.plays[at].error ** 2 + error * error * stage.inference.noise)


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
    """Samples until `goal` worlds. False if a limit came first, or the move was settled."""
    cdef const RuleSet* rules = leader(threads).rules
    cdef Trials* trials = &stage.trials
    cdef int contenders[MAX_SEARCHED]
    cdef int at, world, worlds, finished
    cdef int64_t value, chance
    cdef const Outcome* outcomes
    while stage.worlds < goal:
        trials.play_count = pick_contenders(stage, contenders)
        if is_settled(rules, query, stage, answer):
            return False
        if trials.method == ROLLOUTS:
            plan_rollouts(rules, query, stage.worlds, &trials.ahead)
        for at in range(trials.play_count):
            trials.plays[at] = answer.plays[contenders[at]].play
        worlds = min(1 + stage.worlds // (4 * STRANDS), MAX_TRIALS // STRANDS // trials.play_count) * STRANDS
        worlds = min(worlds, goal - stage.worlds)
        trials.first_world, trials.node_limit = stage.worlds, query.nodes - answer.nodes
        finished = run_trials(threads, trials, worlds, &answer.nodes)
        answer.stats.worlds += finished
        book_nodes(answer, SAMPLING, depth_of(query, stage))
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
