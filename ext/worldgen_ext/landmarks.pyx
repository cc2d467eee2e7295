"""Facts that every plan makes true, and the heuristic that counts those still to come.

They are found by label propagation (Zhu and Givan, 2003) and counted as in LAMA (Richter and Westphal, 2010).
"""

cimport cython
from libcpp.vector cimport vector

from worldgen_ext.bits cimport holds, make_true
from worldgen_ext.budget cimport Budget
from worldgen_ext.relaxation cimport Relaxation
from worldgen_ext.rows cimport Ints, Rows, contains, end_row, invert, row, row_count, view


@cython.final
cdef class Landmarks:
    def __init__(self, Relaxation relaxation not None):
        self.relaxation = relaxation
        invert(relaxation.effects, relaxation.fact_count, self.achievers)
        self.labels.resize(relaxation.fact_count)

    cdef int discover(self, Ints state, Budget budget) except -1 nogil:
        cdef int fact
        self._propagate(state, budget)
        self.facts.clear()
        for fact in view(self.labels[self.relaxation.goal]):
            if fact < self.relaxation.always:
                self.facts.push_back(fact)
        return self._order()

    cdef int evaluate(self, Ints state, Ints accepted) noexcept nogil:
        """`accepted` is a bitset of the landmarks met on the way to the state, to which it adds."""
        cdef int landmark, later, count = 0
        for landmark in range(<int>self.facts.size()):
            if holds(state, self.facts[landmark]):
                make_true(accepted, 2 * landmark)
        for landmark in range(<int>self.facts.size()):
            if holds(state, self.facts[landmark]):
                continue
            if self.is_goal[landmark] or not holds(accepted, 2 * landmark):
                count += 1
                continue
            for later in row(self.needed_for, landmark):
                if not holds(accepted, 2 * later):
                    count += 1
                    break
        return count

    cdef int _propagate(self, Ints state, Budget budget) except -1 nogil:
        """A fact's label is itself and what the labels of all its achievers' preconditions share."""
        cdef int fact, action, effect
        cdef size_t index = 0, held = 0
        cdef vector[char] is_counted = vector[char](self.relaxation.fact_count)
        self.is_reached.assign(self.relaxation.fact_count, False)
        self.is_pending.assign(self.relaxation.fact_count, False)
        self.stamps.assign(self.relaxation.fact_count, 0)
        self.stamp = 0
        self.labels[self.relaxation.goal].clear()
        self.unmet.clear()
        for action in range(row_count(self.relaxation.preconditions)):
            self.unmet.push_back(row(self.relaxation.preconditions, action).size())
        self.relaxation.list_facts(state, self.pending)
        for fact in self.pending:
            self.labels[fact].assign(1, fact)
            self.is_reached[fact] = True
        while index < self.pending.size():
            fact = self.pending[index]
            index += 1
            self.is_pending[fact] = False
            for action in row(self.relaxation.users, fact):
                self.unmet[action] -= not is_counted[fact]
                if self.unmet[action] == 0:
                    budget.spend(self._gather(action))
                    for effect in row(self.relaxation.effects, action):
                        held += self._offer(effect) * sizeof(int)
                    budget.hold(held)
            is_counted[fact] = True
        return 0

    cdef int _gather(self, int action) except -1 nogil:
        """Stamps and lists the union of the labels of the action's preconditions, and gives its size."""
        cdef int needed, fact
        self.stamp += 1
        self.gathered.clear()
        for needed in row(self.relaxation.preconditions, action):
            for fact in view(self.labels[needed]):
                if self.stamps[fact] != self.stamp:
                    self.stamps[fact] = self.stamp
                    self.gathered.push_back(fact)
        return self.gathered.size()

    cdef int _offer(self, int fact) except -1 nogil:
        """Cuts the fact's label down to what was gathered. Gives the label's size if it is a new one."""
        cdef vector[int]* label = &self.labels[fact]
        cdef size_t index, kept = 0
        cdef bint is_new = not self.is_reached[fact]
        if is_new:
            self.is_reached[fact] = True
            label[0] = self.gathered
            label.push_back(fact)
        else:
            for index in range(label.size()):
                if label[0][index] == fact or self.stamps[label[0][index]] == self.stamp:
                    label[0][kept] = label[0][index]
                    kept += 1
            if kept == label.size():
                return 0
            label.resize(kept)
        if not self.is_pending[fact]:
            self.is_pending[fact] = True
            self.pending.push_back(fact)
        return label.size() if is_new else 0

    cdef int _order(self) except -1 nogil:
        """Greedy-necessary orderings: the preconditions that all of a landmark's first achievers share."""
        cdef vector[int] numbers, votes, shared
        cdef Rows needs
        cdef int landmark, action, fact, first_achievers
        numbers.assign(self.relaxation.fact_count, -1)
        votes.assign(self.relaxation.fact_count, 0)
        for landmark in range(<int>self.facts.size()):
            numbers[self.facts[landmark]] = landmark
        for landmark in range(<int>self.facts.size()):
            first_achievers = 0
            shared.clear()
            for action in row(self.achievers, self.facts[landmark]):
                if self.unmet[action] == 0 and not self._passes_through(action, self.facts[landmark]):
                    first_achievers += 1
                    for fact in row(self.relaxation.preconditions, action):
                        votes[fact] += 1
                        shared.push_back(fact)
            for fact in shared:
                if votes[fact] == first_achievers and numbers[fact] >= 0:
                    needs.items.push_back(numbers[fact])
                votes[fact] = 0
            end_row(needs)
        self.is_goal.assign(self.facts.size(), False)
        for fact in row(self.relaxation.preconditions, row(self.achievers, self.relaxation.goal)[0]):
            if numbers[fact] >= 0:
                self.is_goal[numbers[fact]] = True
        return invert(needs, self.facts.size(), self.needed_for)

    cdef bint _passes_through(self, int action, int fact) noexcept nogil:
        cdef int needed
        for needed in row(self.relaxation.preconditions, action):
            if contains(view(self.labels[needed]), fact):
                return True
        return False
