"""The compiled half of Rules. The kernel has the presets, the values that each rule may take, and their conflicts."""

from ..kernel.base.shared cimport Error, error_text
from ..kernel.game cimport presets, tables

from ..errors import RulesError

PRESETS = tuple([presets.PRESETS[at].name.decode() for at in range(presets.PRESET_COUNT)])


cdef class CompiledRules:
    pass


cdef tuple describe(const presets.RuleField* rule):
    span = range(rule.low, rule.high + 1)
    words = {rule.first_word + at: rule.words[at].decode() for at in range(2) if rule.words[at]}
    return rule.name.decode(), (rule.also, *span) if rule.also < rule.low and span else span, words


def rule_choices():
    """For each rule its name, the numbers that it may be, and its words by their numbers."""
    return [describe(&presets.RULES[at]) for at in range(presets.RULE_COUNT)]


def compile_rules(CompiledRules rules not None, str text):
    """Sets up a new Rules from a preset's name and overrides, and returns the number of each rule."""
    cdef Error error = presets.read_rules(&rules.choices, text.encode())
    if error:
        fields = tuple([row[0] for at, row in enumerate(rule_choices()) if (rules.choices.at_fault >> at) & 1])
        raise RulesError(error_text(error).decode()).about(fields=fields)
    tables.compile_rules(&rules.compiled, &rules.choices)
    return rules.choices.of
