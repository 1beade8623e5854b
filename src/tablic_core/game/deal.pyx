"""One deal, with every card's place known."""

cimport cython
from libc.stdint cimport int64_t, uint8_t

from ..cards cimport Move, as_move, cards_in, mask_from, new_move
from ..kernel.base.budget cimport NO_DEADLINE, Budget, failure_of, open_budget
from ..kernel.base.counts cimport CARDS, JACK, one
from ..kernel.game.board cimport LEGAL, Board, Fault, fault_of, mask_of, settled
from ..kernel.game.course cimport (
    begin_course, check_deck, deal_course, jacks_due, play_in_course, sample_course, undo_move, view_course,
)
from ..kernel.game.dealing cimport OPENING_CARDS
from ..kernel.game.ruleset cimport MAX_SEATS, PLIES, RuleSet
from ..kernel.game.state cimport NOBODY
from ..kernel.movegen.named cimport DISTINCT
from ..kernel.movegen.perft cimport count_sequences
from ..position.view cimport View, as_view, set_match_scores
from ..rules.movegen cimport named_moves
from ..rules.queries cimport compiled_rules, illegal
from ..runtime.failures cimport check
from ..runtime.signals cimport check_signals

from ..cards import Card
from ..checks import seed_or_fresh, switch, whole_number, wrong_type
from ..errors import ArgumentError, FormatError, IllegalMoveError, PositionError
from ..rules.movegen import iter_moves
from ..notation.parser import mask_text, parse_cards
from .open_hands import open_position
from ..position.position import Position
from ..position.keywords import read_match_scores

cdef object PRIVATE = object()
cdef int PICKLE_FORMAT = 1


# Whatever reads or changes `course` does so in the Deal's critical section, which is empty where there is a
# GIL. Python code may let another thread in, as it may with the GIL. Other modules read a `copy`.
@cython.final
cdef class Deal:
    """A deal in play. Make one with `Deal.new`, `Deal.from_deck`, `Deal.from_hands` or `position.sample`."""

    def __cinit__(self, key=None, *arguments, **keywords):
        if key is not PRIVATE:
            raise ArgumentError("make a Deal with Deal.new, Deal.from_deck or Deal.from_hands")

    @staticmethod
    def new(rules="tablic", seed=None):
        """A shuffled deal. A seed gives the same deck in every release and on every platform."""
        return fresh_deal(compiled_rules(rules), seed_or_fresh(seed), 0)

    @staticmethod
    def from_deck(cards, rules="tablic", buried=()):
        """From the 52 cards as they appear: four to the table, then each seat's whole hand, round after round."""
        cdef CompiledRules book = compiled_rules(rules)
        cdef Deal deal = Deal(PRIVATE)
        cdef int at
        order = parse_cards(cards, field="deck")
        if len(order) != CARDS:
            raise PositionError(f"a deck has 52 cards, not {len(order)}")
        for at in range(CARDS):
            deal.course.deck[at] = order[at]
        deal.course.buried = mask_from(() if buried is None else buried, "buried")
        if check_deck(&book.compiled, deal.course.deck, deal.course.buried):
            raise PositionError(why_misburied(&book.compiled, deal.course.deck, deal.course.buried))
        deal.rules = book
        begin_course(&book.compiled, &deal.course)
        return deal

    @staticmethod
    def from_hands(hands, table, rules="tablic", **past):
        """A last round, from each seat's hand. Position's keywords say what came before."""
        return sample_deal(open_position(hands, table, compiled_rules(rules), past), 0)

    @property
    @cython.critical_section
    def turn(self):
        """The seat to move."""
        return self.rules.compiled.seat_at[self.course.board.ply]

    @property
    @cython.critical_section
    def ply(self):
        """How many cards have been played, 0 to 48."""
        return self.course.board.ply

    @property
    @cython.critical_section
    def is_over(self):
        return self.course.board.ply == PLIES

    @property
    @cython.critical_section
    def hands(self):
        """Each seat's cards."""
        return tuple([cards_in(self.course.board.hands[seat]) for seat in range(self.rules.compiled.players)])

    @property
    @cython.critical_section
    def table(self):
        """The cards on the table; none once the leftovers have been given out."""
        return cards_in(self.course.board.table if self.course.board.ply < PLIES else 0)

    @property
    def stock(self):
        """The cards not yet dealt, in the order in which they will be."""
        cdef int first = OPENING_CARDS + self.rules.compiled.round_end[<int>self.ply]
        return tuple([Card.from_index(self.course.deck[at]) for at in range(first, CARDS)])

    @property
    def deck(self):
        """The cards in the order of `from_deck`, or None for a deal that began in the middle."""
        return None if self.course.start.ply else tuple([Card.from_index(self.course.deck[at]) for at in range(CARDS)])

    @property
    def buried(self):
        """The jacks that were buried at the start."""
        return cards_in(self.course.buried if self.rules.compiled.bury_jacks else 0)

    @property
    @cython.critical_section
    def history(self):
        """The moves that can be undone."""
        cdef const Course* course = &self.course
        return tuple([
            new_move(course.moves.card[at], course.moves.taken[at]) for at in range(course.start.ply, course.board.ply)
        ])

    @property
    @cython.critical_section
    def scores(self):
        """Each side's points so far. Leftovers and most cards are added at the end."""
        cdef Board board = settled(&self.rules.compiled, &self.course.board)
        return tuple([board.score.points[side] for side in range(self.rules.compiled.sides)])

    @property
    @cython.critical_section
    def bonuses(self):
        """The part of each side's points that came from clearing the table."""
        return tuple([self.course.board.score.bonus[side] for side in range(self.rules.compiled.sides)])

    @property
    @cython.critical_section
    def captured(self):
        """How many cards each side has."""
        cdef Board board = settled(&self.rules.compiled, &self.course.board)
        return tuple([board.score.cards[side] for side in range(self.rules.compiled.sides)])

    @property
    @cython.critical_section
    def piles(self):
        """The cards that each side has, or None for a deal that began in the middle without them."""
        cdef Board board = settled(&self.rules.compiled, &self.course.board)
        if self.course.knows_piles:
            return tuple([cards_in(board.piles[side]) for side in range(self.rules.compiled.sides)])

    @property
    @cython.critical_section
    def last_capture(self):
        """The side that captured last, or None."""
        return None if self.course.board.score.last_capture == NOBODY else self.course.board.score.last_capture

    @cython.critical_section
    def legal_moves(self, distinct=False):
        """Each card laid, and every capture. `distinct` folds equivalent moves."""
        cdef const RuleSet* rules = &self.rules.compiled
        cdef int options = DISTINCT if distinct is not False and switch("distinct", distinct) else 0
        return named_moves(rules, self.movers_hand(), self.course.board.table, options)

    @cython.critical_section
    def iter_legal_moves(self, distinct=False):
        """The same moves one at a time, for tables with too many to list."""
        return iter_moves(self.rules, self.movers_hand(), self.course.board.table, distinct)

    @cython.critical_section
    def play(self, move):
        """Plays a Move or its text, and returns the Move. An illegal one changes nothing."""
        if self.course.board.ply == PLIES:
            raise IllegalMoveError("no move can be played: the deal is over")
        cdef Move named = as_move(move, self.movers_hand(), self.course.board.table)
        self.play_named(named.card_index, named.taken_mask)
        return named

    cdef Mask movers_hand(self) noexcept:
        return self.course.board.hands[self.rules.compiled.seat_at[self.course.board.ply]]

    cdef int play_named(self, int card, Mask taken) except -1:
        cdef const RuleSet* rules = &self.rules.compiled
        cdef Fault fault = fault_of(rules, &self.course.board, card, taken)
        if fault != LEGAL:
            raise illegal(rules, fault, card, taken, self.course.board.table)
        play_in_course(rules, &self.course, card, taken)
        return 0

    @cython.critical_section
    def undo(self):
        """Takes back the last move, and returns it."""
        check(undo_move(&self.rules.compiled, &self.course))
        return new_move(self.course.moves.card[self.course.board.ply], self.course.moves.taken[self.course.board.ply])

    @cython.critical_section
    def copy(self):
        """A Deal that goes its own way, and can undo as far back as this one."""
        cdef Deal deal = Deal(PRIVATE)
        deal.rules, deal.course, deal.origin = self.rules, self.course, self.origin
        return deal

    def view(self, seat=None, match_scores=None):
        """All that a seat has seen, and nothing more: by default the seat to move."""
        cdef const RuleSet* rules = &self.rules.compiled
        cdef int viewer = 0 if seat is None else whole_number("seat", seat, 0, rules.players - 1)
        cdef View position = View.__new__(Position)
        with cython.critical_section(self):
            if seat is None:
                viewer = rules.seat_at[self.course.board.ply]
            view_course(rules, &self.course, viewer, &position.seen)
            position.rules, position.assumed_ply = self.rules, self.course.board.ply
        if match_scores is not None:
            set_match_scores(self.rules, &position.seen, read_match_scores(match_scores, self.rules))
        return position

    def __copy__(self):
        return self.copy()

    def __deepcopy__(self, memo):
        return self.copy()

    def __reduce__(self):
        start = self.origin or (" ".join(map(str, self.deck)), self.rules, mask_text(self.course.buried))
        return _unpickle, (PICKLE_FORMAT, start, " ".join(map(str, self.history)))

    def __repr__(self):
        return f"<Deal of {self.rules}: {self.course.board.ply} cards played, scores {self.scores}>"

    def _repr_html_(self):
        from ..notation.markup import html_table

        rows = {"Table": mask_from(self.table, "table")}
        for seat in range(self.rules.compiled.players):
            label = f"Seat {seat}{', to move' if seat == self.turn and not self.is_over else ''}"
            rows[label] = self.course.board.hands[seat]
        rows["Points"], rows["Captured"] = ["-".join(map(str, by_side)) for by_side in (self.scores, self.captured)]
        return html_table(f"{self.rules}: {self.course.board.ply} of {PLIES} cards played", rows)


def _unpickle(*state):
    """Stored pickles name this function, so it must keep its name and module."""
    try:
        version, start, moves = state
        if version != PICKLE_FORMAT:
            raise FormatError(f"this release reads format version {PICKLE_FORMAT} only")
        deal = sample_deal(*start) if len(start) == 2 else Deal.from_deck(*start)
        for move in moves.split():
            deal.play(move)
    except (ValueError, TypeError, AttributeError) as error:
        raise FormatError(f"this pickled Deal is damaged: {error}") from None
    return deal


cdef str why_misburied(const RuleSet* rules, const uint8_t* deck, Mask buried):
    cdef Mask jacks = 15 * one(JACK), opening = mask_of(deck, OPENING_CARDS) & jacks
    if not rules.bury_jacks:
        return f"buried names {mask_text(buried)}, but these rules bury no jacks"
    if buried & ~jacks:
        return f"only jacks are buried, not {mask_text(buried & ~jacks)}"
    if opening:
        return (
            f"{mask_text(opening)} cannot be among the first four cards, since these rules bury jacks: "
            "put it where it was dealt, and name it in buried="
        )
    early = mask_text(buried & mask_of(deck, OPENING_CARDS + jacks_due(rules)))
    return f"{early} was buried, so it must be dealt {'after the first' if rules.reshuffle else 'in the last'} round"


cdef Deal as_deal(object deal):
    if not isinstance(deal, Deal):
        raise wrong_type("deal", deal, "a Deal")
    return deal


cdef Deal fresh_deal(CompiledRules rules, uint64_t seed, uint64_t index):
    cdef Deal deal = Deal(PRIVATE)
    deal.rules = rules
    deal_course(&rules.compiled, &deal.course, seed, index)
    return deal


def sample_deal(position, seed=None, hands=None):
    """A Deal that fits `position`, drawn evenly but for the masks in `hands`. With a history it begins at the start."""
    cdef Mask held[MAX_SEATS]
    cdef View view = as_view(position)
    cdef const RuleSet* rules = &view.rules.compiled
    cdef Deal deal = Deal(PRIVATE)
    cdef int at, ply = view.assumed_ply
    seed = seed_or_fresh(seed)
    for at in range(MAX_SEATS):
        held[at] = 0 if hands is None else hands[at]
    deal.rules = view.rules
    sample_course(rules, &view.seen, ply, held, seed, &deal.course)
    if view.seen.has_history or not ply:
        begin_course(rules, &deal.course)
        for at in range(ply):
            deal.play_named(view.seen.history.card[at], view.seen.history.taken[at])
    else:
        deal.origin = position, seed
    return deal


def perft(deal, depth):
    """How many sequences of exactly `depth` legal moves there are, across rounds."""
    cdef Deal fixed = as_deal(deal).copy()
    cdef int cards = whole_number("depth", depth, 0, PLIES)
    cdef Budget budget
    cdef int64_t lines, interrupted = 0
    open_budget(&budget, NO_DEADLINE, &interrupted, check_signals)
    with nogil:
        lines = count_sequences(&fixed.rules.compiled, &fixed.course, cards, &budget)
    check(failure_of(budget.stop))
    return lines
