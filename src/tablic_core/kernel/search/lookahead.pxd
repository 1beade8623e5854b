# What the three searches have in common: whose value they want, how far they look, and how they judge.
from ..eval.evaluator cimport Evaluator
from ..game.match cimport MatchState
from ..game.ruleset cimport PLIES, RuleSet
from ..opponent.styles cimport Styles
from .query cimport Query

cdef struct Lookahead:
    Evaluator evaluator
    Evaluator others
    const MatchState* match
    const Styles* styles  # for each seat, from `tabulate_styles`
    int seat
    int side
    int horizon  # the ply at which the search stops
    int open_from  # rollouts only: the ply from which a world is solved with open hands
    double onward_share  # rollouts only: lambda
    bint for_match  # minimax to the deal's end only: values are chances of winning the match

cdef struct Outcome:
    int value  # the side's final lead, in POINTs
    int chance  # of winning the match, if its score is known


cdef inline Lookahead lookahead_for(const RuleSet* rules, const Query* query, const Styles* styles) noexcept nogil:
    cdef int seat = query.knowledge.seat
    cdef int side = rules.side_of[seat]
    return Lookahead(query.evaluator, query.others, &query.match, styles, seat, side, 0, PLIES, 1, False)


cdef inline int horizon_for(const RuleSet* rules, int ply, int depth) noexcept nogil:
    """`depth` cards on, but within the round."""
    return min(ply + depth, rules.round_end[ply])


cdef inline int after_own_move(const RuleSet* rules, int ply, int horizon) noexcept nogil:
    """The horizon, drawn back to where the network judges best: just after a move of the searching seat."""
    return horizon - (horizon - ply - 1) % rules.players if horizon < PLIES else horizon
