"""A lifted task in integers, as the compiler builds it. Each `add_` method gives the new item's number.

A term is an object, or a variable, which is numbered after the objects. Formulas are in negation normal form.
"""

cimport cython
from libc.stdint cimport int64_t
from libcpp.vector cimport vector

from worldgen_ext.rows cimport add_row, view

FORMULA_KINDS = {
    "atom": ATOM, "not atom": NOT_ATOM, "same": SAME, "different": DIFFERENT,
    "and": AND, "or": OR, "forall": FORALL, "exists": EXISTS,
}
PREDICATE_KINDS = {"static": STATIC, "fluent": FLUENT, "derived": DERIVED}


@cython.final
cdef class Program:
    def __init__(self, int object_count, list predicate_kinds):
        self.object_count = object_count
        self.predicate_kinds = [PREDICATE_KINDS[kind] for kind in predicate_kinds]
        self.term_types.assign(object_count, -1)

    def add_type(self, vector[int] members):
        return add_row(self.type_members, view(members))

    def add_variable(self, int type_number):
        self.term_types.push_back(type_number)
        return self.term_types.size() - 1

    def add_formula(self, str kind, vector[int] args):
        self.formula_kinds.push_back(FORMULA_KINDS[kind])
        return add_row(self.formula_args, view(args))

    def add_query(self, vector[int] variables, vector[int] atoms, int test):
        self.queries.push_back(Query(variables, atoms, test))
        return self.queries.size() - 1

    def add_schema(
        self, vector[int] parameters, int precondition, int64_t fixed_cost, vector[int] cost_atoms,
        int stratum,
    ):
        cdef vector[Change] changes
        self.schemas.push_back(Schema(parameters, precondition, changes, fixed_cost, cost_atoms, stratum))
        return self.schemas.size() - 1

    def add_change(self, int schema, int query, int condition, vector[int] literals):
        self.schemas.at(schema).changes.push_back(Change(query, condition, literals))

    def add_rule(self, int schema, int query, vector[int] heads, bint is_instance):
        self.rules.push_back(Rule(schema, query, heads, is_instance))

    def add_fact(self, vector[int] atom, int64_t value=0):
        """An initial atom, given once: its predicate, then its objects. A cost function's has a value."""
        add_row(self.facts, view(atom))
        self.fact_values.push_back(value)
