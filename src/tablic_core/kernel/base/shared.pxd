# The types and error codes of include/tablic.h, which every caller of the kernel shares.
from libc.stdint cimport int32_t, int64_t, uint64_t

ctypedef int Error

cdef extern from "kernel/base/errors.h" nogil:
    const char* error_text "tb_error_text" (Error error)

cdef extern from "tablic.h" nogil:
    const char* TABLIC_VERSION
    const int64_t TABLIC_MAX_NODES, TABLIC_MAX_EFFORT

    enum:
        TABLIC_OK, TABLIC_NULL_POINTER, TABLIC_NO_MEMORY, TABLIC_NO_THREAD, TABLIC_BUSY, TABLIC_BAD_WEIGHTS,
        TABLIC_UNKNOWN_PRESET, TABLIC_UNKNOWN_RULE, TABLIC_REPEATED_RULE, TABLIC_BAD_RULE_VALUE,
        TABLIC_BOTTOM_RESHUFFLED, TABLIC_BOTTOM_BURIED, TABLIC_IDLE_JACK, TABLIC_NOTHING_SCORES, TABLIC_BAD_CARD,
        TABLIC_BAD_SEAT, TABLIC_CARD_TWICE, TABLIC_BAD_OPENING, TABLIC_BAD_BURIED, TABLIC_BAD_BOTTOM,
        TABLIC_BAD_HAND_SIZE, TABLIC_BAD_COUNTS, TABLIC_BAD_CAPTURED, TABLIC_BAD_POINTS, TABLIC_BAD_MATCH_SCORES,
        TABLIC_DEAL_OVER, TABLIC_MATCH_OVER, TABLIC_NOT_IN_HAND, TABLIC_NOT_ON_TABLE, TABLIC_NO_CAPTURE,
        TABLIC_MUST_CAPTURE, TABLIC_NOTHING_TO_UNDO, TABLIC_HAND_DUE, TABLIC_NO_HAND_DUE, TABLIC_HIDDEN_HAND,
        TABLIC_FIXED_POSITION, TABLIC_TOO_MANY_MOVES, TABLIC_NO_ROOM, TABLIC_BAD_SECONDS, TABLIC_BAD_NODES,
        TABLIC_BAD_EFFORT, TABLIC_BAD_DEPTH, TABLIC_BAD_THREADS, TABLIC_BAD_CHOICE, TABLIC_RESERVED_IN_USE,
        TABLIC_LEVEL_CONFLICT, TABLIC_NO_MATCH_SCORES, TABLIC_BAD_BELIEFS, TABLIC_THREE_SIDES, TABLIC_NOT_OPEN,
        TABLIC_OUT_OF_NODES, TABLIC_OUT_OF_TIME, TABLIC_STOPPED

    enum:
        TABLIC_NO_LEVEL, TABLIC_MASTER, TABLIC_AUTO, TABLIC_MINIMAX, TABLIC_EXPECTIMAX, TABLIC_FOR_POINTS,
        TABLIC_FOR_MATCH, TABLIC_LIKE_ENGINE, TABLIC_LIKE_GREEDY, TABLIC_MAX_SECONDS, TABLIC_MAX_DEPTH,
        TABLIC_MAX_THREADS

    ctypedef struct CardMove "tablic_move":
        int32_t card
        uint64_t taken

    ctypedef struct Options "tablic_options":
        double seconds
        int64_t nodes, effort
        uint64_t seed
        int32_t depth, threads, level, search, objective, opponent
        bint every_move
        uint64_t reserved[8]

    ctypedef struct Value "tablic_value":
        CardMove move
        double value, error, win_chance
        bint exact, bound
