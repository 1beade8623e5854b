from .kernel.beliefs cimport BeliefModel
from .kernel.match cimport DealStatistics
from .kernel.network cimport Network
from .rulebook cimport RuleBook


cdef class Weights:
    cdef readonly RuleBook rules
    cdef Network network
    cdef BeliefModel beliefs
    cdef DealStatistics statistics
    cdef bytearray memory  # holds the network's arrays
    cdef object contents
