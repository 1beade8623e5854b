# What the cards that are left say of the solver's position, without a search. Each side can make sure of its bound by
# only laying.
from ..base.counts cimport ACE, Counts, count_of, size_of
from ..base.platform cimport count_bits, unlikely
from ..game.ruleset cimport BONUS_IS_SUM, MAX_VALUE, RuleSet, face_sum, points_of
from .open_deal cimport Bound, Holding, Majority, Past, Slots, Solver, Turn, first_side_cards, holding_at, holding_of

cdef enum:
    FIRST_SIDE_SLOTS = 0x03F03F

# As in a Holding, for all cards in hand and still to be dealt.
cdef struct Outlook:
    Counts cards
    Counts first_reach
    Counts second_reach


cdef inline Outlook __fastcall outlook_of(const RuleSet* rules, const Turn* turn, Past past) noexcept nogil:
    cdef const Holding* first = holding_of(turn.round, past, 0)
    cdef const Holding* second = holding_of(turn.round, past, 1)
    cdef Counts cards = first.cards + second.cards + turn.round.later_cards
    cdef Counts first_reach = first.reach | turn.round.later_reach[0]
    cdef Counts second_reach = second.reach | turn.round.later_reach[1]
    if rules.players == 4:
        first, second = holding_of(turn.round, past, 2), holding_of(turn.round, past, 3)
        return Outlook(cards + first.cards + second.cards, first_reach | first.reach, second_reach | second.reach)
    return Outlook(cards, first_reach, second_reach)


cdef inline int __fastcall most_bonus(
    const RuleSet* rules, const Turn* turn, Counts table, Past past, Outlook outlook, int side
) noexcept nogil:
    # A side never clears a table on which a card lies, or is now laid, that it cannot reach.
    cdef Counts blockers = table | (holding_at(turn, past).cards if turn.side != side else 0)
    cdef Counts reach = outlook.second_reach if side else outlook.first_reach
    if unlikely(rules.must_capture):
        blockers, reach = table, outlook.first_reach | outlook.second_reach
    if unlikely(rules.clearing_bonus == BONUS_IS_SUM):  # the dealer's side may also use the card that is kept back
        table += outlook.cards
        return (face_sum(rules, table) + 10 * count_of(table, ACE) + side * MAX_VALUE) * (not blockers & ~reach)

    # An empty table is cleared at once only by a card that matches one of the other side's. Any other clearing, but
    # that of the table as it lies, needs a move before it.
    cdef int clearings = turn.scoring_moves[side]
    cdef Slots matched = holding_of(turn.round, past, 1 - side).same_rank
    if rules.players == 4:
        matched |= holding_of(turn.round, past, 3 - side).same_rank
    matched &= past & (~FIRST_SIDE_SLOTS if side else FIRST_SIDE_SLOTS)
    if turn.spaced_clearings:
        clearings = min(clearings, (clearings + (table != 0) + count_bits(matched)) >> 1)
    return rules.clearing_bonus * clearings * (not blockers & ~reach)


cdef inline bint __fastcall foresees(
    const Solver* solver, const Turn* turn, Counts table, Past past, Outlook outlook, int beta, Bound* bound
) noexcept nogil:
    """Whether the outlook gives a `bound` that settles the position. The bonuses matter only where the rest would."""
    cdef const RuleSet* rules = solver.rules
    cdef int take, cards = first_side_cards(past), goal = 1 - beta if turn.side else beta
    cdef Majority majority = solver.majority[cards]
    if majority.value >= goal:
        take = majority.value - most_bonus(rules, turn, table, past, outlook, 1)
        bound[0] = Bound(-take if turn.side else take, majority.slack_down)
        return take >= goal

    # Without the leftovers, side 0 gets only what its cards can reach.
    cdef Counts most = table + outlook.cards
    most = most & outlook.first_reach if rules.leftovers_to_dealer else most
    majority = solver.majority[cards + size_of(most)]
    take = majority.value + 2 * points_of(rules, most)
    if take < goal:
        take += most_bonus(rules, turn, table, past, outlook, 0)
    bound[0] = Bound(-take if turn.side else take, majority.slack_up)
    return take < goal
