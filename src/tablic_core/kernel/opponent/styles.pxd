# A family of playing styles. A style is a taste and a rate of slips. A taste weighs a few traits of each move, and the
# player draws from the softmax of those sums; a slip is any move at all, which is how captures get overlooked.
#
# What is known of one seat is a chance for each style. Loops over the tastes are as wide as a vector, and no sum in
# them is reordered.
from libc.stdint cimport uint8_t, uint64_t

from ..base.budget cimport spend
from ..base.counts cimport KIND_COUNTS, KIND_RANK, Counts, count_of, table_after
from ..base.tuning cimport ENDING_TRUST
from ..belief.beliefs cimport Clues
from ..eval.evaluator cimport (
    Evaluator, expected_reply, in_ending, list_choices, open_viewpoint, plain_worth, scout_value,
)
from ..eval.inputs cimport Viewpoint
from ..game.ruleset cimport RuleSet, points_of
from ..game.state cimport POINT, State
from ..movegen.best_captures cimport POINT_WORTH
from ..movegen.moves cimport capture_worth
from ..movegen.worker cimport Play, Worker, hash_play, reserve_plays, same_play

cdef enum:
    TASTES = 16
    SLIP_RATES = 3
    MAX_WEIGHED = 64  # moves; with more, a choice is not taken as evidence
    SOUND_TASTE = 1
    LAST_SOUND_TASTE = 2
    GREEDY_TASTE = 8

# The traits of a move. The first three are in the points of the default rules, whatever the stakes.
cdef enum:
    WORTH  # by the scout
    HAUL  # the points and cards that it wins, on the plain evaluator's scale
    RISK  # the haul that the next seat can then expect
    POINTS_WON
    CARDS_WON
    LAID
    LAID_POINTS
    LAID_RANK
    LAID_TWIN  # another of its rank stays in hand
    TRAITS

cdef extern from * nogil:
    """
    static const float TB_LIKING[9][16] = {
    /*   sound:           eager      cautious    takes points, and lays:               takes cards:
         sharp to loose                          safe low  low   high  cheap any  twin low  any */
        {10, 5.5f, 2.5f,  3,  3,     0,   0,     0,   0,   0,    0,    0,   0,   0,    0,   0},
        {0,  0,    0,     2,  0,     20,  4,     0,   0,   0,    0,    0,   0,   0,    0,   0},
        {0,  0,    0,     0,  0,     -20, -4,    -4,  0,   0,    0,    0,   0,   0,    0,   0},
        {0,  0,    0,     0,  6,     0,   0,     8,   24,  4,    8,    8,   4,   6,    1,   1},
        {0,  0,    0,     0,  1,     0,   0,     2,   4,   1,    2,    2,   1,   1,    5,   4},
        {0,  0,    0,     0,  -3,    0,   0,     -3,  0,   -2,   -20,  -3,  -3,  -6,   0,   0},
        {0,  0,    0,     0,  0,     0,   0,     0,   -40, -2,   -6,   -4,  0,   -2,   0,   0},
        {0,  0,    0,     0,  0,     0,   0,     0,   -3,  -.4f, 1.5f, 0,   0,   0,    -1,  0},
        {0,  0,    0,     0,  0,     0,   0,     0,   0,   0,    0,    0,   0,   4,    0,   0}};
    static const float TB_TASTE_PRIOR[16] = {8, 16, 6, 2, 1, .5f, 1, .5f, 1, .5f, .3f, .5f, .5f, .3f, .2f, .2f};
    static const float TB_SLIP_RATE[3] = {.005f, .06f, .4f}, TB_SLIP_PRIOR[3] = {16, 4, 1};
    static const uint8_t TB_GUMBEL[32] = {
        0, 10, 16, 20, 24, 27, 31, 34, 37, 39, 42, 45, 48, 50, 53, 56,
        59, 62, 65, 68, 71, 75, 79, 83, 88, 93, 99, 106, 115, 126, 143, 178};
    """
    const float LIKING "TB_LIKING" [9][16]  # by trait and taste, in natural-log units; the sound ones are fitted
    const float TASTE_PRIOR "TB_TASTE_PRIOR" [16]
    const float SLIP_RATE "TB_SLIP_RATE" [3]
    const float SLIP_PRIOR "TB_SLIP_PRIOR" [3]
    const uint8_t GUMBEL "TB_GUMBEL" [32]  # quantiles in 32nds, less the first

cdef struct Styles:
    float chance[SLIP_RATES][TASTES]

cdef struct Style:
    int taste
    float slip_rate
    const float* quirks  # if not NULL, more liking for laying each rank

cdef struct StyledPlay:
    Play play
    int loss  # in POINTs, beside the evaluator's favourite

# The traits that cost time, and are worked out only where some taste asks for them.
cdef struct Needs:
    bint worth
    bint risk


cdef inline float total_of(const Styles* styles) noexcept nogil:
    cdef float total = 0
    cdef int taste
    for taste in range(TASTES):
        total += styles.chance[0][taste] + styles.chance[1][taste] + styles.chance[2][taste]
    return total


cdef inline void normalise(Styles* styles) noexcept nogil:
    """Chances too small to matter become 0, before they reach the subnormal range, where arithmetic is slow."""
    cdef float chance, zero = 0, least = 1e-12, scale = 1 / total_of(styles)
    cdef int slips, taste
    for slips in range(SLIP_RATES):
        for taste in range(TASTES):
            chance = styles.chance[slips][taste] * scale
            styles.chance[slips][taste] = chance if chance > least else zero


cdef inline void assume_tastes(Styles* styles, int first, int last, int slip_rates) noexcept nogil:
    """The chances before any move is seen, among the tastes from `first` to `last` and the lowest rates of slips."""
    cdef int slips, taste
    for slips in range(SLIP_RATES):
        for taste in range(TASTES):
            styles.chance[slips][taste] = (
                SLIP_PRIOR[slips] * TASTE_PRIOR[taste] * (first <= taste <= last and slips < slip_rates)
            )
    normalise(styles)


cdef inline Needs needs_of(const Styles* styles) noexcept nogil:
    cdef Needs needs = Needs(False, False)
    cdef int taste
    for taste in range(TASTES):
        if styles.chance[0][taste] + styles.chance[1][taste] + styles.chance[2][taste]:
            needs = Needs(needs.worth or LIKING[WORTH][taste] != 0, needs.risk or LIKING[RISK][taste] != 0)
    return needs


cdef inline void drop_unlikely(Styles* styles) noexcept nogil:
    """Keeps the styles that could still matter within a round, since the others' traits cost time."""
    cdef int slips, taste
    for slips in range(SLIP_RATES):
        for taste in range(TASTES):
            styles.chance[slips][taste] *= styles.chance[slips][taste] > 1e-4


cdef inline void tabulate_styles(const Styles* styles, Styles* running) noexcept nogil:
    """For `draw_style`. The chances are squared, so that on little evidence sound play is all but assumed."""
    cdef float total = 0
    cdef int slips, taste
    for slips in range(SLIP_RATES):
        for taste in range(TASTES):
            total += styles.chance[slips][taste] * styles.chance[slips][taste]
            running.chance[slips][taste] = total


cdef inline Style draw_style(const Styles* running, uint64_t word) noexcept nogil:
    cdef const float* totals = running.chance[0]
    cdef float drawn = (word >> 48) * totals[SLIP_RATES * TASTES - 1] / 65536
    cdef int at, style = 0
    for at in range(SLIP_RATES * TASTES):
        style += totals[at] <= drawn
    return Style(style % TASTES, SLIP_RATE[style // TASTES], NULL)


cdef inline int likeliest_taste(const Styles* styles) noexcept nogil:
    cdef float chance, most = 0
    cdef int taste, best = 0
    for taste in range(TASTES):
        chance = styles.chance[0][taste] + styles.chance[1][taste] + styles.chance[2][taste]
        if chance > most:
            most, best = chance, taste
    return best


cdef inline float worth_of_a_point(const RuleSet* rules, Evaluator evaluator, int ply) noexcept nogil:
    """As the trait WORTH. In the ending a sound player often knows better than the network."""
    return (<float>ENDING_TRUST if in_ending(rules, evaluator, ply) else <float>1) / (POINT * evaluator.stakes)


cdef inline void find_traits(
    Worker* worker, Evaluator evaluator, Viewpoint* view, const State* state, Play play, Needs needs,
    float* traits,
) noexcept nogil:
    cdef const RuleSet* rules = worker.rules
    cdef Counts card = KIND_COUNTS[play.kind], table = table_after(state.table, play.kind, play.taken)
    cdef int rank = KIND_RANK[play.kind], laid = play.taken == 0, won = max(play.order, 0)
    cdef float scale = 1 / (POINT * evaluator.stakes)
    traits[WORTH] = scout_value(worker, evaluator, view, state, play) if needs.worth else 0
    traits[WORTH] *= worth_of_a_point(rules, evaluator, state.ply)
    traits[HAUL] = scale * plain_worth(rules, won)
    traits[RISK] = scale * expected_reply(worker, view, table) if needs.risk else 0
    traits[POINTS_WON], traits[CARDS_WON] = won // POINT_WORTH, won % POINT_WORTH
    traits[LAID], traits[LAID_POINTS], traits[LAID_RANK] = laid, laid * points_of(rules, card), laid * rank
    traits[LAID_TWIN] = laid * (count_of(view.hand, rank) > 1)


cdef inline float decay(float exponent) noexcept nogil:
    """Nearly exp, for exponents up to 0, and with the same bits everywhere. Never below 1e-10."""
    cdef float least = -20, power = 1 + (exponent if exponent > least else least) * <float>(1 / 128.0)
    for _ in range(7):
        power *= power
    return power


cdef inline void weigh_move(
    Worker* worker, Evaluator evaluator, const State* state, const Clues* clues, Play play, Needs needs, Styles* styles
) noexcept nogil:
    """Multiplies each style's chance by the chance that it makes `play` with the mover's hand. Each move is a node."""
    cdef Viewpoint view
    cdef float liking[MAX_WEIGHED + 1][TASTES]
    cdef float most[TASTES]
    cdef float total[TASTES]
    cdef float traits[TRAITS]
    cdef int at, trait, taste, slips, first = worker.play_count
    cdef int count = list_choices(worker, state)
    if not 1 < count <= MAX_WEIGHED or not reserve_plays(worker, 1):
        worker.play_count = first
        spend(&worker.budget, 1)
        return
    cdef float slip = <float>1 / count

    # The move made goes last, whether or not it was listed.
    count = 0
    for at in range(first, worker.play_count):
        worker.plays[first + count] = worker.plays[at]
        count += not same_play(worker.plays[at], play)
    play.order = capture_worth(worker.rules, play.kind, play.taken, state.table) if play.taken else 0
    worker.plays[first + count] = play
    count += 1
    worker.play_count = first + count

    view.hand = state.hands[worker.rules.seat_at[state.ply]]
    if needs.worth or needs.risk:
        open_viewpoint(worker.rules, evaluator, state, clues, &view)
    for taste in range(TASTES):
        most[taste], total[taste] = -1e30, 0
    for at in range(count):
        find_traits(worker, evaluator, &view, state, worker.plays[first + at], needs, traits)
        for taste in range(TASTES):
            liking[at][taste] = 0
        for trait in range(TRAITS):
            for taste in range(TASTES):
                liking[at][taste] += LIKING[trait][taste] * traits[trait]
        for taste in range(TASTES):
            most[taste] = liking[at][taste] if liking[at][taste] > most[taste] else most[taste]
    for at in range(count):
        for taste in range(TASTES):
            liking[at][taste] = decay(liking[at][taste] - most[taste])
            total[taste] += liking[at][taste]
    for slips in range(SLIP_RATES):
        for taste in range(TASTES):
            styles.chance[slips][taste] *= (
                (1 - SLIP_RATE[slips]) * (liking[count - 1][taste] / total[taste]) + SLIP_RATE[slips] * slip
            )
    worker.play_count = first
    spend(&worker.budget, count)


cdef inline StyledPlay choose_in_style(
    Worker* worker, Evaluator evaluator, const State* state, const Clues* clues, Style style, uint64_t salt
) noexcept nogil:
    """A draw from the style's softmax, by Gumbel noise. Each move is a node.

    The noise goes by the move and not by its place in a list, so a seat has the same whims whatever is tried on it.
    """
    cdef Viewpoint view
    cdef float traits[TRAITS]
    cdef float liking, most = -1e30, best_worth = -1e30, chosen_worth = 0
    cdef int at, trait, first = worker.play_count, best = first
    cdef Needs needs = Needs(LIKING[WORTH][style.taste] != 0, LIKING[RISK][style.taste] != 0)
    cdef bint slips = (salt & 0xFFFF) < style.slip_rate * 65536
    view.hand = state.hands[worker.rules.seat_at[state.ply]]
    cdef bint weighs = list_choices(worker, state) > 1 and not slips
    if weighs and (needs.worth or needs.risk):
        open_viewpoint(worker.rules, evaluator, state, clues, &view)
    for at in range(first, worker.play_count):
        liking = traits[WORTH] = 0
        if weighs and style.taste <= LAST_SOUND_TASTE and not style.quirks:  # most of a search's time goes here
            traits[WORTH] = scout_value(worker, evaluator, &view, state, worker.plays[at])
            traits[WORTH] *= worth_of_a_point(worker.rules, evaluator, state.ply)
            liking = LIKING[WORTH][style.taste] * traits[WORTH]
        elif weighs:
            find_traits(worker, evaluator, &view, state, worker.plays[at], needs, traits)
            for trait in range(TRAITS):
                liking += LIKING[trait][style.taste] * traits[trait]
            if style.quirks:
                liking += traits[LAID] * style.quirks[KIND_RANK[worker.plays[at].kind]]
        liking += GUMBEL[hash_play(salt, worker.plays[at]) >> 59] / <float>32
        best_worth = max(best_worth, traits[WORTH])
        if liking > most:
            most, best, chosen_worth = liking, at, traits[WORTH]
        if spend(&worker.budget, 1):
            break
    worker.play_count = first
    cdef float loss = (best_worth - chosen_worth) * POINT * evaluator.stakes
    if in_ending(worker.rules, evaluator, state.ply):
        loss /= <float>ENDING_TRUST
    return StyledPlay(worker.plays[best], <int>loss if weighs else 0)
