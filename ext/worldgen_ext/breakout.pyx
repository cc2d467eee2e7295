"""Local search for numeric goals that pull against each other, by the breakout method (Morris, 1993).

Each step lowers the weighted sum of what the goals lack. Where none does, the unmet goals gain weight, and
a step that does no harm is taken. A relaxed plan judges each goal alone, and so cannot see such conflicts.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int64_t
from libcpp.random cimport mt19937
from libcpp.vector cimport vector

from worldgen_ext.arithmetic cimport ONE, Amount, is_defined, slack
from worldgen_ext.bits cimport all_hold, holds
from worldgen_ext.budget cimport Budget
from worldgen_ext.interner cimport Interner, intern, interned_bytes
from worldgen_ext.rows cimport Ints, row_count, view
from worldgen_ext.state_space cimport StateSpace
from worldgen_ext.task cimport Task, values_in

from worldgen_ext.shortening import shorten


def break_out(Task task not None, bytes packed not None, Budget budget not None, int64_t work, int seed):
    """A plan, or None if this much work finds none or no goal is numeric. That proves nothing."""
    if not any([task.comparison_of[literal >> 1] >= 0 for literal in task.goal]):
        return None
    cdef Walk walk = Walk(task, packed, seed)
    cdef int64_t end = budget.work_left - work
    with nogil:
        while budget.work_left > end and not all_hold(view(walk.state), view(task.goal)):
            walk.step()
            budget.spend((1 + walk.operators.size()) * (walk.space.step_work + task.goal.size()))
            budget.hold(interned_bytes(walk.seen))
    if not all_hold(view(walk.state), view(task.goal)):
        return None
    return shorten(walk.space, packed, walk.plan(), work)


@cython.final
cdef class Walk:
    cdef StateSpace space
    cdef Task task
    cdef mt19937 chance
    cdef vector[double] weights  # by goal
    cdef vector[int] state, following, operators
    cdef Interner seen
    cdef int position  # the present state's number
    cdef vector[int] parents, steps  # by state, how it was first reached

    def __init__(self, Task task, bytes packed, int seed):
        self.space, self.task, self.chance = StateSpace(task), task, mt19937(seed)
        self.weights.assign(self.task.goal.size(), 1)
        self.space.enter(packed, self.state)
        self.arrive(-1)

    cdef list plan(self):
        """The walk without its loops."""
        cdef int state = self.position
        backwards = []
        while state:
            backwards.append(self.steps[state])
            state = self.parents[state]
        backwards.reverse()
        return backwards

    cdef int step(self) except -1 nogil:
        cdef double lack, least = INFINITY, present = self.lack(view(self.state))
        cdef int number, goal, best = -1, ties = 0
        self.space.list_applicable(view(self.state), self.operators)
        for number in self.operators:
            if self.space.successor(view(self.state), number, self.following):
                lack = self.lack(view(self.following))
                ties = 1 if lack < least else ties + (lack == least)
                if lack <= least and self.chance() % ties == 0:
                    best, least = number, lack
        if least >= present:
            for goal in range(<int>self.weights.size()):
                self.weights[goal] += not holds(view(self.state), self.task.goal[goal])
        if least <= present:
            self.space.take(best, self.state, self.following)
            self.arrive(best)
        return 0

    cdef int arrive(self, int number) except -1 nogil:
        cdef int state = intern(self.seen, view(self.state))
        if <size_t>row_count(self.seen.keys) > self.parents.size():
            self.parents.push_back(self.position)
            self.steps.push_back(number)
        self.position = state
        return 0

    cdef double lack(self, Ints state) noexcept nogil:
        cdef Amount* values = values_in(self.task, state)
        cdef double total = 0
        cdef int64_t margin
        cdef int goal, comparison
        for goal in range(<int>self.weights.size()):
            if not holds(state, self.task.goal[goal]):
                comparison, margin = self.task.comparison_of[self.task.goal[goal] >> 1], -ONE
                if comparison >= 0:
                    margin = slack(self.task.nodes.data(), &self.task.comparisons[comparison], values)
                total -= self.weights[goal] * (margin if is_defined(margin) else -ONE)
        return total
