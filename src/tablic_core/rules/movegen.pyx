"""Captures and legal moves by named cards, as lists and one at a time."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t
from libc.string cimport memset

from ..cards cimport card_and_mask, checked_mask, new_move
from ..kernel.base.budget cimport NO_DEADLINE, Budget, failure_of, open_budget
from ..kernel.base.counts cimport KIND_OF_CARD, RANKS, Counts, card_bit, count_of, name_cards, one, to_counts
from ..kernel.base.platform cimport highest_bit, lowest_bit
from ..kernel.game.legality cimport can_capture, is_capture
from ..kernel.movegen.captures cimport CaptureList, capture_variants, free_captures, list_captures
from ..kernel.movegen.named cimport (
    DISTINCT, NO_LAYS, SUBSETS, NamedMove, NamedMoves, count_namings, free_named, list_named, partly_taken,
    write_namings,
)
from ..runtime.failures cimport check
from ..runtime.signals cimport check_signals
from .compiled cimport CompiledRules
from .queries cimport compiled_rules

from ..checks import switch
from ..runtime.locking import shareable

cdef enum:
    MOST_TAKES_AT_ONCE = 4096
    MOST_NAMINGS_AT_ONCE = 36


cdef list named_moves(const RuleSet* rules, Mask hand, Mask table, int options):
    cdef NamedMoves moves
    cdef Budget budget
    cdef int64_t interrupted = 0
    cdef int at
    memset(&moves, 0, sizeof(moves))
    open_budget(&budget, NO_DEADLINE, &interrupted, check_signals)
    try:
        if not list_named(&moves, rules, hand, table, options, &budget):
            check(failure_of(budget.stop))
        return [new_move(moves.items[at].card, moves.items[at].taken) for at in range(moves.count)]
    finally:
        free_named(&moves)


cdef list few_takes(const RuleSet* rules, int rank, Counts table):
    """All captures, or None if they are many."""
    cdef CaptureList captures
    cdef Budget budget
    cdef int64_t interrupted = 0
    cdef int at
    memset(&captures, 0, sizeof(captures))
    open_budget(&budget, NO_DEADLINE, &interrupted, NULL)
    try:
        if list_captures(&captures, rules, rank, table, MOST_TAKES_AT_ONCE, &budget):
            return [captures.items[at] for at in range(1, captures.count + 1)]
        check(failure_of(budget.stop))
    finally:
        free_captures(&captures)


cdef Counts next_take(const RuleSet* rules, int rank, Counts taken, Counts table) except? 0:
    """Counts on through the parts of the table until one is a capture; 0 after the last.

    This needs no memory, and on a table with very many captures about one part in fifty is one.
    """
    cdef Counts within_reach = table & rules.reach[rank]
    cdef int wheel
    while True:
        PyErr_CheckSignals()
        wheel = 0
        while wheel < RANKS and count_of(taken, wheel) == count_of(within_reach, wheel):
            taken &= ~(15 * one(wheel))
            wheel += 1
        if wheel == RANKS:
            return 0
        taken += one(wheel)
        if is_capture(rules, rank, taken, table):
            return taken


def _iter_by_rank(CompiledRules book, int rank, Counts table):
    cdef Counts taken = 0
    captures = few_takes(&book.compiled, rank, table)
    if captures is not None:
        yield from captures
        return
    while taken := next_take(&book.compiled, rank, taken, table):
        yield taken


def _iter_namings(int card, Counts taken, Mask table, Mask chosen):
    """Where the choices of suits are many, those of the highest rank are `chosen` one at a time."""
    cdef NamedMove named[MOST_NAMINGS_AT_ONCE]
    cdef Counts ranks = to_counts(table)
    cdef Mask subsets
    cdef int at, shift
    if count_namings(taken, ranks) <= MOST_NAMINGS_AT_ONCE:
        for at in range(write_namings(named, card, taken, ranks, table)):
            yield new_move(card, named[at].taken | chosen)
        return
    shift = highest_bit(partly_taken(taken, ranks))
    subsets = SUBSETS[(table >> shift) & 15][(taken >> shift) & 3]
    while subsets:
        yield from _iter_namings(card, taken & ~(<Counts>15 << shift), table, chosen | ((subsets & 15) << shift))
        subsets >>= 4


def _iter_named(CompiledRules book, Mask hand, Mask table, int options):
    cdef Counts variants[4]
    cdef Counts capture, ranks = to_counts(table)
    cdef int card, at, kinds_seen = 0
    while hand:
        card = lowest_bit(hand)
        hand &= hand - 1
        if options & DISTINCT and (kinds_seen >> KIND_OF_CARD[card]) & 1:
            continue
        kinds_seen |= 1 << KIND_OF_CARD[card]
        if not (options & NO_LAYS or book.compiled.must_capture and can_capture(&book.compiled, card >> 2, ranks)):
            yield new_move(card, 0)
        for capture in _iter_by_rank(book, card >> 2, ranks):
            if options & DISTINCT:
                for at in range(capture_variants(capture, ranks, variants)):
                    yield new_move(card, name_cards(variants[at], table))
                continue
            yield from _iter_namings(card, capture, table, 0)


cdef int folding(object distinct) except -1:
    return DISTINCT if distinct is not False and switch("distinct", distinct) else 0


def captures(card, table, rules="tablic", distinct=False):
    """Every capture that `card` can make on `table`, without the lay. `distinct` folds equivalent ones."""
    cdef CompiledRules book = compiled_rules(rules)
    index, on_table = card_and_mask(card, table, "table")
    return named_moves(&book.compiled, card_bit(index), on_table, NO_LAYS | folding(distinct))


def iter_captures(card, table, rules="tablic", distinct=False):
    """The same captures one at a time, for tables with too many to list."""
    index, on_table = card_and_mask(card, table, "table")
    return shareable(_iter_named(compiled_rules(rules), card_bit(index), on_table, NO_LAYS | folding(distinct)))


def list_moves(rules, hand, table, distinct):
    cdef CompiledRules book = compiled_rules(rules)
    return named_moves(&book.compiled, checked_mask("hand", hand), checked_mask("table", table), folding(distinct))


def iter_moves(rules, hand, table, distinct):
    cdef CompiledRules book = compiled_rules(rules)
    return shareable(_iter_named(book, checked_mask("hand", hand), checked_mask("table", table), folding(distinct)))
