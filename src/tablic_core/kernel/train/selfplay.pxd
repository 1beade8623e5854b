# A deal in which every seat plays by the evaluator, with some noise, and the lessons that it gives.
#
# The real hidden cards are an exact sample of the right beliefs. So a rival to each move is tried in that one world as
# well, and the two outcomes differ by what the moves do and by little else.
from libc.stdint cimport uint8_t
from libc.string cimport memset

from ..base.counts cimport CARDS, KIND_COUNTS, KIND_OF_CARD, WHOLE_DECK, Counts, to_counts
from ..base.rng cimport Rng, below, shuffle, uniform
from ..belief.beliefs cimport BeliefModel, Clues, open_reading
from ..belief.habits cimport note_habits
from ..belief.reader cimport Reading, add_evidence
from ..belief.worlds cimport deal_round, spread_stock
from ..eval.evaluator cimport WORST, Evaluator, choose, evaluate, list_choices, open_viewpoint
from ..eval.inputs cimport Viewpoint
from ..game.dealing cimport OPENING_CARDS, shuffle_deck
from ..game.ruleset cimport HAND_CARDS, MAX_SEATS, MAX_SIDES, PLIES, RuleSet, dealer_side
from ..game.state cimport NOBODY, POINT, State, advance, lead_of, settle
from ..movegen.worker cimport Choice, Play, Worker
from ..network.network cimport Inputs
from ..search.open_hands cimport is_open_endgame, solve_endgame
from ..search.rollout cimport play_on
from .lessons cimport MAX_COMPARED, Lesson, School, teach_evaluator, teach_reader, teach_scout, write_lesson

cdef enum:
    # One in so many ...
    FINISHED_EVERY = 8  # deals plays a last round that has been solved
    SLIP_EVERY = 50  # moves is made nearly at random, as by a person who overlooks a capture
    SCOUTED_EVERY = 6  # positions teaches the scout
    READ_EVERY = 2  # moves teaches the reader
    FAR_RIVAL_EVERY = 4  # rivals that are far behind is tried
    UNKNOWN_EVERY = 4  # deals has a seat's habits forgotten, as in a position without a history

# In points of the default rules.
cdef extern from * nogil:
    const double MOVE_NOISE "0.4"
    const double SLIP_NOISE "8.0"
    const double RIVAL_NOISE "1.0"
    const double FAR_BEHIND "1.5"
    const double SCOUT_HEAT "0.5"

cdef struct Step:
    Inputs shared
    Lesson lessons[2]  # the move played, and its rival
    bint has_rival
    int after_rival  # the value of the seat's next move, had it played that
    int chosen  # the evaluator's value for the move played
    int best  # and for the best one

cdef struct SelfPlay:
    Evaluator evaluator
    School school
    State state
    Clues clues
    Rng rng
    Counts opening  # the table at the start of the round
    Play plays[MAX_SEATS * HAND_CARDS]
    Step steps[MAX_SEATS * HAND_CARDS]
    double finished  # how many deals were played out, and over those the sums of:
    double total
    double edge
    double edge_squared


cdef inline double wobble(Rng* rng) noexcept nogil:
    """From -1 to 1. C leaves open which of two draws in one expression comes first."""
    cdef double first = uniform(rng)
    return first - uniform(rng)


cdef inline int pick_with_noise(const Play* plays, int count, int barred, double noise, Rng* rng) noexcept nogil:
    cdef int at, picked = 0
    cdef double noisy, top = WORST
    for at in range(count):
        noisy = plays[at].order + noise * wobble(rng)
        if noisy > top and at != barred:
            top, picked = noisy, at
    return picked


cdef inline int value_at_next_turn(Worker* worker, SelfPlay* run, Play play) noexcept nogil:
    cdef State state = run.state
    cdef Clues clues = run.clues
    cdef Choice choice = Choice(play, 0)
    cdef int step, players = worker.rules.players
    for step in range(players):
        play_on(worker, run.evaluator, &state, &clues, choice.play, &run.rng)
        choice = choose(worker, run.evaluator, &state, &clues, step == players - 1)
    return choice.value


cdef inline Play make_step(Worker* worker, SelfPlay* run, Step* step) noexcept nogil:
    """Chooses a move and its rival, and writes their lessons except for the targets."""
    cdef const State* state = &run.state
    cdef Viewpoint view
    cdef Lesson lessons[MAX_COMPARED]
    cdef double point = POINT * run.evaluator.stakes
    cdef int at, count = list_choices(worker, state)
    cdef bint scouted = 1 < count <= MAX_COMPARED and state.ply < PLIES - 1 and below(&run.rng, SCOUTED_EVERY) == 0
    open_viewpoint(worker.rules, run.evaluator, state, &run.clues, &view)
    if scouted:
        step.shared = view.shared  # without the details, which `evaluate` adds
    step.best = WORST
    for at in range(count):
        worker.plays[at].order = evaluate(worker, run.evaluator, &view, state, worker.plays[at])
        step.best = max(step.best, worker.plays[at].order)
        if scouted:
            write_lesson(worker, &view, state, worker.plays[at], False, &lessons[at])
            lessons[at].target = worker.plays[at].order
    if scouted:
        teach_scout(&run.school, &step.shared, lessons, count, SCOUT_HEAT * point)

    cdef double noise = MOVE_NOISE if below(&run.rng, SLIP_EVERY) else SLIP_NOISE
    at = pick_with_noise(worker.plays, count, -1, point * noise, &run.rng)
    cdef Play play = worker.plays[at]
    cdef Play rival = worker.plays[pick_with_noise(worker.plays, count, at, point * RIVAL_NOISE, &run.rng)]
    worker.play_count = 0
    step.shared, step.chosen = view.shared, play.order
    write_lesson(worker, &view, state, play, True, &step.lessons[0])
    step.has_rival = count > 1 and step.lessons[0].head and (
        rival.order > step.best - point * FAR_BEHIND or below(&run.rng, FAR_RIVAL_EVERY) == 0
    )
    if step.has_rival:
        write_lesson(worker, &view, state, rival, True, &step.lessons[1])
        step.after_rival = value_at_next_turn(worker, run, rival)
    return play


cdef inline void show_move(Worker* worker, SelfPlay* run, Play play, bint teaching) noexcept nogil:
    cdef const RuleSet* rules = worker.rules
    cdef const BeliefModel* model = run.evaluator.beliefs
    cdef int ply = run.state.ply
    cdef Reading reading
    cdef bint tells = open_reading(worker, model, &run.clues, &run.state, play, &reading)
    run.plays[ply - rules.round_start[ply]] = play
    advance(rules, &run.state, play.kind, play.taken)
    if tells and teaching:
        teach_reader(&run.school, rules, model, &reading, &run.clues, &run.state)
    if tells:
        add_evidence(model.term, model.reader, &reading, run.clues.evidence[rules.seat_at[ply]])


cdef inline int windfall_after(const RuleSet* rules, const Step* steps, int at, int count) noexcept nogil:
    """What the noise in the other seats' next moves gave the side that made step `at`."""
    cdef int other, loss, windfall = 0
    for other in range(at + 1, min(at + rules.players, count)):
        loss = steps[other].best - steps[other].chosen
        windfall += -loss if (other - at) % rules.sides == 0 else loss // (rules.sides - 1)
    return windfall


cdef inline void study_round(const RuleSet* rules, SelfPlay* run, int count, const int* endings) noexcept nogil:
    """TD(1/2) without the noise, backward along each seat's moves. `endings` has each side's value after them."""
    cdef int at, seat, outcome, windfall
    cdef Step* step
    for seat in range(rules.players):
        at, outcome = count - rules.players + seat, endings[rules.side_of[seat]]
        while at >= 0:
            step, windfall = &run.steps[at], windfall_after(rules, run.steps, at, count)
            outcome -= windfall
            step.lessons[0].target = outcome
            if step.has_rival:
                step.lessons[1].target = outcome + step.after_rival - (step[rules.players].best - windfall)
            if run.state.ply - count + at < PLIES - 1:
                teach_evaluator(&run.school, &step.shared, step.lessons, 1 + step.has_rival)
            outcome = step.best + (outcome - step.chosen) // 2
            at -= rules.players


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


cdef inline void end_round(Worker* worker, SelfPlay* run) noexcept nogil:
    cdef int seat, ply = run.state.ply
    note_habits(worker, run.clues.habits, run.plays, run.opening, ply - worker.rules.round_start[ply - 1])
    for seat in range(worker.rules.players):
        if below(&run.rng, UNKNOWN_EVERY * PLIES // worker.rules.round_end[0]) == 0:
            memset(&run.clues.habits[seat], 0, sizeof(run.clues.habits[0]))


cdef inline void play_deal(Worker* worker, SelfPlay* run) noexcept nogil:
    cdef const RuleSet* rules = worker.rules
    cdef State* state = &run.state
    cdef int side, at, count, edge
    cdef int endings[MAX_SIDES]
    cdef Play play
    start_deal(rules, state, &run.clues, &run.rng)
    while True:
        run.opening, count = state.table, rules.round_end[state.ply] - state.ply
        for at in range(count):
            play = make_step(worker, run, &run.steps[at])
            show_move(worker, run, play, below(&run.rng, READ_EVERY) == 0)
        if state.ply == PLIES:
            break
        end_round(worker, run)
        search_next_round(worker, run.evaluator, state, &run.clues, &run.rng, endings)
        study_round(rules, run, count, endings)
        if is_open_endgame(rules, state) and below(&run.rng, FINISHED_EVERY):
            return
        deal_round(rules, state, &run.clues, &run.rng)

    settle(rules, &state.score, state.table)
    edge = state.score.points[dealer_side(rules)] - state.score.points[0]
    run.finished += 1
    run.edge += edge
    run.edge_squared += edge * edge
    for side in range(rules.sides):
        run.total += state.score.points[side]
        endings[side] = POINT * lead_of(rules, &state.score, side)
    study_round(rules, run, count, endings)
