"""Many deals stepped at once, for reinforcement learning."""

cimport cython
from libc.stdint cimport int8_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport calloc, free

from ..game.deal cimport Deal, fresh_deal
from ..kernel.base.counts cimport CARDS, Mask, name_cards, to_counts
from ..kernel.base.rng cimport Rng, stream
from ..kernel.env.observation cimport Observation, observation_size, write_mask, write_observation
from ..kernel.env.steps cimport ACTIONS, MAX_STEPS_PER_DEAL, Draft, allows, drafted_card, open_draft, take_step
from ..kernel.game.board cimport Board, make_move, open_board, settled
from ..kernel.game.dealing cimport shuffle_deck
from ..kernel.game.ruleset cimport PLIES, RuleSet
from ..kernel.game.state cimport lead_of
from ..kernel.game.view cimport SeatView, view_board
from ..rules.compiled cimport CompiledRules
from ..rules.queries cimport compiled_rules
from .arrays cimport Column, address_of, cells, column_of

import numpy

from .results import Step
from ..checks import seed_or_fresh, whole_number
from .columns import Columns
from .encoding import illegal_action
from ..errors import EngineBusyError, FormatError

cdef enum:
    MAX_DEALS = 1 << 18  # a step cannot be interrupted, so it has to be short
    PICKLE_FORMAT = 1

# One deal in play. Its number and its actions are enough to build it again.
cdef struct Slot:
    Board board
    Draft draft
    Mask buried
    uint64_t number
    int step_count
    uint8_t deck[CARDS]
    uint8_t actions[MAX_STEPS_PER_DEAL]

cdef struct Outputs:
    Observation* observations
    uint8_t* masks
    int8_t* seats
    float* rewards
    uint8_t* done


cdef inline Mask mover_hand(const RuleSet* rules, const Board* board) noexcept nogil:
    return board.hands[rules.seat_at[board.ply]]


cdef inline Draft next_draft(const RuleSet* rules, const Board* board) noexcept nogil:
    return open_draft(rules, to_counts(mover_hand(rules, board)), to_counts(board.table))


cdef void start_deal(const RuleSet* rules, Slot* slot, uint64_t seed, uint64_t number) noexcept nogil:
    cdef Rng rng = stream(seed, number)
    slot.number, slot.step_count, slot.buried = number, 0, shuffle_deck(rules, &rng, slot.deck)
    open_board(rules, &slot.board, slot.deck)
    slot.draft = next_draft(rules, &slot.board)


cdef bint act(const RuleSet* rules, Slot* slot, int action) noexcept nogil:
    """Makes an allowed step. True if it ends a move."""
    cdef Board* board = &slot.board
    slot.actions[slot.step_count] = action
    slot.step_count += 1
    if not take_step(rules, &slot.draft, action, to_counts(board.table)):
        return False
    cdef int card = drafted_card(&slot.draft, mover_hand(rules, board))
    make_move(rules, board, slot.deck, card, name_cards(slot.draft.taken, board.table))
    slot.draft = next_draft(rules, board)
    return True


cdef void show(const RuleSet* rules, const Slot* slot, const Outputs* out, int64_t row) noexcept nogil:
    cdef int seat = rules.seat_at[slot.board.ply]
    cdef SeatView seen
    view_board(rules, &slot.board, slot.deck, slot.buried, seat, &seen)
    write_observation(rules, &seen, &slot.board.score, seat, slot.board.ply, &slot.draft, &out.observations[row])
    write_mask(slot.draft.allowed, &out.masks[row * ACTIONS])
    out.seats[row] = seat


cdef void pay_out(const RuleSet* rules, const Slot* slot, const Outputs* out, int64_t row) noexcept nogil:
    cdef Board final = settled(rules, &slot.board)
    cdef int seat
    for seat in range(rules.players):
        out.rewards[row * rules.players + seat] = lead_of(rules, &final.score, rules.side_of[seat])
    out.done[row] = True


@cython.final
cdef class Environment:
    """`n` deals that each take one action in every call of `step`. A deal that ends is replaced at once.

    The same seed and actions give the same results. One thread may use it at a time.
    """

    cdef readonly CompiledRules rules
    cdef readonly uint64_t seed
    cdef readonly int64_t steps
    cdef readonly int64_t moves
    cdef Slot* slots
    cdef int64_t count
    cdef bint busy

    def __cinit__(self, n, rules="tablic", seed=None):
        self.rules, self.count = compiled_rules(rules), whole_number("n", n, 1, MAX_DEALS)
        self.slots = <Slot*>calloc(self.count, sizeof(Slot))
        if not self.slots:
            raise MemoryError
        self.start_over(seed_or_fresh(seed))

    def __dealloc__(self):
        free(self.slots)

    def observe(self):
        """What each deal shows now, with no rewards."""
        cdef Outputs out
        cdef int64_t row
        step = self.new_step(&out)
        self.claim()
        for row in range(self.count):
            show(&self.rules.compiled, &self.slots[row], &out, row)
        self.vacate()
        return step

    def reset(self, seed=None):
        """Replaces every deal that has begun. With a seed, starts again as a new Environment with that seed."""
        cdef int64_t row
        cdef Outputs out
        cdef uint64_t checked = 0 if seed is None else seed_or_fresh(seed)
        step = self.new_step(&out)
        self.claim()
        if seed is not None:
            self.start_over(checked)
        for row in range(self.count):
            if self.slots[row].step_count:
                self.deal_next(&self.slots[row])
            show(&self.rules.compiled, &self.slots[row], &out, row)
        self.vacate()
        return step

    def step(self, actions):
        """Makes one action in each deal. If any is illegal, none is made."""
        cdef const RuleSet* rules = &self.rules.compiled
        cdef Outputs out
        cdef Slot* slot
        cdef Draft draft
        cdef int64_t row, moves = 0
        columns = Columns(self.count)
        columns.numbers("actions", actions, 0, ACTIONS - 1, required=True)
        cdef Column chosen = column_of(columns, "actions")
        step = self.new_step(&out)
        self.claim()
        for row in range(self.count):
            if not allows(&self.slots[row].draft, cells(chosen, row)[0]):
                draft = self.slots[row].draft
                self.vacate()
                legal = [action for action in range(ACTIONS) if allows(&draft, action)]
                raise illegal_action(cells(chosen, row)[0], legal, f"row {row}: ")
        with nogil:
            for row in range(self.count):
                slot = &self.slots[row]
                moves += act(rules, slot, cells(chosen, row)[0])
                if slot.board.ply == PLIES:
                    pay_out(rules, slot, &out, row)
                    self.deal_next(slot)
                show(rules, slot, &out, row)
        self.steps, self.moves = self.steps + self.count, self.moves + moves
        self.vacate()
        return step

    def deal(self, row):
        """A copy of one deal, hidden cards and all, after its last whole move."""
        cdef const RuleSet* rules = &self.rules.compiled
        cdef int at, index = whole_number("row", row, 0, self.count - 1)
        self.claim()
        cdef Slot slot = self.slots[index]
        cdef uint64_t seed = self.seed
        self.vacate()
        cdef Deal deal = fresh_deal(self.rules, seed, slot.number)
        cdef Board* board = &deal.course.board
        cdef Draft draft = next_draft(rules, board)
        for at in range(slot.step_count):
            if take_step(rules, &draft, slot.actions[at], to_counts(board.table)):
                deal.play_named(drafted_card(&draft, mover_hand(rules, board)), name_cards(draft.taken, board.table))
                draft = next_draft(rules, board)
        return deal

    def __len__(self):
        return self.count

    def __reduce__(self):
        cdef int64_t row
        cdef bytes memory
        self.claim()
        try:
            memory = (<char*>self.slots)[:self.count * sizeof(Slot)]
            head = <int>PICKLE_FORMAT, self.rules, self.seed, self.steps, self.moves
        finally:
            self.vacate()
        cdef const Slot* slots = <const Slot*><const char*>memory
        deals = [(slots[row].number, slots[row].actions[:slots[row].step_count]) for row in range(self.count)]
        return _unpickle, (*head, deals)

    def __repr__(self):
        return f"<Environment: {self.count:,} deals of {self.rules}, after {self.steps:,} steps>"

    @cython.critical_section
    cdef int claim(self) except -1:
        """The slots are the caller's until `vacate`."""
        if self.busy:
            raise EngineBusyError("this Environment is already at work: give each thread one of its own")
        self.busy = True
        return 0

    @cython.critical_section
    cdef void vacate(self) noexcept:
        self.busy = False

    cdef void start_over(self, uint64_t seed) noexcept:
        cdef int64_t row
        self.seed, self.steps, self.moves = seed, 0, 0
        for row in range(self.count):
            start_deal(&self.rules.compiled, &self.slots[row], seed, row)

    cdef void deal_next(self, Slot* slot) noexcept nogil:
        start_deal(&self.rules.compiled, slot, self.seed, slot.number + self.count)

    cdef object new_step(self, Outputs* out):
        step = Step(
            numpy.zeros((self.count, observation_size()), numpy.int16),
            numpy.zeros((self.count, ACTIONS), bool),
            numpy.empty(self.count, numpy.int8),
            numpy.zeros((self.count, self.rules.compiled.players), numpy.float32),
            numpy.zeros(self.count, bool),
        )
        out.observations, out.masks = <Observation*>address_of(step.observations), <uint8_t*>address_of(step.masks)
        out.seats, out.rewards = <int8_t*>address_of(step.seats), <float*>address_of(step.rewards)
        out.done = <uint8_t*>address_of(step.done)
        return step


def _unpickle(*state):
    """Stored pickles name this function, so it must keep its name and module."""
    cdef Environment environment
    cdef Slot* slot
    cdef int64_t row
    try:
        version, rules, seed, steps, moves, deals = state
        if version != <int>PICKLE_FORMAT:
            raise ValueError(f"this release reads format version {<int>PICKLE_FORMAT} only")
        environment = Environment(len(deals), rules, <uint64_t>seed)
        environment.steps, environment.moves = steps, moves
        for row in range(environment.count):
            slot = &environment.slots[row]
            number, actions = deals[row]
            start_deal(&environment.rules.compiled, slot, environment.seed, number)
            for action in actions:
                if not allows(&slot.draft, action):
                    raise ValueError(f"row {row} has an illegal action")
                act(&environment.rules.compiled, slot, action)
            if slot.board.ply == PLIES:
                raise ValueError(f"row {row} has a finished deal")
    except (ValueError, TypeError, LookupError, OverflowError) as error:
        raise FormatError(f"this pickled Environment is damaged: {error}") from None
    return environment
