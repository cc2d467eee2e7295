"""Turns a metric into the costs of steps: what each adds to it.

If the metric is linear, and every step adds a constant that is not negative, the task has plain action
costs. Otherwise a search works out each step's cost as it goes, and these are lower bounds for heuristics.
"""

cimport cython
from libc.math cimport llround
from libc.stdint cimport int64_t

from worldgen_ext.arithmetic cimport VARIABLE, Update
from worldgen_ext.bounds cimport Bounds
from worldgen_ext.linear cimport Term, add_expression, clear, merge
from worldgen_ext.rows cimport row
from worldgen_ext.task cimport Task

cdef double DEAREST = 1e14  # so that sums of costs cannot overflow


@cython.final
cdef class Pricing:
    def __init__(self, Task task not None, Bounds bounds not None):
        cdef Term term
        self.task, self.bounds = task, bounds
        self.weights.resize(task.variable_count)
        self.is_linear = task.is_total[task.metric]
        add_expression(self.form, task.nodes.data(), task.metric, 1)
        merge(self.form)
        for term in self.form.terms:
            if task.nodes[term.first].kind == VARIABLE:
                self.weights[term.first] = term.second
            else:
                self.is_linear = False
        self.is_constant, self.may_fall = self.is_linear, not self.is_linear

    cdef int64_t least_cost(self, int number) except -1 nogil:
        """At least 0. Clears `is_constant` or sets `may_fall` if the operator calls for it."""
        cdef int update
        cdef double least = 0
        for update in row(self.task.operator_updates, number):
            if self.weights[self.task.updates[update].variable] and not is_sure(self.task, number, update):
                self.is_constant = False
                clear(self.form)
                self._add_change(update)
                least += min(0, -self.bounds.highest_after(self.form, number, update))
        clear(self.form)
        for update in row(self.task.operator_updates, number):
            if self.weights[self.task.updates[update].variable] and is_sure(self.task, number, update):
                self._add_change(update)
        merge(self.form)
        if self.form.terms.empty():
            least -= self.form.constant
        else:
            self.is_constant = False
            self.form.error = 0  # rounding cannot change a product's sign
            least -= self.bounds.highest_after(self.form, number, -1)
        self.may_fall |= least < -0.5
        self.is_constant &= -0.5 <= least <= DEAREST
        return llround(min(max(least, 0), DEAREST))

    cdef int _add_change(self, int update) except -1 nogil:
        """Adds by how much the update lowers the metric."""
        cdef Update* change = &self.task.updates[update]
        cdef double weight = self.weights[change.variable]
        if not change.is_additive:
            add_expression(self.form, self.task.nodes.data(), change.variable, weight)
        return add_expression(self.form, self.task.nodes.data(), change.amount, -weight)


cdef bint is_sure(Task task, int number, int update) noexcept nogil:
    """Says whether the update always has its own full effect: it has no condition, and repeats no other."""
    cdef int other
    for other in row(task.operator_updates, number):
        if other != update and task.updates[other].variable == task.updates[update].variable:
            if not task.updates[update].is_additive:
                return False
    return row(task.update_conditions, update).empty()
