# Counts the sequences of legal moves in a deal, to check the rules and to time them.
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memset

from ..base.budget cimport Budget, spend
from ..base.counts cimport RANK_BITS, Counts, Mask, to_counts
from ..base.rng cimport GOLDEN
from ..game.board cimport Board, make_move
from ..game.course cimport Course
from ..game.ruleset cimport PLIES, RuleSet
from .named cimport COUNT_ONLY, NamedMoves, free_named, list_named

cdef enum:
    LEAF_BITS = 10

# How many moves a hand has on a table, which only their ranks decide. A count meets most such pairs several times.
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


cdef inline int64_t count_lines(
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


cdef inline int64_t count_sequences(
    const RuleSet* rules, const Course* course, int depth, Budget* budget
) noexcept nogil:
    cdef NamedMoves moves[PLIES]
    cdef Leaf leaves[1 << LEAF_BITS]
    cdef int at
    if depth == 0 or course.board.ply + depth > PLIES:
        return depth == 0
    memset(moves, 0, sizeof(moves))
    memset(leaves, 0, sizeof(leaves))
    cdef int64_t lines = count_lines(rules, &course.board, course.deck, depth, moves, leaves, budget)
    for at in range(depth):
        free_named(&moves[at])
    return lines
