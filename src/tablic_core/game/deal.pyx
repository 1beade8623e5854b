"""One deal, with every card's place known."""

cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memcpy, memset

from ..cards cimport Move, as_move, cards_in, mask_from, new_move
from ..kernel.base.budget cimport NO_DEADLINE, Budget, open_budget, spend
from ..kernel.base.counts cimport JACK, RANK_BITS, Counts, one, to_counts
from ..kernel.base.rng cimport GOLDEN, Rng, stream
from ..kernel.game.board cimport LEGAL, Fault, fault_of, make_move, mask_of, open_board, settled
from ..kernel.game.dealing cimport OPENING_CARDS, shuffle_deck
from ..kernel.game.ruleset cimport MAX_SEATS, PLIES, RuleSet
from ..kernel.game.sample_deal cimport sample_board
from ..kernel.game.state cimport NOBODY
from ..kernel.game.view cimport view_board
from ..kernel.movegen.named cimport COUNT_ONLY, DISTINCT, NamedMoves, free_named, list_named
from ..position.view cimport View, as_view, set_match_scores
from ..rules.movegen cimport named_moves
from ..rules.queries cimport compiled_rules, illegal
from ..runtime.signals cimport check_signals, raise_failure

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


# Whatever reads or changes `board` and `moves` does so in the Deal's critical section, which is empty where there is a
# GIL. Python code may let another thread in, as it may with the GIL. Other modules read a `copy`.
@cython.final
cdef class Deal:
    """A deal in play. Make one with `Deal.new`, `Deal.from_deck`, `Deal.from_hands` or `position.sample`."""

    def __cinit__(self, key=None, *arguments, **keywords):
        if key is not PRIVATE:
            raise ArgumentError("make a Deal with Deal.new, Deal.from_deck or Deal.from_hands")

    cdef void begin(self, CompiledRules rules) noexcept:
        """Starts from the first card of `cards`."""
        self.rules, self.knows_piles, self.knows_played = rules, True, True
        open_board(&rules.compiled, &self.start, self.cards)
        self.board = self.start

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
            deal.cards[at] = order[at]
        deal.buried_jacks = mask_from(() if buried is None else buried, "buried")
        check_burying(&book.compiled, deal.cards, deal.buried_jacks)
        deal.begin(book)
        return deal

    @staticmethod
    def from_hands(hands, table, rules="tablic", **past):
        """A last round, from each seat's hand. Position's keywords say what came before."""
        return sample_deal(open_position(hands, table, compiled_rules(rules), past), 0)

    @property
    @cython.critical_section
    def turn(self):
        """The seat to move."""
        return self.rules.compiled.seat_at[self.board.ply]

    @property
    @cython.critical_section
    def ply(self):
        """How many cards have been played, 0 to 48."""
        return self.board.ply

    @property
    @cython.critical_section
    def is_over(self):
        return self.board.ply == PLIES

    @property
    @cython.critical_section
    def hands(self):
        """Each seat's cards."""
        return tuple([cards_in(self.board.hands[seat]) for seat in range(self.rules.compiled.players)])

    @property
    @cython.critical_section
    def table(self):
        """The cards on the table; none once the leftovers have been given out."""
        return cards_in(self.board.table if self.board.ply < PLIES else 0)

    @property
    def stock(self):
        """The cards not yet dealt, in the order in which they will be."""
        cdef int first = OPENING_CARDS + self.rules.compiled.round_end[<int>self.ply]
        return tuple([Card.from_index(self.cards[at]) for at in range(first, CARDS)])

    @property
    def deck(self):
        """The cards in the order of `from_deck`, or None for a deal that began in the middle."""
        return None if self.start.ply else tuple([Card.from_index(self.cards[at]) for at in range(CARDS)])

    @property
    def buried(self):
        """The jacks that were buried at the start."""
        return cards_in(self.buried_jacks if self.rules.compiled.bury_jacks else 0)

    @property
    @cython.critical_section
    def history(self):
        """The moves that can be undone."""
        return tuple([
            new_move(self.moves.card[at], self.moves.taken[at]) for at in range(self.start.ply, self.board.ply)
        ])

    @property
    @cython.critical_section
    def scores(self):
        """Each side's points so far. Leftovers and most cards are added at the end."""
        cdef Board board = settled(&self.rules.compiled, &self.board)
        return tuple([board.score.points[side] for side in range(self.rules.compiled.sides)])

    @property
    @cython.critical_section
    def bonuses(self):
        """The part of each side's points that came from clearing the table."""
        return tuple([self.board.score.bonus[side] for side in range(self.rules.compiled.sides)])

    @property
    @cython.critical_section
    def captured(self):
        """How many cards each side has."""
        cdef Board board = settled(&self.rules.compiled, &self.board)
        return tuple([board.score.cards[side] for side in range(self.rules.compiled.sides)])

    @property
    @cython.critical_section
    def piles(self):
        """The cards that each side has, or None for a deal that began in the middle without them."""
        cdef Board board = settled(&self.rules.compiled, &self.board)
        if self.knows_piles:
            return tuple([cards_in(board.piles[side]) for side in range(self.rules.compiled.sides)])

    @property
    @cython.critical_section
    def last_capture(self):
        """The side that captured last, or None."""
        return None if self.board.score.last_capture == NOBODY else self.board.score.last_capture

    @cython.critical_section
    def legal_moves(self, distinct=False):
        """Each card laid, and every capture. `distinct` folds equivalent moves."""
        cdef const RuleSet* rules = &self.rules.compiled
        cdef int options = DISTINCT if distinct is not False and switch("distinct", distinct) else 0
        return named_moves(rules, self.board.hands[rules.seat_at[self.board.ply]], self.board.table, options)

    @cython.critical_section
    def iter_legal_moves(self, distinct=False):
        """The same moves one at a time, for tables with too many to list."""
        cdef Mask hand = self.board.hands[self.rules.compiled.seat_at[self.board.ply]]
        return iter_moves(self.rules, hand, self.board.table, distinct)

    @cython.critical_section
    def play(self, move):
        """Plays a Move or its text, and returns the Move. An illegal one changes nothing."""
        if self.board.ply == PLIES:
            raise IllegalMoveError("no move can be played: the deal is over")
        cdef Move named = as_move(move, self.board.hands[self.rules.compiled.seat_at[self.board.ply]], self.board.table)
        self.play_named(named.card_index, named.taken_mask)
        return named

    cdef int play_named(self, int card, Mask taken) except -1:
        cdef const RuleSet* rules = &self.rules.compiled
        cdef Fault fault = fault_of(rules, &self.board, card, taken)
        if fault != LEGAL:
            raise illegal(rules, fault, card, taken, self.board.table)
        self.moves.card[self.board.ply], self.moves.taken[self.board.ply] = card, taken
        make_move(rules, &self.board, self.cards, card, taken)
        return 0

    @cython.critical_section
    def undo(self):
        """Captures back the last move, and returns it."""
        cdef int at, last = self.board.ply - 1
        if last < self.start.ply:
            raise IllegalMoveError("there is no move to undo")
        self.board = self.start
        for at in range(self.start.ply, last):
            make_move(&self.rules.compiled, &self.board, self.cards, self.moves.card[at], self.moves.taken[at])
        return new_move(self.moves.card[last], self.moves.taken[last])

    @cython.critical_section
    def copy(self):
        """A Deal that goes its own way, and can undo as far back as this one."""
        cdef Deal deal = Deal(PRIVATE)
        deal.rules, deal.board, deal.start, deal.moves = self.rules, self.board, self.start, self.moves
        deal.buried_jacks, deal.origin = self.buried_jacks, self.origin
        deal.knows_piles, deal.knows_played = self.knows_piles, self.knows_played
        memcpy(deal.cards, self.cards, CARDS)
        return deal

    def view(self, seat=None, match_scores=None):
        """All that a seat has seen, and nothing more: by default the seat to move."""
        cdef const RuleSet* rules = &self.rules.compiled
        cdef int viewer = 0 if seat is None else whole_number("seat", seat, 0, rules.players - 1)
        cdef View position = View.__new__(Position)
        with cython.critical_section(self):
            if seat is None:
                viewer = rules.seat_at[self.board.ply]
            view_board(rules, &self.board, self.cards, self.buried_jacks, viewer, &position.seen)
            if not self.start.ply:
                position.seen.has_history = True
                position.seen.opening, position.seen.history = self.start.table, self.moves
            position.rules, position.assumed_ply = self.rules, self.board.ply
        if not self.knows_piles:
            position.seen.has_piles = False
            memset(position.seen.piles, 0, sizeof(position.seen.piles))
        if not self.knows_played:
            position.seen.has_played, position.seen.played = False, 0
        if match_scores is not None:
            set_match_scores(self.rules, &position.seen, read_match_scores(match_scores, self.rules))
        return position

    def __copy__(self):
        return self.copy()

    def __deepcopy__(self, memo):
        return self.copy()

    def __reduce__(self):
        start = self.origin or (" ".join(map(str, self.deck)), self.rules, mask_text(self.buried_jacks))
        return _unpickle, (PICKLE_FORMAT, start, " ".join(map(str, self.history)))

    def __repr__(self):
        return f"<Deal of {self.rules}: {self.board.ply} cards played, scores {self.scores}>"

    def _repr_html_(self):
        from ..notation.markup import html_table

        rows = {"Table": mask_from(self.table, "table")}
        for seat in range(self.rules.compiled.players):
            rows[f"Seat {seat}{', to move' if seat == self.turn and not self.is_over else ''}"] = self.board.hands[seat]
        rows["Points"], rows["Captured"] = ["-".join(map(str, by_side)) for by_side in (self.scores, self.captured)]
        return html_table(f"{self.rules}: {self.board.ply} of {PLIES} cards played", rows)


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


cdef int check_burying(const RuleSet* rules, const uint8_t* deck, Mask buried) except -1:
    cdef Mask jacks = 15 * one(JACK), opening = mask_of(deck, OPENING_CARDS) & jacks
    cdef int first = OPENING_CARDS + (rules.round_end[0] if rules.reshuffle else rules.round_start[PLIES])
    if buried and not rules.bury_jacks:
        raise PositionError(f"buried names {mask_text(buried)}, but these rules bury no jacks")
    if buried & ~jacks:
        raise PositionError(f"only jacks are buried, not {mask_text(buried & ~jacks)}")
    if rules.bury_jacks and opening:
        raise PositionError(
            f"{mask_text(opening)} cannot be among the first four cards, since these rules bury jacks: "
            "put it where it was dealt, and name it in buried="
        )
    if buried & mask_of(deck, first):
        where = "after the first round" if rules.reshuffle else "in the last round"
        raise PositionError(f"{mask_text(buried & mask_of(deck, first))} was buried, so it must be dealt {where}")
    return 0


cdef Deal as_deal(object deal):
    if not isinstance(deal, Deal):
        raise wrong_type("deal", deal, "a Deal")
    return deal


cdef Deal fresh_deal(CompiledRules rules, uint64_t seed, uint64_t index):
    cdef Deal deal = Deal(PRIVATE)
    cdef Rng rng = stream(seed, index)
    deal.buried_jacks = shuffle_deck(&rules.compiled, &rng, deal.cards)
    deal.begin(rules)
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
    sample_board(rules, &view.seen, ply, held, stream(seed, 0), &deal.start, deal.cards)
    if rules.bury_jacks and (not rules.reshuffle or ply < rules.round_end[0]):
        deal.buried_jacks = view.seen.known_stock & (15 * one(JACK))
    if view.seen.has_history or not ply:
        deal.begin(view.rules)
        for at in range(ply):
            deal.play_named(view.seen.history.card[at], view.seen.history.taken[at])
        return deal
    deal.rules, deal.board, deal.origin = view.rules, deal.start, (position, seed)
    deal.knows_piles = view.seen.has_piles
    # Cards drawn to stand for an unknown past need not be worth the points that were given for it.
    deal.knows_played = view.seen.has_played and not view.seen.missed or not view.seen.has_points
    return deal


cdef enum:
    LEAF_BITS = 10

# How many moves a hand has on a table, which only their ranks decide. `perft` meets most such pairs several times.
cdef struct Leaf:
    Counts hand
    Counts table
    int64_t moves


cdef inline int64_t count_last_moves(
    const RuleSet* rules, Mask hand, Mask table, NamedMoves* moves, Leaf* leaves, Budget* budget
) noexcept nogil:
    cdef Leaf ranks = Leaf(to_counts(hand) & RANK_BITS, to_counts(table) & RANK_BITS, 0)
    cdef Leaf* leaf = &leaves[((ranks.hand * GOLDEN + ranks.table) * GOLDEN) >> (64 - LEAF_BITS)]
    if leaf.hand != ranks.hand or leaf.table != ranks.table:
        if spend(budget, 1) or not list_named(moves, rules, hand, table, COUNT_ONLY, budget):
            return 0
        leaf[0] = Leaf(ranks.hand, ranks.table, moves.count)
    return leaf.moves


cdef int64_t count_lines(
    const RuleSet* rules, const Board* board, const uint8_t* deck, int depth, NamedMoves* moves, Leaf* leaves,
    Budget* budget,
) noexcept nogil:
    cdef Board after
    cdef int64_t lines = 0
    cdef int at
    cdef Mask hand = board.hands[rules.seat_at[board.ply]]
    if depth == 1:
        return count_last_moves(rules, hand, board.table, moves, leaves, budget)
    if spend(budget, 1) or not list_named(moves, rules, hand, board.table, 0, budget):
        return 0
    for at in range(moves.count):
        after = board[0]
        make_move(rules, &after, deck, moves.items[at].card, moves.items[at].taken)
        lines += count_lines(rules, &after, deck, depth - 1, moves + 1, leaves, budget)
        if budget.stop:
            break
    return lines


def perft(deal, depth):
    """How many sequences of exactly `depth` legal moves there are, across rounds."""
    cdef Deal fixed = as_deal(deal).copy()
    cdef const RuleSet* rules = &fixed.rules.compiled
    cdef int at, cards = whole_number("depth", depth, 0, PLIES)
    cdef NamedMoves moves[PLIES]
    cdef Leaf leaves[1 << LEAF_BITS]
    cdef Budget budget
    cdef int64_t lines, interrupted = 0
    if cards == 0 or fixed.board.ply + cards > PLIES:
        return int(cards == 0)
    memset(moves, 0, sizeof(moves))
    memset(leaves, 0, sizeof(leaves))
    open_budget(&budget, NO_DEADLINE, &interrupted, check_signals)
    with nogil:
        lines = count_lines(rules, &fixed.board, fixed.cards, cards, moves, leaves, &budget)
        for at in range(cards):
            free_named(&moves[at])
    raise_failure(budget.stop)
    return lines
