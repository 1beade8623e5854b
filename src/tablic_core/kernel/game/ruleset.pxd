# The rules of one game, with the tables that follow from them. Built once, then only read.
from libc.stdint cimport uint8_t, uint16_t, uint64_t

from ..base.counts cimport ACE, JACK, Counts, count_of, nibble_sum

cdef enum:
    PLIES = 48
    MAX_SEATS = 4
    MAX_SIDES = 3
    HAND_CARDS = 6
    MAX_VALUE = 14
    MAX_SUM = 4 * (55 + 3 * MAX_VALUE)
    MAX_GROUPS = 128  # a card has at most 107, whatever the court cards are worth
    RANK_PAIRS = 7
    PAIR_COUNTS = 0x45  # two counts in one byte, each at most 4
    BONUS_IS_SUM = -1

cdef struct GroupSet:
    uint64_t low
    uint64_t high

# Every group that one rank could ever take. Those in which an ace counts 11 come last.
cdef struct GroupIndex:
    int count
    int first_high
    Counts group[MAX_GROUPS]
    GroupSet with_rank[13]
    GroupSet with_low_ace
    GroupSet with_high_ace
    GroupSet fitting[RANK_PAIRS][PAIR_COUNTS]  # for each byte of a table, the groups that need no more than it has

cdef struct RuleSet:
    int players
    int sides
    bint mixed_aces
    bint jack_takes_table
    int clearing_bonus
    bint last_card_bonus
    bint leftovers_to_dealer
    bint bury_jacks
    bint reshuffle
    int target
    bint instant_bonus
    int most_cards
    bint tied_most_cards
    bint multiple_groups
    bint must_capture
    bint show_bottom
    uint64_t signature  # a hash of every rule, never 0: what is cached under one is not used under another
    Counts scoring  # the nibbles that count as card points
    Counts doubled  # the 2C's flag where it counts twice
    Counts free_jacks  # the jacks' nibble where they are worth 0
    Counts reach[13]  # for each rank, all bits of every rank that it can take
    uint8_t value[13]  # an ace is 1 here
    uint8_t pair_value[RANK_PAIRS][PAIR_COUNTS]
    uint16_t dividing_ranks[MAX_SUM + 1][5]  # by face sum and aces: the ranks that some reading is a multiple of
    uint8_t side_of[MAX_SEATS]
    uint8_t seat_at[PLIES + 1]
    uint8_t round_start[PLIES + 1]
    uint8_t round_end[PLIES + 1]
    uint8_t held[PLIES + 1][MAX_SEATS]  # hand sizes, once a round that is due has been dealt
    GroupIndex groups[13]


cdef inline int points_of(const RuleSet* rules, Counts cards) noexcept nogil:
    return nibble_sum((cards & rules.scoring) + (cards & rules.doubled))


cdef inline int played_value(const RuleSet* rules, int rank) noexcept nogil:
    """As 11 an ace takes all that it could as 1, and for a higher sum."""
    return 11 if rank == ACE else rules.value[rank]


cdef inline bint takes_table(const RuleSet* rules, int rank) noexcept nogil:
    return rank == JACK and rules.jack_takes_table


cdef inline int face_sum(const RuleSet* rules, Counts cards) noexcept nogil:
    """The cards' values added up, with aces as 1."""
    cdef int pair, total = count_of(cards, 12) * rules.value[12]
    for pair in range(RANK_PAIRS - 1):
        total += rules.pair_value[pair][(cards >> (8 * pair)) & 255]
    return total


cdef inline GroupSet fitting_groups(const GroupIndex* index, Counts table) noexcept nogil:
    cdef GroupSet found = index.fitting[RANK_PAIRS - 1][count_of(table, 12)]
    cdef int pair
    for pair in range(RANK_PAIRS - 1):
        found.low &= index.fitting[pair][(table >> (8 * pair)) & 255].low
        found.high &= index.fitting[pair][(table >> (8 * pair)) & 255].high
    return found


cdef inline int dealer_side(const RuleSet* rules) noexcept nogil:
    return rules.side_of[rules.players - 1]


cdef inline bint in_last_round(const RuleSet* rules, int ply) noexcept nogil:
    return rules.round_end[ply] == PLIES


cdef inline bint deal_is_due(const RuleSet* rules, int ply) noexcept nogil:
    return rules.round_start[ply] == ply


cdef inline int seat_after(const RuleSet* rules, int seat, int steps) noexcept nogil:
    return seat + steps - (rules.players if seat + steps >= rules.players else 0)
