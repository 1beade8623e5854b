from ..kernel.game.ruleset cimport RuleSet


cdef class CompiledRules:
    cdef RuleSet compiled
