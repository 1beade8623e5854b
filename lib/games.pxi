# Making a game, and reading it.
from tablic_core.kernel.game.board cimport Board, settled
from tablic_core.kernel.game.course cimport begin_course, check_deck, deal_course, match_winner, view_course
from tablic_core.kernel.game.following cimport Following, needs_hand, receive_hand, start_following, view_followed
from tablic_core.kernel.game.match cimport UNDECIDED, MatchState, winner_among
from tablic_core.kernel.game.reachable cimport Flaw, complete_view, winner_on_bonuses
from tablic_core.kernel.game.ruleset cimport MAX_SEATS, MAX_SIDES, PLIES
from tablic_core.kernel.game.view cimport MAX_MATCH_SCORE, MAX_POINTS, UNKNOWN, SeatView

cdef extern from "tablic.h" nogil:
    const Mask TABLIC_UNKNOWN_CARDS

    ctypedef struct Position "tablic_position":
        Mask hand, table, played, known_stock
        Mask known[MAX_SEATS]
        int32_t seat, last_capture
        int32_t captured[MAX_SIDES]
        int32_t points[MAX_SIDES]
        uint64_t reserved[8]

cdef enum Kind:
    DEALT
    FOLLOWED
    FIXED

# The npm package keeps these as plain bytes, so `rules` comes first and is the only pointer.
cdef struct Game "tablic_game":
    const Rules* rules
    Kind kind
    Following deal  # only the course where it was dealt, and only the mover's hand and the table where it is fixed
    SeatView position  # where it is fixed
    MatchState match


cdef public size_t tb_game_size() noexcept nogil:
    return sizeof(Game)


cdef inline const RuleSet* rules_of(const Game* game) noexcept nogil:
    return &game.rules.compiled


cdef inline const Board* board_of(const Game* game) noexcept nogil:
    return &game.deal.course.board


cdef Error open_game(Game* game, const Rules* rules, Kind kind, bint has_arguments) noexcept nogil:
    memset(game, 0, sizeof(Game))
    game.rules, game.kind = rules, kind
    return tb.TABLIC_OK if rules and has_arguments else tb.TABLIC_NULL_POINTER


cdef public int tablic_game_copy(const Game* game, Game** copy) noexcept nogil:
    if not (game and copy):
        return tb.TABLIC_NULL_POINTER
    cdef Game* made = <Game*>malloc(sizeof(Game))
    if not made:
        return tb.TABLIC_NO_MEMORY
    made[0], copy[0] = game[0], made
    return tb.TABLIC_OK


cdef public void tablic_game_free(Game* game) noexcept nogil:
    free(game)


cdef public int tablic_game_deal(const Rules* rules, uint64_t seed, Game** made) noexcept nogil:
    cdef Game game
    if open_game(&game, rules, DEALT, True):
        return tb.TABLIC_NULL_POINTER
    deal_course(&rules.compiled, &game.deal.course, seed, 0)
    return tablic_game_copy(&game, made)


cdef public int tablic_game_from_deck(
    const Rules* rules, const uint8_t deck[CARDS], Mask buried, Game** made
) noexcept nogil:
    cdef Game game
    cdef Error error = open_game(&game, rules, DEALT, deck != NULL) or check_deck(&rules.compiled, deck, buried)
    if error:
        return error
    memcpy(game.deal.course.deck, deck, CARDS)
    game.deal.course.buried = buried
    begin_course(&rules.compiled, &game.deal.course)
    return tablic_game_copy(&game, made)


cdef public int tablic_game_follow(
    const Rules* rules, int seat, Mask table, Mask buried, Mask bottom, Game** made
) noexcept nogil:
    cdef Game game
    return (
        open_game(&game, rules, FOLLOWED, True)
        or start_following(&rules.compiled, &game.deal, seat, table, buried, bottom) or tablic_game_copy(&game, made)
    )


cdef public Bool tablic_game_needs_hand(const Game* game) noexcept nogil:
    return not tablic_game_is_over(game) and game.kind == FOLLOWED and needs_hand(rules_of(game), &game.deal)


cdef public int tablic_game_receive(Game* game, Mask hand) noexcept nogil:
    if not game:
        return tb.TABLIC_NULL_POINTER
    return receive_hand(rules_of(game), &game.deal, hand) if tablic_game_needs_hand(game) else tb.TABLIC_NO_HAND_DUE


cdef public Position tablic_default_position() noexcept nogil:
    cdef Position position
    cdef int side
    memset(&position, 0, sizeof(Position))
    position.played, position.seat, position.last_capture = TABLIC_UNKNOWN_CARDS, UNKNOWN, UNKNOWN
    for side in range(MAX_SIDES):
        position.captured[side] = position.points[side] = UNKNOWN
    return position


cdef bint all_or_none(const int32_t* by_side, int sides, int highest) noexcept nogil:
    cdef int side
    for side in range(sides):
        if by_side[side] != UNKNOWN if by_side[0] == UNKNOWN else not 0 <= by_side[side] <= highest:
            return False
    return True


cdef Error read_position(const RuleSet* rules, const Position* given, SeatView* seen) noexcept nogil:
    cdef int at
    seen.has_played = given.played != TABLIC_UNKNOWN_CARDS
    seen.hand, seen.table, seen.played = given.hand, given.table, given.played if seen.has_played else 0
    seen.seat, seen.turn, seen.last_capture = given.seat, UNKNOWN, given.last_capture
    seen.known_stock = given.known_stock
    cdef Mask named = seen.hand | seen.table | seen.played | seen.known_stock
    for at in range(8):
        if given.reserved[at]:
            return tb.TABLIC_RESERVED_IN_USE
    for at in range(MAX_SEATS):
        seen.known[at], named = given.known[at], named | given.known[at]
        if at >= rules.players and given.known[at]:
            return tb.TABLIC_BAD_SEAT
    if not (UNKNOWN <= seen.seat < rules.players and UNKNOWN <= seen.last_capture < rules.sides):
        return tb.TABLIC_BAD_SEAT
    if not all_or_none(given.captured, rules.sides, CARDS):
        return tb.TABLIC_BAD_CAPTURED
    if not all_or_none(given.points, rules.sides, MAX_POINTS):
        return tb.TABLIC_BAD_POINTS
    seen.has_captured, seen.has_points = given.captured[0] != UNKNOWN, given.points[0] != UNKNOWN
    for at in range(rules.sides):
        seen.captured[at], seen.points[at] = max(given.captured[at], 0), max(given.points[at], 0)
    return tb.TABLIC_BAD_CARD if named & ~ALL_CARDS else tb.TABLIC_OK


cdef Error fix_position(Game* game) noexcept nogil:
    cdef Board* board = &game.deal.course.board
    cdef Flaw flaw
    memset(board, 0, sizeof(Board))
    board.ply, board.table = complete_view(rules_of(game), &game.position, &flaw), game.position.table
    if board.ply == UNKNOWN:
        return flaw.error or tb.TABLIC_BAD_COUNTS
    board.hands[rules_of(game).seat_at[board.ply]] = game.position.hand
    return tb.TABLIC_OK


cdef public int tablic_game_from_position(const Rules* rules, const Position* position, Game** made) noexcept nogil:
    cdef Game game
    return (
        open_game(&game, rules, FIXED, position != NULL) or read_position(&rules.compiled, position, &game.position)
        or fix_position(&game) or tablic_game_copy(&game, made)
    )


cdef void add_match(const Game* game, SeatView* seen) noexcept nogil:
    seen.has_match_scores = game.match.known
    memcpy(seen.match_scores, game.match.totals, sizeof(seen.match_scores))


cdef void view_game(const Game* game, SeatView* seen) noexcept nogil:
    """From the seat that follows it, or else the one to move."""
    if game.kind == DEALT:
        view_course(rules_of(game), &game.deal.course, rules_of(game).seat_at[board_of(game).ply], seen)
    elif game.kind == FOLLOWED:
        view_followed(rules_of(game), &game.deal, seen)
    else:
        seen[0] = game.position
    add_match(game, seen)


cdef public int tablic_game_set_match_scores(Game* game, const int32_t* scores, size_t sides) noexcept nogil:
    cdef size_t side
    if not (game and scores):
        return tb.TABLIC_NULL_POINTER
    if sides != <size_t>rules_of(game).sides or scores[0] == UNKNOWN or not all_or_none(scores, sides, MAX_MATCH_SCORE):
        return tb.TABLIC_BAD_MATCH_SCORES
    cdef Game changed = game[0]
    changed.match.known = True
    for side in range(sides):
        changed.match.totals[side] = scores[side]
    if winner_among(rules_of(game), changed.match.totals) != UNDECIDED:
        return tb.TABLIC_MATCH_OVER
    add_match(&changed, &changed.position)
    cdef Error error = fix_position(&changed) if game.kind == FIXED else tb.TABLIC_OK
    if not error:
        game[0] = changed
    return error


cdef public int tablic_game_match_score(const Game* game, int side) noexcept nogil:
    cdef int totals[MAX_SIDES]
    if not (game and game.match.known and 0 <= side < rules_of(game).sides):
        return -1
    if game.kind == FIXED:  # it does not say how much of its points are bonuses
        return -1 if rules_of(game).instant_bonus else game.match.totals[side]
    match_winner(rules_of(game), &game.match, board_of(game), totals)
    return totals[side]


cdef public int tablic_game_winner(const Game* game) noexcept nogil:
    cdef int totals[MAX_SIDES]
    if not (game and game.match.known):
        return -1
    if game.kind == FIXED:
        return winner_on_bonuses(rules_of(game), &game.position)
    return match_winner(rules_of(game), &game.match, board_of(game), totals)


cdef Error check_running(const Game* game) noexcept nogil:
    if not game:
        return tb.TABLIC_NULL_POINTER
    if board_of(game).ply == PLIES:
        return tb.TABLIC_DEAL_OVER
    return tb.TABLIC_OK if tablic_game_winner(game) == UNDECIDED else tb.TABLIC_MATCH_OVER


cdef public Bool tablic_game_is_over(const Game* game) noexcept nogil:
    return check_running(game) != tb.TABLIC_OK


cdef public int tablic_game_turn(const Game* game) noexcept nogil:
    if tablic_game_is_over(game):
        return -1
    return game.position.turn if game.kind == FIXED else rules_of(game).seat_at[board_of(game).ply]


cdef public Mask tablic_game_hand(const Game* game, int seat) noexcept nogil:
    if not (game and 0 <= seat < rules_of(game).players):
        return 0
    if game.kind == FIXED:
        return game.position.hand if seat == game.position.seat else game.position.known[seat]
    return board_of(game).hands[seat]


cdef public Mask tablic_game_table(const Game* game) noexcept nogil:
    return board_of(game).table if game and board_of(game).ply < PLIES else 0


cdef public int tablic_game_score(const Game* game, int side) noexcept nogil:
    if not (game and 0 <= side < rules_of(game).sides):
        return -1
    if game.kind == FIXED:
        return game.position.points[side] if game.position.has_points else -1
    cdef Board board = settled(rules_of(game), board_of(game))
    return board.score.points[side]
