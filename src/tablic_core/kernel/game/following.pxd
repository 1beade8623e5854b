# A deal that is played elsewhere, as one seat sees it. Its Course has no deck, and no hand but that seat's.
from libc.string cimport memset

from ..base.counts cimport ALL_CARDS, Mask, card_bit
from ..base.platform cimport count_bits
from ..base.shared cimport (
    TABLIC_BAD_BOTTOM, TABLIC_BAD_BURIED, TABLIC_BAD_CARD, TABLIC_BAD_HAND_SIZE, TABLIC_BAD_SEAT, TABLIC_CARD_TWICE,
    TABLIC_HAND_DUE, TABLIC_NO_HAND_DUE, TABLIC_NOT_IN_HAND, TABLIC_OK, Error,
)
from .board cimport Board, fault_of, fault_on_table, play_on_table
from .course cimport Course, check_opening, jacks_due, undo_move
from .ruleset cimport PLIES, RuleSet, in_last_round
from .state cimport NOBODY
from .view cimport SeatView, view_table

cdef struct Following:
    Course course
    int seat
    Mask bottom  # the shown card, if it was given


cdef inline Error start_following(
    const RuleSet* rules, Following* game, int seat, Mask table, Mask buried, Mask bottom
) noexcept nogil:
    if not 0 <= seat < rules.players:
        return TABLIC_BAD_SEAT
    if (table | buried | bottom) & ~ALL_CARDS:
        return TABLIC_BAD_CARD
    if count_bits(bottom) > rules.show_bottom:
        return TABLIC_BAD_BOTTOM
    memset(game, 0, sizeof(Following))
    game.seat, game.bottom, game.course.buried = seat, bottom, buried
    game.course.start.table, game.course.start.score.last_capture = table, NOBODY
    game.course.board = game.course.start
    return TABLIC_CARD_TWICE if table & bottom else check_opening(rules, table, buried)


cdef inline Mask captured_cards(const Board* board) noexcept nogil:
    return board.piles[0] | board.piles[1] | board.piles[2]


cdef inline Mask shown_cards(const Board* board) noexcept nogil:
    return board.table | captured_cards(board)


cdef inline bint is_dealt_bottom(const RuleSet* rules, int ply, int seat) noexcept nogil:
    return seat == rules.players - 1 and in_last_round(rules, ply)


cdef inline bint needs_hand(const RuleSet* rules, const Following* game) noexcept nogil:
    return not game.course.board.hands[game.seat] and rules.held[game.course.board.ply][game.seat]


cdef inline Error check_holding(const RuleSet* rules, const Following* game, int seat, Mask cards) noexcept nogil:
    """Whether `seat` can hold these cards, which the follower has yet to see."""
    cdef const Board* board = &game.course.board
    cdef Mask bottom = game.bottom & ~shown_cards(board)
    if cards & (shown_cards(board) | board.hands[game.seat]):
        return TABLIC_CARD_TWICE
    if cards & game.course.buried and board.ply < jacks_due(rules):
        return TABLIC_BAD_BURIED
    if not is_dealt_bottom(rules, board.ply, seat):
        return TABLIC_BAD_BOTTOM if cards & bottom else TABLIC_OK
    return TABLIC_BAD_BOTTOM if count_bits(cards | bottom) > rules.held[board.ply][seat] else TABLIC_OK


cdef inline Error receive_hand(const RuleSet* rules, Following* game, Mask hand) noexcept nogil:
    if not needs_hand(rules, game):
        return TABLIC_NO_HAND_DUE
    if hand & ~ALL_CARDS:
        return TABLIC_BAD_CARD
    if count_bits(hand) != rules.held[game.course.board.ply][game.seat]:
        return TABLIC_BAD_HAND_SIZE
    cdef Error error = check_holding(rules, game, game.seat, hand)
    if not error:
        game.course.board.hands[game.seat] = hand
    return error


cdef inline Error check_followed_move(const RuleSet* rules, const Following* game, int card, Mask taken) noexcept nogil:
    cdef const Board* board = &game.course.board
    cdef int mover = rules.seat_at[board.ply]
    if mover == game.seat and needs_hand(rules, game):
        return TABLIC_HAND_DUE
    if mover == game.seat or board.ply == PLIES:
        return fault_of(rules, board, card, taken)
    if check_holding(rules, game, mover, card_bit(card)):
        return TABLIC_NOT_IN_HAND
    return fault_on_table(rules, card, taken, board.table)


cdef inline void follow_move(const RuleSet* rules, Following* game, int card, Mask taken) noexcept nogil:
    cdef Course* course = &game.course
    course.moves.card[course.board.ply], course.moves.taken[course.board.ply] = card, taken
    course.board.hands[game.seat] &= ~card_bit(card)
    play_on_table(rules, &course.board, card, taken)


cdef inline Error undo_followed_move(const RuleSet* rules, Following* game) noexcept nogil:
    cdef Error error = undo_move(rules, &game.course)
    cdef int mover = rules.seat_at[game.course.board.ply]
    if mover != game.seat:
        game.course.board.hands[mover] = 0
    return error


cdef inline void view_followed(const RuleSet* rules, const Following* game, SeatView* seen) noexcept nogil:
    cdef const Board* board = &game.course.board
    view_table(
        rules, board, captured_cards(board), game.course.buried, game.bottom & ~shown_cards(board), game.seat, seen
    )
    seen.has_history, seen.opening, seen.history = True, game.course.start.table, game.course.moves
