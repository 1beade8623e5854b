# A question as a search holds it, with what it has inferred. Only the door makes one.
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport calloc, free

from ..base.budget cimport OUT_OF_MEMORY, halt
from ..base.counts cimport Counts
from ..belief.worlds cimport Knowledge
from ..eval.evaluator cimport Evaluator
from ..game.hints cimport GivenBeliefs, Judge
from ..game.match cimport MatchState
from ..game.ruleset cimport MAX_SEATS
from ..game.state cimport State
from ..movegen.worker cimport Play, Worker, push_play, reserve_plays
from ..opponent.styles cimport Styles
from .answer cimport Answer, Method, Phase, Progress, Report, ScoredPlay

cdef enum:
    HANDS = 8  # in a deal of two sides

cdef struct Query:
    Knowledge knowledge
    Evaluator evaluator
    Evaluator others  # what the other seats' styles go by
    Judge judges[2]  # for those two, if the caller has its own
    Styles styles[MAX_SEATS]
    MatchState match
    Method method
    bint for_match  # order the moves by their chance of winning the match
    bint best_only  # the other moves' values will not be read
    bint move_only  # nor will the best move's
    int depth  # 0 for no limit
    int64_t nodes
    int64_t effort  # 0 for none
    double seconds  # negative for no limit; only sizes the search, since the deadline is in the budget
    double timely_nodes  # about as many as those seconds allow
    uint64_t seed
    int hash_bits
    # These are read during the search only, and may be NULL.
    const Play* only_plays
    int only_count
    const GivenBeliefs* given
    Progress progress
    void* progress_context

# A question for the exact solver.
cdef struct Problem:
    State state
    Counts dealt[HANDS]  # every hand, in the order of dealing; only those of later rounds are read
    bint every_move
    int hash_bits
    Report report  # may be NULL
    void* report_context


cdef inline void book_nodes(Answer* answer, Phase phase, int depth) noexcept nogil:
    """Puts the nodes since the last call down to a phase, which looked `depth` cards ahead."""
    answer.stats.by_phase[<int>phase] += answer.nodes - answer.stats.booked
    answer.stats.by_depth[depth] += answer.nodes - answer.stats.booked
    answer.stats.booked = answer.nodes


cdef inline int push_root_plays(Worker* worker, const Play* only_plays, int count) noexcept nogil:
    """The moves that the caller asked for, and how many they are."""
    if reserve_plays(worker, count):
        for at in range(count):
            push_play(worker, only_plays[at].kind, only_plays[at].taken, 0)
    return worker.play_count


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
    """A bound says too little to rank a move above one whose value is known."""
    cdef const ScoredPlay* first = <const ScoredPlay*>left
    cdef const ScoredPlay* second = <const ScoredPlay*>right
    if first.bound != second.bound:
        return first.bound - second.bound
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
