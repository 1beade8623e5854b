# A deal by named cards: what Deal holds, and what a seat sees of it.
from libc.stdint cimport uint8_t
from libc.string cimport memset

from ..base.counts cimport CARDS, KIND_OF_CARD, Mask, card_bit, to_counts
from ..base.shared cimport (
    TABLIC_DEAL_OVER, TABLIC_MUST_CAPTURE, TABLIC_NO_CAPTURE, TABLIC_NOT_IN_HAND, TABLIC_NOT_ON_TABLE, TABLIC_OK,
)
from .dealing cimport OPENING_CARDS
from .legality cimport can_capture, is_capture
from .ruleset cimport MAX_SEATS, MAX_SIDES, PLIES, RuleSet, deal_is_due
from .state cimport NOBODY, Score, State, leftover_side, score_capture, settle

cdef enum Fault:
    LEGAL = TABLIC_OK
    DEAL_OVER = TABLIC_DEAL_OVER
    NOT_IN_HAND = TABLIC_NOT_IN_HAND
    NOT_ON_TABLE = TABLIC_NOT_ON_TABLE
    NO_CAPTURE = TABLIC_NO_CAPTURE
    MUST_CAPTURE = TABLIC_MUST_CAPTURE

# After the last card the leftovers still lie on the table: `settled` gives them out.
cdef struct Board:
    Mask hands[MAX_SEATS]
    Mask table
    Mask piles[MAX_SIDES]
    Score score
    int ply

cdef struct History:
    Mask taken[PLIES]
    uint8_t card[PLIES]


cdef inline Mask mask_of(const uint8_t* cards, int count) noexcept nogil:
    cdef Mask mask = 0
    cdef int at
    for at in range(count):
        mask |= card_bit(cards[at])
    return mask


cdef inline void deal_hands(const RuleSet* rules, Board* board, const uint8_t* deck) noexcept nogil:
    cdef int seat, cards = rules.held[board.ply][0]
    for seat in range(rules.players):
        board.hands[seat] = mask_of(deck + OPENING_CARDS + board.ply + seat * cards, cards)


cdef inline void open_board(const RuleSet* rules, Board* board, const uint8_t* deck) noexcept nogil:
    memset(board, 0, sizeof(Board))
    board.score.last_capture = NOBODY
    board.table = mask_of(deck, OPENING_CARDS)
    deal_hands(rules, board, deck)


cdef inline Mask stock_of(const RuleSet* rules, const Board* board, const uint8_t* deck) noexcept nogil:
    cdef int dealt = OPENING_CARDS + rules.round_end[board.ply]
    return mask_of(deck + dealt, CARDS - dealt)


cdef inline Fault fault_on_table(const RuleSet* rules, int card, Mask taken, Mask table) noexcept nogil:
    if taken & ~table:
        return NOT_ON_TABLE
    if taken:
        return LEGAL if is_capture(rules, card >> 2, to_counts(taken), to_counts(table)) else NO_CAPTURE
    return MUST_CAPTURE if rules.must_capture and can_capture(rules, card >> 2, to_counts(table)) else LEGAL


cdef inline Fault fault_of(const RuleSet* rules, const Board* board, int card, Mask taken) noexcept nogil:
    """`card` is from 0 to 51."""
    if board.ply == PLIES:
        return DEAL_OVER
    if not board.hands[rules.seat_at[board.ply]] & card_bit(card):
        return NOT_IN_HAND
    return fault_on_table(rules, card, taken, board.table)


cdef inline void play_on_table(const RuleSet* rules, Board* board, int card, Mask taken) noexcept nogil:
    """All of a legal move that everyone sees: the hands are left alone."""
    if taken:
        score_capture(rules, &board.score, board.ply, KIND_OF_CARD[card], to_counts(taken), to_counts(board.table))
        board.piles[rules.side_of[rules.seat_at[board.ply]]] |= taken | card_bit(card)
    board.table ^= taken if taken else card_bit(card)
    board.ply += 1


cdef inline void make_move(
    const RuleSet* rules, Board* board, const uint8_t* deck, int card, Mask taken
) noexcept nogil:
    """Plays a legal move, and deals the next round if it is due."""
    board.hands[rules.seat_at[board.ply]] ^= card_bit(card)
    play_on_table(rules, board, card, taken)
    if board.ply < PLIES and deal_is_due(rules, board.ply):
        deal_hands(rules, board, deck)


cdef inline Board settled(const RuleSet* rules, const Board* board) noexcept nogil:
    cdef Board final = board[0]
    if board.ply == PLIES:
        final.piles[leftover_side(rules, &board.score)] |= board.table
        settle(rules, &final.score, to_counts(board.table))
        final.table = 0
    return final


cdef inline State state_of(const Board* board) noexcept nogil:
    """With all hands open, and without the stock."""
    cdef State state
    cdef int seat
    for seat in range(MAX_SEATS):
        state.hands[seat] = to_counts(board.hands[seat])
    state.table, state.stock, state.score, state.ply = to_counts(board.table), 0, board.score, board.ply
    return state
