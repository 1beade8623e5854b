# A question for a search, and its answer.
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport calloc, free

from ..base.budget cimport OUT_OF_MEMORY, Stop, halt
from ..belief.worlds cimport Knowledge
from ..eval.evaluator cimport Evaluator
from ..game.match cimport MatchState
from ..game.ruleset cimport MAX_SEATS
from ..movegen.worker cimport Play, Worker
from ..opponent.styles cimport Styles

cdef enum Method:
    ROLLOUTS
    MINIMAX
    EXPECTIMAX
    EXACT

cdef struct Query:
    Knowledge knowledge
    Evaluator evaluator
    Styles styles[MAX_SEATS]  # what is known of each other seat; a search adds what the history shows
    MatchState match
    Method method
    bint for_match  # order the moves by their chance of winning the match
    bint best_only  # the other moves' values will not be read
    int depth  # 0 for no limit
    int64_t nodes
    double seconds  # negative for no limit; only sizes the search, since the deadline is in the budget
    uint64_t seed
    int hash_bits

cdef struct ScoredPlay:
    Play play
    int place  # in the list before it is sorted again, which settles ties
    double value  # in points
    double error
    double chance
    double merit  # what the moves are ordered by
    bint exact

# Starts zeroed. The owner frees `plays`.
cdef struct Answer:
    ScoredPlay* plays  # best first
    int count
    int64_t nodes
    int depth
    Method method
    Stop stop


cdef inline bint adopt_plays(Worker* worker, Answer* answer, int first) noexcept nogil:
    """Makes the moves on the stack from `first` on the answer's moves, in that order."""
    cdef int at, count = worker.play_count - first
    cdef ScoredPlay* plays = <ScoredPlay*>calloc(max(count, 1), sizeof(ScoredPlay))
    if not plays:
        halt(&worker.budget, OUT_OF_MEMORY)
        return False
    for at in range(count):
        plays[at].play = worker.plays[first + at]
        plays[at].place = at
    free(answer.plays)
    answer.plays, answer.count = plays, count
    return True


cdef inline int by_merit(const void* left, const void* right) noexcept nogil:
    cdef const ScoredPlay* first = <const ScoredPlay*>left
    cdef const ScoredPlay* second = <const ScoredPlay*>right
    if first.merit != second.merit:
        return -1 if first.merit > second.merit else 1
    return first.place - second.place


cdef inline int by_order(const void* left, const void* right) noexcept nogil:
    """A total order, so that no result depends on the system's sort."""
    cdef const Play* first = <const Play*>left
    cdef const Play* second = <const Play*>right
    if first.order != second.order:
        return -1 if first.order > second.order else 1
    if first.kind != second.kind:
        return second.kind - first.kind
    return (first.taken < second.taken) - (first.taken > second.taken)
