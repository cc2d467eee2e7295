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
    AT_LEAST = 8  # two expressions
    ABOVE = 9
    # An expression is one of these, or the ATOM of a function.
    NUMBER = 10  # its place in `numbers`
    OPERATION = 11  # a kind of node, then expressions


cdef enum:  # kinds of predicate
    STATIC = 0
    FLUENT = 1
    DERIVED = 2
    NUMERIC = 3  # a function that changes. The atom of any function says that it has a value.


cdef struct Query:  # the bindings of `variables` that make all `atoms` true and may make `test` true
    vector[int] variables
    vector[int] atoms
    int test


cdef struct Rule:  # each answer to the query makes the `heads` reachable
    int schema
    int query
    vector[int] heads
    bint is_instance  # the query's variables are the schema's parameters


cdef struct LiftedUpdate:
    int target
    int amount
    bint is_additive


cdef struct Change:  # each answer to the query has these effects, where the condition holds
    int query
    int condition
    int is_decided  # a formula that fails if an undefined number leaves the condition open; or -1
    vector[int] literals
    vector[LiftedUpdate] updates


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
    cdef vector[int64_t] numbers
    cdef public int goal, metric
    cdef bint has_variables
