from .kernel.beliefs cimport BeliefModel
from .kernel.match cimport DealStatistics
from .kernel.network cimport Network
from .rulebook cimport RuleBook


cdef class Weights:
    cdef readonly RuleBook rules
    cdef Network network
    cdef BeliefModel beliefs
    cdef DealStatistics statistics
    cdef char* memory  # holds the network's arrays
    cdef Py_ssize_t size
    cdef object contents
