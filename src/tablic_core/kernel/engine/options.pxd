# The options of a search: their defaults, their checks, and the levels that stand for some of them.
from libc.stdint cimport int64_t
from libc.string cimport memset

from ..base.shared cimport (
    TABLIC_BAD_CHOICE, TABLIC_BAD_DEPTH, TABLIC_BAD_EFFORT, TABLIC_BAD_NODES, TABLIC_BAD_SECONDS, TABLIC_BAD_THREADS,
    TABLIC_EXPECTIMAX, TABLIC_FOR_MATCH, TABLIC_LEVEL_CONFLICT, TABLIC_LIKE_GREEDY, TABLIC_MASTER, TABLIC_MAX_DEPTH,
    TABLIC_MAX_EFFORT, TABLIC_MAX_NODES, TABLIC_MAX_SECONDS, TABLIC_MAX_THREADS, TABLIC_OK, TABLIC_RESERVED_IN_USE,
    Error, Options,
)

cdef enum:
    # With no weights the evaluator alone is little better than greed, so a search of so many nodes stands in for it.
    UNTRAINED_NODES = 3000

cdef extern from * nogil:
    """
    typedef struct { int effort, nodes, depth; double lapses, slips; } tb_level;
    /* At depth 1 the nodes are for crowded tables. */
    static const tb_level TB_LEVELS[] = {
        [TABLIC_BEGINNER] = {.lapses = 1, .slips = 1. / 9},
        [TABLIC_CASUAL] = {.lapses = 1},
        [TABLIC_CLUB] = {.depth = 1, .nodes = 100000, .lapses = .5},
        [TABLIC_EXPERT] = {.depth = 1, .nodes = 100000},
        [TABLIC_STRONG] = {.effort = 300},
        [TABLIC_MASTER] = {.effort = 20000}};
    """
    ctypedef struct Level "tb_level":
        int effort, nodes, depth
        double lapses  # the share of its moves that a policy makes
        double slips  # the share of those that are random, and not greedy

    const Level LEVELS "TB_LEVELS" [7]
    const double DEFAULT_SECONDS "0.1"


cdef inline Options default_options() noexcept nogil:
    cdef Options options
    memset(&options, 0, sizeof(Options))
    options.threads = 1
    return options


cdef inline double time_limit(double seconds) noexcept nogil:
    """For callers whose 0 is no time at all, and not no limit."""
    return max(seconds, 1e-300)


cdef inline bint within(int64_t value, int64_t highest) noexcept nogil:
    return 0 <= value <= highest


cdef inline Error check_options(const Options* options) noexcept nogil:
    cdef int at
    for at in range(8):
        if options.reserved[at]:
            return TABLIC_RESERVED_IN_USE
    if not 0 <= options.seconds <= TABLIC_MAX_SECONDS:
        return TABLIC_BAD_SECONDS
    if not within(options.nodes, TABLIC_MAX_NODES):
        return TABLIC_BAD_NODES
    if not within(options.effort, TABLIC_MAX_EFFORT):
        return TABLIC_BAD_EFFORT
    if not within(options.depth, TABLIC_MAX_DEPTH):
        return TABLIC_BAD_DEPTH
    if not 1 <= options.threads <= TABLIC_MAX_THREADS:
        return TABLIC_BAD_THREADS
    if not (
        within(options.level, TABLIC_MASTER) and within(options.search, TABLIC_EXPECTIMAX)
        and within(options.objective, TABLIC_FOR_MATCH) and within(options.opponent, TABLIC_LIKE_GREEDY)
    ):
        return TABLIC_BAD_CHOICE
    if options.level and (options.nodes or options.effort or options.depth or options.every_move):
        return TABLIC_LEVEL_CONFLICT
    return TABLIC_OK


cdef inline Options with_limits(Options options, bint trained) noexcept nogil:
    """Puts in those of its level, or the default one."""
    cdef const Level* level = &LEVELS[options.level]
    if options.level and level.depth and not trained:
        options.nodes = UNTRAINED_NODES
    elif options.level:
        options.effort, options.nodes, options.depth = level.effort, level.nodes, level.depth
    elif not (options.seconds or options.nodes or options.effort or options.depth):
        options.seconds = DEFAULT_SECONDS
    return options
