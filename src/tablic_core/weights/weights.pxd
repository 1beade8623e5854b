from ..kernel.engine.door cimport Evaluation as KernelEvaluation
from ..rules.compiled cimport CompiledRules


cdef class Weights:
    cdef readonly CompiledRules rules
    cdef readonly object _contents
    cdef void* networks


# How positions are judged under one set of rules. It keeps alive all that `compiled` points to.
cdef class Evaluation:
    cdef CompiledRules rules
    cdef Weights weights
    cdef KernelEvaluation compiled
    cdef str label


# `weights` is None for the shipped ones.
cdef Evaluation evaluation_for(CompiledRules rules, Weights weights, bint plain)
