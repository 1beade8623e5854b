# A whole search on one thread and without the GIL, for callers that run many.
from libc.stdint cimport int64_t
from libc.stdlib cimport free

from ..kernel.base.budget cimport (
    INTERRUPTED, NO_NODE_LIMIT, OUT_OF_MEMORY, RUNNING, Budget, allow_nodes, deadline_after,
)
from ..kernel.base.counts cimport KIND_COUNTS, Mask, name_cards
from ..kernel.base.platform cimport lowest_bit, now
from ..kernel.belief.worlds cimport gather_knowledge
from ..kernel.game.view cimport SeatView
from ..kernel.movegen.worker cimport Play, Worker
from ..kernel.search.query cimport Answer, Query
from ..kernel.threads.thread_pool cimport Thread, Threads
from ..runtime.dispatch cimport kernel


cdef inline bint has_failed(const Budget* budget) noexcept nogil:
    return budget.stop == INTERRUPTED or budget.stop == OUT_OF_MEMORY


cdef inline void start_clock(Budget* budget, double seconds, int64_t nodes) noexcept nogil:
    """New limits for an open budget, which goes on looking for Ctrl-C at its own pace. No time limit is negative."""
    budget.stop = RUNNING
    budget.deadline = deadline_after(now(), seconds)
    allow_nodes(budget, nodes)


cdef inline void search_alone(
    Worker* worker, Query* query, const SeatView* seen, int ply, Answer* answer
) noexcept nogil:
    """`query` comes from Engine.prepare. `answer` is zeroed, and holds a move afterwards unless `has_failed`."""
    cdef Thread member
    cdef Thread* members = &member
    cdef Threads workers
    cdef int side
    member.worker, workers.members, workers.size, workers.interrupted = worker, &members, 1, 0
    for side in range(worker.rules.sides):
        query.match.totals[side] = seen.match_scores[side]
    worker.play_count = 0
    start_clock(&worker.budget, query.seconds, NO_NODE_LIMIT)
    gather_knowledge(worker.rules, seen, ply, &query.knowledge)
    kernel().search(&workers, query, answer)
    free(query.knowledge.weighed.cards)


cdef inline int card_of(Play play, Mask hand) noexcept nogil:
    return lowest_bit(name_cards(KIND_COUNTS[play.kind], hand))
