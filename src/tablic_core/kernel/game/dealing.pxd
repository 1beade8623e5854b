# Shuffling a fresh deck, in the order in which its cards will appear.
from libc.stdint cimport uint8_t
from libc.string cimport memmove

from ..base.counts cimport CARDS, JACK, Mask, card_bit
from ..base.rng cimport Rng, shuffle
from .ruleset cimport RuleSet

cdef enum:
    OPENING_CARDS = 4


cdef inline Mask shuffle_deck(const RuleSet* rules, Rng* rng, uint8_t* deck) noexcept nogil:
    """Returns the jacks that were buried."""
    cdef Mask buried = 0
    cdef int at, jack, stock = OPENING_CARDS + rules.round_end[0]
    for at in range(CARDS):
        deck[at] = at
    shuffle(rng, deck, CARDS)
    if rules.bury_jacks:
        for at in range(OPENING_CARDS):
            while (deck[at] >> 2) == JACK:
                jack = deck[at]
                buried |= card_bit(jack)
                deck[at] = deck[OPENING_CARDS]
                memmove(&deck[OPENING_CARDS], &deck[OPENING_CARDS + 1], CARDS - OPENING_CARDS - 1)
                deck[CARDS - 1] = jack
    if rules.reshuffle and buried:
        # Nobody sees the stock, so one shuffle after the first round is as good as one before every round, and a
        # stock without buried jacks is as random as it can be already.
        shuffle(rng, &deck[stock], CARDS - stock)
    return buried
