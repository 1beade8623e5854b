# Listing, checking and playing moves.
from tablic_core.kernel.base.budget cimport NO_DEADLINE, Budget, failure_of, open_budget
from tablic_core.kernel.game.board cimport fault_of
from tablic_core.kernel.game.course cimport play_in_course, undo_move
from tablic_core.kernel.game.following cimport check_followed_move, follow_move, undo_followed_move
from tablic_core.kernel.movegen.named cimport COUNT_ONLY, DISTINCT, NamedMoves, free_named, list_named


cdef Error check_movers_hand(const Game* game) noexcept nogil:
    if game.kind == FOLLOWED and tablic_game_turn(game) != game.deal.seat:
        return tb.TABLIC_HIDDEN_HAND
    return tb.TABLIC_HAND_DUE if tablic_game_needs_hand(game) else tb.TABLIC_OK


cdef public int tablic_game_moves(
    const Game* game, Bool distinct, CardMove* moves, size_t capacity, size_t* count
) noexcept nogil:
    cdef NamedMoves listed
    cdef Budget budget
    cdef int64_t interrupted = 0
    cdef int at, options = (DISTINCT if distinct else 0) | (0 if moves else COUNT_ONLY)
    if not (game and count):
        return tb.TABLIC_NULL_POINTER
    cdef Error error = tb.TABLIC_OK if tablic_game_is_over(game) else check_movers_hand(game)
    if error:
        return error
    cdef const Board* board = board_of(game)
    cdef Mask hand = 0 if tablic_game_is_over(game) else board.hands[rules_of(game).seat_at[board.ply]]
    memset(&listed, 0, sizeof(NamedMoves))
    open_budget(&budget, NO_DEADLINE, &interrupted, NULL)
    if not list_named(&listed, rules_of(game), hand, board.table, options, &budget):
        error = failure_of(budget.stop)
    elif moves and <size_t>listed.count > capacity:
        error = tb.TABLIC_NO_ROOM
    else:
        count[0] = listed.count
        for at in range(listed.count if moves else 0):
            moves[at] = CardMove(listed.items[at].card, listed.items[at].taken)
    free_named(&listed)
    return error


cdef public int tablic_game_check(const Game* game, CardMove move) noexcept nogil:
    cdef Error error = check_running(game)
    if error or not 0 <= move.card < CARDS or move.taken & ~ALL_CARDS:
        return error or tb.TABLIC_BAD_CARD
    if game.kind == FOLLOWED:
        return check_followed_move(rules_of(game), &game.deal, move.card, move.taken)
    return fault_of(rules_of(game), board_of(game), move.card, move.taken)


cdef public int tablic_game_play(Game* game, CardMove move) noexcept nogil:
    cdef Error error = tb.TABLIC_FIXED_POSITION if game and game.kind == FIXED else tablic_game_check(game, move)
    if error:
        return error
    if game.kind == FOLLOWED:
        follow_move(rules_of(game), &game.deal, move.card, move.taken)
    else:
        play_in_course(rules_of(game), &game.deal.course, move.card, move.taken)
    return tb.TABLIC_OK


cdef public int tablic_game_undo(Game* game) noexcept nogil:
    if not game:
        return tb.TABLIC_NULL_POINTER
    if game.kind == FOLLOWED:
        return undo_followed_move(rules_of(game), &game.deal)
    return undo_move(rules_of(game), &game.deal.course) if game.kind == DEALT else tb.TABLIC_FIXED_POSITION
