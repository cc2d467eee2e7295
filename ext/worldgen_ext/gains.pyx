"""Which actions of a relaxation bring which comparisons nearer to holding, and by how much."""

cimport cython
from libc.stdint cimport int64_t
from libcpp.vector cimport vector

from worldgen_ext.arithmetic cimport SUM, VARIABLE, Amount, Comparison, Update
from worldgen_ext.arithmetic cimport calculate, evaluate, is_defined, slack
from worldgen_ext.budget cimport Budget
from worldgen_ext.linear cimport Term, add_expression, add_slack, clear, list_raising_moves, merge
from worldgen_ext.relaxation cimport Relaxation
from worldgen_ext.rows cimport Ints, end_row, row, row_bytes


@cython.final
cdef class Gains:
    def __init__(self, Relaxation relaxation not None, Budget budget not None):
        cdef vector[int] last_actions = vector[int](relaxation.task.comparisons.size(), -1)
        cdef int action, fact, comparison
        self.task, self.relaxation = relaxation.task, relaxation
        with nogil:
            for action in range(relaxation.first_link):
                self.first_helps.push_back(self.helps.size())
                for fact in row(relaxation.effects, action):
                    if fact < relaxation.first_move:
                        continue
                    for comparison in row(relaxation.helped, fact - relaxation.first_move):
                        if last_actions[comparison] != action:
                            last_actions[comparison] = action
                            self._add_help(action, comparison)
                            budget.spend(100)
                budget.hold(self.helps.capacity() * sizeof(Help) + row_bytes(self.enablers))
            self.first_helps.push_back(self.helps.size())

    cdef double gain_in(self, Amount* values, int action, int comparison) except? -1 nogil:
        """0 if the action leaves the comparison undefined, and its slack if it gives it a value."""
        cdef Comparison* compared = &self.task.comparisons[comparison]
        cdef Ints updates = row(self.relaxation.updates, action)
        cdef int64_t after, before = slack(self.task.nodes.data(), compared, values)
        cdef Update* update
        cdef int index
        self.scratch.resize(2 * updates.size())  # each update's amount, and its variable's value
        for index in range(updates.size()):
            update = &self.task.updates[updates[index]]
            self.scratch[2 * index] = evaluate(self.task.nodes.data(), update.amount, values)
            self.scratch[2 * index + 1] = values[update.variable]
        for index in range(updates.size()):
            update, after = &self.task.updates[updates[index]], self.scratch[2 * index]
            if update.is_additive:
                after = calculate(SUM, values[update.variable], after)
            values[update.variable] = after
        after = slack(self.task.nodes.data(), compared, values)
        for index in range(updates.size()):
            values[self.task.updates[updates[index]].variable] = self.scratch[2 * index + 1]
        if not is_defined(after):
            return 0
        return <double>after - (before if is_defined(before) else -1)

    cdef double change(self, Amount* values, int update) noexcept nogil:
        """By how much the update moves its variable; 0 if that is undefined."""
        cdef Update* changing = &self.task.updates[update]
        cdef int64_t amount = evaluate(self.task.nodes.data(), changing.amount, values)
        cdef int64_t start = 0 if changing.is_additive else values[changing.variable]
        return amount - start if is_defined(amount) and is_defined(start) else 0

    cdef int _add_help(self, int action, int comparison) except -1 nogil:
        """Adds nothing if the action's updates surely cancel out, or do harm on the whole."""
        cdef Help help = Help(comparison, True, 0)
        cdef bint is_linear = True
        cdef Update* update
        cdef Term term
        cdef int index
        clear(self.slack)
        add_slack(self.slack, self.task.nodes.data(), &self.task.comparisons[comparison], 1)
        for term in self.slack.terms:
            if self.task.nodes[term.first].kind != VARIABLE or not self.task.is_total[term.first]:
                is_linear = False
        clear(self.form)
        for index in row(self.relaxation.updates, action):
            update = &self.task.updates[index]
            for term in self.slack.terms:
                if term.first == update.variable:
                    add_expression(self.form, self.task.nodes.data(), update.amount, term.second)
                    if not update.is_additive:
                        add_expression(self.form, self.task.nodes.data(), update.variable, -term.second)
                        help.is_repeatable = False
        merge(self.form)
        if is_linear and self.form.terms.empty():
            if self.form.constant + 2 * (self.form.error + self.slack.error) < 0.5:
                return 0
            help.gain = max(self.form.constant, 0)
        self.helps.push_back(help)
        list_raising_moves(self.form, self.task.nodes.data(), self.task.is_total.data(), self.enablers.items)
        return end_row(self.enablers)
