cimport cython
from libc.stdint cimport int64_t
from libcpp.vector cimport vector

from worldgen_ext.arithmetic cimport Amount
from worldgen_ext.linear cimport Linear
from worldgen_ext.relaxation cimport Relaxation
from worldgen_ext.rows cimport Rows
from worldgen_ext.task cimport Task


cdef struct Help:  # an action may bring a comparison nearer to holding
    int comparison
    bint is_repeatable  # it only adds to variables
    double gain  # in millionths, or 0 if that depends on the state


@cython.final
cdef class Gains:
    cdef Task task
    cdef Relaxation relaxation
    cdef vector[Help] helps
    cdef vector[int] first_helps  # by action, and one more
    cdef Rows enablers  # by help, the moves that may raise its gain
    cdef vector[int64_t] scratch
    cdef Linear slack, form

    cdef double gain_in(self, Amount* values, int action, int comparison) except? -1 nogil
    cdef double change(self, Amount* values, int update) noexcept nogil
    cdef int _add_help(self, int action, int comparison) except -1 nogil
