# A deal with its history: every card's place where it was dealt, and one seat's hand where it is followed.
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from ..base.counts cimport CARDS, JACK, Mask, card_bit, one, to_counts
from ..base.shared cimport (
    TABLIC_BAD_BURIED, TABLIC_BAD_CARD, TABLIC_BAD_OPENING, TABLIC_CARD_TWICE, TABLIC_NOTHING_TO_UNDO, TABLIC_OK, Error,
)
from ..base.platform cimport count_bits
from ..base.rng cimport Rng, stream
from .board cimport Board, History, make_move, mask_of, open_board, settled
from .dealing cimport OPENING_CARDS, shuffle_deck
from .legality cimport move_bonus
from .match cimport UNDECIDED, MatchState, instant_winner, winner_among
from .ruleset cimport PLIES, RuleSet, deal_is_due, points_of
from .sample_deal cimport sample_board
from .view cimport SeatView, view_board

cdef struct Course:
    Board board
    Board start  # at ply 0, unless the deal began in the middle
    History moves  # by ply
    uint8_t deck[CARDS]  # as they appear; for a deal that began in the middle, the stock at least
    Mask buried
    bint knows_piles
    bint knows_played


cdef inline void begin_course(const RuleSet* rules, Course* course) noexcept nogil:
    """Starts from the first card of its deck."""
    open_board(rules, &course.start, course.deck)
    course.board, course.knows_piles, course.knows_played = course.start, True, True


cdef inline void deal_course(const RuleSet* rules, Course* course, uint64_t seed, uint64_t index) noexcept nogil:
    cdef Rng rng = stream(seed, index)
    course.buried = shuffle_deck(rules, &rng, course.deck)
    begin_course(rules, course)


cdef inline int jacks_due(const RuleSet* rules) noexcept nogil:
    """The ply from which buried jacks may be in a hand."""
    return rules.round_end[0] if rules.reshuffle else rules.round_start[PLIES]


cdef inline Error check_opening(const RuleSet* rules, Mask table, Mask buried) noexcept nogil:
    cdef Mask jacks = 15 * one(JACK) if rules.bury_jacks else 0
    if buried & ~jacks:
        return TABLIC_BAD_BURIED
    return TABLIC_BAD_OPENING if count_bits(table) != OPENING_CARDS or table & jacks else TABLIC_OK


cdef inline Error check_deck(const RuleSet* rules, const uint8_t* deck, Mask buried) noexcept nogil:
    cdef int at
    for at in range(CARDS):
        if deck[at] >= CARDS:
            return TABLIC_BAD_CARD
    if count_bits(mask_of(deck, CARDS)) != CARDS:
        return TABLIC_CARD_TWICE
    return check_opening(rules, mask_of(deck, OPENING_CARDS), buried) or (
        TABLIC_BAD_BURIED if buried & mask_of(deck, OPENING_CARDS + jacks_due(rules)) else TABLIC_OK
    )


cdef inline void play_in_course(const RuleSet* rules, Course* course, int card, Mask taken) noexcept nogil:
    """For a legal move of a dealt game."""
    course.moves.card[course.board.ply], course.moves.taken[course.board.ply] = card, taken
    make_move(rules, &course.board, course.deck, card, taken)


cdef inline Error undo_move(const RuleSet* rules, Course* course) noexcept nogil:
    cdef Board* board = &course.board
    if board.ply == course.start.ply:
        return TABLIC_NOTHING_TO_UNDO
    if deal_is_due(rules, board.ply):
        memset(board.hands, 0, sizeof(board.hands))
    board.ply -= 1
    cdef int at, bonus, card = course.moves.card[board.ply], side = rules.side_of[rules.seat_at[board.ply]]
    cdef Mask taken = course.moves.taken[board.ply], won = taken | card_bit(card)
    board.hands[rules.seat_at[board.ply]] |= card_bit(card)
    board.table ^= taken if taken else card_bit(card)
    if taken:
        bonus = move_bonus(rules, card >> 2, to_counts(taken), to_counts(board.table), board.ply)
        board.piles[side] &= ~won
        board.score.points[side] -= points_of(rules, to_counts(won)) + bonus
        board.score.bonus[side] -= bonus
        board.score.cards[side] -= count_bits(won)
        at = board.ply - 1
        while at >= course.start.ply and not course.moves.taken[at]:
            at -= 1
        board.score.last_capture = (
            rules.side_of[rules.seat_at[at]] if at >= course.start.ply else course.start.score.last_capture
        )
    return TABLIC_OK


cdef inline int match_winner(
    const RuleSet* rules, const MatchState* match, const Board* board, int* totals
) noexcept nogil:
    """The side that has won, or UNDECIDED. Fills in each side's total as it stands."""
    cdef int side, winner = instant_winner(rules, match, &board.score)
    cdef bint is_finished = board.ply == PLIES and winner == UNDECIDED
    cdef Board final = settled(rules, board)
    for side in range(rules.sides):
        totals[side] = match.totals[side]
        totals[side] += final.score.points[side] if is_finished else rules.instant_bonus * board.score.bonus[side]
    return winner_among(rules, totals) if is_finished else winner


cdef inline void view_course(const RuleSet* rules, const Course* course, int seat, SeatView* seen) noexcept nogil:
    """All that `seat` has seen of a dealt game."""
    view_board(rules, &course.board, course.deck, course.buried, seat, seen)
    if not course.start.ply:
        seen.has_history, seen.opening, seen.history = True, course.start.table, course.moves
    if not course.knows_piles:
        seen.has_piles = False
        memset(seen.piles, 0, sizeof(seen.piles))
    if not course.knows_played:
        seen.has_played, seen.played = False, 0


cdef inline void sample_course(
    const RuleSet* rules, const SeatView* seen, int ply, const Mask* held, uint64_t seed, Course* course
) noexcept nogil:
    """A deal that fits the view and begins there. `held` is as in `sample_board`."""
    sample_board(rules, seen, ply, held, stream(seed, 0), &course.start, course.deck)
    course.board, course.knows_piles = course.start, seen.has_piles
    course.buried = seen.known_stock & (15 * one(JACK)) if rules.bury_jacks and ply < jacks_due(rules) else 0
    # Cards drawn to stand for an unknown past need not be worth the points that were given for it.
    course.knows_played = seen.has_played and not seen.missed or not seen.has_points
