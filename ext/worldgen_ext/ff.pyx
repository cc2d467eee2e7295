"""The FF heuristic with unit costs: the length of a relaxed plan over the best supporters of h-add.

Hoffmann and Nebel (2001); Keyder and Geffner (2008).
"""

cimport cython
from libc.stdint cimport UINT64_MAX, uint64_t
from libcpp.span cimport span

from worldgen_ext.cost_queue cimport pop, push, reset
from worldgen_ext.relaxation cimport Relaxation
from worldgen_ext.rows cimport Ints, contains, row, row_count

# An action's tally holds its cost so far above its count of unmet preconditions, so that one
# addition updates both. Costs stop growing at MAX_COST, which leaves room for any sum of them.
cdef enum:
    COUNT_BITS = 24
    COUNT_MASK = 0xFFFFFF
    MAX_COST = 0xFFFF

# An offer for a fact holds a cost above the rank of the action that makes it, so that one comparison
# also breaks ties. Ties must fall the same way in every state, or the estimate is noisy.
cdef enum:
    RANK_MASK = 0x3FFFFFFF
    IS_ACHIEVED = 0x40000000


@cython.final
cdef class FF:
    def __init__(self, Relaxation relaxation not None):
        cdef int action
        cdef uint64_t cost
        self.relaxation = relaxation
        for action in range(row_count(relaxation.preconditions)):
            cost = relaxation.owners[action] != relaxation.axiom
            self.fresh_tallies.push_back((cost << COUNT_BITS) + row(relaxation.preconditions, action).size())
        self.demand.resize(relaxation.fact_count)
        self.in_plan.assign(relaxation.assumption + 1, False)
        self.is_preferred.assign(relaxation.assumption + 1, False)

    cdef int evaluate(self, Ints state) except -2 nogil:
        """The estimate, or -1 for a dead end. Marks the preferred operators."""
        cdef int owner, fact
        for owner in self.relaxed_plan:
            self.in_plan[owner] = self.is_preferred[owner] = False
        for fact in self.subgoals:
            self.demand[fact] = 0
        self.relaxed_plan.clear()
        return self._extract_plan() if self._explore(state) else -1

    cdef int harm(self, Ints preconditions, Ints effects) noexcept nogil:
        """How many facts an operator of the relaxed plan undoes that others in it need."""
        cdef int literal, count = 0
        for literal in effects:
            count += self.demand[literal ^ 1] > contains(preconditions, literal ^ 1)
        return count

    cdef int _explore(self, Ints state) except -1 nogil:
        cdef int fact, action, effect
        cdef unsigned int salt = self.salt
        cdef uint64_t tally, step, cost, offer
        self.tallies = self.fresh_tallies
        self.offers.assign(self.relaxation.fact_count, UINT64_MAX)
        # Local views, which the compiler can keep in registers.
        cdef span[uint64_t] tallies = span[uint64_t](self.tallies.data(), self.tallies.size())
        cdef span[uint64_t] offers = span[uint64_t](self.offers.data(), self.offers.size())
        reset(self.queue)
        self.relaxation.list_facts(state, self.facts)
        for fact in self.facts:
            offers[fact] = 0
            push(self.queue, 0, fact)
        while offers[self.relaxation.goal] == UINT64_MAX:
            fact = pop(self.queue)
            if fact < 0:
                return False
            if offers[fact] >> 32 < <uint64_t>self.queue.cost:
                continue
            step = (<uint64_t>self.queue.cost << COUNT_BITS) - 1
            for action in row(self.relaxation.users, fact):
                tally = tallies[action] + step
                tallies[action] = tally
                if tally & COUNT_MASK:
                    continue
                cost = min(tally >> COUNT_BITS, <uint64_t>MAX_COST)
                offer = cost << 32 | (action ^ salt) & RANK_MASK | IS_ACHIEVED
                for effect in row(self.relaxation.effects, action):
                    if offer < offers[effect]:
                        if cost < offers[effect] >> 32:
                            push(self.queue, cost, effect)
                        offers[effect] = offer
        return True

    cdef int _extract_plan(self) except -1 nogil:
        cdef int action, owner, needed, length = 0
        cdef uint64_t offer
        cdef size_t index = 0
        self.subgoals.assign(1, self.relaxation.goal)
        while index < self.subgoals.size():
            offer = self.offers[self.subgoals[index]]
            index += 1
            if not offer & IS_ACHIEVED:
                continue  # it holds already
            action = (offer ^ self.salt) & RANK_MASK
            owner = self.relaxation.owners[action]
            for needed in row(self.relaxation.preconditions, action):
                if self.demand[needed] == 0:
                    self.subgoals.push_back(needed)
                self.demand[needed] += self.demand[needed] == 0 or not self.in_plan[owner]
            if owner >= self.relaxation.axiom:
                length += owner == self.relaxation.assumption
                continue
            self.is_preferred[owner] |= offer >> 32 == 1
            if not self.in_plan[owner]:
                self.in_plan[owner] = True
                self.relaxed_plan.push_back(owner)
                length += 1
        return length
