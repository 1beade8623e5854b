"""What the kernel says about one move or one score. A card is its index, and cards are a mask."""

from ..cards cimport checked_mask, new_move
from ..kernel.base.counts cimport ACE, CARDS, Counts, card_bit, to_counts
from ..kernel.base.platform cimport count_bits, lowest_bit
from ..kernel.game.board cimport DEAL_OVER, LEGAL, MUST_CAPTURE, NOT_IN_HAND, NOT_ON_TABLE, fault_on_table
from ..kernel.game.legality cimport Grouping, find_grouping, move_bonus
from ..kernel.game.match cimport UNDECIDED, winner_among
from ..kernel.game.ruleset cimport MAX_SIDES, PLIES, face_sum, points_of, takes_table

from ..checks import whole_number
from ..errors import IllegalMoveError, RulesError
from ..notation.codes import card_text, mask_text
from .rules import PRESETS, as_rules

cdef dict USED_PRESETS = {}


def hand_sizes(rules, ply):
    """How many cards each seat holds after `ply` moves, once a round that is due has been dealt."""
    cdef const RuleSet* compiled = &compiled_rules(rules).compiled
    cdef int at = whole_number("ply", ply, 0, PLIES)
    return tuple([compiled.held[at][seat] for seat in range(compiled.players)])


def card_points(rules, cards):
    """What these cards score in a pile."""
    return points_of(&compiled_rules(rules).compiled, to_counts(checked_mask("cards", cards)))


def clearing_bonus(rules, card, taken, table, int ply):
    """What a legal move after `ply` others scores for clearing the table."""
    cdef Counts part = to_counts(checked_mask("taken", taken)), ranks = to_counts(checked_mask("table", table))
    return move_bonus(&compiled_rules(rules).compiled, checked_card(card) >> 2, part, ranks, ply)


def check_move(rules, card, taken, table):
    """Raises IllegalMoveError, with the reason, unless the move is legal on this table."""
    cdef const RuleSet* compiled = &compiled_rules(rules).compiled
    cdef Fault fault = fault_on_table(
        compiled, checked_card(card), checked_mask("taken", taken), checked_mask("table", table)
    )
    if fault != LEGAL:
        raise illegal(compiled, fault, card, taken, table)


def capture_groups(rules, card, taken):
    """One way to cut a capture into groups: the cards of each, and the aces in it that count 11."""
    cdef const RuleSet* compiled = &compiled_rules(rules).compiled
    cdef Grouping grouping
    cdef Mask chosen, left = checked_mask("taken", taken), jacks = left & compiled.free_jacks, group = 0, high = 0
    cdef int at, total = 0
    check_move(rules, card, taken, taken)
    if not left or takes_table(compiled, card >> 2):
        return [(left, 0)] if left else []
    find_grouping(compiled, card >> 2, to_counts(left), &grouping)
    left ^= jacks
    groups = []
    for at in range(count_bits(left)):
        chosen = card_worth(compiled, left, grouping.order[at])
        left, group, total = left ^ chosen, group | chosen, total + grouping.order[at]
        high |= chosen & 15 if grouping.order[at] == 11 else 0
        if total == grouping.target:
            groups.append((group, high))
            group = high = total = 0
    return [*groups, (jacks, 0)] if jacks else groups


def winner_at(rules, totals):
    """The side that has won a match with these totals, or None."""
    cdef const RuleSet* compiled = &compiled_rules(rules).compiled
    cdef int[MAX_SIDES] by_side = [totals[0], totals[1], totals[2] if compiled.sides == 3 else 0]
    cdef int winner = winner_among(compiled, by_side)
    return None if winner == UNDECIDED else winner


cdef int checked_card(object card) except -1:
    return card if type(card) is int and 0 <= card < CARDS else whole_number("card", card, 0, CARDS - 1)


cdef Mask card_worth(const RuleSet* rules, Mask cards, int value) noexcept:
    """One of `cards` that is worth `value`. An ace stands in for 11 only when no other card can."""
    cdef Mask rest = cards
    while rest:
        if rules.value[lowest_bit(rest) >> 2] == value:
            return rest & -rest
        rest &= rest - 1
    return cards & -cards


cdef CompiledRules compiled_rules(object rules):
    if type(rules) is str and (preset := USED_PRESETS.get(rules)) is not None:
        return preset
    if type(rules) is str and rules in PRESETS:
        USED_PRESETS[rules] = as_rules(rules)
    cdef CompiledRules book = rules if isinstance(rules, CompiledRules) else as_rules(rules)
    if not book.compiled.players:
        raise RulesError("these rules were never set up: make them with Rules.preset")
    return book


cdef object illegal(const RuleSet* rules, Fault fault, int card, Mask taken, Mask table):
    cdef int rank = card >> 2
    name = card_text(card)
    if fault == DEAL_OVER:
        reason = "the deal is over"
    elif fault == NOT_IN_HAND:
        reason = f"{name} is not in the hand of the seat to move"
    elif fault == NOT_ON_TABLE:
        reason = f"{mask_text(taken & ~table)} {'are' if count_bits(taken & ~table) > 1 else 'is'} not on the table"
    elif fault == MUST_CAPTURE:
        reason = f"{name} can capture, and under these rules it must"
    elif takes_table(rules, rank):
        reason = "a jack takes the whole table or nothing"
    elif not face_sum(rules, to_counts(taken)):
        reason = "only a jack takes a jack on its own"
    else:
        shape = "groups that each add" if rules.multiple_groups else "one group that adds"
        reason = f"{mask_text(taken)} cannot be read as {shape} up to {'1 or 11' if rank == ACE else rules.value[rank]}"
        if taken & 15 and not rules.mixed_aces and count_bits((taken | card_bit(card)) & 15) > 1:
            reason += ", with the aces all 1 or all 11"
    return IllegalMoveError(f"cannot play {new_move(card, taken)}: {reason}")
