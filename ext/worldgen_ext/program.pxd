cimport cython
from libc.stdint cimport int64_t
from libcpp.vector cimport vector

from worldgen_ext.rows cimport Rows


cdef enum:  # kinds of formula, with their arguments
    ATOM = 0  # predicate, terms
    NOT_ATOM = 1
    SAME = 2  # two terms
    DIFFERENT = 3
    AND = 4  # formulas
    OR = 5
    FORALL = 6  # query, formula
    EXISTS = 7


cdef enum:  # kinds of predicate
    STATIC = 0
    FLUENT = 1
    DERIVED = 2


cdef struct Query:  # the bindings of `variables` that make all `atoms` true and may make `test` true
    vector[int] variables
    vector[int] atoms
    int test


cdef struct Rule:  # each answer to the query makes the `heads` reachable
    int schema
    int query
    vector[int] heads
    bint is_instance  # the query's variables are the schema's parameters


cdef struct Change:  # each answer to the query makes the literals true, where the condition holds
    int query
    int condition
    vector[int] literals


cdef struct Schema:  # an action, or the rule of a derived predicate
    vector[int] parameters
    int precondition
    vector[Change] changes
    int64_t fixed_cost
    vector[int] cost_atoms
    int stratum  # -1 for an action


@cython.final
cdef class Program:
    cdef int object_count
    cdef vector[int] predicate_kinds
    cdef Rows type_members
    cdef vector[int] term_types
    cdef vector[int] formula_kinds
    cdef Rows formula_args
    cdef vector[Query] queries
    cdef vector[Rule] rules
    cdef vector[Schema] schemas
    cdef Rows facts
    cdef vector[int64_t] fact_values
    cdef public int goal
