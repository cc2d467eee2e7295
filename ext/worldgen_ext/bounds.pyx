"""An interval for each variable, which holds its value in every reachable state.

The intervals grow until no update leads out of them. What keeps them finite is the preconditions: where
P >= 0 holds, a new value N is at most N + kP for any k >= 0, and the right k cancels a variable. So
`(>= (fuel) 5)` shows that taking 5 leaves at least 0. An interval that keeps growing becomes endless.
"""

cimport cython
from libc.math cimport INFINITY, fabs, floor

from worldgen_ext.arithmetic cimport CONSTANT, DIFFERENCE, FALL, ONE, QUOTIENT, RISE, SUM, VARIABLE
from worldgen_ext.arithmetic cimport Amount, Node, Update, is_defined
from worldgen_ext.linear cimport Linear, Term, add_expression, add_slack, clear, merge
from worldgen_ext.rows cimport Ints, row, view
from worldgen_ext.task cimport Task, values_in

cdef int MOST_GROWTHS = 12
cdef double SLOP = 1e-14  # covers the rounding of doubles


@cython.final
cdef class Bounds:
    def __init__(self, Task task not None, bytes packed not None):
        cdef vector[int] state
        task.load(packed, state)
        cdef Amount* values = values_in(task, view(state))
        cdef int variable
        self.task = task
        self.ceilings.assign(2 * task.variable_count, -INFINITY)  # empty, for a variable with no value
        self.growths.resize(self.ceilings.size())
        self.last_rounds.assign(self.ceilings.size(), -1)
        for variable in range(task.variable_count):
            if is_defined(values[variable]):
                self.ceilings[2 * variable + RISE] = values[variable]
                self.ceilings[2 * variable + FALL] = -values[variable]

    cdef bint may_hold(self, int comparison) except -1 nogil:
        cdef Term term
        clear(self.form)
        add_slack(self.form, self.task.nodes.data(), &self.task.comparisons[comparison], 1)
        for term in self.form.terms:
            if self._interval(term.first).second == -INFINITY:
                return False
        merge(self.form)
        return self._highest(self.form) >= 0

    cdef int widen(self, int number, int update) except -1 nogil:
        """Makes room for the results of an update of an operator. Gives the number of ends that moved."""
        cdef int way, move, moved = 0
        cdef double result
        for way in range(2):
            move = 2 * self.task.updates[update].variable + way
            if self.ceilings[move] == INFINITY:
                continue
            result = self._result(number, update, way)
            if result > self.ceilings[move]:
                moved += 1
                self.growths[move] += self.last_rounds[move] != self.round
                self.last_rounds[move] = self.round
                self.ceilings[move] = INFINITY  # as if the update had been repeated without end
                if self.growths[move] <= MOST_GROWTHS:
                    self.ceilings[move] = max(result, self._result(number, update, way))
        return moved

    cdef int ways(self, int number, int update) except -1 nogil:
        """Gives a bit for each way in which the update may move its variable."""
        cdef int way, found = 0
        for way in range(2):
            clear(self.form)
            add_expression(self.form, self.task.nodes.data(), self.task.updates[update].amount, 1 - 2 * way)
            if not self.task.updates[update].is_additive or self.highest_after(self.form, number, update) > 0:
                found |= 1 << way
        return found

    cdef double highest_after(self, Linear& form, int number, int update) except? -1 nogil:
        """The most that the form can be where an operator applies and, unless it is -1, its update fires."""
        merge(form)
        cdef double highest = self._highest(form)
        if form.terms.empty():
            return highest
        highest = min(highest, self._highest_given(form, row(self.task.preconditions, number)))
        if update >= 0:
            highest = min(highest, self._highest_given(form, row(self.task.update_conditions, update)))
        return highest

    cdef double _result(self, int number, int update, int way) except? -1 nogil:
        """The furthest that the update can take its variable."""
        cdef Update* updates = self.task.updates.data()
        cdef Update* change = &updates[update]
        cdef int other
        if change.is_additive and self.ceilings[2 * change.variable + way] == -INFINITY:
            return -INFINITY
        for other in row(self.task.operator_updates, number):
            if change.is_additive and other != update and updates[other].variable == change.variable:
                return INFINITY if self.ways(number, update) >> way & 1 else -INFINITY  # they add up
        clear(self.form)
        add_expression(self.form, self.task.nodes.data(), change.amount, 1 - 2 * way)
        if change.is_additive:
            add_expression(self.form, self.task.nodes.data(), change.variable, 1 - 2 * way)
        return self.highest_after(self.form, number, update)

    cdef double _highest_given(self, Linear& form, Ints literals) except? -1 nogil:
        cdef double highest = INFINITY
        cdef int literal, comparison
        cdef Term ours, theirs
        for literal in literals:
            comparison = self.task.comparison_of[literal >> 1]
            if comparison < 0:
                continue
            clear(self.condition)
            add_slack(self.condition, self.task.nodes.data(), &self.task.comparisons[comparison], 1)
            merge(self.condition)
            for ours in form.terms:
                for theirs in self.condition.terms:
                    if ours.first == theirs.first and ours.second * theirs.second < 0:
                        self.combined = form
                        add_slack(
                            self.combined, self.task.nodes.data(), &self.task.comparisons[comparison],
                            -ours.second / theirs.second,
                        )
                        merge(self.combined)
                        highest = min(highest, self._highest(self.combined))
        return highest

    cdef double _highest(self, Linear& form) noexcept nogil:
        cdef double part, total = form.constant + form.error
        cdef Interval interval
        cdef Term term
        for term in form.terms:
            interval = self._interval(term.first)
            part = term.second * (interval.second if term.second > 0 else interval.first)
            if part == -INFINITY:
                return part
            total += part + fabs(part) * SLOP
        return floor(total + 1e-3)

    cdef Interval _interval(self, int number) noexcept nogil:
        cdef Node node = self.task.nodes[number]
        if node.kind == VARIABLE:
            return Interval(-self.ceilings[2 * number + FALL], self.ceilings[2 * number + RISE])
        if node.kind == CONSTANT:
            return Interval(node.value, node.value)
        cdef Interval left = self._interval(node.left), right = self._interval(node.right)
        if left.first > left.second or right.first > right.second:
            return Interval(INFINITY, -INFINITY)
        if node.kind == SUM:
            return _padded(left.first + right.first, left.second + right.second, 0)
        if node.kind == DIFFERENCE:
            return _padded(left.first - right.second, left.second - right.first, 0)
        if node.kind == QUOTIENT:
            if right.first <= 0 <= right.second:
                return Interval(-INFINITY, INFINITY)
            right = Interval(<double>ONE * ONE / right.second, <double>ONE * ONE / right.first)
        cdef double[4] ends = [
            _times(left.first, right.first), _times(left.first, right.second),
            _times(left.second, right.first), _times(left.second, right.second),
        ]
        return _padded(min(ends[0], ends[1], ends[2], ends[3]), max(ends[0], ends[1], ends[2], ends[3]), 0.5)


cdef double _times(double left, double right) noexcept nogil:
    return left * right / ONE if left and right else 0


cdef Interval _padded(double low, double high, double rounding) noexcept nogil:
    """The whole millionths that values between the ends can be rounded to."""
    return Interval(-floor(rounding - low + fabs(low) * SLOP), floor(rounding + high + fabs(high) * SLOP))
