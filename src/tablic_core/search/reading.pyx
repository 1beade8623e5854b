"""Inference without a search: the other seats' styles, deals drawn by the beliefs, and how moves end in them."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.stdlib cimport free

from ..cards cimport Move
from ..kernel.base.counts cimport ALL_CARDS, CARDS, KIND_COUNTS, KIND_OF_CARD, Mask, card_bit, is_part, to_counts
from ..kernel.base.rng cimport Rng, shuffle
from ..kernel.belief.worlds cimport Sampler, gather_knowledge, open_sampler, sample_world
from ..kernel.game.ruleset cimport MAX_SEATS
from ..kernel.game.sample_deal cimport spread_cards
from ..kernel.game.state cimport State
from ..kernel.movegen.worker cimport Play, new_play
from ..kernel.opponent.styles cimport SLIP_RATES, TASTES
from ..kernel.search.query cimport Query
from ..kernel.threads.thread_pool cimport Threads, leader
from ..position.view cimport View, as_view
from ..runtime.dispatch cimport kernel
from ..runtime.thread_pool cimport ThreadPool, local_pool
from ..weights.evaluation cimport Evaluation, evaluation_for
from .steering cimport set_styles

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

    cdef Query query
    cdef Evaluation evaluation  # keeps alive what `query` points to

    def __cinit__(self, View view not None, known, int nodes, weights=None):
        self.evaluation = evaluation_for(view.rules, weights, False)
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
def _reading_of(position, weights=None):
    return Reading(position, "auto", SAMPLING_NODES, weights)


def final_leads(View position not None, Move move not None, worlds, uint64_t seed, weights=None):
    """The mover's lead at the deal's end after a legal `move`, in each of a range of worlds drawn by the beliefs."""
    cdef Reading reading = _reading_of(position, weights)
    cdef Query* query = &reading.query
    cdef Play play = new_play(KIND_OF_CARD[move.card_index], to_counts(move.taken_mask))
    cdef int64_t first = worlds.start
    cdef int count = len(worlds)
    cdef Sampler sampler
    cdef ThreadPool pool = local_pool()
    leads = array("i", [0]) * count
    cdef int32_t* written = <int32_t*><size_t>leads.buffer_info()[0]
    open_sampler(&sampler, &position.rules.compiled, &query.knowledge, query.evaluator.beliefs, seed)
    cdef Threads* workers = pool.open(&position.rules.compiled, 1, 0, -1)
    with nogil:
        kernel().play_to_end(leader(workers), query.evaluator, &sampler, play, first, count, written)
    pool.close()
    return leads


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
