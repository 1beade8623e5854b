# Playing on in one world, with this seat choosing by the evaluator and each other one in its style. Nobody sees
# another's cards, so traps are laid and partners guessed at as in the real game.
from libc.stdint cimport int16_t, int64_t, uint64_t
from libc.string cimport memcpy

from ..base.budget cimport spend
from ..base.counts cimport size_of
from ..base.rng cimport Rng, scramble
from ..belief.beliefs cimport Clues, observe
from ..belief.worlds cimport deal_round
from ..eval.evaluator cimport Evaluator, choose, judge_move, value_for
from ..game.match cimport CERTAIN, UNDECIDED, instant_winner, win_chance
from ..game.ruleset cimport MAX_SEATS, PLIES, RuleSet, deal_is_due
from ..game.state cimport POINT, State, advance, final_lead, hidden_from
from ..movegen.best_captures cimport CROWDED_TABLE
from ..movegen.worker cimport CHOICE_BITS, CachedChoice, CachedEvidence, Choice, Play, Worker, hash_play
from ..opponent.styles cimport LAST_SOUND_TASTE, SOUND_TASTE, Style, StyledPlay, choose_in_style, draw_style
from .lookahead cimport Lookahead, Outcome
from .open_hands cimport value_with_open_hands


cdef inline void play_on(
    Worker* worker, Evaluator evaluator, State* state, Clues* clues, Play play, Rng* rng
) noexcept nogil:
    """Makes a move for all to see, and deals the next round if it is due."""
    observe(worker, evaluator.beliefs, clues, state, play)
    advance(worker.rules, state, play.kind, play.taken)
    if state.ply < PLIES and deal_is_due(worker.rules, state.ply):
        deal_round(worker.rules, state, clues, rng)


cdef inline void recall_and_play_on(
    Worker* worker, Evaluator evaluator, State* state, Clues* clues, Play play, Rng* rng, uint64_t path
) noexcept nogil:
    """`play_on`, where `path` stands for all that is public. What a move shows is the same in every world."""
    cdef CachedEvidence* entry = &worker.evidence[path >> (64 - CHOICE_BITS)]
    cdef int16_t* evidence = clues.evidence[worker.rules.seat_at[state.ply]]
    if entry.key == path:
        evaluator.beliefs = NULL
    play_on(worker, evaluator, state, clues, play, rng)
    if entry.key == path:
        memcpy(evidence, entry.evidence, sizeof(entry.evidence))
    elif not worker.budget.stop:
        entry.key = path
        memcpy(entry.evidence, evidence, sizeof(entry.evidence))


cdef inline Choice recall_or_choose(
    Worker* worker, Evaluator evaluator, const State* state, const Clues* clues, uint64_t path
) noexcept nogil:
    """For views that come up in many worlds. A recalled choice counts as the nodes that it first took."""
    cdef CachedChoice* entry = &worker.choices[path >> (64 - CHOICE_BITS)]
    cdef int64_t nodes = worker.budget.nodes
    if entry.key == path:
        spend(&worker.budget, entry.nodes)
    else:
        entry.choice = choose(worker, evaluator, state, clues, True)
        entry.nodes = worker.budget.nodes - nodes
        entry.key = 0 if worker.budget.stop else path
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
    cdef uint64_t whims = scramble(rng), path = scramble(worker.choice_salt + hidden_from(world, ahead.seat))
    cdef int seat, value = 0, windfall = 0, winner = UNDECIDED, open_from = ahead.open_from
    cdef double values = 0, chances = 0, share_left = 1
    cdef Outcome outcome
    cdef Choice choice
    cdef StyledPlay styled
    cdef Style styles[MAX_SEATS]
    path += world.score.last_capture
    for seat in range(rules.players):
        if seat != ahead.seat:
            styles[seat] = draw_style(&ahead.styles[seat], whims << (16 * seat))
            if rules.players > 2 and styles[seat].taste > LAST_SOUND_TASTE:
                open_from = PLIES
    while True:
        path = hash_play(path, play)
        recall_and_play_on(worker, ahead.evaluator, &state, &clues, play, &rng, path)
        if winner == UNDECIDED:
            winner = instant_winner(rules, ahead.match, &state.score)
        if state.ply == PLIES:
            value = POINT * final_lead(rules, &state, ahead.side)
            break
        if state.ply >= open_from and size_of(state.table) < CROWDED_TABLE:
            value = value_with_open_hands(worker, &state, ahead.side)
            break
        seat = rules.seat_at[state.ply]
        if seat != ahead.seat:
            styled = choose_in_style(worker, ahead.others, &state, &clues, styles[seat], scramble(whims + state.ply))
            play = styled.play
            # Where a sound player differs from the evaluator it is as often right as wrong, so that is no windfall.
            if styles[seat].taste <= SOUND_TASTE and not ahead.others.judge and rules.sides == 2:
                windfall += -styled.loss if rules.side_of[seat] == ahead.side else styled.loss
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
