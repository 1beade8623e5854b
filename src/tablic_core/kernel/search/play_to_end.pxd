# A yardstick for the searches: moves valued by the final score alone, with no horizon, no styles and no opinion of the
# evaluator's mixed in.
from libc.stdint cimport int32_t, int64_t

from ..base.counts cimport size_of
from ..base.rng cimport Rng
from ..belief.beliefs cimport Clues
from ..belief.worlds cimport Sampler, sample_world
from ..eval.evaluator cimport Evaluator, choose
from ..game.ruleset cimport PLIES, RuleSet
from ..game.state cimport POINT, State, final_lead
from ..movegen.best_captures cimport CROWDED_TABLE
from ..movegen.worker cimport Play, Worker
from .open_hands cimport value_with_open_hands
from .rollout cimport play_on

cdef enum:
    OPEN_CARDS_EACH = 2  # with three or four players; two know each other's whole last hand


cdef inline int lead_after(
    Worker* worker, Evaluator evaluator, const State* world, Clues clues, Play play, Rng rng
) noexcept nogil:
    """Each seat plays by the evaluator from its own view, until the hands are as good as open and are solved."""
    cdef const RuleSet* rules = worker.rules
    cdef State state = world[0]
    cdef int side = rules.side_of[rules.seat_at[state.ply]]
    cdef int open_from = rules.round_start[PLIES - 1] if rules.players == 2 else PLIES - OPEN_CARDS_EACH * rules.players
    while not worker.budget.stop:
        play_on(worker, evaluator, &state, &clues, play, &rng)
        if state.ply == PLIES:
            return final_lead(rules, &state, side)
        if state.ply >= open_from and size_of(state.table) < CROWDED_TABLE:
            return value_with_open_hands(worker, &state, side) // POINT
        play = choose(worker, evaluator, &state, &clues, False).play
    return 0


cdef inline void play_to_end(
    Worker* worker, Evaluator evaluator, const Sampler* sampler, Play play, int64_t first, int worlds, int32_t* leads
) noexcept nogil:
    """The mover's final lead in each of a run of worlds. A world deals the same cards after every move."""
    cdef State world
    cdef Rng rng
    cdef int at
    for at in range(worlds):
        rng = sample_world(sampler, first + at, &world)
        leads[at] = lead_after(worker, evaluator, &world, sampler.knowledge.clues, play, rng)
