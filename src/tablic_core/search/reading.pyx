"""Inference without a search: the other seats' styles, and deals drawn by the beliefs."""

cimport cython
from libc.stdlib cimport free

from ..kernel.base.counts cimport ALL_CARDS, CARDS, KIND_COUNTS, KIND_OF_CARD, Mask, card_bit, is_part
from ..kernel.base.rng cimport Rng, shuffle
from ..kernel.belief.worlds cimport Sampler, gather_knowledge, open_sampler, sample_world
from ..kernel.game.ruleset cimport MAX_SEATS
from ..kernel.game.sample_deal cimport spread_cards
from ..kernel.game.state cimport State
from ..kernel.opponent.styles cimport SLIP_RATES, TASTES
from ..kernel.search.query cimport Query
from ..kernel.threads.thread_pool cimport Threads
from ..position.view cimport View, as_view
from ..runtime.dispatch cimport kernel
from ..runtime.thread_pool cimport ThreadPool, local_pool
from ..weights.evaluation cimport Evaluation, evaluation_for
from .steering cimport set_styles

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

    cdef Query query
    cdef Evaluation evaluation  # keeps alive what `query` points to

    def __cinit__(self, View view not None, known, int nodes):
        self.evaluation = evaluation_for(view.rules, None, False)
        cdef ThreadPool pool = local_pool()
        set_styles(&self.query, view.rules, known)
        self.query.evaluator = self.query.others = self.evaluation.evaluator
        self.query.nodes = nodes
        cdef Threads* workers = pool.open(&view.rules.compiled, 1, 0, -1)
        with nogil:
            gather_knowledge(&view.rules.compiled, &view.seen, view.assumed_ply, &self.query.knowledge)
            kernel().read_position(workers, &self.query)
        pool.close()

    def __dealloc__(self):
        free(self.query.knowledge.weighed.cards)


def fit_styles(position, known):
    """The chances for an Opponents, from those `known` and the finished rounds."""
    cdef View view = as_view(position)
    if not view.seen.has_history:
        raise PositionError("the opponents are learned from their moves, and this position has no history")
    cdef Reading reading = Reading(view, known, 0)
    cdef int at, step, players = view.rules.compiled.players
    cdef int seat = reading.query.knowledge.seat
    return tuple([
        tuple([
            reading.query.styles[(seat + step) % players].chance[at // TASTES][at % TASTES]
            for at in range(SLIP_RATES * TASTES)
        ])
        for step in range(1, players)
    ])


@lru_cache(maxsize=8)
def _reading_of(position):
    return Reading(position, "auto", SAMPLING_NODES)


def _sample(position, seed, weighted):
    cdef View view = as_view(position)
    # Without a history the beliefs are even.
    if weighted is False or not switch("weighted", weighted) or not view.seen.has_history:
        return sample_deal(position, seed)
    cdef Reading reading = _reading_of(position)
    cdef Sampler sampler
    cdef State world
    cdef unsigned char cards[CARDS]
    cdef Mask hands[MAX_SEATS]
    cdef Mask placed = view.seen.hand | view.seen.table | view.seen.played | view.seen.known_stock
    cdef int at, seat
    seed = seed_or_fresh(seed)
    open_sampler(&sampler, &view.rules.compiled, &reading.query.knowledge, reading.query.evaluator.beliefs, seed)
    cdef Rng rng = sample_world(&sampler, 0, &world)
    for seat in range(MAX_SEATS):
        placed, hands[seat] = placed | view.seen.known[seat], 0
        world.hands[seat] -= reading.query.knowledge.clues.known[seat]
    world.hands[reading.query.knowledge.seat] = 0
    cdef int count = spread_cards(ALL_CARDS & ~placed, cards)
    shuffle(&rng, cards, count)
    for at in range(count):
        for seat in range(MAX_SEATS):
            if is_part(KIND_COUNTS[KIND_OF_CARD[cards[at]]], world.hands[seat]):
                world.hands[seat] -= KIND_COUNTS[KIND_OF_CARD[cards[at]]]
                hands[seat] |= card_bit(cards[at])
                break
    return sample_deal(position, seed, [hands[seat] for seat in range(MAX_SEATS)])


set_sampler(_sample)
