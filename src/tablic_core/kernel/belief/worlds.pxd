# Sampling the hidden cards from what one seat knows (determinisation). A world is a State with every card placed.
#
# A hand's weight is the number of ways to draw it, times the odds of each rank in it. With one other hand the draw is
# exact, and stratified: successive worlds of a strand cover each rank's chances evenly, which removes most of the
# noise. The strands are independent, so their spread gives the standard error. With more hands, a random deal is
# walked toward the weights by Metropolis swaps.
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from ..base.counts cimport (
    ALL_CARDS, CARDS, CHOOSE, FLAG_2C, FLAG_10D, KIND_COUNTS, KIND_OF_CARD, KIND_RANK, RANKS, TEN, TWO, Counts,
    by_kind, count_of, first_nibble, occupied, one, size_of, spread_kinds, to_counts,
)
from ..base.platform cimport count_bits
from ..base.rng cimport GOLDEN, Rng, below, next_word, shuffle, stream
from ..game.dealing cimport OPENING_CARDS
from ..game.ruleset cimport HAND_CARDS, MAX_SEATS, PLIES, RuleSet, in_last_round
from ..game.state cimport NOBODY, State
from ..game.view cimport UNKNOWN, SeatView, likely_score
from ..movegen.worker cimport Play, new_play
from .beliefs cimport BeliefModel, Clues, odds_of, stock_stays_known, unplaced
from .piles cimport PileBounds, bound_piles, draw_piles

cdef enum:
    STRANDS = 8
    SWAPS_PER_CARD = 8
    MOST_REDRAWS = 40
    ALL_MET = -1

cdef extern from * nogil:
    """
    /* The fractional parts of the square roots of the first 13 primes, in 32 bits. */
    static const uint32_t TB_STRIDE[13] = {
        0x6A09E667, 0xBB67AE85, 0x3C6EF372, 0xA54FF53A, 0x510E527F, 0x9B05688C, 0x1F83D9AB,
        0x5BE0CD19, 0xCBBB9D5D, 0x629A292A, 0x9159015A, 0x152FECD8, 0x67332667};
    """
    const uint32_t STRIDE "TB_STRIDE" [13]
    # Odds that are as good as certain, and yet leave some hand to draw.
    const float NEVER "1e-12f"
    const float ALWAYS "1e16f"

# The hands that inference found for the one other seat. Whoever owns the Knowledge frees `cards`, which is one block.
cdef struct WeighedHands:
    Counts* cards
    uint32_t* running  # the weights so far, out of 2**32; the rest of that goes to the odds
    int count

# All that a search is told, and what it has inferred from that.
cdef struct Knowledge:
    State state  # the other hands are empty, and the stock holds every card that the seat cannot see
    Clues clues
    int seat
    int lost  # how many of those cards were in fact captured earlier
    bint knows_counts  # or they do not matter, like the next
    bint knows_last_capture
    PileBounds piles
    bint has_history
    Counts opening
    Play history[PLIES]
    WeighedHands weighed
    bint steered[MAX_SEATS]  # by the caller's beliefs, whose odds can be more extreme than any evidence
    float given_odds[MAX_SEATS][RANKS]

cdef struct Sampler:
    const RuleSet* rules
    const Knowledge* knowledge
    uint64_t seed
    Counts pool
    int open_places[MAX_SEATS]
    float odds[MAX_SEATS][RANKS]
    double all_hands  # the sum of the weights, for the seat that was tabulated last, as is `at_most`
    uint32_t phase[STRANDS][RANKS]
    # With n places left to fill from this rank and the lower ones, the chance of drawing at most k of this rank.
    uint32_t at_most[RANKS][HAND_CARDS + 1][4]


cdef inline void tabulate_hands(Sampler* sampler, int seat) noexcept nogil:
    cdef double ways[RANKS + 1][HAND_CARDS + 1]
    cdef double running[5]
    cdef double total
    cdef int rank, places, drawn, copies
    memset(ways[0], 0, sizeof(ways[0]))
    ways[0][0] = 1
    for rank in range(RANKS):
        copies = count_of(sampler.pool, rank)
        for places in range(sampler.open_places[seat] + 1):
            total = 0
            for drawn in range(5):
                if drawn <= places:
                    total += ways[rank][places - drawn] * CHOOSE[copies][drawn] * (
                        sampler.odds[seat][rank] if drawn else odds_of(NULL, 0)
                    )
                running[drawn] = total
            ways[rank + 1][places] = total
            for drawn in range(4):
                sampler.at_most[rank][places][drawn] = <uint32_t>(running[drawn] / total * 2147483648.0) if total else 0
    sampler.all_hands = ways[RANKS][sampler.open_places[seat]]


cdef inline void set_odds(Sampler* sampler, const BeliefModel* model, int seat, bint as_given) noexcept nogil:
    cdef const Knowledge* knowledge = sampler.knowledge
    cdef int rank
    for rank in range(RANKS):
        sampler.odds[seat][rank] = (
            knowledge.given_odds[seat][rank] if as_given else odds_of(model, knowledge.clues.evidence[seat][rank])
        )


cdef inline void open_sampler(
    Sampler* sampler, const RuleSet* rules, const Knowledge* knowledge, const BeliefModel* model, uint64_t seed
) noexcept nogil:
    cdef int seat, rank, strand
    cdef Rng rng = stream(seed, <uint64_t>-1)
    sampler.rules, sampler.knowledge, sampler.seed = rules, knowledge, seed
    sampler.pool = unplaced(&knowledge.clues, knowledge.state.stock, knowledge.seat)
    for seat in range(rules.players):
        sampler.open_places[seat] = rules.held[knowledge.state.ply][seat] - size_of(knowledge.clues.known[seat])
        set_odds(sampler, model, seat, knowledge.steered[seat])
    sampler.open_places[knowledge.seat] = 0
    if rules.players == 2:
        tabulate_hands(sampler, 1 - knowledge.seat)
    for strand in range(STRANDS):
        for rank in range(RANKS):
            sampler.phase[strand][rank] = next_word(&rng) >> 32


cdef inline bint hands_are_known(const RuleSet* rules, const Knowledge* knowledge) noexcept nogil:
    """Whether it is the last round, and the cards that are not placed can only be in one hand."""
    cdef int seat, open_hands = 0, ply = knowledge.state.ply
    for seat in range(rules.players):
        open_hands += seat != knowledge.seat and rules.held[ply][seat] > size_of(knowledge.clues.known[seat])
    return open_hands <= 1 and in_last_round(rules, ply) and not knowledge.lost


cdef inline bint past_is_known(const Knowledge* knowledge) noexcept nogil:
    return not knowledge.lost and knowledge.knows_counts and knowledge.knows_last_capture


cdef inline double ways_to_draw(Counts pool, Counts hand) noexcept nogil:
    cdef uint64_t held = by_kind(hand), kinds = occupied(held)
    cdef double ways = 1
    while kinds:
        ways *= CHOOSE[count_of(by_kind(pool), first_nibble(kinds))][count_of(held, first_nibble(kinds))]
        kinds &= kinds - 1
    return ways


cdef inline double odds_for_hand(const Sampler* sampler, int seat, Counts hand) noexcept nogil:
    """The chance that `draw_hand` gives one way to draw this hand."""
    cdef double odds = 1
    cdef int rank
    for rank in range(RANKS):
        odds *= sampler.odds[seat][rank] if count_of(hand, rank) else odds_of(NULL, 0)
    return odds / sampler.all_hands


cdef inline Counts draw_hand(const Sampler* sampler, int seat, int64_t index, Rng* rng) noexcept nogil:
    cdef int rank, drawn, copies, places = sampler.open_places[seat]
    cdef const uint32_t* at_most
    cdef uint32_t fraction
    cdef Counts hand = 0
    for rank in range(RANKS - 1, -1, -1):
        fraction = <uint32_t>(sampler.phase[index % STRANDS][rank] + <uint32_t>(index // STRANDS) * STRIDE[rank]) >> 1
        at_most = sampler.at_most[rank][places]
        drawn = 0
        for copies in range(4):
            drawn += fraction >= at_most[copies]
        hand += drawn * one(rank)
        places -= drawn
    hand |= sampler.pool & (FLAG_2C * (<int>below(rng, count_of(sampler.pool, TWO)) < count_of(hand, TWO)))
    return hand | (sampler.pool & (FLAG_10D * (<int>below(rng, count_of(sampler.pool, TEN)) < count_of(hand, TEN))))


cdef inline Counts draw_weighed_hand(const Sampler* sampler, int seat, int64_t index, Rng* rng) noexcept nogil:
    cdef const WeighedHands* hands = &sampler.knowledge.weighed
    cdef uint32_t fraction = sampler.phase[index % STRANDS][0] + <uint32_t>(index // STRANDS) * <uint32_t>(GOLDEN >> 32)
    cdef int middle, low = 0, high = hands.count
    while low < high:
        middle = (low + high) // 2
        if hands.running[middle] <= fraction:
            low = middle + 1
        else:
            high = middle
    if low < hands.count:
        return hands.cards[low]
    # The worlds that get here are no even sample of the strand, so they take a random place in it.
    return draw_hand(sampler, seat, <int64_t>(next_word(rng) >> 32) if hands.count else index, rng)


cdef inline void draw_several_hands(const Sampler* sampler, Rng* rng, Counts* hands) noexcept nogil:
    """`hands` has a fifth place, for the cards that nobody holds."""
    cdef uint8_t kinds[CARDS]
    cdef uint8_t owner[CARDS]
    cdef int seat, at, first, second, held = 0, count = spread_kinds(sampler.pool, kinds)
    cdef double gain, loss
    cdef uint64_t word
    cdef Counts first_hand, second_hand
    shuffle(rng, kinds, count)
    memset(owner, MAX_SEATS, sizeof(owner))
    for seat in range(sampler.rules.players):
        memset(&owner[held], seat, sampler.open_places[seat])
        held += sampler.open_places[seat]
    for at in range(count):
        hands[owner[at]] += KIND_COUNTS[kinds[at]]
    for _ in range(SWAPS_PER_CARD * held):
        word = next_word(rng)
        first, second = ((word & 0xFFFF) * held) >> 16, (((word >> 16) & 0xFFFF) * count) >> 16
        if owner[first] == owner[second] or KIND_RANK[kinds[first]] == KIND_RANK[kinds[second]]:
            continue
        first_hand, second_hand = hands[owner[first]], hands[owner[second]]
        gain = odds_at(sampler, owner[first], first_hand, kinds[second], 0)
        gain *= odds_at(sampler, owner[second], second_hand, kinds[first], 0)
        loss = odds_at(sampler, owner[first], first_hand, kinds[first], 1)
        loss *= odds_at(sampler, owner[second], second_hand, kinds[second], 1)
        if (word >> 32) * loss < gain * 4294967296.0:
            hands[owner[first]] += KIND_COUNTS[kinds[second]] - KIND_COUNTS[kinds[first]]
            hands[owner[second]] += KIND_COUNTS[kinds[first]] - KIND_COUNTS[kinds[second]]
            kinds[first], kinds[second] = kinds[second], kinds[first]


cdef inline double odds_at(const Sampler* sampler, int owner, Counts hand, int kind, int copies) noexcept nogil:
    """A rank's odds count once, so they come with its first card and go with its last."""
    if owner == MAX_SEATS or count_of(hand, KIND_RANK[kind]) != copies:
        return odds_of(NULL, 0)
    return sampler.odds[owner][KIND_RANK[kind]]


cdef inline int broken_certainty(const Sampler* sampler, const Counts* hands) noexcept nogil:
    """RANKS * seat + rank, for a rank that a seat must hold and lacks or the other way round; or else ALL_MET."""
    cdef int seat, rank
    for seat in range(sampler.rules.players):
        if sampler.knowledge.steered[seat]:
            for rank in range(RANKS):
                if sampler.odds[seat][rank] == (NEVER if count_of(hands[seat], rank) else ALWAYS):
                    return RANKS * seat + rank
    return ALL_MET


cdef inline Counts draw_cards(Rng* rng, uint8_t* kinds, int* left, int count) noexcept nogil:
    """Captures `count` cards at random from the first `left` of `kinds`."""
    cdef Counts drawn = 0
    cdef int at
    for _ in range(count):
        at = below(rng, left[0])
        left[0] -= 1
        drawn += KIND_COUNTS[kinds[at]]
        kinds[at] = kinds[left[0]]
    return drawn


cdef inline Rng sample_world(const Sampler* sampler, int64_t index, State* world) noexcept nogil:
    """World number `index`. Returns the generator for what is dealt in it later."""
    cdef const Knowledge* knowledge = sampler.knowledge
    cdef Rng rng = stream(sampler.seed, index)
    cdef Counts hands[MAX_SEATS + 1]
    cdef uint8_t kinds[CARDS]
    cdef int seat, left
    if sampler.rules.players == 2:
        hands[1 - knowledge.seat] = draw_weighed_hand(sampler, 1 - knowledge.seat, index, &rng)
    else:
        for _ in range(MOST_REDRAWS):
            memset(hands, 0, sizeof(hands))
            draw_several_hands(sampler, &rng, hands)
            if broken_certainty(sampler, hands) == ALL_MET:
                break
    world[0] = knowledge.state
    for seat in range(sampler.rules.players):
        if seat != knowledge.seat:
            world.hands[seat] = hands[seat] + knowledge.clues.known[seat]
            world.stock -= world.hands[seat]
    if knowledge.lost:
        left = spread_kinds(world.stock - knowledge.clues.known_stock, kinds)
        world.stock -= draw_cards(&rng, kinds, &left, knowledge.lost)
    if not knowledge.knows_counts:
        draw_piles(sampler.rules, &knowledge.piles, &world.score, &rng)
    if not knowledge.knows_last_capture and world.score.last_capture != NOBODY:
        world.score.last_capture = below(&rng, sampler.rules.sides)
        while not world.score.cards[world.score.last_capture]:
            world.score.last_capture = below(&rng, sampler.rules.sides)
    return rng


cdef inline int spread_stock(const RuleSet* rules, const State* state, Clues* clues, uint8_t* kinds) noexcept nogil:
    """Writes the cards that the round now due can be dealt from, and returns how many there are."""
    cdef int needed = rules.held[state.ply][0] * rules.players
    if not stock_stays_known(rules, state.ply) or size_of(state.stock - clues.known_stock) < needed:
        clues.known_stock = 0
    return spread_kinds(state.stock - clues.known_stock, kinds)


cdef inline void deal_round(const RuleSet* rules, State* state, Clues* clues, Rng* rng) noexcept nogil:
    cdef uint8_t kinds[CARDS]
    cdef int seat, cards = rules.held[state.ply][0], left = spread_stock(rules, state, clues, kinds)
    for seat in range(rules.players):
        state.hands[seat] = draw_cards(rng, kinds, &left, cards)
        state.stock -= state.hands[seat]


cdef inline void gather_knowledge(
    const RuleSet* rules, const SeatView* seen, int ply, Knowledge* knowledge
) noexcept nogil:
    """`ply` comes from `likely_ply`. The beliefs are even until `read_history`."""
    cdef int at, seat = rules.seat_at[ply] if seen.seat == UNKNOWN else seen.seat
    cdef int gone = ply + OPENING_CARDS - count_bits(seen.table)
    memset(knowledge, 0, sizeof(Knowledge))
    if seen.has_history:
        knowledge.has_history, knowledge.opening = True, to_counts(seen.opening)
        for at in range(ply):
            knowledge.history[at] = new_play(KIND_OF_CARD[seen.history.card[at]], to_counts(seen.history.taken[at]))
    for at in range(rules.players):
        knowledge.clues.known[at] = to_counts(seen.known[at])
    knowledge.clues.known_stock = to_counts(seen.known_stock)
    knowledge.seat, knowledge.lost = seat, gone - count_bits(seen.played)
    knowledge.knows_counts = seen.has_captured or not gone or not rules.most_cards
    if not knowledge.knows_counts:
        bound_piles(rules, seen, ply, &knowledge.piles)
    knowledge.knows_last_capture = seen.last_capture != UNKNOWN or not gone or rules.leftovers_to_dealer
    knowledge.state.hands[seat], knowledge.state.table = to_counts(seen.hand), to_counts(seen.table)
    knowledge.state.stock = to_counts(ALL_CARDS & ~(seen.hand | seen.table | seen.played))
    knowledge.state.score, knowledge.state.ply = likely_score(rules, seen, ply), ply
