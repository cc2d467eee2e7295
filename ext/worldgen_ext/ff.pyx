"""The FF heuristic: the weight of a relaxed plan over the best supporters of h-add. A step weighs 1 at first.

Hoffmann and Nebel (2001); Keyder and Geffner (2008).
"""

from libc.limits cimport INT_MAX
from libc.stdint cimport UINT64_MAX, uint64_t
from libcpp.algorithm cimport sort
from libcpp.span cimport span
from libcpp.vector cimport vector

from worldgen_ext.cost_queue cimport pop, push, reset
from worldgen_ext.macros cimport add_step
from worldgen_ext.relaxation cimport Relaxation
from worldgen_ext.rows cimport Ints, Rows, contains, end_row, row, row_count


cdef class FF:
    def __init__(self, Relaxation relaxation not None):
        self.relaxation, self.work = relaxation, relaxation.preconditions.items.size()
        self.weights.assign(relaxation.assumption + 1, 1)
        self.weights[relaxation.axiom] = 0
        self.needs.resize(relaxation.assumption + 1)
        self.demand.resize(relaxation.fact_count)
        self.in_plan.assign(relaxation.assumption + 1, False)
        self.is_preferred.assign(relaxation.assumption + 1, False)
        self.weigh()

    cdef int weigh(self) except -1 nogil:
        """Takes in the present `weights`."""
        cdef int action
        cdef uint64_t unmet, weight
        self.fresh_tallies.clear()
        for action in range(row_count(self.relaxation.preconditions)):
            weight = self.weights[self.relaxation.owners[action]]
            unmet = row(self.relaxation.preconditions, action).size()
            unmet += self.counts_repetitions and action >= self.relaxation.first_link  # so it never fires
            self.fresh_tallies.push_back((weight << COUNT_BITS) + unmet)
        return 0

    cdef int evaluate(self, Ints state) except -2 nogil:
        """The estimate, or -1 for a dead end. Marks the preferred operators."""
        if not self._explore(state):
            return -1
        self._forget_plan()
        self.subgoals.push_back(self.relaxation.goal)
        return self._support(0)

    cdef int list_preferred_first(self, Ints operators, vector[int]& edges) except -1 nogil:
        """Adds the operators to `edges`, the least harmful in front. Gives the number of preferred ones."""
        cdef uint64_t rank
        cdef int number
        self.ranked.clear()
        for number in operators:
            if self.is_preferred[number]:
                self.ranked.push_back(<uint64_t>self.harm(number) << 32 | (number ^ self.salt))
        sort(self.ranked.begin(), self.ranked.end())
        for rank in self.ranked:
            edges.push_back(<unsigned int>rank ^ self.salt)
        for number in operators:
            if not self.is_preferred[number]:
                edges.push_back(number)
        return self.ranked.size()

    cdef int list_macros(self, Ints operators, Rows& macros) except -1 nogil:
        """Adds the relaxed plan as a macro (Vidal, 2004), with its harmless and its nearest steps first."""
        cdef uint64_t rank
        cdef int number
        self.ranked.clear()
        for number in self.relaxed_plan:
            rank = min(self.tallies[self.needs[number].action] >> COUNT_BITS, <uint64_t>MAX_COST)
            rank |= (self.harm(number) > 0) << 30
            self.ranked.push_back(rank << 32 | (number ^ self.salt))
        sort(self.ranked.begin(), self.ranked.end())
        for rank in self.ranked:
            number = <unsigned int>rank ^ self.salt
            add_step(macros, number, self.needs[number].count, self.needs[number].until)
        return end_row(macros)

    cdef int harm(self, int number) noexcept nogil:
        """How many facts an operator of the relaxed plan undoes that others in it need."""
        cdef Ints preconditions = row(self.relaxation.task.preconditions, number)
        cdef int literal, count = 0
        for literal in row(self.relaxation.task.effects, number):
            count += self.demand[literal ^ 1] > contains(preconditions, literal ^ 1)
        return count

    cdef int _explore(self, Ints state) except -1 nogil:
        cdef int fact, action, effect
        cdef unsigned int salt = self.salt
        cdef bint counts_repetitions = self.counts_repetitions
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
        while counts_repetitions or offers[self.relaxation.goal] == UINT64_MAX:
            fact = pop(self.queue)
            if fact < 0:
                break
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
                if counts_repetitions:
                    self._offer_repetitions(action, offer)
        return offers[self.relaxation.goal] != UINT64_MAX

    cdef int _offer_repetitions(self, int action, uint64_t offer) except -1 nogil:
        return 0

    cdef int _forget_plan(self) except -1 nogil:
        cdef int owner, fact
        for owner in self.relaxed_plan:
            self.in_plan[owner] = self.is_preferred[owner] = False
        for fact in self.subgoals:
            self.demand[fact] = 0
        self.relaxed_plan.clear()
        self.subgoals.clear()
        return 0

    cdef int _support(self, size_t first) except -1 nogil:
        """Extends the relaxed plan to the subgoals from `first` on. Gives the weight that this adds."""
        cdef int fact, action, owner, needed, weight = 0
        cdef uint64_t offer
        cdef size_t index = first
        while index < self.subgoals.size():
            fact = self.subgoals[index]
            offer = self.offers[fact]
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
                weight += self.weights[owner]
                continue
            self.is_preferred[owner] |= self.tallies[action] >> COUNT_BITS == <uint64_t>self.weights[owner]
            if not self.in_plan[owner]:
                self.in_plan[owner] = True
                self.relaxed_plan.push_back(owner)
                self.needs[owner] = Need(action, 1, fact if fact < self.relaxation.always else -1, INT_MAX)
                weight += self.weights[owner]
        return weight
