from ..kernel.base.counts cimport Mask


cdef class Ledger:
    cdef object error
    cdef list steps  # a code, the places that it may come from (likeliest first), where it goes, and who named it
    cdef list chosen  # the card of each step
    cdef list places  # by card
    cdef Mask named  # the cards that were typed with their suits
    cdef int revision  # counts the times that earlier cards may have changed suits

    cpdef slice note(self, codes, tuple sources, str target, str field)
    cpdef tuple note_move(self, list codes, tuple sources, str pile, str field)
    cpdef list cards(self, slice key)
    cpdef Mask mask(self, slice key) except? 0
    cpdef Mask mask_at(self, str place) except? 0
    cpdef Mask guessed(self) except? 0
