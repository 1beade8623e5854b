from ..kernel.eval.evaluator cimport Evaluator
from ..kernel.game.match cimport DealStatistics
from ..rules.compiled cimport CompiledRules
from .weights cimport Weights


# How positions are judged under one set of rules. It keeps alive all that `evaluator` points to.
cdef class Evaluation:
    cdef CompiledRules rules
    cdef Weights weights
    cdef Evaluator evaluator
    cdef DealStatistics statistics
    cdef str label


# `weights` is None for the shipped ones.
cdef Evaluation evaluation_for(CompiledRules rules, Weights weights, bint plain)
