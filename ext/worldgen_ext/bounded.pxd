from libc.stdint cimport int64_t
from libcpp.vector cimport vector

from worldgen_ext.budget cimport Budget
from worldgen_ext.interner cimport Interner
from worldgen_ext.rows cimport Ints
from worldgen_ext.state_space cimport StateSpace
from worldgen_ext.task cimport Task


cdef struct Visit:  # one way of reaching a state
    int64_t g
    int state
    int parent  # a visit
    int number  # of the operator that led here


cdef class BoundedSearch:
    cdef public int64_t bound
    cdef readonly int64_t evaluations
    cdef Task task
    cdef StateSpace space
    cdef Budget budget
    cdef Interner states
    cdef vector[Visit] visits
    cdef vector[int] cheapest  # by state, a visit
    cdef vector[int] state, following, operators
    cdef int found  # a visit to a goal state that beats the bound, or -1

    cdef int step(self) except -1 nogil
    cdef size_t size_in_bytes(self) noexcept nogil
    cdef int begin(self, bytes packed) except -1
    cdef int visit(self, Ints state, int parent, int number) except -2 nogil
    cdef bint is_stale(self, int visit) noexcept nogil
    cdef int load(self, int visit) except -1 nogil
