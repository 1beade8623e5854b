# Turning sampled outcomes into values with standard errors.
#
# Every move is tried in the same worlds as the evaluator's favourite, and only its difference from that one is
# averaged, so the luck of the world cancels (common random numbers). The evaluator's opinion counts as extra worlds.
from libc.math cimport sqrt
from libc.stdint cimport int64_t

from ..belief.worlds cimport STRANDS

cdef struct Samples:
    double prior
    int64_t count[STRANDS]
    int64_t total[STRANDS]
    double squares


cdef inline void record(Samples* samples, int64_t world, int64_t sample) noexcept nogil:
    samples.count[world % STRANDS] += 1
    samples.total[world % STRANDS] += sample
    samples.squares += (sample - samples.prior) * (sample - samples.prior)


cdef inline int64_t samples_in(const Samples* samples) noexcept nogil:
    cdef int64_t count = 0
    for strand in range(STRANDS):
        count += samples.count[strand]
    return count


cdef inline double mean_of(const Samples* samples, double prior_worlds) noexcept nogil:
    cdef int64_t total = 0, count = samples_in(samples)
    for strand in range(STRANDS):
        total += samples.total[strand]
    return (total + prior_worlds * samples.prior) / (count + prior_worlds) if count else samples.prior


cdef inline double doubt_of(const Samples* samples, double prior_worlds, double typical_spread) noexcept nogil:
    """The variance of the mean around the truth, the evaluator's own error included."""
    cdef int64_t count = samples_in(samples)
    return (samples.squares + 16 * typical_spread * typical_spread) / (count + 16) / (count + prior_worlds)


cdef inline double strand_pull(const Samples* samples, int strand, double prior_worlds) noexcept nogil:
    """How far this strand's luck moved the mean."""
    cdef int64_t count = samples_in(samples)
    if not count:
        return 0
    return (samples.total[strand] - samples.count[strand] * mean_of(samples, 0)) / (count + prior_worlds)


cdef inline double standard_error(
    const Samples* favourite, const Samples* difference, double prior_worlds, double typical_spread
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
        squares += pull * pull
    return sqrt(prior_part * prior_part + (squares * strands / (strands - 1) if strands > 1 else 0))
