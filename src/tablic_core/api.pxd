# The public Cython interface: `cimport tablic_core.api as tb`, with tablic.get_include() on Cython's include path.
#
# A card is its bit number, 4 * rank + suit, and a set of cards is a mask. Every function runs without the GIL, and
# takes it only to raise a TablicError, which leaves its arguments unchanged. One thread may use a Game or a Searcher
# at a time.
from libc.stdint cimport int64_t, uint64_t

cdef struct Move:
    uint64_t taken  # 0 for a lay
    int card

# 0 is no limit. With none at all, and no `effort` in the Searcher, a search takes 0.1 s at most.
cdef struct Limits:
    double seconds
    int64_t nodes
    int depth

cdef struct Result:
    Move best
    double value  # the final lead of the mover's side, in points
    double error
    bint exact
    int64_t nodes

# A move that a seat could make in some world of a search, and what that seat sees. Only the suits of the 2C and the
# 10D are real.
cdef struct Candidate:
    uint64_t taken
    uint64_t hand
    uint64_t table
    uint64_t unseen
    int card
    int points  # that the move scores, a bonus included
    int seat
    int ply
    int lead  # of the seat's side before the move, in points
    int card_lead

# Writes a value for each row.
ctypedef int (*Judge)(void* context, const Candidate* rows, int count, double* values) except -1 nogil


# Game(deal) is a copy of a tablic.Deal.
cdef class Game:
    cdef readonly object rules
    cdef void* state


# Searcher(rules="tablic", *, search="auto", evaluator="auto", opponent="auto", hash_mb=16, weights=None, effort=None)
cdef class Searcher:
    cdef readonly object rules
    cdef object owned
    cdef void* state


# Starts the deal that tablic.Deal.new(game.rules, seed) gives.
cdef int redeal(Game game, uint64_t seed) except -1 nogil
# Both need games with equal rules. `sample` deals anew all that the seat to move cannot see, and keeps no history.
cdef int copy(Game target, Game source) except -1 nogil
cdef int sample(Game target, Game source, uint64_t seed) except -1 nogil

cdef int players(Game game) except -1 nogil
cdef int side_of(Game game, int seat) except -1 nogil
cdef int turn(Game game) except -1 nogil
cdef int ply(Game game) except -1 nogil
cdef bint is_over(Game game) except -1 nogil
cdef uint64_t hand(Game game, int seat) except? 0 nogil
cdef uint64_t table(Game game) except? 0 nogil
# Leftovers and most cards are added at the end.
cdef int score(Game game, int side) except -1 nogil
cdef int captured(Game game, int side) except -1 nogil

# Both return the number of moves; `distinct` folds equivalent ones. They raise TooManyMovesError for over a million,
# and so does `list_moves` for more than `capacity`.
cdef int count_moves(Game game, bint distinct) except -1 nogil
cdef int list_moves(Game game, Move* moves, int capacity, bint distinct) except -1 nogil

cdef int play(Game game, Move move) except -1 nogil
cdef int undo(Game game) except -1 nogil

# For the searches to come; NULL is the engine's own. The values of `evaluator` are the side's expected final lead in
# points, and the other seats draw from the softmax of those of `opponent`. Both are given `context`.
cdef int set_judges(Searcher searcher, Judge evaluator, Judge opponent, void* context) except -1 nogil

# As tablic.analyse on the view of the seat to move.
cdef int search(Searcher searcher, Game game, Limits limits, uint64_t seed, Result* result) except -1 nogil
