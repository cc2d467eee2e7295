cimport cython
from libc.stdint cimport uint64_t
from libcpp.vector cimport vector

from worldgen_ext.cost_queue cimport CostQueue
from worldgen_ext.relaxation cimport Relaxation
from worldgen_ext.rows cimport Ints


@cython.final
cdef class FF:
    cdef Relaxation relaxation
    cdef vector[uint64_t] fresh_tallies, tallies  # by action
    cdef vector[uint64_t] offers  # by fact, the best so far
    cdef vector[int] demand  # by fact, how many actions of the relaxed plan need it
    cdef unsigned int salt  # an action's rank among equally cheap ones is its number, exclusive-or this
    cdef vector[char] in_plan, is_preferred  # by owner
    cdef vector[int] relaxed_plan, subgoals, facts
    cdef CostQueue queue

    cdef int evaluate(self, Ints state) except -2 nogil
    cdef int harm(self, Ints preconditions, Ints effects) noexcept nogil
    cdef int _explore(self, Ints state) except -1 nogil
    cdef int _extract_plan(self) except -1 nogil
