"""Inference without a search: the other seats' styles, deals drawn by the beliefs, and how moves end in them."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from ..cards cimport Move
from ..kernel.base.counts cimport Mask
from ..kernel.base.shared cimport CardMove, Error
from ..kernel.engine.door cimport STYLE_COUNT, Question, Result, open_question
from ..kernel.game.ruleset cimport MAX_SEATS
from ..position.view cimport View, as_view
from ..runtime.door cimport Handle, annex, door, local_handle
from ..runtime.failures cimport check
from ..weights.weights cimport Evaluation, evaluation_for
from .steering cimport read_styles

from array import array
from functools import lru_cache

from ..checks import seed_or_fresh, switch
from ..errors import PositionError
from ..game.deal import sample_deal
from ..position.position import set_sampler

cdef enum:
    SAMPLING_NODES = 30000


@cython.final
cdef class Reading:
    """What one seat can infer from its position."""

    cdef Result result
    cdef Evaluation evaluation  # keeps alive what `result` points to
    cdef double styles[MAX_SEATS * STYLE_COUNT]

    def __cinit__(self, View view not None, known, int nodes, weights=None):
        cdef Handle handle = local_handle()
        cdef Question question
        cdef Error error
        self.evaluation = evaluation_for(view.rules, weights, False)
        open_question(&question, self.evaluation.compiled.rules)
        question.evaluation, question.seen, question.ply = &self.evaluation.compiled, &view.seen, view.assumed_ply
        question.styles, question.options.nodes = read_styles(question.rules.players, known, self.styles), nodes
        with nogil:
            error = annex().read_seats(handle.engine, &question, &self.result, self.styles)
        check(error)

    def __dealloc__(self):
        door().free_result(&self.result)


def fit_styles(position, known):
    """The chances for an Opponents, from those `known` and the finished rounds."""
    cdef View view = as_view(position)
    if not view.seen.has_history:
        raise PositionError("the opponents are learned from their moves, and this position has no history")
    chances = tuple(Reading(view, known, 0).styles)
    return tuple([chances[at * STYLE_COUNT:(at + 1) * STYLE_COUNT] for at in range(view.rules.compiled.players - 1)])


@lru_cache(maxsize=8)
def _reading_of(position, weights=None):
    return Reading(position, (), SAMPLING_NODES, weights)


def final_leads(View position not None, Move move not None, worlds, uint64_t seed, weights=None):
    """The mover's lead at the deal's end after a legal `move`, in each of a range of worlds drawn by the beliefs."""
    cdef Reading reading = _reading_of(position, weights)
    cdef Handle handle = local_handle()
    cdef int64_t first = worlds.start
    cdef int count = len(worlds)
    cdef Error error
    leads = array("i", [0]) * count
    cdef int32_t* written = <int32_t*><size_t>leads.buffer_info()[0]
    with nogil:
        error = annex().final_leads(
            handle.engine, &reading.result, CardMove(move.card_index, move.taken_mask), seed, first, count, written
        )
    check(error)
    return leads


def _sample(position, seed, weighted):
    cdef View view = as_view(position)
    cdef Mask hands[MAX_SEATS]
    # Without a history the beliefs are even.
    if weighted is False or not switch("weighted", weighted) or not view.seen.has_history:
        return sample_deal(position, seed)
    cdef Reading reading = _reading_of(position)
    seed = seed_or_fresh(seed)
    annex().sample_hands(&reading.result, seed, hands)
    return sample_deal(position, seed, hands)


set_sampler(_sample)
