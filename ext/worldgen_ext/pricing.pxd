cimport cython
from libc.stdint cimport int64_t
from libcpp.vector cimport vector

from worldgen_ext.bounds cimport Bounds
from worldgen_ext.linear cimport Linear
from worldgen_ext.task cimport Task


@cython.final
cdef class Pricing:
    cdef Task task
    cdef Bounds bounds
    cdef vector[double] weights  # by variable
    cdef Linear form
    cdef bint is_linear, is_constant, may_fall

    cdef int64_t least_cost(self, int number) except -1 nogil
    cdef int _add_change(self, int update) except -1 nogil
