"""The numeric side of grounding: variables, expressions and updates.

A function that no action changes is folded in as a constant. One that changes has a variable wherever it
may come to have a value. Variable 0 never has one, and is the target of each update that cannot succeed.
"""

cimport cython
from libcpp.algorithm cimport sort
from libcpp.utility cimport pair

from worldgen_ext.arithmetic cimport OVERFLOWED, UNDEFINED, Update
from worldgen_ext.database cimport Database
from worldgen_ext.expressions cimport add_variable, constant, is_void, operation
from worldgen_ext.interner cimport find
from worldgen_ext.program cimport ATOM, NUMBER, NUMERIC, STATIC, Change, LiftedUpdate
from worldgen_ext.rows cimport Ints, add_row, end_row, row, row_count, view
from worldgen_ext.task cimport Task, values_in

cdef int BOTH_WAYS = 3


@cython.final
cdef class Numbers:
    def __init__(self, Database database not None, Task task not None):
        self.database, self.program, self.task = database, database.program, task

    cdef int number_variables(self) except -1 nogil:
        cdef int atom
        if not self.program.has_variables:
            return 0
        self.variables.assign(row_count(self.database.atoms.keys), -1)
        add_variable(self.table, False)
        self.task.variable_origins.push_back(-1)
        for atom in range(row_count(self.database.atoms.keys)):
            if self.program.predicate_kinds[row(self.database.atoms.keys, atom)[0]] == NUMERIC:
                self.variables[atom] = add_variable(self.table, atom < row_count(self.program.facts))
                self.task.variable_origins.push_back(atom)
        self.task.variable_count = self.task.variable_origins.size()
        return 0

    cdef int node(self, int expression) except -1 nogil:
        """Grounds the expression under the database's binding."""
        cdef int atom, part, result, kind = self.program.formula_kinds[expression]
        cdef Ints args = row(self.program.formula_args, expression)
        if kind == NUMBER:
            return constant(self.table, self.program.numbers[args[0]])
        if kind == ATOM:
            atom = find(self.database.atoms, self.database.ground(expression))
            if atom >= 0 and self.program.predicate_kinds[args[0]] != STATIC:
                return self.variables[atom]
            return constant(self.table, UNDEFINED if atom < 0 else self.program.fact_values[atom])
        result = self.node(args[1])
        for part in args.subspan(2):
            result = operation(self.table, args[0], result, self.node(part))
        self.task.has_overflowed |= self.table.nodes[result].value == OVERFLOWED
        return result

    cdef int add_updates(self, Change* change, Ints condition) except -1 nogil:
        cdef LiftedUpdate update
        cdef int target, amount
        for update in change.updates:
            target, amount = self.node(update.target), self.node(update.amount)
            if is_void(self.table, target) or is_void(self.table, amount):
                self.task.updates.push_back(Update(0, 0, True, BOTH_WAYS))
            else:
                self.task.updates.push_back(Update(target, amount, update.is_additive, BOTH_WAYS))
            add_row(self.task.update_conditions, condition)
        return 0

    cdef int end_operator(self) except -1 nogil:
        cdef vector[pair[int, int]] order
        cdef size_t index
        if not self.task.variable_count:
            return 0
        for index in range(self.first_update, self.task.updates.size()):
            order.push_back(pair[int, int](self.task.updates[index].variable, index))
        sort(order.begin(), order.end())
        for index in range(order.size()):
            self.task.operator_updates.items.push_back(order[index].second)
        self.first_update = self.task.updates.size()
        return end_row(self.task.operator_updates)

    cdef int finish(self) except -1 nogil:
        """Gives the task its metric, its expressions and its first values."""
        cdef int variable, atom
        if not self.task.variable_count:
            return 0
        if self.program.metric >= 0:
            self.task.metric = self.node(self.program.metric)
        self.task.nodes.swap(self.table.nodes)
        self.task.is_total.swap(self.table.is_total)
        for variable in range(self.task.variable_count):
            atom = self.task.variable_origins[variable]
            values_in(self.task, view(self.task.initial))[variable] = (
                self.program.fact_values[atom] if self.task.is_total[variable] else UNDEFINED
            )
        return 0
