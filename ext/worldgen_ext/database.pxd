cimport cython
from libc.stdint cimport int64_t
from libcpp.vector cimport vector

from worldgen_ext.budget cimport Budget
from worldgen_ext.interner cimport Interner
from worldgen_ext.program cimport Program
from worldgen_ext.rows cimport Ints


@cython.final
cdef class Database:
    cdef Program program
    cdef Budget budget
    cdef int64_t max_answers
    cdef int schema  # the one being ground, to blame when a limit is passed; -1 for the goal

    cdef Interner atoms
    cdef int visible  # queries see the atoms below this number
    cdef Interner columns  # (predicate, position, object); position 0 stands for the whole predicate
    cdef vector[vector[int]] column_atoms

    cdef vector[int] binding  # each term's object, or -1
    cdef vector[char] is_member  # by type and object
    cdef vector[int] key, pending, trail
    cdef vector[int]* answers
    cdef int64_t answer_count, tries

    cdef int column(self, int predicate, int position, int value) except -1 nogil
    cdef int reveal_next(self, vector[int]& columns) except -1 nogil
    cdef Ints ground(self, int formula) noexcept nogil
    cdef int ask(self, int query, vector[int]& answers) except -1 nogil
    cdef int ask_with(self, int query, int formula, int atom, vector[int]& answers) except -1 nogil
    cdef void bind(self, vector[int]& variables, vector[int]& answers, size_t index) noexcept nogil
    cdef void unbind(self, vector[int]& variables) noexcept nogil
    cdef int refuse(self) except -1 with gil

    cdef int _join(self, int query, size_t first) except -1 nogil
    cdef int _enumerate(self, int query, size_t first) except -1 nogil
    cdef int _narrowest_column(self, int formula) noexcept nogil
    cdef bint _is_ground(self, int formula) noexcept nogil
    cdef bint _unify(self, int formula, int atom) noexcept nogil
    cdef void _undo(self, size_t mark) noexcept nogil
    cdef bint _possible(self, int formula) noexcept nogil
