"""The Environment's actions and observations, for one position."""

cimport cython
from libc.stdint cimport uint8_t

from ..cards cimport Move, as_move, new_move
from ..kernel.base.counts cimport KIND_OF_CARD, Counts, card_bit, name_cards, to_counts
from ..kernel.env.observation cimport Observation, observation_size, write_mask, write_observation
from ..kernel.env.steps cimport ACTIONS, Draft, allows, drafted_card, open_draft, step_towards, take_step
from ..kernel.game.board cimport LEGAL, NOT_IN_HAND, Fault, fault_on_table
from ..kernel.game.ruleset cimport RuleSet
from ..kernel.game.state cimport Score
from ..kernel.game.view cimport UNKNOWN, likely_score
from ..position.view cimport View, as_mover, as_view
from ..rules.queries cimport illegal
from .arrays cimport address_of

import numpy

from ..checks import whole_number, wrong_type
from .encoding import illegal_action


@cython.final
cdef class MoveBuilder:
    """Builds one move in `position` out of actions, starting with `actions`. Only the seat to move has any."""

    cdef readonly View position
    cdef readonly tuple actions
    cdef const RuleSet* rules
    cdef int seat
    cdef Draft start
    cdef Draft draft

    def __cinit__(self, position, actions=()):
        cdef View view = as_view(position)
        cdef int turn = view.rules.compiled.seat_at[view.assumed_ply]
        self.position, self.rules, self.actions = view, &view.rules.compiled, ()
        self.seat = turn if view.seen.seat == UNKNOWN else view.seen.seat
        cdef Counts hand = to_counts(view.seen.hand) if self.seat == turn else 0
        self.draft = self.start = open_draft(self.rules, hand, to_counts(view.seen.table))
        if not isinstance(actions, (list, tuple)):
            raise wrong_type("actions", actions, "a list or a tuple")
        for action in actions:
            self.step(action)

    def observation(self):
        """The seat's view, and the capture that it is building."""
        cdef int ply = self.position.assumed_ply
        cdef Score score = likely_score(self.rules, &self.position.seen, ply)
        observation = numpy.zeros(observation_size(), numpy.int16)
        cdef Observation* out = <Observation*>address_of(observation)
        cdef Draft draft = self.current_draft()
        write_observation(self.rules, &self.position.seen, &score, self.seat, ply, &draft, out)
        return observation

    def mask(self):
        """Whether each action is legal now."""
        mask = numpy.zeros(ACTIONS, bool)
        write_mask(self.current_draft().allowed, <uint8_t*>address_of(mask))
        return mask

    def legal_actions(self):
        """The legal actions in rising order; none once the move is whole."""
        return allowed_actions(self.current_draft())

    @cython.critical_section
    def step(self, action):
        """Makes one action, and returns the Move once it is whole. An illegal action changes nothing."""
        cdef int chosen = whole_number("action", action, 0, ACTIONS - 1)
        if not allows(&self.draft, chosen):
            raise illegal_action(chosen, allowed_actions(self.draft))
        cdef bint whole = take_step(self.rules, &self.draft, chosen, to_counts(self.position.seen.table))
        self.actions += (chosen,)
        if whole:
            return new_move(
                drafted_card(&self.draft, self.position.seen.hand),
                name_cards(self.draft.taken, self.position.seen.table),
            )

    def actions_for(self, move):
        """All actions, from the first, that build a legal Move or its text, or a move that is equivalent."""
        cdef View view = as_mover(self.position)
        cdef Move named = as_move(move, view.seen.hand, view.seen.table, view.seen.guessed)
        cdef Draft draft = self.start
        cdef Fault fault = NOT_IN_HAND
        cdef int action
        if view.seen.hand & card_bit(named.card_index):
            fault = fault_on_table(self.rules, named.card_index, named.taken_mask, view.seen.table)
        if fault != LEGAL:
            raise illegal(self.rules, fault, named.card_index, named.taken_mask, view.seen.table)
        actions = []
        while draft.allowed:
            action = step_towards(&draft, KIND_OF_CARD[named.card_index], to_counts(named.taken_mask))
            take_step(self.rules, &draft, action, to_counts(view.seen.table))
            actions.append(action)
        return actions

    @cython.critical_section
    def __reduce__(self):
        return MoveBuilder, (self.position, self.actions)

    @cython.critical_section
    def __repr__(self):
        return f"MoveBuilder({self.position!r}, {self.actions})"

    @cython.critical_section
    cdef Draft current_draft(self) noexcept:
        return self.draft


cdef list allowed_actions(Draft draft):
    cdef int action
    return [action for action in range(ACTIONS) if allows(&draft, action)]
