# Herding: each of a search's first worlds is picked from a few candidates, so that the worlds so far hold each rank
# about as often as all the candidates did. A few dozen worlds then stand for the beliefs far better than random ones.
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memset

from ..base.counts cimport RANKS, count_of
from ..base.tuning cimport HERDED_CANDIDATES
from ..game.ruleset cimport MAX_SEATS
from ..game.state cimport State
from .worlds cimport Sampler, sample_world

cdef enum:
    HERDED_WORLDS = 512  # later ones would gain little, and picking takes one thread

cdef struct Herd:
    int candidates  # for each world; 1 leaves the worlds as they come
    int count
    int shortfall[MAX_SEATS][RANKS]  # in holders of the rank, times `candidates`
    uint8_t picked[HERDED_WORLDS]


cdef inline void open_herd(Herd* herd, int candidates) noexcept nogil:
    herd.candidates, herd.count = candidates, 0
    memset(herd.shortfall, 0, sizeof(herd.shortfall))


cdef inline void grow_herd(Herd* herd, const Sampler* sampler, int64_t worlds) noexcept nogil:
    cdef uint8_t held[HERDED_CANDIDATES][MAX_SEATS][RANKS]
    cdef int at, seat, rank, miss, cost, least, best = 0, players = sampler.rules.players
    cdef State world
    while herd.candidates > 1 and herd.count < min(worlds, HERDED_WORLDS):
        for at in range(herd.candidates):
            sample_world(sampler, herd.count * herd.candidates + at, &world)
            for seat in range(players):
                for rank in range(RANKS):
                    held[at][seat][rank] = count_of(world.hands[seat], rank) != 0
                    herd.shortfall[seat][rank] += held[at][seat][rank]
        least = 1 << 30
        for at in range(herd.candidates):
            cost = 0
            for seat in range(players):
                for rank in range(RANKS):
                    miss = herd.shortfall[seat][rank] - herd.candidates * held[at][seat][rank]
                    cost += miss * miss
            if cost < least:
                least, best = cost, at
        for seat in range(players):
            for rank in range(RANKS):
                herd.shortfall[seat][rank] -= herd.candidates * held[best][seat][rank]
        herd.picked[herd.count] = best
        herd.count += 1


cdef inline int64_t herded_world(const Herd* herd, int64_t world) noexcept nogil:
    """The number that `sample_world` knows the search's world by."""
    if world < herd.count:
        return world * herd.candidates + herd.picked[world]
    return world + herd.count * (herd.candidates - 1)
