from ..kernel.game.presets cimport Choices
from ..kernel.game.ruleset cimport RuleSet


cdef class CompiledRules:
    cdef Choices choices
    cdef RuleSet compiled
