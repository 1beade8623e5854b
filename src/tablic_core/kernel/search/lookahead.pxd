# What the three searches have in common: whose value they want, how far they look, and how they judge.
from ..eval.evaluator cimport Evaluator
from ..game.match cimport MatchState
from ..game.ruleset cimport PLIES, RuleSet

cdef struct Lookahead:
    Evaluator evaluator
    const MatchState* match
    int seat
    int side
    int horizon  # the ply at which the search stops
    bint for_match  # minimax to the deal's end only: values are chances of winning the match

cdef struct Outcome:
    int value  # the side's final lead, in POINTs
    int chance  # of winning the match, if its score is known


cdef inline int horizon_for(const RuleSet* rules, int ply, int depth, bint after_own_move) noexcept nogil:
    """`depth` cards on, but within the round. The network judges only positions after the seat's own move."""
    cdef int horizon = min(ply + depth, rules.round_end[ply])
    if after_own_move and horizon < PLIES:
        horizon -= (horizon - ply - 1) % rules.players
    return horizon
