cimport cython
from libcpp.vector cimport vector

from worldgen_ext.rows cimport Ints, Rows
from worldgen_ext.task cimport Task


@cython.final
cdef class Relaxation:
    # Facts are the task's literals, two more, and then the moves of the variables.
    cdef int always, goal, first_move, fact_count
    cdef Task task
    cdef vector[char] is_needed
    cdef vector[int] needed_negations, atoms

    # Actions. None has an empty precondition.
    cdef Rows preconditions
    cdef Rows effects
    cdef vector[int] owners  # an operator, or one of the next two
    cdef int axiom, assumption
    cdef Rows users  # by fact, the actions that need it
    cdef Rows updates  # by action, in a task with variables
    cdef Rows helped  # by move, the comparisons that it may make true
    cdef int first_link  # the actions from here on lead from a move to such a comparison

    cdef int list_facts(self, Ints state, vector[int]& facts) except -1 nogil
    cdef int _mark_needed(self, Task task) except -1 nogil
    cdef int _add_actions(self, Task task) except -1 nogil
    cdef int _add_updates(self, int number) except -1 nogil
    cdef int _list_moves(self, int update, vector[int]& facts) except -1 nogil
    cdef int _add_links(self) except -1 nogil
    cdef int _add(self, Ints first, Ints second, Ints effects, int owner, Ints updates) except -1 nogil
