# Many playouts across threads: of fresh deals, of one deal, or of worlds that fit a position. Playout i depends only on
# the seed and i.
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memset

from ..base.budget cimport watch_clock
from ..base.counts cimport CARDS, KIND_COUNTS, KIND_OF_CARD, Counts, spread_kinds
from ..base.platform cimport fetch_add
from ..base.rng cimport Rng, stream
from ..belief.beliefs cimport Clues
from ..belief.worlds cimport Knowledge, Sampler, deal_round, open_sampler, sample_world
from ..eval.evaluator cimport Evaluator
from ..game.dealing cimport OPENING_CARDS, shuffle_deck
from ..game.ruleset cimport HAND_CARDS, PLIES, RuleSet
from ..game.state cimport NOBODY, Score, State, settle
from ..movegen.worker cimport Play, Worker, new_play
from ..threads.thread_pool cimport Threads, run_together
from .greedy cimport greedy_play, play_greedily
from .learned cimport play_by_evaluator
from .playout cimport GREEDY, LANES, RANDOM, Playout, Policy, hand_in
from .uniform cimport Draw, make_room, play_randomly, random_play

cdef struct Series:
    Policy policy
    Evaluator evaluator  # for the learned one
    uint64_t seed
    int64_t first
    int64_t count
    int32_t* scores  # [count][sides]
    Play* trace  # takes the moves of a series of one
    int ply
    const Playout* start  # one deal to play on from,
    const Knowledge* knowledge  # or a position; with neither, fresh deals
    Sampler sampler
    int64_t claimed


cdef inline Play policy_play(Worker* worker, Policy policy, Counts hand, Counts table, Rng* rng) noexcept nogil:
    cdef uint8_t kinds[HAND_CARDS]
    if policy == GREEDY:
        return greedy_play(worker, hand, table)
    make_room(&worker.far_captures)
    cdef Draw draw = random_play(worker, kinds, spread_kinds(hand, kinds), table, rng)
    return new_play(draw.kind, draw.taken)


cdef inline void play_out(
    Worker* worker, const Series* series, Playout* lanes, int count, int32_t* scores
) noexcept nogil:
    """Plays up to LANES deals to their end, and writes their scores."""
    cdef int lane, side, sides = worker.rules.sides
    if series.policy == GREEDY:
        play_greedily(worker, lanes, count, series.ply, series.trace)
    elif series.policy == RANDOM:
        play_randomly(worker, lanes, count, series.ply, series.trace)
    else:
        for lane in range(count):
            play_by_evaluator(worker, series.evaluator, &lanes[lane], series.ply)
    for lane in range(count):
        settle(worker.rules, &lanes[lane].score, lanes[lane].table)
        for side in range(sides):
            scores[lane * sides + side] = lanes[lane].score.points[side]


cdef inline void start_fresh(const RuleSet* rules, Playout* playout) noexcept nogil:
    cdef uint8_t deck[CARDS]
    cdef int at
    shuffle_deck(rules, &playout.rng, deck)
    memset(&playout.score, 0, sizeof(Score))
    playout.score.last_capture, playout.table = NOBODY, 0
    for at in range(OPENING_CARDS):
        playout.table += KIND_COUNTS[KIND_OF_CARD[deck[at]]]
    for at in range(PLIES):
        playout.kinds[at] = KIND_OF_CARD[deck[OPENING_CARDS + at]]


cdef inline void start_sampled(
    const RuleSet* rules, const Series* series, int64_t index, Playout* playout
) noexcept nogil:
    cdef State world
    cdef Clues clues = series.knowledge.clues
    cdef int seat
    playout.rng = sample_world(&series.sampler, index, &world)
    playout.table, playout.score = world.table, world.score
    while world.ply < PLIES:
        for seat in range(rules.players):
            spread_kinds(world.hands[seat], hand_in(rules, playout, world.ply, seat))
        world.ply = rules.round_end[world.ply]
        if world.ply < PLIES:
            deal_round(rules, &world, &clues, &playout.rng)


cdef inline void work_on_series(Worker* worker, void* task) noexcept nogil:
    cdef Series* series = <Series*>task
    cdef Playout lanes[LANES]
    cdef int64_t first, index
    cdef int lane, count
    while True:
        first = fetch_add(&series.claimed, LANES)
        if first >= series.count:
            return
        count = min(series.count - first, LANES)
        for lane in range(count):
            index = series.first + first + lane
            if series.start:
                lanes[lane] = series.start[0]
            lanes[lane].rng = stream(series.seed, index)
            if series.knowledge:
                start_sampled(worker.rules, series, index, &lanes[lane])
            elif not series.start:
                start_fresh(worker.rules, &lanes[lane])
        play_out(worker, series, lanes, count, series.scores + first * worker.rules.sides)
        if watch_clock(&worker.budget):
            return


cdef inline void play_series(Threads* threads, Series* series) noexcept nogil:
    if series.knowledge:
        open_sampler(&series.sampler, threads.members[0].worker.rules, series.knowledge, NULL, series.seed)
    series.claimed = 0
    run_together(threads, work_on_series, series, (series.count + LANES - 1) // LANES)
