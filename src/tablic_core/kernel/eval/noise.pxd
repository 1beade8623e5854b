# How an opponent in one world differs from the evaluator. Against a rival who always plays its favourite, a search
# finds lines that work only on that very rival.
from libc.stdint cimport uint8_t, uint64_t

from ..movegen.worker cimport Play, hash_play

cdef extern from * nogil:
    """
    static const uint8_t TB_GUMBEL[32] = {
        0, 10, 16, 20, 24, 27, 31, 34, 37, 39, 42, 45, 48, 50, 53, 56,
        59, 62, 65, 68, 71, 75, 79, 83, 88, 93, 99, 106, 115, 126, 143, 178};
    """
    const uint8_t GUMBEL "TB_GUMBEL" [32]  # quantiles in 32nds, less the first

cdef struct Noise:
    uint64_t salt
    int temperature  # in POINTs: a move that is worse by this much is chosen e times less often


cdef inline int noise_for(Noise noise, Play play) noexcept nogil:
    """Added to each move's value, this makes the best of them a draw from their softmax.

    It goes by the move and not by its place in a list, so an opponent has the same taste whatever is tried on them.
    """
    return (noise.temperature * GUMBEL[hash_play(noise.salt, play) >> 59]) >> 5
