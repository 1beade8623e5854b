# The exact solver at its root, in final leads. It closes in on a value with null-window probes, which is MTD(f).
from ..base.budget cimport interrupt, spend
from ..base.counts cimport Counts
from ..base.tuning cimport NARROW_LAYS
from ..game.ruleset cimport HAND_CARDS, PLIES, RuleSet, in_last_round, points_of
from ..game.state cimport State, card_lead, final_lead, lead_of
from ..movegen.worker cimport Play, Worker
from .open_deal cimport UNBOUNDED, Bound, Past, Round, Solver, Step, index_deal, lead_before_take, past_of, play_openly
from .ordering cimport LATE_CARDS, set_eagerness
from .outlook cimport Outlook, foresees, outlook_of
from .probe cimport last_card, try_step
from .transpositions cimport LAST_CARDS, open_tables

cdef enum:
    QUICK_TABLE = 9  # so few cards have at most 511 captures, which the cache can hold


cdef inline bint open_solver(
    Solver* solver, Worker* worker, const State* state, const Counts* dealt, int most_hash_bits
) noexcept nogil:
    """Prepares for `state` and all that can follow it. A last round needs nothing `dealt`."""
    cdef int ply
    cdef bint brief = worker.rules.players == 2 and state.ply >= PLIES - LATE_CARDS
    index_deal(solver, worker, state, dealt)
    solver.report = NULL
    for ply in range(state.ply, PLIES):
        solver.turns[ply].quick_table = QUICK_TABLE if brief or ply >= PLIES - LAST_CARDS else -1
        solver.turns[ply].most_lays, solver.expects_cutoff[ply] = HAND_CARDS, True
    set_eagerness(<Round*>solver.turns[PLIES - 1].round)
    return open_tables(solver, state, most_hash_bits)


cdef inline void narrow_solver(Solver* solver, const State* state) noexcept nogil:
    """After the reply only the likeliest lays are tried, which mostly gives the same move in half the time."""
    cdef int ply
    for ply in range(state.ply + 2, PLIES):
        solver.turns[ply].most_lays = NARROW_LAYS


cdef inline void report_bounds(Solver* solver, int lower, int upper, int moves_left) noexcept nogil:
    if solver.report and not solver.worker.budget.stop:
        if solver.report(solver.report_context, lower, upper, moves_left, solver.worker.budget.nodes):
            interrupt(&solver.worker.budget)


cdef inline int bound_after(Solver* solver, const State* state, Play play, int goal) noexcept nogil:
    """The mover's final lead after `play`: a lower bound if it is `goal` or more, and an upper bound otherwise."""
    cdef const RuleSet* rules = solver.rules
    cdef State after = state[0]
    cdef int side = rules.side_of[rules.seat_at[state.ply]]  # the last card of three players comes here too
    play_openly(solver, &after, play)
    if spend(&solver.worker.budget, 1) or after.ply == PLIES:
        return final_lead(rules, &after, side)
    cdef Step step = Step(after.table, past_of(solver, &after), lead_before_take(solver, &after, side))
    solver.expects_cutoff[after.ply] = True
    if after.ply == PLIES - 1:
        return step.gain - last_card(solver, step.table, step.past, step.gain + 1 - goal).value
    return try_step(solver, &solver.turns[state.ply], step, goal).value


cdef inline int value_after(Solver* solver, const State* state, Play play, int guess, int upper) noexcept nogil:
    """The mover's exact final lead after `play`, which is known to be at most `upper`."""
    cdef int goal, lower = -UNBOUNDED
    while lower < upper and not solver.worker.budget.stop:
        goal = min(max(guess, lower + 1), upper)
        guess = bound_after(solver, state, play, goal)
        if guess >= goal:
            lower = guess
        else:
            upper = guess
    return lower


cdef inline int first_guess(const Solver* solver, const State* state) noexcept nogil:
    """Roughly the mover's final lead: the nearer it is, the fewer probes follow."""
    cdef const RuleSet* rules = solver.rules
    cdef int hand, side = state.ply & 1, leftovers = rules.leftovers_to_dealer * (6 * side - 3)
    cdef int hands = points_of(rules, state.hands[side] + state.hands[side + 2])
    hands -= points_of(rules, state.hands[1 - side] + state.hands[3 - side])
    for hand in range((rules.round_end[state.ply] + HAND_CARDS - 1) // HAND_CARDS, PLIES // HAND_CARDS):
        hands += points_of(rules, solver.dealt[hand]) * (1 if (hand & 1) == side else -1)
    cdef int cards = min(max(card_lead(rules, &state.score, side) + leftovers, -8), 8)
    return (
        lead_of(rules, &state.score, side) + hands + points_of(rules, state.table) // 2 + leftovers * 2 // 3
        + cards * rules.most_cards // 8
    )


cdef inline void report_progress(Solver* solver, const State* state, int lower, int upper) noexcept nogil:
    """The outlook stands in for a bound that no probe has given yet."""
    if not solver.report:
        return
    cdef Past past = past_of(solver, state)
    cdef Outlook outlook = outlook_of(solver.rules, &solver.turns[state.ply], past)
    cdef int lead = lead_before_take(solver, state, state.ply & 1)
    cdef Bound least, most
    foresees(solver, &solver.turns[state.ply], state.table, past, outlook, -UNBOUNDED, &least)
    foresees(solver, &solver.turns[state.ply], state.table, past, outlook, UNBOUNDED, &most)
    report_bounds(solver, max(lower, lead + least.value), min(upper, lead + most.value), 0)


cdef inline int solve_from(Solver* solver, const State* state, int first, int count) noexcept nogil:
    """The mover's exact final lead, over the moves on the stack from `first` on.

    Brings a best move to the front, and sets each move's bound.
    """
    cdef Worker* worker = solver.worker
    cdef int at = first, goal, bound = 0, lower = -UNBOUNDED, upper = UNBOUNDED
    cdef int guess = first_guess(solver, state)
    cdef bint strides = not in_last_round(worker.rules, state.ply)  # two points at a time, since the guess is poorer
    cdef Play proven
    for at in range(first, first + count):
        worker.plays[at].bound = UNBOUNDED
    report_progress(solver, state, lower, upper)
    while lower < upper and not worker.budget.stop:
        if strides and (lower == -UNBOUNDED) != (upper == UNBOUNDED):
            guess += 2 if upper == UNBOUNDED else -1
        goal = min(max(guess, lower + 1), upper)
        guess = -UNBOUNDED
        for at in range(first, first + count):
            bound = worker.plays[at].bound
            if bound >= goal:
                bound = bound_after(solver, state, worker.plays[at], goal)
            guess = max(guess, bound)
            if bound >= goal or worker.budget.stop:
                break
            worker.plays[at].bound = bound
        if guess >= goal:
            lower = guess
            proven = worker.plays[at]
            worker.plays[at] = worker.plays[first]
            worker.plays[first] = proven
        else:
            upper = guess
        report_progress(solver, state, lower, upper)
    return lower
