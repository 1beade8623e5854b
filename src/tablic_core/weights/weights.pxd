from ..kernel.belief.beliefs cimport BeliefModel
from ..kernel.eval.network cimport Network
from ..kernel.game.match cimport DealStatistics
from ..rules.compiled cimport CompiledRules


cdef class Weights:
    cdef readonly CompiledRules rules
    cdef Network network
    cdef BeliefModel beliefs
    cdef DealStatistics statistics
    cdef char* memory  # holds the network's arrays
    cdef Py_ssize_t size
    cdef object contents
