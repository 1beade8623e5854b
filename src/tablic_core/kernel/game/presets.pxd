# From a text such as "tablic players=4" to the value of every rule, checked.
from libc.string cimport strcspn, strspn

from ..base.shared cimport (
    TABLIC_BAD_RULE_VALUE, TABLIC_BOTTOM_BURIED, TABLIC_BOTTOM_RESHUFFLED, TABLIC_IDLE_JACK, TABLIC_NOTHING_SCORES,
    TABLIC_OK, TABLIC_REPEATED_RULE, TABLIC_UNKNOWN_PRESET, TABLIC_UNKNOWN_RULE, Error,
)

cdef enum Rule:
    PLAYERS, JACK_VALUE, QUEEN_VALUE, KING_VALUE, MIXED_ACES, JACK_TAKES_TABLE, CLEARING_BONUS, LAST_CARD_BONUS
    LEFTOVERS_TO_LAST, BURY_JACKS, RESHUFFLE, TARGET, INSTANT_BONUS, CARD_POINTS, TWO_OF_CLUBS, MOST_CARDS
    TIED_MOST_CARDS, MULTIPLE_GROUPS, MUST_CAPTURE, SHOW_BOTTOM

cdef enum:
    RULE_COUNT = 20
    PRESET_COUNT = 4

cdef extern from "kernel/game/presets.h" nogil:
    ctypedef struct RuleField "tb_rule":
        const char* name
        int usual, low, high, also, first_word
        const char* words[4]

    ctypedef struct Preset "tb_preset":
        const char* name
        const char* rules
        const char* weights[3]

    const RuleField RULES "TB_RULES" [RULE_COUNT]
    const Preset PRESETS "TB_PRESETS" [PRESET_COUNT]
    const char* SPACES '" ,\\t\\r\\n"'

cdef struct Choices:
    int of[RULE_COUNT]
    int at_fault  # after a conflict, a bit for each rule in it


cdef inline char folded(char letter) noexcept nogil:
    return letter + 32 if c'A' <= letter <= c'Z' else c'_' if letter == c'-' else letter


cdef inline bint spells(const char* text, size_t length, const char* word) noexcept nogil:
    """Whatever the case, and with - for _."""
    cdef size_t at = 0
    while word and at < length and folded(text[at]) == folded(word[at]):
        at += 1
    return word and at == length and not word[at]


cdef inline bint read_value(const RuleField* rule, const char* text, size_t length, int* value) noexcept nogil:
    cdef size_t at
    for at in range(4):
        if spells(text, length, rule.words[at]):
            value[0] = rule.first_word + at % 2
            return True
    if not 0 < length <= 6 or strspn(text, b"0123456789") != length:
        return False
    value[0] = 0
    for at in range(length):
        value[0] = 10 * value[0] + text[at] - c'0'
    return rule.low <= value[0] <= rule.high or value[0] == rule.also


cdef inline Error lay_over(Choices* choices, const char* text) noexcept nogil:
    """Sets the rules that `text` names."""
    cdef int rule, given = 0
    cdef size_t length, name
    text += strspn(text, SPACES)
    while text[0]:
        length, name, rule = strcspn(text, SPACES), strcspn(text, b"="), 0
        while rule < RULE_COUNT and not spells(text, name, RULES[rule].name):
            rule += 1
        if rule == RULE_COUNT or name >= length:
            return TABLIC_UNKNOWN_RULE
        if (given >> rule) & 1:
            return TABLIC_REPEATED_RULE
        if not read_value(&RULES[rule], text + name + 1, length - name - 1, &choices.of[rule]):
            return TABLIC_BAD_RULE_VALUE
        given |= 1 << rule
        text += length + strspn(text + length, SPACES)
    if not (given >> JACK_TAKES_TABLE) & 1:
        choices.of[<int>JACK_TAKES_TABLE] = choices.of[<int>JACK_VALUE] == 0
    return TABLIC_OK


cdef inline void choose_preset(Choices* choices, int preset) noexcept nogil:
    cdef int rule
    for rule in range(RULE_COUNT):
        choices.of[rule] = RULES[rule].usual
    choices.at_fault = 0
    lay_over(choices, PRESETS[preset].rules)


cdef inline int chosen(const Choices* choices, Rule rule) noexcept nogil:
    return choices.of[<int>rule]


cdef inline Error find_conflict(Choices* choices) noexcept nogil:
    if chosen(choices, SHOW_BOTTOM) and chosen(choices, RESHUFFLE):
        choices.at_fault = 1 << SHOW_BOTTOM | 1 << RESHUFFLE
        return TABLIC_BOTTOM_RESHUFFLED
    if chosen(choices, SHOW_BOTTOM) and chosen(choices, BURY_JACKS):
        choices.at_fault = 1 << SHOW_BOTTOM | 1 << BURY_JACKS
        return TABLIC_BOTTOM_BURIED
    if not (chosen(choices, JACK_VALUE) or chosen(choices, JACK_TAKES_TABLE)):
        choices.at_fault = 1 << JACK_VALUE | 1 << JACK_TAKES_TABLE
        return TABLIC_IDLE_JACK
    if not (chosen(choices, CARD_POINTS) or chosen(choices, MOST_CARDS) or chosen(choices, CLEARING_BONUS)):
        choices.at_fault = 1 << CARD_POINTS | 1 << MOST_CARDS | 1 << CLEARING_BONUS
        return TABLIC_NOTHING_SCORES
    return TABLIC_OK


cdef inline Error read_rules(Choices* choices, const char* text) noexcept nogil:
    cdef int preset
    text += strspn(text, SPACES)
    cdef size_t length = strcspn(text, SPACES)
    choices.at_fault = 0
    for preset in range(PRESET_COUNT):
        if spells(text, length, PRESETS[preset].name):
            choose_preset(choices, preset)
            return lay_over(choices, text + length) or find_conflict(choices)
    return TABLIC_UNKNOWN_PRESET
