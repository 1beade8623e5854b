"""The compiled half of Rules: builds the kernel's tables, and answers questions about single moves."""

from libc.stdint cimport uint64_t

from ..cards cimport checked_mask, new_move
from ..kernel.base.counts cimport (
    ACE, CARDS, JACK, RANKS, SCORING_NIBBLES, Counts, card_bit, count_of, one, size_of, to_counts,
)
from ..kernel.base.platform cimport count_bits, lowest_bit
from ..kernel.game.board cimport DEAL_OVER, LEGAL, MUST_CAPTURE, NOT_IN_HAND, NOT_ON_TABLE, fault_on_table
from ..kernel.game.legality cimport Grouping, find_grouping, move_bonus
from ..kernel.game.ruleset cimport (
    BONUS_IS_SUM, HAND_CARDS, MAX_GROUPS, MAX_SUM, MAX_VALUE, PAIR_COUNTS, PLIES, RANK_PAIRS, GroupIndex, GroupSet,
    face_sum, played_value, points_of, takes_table,
)

from importlib import import_module

from ..checks import whole_number
from ..errors import IllegalMoveError, RulesError
from ..notation.parser import card_text, mask_text

SUM_OF_PLAY = BONUS_IS_SUM


cdef class CompiledRules:
    def _compile(
        self, players, jack_value, queen_value, king_value, bint mixed_aces, bint jack_takes_table, clearing_bonus,
        bint last_card_bonus, bint leftovers_to_dealer, bint bury_jacks, bint reshuffle, target, bint instant_bonus,
        bint card_points, most_cards, bint multiple_groups, bint must_capture, bint show_bottom,
    ):
        cdef RuleSet* rules = &self.compiled
        cdef int rank
        if rules.players:
            raise RulesError("rules cannot be changed")
        for rank in range(JACK):
            rules.value[rank] = rank + 1
        rules.value[JACK] = whole_number("jack_value", jack_value, 10, MAX_VALUE) if jack_value else 0
        rules.value[JACK + 1] = whole_number("queen_value", queen_value, 10, MAX_VALUE)
        rules.value[JACK + 2] = whole_number("king_value", king_value, 10, MAX_VALUE)
        rules.clearing_bonus = whole_number("clearing_bonus", clearing_bonus, BONUS_IS_SUM, 50)
        rules.most_cards = whole_number("most_cards", most_cards, 0, 50)
        rules.target = whole_number("target", target, 1, 10000)
        rules.mixed_aces, rules.jack_takes_table = mixed_aces, jack_takes_table or not jack_value
        rules.last_card_bonus, rules.leftovers_to_dealer = last_card_bonus, leftovers_to_dealer
        rules.bury_jacks, rules.reshuffle, rules.instant_bonus = bury_jacks, reshuffle, instant_bonus
        rules.multiple_groups, rules.must_capture, rules.show_bottom = multiple_groups, must_capture, show_bottom
        rules.scoring = SCORING_NIBBLES if card_points else 0
        rules.free_jacks = 0 if jack_value else 15 * one(JACK)
        rules.capture_signature = 1
        for part in (
            rules.value[JACK], rules.value[JACK + 1], rules.value[JACK + 2], mixed_aces, rules.jack_takes_table,
            rules.clearing_bonus + 1, card_points, multiple_groups,
        ):
            rules.capture_signature = (rules.capture_signature << 7) | <uint64_t>part
        tabulate_values(rules)
        for rank in range(RANKS):
            index_groups(rules, rank)
        schedule_turns(rules, whole_number("players", players, 2, 4))

    def _hand_sizes(self, ply):
        cdef int at = whole_number("ply", ply, 0, PLIES)
        return tuple([self.compiled.held[at][seat] for seat in range(self.compiled.players)])

    def _points_of(self, mask):
        return points_of(&self.compiled, to_counts(checked_mask("mask", mask)))

    def _move_bonus(self, card, taken, table, int ply):
        cdef Counts part = to_counts(checked_mask("taken", taken)), ranks = to_counts(checked_mask("table", table))
        return move_bonus(&compiled_rules(self).compiled, checked_card(card) >> 2, part, ranks, ply)

    def _check_move(self, card, taken, table):
        cdef const RuleSet* rules = &compiled_rules(self).compiled
        cdef Fault fault = fault_on_table(
            rules, checked_card(card), checked_mask("taken", taken), checked_mask("table", table)
        )
        if fault != LEGAL:
            raise illegal(rules, fault, card, taken, table)

    def _groups(self, card, taken):
        cdef const RuleSet* rules = &self.compiled
        cdef Grouping grouping
        cdef Mask chosen, left = checked_mask("taken", taken), jacks = left & rules.free_jacks, group = 0, high = 0
        cdef int at, total = 0
        self._check_move(card, taken, taken)
        if not left or takes_table(rules, card >> 2):
            return [(left, 0)] if left else []
        find_grouping(rules, card >> 2, to_counts(left), &grouping)
        left ^= jacks
        groups = []
        for at in range(count_bits(left)):
            chosen = card_worth(rules, left, grouping.order[at])
            left, group, total = left ^ chosen, group | chosen, total + grouping.order[at]
            high |= chosen & 15 if grouping.order[at] == 11 else 0
            if total == grouping.target:
                groups.append((group, high))
                group = high = total = 0
        return [*groups, (jacks, 0)] if jacks else groups


cdef int checked_card(object card) except -1:
    return card if type(card) is int and 0 <= card < CARDS else whole_number("card", card, 0, CARDS - 1)


cdef Mask card_worth(const RuleSet* rules, Mask cards, int value) noexcept:
    """One of `cards` that is worth `value`. An ace stands in for 11 only when no other card can."""
    cdef Mask rest = cards
    while rest:
        if rules.value[lowest_bit(rest) >> 2] == value:
            return rest & -rest
        rest &= rest - 1
    return cards & -cards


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


cdef CompiledRules compiled_rules(object rules):
    global as_rules
    if isinstance(rules, CompiledRules) and (<CompiledRules>rules).compiled.players:
        return rules
    if as_rules is None:
        as_rules = import_module("tablic_core.rules.rules").as_rules  # which imports this module
    cdef CompiledRules book = as_rules(rules)
    if not book.compiled.players:
        raise RulesError("these rules were never set up: make them with Rules.preset")
    return book


cdef object as_rules = None


cdef object illegal(const RuleSet* rules, Fault fault, int card, Mask taken, Mask table):
    cdef int rank = card >> 2
    name = card_text(card)
    if fault == DEAL_OVER:
        reason = "the deal is over"
    elif fault == NOT_IN_HAND:
        reason = f"{name} is not in the hand of the seat to move"
    elif fault == NOT_ON_TABLE:
        reason = f"{mask_text(taken & ~table)} {'are' if count_bits(taken & ~table) > 1 else 'is'} not on the table"
    elif fault == MUST_CAPTURE:
        reason = f"{name} can capture, and under these rules it must"
    elif takes_table(rules, rank):
        reason = "a jack takes the whole table or nothing"
    elif not face_sum(rules, to_counts(taken)):
        reason = "only a jack takes a jack on its own"
    else:
        shape = "groups that each add" if rules.multiple_groups else "one group that adds"
        reason = f"{mask_text(taken)} cannot be read as {shape} up to {'1 or 11' if rank == ACE else rules.value[rank]}"
        if taken & 15 and not rules.mixed_aces and count_bits((taken | card_bit(card)) & 15) > 1:
            reason += ", with the aces all 1 or all 11"
    return IllegalMoveError(f"cannot play {new_move(card, taken)}: {reason}")
