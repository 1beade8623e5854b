# Completes a SeatView that came from arrays, and refuses counts that no deal can reach.
#
# It gives Position's verdict (position_facts.py, position_counts.py) without the GIL and without the reasons: for a
# refused row the caller asks Position why. A test holds the two together.
from ..base.counts cimport ALL_CARDS, JACK, Mask, one, to_counts
from ..base.platform cimport count_bits
from .dealing cimport OPENING_CARDS
from .ruleset cimport BONUS_IS_SUM, MAX_SEATS, MAX_VALUE, PLIES, RuleSet, points_of
from .view cimport UNKNOWN, SeatView


cdef inline int cards_within_reach(const RuleSet* rules, int ply, int side) noexcept nogil:
    """How many cards had come to the table when `side` last moved, its own included."""
    return OPENING_CARDS + ply - (ply - 1 - side) % rules.sides if side < ply else 0


cdef inline int most_bonus(const RuleSet* rules, int cards, int moves) noexcept nogil:
    if rules.clearing_bonus == BONUS_IS_SUM:
        return MAX_VALUE * cards
    return rules.clearing_bonus * min(moves, cards // 2)


cdef inline bint captures_fit(const RuleSet* rules, const SeatView* seen, int ply, int gone) noexcept nogil:
    cdef int side, last = seen.last_capture
    for side in range(rules.sides):
        if seen.captured[side] == 1 or seen.captured[side] > cards_within_reach(rules, ply, side):
            return False
    return last == UNKNOWN or (
        0 < gone <= cards_within_reach(rules, ply, last) and (seen.captured[last] or not seen.has_captured)
    )


cdef inline bint points_fit(const RuleSet* rules, const SeatView* seen, int ply, int gone) noexcept nogil:
    cdef Mask maybe_gone = seen.played if seen.has_played else ALL_CARDS & ~(seen.hand | seen.table)
    cdef int side, cards, bonus, bonuses = 0, total = 0, in_play = points_of(rules, to_counts(maybe_gone))
    # Where past points were unknown, each side began at an even share of the card points, whatever its cards.
    cdef int level = (in_play + rules.sides - 1) // rules.sides if gone else 0
    for side in range(rules.sides):
        level = min(level, seen.points[side])
    for side in range(rules.sides):
        cards = seen.captured[side] if seen.has_captured else min(gone, cards_within_reach(rules, ply, side))
        bonus = most_bonus(rules, cards, (ply + rules.sides - 1 - side) // rules.sides)
        if seen.points[side] > min(in_play, cards + 1 + (rules.doubled != 0) if cards else 0) + level + bonus:
            return False
        bonuses, total = bonuses + bonus, total + seen.points[side]
    bonuses = min(bonuses, most_bonus(rules, gone, ply))
    return (in_play if seen.has_played else 0) <= total <= in_play + (rules.sides - 1 if level else 0) + bonuses


cdef inline bint mover_fits(const RuleSet* rules, const SeatView* seen, int ply) noexcept nogil:
    cdef int other, seat = rules.seat_at[ply], gone = ply + OPENING_CARDS - count_bits(seen.table)
    if count_bits(seen.hand) != rules.held[ply][seat] or gone < 0 or gone == 1:
        return False
    if ply == 0 and (gone or rules.bury_jacks and seen.table & (15 * one(JACK))):
        return False
    for other in range(rules.players):
        if seen.known[other] & (~seen.hand if other == seat else seen.hand):
            return False
        if count_bits(seen.known[other]) > rules.held[ply][other]:
            return False
    return (
        count_bits(seen.known_stock) <= PLIES - rules.round_end[ply] and captures_fit(rules, seen, ply, gone)
        and (not seen.has_points or points_fit(rules, seen, ply, gone))
    )


cdef inline int first_fitting_seat(const RuleSet* rules, const SeatView* seen) noexcept nogil:
    cdef int seat, ply
    if seen.ply != UNKNOWN:
        seat = rules.seat_at[seen.ply]
        return seat if seen.seat in (UNKNOWN, seat) and mover_fits(rules, seen, seen.ply) else UNKNOWN
    for seat in range(rules.players):
        for ply from seat <= ply < PLIES by rules.players:
            if seen.seat in (UNKNOWN, seat) and mover_fits(rules, seen, ply):
                return seat
    return UNKNOWN


cdef inline bint places_are_apart(const RuleSet* rules, const SeatView* seen) noexcept nogil:
    cdef Mask placed = seen.table | seen.played | seen.known_stock
    cdef int seat, cards = count_bits(seen.table) + count_bits(seen.played) + count_bits(seen.known_stock)
    if placed & seen.hand:
        return False
    for seat in range(rules.players):
        placed, cards = placed | seen.known[seat], cards + count_bits(seen.known[seat])
    return cards == count_bits(placed)


cdef inline bint match_is_open(const RuleSet* rules, const SeatView* seen) noexcept nogil:
    cdef int side, leaders = 0, highest = max(seen.match_scores[0], seen.match_scores[1], seen.match_scores[2])
    for side in range(rules.sides):
        leaders += seen.match_scores[side] == highest
    return highest < rules.target or leaders > 1


cdef inline bint count_gone(const RuleSet* rules, SeatView* seen) noexcept nogil:
    """Fills in all that follows from the number of cards gone. False if the accounts of it differ."""
    cdef int side, captured = seen.captured[0] + seen.captured[1] + seen.captured[2]
    cdef int gone = count_bits(seen.played) if seen.has_played else captured
    if not (seen.has_played or seen.has_captured):
        return True
    if seen.has_captured and captured != gone:
        return False
    if not gone:
        seen.has_played = seen.has_piles = seen.has_captured = seen.has_points = True
    for side in range(rules.sides):
        if gone and seen.captured[side] == gone and seen.last_capture == UNKNOWN:
            seen.last_capture = side
    seen.ply = count_bits(seen.table) + gone - OPENING_CARDS
    return 0 <= seen.ply < PLIES


cdef inline bint fits_ply(const RuleSet* rules, const SeatView* seen, int ply) noexcept nogil:
    """Whether the cards can be counted off for a deal at `ply`. All code that follows relies on it."""
    cdef int other, seat = rules.seat_at[ply] if seen.seat == UNKNOWN else seen.seat, captured = 0
    cdef int gone = ply + OPENING_CARDS - count_bits(seen.table)
    if seen.turn != UNKNOWN and seen.turn != rules.seat_at[ply] or rules.held[ply][seat] != count_bits(seen.hand):
        return False
    if gone < 0 or gone == 1 or gone and not ply or not gone and seen.last_capture != UNKNOWN:
        return False
    for other in range(MAX_SEATS):
        if count_bits(seen.known[other]) > (rules.held[ply][other] if other != seat else 0):
            return False
    for other in range(rules.sides):
        captured += seen.captured[other]
    return (
        count_bits(seen.known_stock) <= PLIES - rules.round_end[ply]
        and (not seen.has_played or count_bits(seen.played) == gone) and (not seen.has_captured or captured == gone)
    )


cdef inline int likely_ply(const RuleSet* rules, const SeatView* seen) noexcept nogil:
    """The ply, or else the earliest that fits and leaves time for the points scored; UNKNOWN if none fits."""
    cdef int ply, found = UNKNOWN, points = seen.points[0] + seen.points[1] + seen.points[2]
    if seen.ply != UNKNOWN:
        return seen.ply if fits_ply(rules, seen, seen.ply) else UNKNOWN
    for ply in range(PLIES + 1):
        if ply == 0 and rules.bury_jacks and seen.table & (15 * one(JACK)):
            continue
        if (ply < PLIES or found == UNKNOWN) and fits_ply(rules, seen, ply):
            found = ply
            if ply + OPENING_CARDS - count_bits(seen.table) >= 2 * points:
                break
    return found


cdef inline int complete_view(const RuleSet* rules, SeatView* seen) noexcept nogil:
    """Returns the ply to assume, or UNKNOWN. Each value is in its own range; `ply` and `turn` are UNKNOWN."""
    if not (places_are_apart(rules, seen) and match_is_open(rules, seen) and count_gone(rules, seen)):
        return UNKNOWN
    cdef int seat = first_fitting_seat(rules, seen)
    if seat == UNKNOWN:
        return UNKNOWN
    if (
        seen.seat != UNKNOWN or seen.ply != UNKNOWN or seen.last_capture != UNKNOWN or seen.has_points
        or seen.has_match_scores or seen.known[0] | seen.known[1] | seen.known[2] | seen.known[3]
    ):
        seen.seat = seen.turn = seat
        seen.known[seat] = 0
        if not seen.table:
            seen.last_capture = (seat + rules.sides - 1) % rules.sides
    return likely_ply(rules, seen)
