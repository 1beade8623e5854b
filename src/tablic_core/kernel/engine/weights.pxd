# Stored weights made ready to run, and the Evaluation of some rules by them.
from libc.math cimport sqrt
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy, memset

from ..base.budget cimport NO_DEADLINE
from ..base.platform cimport exponential, free_table, new_table
from ..base.shared cimport TABLIC_BAD_WEIGHTS, TABLIC_NO_MEMORY, TABLIC_OK, Error
from ..base.rng cimport scramble
from ..base.tuning cimport DEFAULT_SPREAD
from ..belief.beliefs cimport EVEN_ODDS, ODDS_STEPS, BeliefModel
from ..belief.reader cimport BELIEF_TERMS, HABIT_TERMS, LEAST_EVIDENCE, READER_INPUTS, READER_WIDTH
from ..eval.evaluator cimport Evaluator
from ..eval.inputs cimport INPUTS, SCOUT_INPUTS
from ..game.match cimport DealStatistics
from ..game.ruleset cimport MAX_SIDES, RuleSet, dealer_side
from ..network.layout cimport Layout, layout_for
from ..network.network cimport MAX_WIDTH, NARROW, Network
from ..playout.playout cimport GREEDY
from ..playout.series cimport Series, play_series
from .door cimport Evaluation, Shapes, WeightsHeader
from .engine cimport CHEAP, Engine, enter, free_engine, leave, new_engine

cdef enum:
    SURVEYED_DEALS = 256
    MAX_UNIT = 64

# Its arrays follow it in one block.
cdef struct Networks:
    Network each[3]
    BeliefModel beliefs
    DealStatistics statistics
    bint has_scout
    size_t size


cdef inline int64_t bytes_for(int inputs, int width) noexcept nogil:
    cdef Layout layout = layout_for(inputs, width)
    return 2 * layout.hidden_bias + 4 * (layout.end - layout.hidden_bias)


cdef inline int64_t whole_lines(int64_t size) noexcept nogil:
    return (size + 63) // 64 * 64


cdef inline Shapes shapes_of(bint is_first_network, int width) noexcept nogil:
    """The first network has only the start of the evaluator's rows and of the terms. What it lacks counts as zero."""
    cdef Shapes shapes
    cdef int at
    shapes.count, shapes.terms = 1 if is_first_network else 3, HABIT_TERMS if is_first_network else BELIEF_TERMS
    shapes.inputs[0], shapes.widths[0] = SCOUT_INPUTS if is_first_network else INPUTS, width
    shapes.inputs[1], shapes.widths[1] = SCOUT_INPUTS, NARROW
    shapes.inputs[2], shapes.widths[2] = READER_INPUTS, READER_WIDTH
    shapes.stored_bytes = 2 * shapes.terms
    for at in range(shapes.count):
        shapes.stored_bytes += bytes_for(shapes.inputs[at], shapes.widths[at])
    return shapes


cdef inline void find_shapes(Shapes* shapes, bint is_first_network, int width) noexcept nogil:
    shapes[0] = shapes_of(is_first_network, width)


cdef inline Network place_network(
    char* block, Layout layout, const uint8_t* stored, int stored_inputs, int unit
) noexcept nogil:
    cdef int64_t rows = 2 * stored_inputs * layout.width
    memcpy(block, stored, rows)
    memcpy(block + 2 * layout.hidden_weights, stored + rows, bytes_for(stored_inputs, layout.width) - rows)
    memset(block, 0, 2 * layout.width)  # the row of NO_INPUT
    cdef const int32_t* bias = <const int32_t*>(block + 2 * layout.hidden_bias)
    return Network(
        layout.width, unit, <int16_t*>block, <int16_t*>block + layout.hidden_weights, bias,
        bias + (layout.output_weights - layout.hidden_bias), bias + (layout.output_bias - layout.hidden_bias),
    )


cdef inline bint is_sound(const WeightsHeader* header, int64_t size) noexcept nogil:
    cdef DealStatistics deals = header.statistics
    return (
        0 < header.width <= MAX_WIDTH and header.width % 128 == 0 and 0 < header.unit <= MAX_UNIT
        and 0.01 <= deals.total <= 1e4 and 0.01 <= deals.spread <= 1e4 and -1e4 <= deals.dealer_edge <= 1e4
        and size == shapes_of(header.is_first_network, header.width).stored_bytes
    )


cdef inline uint64_t hash_bytes(const uint8_t* data, int64_t size) noexcept nogil:
    cdef uint64_t word, hashed = 0
    cdef int64_t at
    for at in range(0, size, 8):
        word = 0
        memcpy(&word, data + at, min(8, size - at))
        hashed = scramble(hashed + word + 1)
    return hashed


cdef inline Error load_networks(
    const WeightsHeader* header, const uint8_t* arrays, int64_t size, void** loaded
) noexcept nogil:
    """Each network's arrays lie as network/layout.pxd says, and then come the belief terms."""
    if not is_sound(header, size):
        return TABLIC_BAD_WEIGHTS
    cdef Shapes stored = shapes_of(header.is_first_network, header.width), whole = shapes_of(False, header.width)
    cdef int at
    cdef size_t room = whole_lines(sizeof(Networks)) + whole.stored_bytes + 64 * whole.count
    cdef Networks* networks = <Networks*>new_table(room, True)
    if not networks:
        return TABLIC_NO_MEMORY
    networks.statistics, networks.has_scout, networks.size = header.statistics, not header.is_first_network, room
    networks.beliefs.signature = hash_bytes(arrays, size) + header.unit
    cdef char* block = <char*>networks + whole_lines(sizeof(Networks))
    for at in range(stored.count):
        networks.each[at] = place_network(
            block, layout_for(whole.inputs[at], whole.widths[at]), arrays, stored.inputs[at], header.unit
        )
        block += whole_lines(bytes_for(whole.inputs[at], whole.widths[at]))
        arrays += bytes_for(stored.inputs[at], stored.widths[at])
    memcpy(networks.beliefs.term, arrays, 2 * stored.terms)
    for at in range(ODDS_STEPS):
        networks.beliefs.odds[at] = <uint16_t>(EVEN_ODDS * exponential((LEAST_EVIDENCE + 16 * at) / 256.0) + 0.5)
    networks.beliefs.reader = &networks.each[2] if networks.has_scout else NULL
    loaded[0] = networks
    return TABLIC_OK


cdef inline void free_networks(void* networks) noexcept nogil:
    if networks:
        free_table(networks, (<Networks*>networks).size)


cdef inline Error survey_deals(const RuleSet* rules, DealStatistics* statistics) noexcept nogil:
    """Greedy play stands in where no weights say how deals go."""
    cdef int32_t scores[SURVEYED_DEALS * MAX_SIDES]
    cdef Series series
    cdef double edge, total = 0, edges = 0, squares = 0
    cdef int at
    cdef Engine* engine = new_engine(1, NULL)
    cdef Error error = enter(engine, rules, 1, NO_DEADLINE, CHEAP) if engine else TABLIC_NO_MEMORY
    if not error:
        memset(&series, 0, sizeof(Series))
        series.policy, series.count, series.scores = GREEDY, SURVEYED_DEALS, scores
        play_series(&engine.threads, &series)
        error = leave(engine)
    free_engine(engine)
    if error:
        return error
    for at in range(SURVEYED_DEALS * rules.sides):
        total += scores[at] / <double>SURVEYED_DEALS
    for at in range(SURVEYED_DEALS):
        edge = scores[at * rules.sides + dealer_side(rules)] - scores[at * rules.sides]
        edges += edge / SURVEYED_DEALS
        squares += edge * edge / SURVEYED_DEALS
    statistics[0] = DealStatistics(max(total, 0.01), sqrt(max(squares - edges * edges, 0.01)), edges)
    return TABLIC_OK


cdef inline Error open_evaluation(
    Evaluation* evaluation, const RuleSet* rules, const void* networks, bint borrowed
) noexcept nogil:
    """`borrowed` is for networks that were trained under other rules."""
    evaluation.rules, evaluation.networks = rules, networks
    if borrowed or not networks:
        return survey_deals(rules, &evaluation.statistics)
    evaluation.statistics = (<const Networks*>networks).statistics
    return TABLIC_OK


cdef inline Evaluator evaluator_of(const Evaluation* evaluation) noexcept nogil:
    cdef Networks* networks = <Networks*>evaluation.networks
    cdef Evaluator evaluator = Evaluator(NULL, NULL, NULL, NULL, evaluation.statistics.spread / DEFAULT_SPREAD)
    if networks:
        evaluator.network, evaluator.beliefs = &networks.each[0], &networks.beliefs
        evaluator.scout = &networks.each[1] if networks.has_scout else NULL
    return evaluator
