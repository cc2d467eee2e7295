cimport cython
from libcpp.utility cimport pair
from libcpp.vector cimport vector

from worldgen_ext.linear cimport Linear
from worldgen_ext.rows cimport Ints
from worldgen_ext.task cimport Task

ctypedef pair[double, double] Interval


@cython.final
cdef class Bounds:
    cdef Task task
    cdef vector[double] ceilings  # by move: the most that the variable can be, or minus the least
    cdef vector[int] growths, last_rounds  # by move
    cdef int round
    cdef Linear form, condition, combined

    cdef bint may_hold(self, int comparison) except -1 nogil
    cdef int widen(self, int number, int update) except -1 nogil
    cdef int ways(self, int number, int update) except -1 nogil
    cdef double highest_after(self, Linear& form, int number, int update) except? -1 nogil
    cdef double _result(self, int number, int update, int way) except? -1 nogil
    cdef double _highest_given(self, Linear& form, Ints literals) except? -1 nogil
    cdef double _highest(self, Linear& form) noexcept nogil
    cdef Interval _interval(self, int node) noexcept nogil
