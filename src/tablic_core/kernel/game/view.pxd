# What one seat has seen, by named cards, and the likeliest values for what it was not told.
from libc.stdint cimport int16_t, uint8_t
from libc.string cimport memset

from ..base.counts cimport ALL_CARDS, CARDS, WHOLE_DECK, Mask, card_bit, to_counts
from ..base.platform cimport count_bits
from .board cimport Board, History, stock_of
from .dealing cimport OPENING_CARDS
from .ruleset cimport MAX_SEATS, MAX_SIDES, RuleSet, dealer_side, in_last_round, points_of
from .state cimport NOBODY, Score

cdef enum:
    UNKNOWN = -1
    MAX_POINTS = 5000
    MAX_MATCH_SCORE = 1000000

cdef struct SeatView:
    Mask hand
    Mask table
    int seat  # or UNKNOWN, like the next three
    int turn
    int ply
    int last_capture
    bint has_played
    bint has_piles
    bint has_captured
    bint has_points
    bint has_history
    bint has_match_scores
    Mask played
    int missed  # how many more cards than `played` are gone
    Mask piles[MAX_SIDES]
    uint8_t captured[MAX_SIDES]
    int16_t points[MAX_SIDES]
    int match_scores[MAX_SIDES]
    Mask known[MAX_SEATS]
    Mask known_stock
    Mask guessed
    Mask opening
    History history  # `ply` moves


cdef inline void view_table(
    const RuleSet* rules, const Board* board, Mask gone, Mask buried, Mask bottom, int seat, SeatView* seen
) noexcept nogil:
    """All that `seat` knows of a deal, except its history. `bottom` is the shown card, until it is played."""
    cdef int side, dealer = rules.players - 1
    memset(seen, 0, <char*>&seen.history - <char*>seen)
    seen.hand, seen.table, seen.played, seen.seat = board.hands[seat], board.table, gone, seat
    seen.ply, seen.turn, seen.last_capture = board.ply, rules.seat_at[board.ply], board.score.last_capture
    seen.has_played = seen.has_piles = seen.has_captured = seen.has_points = True
    for side in range(rules.sides):
        seen.piles[side], seen.captured[side] = board.piles[side], board.score.cards[side]
        seen.points[side] = board.score.points[side]
    if not in_last_round(rules, board.ply):
        seen.known_stock = bottom | (buried if not rules.reshuffle or board.ply < rules.round_end[0] else 0)
    elif seat != dealer:
        seen.known[dealer] = bottom


cdef inline void view_board(
    const RuleSet* rules, const Board* board, const uint8_t* deck, Mask buried, int seat, SeatView* seen
) noexcept nogil:
    """The same where every card's place is known."""
    cdef Mask stock = stock_of(rules, board, deck), bottom = card_bit(deck[CARDS - 1]) if rules.show_bottom else 0
    cdef Mask in_play = board.hands[0] | board.hands[1] | board.hands[2] | board.hands[3] | board.table | stock
    bottom &= stock | board.hands[rules.players - 1]
    view_table(rules, board, ALL_CARDS & ~in_play, buried, bottom, seat, seen)


cdef inline Score likely_score(const RuleSet* rules, const SeatView* seen, int ply) noexcept nogil:
    """The score so far. Unknown cards are shared evenly, and unknown points are level."""
    cdef Score score
    cdef int side, gone = ply + OPENING_CARDS - count_bits(seen.table)
    cdef int sharing = max(1, min(rules.sides, gone // 2, ply)), latest = dealer_side(rules)
    cdef int card_points = gone * points_of(rules, WHOLE_DECK) // CARDS
    if seen.has_played:
        card_points = points_of(rules, to_counts(seen.played)) + seen.missed * points_of(rules, WHOLE_DECK) // CARDS
    memset(&score, 0, sizeof(Score))
    if ply:
        latest = rules.side_of[rules.seat_at[ply - 1]] if seen.last_capture == UNKNOWN else seen.last_capture
    if sharing == 1:
        for side in range(rules.sides):
            latest = side if seen.points[side] else latest
    for side in range(rules.sides):
        if seen.has_captured:
            score.cards[side] = seen.captured[side]
        elif side < sharing:
            score.cards[(latest + rules.sides - side) % rules.sides] = (gone + sharing - 1 - side) // sharing
        score.points[side] = seen.points[side] if seen.has_points else (card_points + rules.sides - 1) // rules.sides
        if seen.has_points and seen.has_piles:
            score.bonus[side] = max(0, seen.points[side] - points_of(rules, to_counts(seen.piles[side])))
    while gone and not score.cards[latest]:
        latest = (latest + 1) % rules.sides
    score.last_capture = latest if gone else NOBODY
    return score
