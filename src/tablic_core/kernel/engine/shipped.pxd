# Which of the shipped weights serve which rules. They are numbered by preset, and then by players.
from ..game.presets cimport (
    CARD_POINTS, CLEARING_BONUS, INSTANT_BONUS, MOST_CARDS, PLAYERS, PRESET_COUNT, PRESETS, RULE_COUNT, TARGET,
    TIED_MOST_CARDS, Choices, choose_preset, chosen,
)

cdef enum:
    SHIPPED_COUNT = 3 * PRESET_COUNT
    NO_WEIGHTS = -1
    MOST_FOR_CARDS = 20
    MOST_BONUS = 10


cdef inline const char* shipped_name(int number) noexcept nogil:
    return PRESETS[number // 3].weights[number % 3]


cdef inline void shipped_rules(int number, Choices* trained) noexcept nogil:
    choose_preset(trained, number // 3)
    trained.of[<int>PLAYERS] = 2 + number % 3


cdef inline int differences(const Choices* rules, const Choices* other) noexcept nogil:
    """In how many rules the play of a deal differs."""
    # Between two sides a tie for most cards leaves the lead as it is, whoever scores for it.
    cdef int rule, count = 0, idle = 1 << TARGET | 1 << INSTANT_BONUS | (chosen(rules, PLAYERS) != 3) << TIED_MOST_CARDS
    for rule in range(RULE_COUNT):
        count += rules.of[rule] != other.of[rule] and not (idle >> rule) & 1
    return count


cdef inline bint has_like_stakes(const Choices* rules, const Choices* trained) noexcept nogil:
    """Whether a network trained under `trained` plays better under `rules` than the plain evaluator, as measured."""
    cdef int bonus = chosen(rules, CLEARING_BONUS), trained_bonus = chosen(trained, CLEARING_BONUS)
    return (
        chosen(rules, PLAYERS) == chosen(trained, PLAYERS) and chosen(rules, CARD_POINTS)
        and chosen(rules, MOST_CARDS) <= MOST_FOR_CARDS
        and (bonus == trained_bonus or trained_bonus == 1 and 0 <= bonus <= MOST_BONUS)
    )


cdef inline int nearest_weights(const Choices* rules) noexcept nogil:
    """Those for the most similar rules, or NO_WEIGHTS if all were trained for other stakes."""
    cdef int number, nearest = NO_WEIGHTS, fewest = RULE_COUNT + 1
    cdef Choices trained
    for number in range(SHIPPED_COUNT):
        shipped_rules(number, &trained)
        if has_like_stakes(rules, &trained) and differences(rules, &trained) < fewest:
            nearest, fewest = number, differences(rules, &trained)
    return nearest
