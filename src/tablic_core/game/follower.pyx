"""Follows a deal that is played elsewhere, whose cards may come as bare ranks. Tracker and a recorded game use it."""

cimport cython
from libc.string cimport memset

from ..cards cimport Move, new_move, plain_move
from ..kernel.base.counts cimport CARDS, Mask, card_bit
from ..kernel.base.platform cimport lowest_bit
from ..kernel.game.board cimport LEGAL, Board, Fault, History, fault_on_table, play_on_table, settled
from ..kernel.game.course cimport jacks_due
from ..kernel.game.dealing cimport OPENING_CARDS
from ..kernel.game.following cimport captured_cards, is_dealt_bottom
from ..kernel.game.ruleset cimport PLIES, RuleSet
from ..kernel.game.state cimport NOBODY
from ..kernel.game.view cimport SeatView, view_table
from ..notation.ledger cimport Ledger
from ..position.view cimport View, outcome_of, set_match_scores
from ..rules.compiled cimport CompiledRules
from ..rules.queries cimport compiled_rules, illegal

from ..errors import IllegalMoveError, PositionError
from ..notation.codes import (
    CODE_TEXTS, SPECIAL, codes_text, counted, hide_guesses, indexes_of, is_jack, kind_of, rank_of,
)
from ..notation.ledger import HAND, TABLE, UNSEEN
from ..notation.parser import read_move
from ..position.position import Position

cdef str GONE = "among the captured cards", BURIED = "under the stock", BOTTOM = "at the bottom of the stock"
cdef str LAST_SEEN = "among the cards last seen", KEPT = "among the cards kept"
cdef tuple MOVE_FIELDS = tuple([f"move {ply + 1}" for ply in range(PLIES)])


cdef object wrong_size(str message, int size):
    return PositionError(message).because("hand_size", count=size).in_field("hand")


@cython.final
cdef class Follower:
    """Tell it the opening, then each round's known hands and its moves. It takes codes, and gives masks.

    A refusal spoils it: follow the deal again without the line at fault. `hand_places` tells the seats' hands apart in
    messages, as in "in hand 2", and is needed where more than one is known.
    """

    cdef CompiledRules book
    cdef const RuleSet* rules
    cdef Ledger ledger
    cdef tuple hand_places
    # Keys into the ledger, which outlast a change of guessed suits.
    cdef slice opening_key, buried_key, bottom_key
    cdef dict hand_keys  # by the round's first ply and the seat
    cdef list move_keys  # None for a move that went unseen
    cdef list gap_keys
    # The moves that were replayed so far, with the suits of this revision of the ledger.
    cdef History history
    cdef Board board
    cdef int revision

    def __cinit__(self, rules, hand_places=None):
        self.book = compiled_rules(rules)
        self.rules, self.ledger = &self.book.compiled, Ledger(PositionError)
        self.hand_places = hand_places or (HAND,) * self.rules.players
        self.opening_key = self.buried_key = self.bottom_key = slice(0, 0)
        self.hand_keys, self.move_keys, self.gap_keys = {}, [], []

    def open(self, codes):
        """Notes the opening table."""
        if len(codes) != OPENING_CARDS:
            raise PositionError(f"table: a deal opens with {OPENING_CARDS} cards, not {len(codes)}")
        if self.rules.bury_jacks and (jacks := codes_text(filter(is_jack, codes))):
            raise PositionError(f"table: {jacks} must be buried; give the cards that replaced it, and it as buried")
        self.opening_key = self.ledger.note(codes, (UNSEEN,), TABLE, "table")

    def bury(self, codes):
        """Notes the jacks that went under the stock."""
        if codes and not self.rules.bury_jacks:
            raise PositionError("buried: these rules bury no jacks")
        if others := [code for code in codes if not is_jack(code)]:
            raise PositionError(f"buried: only jacks are buried, not {codes_text(others[:4])}")
        self.buried_key = self.ledger.note(codes, (UNSEEN,), BURIED, "buried")

    def show(self, codes):
        """Notes the bottom card, if one is given."""
        if codes and not self.rules.show_bottom:
            raise PositionError("bottom: these rules do not show the bottom card")
        if len(codes) > 1:
            raise PositionError(f"bottom: it is one card, not {len(codes)}")
        self.bottom_key = self.ledger.note(codes, (UNSEEN,), BOTTOM, "bottom")

    def receive(self, int ply, int seat, codes, str field="hand"):
        """Notes what a seat is dealt in the round that starts after `ply` moves."""
        cdef int size = self.rules.held[ply][seat]
        if len(codes) > size:
            raise wrong_size(f"{CODE_TEXTS[codes[size]]} is one too many, since this round deals {size} cards", size)
        if len(codes) < size:
            raise wrong_size(f"this round deals {size} cards, not {len(codes)}", size)
        self.release_jacks(ply)
        bottom = self.find_bottom(codes) if self.holds_bottom(ply, seat) else None
        for at, code in enumerate(codes):
            self.ledger.note((code,), (BOTTOM if at == bottom else UNSEEN,), self.hand_places[seat], field)
        self.hand_keys[ply, seat] = slice(len(self.ledger.steps) - size, len(self.ledger.steps))

    def read(self, move):
        """The codes of the next move. The suits that a Move has from this follower stay made up."""
        cdef Move plain = plain_move(move)
        if plain is None:
            codes = read_move(move, "move")
            return codes if max(codes) >= CARDS else [codes[0], *sorted(codes[1:])]
        cdef Mask taken = plain.taken_mask, guessed = self.ledger.guessed() if plain is move else 0
        cdef int card = plain.card_index
        if guessed:
            guessed &= self.ledger.mask_at(TABLE) | (self.hand(self.turn()) if self.knows_mover() else 0)
        codes = []
        while True:
            codes.append(CARDS + (card >> 2) if guessed & card_bit(card) else card)
            if not taken:
                return codes
            card = lowest_bit(taken)
            taken &= taken - 1

    def play(self, list codes):
        """Notes the next move, and returns it with its suits."""
        cdef int ply = len(self.move_keys)
        cdef Ledger ledger = self.ledger
        if ply == PLIES:
            raise IllegalMoveError("the deal is over")
        try:
            keys = ledger.note_move(codes, self.sources(codes[0]), GONE, MOVE_FIELDS[ply])
        except PositionError as error:
            raise error.recast(IllegalMoveError) from None
        cdef Move move = self.move_of(keys)
        cdef Mask table = (ledger.mask_at(TABLE) | move.taken_mask) & ~card_bit(move.card_index)
        cdef Fault fault = fault_on_table(self.rules, move.card_index, move.taken_mask, table)
        if fault != LEGAL:
            reason = str(illegal(self.rules, fault, move.card_index, move.taken_mask, table))
            raise IllegalMoveError(hide_guesses(reason, ledger.guessed())).because("illegal")
        self.move_keys[ply:] = [keys]  # never more than PLIES, even if two threads play at once
        self.release_jacks(ply + 1)
        return move

    def skip(self, int ply, int seat, table, hand):
        """Notes that the moves up to `ply` went unseen, and left this table and this hand of the one known seat.

        A card that is seen no more is gone, and one that is like it is taken for the same. From here on there is no
        `view` and no `outcome`.
        """
        cdef Ledger ledger = self.ledger
        cdef int known = len(self.move_keys)
        cdef bint has_begun = self.gap_keys or ledger.mask(self.opening_key) != 0
        if ply > PLIES or ply < known + has_begun:
            raise IllegalMoveError(
                f"by this hand and turn move {ply + 1} is next, and {counted(known, 'move')} are known already"
            ).because("none_missed")
        cdef int size = self.rules.held[ply][seat]
        if len(hand) != size:
            raise wrong_size(f"before move {ply + 1} it holds {counted(size)}, not {len(hand)}", size)
        place, round_key = self.hand_places[seat], (self.rules.round_start[ply], seat)
        self.move_all(TABLE, LAST_SEEN)
        held = ledger.note(hand, (place,), KEPT, "hand") if round_key in self.hand_keys else None
        self.move_all(place, LAST_SEEN)
        self.move_all(KEPT, place)
        if held is None:
            held = self.hand_keys[round_key] = ledger.note(hand, (UNSEEN,), place, "hand")
        start = len(ledger.steps)
        for code in sorted(table):
            alike = [card for card in indexes_of(ledger.mask_at(LAST_SEEN)) if kind_of(card) == kind_of(code)]
            is_same = code in alike or any([code >= CARDS or (ledger.guessed() >> card) & 1 for card in alike])
            ledger.note((code,), (LAST_SEEN,) if is_same else (UNSEEN, LAST_SEEN), TABLE, "table")
        self.gap_keys.append((slice(start, start + len(table)), held, self.move_all(LAST_SEEN, GONE)))
        shown = len(indexes_of(ledger.mask_at(TABLE) | ledger.mask_at(GONE)))
        if shown > ply + OPENING_CARDS or len(table) + 1 == ply + OPENING_CARDS:
            raise IllegalMoveError(
                f"{counted(ply, 'move')} cannot leave these {counted(len(table))} on the table, "
                "with those that are gone: check the table, the hand, the turn and the round"
            ).because("unreachable")
        self.move_keys[known:] = [None] * (ply - known)

    def view(self, int seat, match_scores):
        """The Position of the one seat whose hands are given."""
        cdef View position = View.__new__(Position)
        cdef SeatView* seen = &position.seen
        cdef Board board = self.replayed()
        board.hands[seat] = self.hand(seat)
        view_table(
            self.rules, &board, captured_cards(&board), self.ledger.mask_at(BURIED) if self.rules.bury_jacks else 0,
            self.ledger.mask_at(BOTTOM) if self.rules.show_bottom else 0, seat, seen,
        )
        seen.has_history, seen.opening, seen.history = True, self.ledger.mask(self.opening_key), self.history
        seen.guessed = self.ledger.guessed()
        set_match_scores(self.book, seen, match_scores)
        position.rules, position.assumed_ply = self.book, board.ply
        return position

    def outcome(self):
        """Where the moves have led; after the last, with the leftovers and most cards given out."""
        cdef Board board = self.replayed()
        board = settled(self.rules, &board)
        return outcome_of(self.rules, &board)

    def lacks_hand(self, int seat):
        """Whether a round is being played of which this seat's hand has not been given."""
        cdef int ply = len(self.move_keys)
        return ply < PLIES and (self.rules.round_start[ply], seat) not in self.hand_keys

    cpdef Mask hand(self, int seat) except? 0:
        """What a seat is known to hold now."""
        return self.ledger.mask_at(self.hand_places[seat])

    @property
    def ply(self):
        return len(self.move_keys)

    @property
    def table(self):
        return self.ledger.mask_at(TABLE)

    @property
    def start(self):
        """The opening table, the buried jacks and the bottom card."""
        return tuple([self.ledger.mask(key) for key in (self.opening_key, self.buried_key, self.bottom_key)])

    @property
    def received(self):
        """Each hand that was given, by the round's first ply and the seat."""
        return {place: self.ledger.mask(key) for place, key in self.hand_keys.items()}

    @property
    def moves(self):
        """Those that were seen."""
        return tuple([self.move_of(keys) for keys in self.move_keys if keys is not None])

    @property
    def gaps(self):
        """For each `skip`: the table, the hand, and the cards that went."""
        return [tuple([self.ledger.mask(key) for key in keys]) for keys in self.gap_keys]

    @property
    def guessed(self):
        return self.ledger.guessed()

    cdef int turn(self) noexcept:
        return self.rules.seat_at[len(self.move_keys)]

    cdef bint knows_mover(self) except -1:
        return (self.rules.round_start[len(self.move_keys)], self.turn()) in self.hand_keys

    cdef bint holds_bottom(self, int ply, int seat) noexcept:
        return self.rules.show_bottom and is_dealt_bottom(self.rules, ply, seat)

    cdef Move move_of(self, tuple keys):
        return new_move(lowest_bit(self.ledger.mask(keys[0])), self.ledger.mask(keys[1]))

    @cython.critical_section
    cdef Board replayed(self) except *:
        """Brings `history` and `board` up to date. `play` has checked each move, and new suits leave it legal."""
        cdef int at
        if self.gap_keys:
            raise PositionError("moves went unseen, so the deal cannot be replayed")
        if self.board.ply == 0 or self.revision != self.ledger.revision:
            memset(&self.board, 0, sizeof(Board))
            self.board.table, self.board.score.last_capture = self.ledger.mask(self.opening_key), NOBODY
            self.revision = self.ledger.revision
        while (at := self.board.ply) < len(self.move_keys):
            card, taken = <tuple>self.move_keys[at]
            self.history.card[at], self.history.taken[at] = lowest_bit(self.ledger.mask(card)), self.ledger.mask(taken)
            play_on_table(self.rules, &self.board, self.history.card[at], self.history.taken[at])
        return self.board

    cdef slice move_all(self, str source, str target):
        """Cards with made-up suits go as bare ranks, and so stay open to change."""
        guessed = self.ledger.guessed()
        codes = [kind_of(card) if (guessed >> card) & 1 else card for card in indexes_of(self.ledger.mask_at(source))]
        return self.ledger.note(sorted(codes), (source,), target, "table")

    cdef tuple sources(self, int code):
        """Where the mover's card may come from."""
        if self.knows_mover():
            return (self.hand_places[self.turn()],)
        if not self.holds_bottom(len(self.move_keys), self.turn()):
            return (UNSEEN,)
        # A card of its rank is taken to be the bottom card wherever it can be: claiming that the dealer still holds
        # that card could be false, and forgetting it cannot.
        cdef Mask bottom = self.ledger.mask_at(BOTTOM) & self.ledger.guessed()
        if bottom and rank_of(code) == lowest_bit(bottom) >> 2 and not (SPECIAL >> code) & 1:
            return (BOTTOM,)
        return BOTTOM, UNSEEN

    cdef object find_bottom(self, codes):
        """The place of the bottom card in the dealer's last hand, or None if none was shown."""
        cdef Mask bottom = self.ledger.mask_at(BOTTOM), guessed = self.ledger.guessed()
        if not bottom:
            return None
        card = lowest_bit(bottom)
        fitting = [
            (code != card, (SPECIAL >> code) & 1, at) for at, code in enumerate(codes)
            if code in (card, CARDS + rank_of(card)) or bottom & guessed and rank_of(code) == rank_of(card)
        ]
        if not fitting:
            name = hide_guesses(CODE_TEXTS[card], guessed)
            raise PositionError(f"the shown bottom card, {name}, must be among the dealer's last cards")
        return min(fitting)[-1]

    cdef int release_jacks(self, int ply) except -1:
        """Once buried jacks may be in a hand, they are unseen cards like any other."""
        if self.rules.bury_jacks and ply >= jacks_due(self.rules) and self.ledger.mask_at(BURIED):
            jacks = [CARDS + rank_of(jack) for jack in self.ledger.cards(self.buried_key)]
            self.ledger.note(jacks, (BURIED,), UNSEEN, "buried")
        return 0
