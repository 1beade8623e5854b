"""Captures and legal moves by named cards, as lists and one at a time."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t
from libc.string cimport memset

from ..cards cimport card_and_mask, checked_mask, new_move
from ..kernel.base.budget cimport NO_DEADLINE, Budget, open_budget
from ..kernel.base.counts cimport KIND_OF_CARD, RANKS, Pile, card_bit, count_of, name_cards, one, pile_of
from ..kernel.base.platform cimport lowest_bit
from ..kernel.game.legality cimport can_capture, is_capture
from ..kernel.movegen.captures cimport TakeList, free_takes, list_takes, take_variants
from ..kernel.movegen.named cimport DISTINCT, NO_LAYS, NamedMoves, first_naming, free_named, list_named, next_naming
from ..runtime.signals cimport check_signals, raise_failure
from .compiled cimport RuleBook, rule_book

from ..checks import switch

cdef enum:
    MOST_TAKES_AT_ONCE = 4096


cdef list named_moves(const RuleSet* rules, Mask hand, Mask table, int options):
    cdef NamedMoves moves
    cdef Budget budget
    cdef int64_t interrupted = 0
    cdef int at
    memset(&moves, 0, sizeof(moves))
    open_budget(&budget, NO_DEADLINE, &interrupted, check_signals)
    try:
        if not list_named(&moves, rules, hand, table, options, &budget):
            raise_failure(budget.stop)
        return [new_move(moves.items[at].card, moves.items[at].taken) for at in range(moves.count)]
    finally:
        free_named(&moves)


cdef list few_takes(const RuleSet* rules, int rank, Pile table):
    """All takes, or None if they are many."""
    cdef TakeList takes
    cdef Budget budget
    cdef int64_t interrupted = 0
    cdef int at
    memset(&takes, 0, sizeof(takes))
    open_budget(&budget, NO_DEADLINE, &interrupted, NULL)
    try:
        if list_takes(&takes, rules, rank, table, MOST_TAKES_AT_ONCE, &budget):
            return [takes.items[at] for at in range(1, takes.count + 1)]
        raise_failure(budget.stop)
    finally:
        free_takes(&takes)


cdef Pile next_take(const RuleSet* rules, int rank, Pile take, Pile table) except? 0:
    """Counts on through the parts of the table until one is a capture; 0 after the last.

    This needs no memory, and on a table with very many captures about one part in fifty is one.
    """
    cdef Pile within_reach = table & rules.reach[rank]
    cdef int wheel
    while True:
        PyErr_CheckSignals()
        wheel = 0
        while wheel < RANKS and count_of(take, wheel) == count_of(within_reach, wheel):
            take &= ~(15 * one(wheel))
            wheel += 1
        if wheel == RANKS:
            return 0
        take += one(wheel)
        if is_capture(rules, rank, take, table):
            return take


def _iter_takes(RuleBook book, int rank, Pile table):
    cdef Pile take = 0
    takes = few_takes(&book.compiled, rank, table)
    if takes is not None:
        yield from takes
        return
    while take := next_take(&book.compiled, rank, take, table):
        yield take


def _iter_named(RuleBook book, Mask hand, Mask table, int options):
    cdef Pile variants[4]
    cdef Pile take, ranks = pile_of(table)
    cdef int card, at, kinds_seen = 0
    cdef Mask taken
    while hand:
        card = lowest_bit(hand)
        hand &= hand - 1
        if options & DISTINCT and kinds_seen >> KIND_OF_CARD[card] & 1:
            continue
        kinds_seen |= 1 << KIND_OF_CARD[card]
        if not (options & NO_LAYS or book.compiled.must_capture and can_capture(&book.compiled, card >> 2, ranks)):
            yield new_move(card, 0)
        for take in _iter_takes(book, card >> 2, ranks):
            if options & DISTINCT:
                for at in range(take_variants(take, ranks, variants)):
                    yield new_move(card, name_cards(variants[at], table))
                continue
            taken = first_naming(take, table)
            while taken:
                yield new_move(card, taken)
                taken = next_naming(taken, table)


cdef int folding(object distinct) except -1:
    return DISTINCT if distinct is not False and switch("distinct", distinct) else 0


def captures(card, table, rules="tablic", distinct=False):
    """Every capture that `card` can make on `table`, without the lay. `distinct` folds equivalent ones."""
    cdef RuleBook book = rule_book(rules)
    index, on_table = card_and_mask(card, table, "table")
    return named_moves(&book.compiled, card_bit(index), on_table, NO_LAYS | folding(distinct))


def iter_captures(card, table, rules="tablic", distinct=False):
    """The same captures one at a time, for tables with too many to list."""
    index, on_table = card_and_mask(card, table, "table")
    return _iter_named(rule_book(rules), card_bit(index), on_table, NO_LAYS | folding(distinct))


def list_moves(rules, hand, table, distinct):
    cdef RuleBook book = rule_book(rules)
    return named_moves(&book.compiled, checked_mask("hand", hand), checked_mask("table", table), folding(distinct))


def iter_moves(rules, hand, table, distinct):
    return _iter_named(rule_book(rules), checked_mask("hand", hand), checked_mask("table", table), folding(distinct))
