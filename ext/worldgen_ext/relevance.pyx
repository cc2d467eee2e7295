"""The literals, variables and operators that a cheapest plan can need.

An operator that achieves no relevant literal and changes no relevant variable can be left out of any plan,
since that leaves every relevant literal at least as true. The condition of a conditional effect may have to
hold or to fail, so both of its literals are relevant. So is the target of an update that can fail.
"""

cimport cython
from libcpp.vector cimport vector

from worldgen_ext.arithmetic cimport Update, list_variables
from worldgen_ext.reach cimport Reach
from worldgen_ext.rows cimport Ints, group_by, invert, row, view
from worldgen_ext.task cimport Task


@cython.final
cdef class Relevance:
    def __init__(self, Task task not None, Reach reach not None):
        cdef vector[int] targets
        cdef Update update
        self.task, self.reach = task, reach
        self.literals.resize(2 * task.atom_count)
        self.variables.resize(task.variable_count)
        self.operators.resize(task.costs.size())
        with nogil:
            invert(task.effects, 2 * task.atom_count, self.achievers)
            invert(task.conditional_effects, task.effect_literals.size(), self.effect_owners)
            group_by(task.effect_literals, 2 * task.atom_count, self.effects_of_literal)
            group_by(task.heads, task.atom_count, self.axioms)
            for update in task.updates:
                targets.push_back(update.variable)
            group_by(targets, task.variable_count, self.updates_of_variable)
            invert(task.operator_updates, task.updates.size(), self.update_owners)

    cdef int mark(self, int metric) except -1 nogil:
        """Follows the goal back, and the node `metric` unless that is -1."""
        cdef int item
        self._need(view(self.task.goal), 0)
        if metric >= 0:
            self._read(metric)
        while not (self.pending_literals.empty() and self.pending_variables.empty()):
            if self.pending_literals.empty():
                item = self.pending_variables.back()
                self.pending_variables.pop_back()
                self._follow_variable(item)
            else:
                item = self.pending_literals.back()
                self.pending_literals.pop_back()
                self._follow_literal(item)
        return 0

    cdef int _follow_literal(self, int literal) except -1 nogil:
        cdef int number, effect, side
        for number in row(self.achievers, literal):
            self._keep(number)
        for effect in row(self.effects_of_literal, literal):
            self._keep(row(self.effect_owners, effect)[0])
        for side in range(2):
            for effect in row(self.effects_of_literal, literal ^ side):
                self._need_either_way(row(self.task.effect_conditions, effect))
        for number in row(self.axioms, literal >> 1):
            if self.reach.all_reached(row(self.task.bodies, number)):
                self._need(row(self.task.bodies, number), literal & 1)
        if self.task.variable_count and self.task.comparison_of[literal >> 1] >= 0:
            number = self.task.comparison_of[literal >> 1]
            self._read(self.task.comparisons[number].left)
            self._read(self.task.comparisons[number].right)
        return 0

    cdef int _follow_variable(self, int variable) except -1 nogil:
        cdef int update, number
        cdef Ints condition
        for update in row(self.updates_of_variable, variable):
            number, condition = row(self.update_owners, update)[0], row(self.task.update_conditions, update)
            if self.reach.all_reached(condition) and self.reach.may_apply(number):
                self._keep(number)
                self._need_either_way(condition)
                self._read(self.task.updates[update].amount)
        return 0

    cdef int _keep(self, int number) except -1 nogil:
        cdef Update* update
        cdef Update* previous = NULL
        cdef int index
        if self.operators[number] or not self.reach.may_apply(number):
            return 0
        self.operators[number] = True
        for index in row(self.task.operator_updates, number) if self.task.variable_count else Ints():
            update = &self.task.updates[index]
            if may_fail(self.task, update, previous):
                self._read(update.variable)
            previous = update
        return self._need(row(self.task.preconditions, number), 0)

    cdef int _need(self, Ints literals, int negated) except -1 nogil:
        """Skips the literals that always hold."""
        cdef int literal
        for literal in literals:
            if self.reach.reached[literal ^ 1] and not self.literals[literal ^ negated]:
                self.literals[literal ^ negated] = True
                self.pending_literals.push_back(literal ^ negated)
        return 0

    cdef int _need_either_way(self, Ints condition) except -1 nogil:
        if self.reach.all_reached(condition):
            self._need(condition, 0)
            self._need(condition, 1)
        return 0

    cdef int _read(self, int node) except -1 nogil:
        cdef vector[int] read
        cdef int variable
        list_variables(self.task.nodes.data(), node, read)
        for variable in read:
            if not self.variables[variable]:
                self.variables[variable] = True
                self.pending_variables.push_back(variable)
        return 0


cdef bint may_fail(Task task, Update* update, Update* previous) noexcept nogil:
    if previous != NULL and previous.variable == update.variable:
        if not (previous.is_additive and update.is_additive):
            return True
    return not task.is_total[update.amount] or (update.is_additive and not task.is_total[update.variable])
