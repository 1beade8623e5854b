# A value for every move: the search's where it has one, and otherwise the evaluator's.
from libc.stdint cimport int64_t
from libc.stdlib cimport bsearch, calloc, free, qsort
from libc.string cimport memset

from ..base.budget cimport NO_DEADLINE, OUT_OF_MEMORY, RUNNING, TOO_MANY_MOVES, Budget, failure_of, halt, open_budget
from ..base.shared cimport CardMove, Error, Value
from ..movegen.named cimport COUNT_ONLY, DISTINCT, NamedMoves, free_named, list_named
from ..movegen.worker cimport new_play
from ..search.answer cimport ScoredPlay
from ..search.query cimport by_order
from ..search.root cimport estimate_plays
from ..threads.thread_pool cimport leader
from .door cimport Result, has_value, movers_hand, name_play, play_of, value_of
from .engine cimport CHEAP, Engine, enter, leave
from .posing cimport query_of

cdef struct Ranked:
    CardMove move
    ScoredPlay scored  # its `place` is in the answer, where the moves that were passed over come last
    int listed_at


cdef inline int by_rank(const void* left, const void* right) noexcept nogil:
    cdef const Ranked* first = <const Ranked*>left
    cdef const Ranked* second = <const Ranked*>right
    if first.scored.merit != second.scored.merit:
        return -1 if first.scored.merit > second.scored.merit else 1
    return first.scored.place - second.scored.place or first.listed_at - second.listed_at


cdef inline int find_searched(const Result* result, Ranked* ranked, int count, ScoredPlay* room) noexcept nogil:
    """Returns how many of the moves the search passed over. `room` holds as many as the answer."""
    cdef int at, searched = 0, passed_over = 0
    cdef const ScoredPlay* found
    for at in range(result.answer.count):
        room[searched] = result.answer.plays[at]
        room[searched].play, room[searched].place = new_play(room[searched].play.kind, room[searched].play.taken), at
        searched += has_value(result, &result.answer.plays[at])
    qsort(room, searched, sizeof(ScoredPlay), by_order)
    for at in range(count):
        ranked[at].scored.play, ranked[at].scored.place = play_of(ranked[at].move), result.answer.count
        found = <const ScoredPlay*>bsearch(&ranked[at].scored, room, searched, sizeof(ScoredPlay), by_order)
        if found:
            ranked[at].scored, ranked[at].scored.merit = found[0], 0
        passed_over += not found
    return passed_over


cdef inline Error estimate_the_rest(
    Engine* engine, const Result* result, Ranked* ranked, int count, ScoredPlay* room
) noexcept nogil:
    """An estimate is never above the best of all moves. With any, the list goes by its values alone."""
    cdef const ScoredPlay* best = result.answer.plays
    cdef ScoredPlay* scored
    cdef int at, estimated = 0
    cdef Error error = enter(engine, result.rules, 1, NO_DEADLINE, CHEAP)
    if error:
        return error
    for at in range(count):
        if ranked[at].scored.place == result.answer.count:
            room[estimated] = ranked[at].scored
            estimated += 1
    estimate_plays(leader(&engine.threads), query_of(result), room, estimated)
    for at in range(count):
        scored = &ranked[at].scored
        if scored.place == result.answer.count:
            scored[0], room = room[0], room + 1
            if not result.was_asked:
                scored.value, scored.chance = min(scored.value, best.value), min(scored.chance, best.chance)
        scored.merit = scored.chance if result.for_match else scored.value
    return leave(engine)


cdef inline Ranked* gather_moves(
    const Result* result, const CardMove* moves, int* count, Budget* budget
) noexcept nogil:
    """Those given, or else all. Of over a million, equivalent ones counted, a search has only those that it tried."""
    cdef NamedMoves legal
    cdef int at, options = 0 if result.lists_equivalents else COUNT_ONLY
    cdef bint listed = False
    cdef Ranked* ranked = NULL
    memset(&legal, 0, sizeof(NamedMoves))
    if not moves:
        listed = list_named(&legal, result.rules, movers_hand(result), result.board.table, options, budget)
        if listed and not result.lists_equivalents:
            listed = list_named(&legal, result.rules, movers_hand(result), result.board.table, DISTINCT, budget)
        count[0] = legal.count if listed else result.answer.count
        if budget.stop == TOO_MANY_MOVES and not result.lists_equivalents:
            budget.stop = RUNNING
    if not budget.stop:
        ranked = <Ranked*>calloc(count[0], sizeof(Ranked))
    for at in range(count[0] if ranked else 0):
        ranked[at].listed_at = at
        if listed:
            ranked[at].move = CardMove(legal.items[at].card, legal.items[at].taken)
        elif moves:
            ranked[at].move = moves[at]
        else:
            ranked[at].move = name_play(result.answer.plays[at].play, movers_hand(result), result.board.table)
    free_named(&legal)
    return ranked


cdef inline Error list_values(
    Engine* engine, const Result* result, const CardMove* moves, int* count, Value** values
) noexcept nogil:
    """For `count` legal moves, or with NULL for all, best first. The caller frees the list; NULL on failure."""
    cdef int64_t at, interrupted = 0
    cdef Budget budget
    open_budget(&budget, NO_DEADLINE, &interrupted, engine.check_signals)
    cdef Ranked* ranked = gather_moves(result, moves, count, &budget)
    cdef ScoredPlay* room = <ScoredPlay*>calloc(max(count[0], result.answer.count), sizeof(ScoredPlay))
    cdef Value* listed = <Value*>calloc(count[0], sizeof(Value))
    if not (ranked and room and listed):
        halt(&budget, OUT_OF_MEMORY)
    cdef Error error = failure_of(budget.stop)
    if not error and find_searched(result, ranked, count[0], room):
        error = estimate_the_rest(engine, result, ranked, count[0], room)
    if not error:
        qsort(ranked, count[0], sizeof(Ranked), by_rank)
        for at in range(count[0]):
            listed[at] = value_of(result, &ranked[at].scored)
            listed[at].move = ranked[at].move
    free(ranked)
    free(room)
    if error:
        free(listed)
    values[0] = NULL if error else listed
    return error
