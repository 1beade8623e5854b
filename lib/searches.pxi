# Engines, and what they are asked.
from tablic_core.kernel.engine.door cimport Question, Result, open_question, value_of
from tablic_core.kernel.engine.engine cimport DEFAULT_HASH_MB, Engine, free_engine, new_engine, stop_engine
from tablic_core.kernel.engine.options cimport default_options
from tablic_core.kernel.game.course cimport Course, sample_course

cdef extern from "tablic.h" nogil:
    ctypedef struct Summary "tablic_result":
        CardMove best
        double value, error, win_chance
        int64_t nodes
        int32_t depth
        bint exact, plain
        const Value* moves
        size_t move_count

cdef struct Searcher "tablic_engine":
    Door door
    Engine* engine
    Value* values  # of its last search
    uint8_t in_use  # for a whole call, which can enter the engine twice


cdef public int tablic_engine_new(Searcher** made) noexcept nogil:
    if not made:
        return tb.TABLIC_NULL_POINTER
    cdef Searcher* searcher = <Searcher*>calloc(1, sizeof(Searcher))
    if searcher:
        searcher.engine = new_engine(DEFAULT_HASH_MB, NULL)
    if not (searcher and searcher.engine):
        free(searcher)
        return tb.TABLIC_NO_MEMORY
    open_best_door(&searcher.door)
    made[0] = searcher
    return tb.TABLIC_OK


cdef public void tablic_engine_free(Searcher* searcher) noexcept nogil:
    if searcher:
        free_engine(searcher.engine)
        free(searcher.values)
        free(searcher)


cdef public Bool tablic_engine_stop(Searcher* searcher) noexcept nogil:
    return searcher != NULL and stop_engine(searcher.engine)


cdef public Options tablic_default_options() noexcept nogil:
    return default_options()


cdef void summarise(const Result* result, const Value* values, int count, Summary* summary) noexcept nogil:
    cdef Value best = value_of(result, result.answer.plays)
    memset(summary, 0, sizeof(Summary))
    summary.best, summary.value, summary.error, summary.win_chance = best.move, best.value, best.error, best.win_chance
    summary.nodes, summary.depth, summary.exact = result.answer.nodes, result.answer.depth, best.exact
    summary.plain, summary.moves, summary.move_count = result.is_plain, values, count


cdef Error answer(Searcher* searcher, const Question* question, Summary* summary) noexcept nogil:
    cdef const Door* door = &searcher.door
    cdef Value* values = NULL
    cdef Result result
    cdef int count = 0
    cdef Error error
    if not try_lock(&searcher.in_use):
        return tb.TABLIC_BUSY
    if question.course:
        error = door.solve(searcher.engine, question, &result)
    else:
        error = door.search(searcher.engine, question, &result)
    if not error and question.options.every_move:
        error = door.list_values(searcher.engine, &result, NULL, &count, &values)
    if not error:
        free(searcher.values)
        searcher.values = values
        summarise(&result, values, count, summary)
    door.free_result(&result)
    unlock(&searcher.in_use)
    return error


cdef public int tablic_best_move(
    Searcher* searcher, const Game* game, const Options* options, Summary* summary
) noexcept nogil:
    cdef Question question
    cdef SeatView seen
    cdef Error error = check_running(game) if searcher and options and summary else tb.TABLIC_NULL_POINTER
    if error or check_movers_hand(game):
        return error or check_movers_hand(game)
    view_game(game, &seen)
    open_question(&question, rules_of(game))
    question.options, question.evaluation = options[0], &game.rules.evaluation
    question.seen, question.ply = &seen, board_of(game).ply
    return answer(searcher, &question, summary)


cdef public int tablic_solve(
    Searcher* searcher, const Game* game, const Options* options, Summary* summary
) noexcept nogil:
    cdef Question question
    cdef SeatView seen
    cdef Course deduced
    cdef Error error = check_running(game) if searcher and options and summary else tb.TABLIC_NULL_POINTER
    if error or tablic_game_needs_hand(game):
        return error or tb.TABLIC_HAND_DUE
    open_question(&question, rules_of(game))
    question.options, question.course = options[0], &game.deal.course
    if game.kind != DEALT and rules_of(game).sides == 2:
        view_game(game, &seen)
        if searcher.door.lacks_of(rules_of(game), &seen, board_of(game).ply):
            return tb.TABLIC_NOT_OPEN
        sample_course(rules_of(game), &seen, board_of(game).ply, NULL, 0, &deduced)
        question.course = &deduced
    return answer(searcher, &question, summary)
