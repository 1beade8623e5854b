"""The code behind api.pxd. Outside extensions see only pointers to its structs, so those may change."""

cimport cython
from libc.stdlib cimport calloc, free

from .game.deal cimport Deal, as_deal
from .kernel.base.budget cimport NO_DEADLINE, Budget, failure_of, open_budget
from .kernel.base.counts cimport ALL_CARDS, CARDS, Mask
from .kernel.base.shared cimport TABLIC_DEAL_OVER, TABLIC_MAX_DEPTH, TABLIC_MAX_NODES, TABLIC_MAX_SECONDS, Error, Value
from .kernel.engine.door cimport STYLE_COUNT, Question, Result as Found, value_of
from .kernel.engine.engine cimport Engine as KernelEngine
from .kernel.game.board cimport LEGAL, Board, Fault, fault_of, settled
from .kernel.game.course cimport Course, deal_course, play_in_course, sample_course, undo_move, view_course
from .kernel.game.hints cimport Judge as KernelJudge, JudgeFunction
from .kernel.game.ruleset cimport MAX_SEATS, PLIES, RuleSet
from .kernel.game.view cimport SeatView
from .kernel.movegen.named cimport COUNT_ONLY, DISTINCT, NamedMoves, free_named, list_named
from .rules.queries cimport compiled_rules, illegal
from .runtime.door cimport door
from .runtime.failures cimport check
from .runtime.signals cimport check_signals
from .search.engine cimport Engine, ask

from . import checks
from .errors import ArgumentError, RulesError, TooManyMovesError
from .search.limits import checked_keyword

cdef struct GameState:
    const RuleSet* rules
    NamedMoves listed
    Course course

cdef struct SearcherState:
    KernelEngine* engine
    Question question
    double styles[MAX_SEATS * STYLE_COUNT]


@cython.final
cdef class Game:
    """A deal for the functions in api.pxd."""

    def __cinit__(self, deal):
        cdef Deal source = as_deal(deal).copy()  # another thread may play on
        cdef GameState* state = <GameState*>calloc(1, sizeof(GameState))
        if not state:
            raise MemoryError
        self.state, self.rules, state.rules, state.course = state, source.rules, &source.rules.compiled, source.course

    def __dealloc__(self):
        if self.state:
            free_named(&(<GameState*>self.state).listed)
            free(self.state)


@cython.final
cdef class Searcher:
    """The tables and the evaluator for `search` in api.pxd."""

    def __cinit__(
        self, rules="tablic", *, search="auto", evaluator="auto", opponent="auto", hash_mb=16, weights=None, effort=None
    ):
        cdef Engine engine = Engine(hash_mb=hash_mb, weights=weights, _lazy=True)
        cdef SearcherState* state = <SearcherState*>calloc(1, sizeof(SearcherState))
        if not state:
            raise MemoryError
        self.state, state.engine = state, engine.handle.engine
        self.rules = compiled_rules(rules)
        self.owned = engine, engine.evaluation(self.rules, evaluator)
        ask(&state.question, self.owned[1], search, "auto", opponent, state.styles)
        state.question.options.effort = 0 if effort is None else checked_keyword("effort", effort)

    def __dealloc__(self):
        free(self.state)


cdef inline int passes(Error error) except -1 nogil:
    if error:
        with gil:
            check(error)
    return 0


cdef inline GameState* state_in(Game game) except NULL nogil:
    if game is None:
        with gil:
            raise checks.wrong_type("game", None, "a Game")
    return <GameState*>game.state


cdef inline Board* board_in(GameState* state) noexcept nogil:
    return &state.course.board


cdef inline int check_range(const char* name, int64_t value, int64_t high) except -1 nogil:
    if not 0 <= value <= high:
        with gil:
            checks.whole_number(name.decode("ascii"), value, 0, high)
    return 0


cdef int check_same_rules(object first, object second) except -1:
    if first != second:
        raise RulesError(f"both must have the same rules, not {first} and {second}")
    return 0


cdef GameState* state_like(Game target, Game source) except NULL nogil:
    if state_in(target).rules != state_in(source).rules:
        with gil:
            check_same_rules(target.rules, source.rules)
    return <GameState*>target.state


cdef int see_as_mover(GameState* state, SeatView* seen) except -1 nogil:
    passes(TABLIC_DEAL_OVER if state.course.board.ply == PLIES else 0)
    view_course(state.rules, &state.course, state.rules.seat_at[state.course.board.ply], seen)
    return 0


cdef int redeal(Game game, uint64_t seed) except -1 nogil:
    deal_course(state_in(game).rules, &state_in(game).course, seed, 0)
    return 0


cdef int copy(Game target, Game source) except -1 nogil:
    state_like(target, source).course = state_in(source).course
    return 0


cdef int sample(Game target, Game source, uint64_t seed) except -1 nogil:
    cdef GameState* sampled = state_like(target, source)
    cdef SeatView seen
    see_as_mover(state_in(source), &seen)
    sample_course(sampled.rules, &seen, seen.ply, NULL, seed, &sampled.course)
    return 0


cdef int players(Game game) except -1 nogil:
    return state_in(game).rules.players


cdef int side_of(Game game, int seat) except -1 nogil:
    check_range("seat", seat, players(game) - 1)
    return state_in(game).rules.side_of[seat]


cdef int turn(Game game) except -1 nogil:
    return state_in(game).rules.seat_at[ply(game)]


cdef int ply(Game game) except -1 nogil:
    return state_in(game).course.board.ply


cdef bint is_over(Game game) except -1 nogil:
    return ply(game) == PLIES


cdef uint64_t hand(Game game, int seat) except? 0 nogil:
    check_range("seat", seat, players(game) - 1)
    return board_in(state_in(game)).hands[seat]


cdef uint64_t table(Game game) except? 0 nogil:
    return 0 if is_over(game) else board_in(state_in(game)).table


cdef int score(Game game, int side) except -1 nogil:
    cdef GameState* state = state_in(game)
    check_range("side", side, state.rules.sides - 1)
    cdef Board board = settled(state.rules, board_in(state))
    return board.score.points[side]


cdef int captured(Game game, int side) except -1 nogil:
    cdef GameState* state = state_in(game)
    check_range("side", side, state.rules.sides - 1)
    cdef Board board = settled(state.rules, board_in(state))
    return board.score.cards[side]


cdef int find_moves(GameState* state, int options) except -1 nogil:
    cdef const Board* board = board_in(state)
    cdef Budget budget
    cdef int64_t interrupted = 0
    open_budget(&budget, NO_DEADLINE, &interrupted, check_signals)
    cdef Mask held = board.hands[state.rules.seat_at[board.ply]]
    if not list_named(&state.listed, state.rules, held, board.table, options, &budget):
        passes(failure_of(budget.stop))
    return state.listed.count


cdef int count_moves(Game game, bint distinct) except -1 nogil:
    return find_moves(state_in(game), COUNT_ONLY | (DISTINCT if distinct else 0))


cdef int list_moves(Game game, Move* moves, int capacity, bint distinct) except -1 nogil:
    cdef GameState* state = state_in(game)
    cdef int at, count = find_moves(state, DISTINCT if distinct else 0)
    if not moves:
        capacity = 0
    if count > capacity:
        with gil:
            raise TooManyMovesError(f"there are {count:,} moves, but room for {capacity:,}: see count_moves")
    for at in range(count):
        moves[at].taken, moves[at].card = state.listed.items[at].taken, state.listed.items[at].card
    return count


cdef int play(Game game, Move move) except -1 nogil:
    cdef GameState* state = state_in(game)
    check_range("card", move.card, CARDS - 1)
    if move.taken & ~ALL_CARDS:
        with gil:
            raise ArgumentError(f"taken must be a mask of cards, with no bit above 51, not {move.taken}")
    cdef Fault fault = fault_of(state.rules, board_in(state), move.card, move.taken)
    if fault != LEGAL:
        with gil:
            raise illegal(state.rules, fault, move.card, move.taken, board_in(state).table)
    play_in_course(state.rules, &state.course, move.card, move.taken)
    return 0


cdef int undo(Game game) except -1 nogil:
    return passes(undo_move(state_in(game).rules, &state_in(game).course))


cdef int set_judges(Searcher searcher, Judge evaluator, Judge opponent, void* context) except -1 nogil:
    if searcher is None:
        with gil:
            raise checks.wrong_type("searcher", None, "a Searcher")
    cdef SearcherState* tools = <SearcherState*>searcher.state
    tools.question.evaluator = KernelJudge(<JudgeFunction><void*>evaluator, context)
    tools.question.opponent = KernelJudge(<JudgeFunction><void*>opponent, context)
    return 0


cdef int search(Searcher searcher, Game game, Limits limits, uint64_t seed, Result* result) except -1 nogil:
    cdef GameState* state = state_in(game)
    if searcher is None or not result:
        with gil:
            raise ArgumentError("search needs a Searcher, and a Result to fill")
    cdef SearcherState* tools = <SearcherState*>searcher.state
    if tools.question.rules != state.rules:
        with gil:
            check_same_rules(searcher.rules, game.rules)
    if not 0 <= limits.seconds <= TABLIC_MAX_SECONDS:
        with gil:
            checks.seconds("seconds", limits.seconds)
    check_range("nodes", limits.nodes, TABLIC_MAX_NODES)
    check_range("depth", limits.depth, TABLIC_MAX_DEPTH)
    cdef Question question = tools.question
    cdef SeatView seen
    cdef Found found
    cdef Value best
    see_as_mover(state, &seen)
    question.seen, question.ply, question.options.seed, question.options.every_move = &seen, seen.ply, seed, True
    question.options.seconds, question.options.nodes = limits.seconds, limits.nodes
    question.options.depth = limits.depth
    cdef Error error = door().search(tools.engine, &question, &found)
    if not error:
        best = value_of(&found, found.answer.plays)
        result.best, result.nodes = Move(best.move.taken, best.move.card), found.answer.nodes
        result.value, result.error, result.exact = best.value, best.error, best.exact
    door().free_result(&found)
    return passes(error)
