# Self-play: deals in which every seat plays by the evaluator, with some slips, turned into lessons for the network and
# corrections for the beliefs.
#
# A lesson is a run of 16-bit words: the number of inputs, the head, the target in LESSON_UNITs and the number of
# partial inputs; then the inputs, the partial ones last, and then their shares.
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy, memset

from ..base.budget cimport watch_clock
from ..base.counts cimport CARDS, KIND_COUNTS, KIND_OF_CARD, KIND_RANK, RANKS, WHOLE_DECK, count_of, size_of, to_counts
from ..base.rng cimport Rng, below, next_word, stream, uniform
from ..belief.beliefs cimport BELIEF_TERMS, Clues, MoveTerms, find_terms
from ..belief.worlds cimport Knowledge, Sampler, deal_round, open_sampler, sample_world
from ..eval.evaluator cimport WORST, Evaluator, Viewpoint, evaluate, move_inputs, open_viewpoint
from ..eval.network cimport Inputs
from ..game.dealing cimport OPENING_CARDS, shuffle_deck
from ..game.ruleset cimport MAX_SEATS, PLIES, RuleSet, deal_is_due, dealer_side
from ..game.state cimport NOBODY, POINT, State, advance, hidden_from, lead_of, settle
from ..movegen.moves cimport CANDIDATES, list_plays
from ..movegen.worker cimport Play, Worker
from ..search.rollout cimport is_open_endgame, play_on, solve_endgame

cdef enum:
    LESSON_HEADER = 4
    MAX_LESSON = 128
    LESSON_UNIT = 64  # parts of a point
    # One deal in so many ...
    SOLVED_EVERY = 5  # has its open last round solved, which costs more than all the rest of it
    FINISHED_EVERY = 16  # is played to its end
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


cdef inline void set_targets(
    const RuleSet* rules, Step* steps, int count, int seat, int ending, bint ended
) noexcept nogil:
    """TD(lambda), backward along one seat's moves. Its own slips are added back, and a new hand's luck is cut off.

    Where the deal was not followed to its end, the seat's last lesson gets no target, and an unknown head to say so.
    """
    cdef int ply = count - 1, outcome = ending
    cdef Step* step
    while rules.seat_at[ply] != seat:
        ply -= 1
    while ply >= 0:
        step = &steps[ply]
        step.lesson[2] = <uint16_t><int16_t>min(max((outcome - step.lead) // (POINT // LESSON_UNIT), -32000), 32000)
        if not ended:
            step.lesson[1] = 0xFFFF
        if not ended or rules.held[ply][seat] == 1 and rules.round_end[ply] < PLIES:
            outcome = step.chosen
        outcome = step.best + (outcome - step.chosen) // 2
        ended = True
        ply -= rules.players


cdef inline void study_beliefs(
    Worker* worker, SelfPlay* run, const State* state, const Clues* clues, const Step* steps, Rng* rng
) noexcept nogil:
    """Holds the last mover's real hand against one drawn from the beliefs: the gradient of their log-likelihood."""
    cdef const RuleSet* rules = worker.rules
    cdef int viewer = rules.seat_at[state.ply], seat = rules.seat_at[state.ply - 1], rank, ply, term, miss
    cdef Knowledge knowledge
    cdef Sampler sampler
    cdef State world
    knowledge.state, knowledge.clues, knowledge.seat = state[0], clues[0], viewer
    knowledge.lost, knowledge.knows_last_capture = 0, True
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
    cdef int seat, ply, edge, solved = 0, solved_at = 0
    cdef bint finish = index % FINISHED_EVERY == 0, study = index % STUDIED_EVERY == 1
    start_deal(rules, &state, &clues, &rng)
    while state.ply < PLIES:
        ply = state.ply
        if deal_is_due(rules, ply) and is_open_endgame(rules, &state):
            solved_at = ply
            if index % SOLVED_EVERY == 0:
                solved = solve_endgame(worker, &state).value
            if not finish:
                break
        make_step(worker, run, &state, &clues, &rng, &steps[ply])
        if study:
            find_terms(worker, &state, steps[ply].play, &steps[ply].terms)
        play_on(worker, run.evaluator, &state, &clues, steps[ply].play, &rng)
        if study and state.ply < PLIES and not deal_is_due(rules, state.ply) and state.hands[rules.seat_at[ply]]:
            study_beliefs(worker, run, &state, &clues, steps, &rng)

    if state.ply == PLIES:
        settle(rules, &state.score, state.table)
        edge = state.score.points[dealer_side(rules)] - state.score.points[0]
        run.finished += 1
        run.edge += edge
        run.edge_squared += edge * edge
        for seat in range(rules.sides):
            run.total += state.score.points[seat]
    for seat in range(rules.players):
        if state.ply == PLIES:
            set_targets(rules, steps, PLIES, seat, POINT * lead_of(rules, &state.score, rules.side_of[seat]), True)
        if solved_at:
            set_targets(rules, steps, solved_at, seat, -solved if seat else solved, index % SOLVED_EVERY == 0)


cdef inline void self_play(Worker* worker, SelfPlay* run) noexcept nogil:
    cdef int index
    for index in range(run.deals):
        if watch_clock(&worker.budget):
            return
        play_deal(worker, run, index)
