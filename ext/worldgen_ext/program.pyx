"""A lifted task in integers, as the compiler builds it. Each `add_` method gives the new item's number.

A term is an object, or a variable, which is numbered after the objects. Formulas are in negation normal form.
"""

cimport cython
from libc.stdint cimport int64_t
from libcpp.vector cimport vector

from worldgen_ext.arithmetic cimport DIFFERENCE, PRODUCT, QUOTIENT, SUM
from worldgen_ext.rows cimport Rows, add_row, end_row, group_by, row, row_count, view

FORMULA_KINDS = {
    "atom": ATOM, "not atom": NOT_ATOM, "same": SAME, "different": DIFFERENT,
    "and": AND, "or": OR, "forall": FORALL, "exists": EXISTS, ">=": AT_LEAST, ">": ABOVE,
}
OPERATIONS = {"+": SUM, "-": DIFFERENCE, "*": PRODUCT, "/": QUOTIENT}
PREDICATE_KINDS = {"static": STATIC, "fluent": FLUENT, "derived": DERIVED, "numeric": NUMERIC}


@cython.final
cdef class Program:
    def __init__(self, int object_count, list predicate_kinds):
        self.object_count = object_count
        self.predicate_kinds = [PREDICATE_KINDS[kind] for kind in predicate_kinds]
        self.term_types.assign(object_count, -1)
        self.has_variables, self.metric = "numeric" in predicate_kinds, -1

    def add_type(self, vector[int] members):
        return add_row(self.type_members, view(members))

    def add_variable(self, int type_number):
        self.term_types.push_back(type_number)
        return self.term_types.size() - 1

    def add_formula(self, str kind, vector[int] args):
        self.formula_kinds.push_back(FORMULA_KINDS[kind])
        return add_row(self.formula_args, view(args))

    def add_number(self, int64_t millionths):
        cdef vector[int] args = [self.numbers.size()]
        self.numbers.push_back(millionths)
        self.formula_kinds.push_back(NUMBER)
        return add_row(self.formula_args, view(args))

    def add_operation(self, str op, vector[int] parts):
        parts.insert(parts.begin(), <int>OPERATIONS[op])
        self.formula_kinds.push_back(OPERATION)
        return add_row(self.formula_args, view(parts))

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

    def add_change(self, int schema, int query, int condition, int is_decided, vector[int] literals):
        cdef vector[LiftedUpdate] updates
        self.schemas.at(schema).changes.push_back(Change(query, condition, is_decided, literals, updates))

    def add_update(self, int schema, int target, int amount, bint is_additive):
        """Adds to the schema's last change."""
        cdef vector[Change]* changes = &self.schemas.at(schema).changes
        changes.at(changes.size() - 1).updates.push_back(LiftedUpdate(target, amount, is_additive))

    def add_rule(self, int schema, int query, vector[int] heads, bint is_instance):
        self.rules.push_back(Rule(schema, query, heads, is_instance))

    def add_facts(self, atoms, dict predicates, dict objects, list values=None):
        """Initial atoms, each given once, and the numbers of their names. A function's has a value.

        They are sorted, so that the plan found does not depend on the order of a set.
        """
        cdef Rows keys
        cdef int index
        for atom in atoms:
            name, args = atom[0], atom[1]
            if name == "=":
                continue  # an entry, whose value comes with those of the functions
            keys.items.push_back(predicates[name])
            for arg in args:
                keys.items.push_back(objects[arg])
            end_row(keys)
        for index in sorted_rows(keys):
            add_row(self.facts, row(keys, index))
            self.fact_values.push_back(0 if values is None else values[index])


cdef vector[int] sorted_rows(Rows& rows) except *:
    """The rows' numbers in lexicographic order, by a radix sort. A short row comes before a longer one."""
    cdef vector[int] order, keys
    cdef Rows groups
    cdef int index, position, longest = 0, width = 1
    for index in range(row_count(rows)):
        order.push_back(index)
        longest = max(longest, row(rows, index).size())
    for index in rows.items:
        width = max(width, index + 2)
    for position in range(longest - 1, -1, -1):
        keys.clear()
        for index in order:
            keys.push_back(row(rows, index)[position] + 1 if position < row(rows, index).size() else 0)
        group_by(keys, width, groups)
        for index in range(<int>order.size()):
            keys[index] = order[groups.items[index]]
        order.swap(keys)
    return order
