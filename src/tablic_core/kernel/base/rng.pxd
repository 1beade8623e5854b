# Random numbers: SplitMix64, whose whole state is one word. Seeds promise the same deck for ever, so neither the
# generator nor `shuffle` may change.
from libc.stdint cimport uint8_t, uint32_t, uint64_t

ctypedef uint64_t Rng

cdef extern from * nogil:
    const uint64_t GOLDEN "0x9E3779B97F4A7C15ULL"


cdef inline uint64_t scramble(uint64_t word) noexcept nogil:
    word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9ULL
    word = (word ^ (word >> 27)) * 0x94D049BB133111EBULL
    return word ^ (word >> 31)


cdef inline Rng stream(uint64_t seed, uint64_t index) noexcept nogil:
    """The generator for piece `index` of a job, whichever thread takes it."""
    return scramble(scramble(seed + GOLDEN) + index * GOLDEN)


cdef inline uint64_t next_word(Rng* rng) noexcept nogil:
    rng[0] += GOLDEN
    return scramble(rng[0])


cdef inline uint32_t below(Rng* rng, uint32_t bound) noexcept nogil:
    return ((next_word(rng) >> 32) * bound) >> 32


cdef inline double uniform(Rng* rng) noexcept nogil:
    return (next_word(rng) >> 11) * (1.0 / 9007199254740992.0)


cdef inline void shuffle(Rng* rng, uint8_t* cards, int count) noexcept nogil:
    """Fisher-Yates. One 56-bit fraction serves four swaps, which skews no outcome by more than 2**-33."""
    cdef uint64_t fraction = 0
    cdef Rng local = rng[0]
    cdef int at, other
    for at in range(count - 1):
        if (at & 3) == 0:
            fraction = next_word(&local) >> 8
        fraction *= count - at
        other = at + <int>(fraction >> 56)
        fraction &= 0x00FFFFFFFFFFFFFFULL
        cards[at], cards[other] = cards[other], cards[at]
    rng[0] = local
