"""The landmark-cut heuristic (Helmert and Domshlak, 2009), which never overestimates.

A cut is a set of operators of which every plan uses one. All the relaxed actions of an operator
share its one cost, and axioms are free, so the bound also holds with conditional effects and
derived predicates. Two things make it quick. A cut is taken right at the edge of the goal zone,
with no forward pass, and ties are broken so as to keep the zone small (Lauer and Fickert, 2020). And a
successor starts from those of its parent's cuts that the step did not use (Pommerening and Helmert, 2013).
"""

cimport cython
from libc.limits cimport INT_MAX
from libc.stdint cimport INT64_MAX, int64_t

from worldgen_ext.budget cimport Budget
from worldgen_ext.cost_queue cimport pop, push, reset
from worldgen_ext.relaxation cimport Relaxation
from worldgen_ext.rows cimport Ints, add_row, clear_rows, contains, group_by, invert, row, row_count, view
from worldgen_ext.task cimport Task


@cython.final
cdef class LandmarkCut:
    def __init__(self, Task task not None):
        cdef int action
        self.relaxation = Relaxation(task)
        invert(self.relaxation.effects, self.relaxation.fact_count, self.achievers)
        group_by(self.relaxation.owners, self.relaxation.assumption + 1, self.actions)
        self.full_costs = task.costs
        self.full_costs.resize(self.relaxation.assumption + 1, 0)
        for action in range(row_count(self.relaxation.preconditions)):
            self.precondition_counts.push_back(row(self.relaxation.preconditions, action).size())
        self.supporters.resize(self.precondition_counts.size())
        self.in_zone.assign(self.relaxation.fact_count, False)
        self.in_cut.assign(self.full_costs.size(), False)

    cdef int64_t evaluate_parent(self, Ints state, Budget budget) except -2 nogil:
        """The estimate, or -1 for a dead end. Keeps the cuts for the state's successors."""
        self.costs = self.full_costs
        clear_rows(self.cuts)
        self.cut_costs.clear()
        cdef int64_t estimate = self._cut_until_free(state, True, budget)
        self.costs_left = self.costs
        return estimate

    cdef int64_t evaluate_child(self, Ints state, int number, Budget budget) except -2 nogil:
        """The same for the state that operator `number` leads to from the last parent."""
        cdef int64_t rest, inherited = 0
        cdef int cut, owner
        cdef bint is_in_a_cut = self.costs_left[number] < self.full_costs[number]
        self.costs = self.costs_left
        for cut in range(row_count(self.cuts)):
            if is_in_a_cut and contains(row(self.cuts, cut), number):
                for owner in row(self.cuts, cut):
                    self.costs[owner] += self.cut_costs[cut]
            else:
                inherited += self.cut_costs[cut]
        rest = self._cut_until_free(state, False, budget)
        return -1 if rest < 0 else inherited + rest

    cdef int64_t _cut_until_free(self, Ints state, bint record, Budget budget) except -2 nogil:
        cdef int64_t cheapest, total = 0
        cdef int owner
        budget.spend(self.relaxation.preconditions.items.size())
        self._explore(state)
        if self.h_max[self.relaxation.goal] == INT64_MAX:
            return -1
        while self.h_max[self.relaxation.goal] > 0:
            budget.spend(self.relaxation.preconditions.items.size())
            self._find_cut()
            cheapest = INT64_MAX
            for owner in self.cut:
                cheapest = min(cheapest, self.costs[owner])
            for owner in self.cut:
                self.costs[owner] -= cheapest
            total += cheapest
            if record:
                add_row(self.cuts, view(self.cut))
                self.cut_costs.push_back(cheapest)
            self._update()
        return total

    cdef int _explore(self, Ints state) except -1 nogil:
        """Computes h-max. An action's supporter is its dearest precondition."""
        cdef int fact, action
        self.unmet = self.precondition_counts
        self.h_max.assign(self.relaxation.fact_count, INT64_MAX)
        reset(self.queue)
        self.relaxation.list_facts(state, self.facts)
        for fact in self.facts:
            self.h_max[fact] = 0
            push(self.queue, 0, fact)
        while True:
            fact = pop(self.queue)
            if fact < 0:
                return 0
            if self.h_max[fact] == self.queue.cost:
                for action in row(self.relaxation.users, fact):
                    self.unmet[action] -= 1
                    if self.unmet[action] == 0:
                        self.supporters[action] = fact
                        self._achieve(action, self.h_max[fact])

    cdef int _find_cut(self) except -1 nogil:
        """The goal zone is what reaches the goal for free. The cut is the operators that lead into it."""
        cdef int fact, action, owner
        cdef size_t index = 0
        self.zone.assign(1, self.relaxation.goal)
        self.in_zone[self.relaxation.goal] = True
        self.facts.clear()
        while index < self.zone.size():
            for action in row(self.achievers, self.zone[index]):
                if self.unmet[action] or self._starts_in_zone(action):
                    continue
                if self.costs[self.relaxation.owners[action]] > 0:
                    self.facts.push_back(action)
                else:
                    fact = self._narrowest_precondition(action)
                    self.in_zone[fact] = True
                    self.zone.push_back(fact)
            index += 1
        self.cut.clear()
        for action in self.facts:
            owner = self.relaxation.owners[action]
            if not self.in_cut[owner] and not self._starts_in_zone(action):
                self.in_cut[owner] = True
                self.cut.push_back(owner)
        for fact in self.zone:
            self.in_zone[fact] = False
        for owner in self.cut:
            self.in_cut[owner] = False
        return 0

    cdef bint _starts_in_zone(self, int action) noexcept nogil:
        """Such an action cannot be the first of a plan to enter the zone."""
        cdef int fact
        for fact in row(self.relaxation.preconditions, action):
            if self.in_zone[fact]:
                return True
        return False

    cdef int _narrowest_precondition(self, int action) noexcept nogil:
        """Of the dearest preconditions, the one with the fewest free achievers to widen the zone."""
        cdef int fact, achiever, free, fewest = INT_MAX, chosen = self.supporters[action]
        for fact in row(self.relaxation.preconditions, action):
            if self.h_max[fact] == self.h_max[chosen]:
                free = 0
                for achiever in row(self.achievers, fact):
                    free += self.unmet[achiever] == 0 and self.costs[self.relaxation.owners[achiever]] == 0
                if free <= fewest:
                    chosen, fewest = fact, free
        return chosen

    cdef int _update(self) except -1 nogil:
        """Brings h-max down to the cut's new costs."""
        cdef int owner, action, fact
        reset(self.queue)
        for owner in self.cut:
            for action in row(self.actions, owner):
                if self.unmet[action] == 0:
                    self._reconsider(action)
        while True:
            fact = pop(self.queue)
            if fact < 0:
                return 0
            if self.h_max[fact] == self.queue.cost:
                for action in row(self.relaxation.users, fact):
                    if self.supporters[action] == fact and self.unmet[action] == 0:
                        self._reconsider(action)

    cdef int _reconsider(self, int action) except -1 nogil:
        cdef int fact, dearest = self.supporters[action]
        for fact in row(self.relaxation.preconditions, action):
            if self.h_max[fact] > self.h_max[dearest]:
                dearest = fact
        self.supporters[action] = dearest
        return self._achieve(action, self.h_max[dearest])

    cdef int _achieve(self, int action, int64_t cost) except -1 nogil:
        cdef int effect
        cost += self.costs[self.relaxation.owners[action]]
        for effect in row(self.relaxation.effects, action):
            if cost < self.h_max[effect]:
                self.h_max[effect] = cost
                push(self.queue, cost, effect)
        return 0
