"""The code behind api.pxd. Outside extensions see only pointers to its structs, so those may change."""

cimport cython
from libc.stdint cimport uint8_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from .game.deal cimport Deal, as_deal
from .kernel.base.budget cimport NO_DEADLINE, NO_NODE_LIMIT, Budget, open_budget
from .kernel.base.counts cimport ALL_CARDS, CARDS, Mask, name_cards
from .kernel.base.platform cimport fetch_add
from .kernel.base.rng cimport Rng, stream
from .kernel.eval.judge cimport Judge as KernelJudge, JudgeFunction
from .kernel.game.board cimport LEGAL, Board, Fault, History, fault_of, make_move, open_board, settled
from .kernel.game.dealing cimport shuffle_deck
from .kernel.game.ruleset cimport PLIES, RuleSet
from .kernel.game.sample_deal cimport sample_board
from .kernel.game.view cimport SeatView, view_board
from .kernel.movegen.named cimport COUNT_ONLY, DISTINCT, NamedMoves, free_named, list_named
from .kernel.movegen.worker cimport Worker, free_worker, new_worker, use_rules
from .kernel.search.query cimport Answer, Query, use_judges
from .rules.compiled cimport CompiledRules
from .rules.queries cimport compiled_rules, illegal
from .runtime.signals cimport check_signals, raise_failure
from .search.engine cimport Engine
from .search.single_thread cimport card_of, has_failed, search_alone
from .weights.evaluation cimport Evaluation

from . import checks
from .errors import ArgumentError, EngineBusyError, IllegalMoveError, PositionError, RulesError, TooManyMovesError

cdef double MAX_SECONDS = checks.MAX_SECONDS

cdef struct Course:
    int start  # the first ply that can be reached by undoing
    int ply
    bint knows_piles
    bint knows_played
    Mask buried
    uint8_t deck[CARDS]
    History moves
    Board boards[PLIES + 1]  # before each move from `start` on; last, so that a copy can leave out the unused ones

cdef struct GameState:
    const RuleSet* rules
    NamedMoves listed
    Course course

cdef struct SearcherState:
    const RuleSet* rules
    Worker* worker
    Query query
    KernelJudge evaluator, opponent
    int64_t users


@cython.final
cdef class Game:
    """A deal for the functions in api.pxd."""

    def __cinit__(self, deal):
        cdef Deal source = as_deal(deal).copy()  # another thread may play on
        cdef GameState* state = <GameState*>calloc(1, sizeof(GameState))
        cdef int at
        if not state:
            raise MemoryError
        self.state, self.rules, state.rules = state, source.rules, &source.rules.compiled
        cdef Course* course = &state.course
        course.start = course.ply = source.start.ply
        course.boards[course.ply], course.buried = source.start, source.buried_jacks
        course.knows_piles, course.knows_played = source.knows_piles, source.knows_played
        memcpy(course.deck, source.cards, CARDS)
        for at in range(course.start, source.board.ply):
            advance(state, source.moves.card[at], source.moves.taken[at])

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
        cdef CompiledRules book = compiled_rules(rules)
        cdef Engine engine = Engine(hash_mb=hash_mb, weights=weights, _lazy=True)
        cdef Evaluation evaluation = engine.evaluation(book, evaluator)
        cdef SearcherState* state = <SearcherState*>calloc(1, sizeof(SearcherState))
        self.state, self.rules, self.owned = state, book, evaluation
        if state:
            state.rules, state.worker = &book.compiled, new_worker()
        if not state or not state.worker:
            raise MemoryError
        engine.prepare(&state.query, evaluation, False, None, None, None, effort, 0, search, "auto", opponent)

    def __dealloc__(self):
        if self.state:
            free_worker((<SearcherState*>self.state).worker)
            free(self.state)


cdef inline GameState* state_in(Game game) except NULL nogil:
    if game is None:
        with gil:
            raise checks.wrong_type("game", None, "a Game")
    return <GameState*>game.state


cdef inline Board* board_in(GameState* state) noexcept nogil:
    return &state.course.boards[state.course.ply]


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


cdef inline void advance(GameState* state, int card, Mask taken) noexcept nogil:
    cdef Course* course = &state.course
    course.moves.card[course.ply], course.moves.taken[course.ply] = card, taken
    course.boards[course.ply + 1] = course.boards[course.ply]
    course.ply += 1
    make_move(state.rules, &course.boards[course.ply], course.deck, card, taken)


cdef int see_as_mover(GameState* state, SeatView* seen) except -1 nogil:
    """What Deal.view() holds."""
    cdef const Course* course = &state.course
    if course.ply == PLIES:
        with gil:
            raise PositionError("no seat is to move: the deal is over")
    view_board(state.rules, board_in(state), course.deck, course.buried, state.rules.seat_at[course.ply], seen)
    if not course.start:
        seen.has_history, seen.opening, seen.history = True, course.boards[0].table, course.moves
    if not course.knows_piles:
        seen.has_piles = False
        memset(seen.piles, 0, sizeof(seen.piles))
    if not course.knows_played:
        seen.has_played, seen.played = False, 0
    return 0


cdef int redeal(Game game, uint64_t seed) except -1 nogil:
    cdef GameState* state = state_in(game)
    cdef Course* course = &state.course
    cdef Rng rng = stream(seed, 0)
    course.start, course.ply, course.knows_piles, course.knows_played = 0, 0, True, True
    course.buried = shuffle_deck(state.rules, &rng, course.deck)
    open_board(state.rules, &course.boards[0], course.deck)
    return 0


cdef int copy(Game target, Game source) except -1 nogil:
    cdef Course* copied = &state_like(target, source).course
    cdef Course* course = &state_in(source).course
    if copied != course:
        memcpy(copied, course, <char*>(&course.boards[course.ply] + 1) - <char*>course)
    return 0


cdef int sample(Game target, Game source, uint64_t seed) except -1 nogil:
    cdef Course* sampled = &state_like(target, source).course
    cdef GameState* state = state_in(source)
    cdef SeatView seen
    see_as_mover(state, &seen)
    sampled.start = sampled.ply = seen.ply
    sampled.knows_piles, sampled.knows_played = seen.has_piles, seen.has_played
    sampled.buried = seen.known_stock & state.course.buried
    sample_board(state.rules, &seen, seen.ply, NULL, stream(seed, 0), &sampled.boards[seen.ply], sampled.deck)
    return 0


cdef int players(Game game) except -1 nogil:
    return state_in(game).rules.players


cdef int side_of(Game game, int seat) except -1 nogil:
    check_range("seat", seat, players(game) - 1)
    return state_in(game).rules.side_of[seat]


cdef int turn(Game game) except -1 nogil:
    return state_in(game).rules.seat_at[ply(game)]


cdef int ply(Game game) except -1 nogil:
    return state_in(game).course.ply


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
        with gil:
            raise_failure(budget.stop)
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
    advance(state, move.card, move.taken)
    return 0


cdef int undo(Game game) except -1 nogil:
    cdef Course* course = &state_in(game).course
    if course.ply == course.start:
        with gil:
            raise IllegalMoveError("there is no move to undo")
    course.ply -= 1
    return 0


cdef int set_limits(Query* query, Limits limits) except -1 nogil:
    if not 0 <= limits.seconds <= MAX_SECONDS:
        with gil:
            checks.seconds("seconds", limits.seconds)
    check_range("nodes", limits.nodes, 1000000000000000LL)
    check_range("depth", limits.depth, PLIES)
    if limits.seconds or limits.nodes or limits.depth:
        query.seconds = limits.seconds if limits.seconds else -1
    query.nodes, query.depth = limits.nodes if limits.nodes else NO_NODE_LIMIT, limits.depth
    return 0


cdef int set_judges(Searcher searcher, Judge evaluator, Judge opponent, void* context) except -1 nogil:
    if searcher is None:
        with gil:
            raise checks.wrong_type("searcher", None, "a Searcher")
    cdef SearcherState* tools = <SearcherState*>searcher.state
    tools.evaluator = KernelJudge(<JudgeFunction><void*>evaluator, context)
    tools.opponent = KernelJudge(<JudgeFunction><void*>opponent, context)
    return 0


cdef int search(Searcher searcher, Game game, Limits limits, uint64_t seed, Result* result) except -1 nogil:
    cdef GameState* state = state_in(game)
    if searcher is None or not result:
        with gil:
            raise ArgumentError("search needs a Searcher, and a Result to fill")
    cdef SearcherState* tools = <SearcherState*>searcher.state
    if tools.rules != state.rules:
        with gil:
            check_same_rules(searcher.rules, game.rules)
    cdef Query query = tools.query
    cdef SeatView seen
    set_limits(&query, limits)
    use_judges(&query, tools.evaluator, tools.opponent)
    see_as_mover(state, &seen)
    if fetch_add(&tools.users, 1):
        fetch_add(&tools.users, -1)
        with gil:
            raise EngineBusyError("this Searcher is already at work: give each thread one of its own")

    cdef Answer answer
    cdef int64_t interrupted = 0
    memset(&answer, 0, sizeof(Answer))
    query.seed = seed
    use_rules(tools.worker, tools.rules)
    open_budget(&tools.worker.budget, NO_DEADLINE, &interrupted, check_signals)
    search_alone(tools.worker, &query, &seen, seen.ply, &answer)
    cdef Budget spent = tools.worker.budget
    fetch_add(&tools.users, -1)
    if has_failed(&spent):
        free(answer.plays)
        with gil:
            raise_failure(spent.stop)
    result.best = Move(name_cards(answer.plays.play.taken, seen.table), card_of(answer.plays.play, seen.hand))
    result.value, result.error, result.exact = answer.plays.value, answer.plays.error, answer.plays.exact
    result.nodes = answer.nodes
    free(answer.plays)
    return 0
