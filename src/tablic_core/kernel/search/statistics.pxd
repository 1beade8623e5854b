# Turning sampled outcomes into values with standard errors.
#
# Every move is tried in the same worlds as the evaluator's favourite, and only its difference from that one is
# averaged, so the luck of the world cancels. The evaluator's own opinion counts as a number of extra worlds.
from libc.math cimport sqrt
from libc.stdint cimport int64_t

from ..belief.worlds cimport STRANDS

cdef struct Tally:
    double prior
    int64_t count[STRANDS]
    int64_t total[STRANDS]
    double squares


cdef inline void record(Tally* tally, int64_t world, int64_t sample) noexcept nogil:
    tally.count[world % STRANDS] += 1
    tally.total[world % STRANDS] += sample
    tally.squares += (sample - tally.prior) * (sample - tally.prior)


cdef inline int64_t samples_in(const Tally* tally) noexcept nogil:
    cdef int64_t count = 0
    for strand in range(STRANDS):
        count += tally.count[strand]
    return count


cdef inline double mean_of(const Tally* tally, double prior_worlds) noexcept nogil:
    cdef int64_t total = 0, count = samples_in(tally)
    for strand in range(STRANDS):
        total += tally.total[strand]
    return (total + prior_worlds * tally.prior) / (count + prior_worlds) if count else tally.prior


cdef inline double estimate_of(const Tally* tally, double prior_worlds, double prior_share) noexcept nogil:
    """The mean, with a share for the evaluator's opinion that no number of samples outweighs."""
    return prior_share * tally.prior + (1 - prior_share) * mean_of(tally, prior_worlds)


cdef inline double doubt_of(const Tally* tally, double prior_worlds, double typical_spread) noexcept nogil:
    """The variance of the mean around the truth, the evaluator's own error included."""
    cdef int64_t count = samples_in(tally)
    return (tally.squares + 16 * typical_spread * typical_spread) / (count + 16) / (count + prior_worlds)


cdef inline double strand_pull(const Tally* tally, int strand, double prior_worlds) noexcept nogil:
    """How far this strand's luck moved the mean."""
    cdef int64_t count = samples_in(tally)
    return (tally.total[strand] - tally.count[strand] * mean_of(tally, 0)) / (count + prior_worlds) if count else 0


cdef inline double standard_error(
    const Tally* favourite, const Tally* difference, double prior_worlds, double prior_share, double typical_spread
) noexcept nogil:
    """Of the sum of both estimates, or of the favourite's if it is given twice.

    The samples' part comes from the spread between the strands. The evaluator's part is all that a move has which
    was never sampled, and fades as samples come in.
    """
    cdef double pull, squares = 0
    cdef double prior_part = typical_spread * sqrt(prior_worlds) / (samples_in(difference) + prior_worlds)
    cdef int strand, strands = min(samples_in(favourite), STRANDS)
    for strand in range(strands):
        pull = strand_pull(favourite, strand, prior_worlds)
        if difference != favourite:
            pull += strand_pull(difference, strand, prior_worlds)
        pull *= 1 - prior_share
        squares += pull * pull
    return sqrt(prior_part * prior_part + (squares * strands / (strands - 1) if strands > 1 else 0))
