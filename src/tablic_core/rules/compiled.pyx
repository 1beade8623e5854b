"""The compiled half of Rules: the kernel's tables."""

from libc.stdint cimport uint64_t

from ..kernel.base.counts cimport ACE, FLAG_2C, JACK, RANKS, SCORING_NIBBLES, Counts, count_of, one, size_of
from ..kernel.game.ruleset cimport (
    BONUS_IS_SUM, HAND_CARDS, MAX_GROUPS, MAX_SUM, PAIR_COUNTS, PLIES, RANK_PAIRS, GroupIndex, GroupSet, played_value,
    takes_table,
)

from ..errors import RulesError


cdef class CompiledRules:
    pass


def compile_rules(CompiledRules fields not None):
    """Fills in the tables of a new Rules from its fields, which have been checked."""
    cdef RuleSet* rules = &fields.compiled
    cdef int rank
    for rank, value in enumerate([*range(1, JACK + 1), fields.jack_value, fields.queen_value, fields.king_value]):
        rules.value[rank] = value
    rules.free_jacks = 0 if fields.jack_value else 15 * one(JACK)
    rules.mixed_aces, rules.jack_takes_table = fields.mixed_aces, fields.jack_takes_table
    rules.multiple_groups, rules.must_capture = fields.multiple_groups, fields.must_capture
    rules.clearing_bonus = BONUS_IS_SUM if fields.clearing_bonus == "sum" else fields.clearing_bonus
    rules.last_card_bonus, rules.leftovers_to_dealer = fields.last_card_bonus, fields.leftovers == "dealer"
    rules.most_cards, rules.tied_most_cards = fields.most_cards, fields.tied_most_cards
    if fields.card_points:
        rules.scoring = SCORING_NIBBLES if fields.two_of_clubs else SCORING_NIBBLES & ~FLAG_2C
        rules.doubled = FLAG_2C if fields.two_of_clubs == 2 else 0
    rules.bury_jacks, rules.reshuffle, rules.show_bottom = fields.bury_jacks, fields.reshuffle, fields.show_bottom
    rules.target, rules.instant_bonus = fields.target, fields.instant_bonus
    rules.signature = <Py_ssize_t>hash(fields) | 1
    tabulate_values(rules)
    for rank in range(RANKS):
        index_groups(rules, rank)
    schedule_turns(rules, fields.players)


cdef void tabulate_values(RuleSet* rules) noexcept:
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


cdef void schedule_turns(RuleSet* rules, int players) noexcept:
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


cdef list sums_to(const RuleSet* rules, int total, int highest_rank):
    """All counts of ranks up to `highest_rank` that add up to `total`, with aces as 1."""
    cdef int copies, value
    if highest_rank < 0:
        return [] if total else [0]
    value = rules.value[highest_rank]
    return [
        rest + copies * one(highest_rank)
        for copies in range(min(4, total // value) + 1 if value else 1)
        for rest in sums_to(rules, total - copies * value, highest_rank - 1)
    ]


cdef void add_group(GroupSet* groups, int number) noexcept:
    if number < 64:
        groups.low |= <uint64_t>1 << number
    else:
        groups.high |= <uint64_t>1 << (number - 64)


cdef int index_groups(RuleSet* rules, int rank) except -1:
    cdef GroupIndex* index = &rules.groups[rank]
    cdef int number, taken, pair, first, second, target = played_value(rules, rank)
    cdef Counts group
    if takes_table(rules, rank):
        rules.reach[rank] = one(RANKS) - 1
        return 0
    # Small groups come first, so that a capture filled in this order takes the high cards.
    low = sorted([
        (size_of(pile), pile) for pile in sums_to(rules, target, RANKS - 1)
        if rules.mixed_aces or rank != ACE or not count_of(pile, ACE)
    ])
    high = [
        (0, pile + 1) for pile in (sums_to(rules, target - 11, RANKS - 1) if target >= 11 else [])
        if rules.mixed_aces or not count_of(pile, ACE)
    ]
    index.first_high, index.count, rules.reach[rank] = len(low), len(low) + len(high), rules.free_jacks
    if index.count > MAX_GROUPS:
        raise RulesError("these card values allow too many groups")
    for number, (_, group) in enumerate(low + high):
        index.group[number] = group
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
    return 0
