from ..kernel.belief.beliefs cimport BeliefModel
from ..kernel.eval.evaluator cimport Evaluator
from ..kernel.game.match cimport DealStatistics
from ..kernel.network.network cimport Network
from ..rules.compiled cimport CompiledRules


cdef class Weights:
    cdef readonly CompiledRules rules
    cdef Network networks[3]
    cdef Evaluator evaluator  # points to those, and to the beliefs
    cdef BeliefModel beliefs
    cdef DealStatistics statistics
    cdef char* memory  # holds the networks' arrays
    cdef Py_ssize_t size
    cdef readonly object _contents
