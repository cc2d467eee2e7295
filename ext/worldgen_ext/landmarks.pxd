cimport cython
from libcpp.vector cimport vector

from worldgen_ext.budget cimport Budget
from worldgen_ext.relaxation cimport Relaxation
from worldgen_ext.rows cimport Ints, Rows


@cython.final
cdef class Landmarks:
    cdef Relaxation relaxation
    cdef Rows achievers
    cdef vector[vector[int]] labels  # by fact, the facts that every way to it passes through
    cdef vector[int] unmet, stamps, gathered, pending
    cdef vector[char] is_reached, is_pending
    cdef int stamp

    cdef vector[int] facts  # the landmarks
    cdef Rows needed_for  # by landmark, those that it must hold just before
    cdef vector[char] is_goal

    cdef int discover(self, Ints state, Budget budget) except -1 nogil
    cdef int evaluate(self, Ints state, Ints accepted) noexcept nogil
    cdef int _propagate(self, Ints state, Budget budget) except -1 nogil
    cdef int _gather(self, int action) except -1 nogil
    cdef int _offer(self, int fact) except -1 nogil
    cdef int _order(self) except -1 nogil
    cdef bint _passes_through(self, int action, int fact) noexcept nogil
