"""The FF heuristic with unit costs: the length of a relaxed plan over the best supporters of h-add.

Hoffmann and Nebel (2001); Keyder and Geffner (2008).
"""

cimport cython
from libc.stdint cimport uint64_t

from worldgen_ext.cost_queue cimport pop, push, reset
from worldgen_ext.relaxation cimport Relaxation
from worldgen_ext.rows cimport Ints, row, row_count

# An action's tally holds its cost so far above its count of unmet preconditions, so that one
# addition updates both. Costs stop growing at MAX_COST, which leaves room for any sum of them.
cdef enum:
    COUNT_BITS = 24
    COUNT_MASK = 0xFFFFFF
    MAX_COST = 0xFFFF
    UNREACHED = 0x10000


@cython.final
cdef class FF:
    def __init__(self, Relaxation relaxation not None):
        cdef int action
        cdef uint64_t cost
        self.relaxation = relaxation
        for action in range(row_count(relaxation.preconditions)):
            cost = relaxation.owners[action] != relaxation.axiom
            self.fresh_tallies.push_back((cost << COUNT_BITS) + row(relaxation.preconditions, action).size())
        self.supporters.resize(relaxation.fact_count)
        self.in_plan.assign(relaxation.assumption + 1, False)
        self.is_preferred.assign(relaxation.assumption + 1, False)

    cdef int evaluate(self, Ints state) except -2 nogil:
        """The estimate, or -1 for a dead end. Marks the preferred operators."""
        cdef int owner
        for owner in self.relaxed_plan:
            self.in_plan[owner] = self.is_preferred[owner] = False
        self.relaxed_plan.clear()
        return self._extract_plan() if self._explore(state) else -1

    cdef int _explore(self, Ints state) except -1 nogil:
        cdef int fact, action, effect, cost
        cdef uint64_t tally, step
        self.tallies = self.fresh_tallies
        self.costs.assign(self.relaxation.fact_count, UNREACHED)
        reset(self.queue)
        self.relaxation.list_facts(state, self.facts)
        for fact in self.facts:
            self.costs[fact], self.supporters[fact] = 0, -1
            push(self.queue, 0, fact)
        while True:
            fact = pop(self.queue)
            if fact < 0 or fact == self.relaxation.goal:
                return fact >= 0
            if self.costs[fact] < self.queue.cost:
                continue
            step = (<uint64_t>self.queue.cost << COUNT_BITS) - 1
            for action in row(self.relaxation.users, fact):
                tally = self.tallies[action] + step
                self.tallies[action] = tally
                if tally & COUNT_MASK:
                    continue
                cost = min(tally >> COUNT_BITS, <uint64_t>MAX_COST)
                for effect in row(self.relaxation.effects, action):
                    if cost < self.costs[effect]:
                        self.costs[effect], self.supporters[effect] = cost, action
                        if effect == self.relaxation.goal:
                            return True  # it has one achiever
                        push(self.queue, cost, effect)

    cdef int _extract_plan(self) except -1 nogil:
        cdef int fact, action, owner, needed, length = 0
        self.facts.assign(1, self.relaxation.goal)
        while not self.facts.empty():
            fact = self.facts.back()
            self.facts.pop_back()
            action = self.supporters[fact]
            if action < 0:
                continue
            self.supporters[fact] = -1  # visited
            owner = self.relaxation.owners[action]
            for needed in row(self.relaxation.preconditions, action):
                self.facts.push_back(needed)
            if owner >= self.relaxation.axiom:
                length += owner == self.relaxation.assumption
                continue
            self.is_preferred[owner] |= self.tallies[action] >> COUNT_BITS == 1
            if not self.in_plan[owner]:
                self.in_plan[owner] = True
                self.relaxed_plan.push_back(owner)
                length += 1
        return length
