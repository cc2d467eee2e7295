cimport cython
from libcpp.vector cimport vector

from worldgen_ext.rows cimport Ints, Rows
from worldgen_ext.task cimport Task


@cython.final
cdef class StateSpace:
    cdef Task task
    cdef Rows watchers  # by atom, the operators to try where it is true; the last row is always tried
    cdef Rows axioms_by_stratum
    cdef Rows axioms_by_literal
    cdef vector[int] unmet, ready, atoms

    cdef int list_applicable(self, Ints state, vector[int]& operators) except -1 nogil
    cdef int successor(self, Ints state, int number, vector[int]& result) except -1 nogil
    cdef int derive(self, Ints state) except -1 nogil
    cdef int enter(self, bytes packed, vector[int]& state) except -1
    cdef int _choose_watchers(self) except -1 nogil
