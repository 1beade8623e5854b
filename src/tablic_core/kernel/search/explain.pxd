# What an analysis works out only when asked: the beliefs, the line of play that it expects, and how play goes on.
from libc.stdint cimport uint16_t, uint64_t
from libc.string cimport memset

from ..base.counts cimport RANKS, count_of
from ..base.rng cimport Rng, scramble
from ..belief.beliefs cimport Clues
from ..belief.worlds cimport NEVER, Sampler, deal_round, open_sampler, sample_world
from ..eval.evaluator cimport choose
from ..game.ruleset cimport MAX_SEATS, PLIES, deal_is_due
from ..game.state cimport Score, State
from ..movegen.worker cimport Play, Worker, same_play
from ..opponent.styles cimport Style, Styles, choose_in_style, draw_style, likeliest_taste, tabulate_styles
from .open_hands cimport is_open_endgame, solve_endgame
from .query cimport Query
from .rollout cimport play_on

cdef enum:
    LINE_WORLDS = 128
    LINE_CARDS = 8


cdef inline void holding_chances(
    Worker* worker, const Query* query, int worlds, double* chances, uint16_t* next_ranks
) noexcept nogil:
    """For each seat and rank, the share of the search's worlds in which the seat holds that rank.

    And for each world, a bit for each rank that the next seat holds at its turn, which may be in the next round.
    """
    cdef Sampler sampler
    cdef State world
    cdef Clues clues
    cdef Rng rng
    cdef int index, seat, rank
    memset(chances, 0, MAX_SEATS * RANKS * sizeof(double))
    open_sampler(&sampler, worker.rules, &query.knowledge, query.evaluator.beliefs, 0)
    for index in range(worlds):
        rng = sample_world(&sampler, index, &world)
        for seat in range(worker.rules.players):
            for rank in range(RANKS):
                chances[seat * RANKS + rank] += (count_of(world.hands[seat], rank) != 0) / <double>worlds
        world.ply, clues, next_ranks[index] = world.ply + 1, query.knowledge.clues, 0
        if world.ply < PLIES and deal_is_due(worker.rules, world.ply):
            deal_round(worker.rules, &world, &clues, &rng)
        for rank in range(RANKS):
            next_ranks[index] |= (count_of(world.hands[worker.rules.seat_at[world.ply]], rank) != 0) << rank
    for seat in range(worker.rules.players):
        for rank in range(RANKS):
            # What is possible, but too rare to have come up, must not read as ruled out.
            if sampler.open_places[seat] and count_of(sampler.pool, rank) and sampler.odds[seat][rank] != NEVER:
                chances[seat * RANKS + rank] = max(chances[seat * RANKS + rank], 0.5 / worlds)


cdef inline int likeliest_line(Worker* worker, const Query* query, Play* line) noexcept nogil:
    """Extends line[0] with the commonest move in the worlds that agree so far, while several do. Returns its length."""
    cdef Sampler sampler
    cdef State worlds[LINE_WORLDS]
    cdef Play chosen[LINE_WORLDS]
    cdef Clues clues = query.knowledge.clues, updated
    cdef Rng rng = 0
    cdef Style style
    cdef int at, seat, other, votes, most, length = 1, count = LINE_WORLDS, ply = query.knowledge.state.ply
    open_sampler(&sampler, worker.rules, &query.knowledge, query.evaluator.beliefs, 0)
    for at in range(count):
        sample_world(&sampler, at, &worlds[at])
    while length < min(LINE_CARDS, worker.rules.round_end[ply] - ply) and count >= 4:
        for at in range(count):
            updated = clues
            play_on(worker, query.evaluator, &worlds[at], &updated, line[length - 1], &rng)
            seat = worker.rules.seat_at[worlds[at].ply]
            if seat == query.knowledge.seat:
                chosen[at] = choose(worker, query.evaluator, &worlds[at], &updated, False).play
            else:
                style = Style(likeliest_taste(&query.styles[seat]), 0, NULL)
                chosen[at] = choose_in_style(worker, query.others, &worlds[at], &updated, style, at).play
        if worker.budget.stop:
            break
        clues, most = updated, 0
        for at in range(count):
            votes = 0
            for other in range(count):
                votes += same_play(chosen[other], chosen[at])
            if votes > most:
                most, line[length] = votes, chosen[at]
        other = 0
        for at in range(count):
            if same_play(chosen[at], line[length]):
                worlds[other] = worlds[at]
                other += 1
        count = other
        length += 1
    return length


cdef inline void play_worlds(
    Worker* worker, const Query* query, Play first, int worlds, int end, bint solves, Score* scores, Play* lines
) noexcept nogil:
    """Plays on in the search's worlds as its rollouts do, up to ply `end`. Writes each one's old score and moves."""
    cdef Sampler sampler
    cdef Styles running[MAX_SEATS]
    cdef State world
    cdef Clues clues
    cdef Rng rng
    cdef uint64_t whims
    cdef Style style
    cdef int index, seat, own = query.knowledge.seat
    open_sampler(&sampler, worker.rules, &query.knowledge, query.evaluator.beliefs, query.seed)
    for seat in range(worker.rules.players):
        tabulate_styles(&query.styles[seat], &running[seat])
    for index in range(worlds):
        rng = sample_world(&sampler, index, &world)
        whims, clues, scores[index], lines[0] = scramble(rng), query.knowledge.clues, world.score, first
        while world.ply + 1 < end:
            play_on(worker, query.evaluator, &world, &clues, lines[0], &rng)
            seat, lines = worker.rules.seat_at[world.ply], lines + 1
            if solves and is_open_endgame(worker.rules, &world):
                lines[0] = solve_endgame(worker, &world).play
            elif seat == own:
                lines[0] = choose(worker, query.evaluator, &world, &clues, False).play
            else:
                style = draw_style(&running[seat], whims << (16 * seat))
                lines[0] = choose_in_style(
                    worker, query.others, &world, &clues, style, scramble(whims + world.ply)
                ).play
            if worker.budget.stop:
                return
        lines += 1
