"""The compiled half of Position: holds what a seat has seen, in the form that the kernel reads."""

cimport cython
from libc.string cimport memset

from ..cards cimport cards_in, checked_mask, plain_mask
from ..kernel.base.counts cimport CARDS, JACK, card_bit, one
from ..kernel.base.platform cimport count_bits
from ..kernel.base.shared cimport TABLIC_DEAL_OVER, TABLIC_MATCH_OVER, TABLIC_OK, Error
from ..kernel.game.board cimport LEGAL, Fault, History, fault_on_table, play_on_table
from ..kernel.game.dealing cimport OPENING_CARDS
from ..kernel.game.match cimport UNDECIDED
from ..kernel.game.reachable cimport Flaw, check_mover as mover_error, complete_view, winner_on_bonuses
from ..kernel.game.ruleset cimport MAX_SEATS, PLIES
from ..kernel.game.state cimport NOBODY
from ..kernel.game.view cimport MAX_MATCH_SCORE, MAX_POINTS, UNKNOWN
from ..rules.queries cimport compiled_rules, illegal

from ..checks import whole_number, wrong_type
from ..errors import PositionError
from ..notation.codes import card_text, counted, mask_text, move_text
from .facts import Facts, Outcome


cdef class View:
    @property
    def hand(self):
        """The seat's cards."""
        return cards_in(as_view(self).seen.hand)

    @property
    def table(self):
        """The cards on the table."""
        return cards_in(as_view(self).seen.table)


def load_plain(View position not None, rules, hand, table):
    """Sets up a new position from just a plain hand and table. False if they are not plain, or do not fit."""
    cdef CompiledRules book = compiled_rules(rules)
    cdef SeatView seen
    cdef Flaw flaw
    memset(&seen, 0, sizeof(SeatView))
    seen.seat = seen.turn = seen.last_capture = UNKNOWN
    return (
        plain_mask(hand, &seen.hand) and plain_mask(table, &seen.table) and install(position, book, &seen, &flaw)
    )


def load_facts(View position not None, rules, facts):
    """Sets up a new position, with all that follows from the counts. A history must have been replayed."""
    cdef CompiledRules book = compiled_rules(rules)
    cdef int at, players = book.compiled.players, sides = book.compiled.sides
    cdef SeatView seen
    cdef Flaw flaw
    (
        hand, table, seat, turn, _, played, piles, captured, points, last_capture, known_hands, known_stock,
        history, match_scores, guessed, missed,
    ) = facts
    memset(&seen, 0, sizeof(SeatView))
    seen.hand, seen.table = checked_mask("hand", hand), checked_mask("table", table)
    seen.known_stock, seen.guessed = checked_mask("known", known_stock), checked_mask("guessed", guessed)
    seen.seat, seen.turn = optional("seat", seat, players - 1), optional("turn", turn, players - 1)
    seen.last_capture = optional("last_capture", last_capture, sides - 1)
    seen.has_played, seen.has_piles = played is not None, piles is not None
    seen.has_captured, seen.has_points = captured is not None, points is not None
    seen.played = checked_mask("played", played) if seen.has_played else 0
    seen.missed = bounded("missed", missed, CARDS)
    for at in range(sides):
        seen.piles[at] = checked_mask("piles", piles[at]) if seen.has_piles else 0
        seen.captured[at] = bounded("captured", captured[at], CARDS) if seen.has_captured else 0
        seen.points[at] = bounded("points", points[at], MAX_POINTS) if seen.has_points else 0
    for at in range(MAX_SEATS):
        seen.known[at] = checked_mask("known", known_hands[at])
    set_match_scores(book, &seen, match_scores)
    if history is not None:
        seen.has_history, seen.opening = True, checked_mask("history", history[0])
        read_moves(history[1], &seen.history)
    if not install(position, book, &seen, &flaw):
        raise PositionError(explain(&flaw, book, &seen))


def facts_of(position):
    """All that a position knows."""
    cdef View view = as_view(position)
    with cython.critical_section(view):
        if view.facts is None:
            view.facts = new_facts(&view.seen, view.rules.compiled.sides)
        return view.facts


def playable_cards(position):
    """The mask of the hand, or 0 where the seat has no move to make."""
    cdef View view = as_view(position)
    is_open = winner_on_bonuses(&view.rules.compiled, &view.seen) == UNDECIDED
    return view.seen.hand if is_open and view.seen.turn == view.seen.seat else 0


def check_mover(position):
    """Raises PositionError unless the seat has a move to make."""
    as_mover(position)


def replay_history(rules, opening, moves):
    """The Outcome of an opening table and the moves since."""
    cdef const RuleSet* compiled = &compiled_rules(rules).compiled
    cdef History history
    cdef Board board = replay(compiled, checked_mask("history", opening), &history, read_moves(moves, &history))
    return outcome_of(compiled, &board)


@cython.critical_section
cdef bint install(View position, CompiledRules rules, SeatView* seen, Flaw* flaw) except -1:
    if position.rules is not None:
        raise PositionError("a position cannot be changed")
    cdef int ply = complete_view(&rules.compiled, seen, flaw)
    if ply != UNKNOWN:
        position.seen, position.assumed_ply, position.rules = seen[0], ply, rules
    return ply != UNKNOWN


cdef str explain(const Flaw* flaw, CompiledRules rules, const SeatView* seen):
    cdef int on_table = count_bits(seen.table)
    account = f"{counted(on_table)} on the table and {OPENING_CARDS + flaw.ply - on_table} gone"
    moves, cards = counted(flaw.ply, "move"), mask_text(max(flaw.found, 0))
    reason = flaw.reason.decode().format(
        who=flaw.who, found=flaw.found, cards=cards, card=cards.partition(" ")[0], limit=flaw.limit,
        most=counted(flaw.limit), account=account, moves=moves, after=f"{account} make {moves} so far",
        on_table=on_table, bonus=rules.compiled.clearing_bonus, piles="piles" if seen.has_piles else "captured",
        turn="seat" if seen.turn == UNKNOWN else "turn",
    )
    if not flaw.is_assumed:
        return reason
    return f"no moment of a deal fits; even the latest with {counted(count_bits(seen.hand))} in hand fails: {reason}"


cdef int read_moves(object moves, History* history) except -1:
    cdef int at, count = bounded("history", len(moves), PLIES)
    for at in range(count):
        history.card[at] = bounded("history", moves[at][0], CARDS - 1)
        history.taken[at] = checked_mask("history", moves[at][1])
    return count


cdef Board replay(const RuleSet* rules, Mask opening, const History* moves, int count) except *:
    cdef Mask taken, shown = opening, jacks = opening & (15 * one(JACK))
    cdef int at, card
    cdef Fault fault
    cdef Board board
    if rules.bury_jacks and jacks:
        raise PositionError(f"history: {mask_text(jacks)} cannot open the table, since jacks are buried")
    memset(&board, 0, sizeof(Board))
    board.table, board.score.last_capture = opening, NOBODY
    for at in range(count):
        card, taken = moves.card[at], moves.taken[at]
        if shown & card_bit(card):
            raise PositionError(f"history: move {at + 1} plays {card_text(card)}, which was already seen")
        fault = fault_on_table(rules, card, taken, board.table)
        if fault != LEGAL:
            reason = illegal(rules, fault, card, taken, board.table)
            raise PositionError(f"history: move {at + 1}, {move_text(card, taken)}: {reason}")
        shown |= card_bit(card)
        play_on_table(rules, &board, card, taken)
    return board


cdef object outcome_of(const RuleSet* rules, const Board* board):
    cdef int side
    return Outcome(
        board.table,
        tuple([board.piles[side] for side in range(rules.sides)]),
        tuple([board.score.points[side] for side in range(rules.sides)]),
        tuple([board.score.bonus[side] for side in range(rules.sides)]),
        None if board.score.last_capture == NOBODY else board.score.last_capture,
    )


cdef int bounded(str name, object value, int highest) except -1:
    return value if type(value) is int and 0 <= value <= highest else whole_number(name, value, 0, highest)


cdef int optional(str name, object value, int highest) except -2:
    return UNKNOWN if value is None else bounded(name, value, highest)


cdef object new_facts(const SeatView* seen, int sides):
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
        seen.missed,
    )


cdef int set_match_scores(CompiledRules rules, SeatView* seen, object scores) except -1:
    cdef int side
    seen.has_match_scores = scores is not None
    if scores is None:
        return 0
    for side, score in zip(range(rules.compiled.sides), scores):
        seen.match_scores[side] = bounded("match_scores", score, MAX_MATCH_SCORE)
    return 0


cdef View as_view(object position):
    if not isinstance(position, View):
        raise wrong_type("position", position, "a Position, such as deal.view() gives")
    if (<View>position).rules is None:
        raise PositionError("this position was never set up")
    return position


cdef View as_mover(object position):
    cdef View view = as_view(position)
    cdef const RuleSet* rules = &view.rules.compiled
    cdef Error error = mover_error(rules, &view.seen, view.assumed_ply)
    if error == TABLIC_OK:
        return view
    if error == TABLIC_MATCH_OVER:
        winner = winner_on_bonuses(rules, &view.seen)
        raise PositionError(f"there is no move to make: a clearing bonus has already won the match for side {winner}")
    if error == TABLIC_DEAL_OVER:
        raise PositionError("there is no move to make: the deal is over")
    turn = rules.seat_at[view.assumed_ply]
    raise PositionError(f"this is seat {view.seen.seat}'s view, but it is seat {turn}'s turn")
