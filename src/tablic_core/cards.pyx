"""Cards and moves.

The `plain_` functions read what needs no parser: Cards, Moves and machine text, with no card twice. They leave all
else, and so every error, to `notation`.
"""

cimport cython
from cpython.object cimport PyTypeObject
from cpython.unicode cimport PyUnicode_AsUTF8AndSize
from libc.stdint cimport int8_t

from .kernel.base.counts cimport ALL_CARDS, CARDS, KIND_OF_CARD, SCORING_NIBBLES, TEN, card_bit, nibble_sum, to_counts
from .kernel.base.platform cimport count_bits, lowest_bit

from .checks import whole_number, wrong_type
from .errors import NotationError
from .notation.codes import RANKS, SUITS
from .notation.parser import MAX_TEXT, card_text, parse_card, parse_cards, parse_lists, parse_move, read_card

cdef extern from "Python.h":
    object PyType_GenericAlloc(PyTypeObject* kind, Py_ssize_t items)


@cython.final
cdef class Card:
    """One of the 52 cards: `Card("10D")`. They sort by rank from the ace up, then by suit."""

    def __cinit__(self, card):
        self.index = plain_card(card)
        if self.index < 0:
            self.index = parse_card(card)

    @staticmethod
    def from_index(index):
        """The card with bit number `4 * rank + suit`."""
        return DECK[whole_number("index", index, 0, CARDS - 1)]

    @property
    def mask(self):
        """The mask that holds only this card."""
        return card_bit(self.index)

    @property
    def rank(self):
        """One of A, 2 to 10, J, Q and K."""
        return TEXTS[self.index][:-1]

    @property
    def suit(self):
        """One of C, D, H and S."""
        return TEXTS[self.index][-1]

    @property
    def points(self):
        """What it scores in a pile under any preset: 0, 1, or 2 for the 10D."""
        return preset_points(card_bit(self.index))

    def __richcmp__(self, other, int comparison):
        if not isinstance(other, Card):
            return NotImplemented
        cdef int left = self.index, right = (<Card>other).index
        return (left < right, left <= right, left == right, left != right, left > right, left >= right)[comparison]

    def __hash__(self):
        return self.index

    def __str__(self):
        return TEXTS[self.index]

    def __format__(self, spec):
        return format(TEXTS[self.index], spec)

    def __repr__(self):
        return f"Card('{self}')"

    def __reduce__(self):
        return Card, (str(self),)


cdef tuple TEXTS = tuple([card_text(index) for index in range(CARDS)])
cdef dict INDEXES = {text: index for index, text in enumerate(TEXTS)}
cdef Py_ssize_t LONGEST_TEXT = MAX_TEXT
cdef int8_t[128] RANK_OF_LETTER = [RANKS.index(chr(code)) if chr(code) in RANKS else -1 for code in range(128)]
cdef int8_t[128] SUIT_OF_LETTER = [SUITS.find(chr(code)) for code in range(128)]
cdef tuple DECK = tuple([Card(text) for text in TEXTS])


@cython.final
@cython.total_ordering
cdef class Move:
    """A card, and the table cards that it takes: none for a card laid. `Move("KS", "6D 8H")`.

    Moves sort by their card, and then by the cards taken.
    """

    def __cinit__(self, card, taken=()):
        self.card_index, self.taken_mask = card_and_mask(card, taken, "taken")

    @staticmethod
    def parse(text):
        """From text such as `KS` or `KS:6D+8H`."""
        if (plain := plain_move(text)) is not None:
            return plain
        card, taken = parse_move(text)
        return new_move(card, taken)

    @staticmethod
    def from_masks(card_index, taken_mask=0):
        """From a card's bit number and the mask of the taken cards."""
        cdef int card = whole_number("card_index", card_index, 0, CARDS - 1)
        cdef Mask taken = checked_mask("taken_mask", taken_mask)
        if taken & card_bit(card):
            raise NotationError(f"{TEXTS[card]} cannot take itself")
        return new_move(card, taken)

    @property
    def card(self):
        """The card that is played."""
        return DECK[self.card_index]

    @property
    def taken(self):
        """The table cards that it takes."""
        return cards_in(self.taken_mask)

    @property
    def is_capture(self):
        return self.taken_mask != 0

    @property
    def points(self):
        """What the cards that it wins score under any preset, without a clearing bonus."""
        return preset_points(self.taken_mask | card_bit(self.card_index)) if self.taken_mask else 0

    def is_equivalent(self, other):
        """Whether both play and take the same ranks, and treat the 2C and the 10D alike."""
        if not isinstance(other, Move):
            raise wrong_type("other", other, "a Move")
        cdef Move move = other
        return (
            KIND_OF_CARD[self.card_index] == KIND_OF_CARD[move.card_index]
            and to_counts(self.taken_mask) == to_counts(move.taken_mask)
        )

    def __eq__(self, other):
        if not isinstance(other, Move):
            return NotImplemented
        return self.card_index == (<Move>other).card_index and self.taken_mask == (<Move>other).taken_mask

    def __lt__(self, other):
        return (self.card, self.taken) < (other.card, other.taken) if isinstance(other, Move) else NotImplemented

    def __hash__(self):
        return hash(self.taken_mask * 53 + self.card_index)

    def __str__(self):
        if not self.taken_mask:
            return TEXTS[self.card_index]
        return TEXTS[self.card_index] + ":" + "+".join([TEXTS[(<Card>card).index] for card in self.taken])

    def __format__(self, spec):
        return format(str(self), spec)

    def __repr__(self):
        return f"Move.parse('{self}')"

    def __reduce__(self):
        return Move, (str(self.card), " ".join(map(str, self.taken)))


cdef Move new_move(int card, Mask taken):
    cdef Move move = <Move>PyType_GenericAlloc(<PyTypeObject*>Move, 0)  # skips the reading of arguments
    move.card_index, move.taken_mask = card, taken
    return move


cdef int preset_points(Mask cards) noexcept:
    return nibble_sum(to_counts(cards) & SCORING_NIBBLES)


cdef const char* ascii_of(object text, const char** end) except? NULL:
    """The characters of a true str that is ASCII and within the limit, or NULL. They end with a zero."""
    cdef Py_ssize_t size
    if type(text) is not str or len(<str>text) > LONGEST_TEXT or not (<str>text).isascii():
        return NULL
    cdef const char* start = PyUnicode_AsUTF8AndSize(text, &size)
    end[0] = start + size
    return start


cdef int scan_card(const char** at) noexcept:
    """Steps over one card in machine form and returns its index, or -1."""
    cdef const unsigned char* text = <const unsigned char*>at[0]
    cdef int is_ten = text[0] == c"1" and text[1] == c"0", rank = TEN if is_ten else RANK_OF_LETTER[text[0]]
    if rank < 0 or SUIT_OF_LETTER[text[1 + is_ten]] < 0:
        return -1
    at[0] += 2 + is_ten
    return 4 * rank + SUIT_OF_LETTER[text[1 + is_ten]]


cdef bint scan_cards(const char* at, const char* end, char separator, Mask* mask) noexcept:
    cdef int card
    while True:
        card = scan_card(&at)
        if card < 0 or mask[0] & card_bit(card):
            return False
        mask[0] |= card_bit(card)
        if at[0] != separator:
            return at == end
        at += 1


cdef int plain_card(object card) except -2:
    """The index, or -1."""
    if type(card) is Card:
        return (<Card>card).index
    return INDEXES.get(card, -1) if type(card) is str else -1


cdef bint plain_mask(object cards, Mask* mask) except -1:
    """Whether `cards` is plain. Only then does `mask` hold them."""
    cdef const char* end = NULL
    cdef const char* text = ascii_of(cards, &end)
    cdef int index
    mask[0] = 0
    if text:
        return text == end or scan_cards(text, end, c" ", mask)
    if type(cards) is not tuple and type(cards) is not list:
        return False
    for card in cards:
        index = plain_card(card)
        if index < 0 or mask[0] & card_bit(index):
            return False
        mask[0] |= card_bit(index)
    return True


cdef Move plain_move(object move):
    """The Move, or None."""
    cdef const char* end = NULL
    cdef const char* text = ascii_of(move, &end)
    if not text:
        return move if type(move) is Move else None
    cdef int card = scan_card(&text)
    cdef Mask cards = card_bit(max(card, 0))
    if card >= 0 and (text == end or text[0] == c":" and scan_cards(text + 1, end, c"+", &cards)):
        return new_move(card, cards ^ card_bit(card))
    return None


cdef Move as_move(object move, Mask hand, Mask table, Mask guessed=0):
    """A Move, or text in which bare ranks mean cards of `hand` and `table`."""
    cdef Move plain = plain_move(move)
    if plain is not None:
        return plain
    card, taken = parse_move(move, hand=hand, table=table, guessed=guessed)
    return new_move(card, taken)


cdef Mask mask_from(object cards, str field) except? 0:
    cdef Mask mask = 0
    if plain_mask(cards, &mask):
        return mask
    mask = 0
    for index in parse_cards(cards, field=field):
        mask |= card_bit(index)
    return mask


cdef (int, Mask) card_and_mask(object card, object cards, str field) except *:
    """Both are read together, so that a bare rank is given a suit that the other does not have."""
    cdef Mask mask = 0
    cdef int played = plain_card(card)
    if played >= 0 and plain_mask(cards, &mask) and not mask & card_bit(played):
        return played, mask
    mask = 0
    read_card(card, "card")
    lists = parse_lists({"card": [card], field: cards})[0]
    for index in lists[field]:
        mask |= card_bit(index)
    return lists["card"][0], mask


cdef Mask checked_mask(str name, object mask) except? 0:
    if type(mask) is int and 0 <= mask <= ALL_CARDS:
        return mask
    return whole_number(name, mask, 0, ALL_CARDS)


cdef tuple cards_in(Mask mask):
    cdef list cards = []
    for _ in range(count_bits(mask)):
        cards.append(DECK[lowest_bit(mask)])
        mask &= mask - 1
    return tuple(cards)


def to_mask(cards):
    """The mask of a list of cards, in which a card is bit `4 * rank + suit`."""
    return mask_from(cards, "cards")


def from_mask(mask):
    """The cards in a mask."""
    return cards_in(checked_mask("mask", mask))
