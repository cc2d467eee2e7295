cimport cython
from libc.stdint cimport int64_t
from libcpp.vector cimport vector

from worldgen_ext.rows cimport Rows


@cython.final
cdef class Task:
    cdef readonly int atom_count
    cdef readonly int fluent_count  # the atoms from here on are derived
    cdef vector[int] initial  # a state without its derived atoms
    cdef vector[int] goal

    # Operators. Their conditions and effects are literals.
    cdef Rows preconditions
    cdef Rows effects  # unconditional, and never both literals of one atom
    cdef Rows conditional_effects  # numbers into the next two
    cdef Rows effect_conditions
    cdef vector[int] effect_literals
    cdef vector[int64_t] costs

    # Axioms. A body negates only fluents and atoms of lower strata.
    cdef Rows bodies
    cdef vector[int] heads  # atoms
    cdef vector[int] strata

    # Each atom's and operator's number in whatever this task was made from.
    cdef vector[int] atom_origins
    cdef vector[int] operator_origins

    cdef size_t size_in_bytes(self) noexcept nogil
    cdef int load(self, bytes packed, vector[int]& state) except -1
    cdef bytes dump(self, vector[int]& state)
