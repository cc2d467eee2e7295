cimport cython
from libcpp.vector cimport vector

from worldgen_ext.rows cimport Ints, Rows
from worldgen_ext.task cimport Task


@cython.final
cdef class Relaxation:
    # Facts are the task's literals, and two more.
    cdef int always, goal, fact_count
    cdef vector[char] is_needed
    cdef vector[int] needed_negations, atoms

    # Actions. None has an empty precondition.
    cdef Rows preconditions
    cdef Rows effects
    cdef vector[int] owners  # an operator, or one of the next two
    cdef int axiom, assumption
    cdef Rows users  # by fact, the actions that need it

    cdef int list_facts(self, Ints state, vector[int]& facts) except -1 nogil
    cdef int _mark_needed(self, Task task) except -1 nogil
    cdef int _add_actions(self, Task task) except -1 nogil
    cdef int _add(self, Ints first, Ints second, Ints effects, int owner) except -1 nogil
