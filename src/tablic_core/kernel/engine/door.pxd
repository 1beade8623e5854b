# The door to the searches. Its two tables hold all that is compiled once for each processor path. Callers see only the
# types here, so none of them compiles a search into itself, and none handles a Query.
from libc.math cimport NAN
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memset

from ..base.counts cimport KIND_COUNTS, KIND_OF_CARD, KINDS, Mask, name_cards, to_counts
from ..base.platform cimport lowest_bit
from ..base.shared cimport CardMove, Error, Options, Value
from ..game.board cimport Board
from ..game.course cimport Course
from ..game.hints cimport GivenBeliefs, Judge
from ..game.match cimport DealStatistics
from ..game.ruleset cimport RuleSet
from ..game.view cimport SeatView
from ..movegen.worker cimport Play, Worker, new_play
from ..playout.playout cimport Policy
from ..search.answer cimport EXACT, Answer, Progress, Report, ScoredPlay
from .engine cimport Engine
from .options cimport default_options

cdef enum:
    STYLE_COUNT = 48  # of one seat
    BELIEF_WORLDS = 4096
    PART_COUNT = 7  # of Takings
    # What keeps a position's values from being exact.
    LACKS_UNSEEN = 1
    LACKS_CAPTURED = 2
    LACKS_LAST_CAPTURE = 4
    LACKS_HANDS = 8

# What a weights file says of its arrays.
cdef struct WeightsHeader:
    int width
    int unit
    DealStatistics statistics
    bint is_first_network

cdef struct Shapes:
    int count  # of networks: the evaluator, and then the scout and the reader
    int inputs[3]
    int widths[3]
    int terms  # of the beliefs
    int64_t stored_bytes

# How positions are judged under one set of rules.
cdef struct Evaluation:
    const RuleSet* rules
    const void* networks  # from `load_networks`, or NULL for the plain evaluator
    DealStatistics statistics

# All that it points to has to last only for the call, but the evaluation, the course and the judges, which the Result
# goes on using.
cdef struct Question:
    const RuleSet* rules
    Options options
    # For a search.
    const Evaluation* evaluation
    const SeatView* seen
    int ply
    # For a solve.
    const Course* course
    # The rest may stay zero.
    bint move_only  # no value will be read, so a forced move needs no search
    const CardMove* moves  # the only ones to value; all are legal
    int move_count
    const double* styles  # STYLE_COUNT chances for each other seat in turn, from earlier deals
    const GivenBeliefs* beliefs
    Judge evaluator
    Judge opponent
    Progress progress
    Report report
    void* context  # of those two

# Whatever a call returns, its Result goes to `free_result`. Until then any number of threads may ask about it.
cdef struct Result:
    Answer answer
    const RuleSet* rules
    const Course* course  # NULL but after a solve
    Board board  # after a solve the whole deal; otherwise what the mover knows of it
    Mask unseen
    Mask pinned  # the unseen cards whose place is known
    bint has_chances  # of winning the match
    bint for_match
    bint is_open  # nothing is left to chance, and the solver can serve it
    bint is_plain
    bint was_asked  # for some moves only
    bint lists_equivalents
    # After TABLIC_BAD_BELIEFS: a chance that was not met, the unseen cards of its rank, and its seat's unknown cards.
    int unmet_seat, unmet_rank, unmet_copies, unmet_places
    void* query

cdef struct Playouts:
    const Evaluation* evaluation  # for the learned policy
    const RuleSet* rules
    Policy policy
    uint64_t seed
    int64_t first, count
    int threads
    const Course* course  # one deal to play on from,
    const SeatView* seen  # or a position; with neither, fresh deals
    int ply
    int32_t* scores  # [count][sides]
    Play* trace  # takes the moves of a single one, unless it is NULL

# Who takes what after a move: means over some lines, as a lead of the mover's side.
cdef struct Takings:
    double points[PART_COUNT][KINDS]
    double cards
    double still_there[KINDS]  # after a lay, how often a kind in hand can still take as much at the seat's next turn
    uint64_t kinds  # a nibble for each of those

# A share of a round of training.
cdef struct Drill:
    const Evaluation* evaluation
    int deals
    uint64_t seed
    float rate
    void* state  # the networks and the belief terms as floats, each padded to 16, and as many for their variances
    int64_t state_bytes
    double loss  # the evaluator's mean, in units
    double finished, total, edge, edge_squared  # sums over the deals

# What every caller needs.
cdef struct Door:
    Error (*load_networks)(const WeightsHeader*, const uint8_t* arrays, int64_t size, void** networks) noexcept nogil
    void (*free_networks)(void* networks) noexcept nogil
    Error (*open_evaluation)(Evaluation*, const RuleSet*, const void* networks, bint borrowed) noexcept nogil
    Error (*search)(Engine*, const Question*, Result*) noexcept nogil
    Error (*solve)(Engine*, const Question*, Result*) noexcept nogil
    Error (*list_values)(Engine*, const Result*, const CardMove* moves, int* count, Value** values) noexcept nogil
    int (*lacks_of)(const RuleSet*, const SeatView*, int ply) noexcept nogil
    void (*free_result)(Result*) noexcept nogil

# What only Python asks for, and the C library is built without.
cdef struct Annex:
    void (*find_shapes)(Shapes*, bint is_first_network, int width) noexcept nogil
    Error (*pose)(const Engine*, const Question*, Result*) noexcept nogil
    Error (*answer_row)(const Engine*, Worker*, const Question*, Result*) noexcept nogil
    Error (*solve_every_move)(Engine*, const Result*, Result* solved) noexcept nogil
    Error (*line_after)(Engine*, const Result*, bint proven, CardMove* line, int* length) noexcept nogil
    Error (*survey_worlds)(Engine*, const Result*, double* chances, uint16_t* next_ranks) noexcept nogil
    Error (*tally_takings)(Engine*, const Result*, const CardMove*, int length, bint proven, Takings*) noexcept nogil
    Error (*read_seats)(Engine*, const Question*, Result*, double* styles) noexcept nogil
    void (*sample_hands)(const Result*, uint64_t seed, Mask* hands) noexcept nogil
    Error (*final_leads)(Engine*, const Result*, CardMove, uint64_t seed, int64_t first, int, int32_t*) noexcept nogil
    Error (*policy_move)(Engine*, const RuleSet*, Policy, Mask, Mask table, uint64_t seed, CardMove*) noexcept nogil
    Error (*play_deals)(Engine*, const Playouts*) noexcept nogil
    Error (*train)(Engine*, Drill*) noexcept nogil

cdef struct Kernel:
    Door door
    Annex annex


cdef inline void open_question(Question* question, const RuleSet* rules) noexcept nogil:
    memset(question, 0, sizeof(Question))
    question.rules, question.options = rules, default_options()


cdef inline Play play_of(CardMove move) noexcept nogil:
    return new_play(KIND_OF_CARD[move.card], to_counts(move.taken))


cdef inline CardMove name_play(Play play, Mask hand, Mask table) noexcept nogil:
    return CardMove(lowest_bit(name_cards(KIND_COUNTS[play.kind], hand)), name_cards(play.taken, table))


cdef inline Mask movers_hand(const Result* result) noexcept nogil:
    return result.board.hands[result.rules.seat_at[result.board.ply]]


cdef inline Value value_of(const Result* result, const ScoredPlay* scored) noexcept nogil:
    cdef Value value
    memset(&value, 0, sizeof(Value))
    value.move = name_play(scored.play, movers_hand(result), result.board.table)
    value.value, value.error, value.exact, value.bound = scored.value, scored.error, scored.exact, scored.bound
    value.win_chance = scored.chance if result.has_chances else NAN
    return value


cdef inline bint has_value(const Result* result, const ScoredPlay* scored) noexcept nogil:
    """A bound from a narrow solve, or for one of several pasts, does not hold. Such a move is estimated."""
    return not scored.bound or result.answer.method == EXACT and result.is_open
