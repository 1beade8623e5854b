# A deal by named cards that fits what one seat has seen, drawn evenly.
from libc.stdint cimport uint8_t
from libc.string cimport memset

from ..base.counts cimport ALL_CARDS, CARDS, Mask
from ..base.platform cimport count_bits, lowest_bit
from ..base.rng cimport Rng, shuffle
from .board cimport Board, mask_of
from .dealing cimport OPENING_CARDS
from .ruleset cimport MAX_SEATS, RuleSet
from .view cimport UNKNOWN, SeatView, likely_score


cdef inline int spread_cards(Mask cards, uint8_t* out) noexcept nogil:
    cdef int count = 0
    while cards:
        out[count] = lowest_bit(cards)
        cards &= cards - 1
        count += 1
    return count


cdef inline void sample_board(
    const RuleSet* rules, const SeatView* seen, int ply, const Mask* held, Rng rng, Board* board, uint8_t* deck
) noexcept nogil:
    """Fills the board at `ply`, and a deck with its hands and stock. With a history, the whole deck leads there.

    `held`, unless NULL, has more cards for each other seat than it is known to hold.
    """
    cdef int at, seat, start, count, place, drawn = 0
    cdef int viewer = rules.seat_at[ply] if seen.seat == UNKNOWN else seen.seat
    cdef int stock_at = OPENING_CARDS + rules.round_end[ply], pinned = count_bits(seen.known_stock)
    cdef Mask placed = seen.hand | seen.table | seen.played | seen.known_stock
    cdef uint8_t pool[CARDS]
    cdef SeatView filled = seen[0]
    for seat in range(MAX_SEATS):
        placed |= seen.known[seat] | (held[seat] if held else 0)
    shuffle(&rng, pool, spread_cards(ALL_CARDS & ~placed, pool))

    memset(board, 0, sizeof(Board))
    memset(deck, 0, CARDS)
    for seat in range(rules.players):
        board.hands[seat] = seen.hand if seat == viewer else seen.known[seat] | (held[seat] if held else 0)
        count = rules.held[ply][seat] - count_bits(board.hands[seat])
        board.hands[seat] |= mask_of(pool + drawn, count)
        drawn += count
        start = rules.round_start[ply]
        at = OPENING_CARDS + start + (seat + 1) * rules.held[start][0] - rules.held[ply][seat]
        shuffle(&rng, deck + at, spread_cards(board.hands[seat], deck + at))

    for at in range(stock_at, CARDS - pinned):
        deck[at] = pool[drawn]
        drawn += 1
    spread_cards(seen.known_stock, deck + CARDS - pinned)
    if rules.reshuffle or not (rules.bury_jacks or rules.show_bottom):
        shuffle(&rng, deck + stock_at, CARDS - stock_at)
    count = ply + OPENING_CARDS - count_bits(seen.table | seen.played)
    filled.has_played, filled.played, filled.missed = True, seen.played | mask_of(pool + drawn, count), 0

    spread_cards(seen.opening if seen.has_history else seen.table if ply == 0 else 0, deck)
    if seen.has_history:
        for at in range(ply):
            start = rules.round_start[at]
            place = start + rules.seat_at[at] * rules.held[start][0] + (at - start) // rules.players
            deck[OPENING_CARDS + place] = seen.history.card[at]

    board.table, board.score, board.ply = seen.table, likely_score(rules, &filled, ply), ply
    for at in range(rules.sides):
        board.piles[at] = seen.piles[at]
    if rules.show_bottom and stock_at == CARDS:
        show_known_card_last(rules, seen, board, deck)


cdef inline void show_known_card_last(
    const RuleSet* rules, const SeatView* seen, Board* board, uint8_t* deck
) noexcept nogil:
    """The deck's last card counts as shown, so it must be the dealer's known card, or else one already played."""
    cdef int at, dealer = rules.players - 1, first = CARDS - rules.held[rules.round_start[board.ply]][0]
    cdef int wanted = lowest_bit(seen.known[dealer]) if seen.known[dealer] else deck[first]
    for at in range(CARDS - 1, first - 1, -1):
        if deck[at] == wanted:
            deck[at], deck[CARDS - 1] = deck[CARDS - 1], deck[at]
            return
