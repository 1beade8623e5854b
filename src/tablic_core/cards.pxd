from .kernel.base.counts cimport Mask


cdef class Card:
    cdef readonly int index


cdef class Move:
    cdef int card_index
    cdef readonly Mask taken_mask


cdef Move new_move(int card, Mask taken)
cdef Move plain_move(object move)
cdef bint plain_mask(object cards, Mask* mask) except -1
cdef Move as_move(object move, Mask hand, Mask table, Mask guessed=*)
cdef Mask mask_from(object cards, str field) except? 0
cdef (int, Mask) card_and_mask(object card, object cards, str field) except *
cdef Mask checked_mask(str name, object mask) except? 0
cdef tuple cards_in(Mask mask)
