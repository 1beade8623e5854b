# Self-play: deals in which every seat plays by the evaluator, with some slips, turned into lessons for the network and
# corrections for the beliefs.
#
# A lesson is a run of 16-bit words: the number of inputs, the head, the target in LESSON_UNITs and the number of
# partial inputs; then the inputs, the partial ones last, and then their shares.
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy, memset

from ..base.budget cimport watch_clock
from ..base.counts cimport CARDS, KIND_COUNTS, KIND_OF_CARD, KIND_RANK, RANKS, WHOLE_DECK, count_of, size_of, to_counts
from ..base.rng cimport Rng, below, next_word, shuffle, stream, uniform
from ..belief.beliefs cimport BELIEF_TERMS, Clues, MoveTerms, find_terms, observe
from ..belief.worlds cimport Knowledge, Sampler, deal_round, open_sampler, sample_world, spread_stock
from ..eval.evaluator cimport WORST, Evaluator, Viewpoint, choose, evaluate, move_inputs, open_viewpoint
from ..eval.network cimport Inputs
from ..game.dealing cimport OPENING_CARDS, shuffle_deck
from ..game.ruleset cimport MAX_SEATS, MAX_SIDES, PLIES, RuleSet, deal_is_due, dealer_side
from ..game.state cimport NOBODY, POINT, State, advance, hidden_from, lead_of, settle
from ..movegen.moves cimport CANDIDATES, list_plays
from ..movegen.worker cimport Choice, Play, Worker
from ..search.open_hands cimport is_open_endgame, solve_endgame
from ..search.rollout cimport play_on

cdef enum:
    LESSON_HEADER = 4
    MAX_LESSON = 128
    LESSON_UNIT = 64  # parts of a point
    # One deal in so many ...
    FINISHED_EVERY = 16  # plays a last round that has been solved
    STUDIED_EVERY = 16  # corrects the beliefs
    SLIP_EVERY = 50  # moves: one is made at random, as by a person who overlooks a capture

cdef struct SelfPlay:
    Evaluator evaluator
    uint64_t seed
    int deals
    uint16_t* lessons  # room for PLIES of MAX_LESSON a deal
    int64_t words
    int32_t surprise[BELIEF_TERMS]  # ranks that were held, less ranks that were believed held
    int32_t uses[BELIEF_TERMS]
    double finished  # and over those deals, the sums of:
    double total
    double edge
    double edge_squared

cdef struct Step:
    uint16_t* lesson
    int lead  # after the move
    int chosen  # the evaluator's value for the move
    int best  # and for the best one
    Play play
    MoveTerms terms


cdef inline void make_step(
    Worker* worker, SelfPlay* run, const State* state, const Clues* clues, Rng* rng, Step* step
) noexcept nogil:
    """Chooses a move, with noise that grows with the stakes, and writes its lesson except for the target."""
    cdef const RuleSet* rules = worker.rules
    cdef Viewpoint view
    cdef State after = state[0]
    cdef double noisy, top = WORST, noise = 0.05 * POINT * run.evaluator.network.unit
    cdef Inputs inputs
    cdef int at, value, seat = rules.seat_at[state.ply]
    if below(rng, SLIP_EVERY) == 0:
        noise *= 25
    open_viewpoint(rules, run.evaluator, state, clues, &view)
    step.best = WORST
    for at in range(list_plays(worker, view.hand, state.table, CANDIDATES, True)):
        value = evaluate(worker, run.evaluator, &view, state, worker.plays[at])
        noisy = value + noise * 3.0 * (uniform(rng) - uniform(rng))
        step.best = max(step.best, value)
        if noisy > top:
            top, step.chosen, step.play = noisy, value, worker.plays[at]
    worker.play_count = 0

    advance(rules, &after, step.play.kind, step.play.taken)
    step.lead = POINT * lead_of(rules, &after.score, rules.side_of[seat])
    step.lesson = run.lessons + run.words
    move_inputs(worker, &view, &after, KIND_RANK[step.play.kind], &inputs)
    view.shared.whole[KIND_RANK[step.play.kind]] = inputs.whole[0]
    step.lesson[0] = view.shared.whole_count + inputs.whole_count - 1 + inputs.partial_count
    step.lesson[1], step.lesson[3] = size_of(after.hands[seat]), inputs.partial_count
    run.words += LESSON_HEADER
    write_words(run, view.shared.whole, view.shared.whole_count)
    write_words(run, &inputs.whole[1], inputs.whole_count - 1)
    write_words(run, inputs.partial, inputs.partial_count)
    write_words(run, inputs.share, inputs.partial_count)


cdef inline void write_words(SelfPlay* run, const uint16_t* words, int count) noexcept nogil:
    memcpy(run.lessons + run.words, words, count * sizeof(uint16_t))
    run.words += count


cdef inline void set_targets(const RuleSet* rules, Step* steps, int end, const int* endings) noexcept nogil:
    """TD(1/2), backward along each seat's moves in the round before ply `end`. Its own slips are added back.

    `endings` has each side's value at `end`.
    """
    cdef int ply, seat, outcome, start = rules.round_start[end - 1]
    cdef Step* step
    for seat in range(rules.players):
        ply, outcome = end - rules.players + seat, endings[rules.side_of[seat]]
        while ply >= start:
            step = &steps[ply]
            step.lesson[2] = <uint16_t><int16_t>min(max((outcome - step.lead) // (POINT // LESSON_UNIT), -32000), 32000)
            outcome = step.best + (outcome - step.chosen) // 2
            ply -= rules.players


cdef inline void search_next_round(
    Worker* worker, Evaluator evaluator, const State* undealt, const Clues* known, Rng* rng, int* values
) noexcept nogil:
    """Each side's value before a round is dealt, by looking into it or solving it.

    The stock is cut into hands, and each seat gets each of them in turn. Every card is then held equally often, which
    takes out most of the luck of the deal.
    """
    cdef const RuleSet* rules = worker.rules
    cdef uint8_t kinds[CARDS]
    cdef Clues clues, dealt = known[0]
    cdef int at, seat, turn, cards = rules.held[undealt.ply][0], count = spread_stock(rules, undealt, &dealt, kinds)
    cdef int hands = count // cards
    cdef State state
    cdef Choice choice
    shuffle(rng, kinds, count)
    memset(values, 0, MAX_SIDES * sizeof(int))
    for turn in range(hands):
        state, clues = undealt[0], dealt
        for seat in range(rules.players):
            for at in range(cards):
                state.hands[seat] += KIND_COUNTS[kinds[(turn + seat) % hands * cards + at]]
            state.stock -= state.hands[seat]
        if is_open_endgame(rules, &state):
            values[0] += solve_endgame(worker, &state).value // hands
            continue
        for seat in range(1 if rules.sides == 2 else rules.sides):
            choice = choose(worker, evaluator, &state, &clues, True)
            values[seat] += choice.value // hands
            play_on(worker, evaluator, &state, &clues, choice.play, rng)
    if rules.sides == 2:
        values[1] = -values[0]


cdef inline void study_beliefs(
    Worker* worker, SelfPlay* run, const State* state, const Clues* clues, const Step* steps, Rng* rng
) noexcept nogil:
    """Holds the last mover's real hand against one drawn from the beliefs: the gradient of their log-likelihood."""
    cdef const RuleSet* rules = worker.rules
    cdef int viewer = rules.seat_at[state.ply], seat = rules.seat_at[state.ply - 1], rank, ply, term, miss
    cdef Knowledge knowledge
    cdef Sampler sampler
    cdef State world
    memset(&knowledge, 0, sizeof(Knowledge))
    knowledge.state, knowledge.clues, knowledge.seat = state[0], clues[0], viewer
    knowledge.knows_last_capture = True
    knowledge.state.stock = hidden_from(state, viewer)
    for term in range(MAX_SEATS):
        knowledge.state.hands[term] *= term == viewer
    open_sampler(&sampler, rules, &knowledge, run.evaluator.beliefs, next_word(rng))
    sample_world(&sampler, 0, &world)
    for rank in range(RANKS):
        miss = (count_of(state.hands[seat], rank) != 0) - (count_of(world.hands[seat], rank) != 0)
        ply = state.ply - 1
        while count_of(knowledge.state.stock, rank) and ply >= rules.round_start[state.ply]:
            for term in range(3):
                run.surprise[steps[ply].terms.index[rank][term]] += miss
                run.uses[steps[ply].terms.index[rank][term]] += 1
            ply = -1 if KIND_RANK[steps[ply].play.kind] == rank else ply - rules.players


cdef inline void start_deal(const RuleSet* rules, State* state, Clues* clues, Rng* rng) noexcept nogil:
    cdef uint8_t deck[CARDS]
    cdef Clues first_round
    memset(state, 0, sizeof(State))
    memset(clues, 0, sizeof(Clues))
    clues.known_stock = to_counts(shuffle_deck(rules, rng, deck))
    for at in range(OPENING_CARDS):
        state.table += KIND_COUNTS[KIND_OF_CARD[deck[at]]]
    state.stock, state.score.last_capture = WHOLE_DECK - state.table - clues.known_stock, NOBODY
    memset(&first_round, 0, sizeof(Clues))
    deal_round(rules, state, &first_round, rng)
    state.stock += clues.known_stock


cdef inline void play_deal(Worker* worker, SelfPlay* run, int index) noexcept nogil:
    cdef const RuleSet* rules = worker.rules
    cdef Rng rng = stream(run.seed, index)
    cdef Step steps[PLIES]
    cdef State state
    cdef Clues clues
    cdef int side, ply, edge
    cdef int endings[MAX_SIDES]
    cdef bint study = index % STUDIED_EVERY == 1
    start_deal(rules, &state, &clues, &rng)
    for ply in range(PLIES):
        make_step(worker, run, &state, &clues, &rng, &steps[ply])
        if study:
            find_terms(worker, &state, steps[ply].play, &steps[ply].terms)
        observe(worker, run.evaluator.beliefs, &clues, &state, steps[ply].play)
        advance(rules, &state, steps[ply].play.kind, steps[ply].play.taken)
        if study and state.hands[rules.seat_at[ply]]:
            study_beliefs(worker, run, &state, &clues, steps, &rng)
        if state.ply == PLIES or not deal_is_due(rules, state.ply):
            continue
        search_next_round(worker, run.evaluator, &state, &clues, &rng, endings)
        set_targets(rules, steps, state.ply, endings)
        if is_open_endgame(rules, &state) and index % FINISHED_EVERY:
            return
        deal_round(rules, &state, &clues, &rng)

    settle(rules, &state.score, state.table)
    edge = state.score.points[dealer_side(rules)] - state.score.points[0]
    run.finished += 1
    run.edge += edge
    run.edge_squared += edge * edge
    for side in range(rules.sides):
        run.total += state.score.points[side]
        endings[side] = POINT * lead_of(rules, &state.score, side)
    set_targets(rules, steps, PLIES, endings)


cdef inline void self_play(Worker* worker, SelfPlay* run) noexcept nogil:
    cdef int index
    for index in range(run.deals):
        if watch_clock(&worker.budget):
            return
        play_deal(worker, run, index)
