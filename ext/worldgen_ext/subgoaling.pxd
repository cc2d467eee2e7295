cimport cython
from libcpp.vector cimport vector

from worldgen_ext.arithmetic cimport Amount
from worldgen_ext.ff cimport FF
from worldgen_ext.gains cimport Gains
from worldgen_ext.task cimport Task


@cython.final
cdef class Subgoaling(FF):
    cdef Task task
    cdef Gains gains
    cdef Amount* values  # of the state being judged
    cdef vector[double] deficits  # by comparison; 0 until it is worked out
    cdef vector[int] repetitions, best_helps  # by comparison
    cdef vector[double] balances  # by variable, its value after the relaxed plan
    cdef vector[int] goals

    cdef int _choose_goals(self) except -1 nogil
    cdef int _count(self, size_t first) except -1 nogil
    cdef int _enable(self, int help) except -1 nogil
    cdef int _want(self, int fact) except -1 nogil
    cdef int _supply(self) except -1 nogil
    cdef int _supporter(self, int fact) noexcept nogil
