cimport cython
from libc.stdint cimport int64_t
from libcpp.vector cimport vector

from worldgen_ext.rows cimport Ints, Rows
from worldgen_ext.task cimport Task


@cython.final
cdef class StateSpace:
    cdef Task task
    cdef readonly bint has_overflowed
    cdef int64_t step_work  # of making one successor
    cdef int64_t step_cost  # of the last successor
    cdef Rows watchers  # by atom, the operators to try where it is true; the last row is always tried
    cdef Rows axioms_by_stratum
    cdef Rows axioms_by_literal
    cdef Rows readers  # by variable, the comparisons
    cdef vector[int] underived  # a bitset of the atoms that no axiom sets
    cdef vector[int] unmet, ready, atoms

    cdef int list_applicable(self, Ints state, vector[int]& operators) except -1 nogil
    cdef int successor(self, Ints state, int number, vector[int]& result) except -1 nogil
    cdef int take(self, int number, vector[int]& state, vector[int]& scratch) except -1 nogil
    cdef int enter(self, bytes packed, vector[int]& state) except -1
    cdef int _derive(self, Ints state) except -1 nogil
    cdef bint _update(self, Ints state, int number, Ints result) noexcept nogil
    cdef void _compare(self, int comparison, Ints state) noexcept nogil
    cdef void _price(self, Ints state, Ints result) noexcept nogil
    cdef int _choose_watchers(self) except -1 nogil
    cdef int _list_readers(self) except -1 nogil
