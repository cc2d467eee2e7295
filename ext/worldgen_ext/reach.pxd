cimport cython
from libcpp.vector cimport vector

from worldgen_ext.bounds cimport Bounds
from worldgen_ext.rows cimport Ints
from worldgen_ext.task cimport Task


@cython.final
cdef class Reach:
    cdef Task task
    cdef vector[char] reached  # by literal
    cdef vector[char] is_barred  # by operator
    cdef Bounds bounds  # None in a task without variables

    cdef bint all_reached(self, Ints literals) noexcept nogil
    cdef bint may_apply(self, int number) noexcept nogil
    cdef int _explore(self) except -1 nogil
    cdef int _apply(self, int number) except -1 nogil
    cdef bint _add(self, int literal) noexcept nogil
