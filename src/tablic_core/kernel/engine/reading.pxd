# Inference without a search: the other seats' styles, hands drawn by the beliefs, and how moves end with them.
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from ..base.budget cimport NO_DEADLINE
from ..base.counts cimport CARDS, KIND_COUNTS, KIND_OF_CARD, Mask, card_bit, is_part
from ..base.shared cimport CardMove, Error
from ..base.rng cimport Rng, shuffle
from ..belief.worlds cimport Sampler, open_sampler, sample_world
from ..game.ruleset cimport MAX_SEATS, seat_after
from ..game.sample_deal cimport spread_cards
from ..game.state cimport State
from ..opponent.styles cimport TASTES
from ..search.play_to_end cimport play_to_end
from ..search.query cimport Query
from ..search.search cimport read_position
from ..threads.thread_pool cimport leader
from .door cimport STYLE_COUNT, Question, Result, play_of
from .engine cimport Engine, enter, leave
from .posing cimport pose, query_of


cdef inline Error read_seats(Engine* engine, const Question* question, Result* result, double* styles) noexcept nogil:
    """For any seat's view. With no nodes, only the finished rounds are read. `styles` is as in a Question."""
    cdef int at, seat
    cdef Error error = pose(engine, question, result) or enter(engine, question.rules, 1, NO_DEADLINE, 0)
    if error:
        return error
    cdef Query* query = query_of(result)
    query.nodes = question.options.nodes
    read_position(&engine.threads, query)
    for at in range((question.rules.players - 1) * STYLE_COUNT):
        seat = seat_after(question.rules, query.knowledge.seat, 1 + at // STYLE_COUNT)
        styles[at] = query.styles[seat].chance[at % STYLE_COUNT // TASTES][at % TASTES]
    return leave(engine)


cdef inline void sample_hands(const Result* result, uint64_t seed, Mask* hands) noexcept nogil:
    """For each other seat, the cards that it is not known to hold."""
    cdef const Query* query = query_of(result)
    cdef Sampler sampler
    cdef State world
    cdef uint8_t cards[CARDS]
    cdef int at, seat, count = spread_cards(result.unseen & ~result.pinned, cards)
    open_sampler(&sampler, result.rules, &query.knowledge, query.evaluator.beliefs, seed)
    cdef Rng rng = sample_world(&sampler, 0, &world)
    for seat in range(MAX_SEATS):
        hands[seat] = 0
        world.hands[seat] -= query.knowledge.clues.known[seat]
    world.hands[query.knowledge.seat] = 0
    shuffle(&rng, cards, count)
    for at in range(count):
        for seat in range(MAX_SEATS):
            if is_part(KIND_COUNTS[KIND_OF_CARD[cards[at]]], world.hands[seat]):
                world.hands[seat] -= KIND_COUNTS[KIND_OF_CARD[cards[at]]]
                hands[seat] |= card_bit(cards[at])
                break


cdef inline Error final_leads(
    Engine* engine, const Result* result, CardMove move, uint64_t seed, int64_t first, int count, int32_t* leads
) noexcept nogil:
    """The mover's lead at the deal's end after a legal move, in each of a run of worlds."""
    cdef const Query* query = query_of(result)
    cdef Sampler sampler
    cdef Error error = enter(engine, result.rules, 1, NO_DEADLINE, 0)
    if error:
        return error
    open_sampler(&sampler, result.rules, &query.knowledge, query.evaluator.beliefs, seed)
    play_to_end(leader(&engine.threads), query.evaluator, &sampler, play_of(move), first, count, leads)
    return leave(engine)
