# What the three searches have in common: whose value they want, how far they look, and how they judge.
from ..eval.evaluator cimport Evaluator, looks_ahead
from ..game.match cimport MatchState
from ..game.ruleset cimport PLIES, RuleSet
from ..opponent.styles cimport Styles
from .answer cimport EXPECTIMAX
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
    return Lookahead(
        evaluator=query.evaluator, others=query.others, match=&query.match, styles=styles, seat=seat, side=side,
        horizon=0, open_from=PLIES, onward_share=1, for_match=False,
    )


cdef inline int after_own_move(const RuleSet* rules, int ply, int horizon) noexcept nogil:
    """The horizon, drawn back to just after a move of the searching seat."""
    return horizon - (horizon - ply - 1) % rules.players if horizon < PLIES else horizon


cdef inline int horizon_for(const RuleSet* rules, const Query* query, int depth) noexcept nogil:
    """`depth` cards on, but within the round.

    An evaluator that looks ahead judges the searching seat's next move from there. Another seat's would be judged
    without this one's hand. Each other seat multiplies expectimax's work, so past the first turn it adds none.
    """
    cdef int ply = query.knowledge.state.ply, end = rules.round_end[ply]
    if not looks_ahead(query.evaluator):
        return min(ply + depth, end)
    depth += 1 if query.method == EXPECTIMAX and depth > rules.players else rules.players - 1
    return after_own_move(rules, ply, min(ply + depth, end))
