cimport cython
from libc.stdint cimport int64_t
from libcpp.vector cimport vector

from worldgen_ext.arithmetic cimport Amount, Comparison, Node, Update
from worldgen_ext.rows cimport Ints, Rows


@cython.final
cdef class Task:
    cdef readonly int atom_count
    cdef readonly int fluent_count  # the atoms from here on are derived
    cdef readonly int variable_count
    cdef int word_count  # of a state's bitset, which two words for each variable follow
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

    # Numbers. All of this is empty in a task without variables.
    cdef vector[Node] nodes
    cdef vector[char] is_total  # by node: it has a value in every state, unless it overflows
    cdef vector[Comparison] comparisons  # their atoms count as derived, and no condition negates one
    cdef vector[int] comparison_of  # by atom, or -1
    cdef Rows operator_updates  # numbers into the next two, in order of variable
    cdef vector[Update] updates
    cdef Rows update_conditions
    cdef readonly bint has_overflowed  # in folding constants

    # With a metric, a step costs what it adds to it, and `costs` are lower bounds unless it `may_fall`.
    cdef int metric  # the node to minimise, or -1
    cdef readonly bint may_fall
    cdef vector[int] tallies  # variables that only add up costs, so that a search can leave them unchanged
    cdef vector[double] ceilings  # by move, as in `bounds`; only a pruned task has them

    # Each atom's, variable's and operator's number in whatever this task was made from.
    cdef vector[int] atom_origins
    cdef vector[int] variable_origins
    cdef vector[int] operator_origins

    cdef int lay_out(self) except -1 nogil
    cdef size_t size_in_bytes(self) noexcept nogil
    cdef int load(self, bytes packed, vector[int]& state) except -1
    cdef bytes dump(self, vector[int]& state)


cdef inline Amount* values_in(Task task, Ints state) noexcept nogil:
    return <Amount*>(state.data() + task.word_count)
