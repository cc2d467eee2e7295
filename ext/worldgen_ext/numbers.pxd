cimport cython
from libcpp.vector cimport vector

from worldgen_ext.database cimport Database
from worldgen_ext.expressions cimport Expressions
from worldgen_ext.program cimport Change, Program
from worldgen_ext.rows cimport Ints
from worldgen_ext.task cimport Task


@cython.final
cdef class Numbers:
    cdef Database database
    cdef Program program
    cdef Task task
    cdef Expressions table
    cdef vector[int] variables  # each database atom's variable, or -1
    cdef size_t first_update  # of the operator being ground

    cdef int number_variables(self) except -1 nogil
    cdef int node(self, int expression) except -1 nogil
    cdef int add_updates(self, Change* change, Ints condition) except -1 nogil
    cdef int end_operator(self) except -1 nogil
    cdef int finish(self) except -1 nogil
