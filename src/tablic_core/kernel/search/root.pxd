# The moves at the root of a search, and the evaluator's first opinion of them.
from libc.math cimport sqrt
from libc.stdint cimport uint64_t
from libc.stdlib cimport qsort

from ..base.budget cimport extend, spend, watch_clock
from ..base.counts cimport KIND_RANK, Counts, by_kind, first_nibble, occupied, size_of
from ..base.platform cimport now
from ..base.tuning cimport WIDENING
from ..belief.worlds cimport STRANDS, Knowledge, Sampler, open_sampler, past_is_known, sample_world
from ..eval.evaluator cimport evaluate, open_viewpoint
from ..eval.inputs cimport Viewpoint
from ..game.match cimport CERTAIN, win_chance
from ..game.ruleset cimport RuleSet
from ..game.state cimport POINT, State, advance
from ..movegen.best_captures cimport CROWDED_TABLE, best_capture
from ..movegen.moves cimport CANDIDATES, capture_worth, list_plays
from ..movegen.worker cimport Play, Worker, push_play, reserve_plays
from .answer cimport Answer, ScoredPlay
from .query cimport Query, adopt_plays, by_merit, by_order, push_root_plays


cdef inline void set_merit(const Query* query, ScoredPlay* scored) noexcept nogil:
    """For the match, points still part the moves whose chances are the same."""
    scored.merit = scored.chance + scored.value * POINT / CERTAIN if query.for_match else scored.value


cdef inline void sort_answer(const Query* query, Answer* answer) noexcept nogil:
    cdef int at
    for at in range(answer.count):
        set_merit(query, &answer.plays[at])
    qsort(answer.plays, answer.count, sizeof(ScoredPlay), by_merit)
    for at in range(answer.count):
        answer.plays[at].place = at


cdef inline int estimate_plays(Worker* worker, const Query* query, ScoredPlay* plays, int count) noexcept nogil:
    """Scores moves by the evaluator alone, and returns for how many the budget lasted: at least one."""
    cdef const RuleSet* rules = worker.rules
    cdef const Knowledge* knowledge = &query.knowledge
    cdef int at, past, value, pasts = 1 if past_is_known(knowledge) else STRANDS
    cdef State worlds[STRANDS]
    cdef Viewpoint views[STRANDS]
    cdef State after
    cdef double squares
    cdef ScoredPlay* scored
    cdef Sampler sampler
    worlds[0] = knowledge.state
    if pasts > 1:
        open_sampler(&sampler, rules, knowledge, query.evaluator.beliefs, query.seed)
    for past in range(pasts):
        if pasts > 1:
            sample_world(&sampler, past, &worlds[past])
        open_viewpoint(rules, query.evaluator, &worlds[past], &knowledge.clues, &views[past])
    for at in range(count):
        scored = &plays[at]
        scored.value = scored.chance = squares = 0
        for past in range(pasts):
            value = evaluate(worker, query.evaluator, &views[past], &worlds[past], scored.play)
            scored.value += value / <double>(POINT * pasts)
            squares += (value / <double>POINT) ** 2 / pasts
            if query.match.known:
                after = worlds[past]
                advance(rules, &after, scored.play.kind, scored.play.taken)
                value = win_chance(rules, &query.match, &after, rules.side_of[knowledge.seat], value)
                scored.chance += value / (<double>CERTAIN * pasts)
        scored.error = WIDENING * sqrt(max(0.0, squares - scored.value ** 2) / (pasts - 1)) if pasts > 1 else 0
        if spend(&worker.budget, pasts) or (at & 3) == 3 and watch_clock(&worker.budget):
            return at + 1
    return count


cdef inline void push_best_captures(Worker* worker, Counts hand, Counts table) noexcept nogil:
    """On a crowded table the candidates are only good captures. Adds the very best, if half the time allows."""
    cdef uint64_t kinds = occupied(by_kind(hand))
    cdef double deadline = worker.budget.deadline
    cdef int at, kind
    cdef Counts taken
    worker.budget.deadline = (deadline + now()) / 2
    while kinds and reserve_plays(worker, 1):
        kind = first_nibble(kinds)
        kinds &= kinds - 1
        taken = best_capture(worker, KIND_RANK[kind], table, True)
        for at in range(worker.play_count):
            if worker.plays[at].kind == kind and worker.plays[at].taken == taken:
                taken = 0
        if taken:
            push_play(worker, kind, taken, capture_worth(worker.rules, kind, taken, table))
    extend(&worker.budget, deadline)


cdef inline void open_root(Worker* worker, const Query* query, Answer* answer) noexcept nogil:
    cdef const State* state = &query.knowledge.state
    cdef Counts hand = state.hands[query.knowledge.seat]
    worker.play_count = 0
    if query.only_count:
        push_root_plays(worker, query.only_plays, query.only_count)
    else:
        list_plays(worker, hand, state.table, CANDIDATES, False)
        if size_of(state.table) >= CROWDED_TABLE:
            push_best_captures(worker, hand, state.table)
    qsort(worker.plays, worker.play_count, sizeof(Play), by_order)
    if adopt_plays(worker, answer, 0):
        answer.count = estimate_plays(worker, query, answer.plays, answer.count)
        sort_answer(query, answer)
    worker.play_count = 0
    answer.depth = 1
