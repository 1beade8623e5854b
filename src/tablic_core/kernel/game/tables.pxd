# Compiles chosen rules into the tables of a RuleSet.
from libc.stdint cimport uint64_t
from libc.string cimport memset

from ..base.counts cimport ACE, FLAG_2C, JACK, RANKS, SCORING_NIBBLES, Counts, count_of, one, size_of
from ..base.rng cimport scramble
from .presets cimport (
    BURY_JACKS, CARD_POINTS, CLEARING_BONUS, INSTANT_BONUS, JACK_TAKES_TABLE, JACK_VALUE, LAST_CARD_BONUS,
    LEFTOVERS_TO_LAST, MIXED_ACES, MOST_CARDS, MULTIPLE_GROUPS, MUST_CAPTURE, PLAYERS, RESHUFFLE, RULE_COUNT,
    SHOW_BOTTOM, TARGET, TIED_MOST_CARDS, TWO_OF_CLUBS, Choices, chosen,
)
from .ruleset cimport (
    HAND_CARDS, MAX_SUM, PAIR_COUNTS, PLIES, RANK_PAIRS, GroupIndex, GroupSet, RuleSet, played_value, takes_table,
)


cdef inline void tabulate_values(RuleSet* rules) noexcept nogil:
    cdef int pair, counts, rank, aces, high, total, target
    for rank in range(RANKS):
        target = played_value(rules, rank)
        if target:
            for aces in range(5):
                for high in range(aces + 1 if target > 10 else 1):
                    for total from target - 10 * high % target <= total <= MAX_SUM by target:
                        rules.dividing_ranks[total][aces] |= 1 << rank
    for pair in range(RANK_PAIRS - 1):
        for counts in range(PAIR_COUNTS):
            rules.pair_value[pair][counts] = (
                (counts & 15) * rules.value[2 * pair] + (counts >> 4) * rules.value[2 * pair + 1]
            )


cdef inline void schedule_turns(RuleSet* rules, int players) noexcept nogil:
    cdef int ply, seat, start, round_cards = HAND_CARDS * players
    rules.players, rules.sides = players, 3 if players == 3 else 2
    for seat in range(players):
        rules.side_of[seat] = seat % rules.sides
    for ply in range(PLIES + 1):
        start = min(ply, PLIES - 1) // round_cards * round_cards
        rules.seat_at[ply], rules.round_start[ply] = ply % players, start
        rules.round_end[ply] = min(start + round_cards, PLIES)
        for seat in range(players):
            rules.held[ply][seat] = (rules.round_end[ply] - ply + seat) // players


cdef inline void add_sums(
    const RuleSet* rules, GroupIndex* index, Counts group, int missing, int rank, int lowest_rank
) noexcept nogil:
    """Adds `group` with every choice of cards, from `rank` down to the lowest, that makes up what is `missing`."""
    cdef int copies
    if rank >= lowest_rank:
        for copies in range(min(4, missing // rules.value[rank]) + 1 if rules.value[rank] else 1):
            add_sums(
                rules, index, group + copies * one(rank), missing - copies * rules.value[rank], rank - 1, lowest_rank
            )
    elif not missing:
        index.group[index.count] = group
        index.count += 1


cdef inline void list_groups(const RuleSet* rules, GroupIndex* index, int rank) noexcept nogil:
    cdef int at, place, target = played_value(rules, rank), beside_high_ace = ACE if rules.mixed_aces else ACE + 1
    add_sums(rules, index, 0, target, RANKS - 1, beside_high_ace if rank == ACE else ACE)
    # Small groups come first, so that a capture filled in this order takes the high cards.
    for at in range(1, index.count):
        place = at
        while place and size_of(index.group[place - 1]) > size_of(index.group[place]):
            index.group[place - 1], index.group[place] = index.group[place], index.group[place - 1]
            place -= 1
    index.first_high = index.count
    if target >= 11:
        add_sums(rules, index, one(ACE), target - 11, RANKS - 1, beside_high_ace)


cdef inline void add_group(GroupSet* groups, int number) noexcept nogil:
    if number < 64:
        groups.low |= <uint64_t>1 << number
    else:
        groups.high |= <uint64_t>1 << (number - 64)


cdef inline void index_groups(RuleSet* rules, int rank) noexcept nogil:
    cdef GroupIndex* index = &rules.groups[rank]
    cdef int number, taken, pair, first, second
    cdef Counts group
    if takes_table(rules, rank):
        rules.reach[rank] = one(RANKS) - 1
        return
    list_groups(rules, index, rank)
    rules.reach[rank] = rules.free_jacks
    for number in range(index.count):
        group = index.group[number]
        for taken in range(RANKS):
            if count_of(group, taken):
                add_group(&index.with_rank[taken], number)
                rules.reach[rank] |= 15 * one(taken)
        if count_of(group, ACE):
            add_group(&index.with_high_ace if number >= index.first_high else &index.with_low_ace, number)
        for pair in range(RANK_PAIRS):
            for first in range(count_of(group, 2 * pair), 5):
                for second in range(count_of(group, 2 * pair + 1), 5):
                    add_group(&index.fitting[pair][16 * second + first], number)


cdef inline void compile_rules(RuleSet* rules, const Choices* choices) noexcept nogil:
    cdef int at
    memset(rules, 0, sizeof(RuleSet))
    for at in range(RANKS):
        rules.value[at] = at + 1 if at < JACK else choices.of[<int>JACK_VALUE + at - JACK]
    rules.free_jacks = 0 if rules.value[JACK] else 15 * one(JACK)
    rules.mixed_aces, rules.jack_takes_table = chosen(choices, MIXED_ACES), chosen(choices, JACK_TAKES_TABLE)
    rules.multiple_groups, rules.must_capture = chosen(choices, MULTIPLE_GROUPS), chosen(choices, MUST_CAPTURE)
    rules.clearing_bonus, rules.last_card_bonus = chosen(choices, CLEARING_BONUS), chosen(choices, LAST_CARD_BONUS)
    rules.leftovers_to_dealer, rules.show_bottom = not chosen(choices, LEFTOVERS_TO_LAST), chosen(choices, SHOW_BOTTOM)
    rules.most_cards, rules.tied_most_cards = chosen(choices, MOST_CARDS), chosen(choices, TIED_MOST_CARDS)
    rules.bury_jacks, rules.reshuffle = chosen(choices, BURY_JACKS), chosen(choices, RESHUFFLE)
    rules.target, rules.instant_bonus = chosen(choices, TARGET), chosen(choices, INSTANT_BONUS)
    if chosen(choices, CARD_POINTS):
        rules.scoring = SCORING_NIBBLES if chosen(choices, TWO_OF_CLUBS) else SCORING_NIBBLES & ~FLAG_2C
        rules.doubled = FLAG_2C if chosen(choices, TWO_OF_CLUBS) == 2 else 0
    for at in range(RULE_COUNT):
        rules.signature = scramble(rules.signature + choices.of[at] + 2)
    rules.signature |= 1
    tabulate_values(rules)
    for at in range(RANKS):
        index_groups(rules, at)
    schedule_turns(rules, chosen(choices, PLAYERS))
