"""The compiled half of Position: holds what a seat has seen, in the form that the kernel reads."""

from libc.string cimport memset

from ..cards cimport checked_mask
from ..kernel.base.counts cimport CARDS, Mask, card_bit
from ..kernel.base.platform cimport count_bits
from ..kernel.game.board cimport LEGAL, fault_on_table
from ..kernel.game.reachable cimport likely_ply
from ..kernel.game.ruleset cimport MAX_SEATS, PLIES, RuleSet
from ..kernel.game.view cimport UNKNOWN
from ..rules.queries cimport compiled_rules

from ..checks import whole_number, wrong_type
from ..errors import PositionError
from .facts import Facts

cdef enum:
    MAX_POINTS = 5000
    MAX_MATCH_SCORE = 1000000


cdef class View:
    def _load(self, rules, facts):
        cdef CompiledRules book = compiled_rules(rules)
        cdef int at, players = book.compiled.players, sides = book.compiled.sides
        cdef SeatView seen
        if self.rules is not None:
            raise PositionError("a position cannot be changed")
        (
            hand, table, seat, turn, ply, played, piles, captured, points, last_capture, known_hands, known_stock,
            history, match_scores, guessed,
        ) = facts
        memset(&seen, 0, sizeof(SeatView))
        seen.hand, seen.table = checked_mask("hand", hand), checked_mask("table", table)
        seen.known_stock, seen.guessed = checked_mask("known", known_stock), checked_mask("guessed", guessed)
        seen.seat, seen.turn = optional("seat", seat, players - 1), optional("turn", turn, players - 1)
        seen.ply, seen.last_capture = optional("ply", ply, PLIES), optional("last_capture", last_capture, sides - 1)
        seen.has_played, seen.has_piles = played is not None, piles is not None
        seen.has_captured, seen.has_points = captured is not None, points is not None
        seen.played = checked_mask("played", played) if seen.has_played else 0
        for at in range(sides):
            seen.piles[at] = checked_mask("piles", piles[at]) if seen.has_piles else 0
            seen.captured[at] = bounded("captured", captured[at], CARDS) if seen.has_captured else 0
            seen.points[at] = bounded("points", points[at], MAX_POINTS) if seen.has_points else 0
        for at in range(MAX_SEATS):
            seen.known[at] = checked_mask("known", known_hands[at])
        set_match_scores(book, &seen, match_scores)
        if history is not None:
            seen.has_history, seen.opening = True, checked_mask("history", history[0])
            if len(history[1]) != seen.ply:
                raise PositionError("history does not have a move for each card played")
            for at in range(seen.ply):
                seen.history.card[at] = bounded("history", history[1][at][0], CARDS - 1)
                seen.history.taken[at] = checked_mask("history", history[1][at][1])
        self.assumed_ply = check_view(book, &seen)
        self.seen, self.rules = seen, book

    def _facts(self):
        if self.facts is None:
            self.facts = facts_of(&as_view(self).seen, self.rules.compiled.sides)
        return self.facts


cdef int bounded(str name, object value, int highest) except -1:
    return value if type(value) is int and 0 <= value <= highest else whole_number(name, value, 0, highest)


cdef int optional(str name, object value, int highest) except -2:
    return UNKNOWN if value is None else bounded(name, value, highest)


cdef object facts_of(const SeatView* seen, int sides):
    cdef int at
    return Facts(
        seen.hand,
        seen.table,
        None if seen.seat == UNKNOWN else seen.seat,
        None if seen.turn == UNKNOWN else seen.turn,
        None if seen.ply == UNKNOWN else seen.ply,
        seen.played if seen.has_played else None,
        tuple([seen.piles[at] for at in range(sides)]) if seen.has_piles else None,
        tuple([seen.captured[at] for at in range(sides)]) if seen.has_captured else None,
        tuple([seen.points[at] for at in range(sides)]) if seen.has_points else None,
        None if seen.last_capture == UNKNOWN else seen.last_capture,
        tuple([seen.known[at] for at in range(MAX_SEATS)]),
        seen.known_stock,
        (seen.opening, tuple([(seen.history.card[at], seen.history.taken[at]) for at in range(seen.ply)]))
        if seen.has_history else None,
        tuple([seen.match_scores[at] for at in range(sides)]) if seen.has_match_scores else None,
        seen.guessed,
    )


cdef int set_match_scores(CompiledRules rules, SeatView* seen, object scores) except -1:
    cdef int side
    seen.has_match_scores = scores is not None
    if scores is None:
        return 0
    for side, score in zip(range(rules.compiled.sides), scores):
        seen.match_scores[side] = bounded("match_scores", score, MAX_MATCH_SCORE)
    return 0


cdef bint history_leads_here(const RuleSet* rules, const SeatView* seen) noexcept:
    cdef Mask card, taken, table = seen.opening, shown = table
    cdef int at
    for at in range(seen.ply):
        card, taken = card_bit(seen.history.card[at]), seen.history.taken[at]
        if card & shown or fault_on_table(rules, seen.history.card[at], taken, table) != LEGAL:
            return False
        table, shown = table ^ (taken if taken else card), shown | card
    return count_bits(seen.opening) == 4 and table == seen.table and shown == (table | seen.played)


cdef int check_view(CompiledRules rules, const SeatView* seen) except -1:
    cdef Mask placed = 0, piled = seen.piles[0] | seen.piles[1] | seen.piles[2]
    cdef Mask[8] places = [
        seen.hand, seen.table, seen.played, seen.known_stock, seen.known[0], seen.known[1], seen.known[2], seen.known[3]
    ]
    cdef int at, ply = likely_ply(&rules.compiled, seen)
    for at in range(8):
        if placed & places[at]:
            raise PositionError("a card is in two places")
        placed |= places[at]
    if ply == UNKNOWN:
        raise PositionError(
            f"no deal has {count_bits(seen.hand)} cards in this hand and {count_bits(seen.table)} on the table "
            "together with the other counts"
        )
    if seen.has_piles and piled != seen.played or seen.has_history and not history_leads_here(&rules.compiled, seen):
        raise PositionError("the piles or the history do not agree with the cards that are gone")
    return ply


cdef View as_view(object position):
    if not isinstance(position, View):
        raise wrong_type("position", position, "a Position, such as deal.view() gives")
    if (<View>position).rules is None:
        raise PositionError("this position was never set up")
    return position


cdef View as_mover(object position):
    cdef View view = as_view(position)
    cdef int turn = view.rules.compiled.seat_at[view.assumed_ply]
    if view.assumed_ply == PLIES:
        raise PositionError("there is no move to make: the deal is over")
    if view.seen.seat not in (UNKNOWN, turn):
        raise PositionError(f"this is seat {view.seen.seat}'s view, but it is seat {turn}'s turn")
    return view
