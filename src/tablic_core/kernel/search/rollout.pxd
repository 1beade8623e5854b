# Playing on in one world, with this seat choosing by the evaluator and each other one in its style. Nobody sees
# another's cards, so traps are laid and partners guessed at as in the real game.
from libc.stdint cimport int64_t, uint64_t

from ..base.budget cimport spend
from ..base.counts cimport size_of
from ..base.rng cimport Rng, scramble
from ..belief.beliefs cimport Clues, observe
from ..belief.worlds cimport deal_round
from ..eval.evaluator cimport Evaluator, choose, judge_move, value_for
from ..game.match cimport CERTAIN, UNDECIDED, instant_winner, win_chance
from ..game.ruleset cimport MAX_SEATS, PLIES, RuleSet, deal_is_due, in_last_round
from ..game.state cimport POINT, State, advance, final_lead, hidden_from
from ..movegen.best_captures cimport CROWDED_TABLE
from ..movegen.moves cimport CANDIDATES, list_plays
from ..movegen.worker cimport CHOICE_BITS, SMALL_HASH_BITS, CachedChoice, Choice, Play, Worker, hash_play, new_play
from ..opponent.styles cimport SOUND_TASTE, Style, StyledPlay, choose_in_style, draw_style
from .lookahead cimport Lookahead, Outcome
from .last_round cimport Solver
from .solver cimport open_solver, solve_from


cdef inline void play_on(
    Worker* worker, Evaluator evaluator, State* state, Clues* clues, Play play, Rng* rng
) noexcept nogil:
    """Makes a move for all to see, and deals the next round if it is due."""
    observe(worker, evaluator.beliefs, clues, state, play)
    advance(worker.rules, state, play.kind, play.taken)
    if state.ply < PLIES and deal_is_due(worker.rules, state.ply):
        deal_round(worker.rules, state, clues, rng)


cdef inline bint is_open_endgame(const RuleSet* rules, const State* state) noexcept nogil:
    """With two players, the last round's unseen cards are the other hand."""
    return rules.players == 2 and in_last_round(rules, state.ply) and size_of(state.table) < CROWDED_TABLE


cdef inline Choice solve_endgame(Worker* worker, const State* state) noexcept nogil:
    cdef Solver solver
    cdef int value, first = worker.play_count
    cdef Choice best = Choice(new_play(0, 0), 0)
    cdef int count = list_plays(worker, state.hands[worker.rules.seat_at[state.ply]], state.table, CANDIDATES, True)
    if count and open_solver(&solver, worker, state, SMALL_HASH_BITS):
        value = solve_from(&solver, state, first, count)
        best = Choice(worker.plays[first], POINT * value)
    worker.play_count = first
    return best


cdef inline Choice recall_or_choose(
    Worker* worker, Evaluator evaluator, const State* state, const Clues* clues, uint64_t path
) noexcept nogil:
    """For views that come up in many worlds. A recalled choice costs the nodes that it first did."""
    cdef int seat = worker.rules.seat_at[state.ply]
    cdef uint64_t key = scramble(scramble(path + state.hands[seat]) + hidden_from(state, seat))
    cdef CachedChoice* entry = &worker.choices[key >> (64 - CHOICE_BITS)]
    cdef int64_t nodes = worker.budget.nodes
    if entry.key == key:
        spend(&worker.budget, entry.nodes)
    else:
        entry.choice = choose(worker, evaluator, state, clues, True)
        entry.nodes = worker.budget.nodes - nodes
        entry.key = 0 if worker.budget.stop else key
    return entry.choice


cdef inline Outcome outcome_at(
    const RuleSet* rules, const Lookahead* ahead, const State* state, int value
) noexcept nogil:
    return Outcome(value, win_chance(rules, ahead.match, state, ahead.side, value) if ahead.match.known else 0)


cdef inline Outcome roll_out(
    Worker* worker, const Lookahead* ahead, const State* world, const Clues* root_clues, Play play, Rng rng
) noexcept nogil:
    """A lambda-return: each of the seat's own moves on the way lends its value a share, which takes out some luck."""
    cdef const RuleSet* rules = worker.rules
    cdef State after, state = world[0]
    cdef Clues clues = root_clues[0]
    cdef uint64_t whims = scramble(rng), path = worker.choice_salt + world.score.last_capture
    cdef int seat, value = 0, windfall = 0, winner = UNDECIDED
    cdef double values = 0, chances = 0, share_left = 1
    cdef Outcome outcome
    cdef Choice choice
    cdef StyledPlay styled
    cdef Style styles[MAX_SEATS]
    for seat in range(rules.players):
        if seat != ahead.seat:
            styles[seat] = draw_style(&ahead.styles[seat], whims << (16 * seat))
    while True:
        path = hash_play(path, play)
        play_on(worker, ahead.evaluator, &state, &clues, play, &rng)
        if winner == UNDECIDED:
            winner = instant_winner(rules, ahead.match, &state.score)
        if state.ply == PLIES:
            value = POINT * final_lead(rules, &state, ahead.side)
            break
        if is_open_endgame(rules, &state):
            value = value_for(rules, &state, ahead.side, solve_endgame(worker, &state).value)
            break
        seat = rules.seat_at[state.ply]
        if seat != ahead.seat:
            styled = choose_in_style(worker, ahead.others, &state, &clues, styles[seat], scramble(whims + state.ply))
            play = styled.play
            # Where a sound player differs from the evaluator it is as often right as wrong, so that is no windfall.
            if styles[seat].taste <= SOUND_TASTE and not ahead.others.judge:
                windfall += -styled.loss if rules.side_of[seat] == ahead.side else styled.loss // (rules.sides - 1)
        else:
            if state.ply < rules.round_end[world.ply]:
                choice = recall_or_choose(worker, ahead.evaluator, &state, &clues, path)
            else:
                choice = choose(worker, ahead.evaluator, &state, &clues, True)
            play, value = choice.play, choice.value
        if worker.budget.stop:
            return Outcome(0, 0)
        if state.ply + 1 == ahead.horizon < PLIES:
            if seat != ahead.seat:
                value = value_for(rules, &state, ahead.side, judge_move(worker, ahead.evaluator, &state, &clues, play))
            advance(rules, &state, play.kind, play.taken)
            break
        if seat == ahead.seat and ahead.onward_share < 1:
            after = state
            advance(rules, &after, play.kind, play.taken)
            outcome = outcome_at(rules, ahead, &after, value - windfall)
            values += share_left * (1 - ahead.onward_share) * outcome.value
            chances += share_left * (1 - ahead.onward_share) * outcome.chance
            share_left *= ahead.onward_share
    outcome = outcome_at(rules, ahead, &state, value - windfall)
    outcome = Outcome(<int>(values + share_left * outcome.value), <int>(chances + share_left * outcome.chance))
    return outcome if winner == UNDECIDED else Outcome(outcome.value, CERTAIN * (winner == ahead.side))
