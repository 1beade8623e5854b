# From a Question to the Query that a search works on. The Result owns it.
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from ..base.budget cimport NO_NODE_LIMIT
from ..base.counts cimport ALL_CARDS, RANKS, count_of, to_counts
from ..base.platform cimport count_bits
from ..base.shared cimport (
    TABLIC_BAD_BELIEFS, TABLIC_FOR_MATCH, TABLIC_FOR_POINTS, TABLIC_LIKE_ENGINE, TABLIC_LIKE_GREEDY,
    TABLIC_NO_MATCH_SCORES, TABLIC_NO_MEMORY, TABLIC_OK, Error, Options,
)
from ..belief.steering cimport steer_beliefs
from ..belief.worlds cimport ALL_MET, Knowledge, Sampler, gather_knowledge, hands_are_known, open_sampler, past_is_known
from ..game.board cimport Board, mask_of, state_of
from ..game.dealing cimport OPENING_CARDS
from ..game.ruleset cimport HAND_CARDS, PLIES, RuleSet, seat_after
from ..game.view cimport SeatView
from ..opponent.styles cimport (
    GREEDY_TASTE, LAST_SOUND_TASTE, LIKING, SLIP_RATES, SOUND_TASTE, TASTES, WORTH, Styles, assume_tastes, normalise,
)
from ..search.answer cimport MINIMAX, ROLLOUTS, Method
from ..search.query cimport Problem, Query
from .door cimport LACKS_CAPTURED, LACKS_HANDS, LACKS_LAST_CAPTURE, LACKS_UNSEEN, STYLE_COUNT, Question, Result
from .engine cimport Engine
from .options cimport check_options, with_limits
from .weights cimport evaluator_of

cdef extern from * nogil:
    const float FORGETTING "0.01f"  # the chance that a player has changed since the deal before


cdef inline Query* query_of(const Result* result) noexcept nogil:
    return <Query*>result.query


cdef inline void free_result(Result* result) noexcept nogil:
    if result.query:
        free(query_of(result).knowledge.weighed.cards)
    free(result.query)
    free(result.answer.plays)
    result.query = result.answer.plays = NULL


cdef inline void set_styles(const Question* question, int step, Styles* styles) noexcept nogil:
    """Those of the seat so many steps after the mover."""
    cdef int at
    if question.opponent.function:
        assume_tastes(styles, SOUND_TASTE, SOUND_TASTE, 1)
    elif question.options.opponent == TABLIC_LIKE_ENGINE:
        assume_tastes(styles, 0, LAST_SOUND_TASTE, 1)
    elif question.options.opponent == TABLIC_LIKE_GREEDY:
        assume_tastes(styles, GREEDY_TASTE, GREEDY_TASTE, 1)
    else:
        assume_tastes(styles, 0, TASTES - 1, SLIP_RATES)
        if question.styles and step:
            for at in range(STYLE_COUNT):
                styles.chance[at // TASTES][at % TASTES] *= FORGETTING
                styles.chance[at // TASTES][at % TASTES] += question.styles[(step - 1) * STYLE_COUNT + at]
            normalise(styles)


cdef inline void set_players(const Question* question, Query* query) noexcept nogil:
    """How moves are valued, and how the other seats choose among them."""
    cdef int step
    query.evaluator = query.others = evaluator_of(question.evaluation)
    query.judges[0], query.judges[1] = question.evaluator, question.opponent
    if question.evaluator.function:
        query.evaluator.judge = &query.judges[0]
    if question.opponent.function:
        # Its values are logits, which these stakes make the sound taste's.
        query.others.judge, query.others.stakes = &query.judges[1], LIKING[WORTH][SOUND_TASTE]
    for step in range(question.rules.players):
        set_styles(question, step, &query.styles[seat_after(question.rules, query.knowledge.seat, step)])


cdef inline void set_limits(const Options* options, Query* query) noexcept nogil:
    query.nodes, query.seconds = options.nodes or NO_NODE_LIMIT, options.seconds or -1
    query.depth, query.effort, query.seed = options.depth, options.effort, options.seed


cdef inline void show_position(const Question* question, const Knowledge* knowledge, Result* result) noexcept nogil:
    cdef const RuleSet* rules = question.rules
    cdef const SeatView* seen = question.seen
    cdef int seat
    result.unseen, result.pinned = ALL_CARDS & ~(seen.hand | seen.table | seen.played), seen.known_stock
    for seat in range(rules.players):
        result.board.hands[seat] = seen.hand if seat == knowledge.seat else seen.known[seat]
        result.pinned |= seen.known[seat]
    result.board.table, result.board.score, result.board.ply = seen.table, knowledge.state.score, question.ply
    result.is_open = (
        hands_are_known(rules, knowledge) and past_is_known(knowledge)
        and (rules.sides == 2 or question.ply == PLIES - 1)
    )


cdef inline Error check_beliefs(const RuleSet* rules, const Query* query, Result* result) noexcept nogil:
    cdef Knowledge knowledge = query.knowledge
    cdef Sampler sampler
    open_sampler(&sampler, rules, &knowledge, query.evaluator.beliefs, 0)
    cdef int missed = steer_beliefs(&sampler, &knowledge, query.evaluator.beliefs, query.given)
    if missed == ALL_MET:
        return TABLIC_OK
    result.unmet_seat, result.unmet_rank = missed // RANKS, missed % RANKS
    result.unmet_copies = count_of(sampler.pool, result.unmet_rank)
    result.unmet_places = sampler.open_places[result.unmet_seat]
    return TABLIC_BAD_BELIEFS


cdef inline Error pose_position(const Question* question, Query* query, Result* result) noexcept nogil:
    cdef bint trained = question.evaluation.networks != NULL
    cdef Options options = with_limits(question.options, trained)
    cdef int side
    if options.objective == TABLIC_FOR_MATCH and not question.seen.has_match_scores:
        return TABLIC_NO_MATCH_SCORES
    gather_knowledge(question.rules, question.seen, question.ply, &query.knowledge)
    show_position(question, &query.knowledge, result)
    set_limits(&options, query)
    set_players(question, query)
    query.method = ROLLOUTS if trained or question.rules.players > 2 else MINIMAX
    if options.search:
        query.method = <Method>(options.search - 1)
    query.match.known, query.match.deals = question.seen.has_match_scores, question.evaluation.statistics
    for side in range(question.rules.sides):
        query.match.totals[side] = question.seen.match_scores[side]
    query.for_match = query.match.known and options.objective != TABLIC_FOR_POINTS
    # The best move's chance in a last round comes with the others' values.
    query.best_only = question.move_only or not (options.every_move or query.match.known)
    query.move_only = question.move_only
    query.given, query.progress, query.progress_context = question.beliefs, question.progress, question.context
    result.has_chances, result.for_match, result.was_asked = query.match.known, query.for_match, question.move_count > 0
    return check_beliefs(question.rules, query, result) if query.given else TABLIC_OK


cdef inline Error pose(const Engine* engine, const Question* question, Result* result) noexcept nogil:
    """All of a Result but its answer."""
    memset(result, 0, sizeof(Result))
    cdef Error error = check_options(&question.options)
    if error:
        return error
    result.rules, result.query = question.rules, calloc(1, sizeof(Query))
    if not result.query:
        return TABLIC_NO_MEMORY
    query_of(result).hash_bits = engine.hash_bits
    if not question.course:
        return pose_position(question, query_of(result), result)
    set_limits(&question.options, query_of(result))
    result.course, result.board, result.is_open = question.course, question.course.board, True
    result.lists_equivalents = question.options.every_move
    return TABLIC_OK


cdef inline Board open_hands_of(const Result* result) noexcept nogil:
    """With every hand filled in, for a result that `is_open`."""
    cdef Board board = result.board
    cdef int seat
    for seat in range(result.rules.players):
        if count_bits(board.hands[seat]) < result.rules.held[board.ply][seat]:
            board.hands[seat] |= result.unseen & ~result.pinned
    return board


cdef inline void pose_problem(const Result* result, bint every_move, Problem* problem) noexcept nogil:
    cdef Board board = open_hands_of(result)
    cdef int hand
    problem.state, problem.every_move, problem.hash_bits = state_of(&board), every_move, query_of(result).hash_bits
    problem.report = NULL
    for hand in range(result.rules.round_end[board.ply] // HAND_CARDS, PLIES // HAND_CARDS):
        problem.dealt[hand] = to_counts(mask_of(&result.course.deck[OPENING_CARDS + hand * HAND_CARDS], HAND_CARDS))


cdef inline int lacks_of(const RuleSet* rules, const SeatView* seen, int ply) noexcept nogil:
    cdef Knowledge known
    gather_knowledge(rules, seen, ply, &known)
    cdef int lacks = LACKS_UNSEEN * (known.lost > 0) | LACKS_CAPTURED * (not known.knows_counts)
    lacks |= LACKS_LAST_CAPTURE * (not known.knows_last_capture)
    known.lost = 0
    return lacks | LACKS_HANDS * (not hands_are_known(rules, &known))
