# A deal among made-up players, each unlike any before, from which the reader learns to read styles by their habits.
from ..base.counts cimport RANKS
from ..base.rng cimport Rng, below, next_word, uniform
from ..belief.worlds cimport deal_round
from ..game.ruleset cimport MAX_SEATS, PLIES, RuleSet
from ..movegen.worker cimport Play, Worker
from ..opponent.styles cimport SLIP_RATE, SOUND_TASTE, TASTES, Style, choose_in_style
from ..search.open_hands cimport is_open_endgame
from .selfplay cimport SelfPlay, end_round, show_move, start_deal, wobble


cdef inline Style make_up_style(Rng* rng, float* quirks) noexcept nogil:
    """Half are sound. The rest have any taste, and most of them lay by a rule of their own."""
    cdef int rank, slips = below(rng, 8), rule = below(rng, 3), centre = below(rng, RANKS)
    cdef double strength = 10 * wobble(rng)
    if below(rng, 2):
        return Style(below(rng, SOUND_TASTE + 1), SLIP_RATE[slips == 0], NULL)
    for rank in range(RANKS):
        quirks[rank] = strength * (
            (max(rank - centre, centre - rank) - 4) / 2.0 if rule == 0 else 2 * uniform(rng) - 1 if rule == 1 else 0
        )
    return Style(SOUND_TASTE + 1 + below(rng, TASTES - SOUND_TASTE - 1), SLIP_RATE[(slips < 3) + (slips < 1)], quirks)


cdef inline void play_among_strangers(Worker* worker, SelfPlay* run) noexcept nogil:
    cdef const RuleSet* rules = worker.rules
    cdef Style styles[MAX_SEATS]
    cdef float quirks[MAX_SEATS][RANKS]
    cdef int seat, ply
    cdef Play play
    for seat in range(rules.players):
        styles[seat] = make_up_style(&run.rng, quirks[seat])
    start_deal(rules, &run.state, &run.clues, &run.rng)
    while True:
        run.opening = run.state.table
        for ply in range(run.state.ply, rules.round_end[run.state.ply]):
            play = choose_in_style(
                worker, run.evaluator, &run.state, &run.clues, styles[rules.seat_at[ply]], next_word(&run.rng)
            ).play
            show_move(worker, run, play, True)
        if run.state.ply == PLIES or is_open_endgame(rules, &run.state):
            return
        end_round(worker, run)
        deal_round(rules, &run.state, &run.clues, &run.rng)
