# Policy-based inference: a hand is as likely as its seat's real moves would have been with it.
#
# 1. A finished round shows every hand, so its moves tell which styles fit each seat.
# 2. For the round in play, hands are drawn by the beliefs' odds, and the round is replayed with each distinct one under
#    every style. A hand's weight is its ways to be dealt, times the chance of the moves, over its chance to be drawn at
#    all (Horvitz-Thompson). So once every hand has come up, the weights are exact.
# 3. The weights correct the seat's odds, which the evaluator reads and further hands are drawn by. With two players,
#    worlds are also drawn from the weighed hands themselves.
#
# A seat's moves depend on its own hand alone, so seats are read one by one. Joint weights would collapse.
from libc.stdint cimport int16_t, int64_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport malloc
from libc.string cimport memset

from ..base.budget cimport NO_NODE_LIMIT, allow_nodes, watch_clock
from ..base.counts cimport KIND_COUNTS, RANKS, WHOLE_DECK, Counts, by_kind, count_of, first_nibble, one, size_of
from ..base.platform cimport fetch_add, now
from ..base.rng cimport GOLDEN, Rng, stream
from ..base.tuning cimport LEAST_NOISE, MOST_TRUST, ODDS_HANDS, REFIT_STEP
from ..belief.beliefs cimport Clues, observe, rough_log
from ..belief.reader cimport LEAST_EVIDENCE, MOST_EVIDENCE
from ..belief.worlds cimport (
    STRANDS, Knowledge, Sampler, WeighedHands, draw_hand, odds_for_hand, open_sampler, set_odds, tabulate_hands,
    ways_to_draw,
)
from ..eval.evaluator cimport MOST_TRAINED_TABLE, Evaluator
from ..game.ruleset cimport HAND_CARDS, MAX_SEATS, RuleSet, in_last_round
from ..game.state cimport NOBODY, State, advance
from ..movegen.worker cimport Play, Worker
from ..threads.thread_pool cimport Threads, leader, run_together
from .styles cimport SLIP_RATES, TASTES, Needs, Styles, decay, drop_unlikely, needs_of, normalise, total_of, weigh_move

cdef enum:
    MAX_HANDS = 4096
    FIRST_HANDS = 8  # measure what a hand costs
    HANDS_PER_CLAIM = 4
    DRAWS_PER_HAND = 12  # once new hands are rarer than this, a sampler has shown nearly all its weight

# A move of the round in play, with all that its seat could see but its hand.
cdef struct Moment:
    State state  # the stock holds all that is not yet shown
    Clues clues
    Play play
    Counts played  # the seat's cards from this one on

cdef struct Draws:
    int64_t count[2]  # from each sampler
    int sampler  # in use, or 2 when both are spent

cdef struct Inference:
    Evaluator evaluator
    Moment moments[MAX_SEATS][HAND_CARDS]
    int moment_count[MAX_SEATS]
    int seat  # the one being read, to which the rest belongs
    Counts known
    Styles styles
    Needs needs
    int count
    # Hands come by the odds until new ones are rare, and then evenly, in case the odds wrong this seat's style.
    Sampler samplers[2]
    Draws draws
    int64_t claimed
    int64_t finished
    int64_t nodes
    double noise  # of the hands' weights, summed over the seats read: nearly 0 once no hand can be missing
    uint16_t slots[2 * MAX_HANDS]  # open addressing: places in `cards`, from 1
    Counts cards[MAX_HANDS]  # without the known ones
    double weight[MAX_HANDS]
    Styles fit[MAX_HANDS]  # the styles' chances, times the chance of the moves


cdef inline bint tells(const RuleSet* rules, const State* state) noexcept nogil:
    """The network only guesses on a crowded table, and a strong player solves a last round of two."""
    return size_of(state.table) <= MOST_TRAINED_TABLE and not (rules.players == 2 and in_last_round(rules, state.ply))


cdef inline void replay_history(
    Worker* worker, Evaluator evaluator, const Knowledge* knowledge, Styles* styles, Inference* inference
) noexcept nogil:
    """Fits `styles` to the finished rounds. With an `inference`, keeps the moments of the round in play there."""
    cdef const RuleSet* rules = worker.rules
    cdef int ply, later, seat, now_at = knowledge.state.ply
    cdef State state, mover
    cdef Clues clues
    cdef Counts played
    cdef Play play
    memset(&state, 0, sizeof(State))
    memset(&clues, 0, sizeof(Clues))
    state.table, state.stock, state.score.last_capture = knowledge.opening, WHOLE_DECK - knowledge.opening, NOBODY
    clues.known_stock = knowledge.clues.known_stock
    if inference:
        inference.evaluator = evaluator
        memset(inference.moment_count, 0, sizeof(inference.moment_count))
    for ply in range(now_at):
        seat, play, played = rules.seat_at[ply], knowledge.history[ply], 0
        if seat != knowledge.seat and tells(rules, &state):
            for later from ply <= later < min(rules.round_end[ply], now_at) by rules.players:
                played += KIND_COUNTS[knowledge.history[later].kind]
            if rules.round_end[ply] <= now_at:
                mover = with_hand(&state, seat, played)
                weigh_move(worker, evaluator, &mover, &clues, play, needs_of(&styles[seat]), &styles[seat])
                normalise(&styles[seat])
            elif inference:
                inference.moments[seat][inference.moment_count[seat]] = Moment(state, clues, play, played)
                inference.moment_count[seat] += 1
        observe(worker, evaluator.beliefs, &clues, &state, play)
        state = with_hand(&state, seat, KIND_COUNTS[play.kind])
        advance(rules, &state, play.kind, play.taken)


cdef inline State with_hand(const State* public, int seat, Counts hand) noexcept nogil:
    cdef State state = public[0]
    state.hands[seat], state.stock = hand, public.stock - hand
    return state


cdef inline void weigh_hands(Worker* worker, void* task) noexcept nogil:
    cdef Inference* inference = <Inference*>task
    cdef const Moment* moment
    cdef int first, at, step, last
    cdef State state
    while True:
        first = fetch_add(&inference.claimed, HANDS_PER_CLAIM)
        last = min(first + HANDS_PER_CLAIM, inference.count)
        allow_nodes(&worker.budget, NO_NODE_LIMIT)
        if first >= last or worker.budget.stop or watch_clock(&worker.budget):
            return
        for at in range(first, last):
            inference.fit[at] = inference.styles
            for step in range(inference.moment_count[inference.seat]):
                moment = &inference.moments[inference.seat][step]
                state = with_hand(&moment.state, inference.seat, inference.cards[at] + inference.known + moment.played)
                weigh_move(
                    worker, inference.evaluator, &state, &moment.clues, moment.play, inference.needs, &inference.fit[at]
                )
        fetch_add(&inference.nodes, worker.budget.nodes)
        fetch_add(&inference.finished, last - first)


cdef inline void draw_hands(Inference* inference, int goal, Rng* rng) noexcept nogil:
    """Until `goal` distinct hands have come up, or new ones have become rare."""
    cdef Draws* draws = &inference.draws
    cdef Counts hand
    cdef int slot
    while inference.count < goal and draws.sampler < 2:
        if draws.count[draws.sampler] > DRAWS_PER_HAND * (inference.count + 4):
            draws.sampler += 1
            continue
        hand = draw_hand(&inference.samplers[draws.sampler], inference.seat, draws.count[draws.sampler] * STRANDS, rng)
        draws.count[draws.sampler] += 1
        slot = ((hand * GOLDEN) >> 32) % (2 * MAX_HANDS)
        while inference.slots[slot] and inference.cards[inference.slots[slot] - 1] != hand:
            slot = (slot + 1) % (2 * MAX_HANDS)
        if not inference.slots[slot]:
            inference.cards[inference.count] = hand
            inference.count += 1
            inference.slots[slot] = inference.count


cdef inline void gather_hands(Threads* threads, Inference* inference, double nodes, double seconds) noexcept nogil:
    """Draws and weighs hands in waves, each as large as the cost of those before leaves room for."""
    cdef Rng rng = stream(inference.samplers[0].seed, <uint64_t>-2 - inference.seat)
    cdef int count, goal = FIRST_HANDS
    cdef Draws draws
    cdef double used, started = now()
    memset(inference.slots, 0, sizeof(inference.slots))
    memset(&inference.draws, 0, sizeof(Draws))
    inference.count = inference.nodes = inference.finished = 0
    while True:
        count, draws = inference.count, inference.draws
        draw_hands(inference, goal, &rng)
        inference.claimed = count
        run_together(threads, weigh_hands, inference, (inference.count - count) // (4 * HANDS_PER_CLAIM))
        if inference.finished < inference.count:
            inference.count, inference.draws = count, draws
            return
        used = max(inference.nodes / nodes, (now() - started) / seconds)
        if inference.count < goal or goal == MAX_HANDS or used > 0.85:
            return
        goal = <int>min(goal / used + 1, 6.0 * goal, <double>MAX_HANDS)


cdef inline double chance_of_twins(Counts hand, Counts known, Counts played) noexcept nogil:
    """That a seat played these very cards, and not their twins in its hand."""
    cdef uint64_t held = by_kind(hand + known), gone = by_kind(played)
    cdef double twins = 1
    cdef int kind
    while gone:
        kind = first_nibble(gone)
        twins *= count_of(held, kind) + count_of(gone, kind)
        gone -= one(kind)
    return 1 / twins


cdef inline double log_odds_of(double chance) noexcept nogil:
    return rough_log((chance + 0.002) / (1.002 - chance))


cdef inline void keep_hands(const Inference* inference, double scale, WeighedHands* hands) noexcept nogil:
    """Without the memory for them, the odds serve alone."""
    cdef double running = 0
    cdef int at
    hands.cards = <Counts*>malloc(inference.count * (sizeof(Counts) + sizeof(uint32_t)))
    if hands.cards:
        hands.running, hands.count = <uint32_t*>(hands.cards + inference.count), inference.count
    for at in range(hands.count):
        running += inference.weight[at]
        hands.cards[at], hands.running[at] = inference.cards[at], <uint32_t>(scale * running * 4294967295.0)


cdef inline void conclude(Inference* inference, Knowledge* knowledge, Styles* styles) noexcept nogil:
    """Turns the hands' fit into their weights, the seat's styles and the seat's evidence."""
    cdef const Sampler* sampler = &inference.samplers[0]
    cdef int at, rank, slips, taste, seat = inference.seat
    cdef double expected, missed, by_odds, weight, total = 0, odds_total = 0, noise = 0
    cdef double held[RANKS]
    cdef double held_by_odds[RANKS]
    cdef Counts hand
    memset(held, 0, sizeof(held))
    memset(held_by_odds, 0, sizeof(held))
    memset(styles, 0, sizeof(Styles))
    for at in range(inference.count):
        hand = inference.cards[at]
        weight = ways_to_draw(sampler.pool, hand)
        by_odds = weight * odds_for_hand(sampler, seat, hand)
        expected = inference.draws.count[0] * by_odds
        expected += inference.draws.count[1] * weight * odds_for_hand(&inference.samplers[1], seat, hand)
        missed = decay(-expected) if expected > 0.1 else 1 - expected * (1 - expected / 2)
        by_odds /= 1 - missed
        weight *= chance_of_twins(hand, inference.known, inference.moments[seat][0].played) / (1 - missed)
        for slips in range(SLIP_RATES):
            for taste in range(TASTES):
                styles.chance[slips][taste] += <float>weight * inference.fit[at].chance[slips][taste]
        weight *= total_of(&inference.fit[at])
        inference.weight[at] = weight
        total, odds_total, noise = total + weight, odds_total + by_odds, noise + weight * weight * missed
        for rank in range(RANKS):
            held[rank] += weight * (count_of(hand, rank) != 0)
            held_by_odds[rank] += by_odds * (count_of(hand, rank) != 0)
    normalise(styles)

    # The fewer hands carry the weight, the more is left to the odds.
    noise /= total * total
    cdef double trust = min(1 / (1 + ODDS_HANDS * noise), MOST_TRUST)
    cdef int16_t* evidence = knowledge.clues.evidence[seat]
    inference.noise += trust * trust * noise + LEAST_NOISE
    for rank in range(RANKS):
        held[rank], by_odds = held[rank] / total, held_by_odds[rank] / odds_total
        weight = log_odds_of(trust * held[rank] + (1 - trust) * by_odds) - log_odds_of(by_odds)
        evidence[rank] = min(max(evidence[rank] + <int>(256 * REFIT_STEP * weight), LEAST_EVIDENCE), MOST_EVIDENCE)
    if sampler.rules.players == 2:
        keep_hands(inference, trust / total, &knowledge.weighed)


cdef inline int64_t read_seats(
    Threads* threads, Inference* inference, Sampler* sampler, Knowledge* knowledge, Styles* styles, double nodes,
    double seconds,
) noexcept nogil:
    """Follows `replay_history`. Updates the beliefs and styles in about the limits given, and returns its nodes."""
    cdef Worker* worker = leader(threads)
    cdef int at, seat, moments = 0
    cdef double share, started = now()
    cdef int64_t used = 0
    for seat in range(worker.rules.players):
        moments += inference.moment_count[seat]
    for seat in range(worker.rules.players):
        if not inference.moment_count[seat] or worker.budget.stop:
            continue
        # What a seat with few possible hands leaves over goes to the next.
        share = inference.moment_count[seat] / <double>moments
        moments -= inference.moment_count[seat]
        drop_unlikely(&styles[seat])
        inference.seat, inference.known = seat, knowledge.clues.known[seat]
        inference.styles, inference.needs = styles[seat], needs_of(&styles[seat])
        for at in range(2):
            inference.samplers[at] = sampler[0]
            set_odds(&inference.samplers[at], inference.evaluator.beliefs if at == 0 else NULL, seat, False)
            tabulate_hands(&inference.samplers[at], seat)
        gather_hands(
            threads, inference, share * max(nodes - used, 1.0), share * max(seconds + started - now(), 1e-9)
        )
        used += inference.nodes
        if inference.count:
            conclude(inference, knowledge, &styles[seat])
    open_sampler(sampler, worker.rules, knowledge, inference.evaluator.beliefs, sampler.seed)
    return used
