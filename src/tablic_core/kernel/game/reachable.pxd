# Whether some deal can reach a SeatView, and what follows from its counts. Every position from outside is held to it.
from libc.stdint cimport int64_t
from libc.string cimport memset

from ..base.counts cimport ALL_CARDS, JACK, Mask, one, to_counts
from ..base.platform cimport count_bits
from ..base.shared cimport (
    TABLIC_BAD_CAPTURED, TABLIC_BAD_COUNTS, TABLIC_BAD_POINTS, TABLIC_CARD_TWICE, TABLIC_DEAL_OVER, TABLIC_HIDDEN_HAND,
    TABLIC_MATCH_OVER, TABLIC_OK, Error, error_text,
)
from .dealing cimport OPENING_CARDS
from .match cimport UNDECIDED, MatchState, instant_winner, winner_among
from .ruleset cimport BONUS_IS_SUM, MAX_VALUE, PLIES, RuleSet, points_of
from .state cimport Score
from .view cimport UNKNOWN, SeatView

# The first reason against a view. It starts zeroed.
cdef struct Flaw:
    const char* reason  # a message with blanks, which position/view.pyx fills from the rest
    int who  # a seat or a side
    int64_t found  # a number or a mask
    int limit
    int ply
    bint is_assumed  # the ply is only the first of those tried
    Error error  # the kind of reason


cdef inline bint fail(Flaw* flaw, const char* reason, int who, int64_t found, int limit) noexcept nogil:
    if not flaw.reason:
        flaw.reason, flaw.who, flaw.found, flaw.limit = reason, who, found, limit
    return False


cdef inline bint blame(Flaw* flaw, Error error) noexcept nogil:
    """Follows a check that failed."""
    flaw.error = flaw.error or error
    return False


cdef inline int cards_gone(const SeatView* seen, int ply) noexcept nogil:
    return ply + OPENING_CARDS - count_bits(seen.table)


cdef inline int cards_within_reach(const RuleSet* rules, int ply, int side) noexcept nogil:
    """How many cards had come to the table when `side` last moved, its own included."""
    return OPENING_CARDS + ply - (ply - 1 - side) % rules.sides if side < ply else 0


cdef inline int most_bonus(const RuleSet* rules, int cards, int moves) noexcept nogil:
    if rules.clearing_bonus == BONUS_IS_SUM:
        return MAX_VALUE * cards
    return rules.clearing_bonus * min(moves, cards // 2)


cdef inline int most_card_points(const RuleSet* rules, const SeatView* seen) noexcept nogil:
    """Of all the cards that may be gone."""
    cdef bint all_named = seen.has_played and not seen.missed
    return points_of(rules, to_counts(seen.played if all_named else ALL_CARDS & ~(seen.hand | seen.table)))


cdef inline bint cards_fit(const RuleSet* rules, const SeatView* seen, int ply, int seat, Flaw* flaw) noexcept nogil:
    """Whether the cards can be counted off for a deal at `ply`. Sampling and searching rely on it."""
    cdef int other, held, size = count_bits(seen.hand), gone = cards_gone(seen, ply)
    cdef int stock = PLIES - rules.round_end[ply]
    cdef Mask known, jacks = seen.table & (15 * one(JACK))
    if size != rules.held[ply][seat]:
        return fail(flaw, b"hand: {after}, so seat {who} holds {most}, not {found}", seat, size, rules.held[ply][seat])
    if gone < 0:
        return fail(flaw, b"table: after {moves} it holds at most {most}, not {on_table}", 0, 0, OPENING_CARDS + ply)
    if gone == 1:
        return fail(flaw, b"{account} cannot be: a capture removes at least 2", 0, 0, 0)
    if ply == 0 and gone:
        return fail(flaw, b"{account} mean that nobody has played yet, so none can be gone", 0, 0, 0)
    if ply == 0 and rules.bury_jacks and jacks:
        return fail(flaw, b"table: {cards} cannot open the table, since jacks are buried", 0, jacks, 0)
    if count_bits(seen.known_stock) > stock:
        return fail(flaw, b"known: the stock has {most}, so it cannot hold {cards}", 0, seen.known_stock, stock)
    for other in range(rules.players):
        known, held = seen.known[other], rules.held[ply][other]
        if other == seat and known & ~seen.hand:
            return fail(flaw, b"known: seat {who} holds the hand, which has no {card}", seat, known & ~seen.hand, 0)
        if other != seat and known & seen.hand:
            return fail(flaw, b"{card} is given twice: in hand and in known", 0, known & seen.hand, 0)
        if count_bits(known) > held:
            return fail(flaw, b"known: seat {who} has {most}, so it cannot hold {cards}", other, known, held)
    if seen.last_capture != UNKNOWN and (not gone or seen.has_captured and not seen.captured[seen.last_capture]):
        return fail(flaw, b"last_capture: side {who} has captured no cards", seen.last_capture, 0, 0)
    return True


cdef inline bint captures_fit(const RuleSet* rules, const SeatView* seen, int ply, Flaw* flaw) noexcept nogil:
    cdef int side, cards, most, last = seen.last_capture
    for side in range(rules.sides):
        cards, most = seen.captured[side], cards_within_reach(rules, ply, side)
        if cards == 1:
            return fail(flaw, b"{piles}: side {who} cannot have just 1 card: a capture brings at least 2", side, 0, 0)
        if cards > most:
            return fail(flaw, b"{piles}: after {moves} side {who} has at most {most}, not {found}", side, cards, most)
    if last != UNKNOWN and cards_gone(seen, ply) > cards_within_reach(rules, ply, last):
        return fail(flaw, b"last_capture: the table has too few cards for only lays since side {who} moved", last, 0, 0)
    return True


cdef inline bint points_fit(const RuleSet* rules, const SeatView* seen, int ply, Flaw* flaw) noexcept nogil:
    cdef int side, points, cards, least, most, bonus, bonuses = 0, total = 0
    cdef int gone = cards_gone(seen, ply), in_play = most_card_points(rules, seen), step = rules.clearing_bonus
    cdef int extra_points = 1 + (rules.doubled != 0)  # a card scores 1 at most, but for the 10D and a doubled 2C
    # A deal whose past points are unknown starts level, at an even share of the card points, rounded up. Its views
    # must be readable, so where the piles do not say otherwise each side may have that share whatever its cards.
    cdef int level = (in_play + rules.sides - 1) // rules.sides if gone and not seen.has_piles else 0
    for side in range(rules.sides):
        level = min(level, seen.points[side])
    for side in range(rules.sides):
        points = seen.points[side]
        cards = seen.captured[side] if seen.has_captured else min(gone, cards_within_reach(rules, ply, side))
        bonus = most_bonus(rules, cards, (ply + rules.sides - 1 - side) // rules.sides)
        least = points_of(rules, to_counts(seen.piles[side]))
        most = least if seen.has_piles else min(in_play, cards + extra_points if cards else 0) + level
        if points < least:
            return fail(flaw, b"points: side {who}'s pile alone scores {limit}, more than {found}", side, points, least)
        if seen.has_piles and step > 0 and (points - least) % step:
            return fail(
                flaw, b"points: side {who}'s pile scores {limit}, and bonuses of {bonus} never make that {found}",
                side, points, least,
            )
        if points > most + bonus:
            return fail(flaw, b"points: side {who} cannot have {found} with {most}", side, points, cards)
        bonuses, total = bonuses + bonus, total + points
    least = points_of(rules, to_counts(seen.played))
    if total < least:
        return fail(flaw, b"points: they add up to {found}, but the cards that are gone score {limit}", 0, total, least)
    most = in_play + (rules.sides - 1 if level else 0) + min(bonuses, most_bonus(rules, gone, ply))
    return total <= most or fail(
        flaw, b"points: they add up to {found}, but the cards gone and bonuses make at most {limit}", 0, total, most
    )


cdef inline bint moment_fits(const RuleSet* rules, const SeatView* seen, int ply, int seat, Flaw* flaw) noexcept nogil:
    """A history, which the caller has replayed, is proof enough of the past."""
    if not cards_fit(rules, seen, ply, seat, flaw):
        return blame(flaw, TABLIC_BAD_COUNTS)
    if seen.has_history:
        return True
    if not captures_fit(rules, seen, ply, flaw):
        return blame(flaw, TABLIC_BAD_CAPTURED)
    return not seen.has_points or points_fit(rules, seen, ply, flaw) or blame(flaw, TABLIC_BAD_POINTS)


cdef inline bint find_seat(const RuleSet* rules, const SeatView* seen, int* seat, Flaw* flaw) noexcept nogil:
    """The first seat with which some moment of a deal fits."""
    cdef int mover, ply, size = count_bits(seen.hand), claimed = seen.seat if seen.turn == UNKNOWN else seen.turn
    if seen.ply != UNKNOWN:
        mover = rules.seat_at[seen.ply]
        seat[0] = mover if seen.seat == UNKNOWN else seen.seat
        if claimed not in (UNKNOWN, mover):
            return fail(flaw, b"{turn}: {after}, so seat {who} is to move, not seat {found}", mover, claimed, 0)
        return moment_fits(rules, seen, seen.ply, seat[0], flaw)
    for mover in range(rules.players):
        seat[0] = mover if seen.seat == UNKNOWN else seen.seat
        for ply from PLIES - rules.players + mover >= ply >= 0 by rules.players:
            if claimed in (UNKNOWN, mover) and rules.held[ply][seat[0]] == size:
                if not flaw.reason:
                    flaw.ply, flaw.is_assumed = ply, True
                if moment_fits(rules, seen, ply, seat[0], flaw):
                    return True
    if size == 0 and seen.turn in (UNKNOWN, seen.seat):
        return fail(flaw, b"hand: it is empty, so there is nothing to play", 0, 0, 0)
    return fail(flaw, b"hand: seat {who} never holds {most} while seat {found} is to move", seen.seat, claimed, size)


cdef inline bint places_are_apart(const RuleSet* rules, const SeatView* seen) noexcept nogil:
    cdef Mask placed = seen.table | seen.played | seen.known_stock
    cdef int seat, cards = count_bits(seen.table) + count_bits(seen.played) + count_bits(seen.known_stock)
    if placed & seen.hand:
        return False
    for seat in range(rules.players):
        placed, cards = placed | seen.known[seat], cards + count_bits(seen.known[seat])
    return cards == count_bits(placed)


cdef inline bint count_gone(const RuleSet* rules, SeatView* seen, Flaw* flaw) noexcept nogil:
    """Fills in all that follows from the number of cards gone, where that is known."""
    cdef int side, captured = seen.captured[0] + seen.captured[1] + seen.captured[2]
    cdef int gone = count_bits(seen.played) + seen.missed if seen.has_played else captured
    if not (seen.has_played or seen.has_captured):
        return True
    if seen.has_captured and captured != gone:
        blame(flaw, TABLIC_BAD_CAPTURED)
        return fail(flaw, b"captured: they add up to {found}, but {limit} cards are gone", 0, captured, gone)
    if not gone:
        seen.has_played = seen.has_piles = seen.has_captured = seen.has_points = True
    for side in range(rules.sides):
        if gone and seen.captured[side] == gone and seen.last_capture == UNKNOWN:
            seen.last_capture = side
    seen.ply = flaw.ply = count_bits(seen.table) + gone - OPENING_CARDS
    return 0 <= seen.ply <= PLIES or fail(
        flaw, b"{account} add up to {found}, but a deal shows from 4 to 52", 0, seen.ply + OPENING_CARDS, 0
    )


cdef inline int likely_ply(const RuleSet* rules, const SeatView* seen) noexcept nogil:
    """For a view that fits: the ply, or else the earliest that fits and leaves time for the points scored."""
    cdef int ply, turn, found = UNKNOWN, points = seen.points[0] + seen.points[1] + seen.points[2]
    cdef Flaw unused = Flaw(reason=b"", who=0, found=0, limit=0, ply=0, is_assumed=False, error=TABLIC_OK)
    if seen.ply != UNKNOWN:
        return seen.ply
    for ply in range(PLIES):
        turn = rules.seat_at[ply]
        if seen.turn in (UNKNOWN, turn):
            if cards_fit(rules, seen, ply, turn if seen.seat == UNKNOWN else seen.seat, &unused):
                found = ply
                if cards_gone(seen, ply) >= 2 * points:
                    break
    return found


cdef inline int complete_view(const RuleSet* rules, SeatView* seen, Flaw* flaw) noexcept nogil:
    """Fills in what follows, and returns the ply to assume, or UNKNOWN. Each value is in its own range."""
    cdef int seat = UNKNOWN
    memset(flaw, 0, sizeof(Flaw))
    seen.ply = UNKNOWN
    if seen.seat == UNKNOWN:
        seen.seat = seen.turn
    if not places_are_apart(rules, seen):
        flaw.error, flaw.reason = TABLIC_CARD_TWICE, error_text(TABLIC_CARD_TWICE)
    elif winner_among(rules, seen.match_scores) != UNDECIDED:
        flaw.error, flaw.reason = TABLIC_MATCH_OVER, error_text(TABLIC_MATCH_OVER)
    if flaw.error or not (count_gone(rules, seen, flaw) and find_seat(rules, seen, &seat, flaw)):
        blame(flaw, TABLIC_BAD_COUNTS)
        return UNKNOWN
    # The seat stays unknown only if nothing refers to it.
    if (
        seen.seat != UNKNOWN or seen.ply != UNKNOWN or seen.last_capture != UNKNOWN or seen.has_points
        or seen.has_match_scores or seen.known[0] | seen.known[1] | seen.known[2] | seen.known[3]
    ):
        seen.seat, seen.turn, seen.known[seat] = seat, seat if seen.turn == UNKNOWN else seen.turn, 0
        if not seen.table:
            seen.last_capture = (seen.turn + rules.sides - 1) % rules.sides
    return likely_ply(rules, seen)


cdef inline int winner_on_bonuses(const RuleSet* rules, const SeatView* seen) noexcept nogil:
    """The side that has won the match in mid-deal, however the points that are given were made, or UNDECIDED."""
    cdef MatchState match
    cdef Score score
    cdef int winner, side, card_points
    if not (rules.instant_bonus and seen.has_match_scores and seen.has_points):
        return UNDECIDED
    match.known = True
    for winner in range(rules.sides):
        for side in range(rules.sides):
            card_points = points_of(rules, to_counts(seen.piles[side]))
            if side == winner and not seen.has_piles:
                card_points = most_card_points(rules, seen)
            match.totals[side], score.bonus[side] = seen.match_scores[side], max(0, seen.points[side] - card_points)
        if instant_winner(rules, &match, &score) == winner:
            return winner
    return UNDECIDED


cdef inline Error check_mover(const RuleSet* rules, const SeatView* seen, int ply) noexcept nogil:
    """Whether the view's seat has a move to make."""
    if winner_on_bonuses(rules, seen) != UNDECIDED:
        return TABLIC_MATCH_OVER
    if ply == PLIES:
        return TABLIC_DEAL_OVER
    return TABLIC_OK if seen.seat in (UNKNOWN, rules.seat_at[ply]) else TABLIC_HIDDEN_HAND
