# What a move is worth to the seat that makes it, judged only on what that seat can see.
#
# The network predicts how the side's lead will change after the move. The scout is a far smaller one, which has learned
# to rank moves as the network does: only its differences between a position's moves mean anything.
from libc.stdint cimport int16_t, int64_t

from ..base.budget cimport spend
from ..base.counts cimport KIND_RANK, Counts, size_of, table_after
from ..base.platform cimport prefetch
from ..base.tuning cimport ENDING_PLIES, SCOUT_MARGIN
from ..belief.beliefs cimport SURE, BeliefModel, Clues
from ..game.hints cimport Judge
from ..game.ruleset cimport PLIES, RuleSet
from ..game.state cimport POINT, State, advance, card_lead, final_lead, lead_of
from ..movegen.best_captures cimport POINT_WORTH, best_captures_on, best_slot
from ..movegen.moves cimport CANDIDATES, list_plays
from ..movegen.worker cimport BestCaptures, Choice, Play, Worker, new_play
from ..network.network cimport MAX_WIDTH, NARROW, Inputs, Network, add_rows, run_head
from .inputs cimport Viewpoint, move_details, move_inputs, shared_details, shared_inputs, weigh_replies
from .judge cimport ask_judge

cdef enum:
    MOST_TRAINED_TABLE = 12  # self-play sees no more cards on the table, so beyond that the network only guesses
    WORST = -(1 << 30)

# Without a network the evaluator is plain, without a scout it stands in itself, and without a model beliefs are even.
cdef struct Evaluator:
    const Network* network
    const Network* scout
    const BeliefModel* beliefs
    const Judge* judge  # takes the place of both networks
    float stakes  # how widely a deal's result varies, beside one under the default rules


cdef inline bint looks_ahead(Evaluator evaluator) noexcept nogil:
    """Whether its values take in the rest of the deal, so that a search should end on them."""
    return evaluator.network != NULL or evaluator.judge != NULL


cdef inline bint in_ending(const RuleSet* rules, Evaluator evaluator, int ply) noexcept nogil:
    """The last cards of three or four players, which turn on exact counts that the network only guesses at."""
    return rules.players > 2 and ply >= PLIES - ENDING_PLIES and evaluator.network and not evaluator.judge


cdef inline bint has_scout(Evaluator evaluator) noexcept nogil:
    return evaluator.scout != NULL and evaluator.network != NULL and evaluator.judge == NULL


cdef inline void open_viewpoint(
    const RuleSet* rules, Evaluator evaluator, const State* state, const Clues* clues, Viewpoint* view
) noexcept nogil:
    cdef const Network* scout = evaluator.scout
    shared_inputs(rules, evaluator.beliefs, state, clues, view)
    view.detailed, view.verdicts.count = False, 0
    if scout:
        add_rows(view.scout_sum, scout.rows, scout.rows, scout.rows, &view.shared, NARROW, -32768)


cdef inline int plain_value(const RuleSet* rules, const State* state, int side) noexcept nogil:
    """The lead in points, and a sixteenth of the points for most cards for each card of lead."""
    cdef int cards = min(max(card_lead(rules, &state.score, side), -16), 16)
    return POINT * lead_of(rules, &state.score, side) + POINT // 16 * rules.most_cards * cards


cdef inline int plain_worth(const RuleSet* rules, int worth) noexcept nogil:
    """A capture's worth, on the scale of `plain_value`."""
    return POINT * (worth // POINT_WORTH) + POINT // 16 * rules.most_cards * (worth % POINT_WORTH)


cdef inline int expected_reply(Worker* worker, const Viewpoint* view, Counts table) noexcept nogil:
    """What the next seat can expect from its best capture, on the scale of `plain_value`."""
    cdef const BestCaptures* bests = best_captures_on(worker, table, False)
    cdef Inputs replies
    cdef int at
    cdef int64_t expected = 0
    weigh_replies(view, bests, &replies)
    for at in range(replies.partial_count):
        expected += <int64_t>plain_worth(worker.rules, bests.worth[replies.partial[at]]) * replies.share[at]
    return expected // SURE


cdef inline int run_network(
    const RuleSet* rules, const Network* network, const int16_t* shared_sum, int replaced, const Inputs* inputs,
    const State* after,
) noexcept nogil:
    cdef int16_t active[MAX_WIDTH]
    cdef int seat = rules.seat_at[after.ply - 1]
    add_rows(active, shared_sum, network.rows + replaced * network.width, network.rows, inputs, network.width, 0)
    cdef int change = run_head(network, size_of(after.hands[seat]), active, POINT)
    return POINT * lead_of(rules, &after.score, rules.side_of[seat]) + change


cdef inline int evaluate(
    Worker* worker, Evaluator evaluator, Viewpoint* view, const State* state, Play play
) noexcept nogil:
    """The mover's expected final lead after `play`, in POINTs."""
    cdef const RuleSet* rules = worker.rules
    cdef const Network* network = evaluator.network
    cdef int side = rules.side_of[rules.seat_at[state.ply]], rank = KIND_RANK[play.kind]
    cdef State after = state[0]
    cdef Inputs inputs
    advance(rules, &after, play.kind, play.taken)
    if after.ply == PLIES:
        return POINT * final_lead(rules, &after, side)
    if evaluator.judge:
        return ask_judge(worker, evaluator.judge, &view.verdicts, state, play)
    if not network:
        return plain_value(rules, &after, side) - expected_reply(worker, view, after.table)
    if not view.detailed:
        shared_details(view)
        add_rows(view.shared_sum, network.rows, network.rows, network.rows, &view.shared, network.width, -32768)
        view.detailed = True
    cdef const BestCaptures* bests = best_captures_on(worker, after.table, False)
    move_inputs(rules, view, &after, bests, rank, &inputs)
    move_details(rules, view, &after, bests, &inputs)
    return run_network(rules, network, view.shared_sum, view.shared.whole[rank], &inputs, &after)


cdef inline int scout_value(
    Worker* worker, Evaluator evaluator, Viewpoint* view, const State* state, Play play
) noexcept nogil:
    """Roughly `evaluate`, but for an amount that is the same for all moves of the position."""
    cdef State after = state[0]
    cdef Inputs inputs
    cdef int rank = KIND_RANK[play.kind]
    if not has_scout(evaluator) or state.ply == PLIES - 1:
        return evaluate(worker, evaluator, view, state, play)
    advance(worker.rules, &after, play.kind, play.taken)
    move_inputs(worker.rules, view, &after, best_captures_on(worker, after.table, False), rank, &inputs)
    return run_network(worker.rules, evaluator.scout, view.scout_sum, view.shared.whole[rank], &inputs, &after)


cdef inline int list_choices(Worker* worker, const State* state) noexcept nogil:
    """Pushes the mover's moves, and starts to fetch what judging them will read."""
    cdef int at, first = worker.play_count
    list_plays(worker, state.hands[worker.rules.seat_at[state.ply]], state.table, CANDIDATES, True)
    for at in range(first, worker.play_count):
        prefetch(best_slot(worker, table_after(state.table, worker.plays[at].kind, worker.plays[at].taken)))
    return worker.play_count - first


cdef inline Choice choose(
    Worker* worker, Evaluator evaluator, const State* state, const Clues* clues, bint valued
) noexcept nogil:
    """The evaluator's favourite of the moves that the scout leaves, with its value if `valued`. A look is a node."""
    cdef Viewpoint view
    cdef int at, value, least = WORST, first = worker.play_count, count = list_choices(worker, state)
    cdef Choice best = Choice(worker.plays[first] if count else new_play(0, 0), WORST)
    if count > 1 or valued:
        open_viewpoint(worker.rules, evaluator, state, clues, &view)
    if count > 1 and has_scout(evaluator):
        for at in range(first, first + count):
            value = worker.plays[at].order = scout_value(worker, evaluator, &view, state, worker.plays[at])
            least = max(least, value - <int>(POINT * SCOUT_MARGIN * evaluator.stakes))
        spend(&worker.budget, count)
        count = 0
        for at in range(first, worker.play_count):
            worker.plays[first + count] = worker.plays[at]
            count += worker.plays[at].order >= least
    for at in range(first, first + count):
        value = evaluate(worker, evaluator, &view, state, worker.plays[at]) if count > 1 or valued else 0
        if value > best.value:
            best = Choice(worker.plays[at], value)
        if spend(&worker.budget, 1):
            break
    worker.play_count = first
    return best


cdef inline int judge_move(
    Worker* worker, Evaluator evaluator, const State* state, const Clues* clues, Play play
) noexcept nogil:
    """`evaluate`, for a single move."""
    cdef Viewpoint view
    open_viewpoint(worker.rules, evaluator, state, clues, &view)
    spend(&worker.budget, 1)
    return evaluate(worker, evaluator, &view, state, play)


cdef inline int value_for(const RuleSet* rules, const State* state, int side, int movers_value) noexcept nogil:
    """The value for `side`, where the mover's is known. Of three sides, each other one loses half of what one gains."""
    cdef int mover = rules.side_of[rules.seat_at[state.ply]]
    if side == mover or rules.sides == 2:
        return movers_value if side == mover else -movers_value
    cdef int gain = movers_value - POINT * lead_of(rules, &state.score, mover)
    return POINT * lead_of(rules, &state.score, side) - gain // 2
