"""Chooses the evaluator for a set of rules."""

cimport cython
from libc.math cimport sqrt
from libc.stdint cimport int32_t
from libc.string cimport memset

from ..kernel.base.tuning cimport DEFAULT_SPREAD
from ..kernel.game.ruleset cimport MAX_SIDES, RuleSet, dealer_side
from ..kernel.playout.playout cimport GREEDY
from ..kernel.playout.series cimport Series
from ..kernel.threads.thread_pool cimport Threads
from ..runtime.dispatch cimport kernel
from ..runtime.thread_pool cimport ThreadPool, local_pool

from functools import lru_cache

from ..errors import ArgumentError
from .shipped import differences, weights_for

cdef enum:
    SURVEYED_DEALS = 256


@cython.final
cdef class Evaluation:
    pass


cdef DealStatistics survey_deals(const RuleSet* rules) except *:
    """Greedy play stands in where no weights say how deals go."""
    cdef int32_t scores[SURVEYED_DEALS * MAX_SIDES]
    cdef ThreadPool pool = local_pool()
    cdef Series series
    cdef double edge, total = 0, edges = 0, squares = 0
    cdef int at
    memset(&series, 0, sizeof(Series))
    series.policy, series.count, series.scores = GREEDY, SURVEYED_DEALS, scores
    cdef Threads* workers = pool.open(rules, 1, 0, -1)
    kernel().play_series(workers, &series)
    pool.close()
    for at in range(SURVEYED_DEALS * rules.sides):
        total += scores[at] / <double>SURVEYED_DEALS
    for at in range(SURVEYED_DEALS):
        edge = scores[at * rules.sides + dealer_side(rules)] - scores[at * rules.sides]
        edges += edge / SURVEYED_DEALS
        squares += edge * edge / SURVEYED_DEALS
    return DealStatistics(max(total, 0.01), sqrt(max(squares - edges * edges, 0.01)), edges)


@lru_cache(maxsize=32)
def _evaluation(CompiledRules rules, Weights weights):
    cdef Evaluation evaluation = Evaluation()
    evaluation.rules, evaluation.weights, evaluation.label = rules, weights, "plain"
    if weights is not None:
        evaluation.evaluator = weights.evaluator
        evaluation.label = "borrowed" if differences(rules, weights.rules) else "learned"
    evaluation.statistics = weights.statistics if evaluation.label == "learned" else survey_deals(&rules.compiled)
    evaluation.evaluator.stakes = evaluation.statistics.spread / DEFAULT_SPREAD
    return evaluation


cdef Evaluation evaluation_for(CompiledRules rules, Weights weights, bint plain):
    if plain:
        return _evaluation(rules, None)
    if weights is None:
        return _evaluation(rules, weights_for(rules))
    if weights.rules.compiled.players != rules.compiled.players:
        raise ArgumentError(
            f"these weights were trained for {weights.rules.compiled.players} players, not {rules.compiled.players}"
        )
    return _evaluation(rules, weights)
