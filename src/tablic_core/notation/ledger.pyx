"""Follows cards from place to place, and gives suits to those that were typed as bare ranks."""

cimport cython
from cpython.list cimport PyList_GET_ITEM
from cpython.object cimport PyObject

from ..kernel.base.counts cimport ALL_CARDS, CARD_2C, CARD_10D, CARDS, card_bit

from ..errors import AmbiguousError
from .codes import BARE, CODE_TEXTS, RANKS, SPECIAL, indexes_of, mask_of, rank_of

# A place is any phrase that can end "there is no KS ...". Every card starts out unseen.
UNSEEN = intern("among the unseen cards")
HAND = "in the hand"
TABLE = "on the table"


@cython.boundscheck(True)
cdef class Ledger:
    """Every mention of a card, in order, and one choice of suits that fits them all.

    A bare rank gets the first suit that fits, and the 2♣ or 10♦ only if no other does. When a later mention
    contradicts a choice, the latest choices of that rank give way first.
    """

    def __cinit__(self, error):
        self.error, self.steps, self.chosen, self.places = error, [], [], [UNSEEN] * CARDS

    cpdef slice note(self, codes, tuple sources, str target, str field):
        """Moves cards from any of `sources` to `target`, and returns the key to them. An error spoils the ledger."""
        cdef int code, card, start = len(self.steps)
        target = intern(target)  # so that `mask_at` can compare by identity
        for code in codes:
            self.steps.append((code, sources, target, field))
            if fitting := choices(code, sources, self.places, self.named):
                self.chosen.append(fitting[0])
                self.places[fitting[0]] = target
            else:
                self.chosen.append(code)
                self._choose_again(rank_of(code))
            card = self.chosen[-1]
            if target is UNSEEN:
                self.named &= ~card_bit(card)
            elif code == card:
                self.named |= card_bit(card)
        return slice(start, len(self.steps))

    cpdef tuple note_move(self, list codes, tuple sources, str pile, str field):
        """Notes a card from `sources` and those that it takes, which go to `pile`. Returns the keys to both."""
        cdef bint is_own = UNSEEN not in sources
        if max(codes) >= CARDS:
            if is_own:
                refuse_doubt(codes[:1], self.mask_at(sources[0]), sources[0], self.guessed(), is_own)
            refuse_doubt(codes[1:], self.mask_at(TABLE), TABLE, self.guessed(), is_own)
        taken = self.note(codes[1:], (TABLE,), pile, field)
        return self.note(codes[:1], sources, pile if len(codes) > 1 else TABLE, field), taken

    cpdef list cards(self, slice key):
        """The cards of one `note`, as now chosen."""
        return self.chosen[key.start : key.stop]

    cpdef Mask mask(self, slice key) except? 0:
        """The cards of one `note` as a mask."""
        cdef Mask cards = 0
        cdef int at
        for at in range(key.start, min(<int>key.stop, len(self.chosen))):
            cards |= card_bit(self.chosen[at])
        return cards

    cpdef Mask mask_at(self, str place) except? 0:
        """The cards that are now in a place."""
        cdef Mask cards = 0
        cdef int card
        place = intern(place)
        for card in range(CARDS):
            cards |= <Mask>(PyList_GET_ITEM(self.places, card) == <PyObject*>place) << card
        return cards

    cpdef Mask guessed(self) except? 0:
        """The cards whose suit is made up. A fourth 2 or 10 is not: it can only be the 2♣ or the 10♦."""
        return ALL_CARDS & ~(self.named | CARD_2C | CARD_10D | self.mask_at(UNSEEN))

    def _choose_again(self, rank):
        self.revision += 1
        numbers = [number for number, step in enumerate(self.steps) if rank_of(step[0]) == rank]
        places = [UNSEEN] * CARDS
        dead_ends = set()

        def fits(depth):
            if depth == len(numbers):
                return True
            state = (depth, *places[4 * rank : 4 * rank + 4])
            if state not in dead_ends:
                code, sources, target, _ = self.steps[numbers[depth]]
                for card in choices(code, sources, places, 0):
                    source, places[card] = places[card], target
                    if fits(depth + 1):
                        self.chosen[numbers[depth]] = card
                        return True
                    places[card] = source
                dead_ends.add(state)
            return False

        if not fits(0):
            raise self._conflict()
        self.places[4 * rank : 4 * rank + 4] = places[4 * rank : 4 * rank + 4]

    def _conflict(self):
        """Why the last mention fits no choice of suits."""
        *earlier, (code, sources, _, field) = self.steps
        if UNSEEN not in sources:
            error = self.error(f"there is no {'other ' * _repeats(self.steps)}{CODE_TEXTS[code]} {sources[0]}")
            lack = "not_on_table" if sources[0] == TABLE else "not_held"
            return error.because(lack, card=CODE_TEXTS[code]).in_field(field)
        first = next((step[3] for step in earlier if step[0] == code), None)
        if code >= BARE or first is None:
            rank = RANKS[rank_of(code)]
            error = self.error(f"{CODE_TEXTS[code]} would be a fifth {rank}, and a deck has four")
            return error.because("fifth", card=rank).in_field(field)
        return given_twice(self.error, code, first, field)


def _repeats(steps):
    """Whether the last step's own list has already named a card of its rank."""
    code, *rest = steps[-1]
    return any(rank_of(other) == rank_of(code) and others == rest for other, *others in steps[:-1])


cdef list choices(int code, tuple sources, list places, Mask named):
    """The cards that a code can be, likeliest first. A bare rank is rather a card that people see as one."""
    if code < CARDS:
        return [code] if places[code] in sources else []
    cdef int card, first = 4 * (code - CARDS)
    ranked = [
        ((SPECIAL >> card) & 1, sources.index(places[card]), (named >> card) & 1, card)
        for card in range(first, first + 4) if places[card] in sources
    ]
    return [entry[-1] for entry in sorted(ranked)]


def given_twice(kind, card, first, second):
    """The error for a card that two fields, or one field twice, lay claim to."""
    if first == second:
        error = kind(f"{CODE_TEXTS[card]} is given twice").in_field(first)
    else:
        error = kind(f"{CODE_TEXTS[card]} is given twice: in {first} and in {second}").about(fields=(first, second))
    return error.because("twice", card=CODE_TEXTS[card])


def refuse_doubt(codes, there, place, guessed, is_own):
    """Refuses a bare rank among `codes` that could be the 2♣ or the 10♦, or another of the cards `there`.

    Advice shows a card whose suit is `guessed` as its bare rank, so in one's own move that leaves no doubt.
    """
    there &= ~mask_of(codes)
    for special in indexes_of(there & SPECIAL):
        rank = rank_of(special)
        candidates = there & (0b1111 << (4 * rank))
        shown_bare = (candidates & guessed).bit_count() if is_own else 0
        if shown_bare < codes.count(BARE + rank) < candidates.bit_count():
            names = [CODE_TEXTS[card] for card in indexes_of(candidates & ~guessed)]
            if candidates & guessed:
                names.append(f"the other {RANKS[rank]} with its suit")
            error = AmbiguousError(f"which {RANKS[rank]} {place}? Write {' or '.join(names)}")
            raise error.because("which", card=CODE_TEXTS[special])
