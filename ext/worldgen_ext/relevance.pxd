cimport cython
from libcpp.vector cimport vector

from worldgen_ext.reach cimport Reach
from worldgen_ext.rows cimport Ints, Rows
from worldgen_ext.task cimport Task


@cython.final
cdef class Relevance:
    cdef Task task
    cdef Reach reach
    cdef vector[char] literals, variables, operators  # which are relevant
    cdef vector[int] pending_literals, pending_variables
    cdef Rows achievers, effects_of_literal, effect_owners, axioms, updates_of_variable, update_owners

    cdef int mark(self, int metric) except -1 nogil
    cdef int _follow_literal(self, int literal) except -1 nogil
    cdef int _follow_variable(self, int variable) except -1 nogil
    cdef int _keep(self, int number) except -1 nogil
    cdef int _need(self, Ints literals, int negated) except -1 nogil
    cdef int _need_either_way(self, Ints condition) except -1 nogil
    cdef int _read(self, int node) except -1 nogil
