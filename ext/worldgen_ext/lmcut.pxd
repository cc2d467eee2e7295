cimport cython
from libc.stdint cimport int64_t
from libcpp.vector cimport vector

from worldgen_ext.budget cimport Budget
from worldgen_ext.cost_queue cimport CostQueue
from worldgen_ext.relaxation cimport Relaxation
from worldgen_ext.rows cimport Ints, Rows


@cython.final
cdef class LandmarkCut:
    cdef Relaxation relaxation
    cdef Rows achievers  # by fact
    cdef Rows actions  # by owner
    cdef vector[int64_t] full_costs, costs  # by owner

    cdef vector[int64_t] h_max  # by fact
    cdef vector[int] precondition_counts, unmet, supporters  # by action
    cdef vector[char] in_zone, in_cut
    cdef vector[int] zone, cut, facts
    cdef CostQueue queue

    # What the last expanded state's evaluation found.
    cdef Rows cuts
    cdef vector[int64_t] cut_costs, costs_left

    cdef int64_t evaluate_parent(self, Ints state, Budget budget) except -2 nogil
    cdef int64_t evaluate_child(self, Ints state, int number, Budget budget) except -2 nogil
    cdef int64_t _cut_until_free(self, Ints state, bint record, Budget budget) except -2 nogil
    cdef int _explore(self, Ints state) except -1 nogil
    cdef int _find_cut(self) except -1 nogil
    cdef bint _starts_in_zone(self, int action) noexcept nogil
    cdef int _narrowest_precondition(self, int action) noexcept nogil
    cdef int _update(self) except -1 nogil
    cdef int _reconsider(self, int action) except -1 nogil
    cdef int _achieve(self, int action, int64_t cost) except -1 nogil
