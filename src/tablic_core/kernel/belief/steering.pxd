# Beliefs that the caller gives: each seat's odds are fitted so that it holds those ranks with those chances.
#
# The fit is iterative proportional fitting, one seat at a time. That leaves out that several seats share the cards,
# which sampled worlds then correct for.
from libc.stdint cimport uint16_t
from libc.string cimport memset

from ..base.counts cimport CHOOSE, RANKS, count_of
from ..base.platform cimport now
from ..game.hints cimport GivenBeliefs
from ..game.ruleset cimport MAX_SEATS
from ..game.state cimport State
from .beliefs cimport EVEN_ODDS, SURE, BeliefModel, chances_to_hold, odds_of, rough_log
from .reader cimport LEAST_EVIDENCE, MOST_EVIDENCE
from .worlds cimport ALL_MET, ALWAYS, NEVER, Knowledge, Sampler, broken_certainty, open_sampler, sample_world

cdef enum:
    SWEEPS = 16
    TRIED_WORLDS = 8
    CORRECTIONS = 24
    WORLDS_PER_CORRECTION = 48


cdef inline int fit_odds(const Sampler* sampler, int seat, const float* wanted, float* odds) noexcept nogil:
    """Returns a rank whose chance cannot be met, or ALL_MET."""
    cdef uint16_t chances[16]
    cdef float goal, chance, most = 3e4  # any more, and six of them overflow
    cdef int rank, missed = ALL_MET
    for _ in range(SWEEPS):
        for rank in range(RANKS):
            if wanted[rank] == 0 or wanted[rank] == 1:
                odds[rank] = most if wanted[rank] else 1 / most
            elif wanted[rank] > 0:
                chances_to_hold(chances, CHOOSE[0], sampler.pool, odds, sampler.open_places[seat])
                goal, chance = wanted[rank], (chances[rank] + <float>0.5) / (SURE + 1)
                odds[rank] = min(max(odds[rank] * goal / (1 - goal) * (1 - chance) / chance, 1 / most), most)
    chances_to_hold(chances, CHOOSE[0], sampler.pool, odds, sampler.open_places[seat])
    goal = 0.04  # a little more than an analysis's own beliefs can be off by
    for rank in range(RANKS):
        chance = wanted[rank] - chances[rank] / <float>SURE
        if wanted[rank] >= 0 and max(chance, -chance) > goal:
            goal, missed = max(chance, -chance), rank
    return missed


cdef inline int steer_beliefs(
    Sampler* sampler, Knowledge* knowledge, const BeliefModel* model, const GivenBeliefs* given
) noexcept nogil:
    """Lays `given` over the knowledge and its sampler. Returns RANKS * seat + rank for a chance not met, or ALL_MET."""
    cdef float odds[RANKS]
    cdef int seat, rank, evidence, missed = ALL_MET
    cdef State world
    for seat in range(sampler.rules.players):
        if not given.any[seat]:
            continue
        for rank in range(RANKS):
            odds[rank] = odds_of(model, knowledge.clues.evidence[seat][rank]) / <float>EVEN_ODDS
        rank = fit_odds(sampler, seat, given.chance[seat], odds)
        missed = missed if rank == ALL_MET else RANKS * seat + rank
        knowledge.steered[seat], knowledge.weighed.count = True, 0
        for rank in range(RANKS):
            knowledge.given_odds[seat][rank] = (
                NEVER if given.chance[seat][rank] == 0 else ALWAYS if given.chance[seat][rank] == 1
                else EVEN_ODDS * odds[rank]
            )
            evidence = <int>(256 * rough_log(odds[rank]))
            knowledge.clues.evidence[seat][rank] = min(max(evidence, LEAST_EVIDENCE), MOST_EVIDENCE)
    open_sampler(sampler, sampler.rules, knowledge, model, sampler.seed)
    for index in range(TRIED_WORLDS):
        sample_world(sampler, index, &world)
        if broken_certainty(sampler, world.hands) == ALL_MET:
            return missed
    return broken_certainty(sampler, world.hands)


cdef inline void correct_for_sharing(
    Sampler* sampler, Knowledge* knowledge, const GivenBeliefs* given, double deadline
) noexcept nogil:
    """Follows `steer_beliefs`. Robbins-Monro steps: each moves the odds against the miss in some new worlds."""
    cdef int held[MAX_SEATS][RANKS]
    cdef int step, index, seat, rank
    cdef double wanted, miss
    cdef State world
    for step in range(CORRECTIONS):
        if sampler.rules.players == 2 or now() > deadline:
            return
        memset(held, 0, sizeof(held))
        for index in range(WORLDS_PER_CORRECTION):
            sample_world(sampler, -1 - step * WORLDS_PER_CORRECTION - index, &world)
            for seat in range(sampler.rules.players):
                for rank in range(RANKS):
                    held[seat][rank] += count_of(world.hands[seat], rank) != 0
        for seat in range(sampler.rules.players):
            for rank in range(RANKS):
                wanted = given.chance[seat][rank]
                if 0 < wanted < 1:
                    miss = wanted - held[seat][rank] / <double>WORLDS_PER_CORRECTION
                    miss *= 2 / (wanted * (1 - wanted) + 0.05) / (step + 3)
                    knowledge.given_odds[seat][rank] *= 1 + miss if miss > 0 else 1 / (1 - miss)
                    sampler.odds[seat][rank] = knowledge.given_odds[seat][rank]
