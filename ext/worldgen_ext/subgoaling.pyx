"""FF for tasks with numbers: a relaxed plan in which an operator may be repeated.

Each comparison is a subgoal of its own, which one action meets if it is repeated often enough (Scala, Haslum
and Thiébaux, 2016). An operator counts as often as its hardest subgoal needs it (Scala et al., 2020). Where
that plan would spend more of a variable than there is, steps that supply it are added.

An action whose gain depends on the state is taken to help in the end, so dead ends found here are real.
"""

cimport cython
from libc.math cimport ceil
from libc.stdint cimport UINT64_MAX, int64_t, uint64_t

from worldgen_ext.arithmetic cimport FALL, ONE, RISE, is_defined, slack
from worldgen_ext.budget cimport Budget
from worldgen_ext.cost_queue cimport push
from worldgen_ext.ff cimport FF, IS_ACHIEVED, MAX_COST, RANK_MASK, Need
from worldgen_ext.gains cimport Gains, Help
from worldgen_ext.macros cimport add_step
from worldgen_ext.relaxation cimport Relaxation
from worldgen_ext.rows cimport Ints, Rows, end_row, row
from worldgen_ext.task cimport values_in

cdef enum:
    MOST_REPETITIONS = 100_000
    MOST_ESTIMATE = 1_000_000_000
    SUPPLY_ROUNDS = 3  # supplies may need supplies
    WITHOUT_GAIN = 3  # the steps that are charged for getting an action to help at all


@cython.final
cdef class Subgoaling(FF):
    def __init__(self, Relaxation relaxation not None, Budget budget not None):
        self.counts_repetitions = True
        FF.__init__(self, relaxation)
        self.task, self.gains = relaxation.task, Gains(relaxation, budget)
        self.work += 4 * self.gains.helps.size() + 10 * self.task.comparisons.size() + 200
        self.repetitions.resize(self.task.comparisons.size())
        self.best_helps.resize(self.task.comparisons.size())
        self.balances.resize(self.task.variable_count)

    cdef int evaluate(self, Ints state) except -2 nogil:
        """If it `is_serial`, the plan is for the nearest goal alone."""
        cdef int64_t total = 0
        cdef int owner, _
        self.values = values_in(self.task, state)
        self.deficits.assign(self.task.comparisons.size(), 0)
        if not self._explore(state):
            return -1
        self._forget_plan()
        total = self._choose_goals()
        self._count(0)
        for _ in range(SUPPLY_ROUNDS):
            if not self._supply():
                break
        for owner in self.relaxed_plan:
            total += <int64_t>self.needs[owner].count * self.weights[owner]
        return min(total, MOST_ESTIMATE)

    cdef int list_macros(self, Ints operators, Rows& macros) except -1 nogil:
        """Also each preferred operator, repeated up to its first subgoal."""
        cdef int number
        FF.list_macros(self, operators, macros)
        for number in operators:
            if self.is_preferred[number] and self.needs[number].first_count > 1:
                add_step(macros, number, self.needs[number].first_count, -1)
                end_row(macros)
        return 0

    cdef int _offer_repetitions(self, int action, uint64_t offer) except -1 nogil:
        cdef uint64_t cost, weight = self.weights[self.relaxation.owners[action]]
        cdef int number, fact, count
        cdef double gain, deficit
        cdef int64_t margin
        cdef Help* help
        for number in range(self.gains.first_helps[action], self.gains.first_helps[action + 1]):
            help = &self.gains.helps[number]
            fact = 2 * self.task.comparisons[help.comparison].atom
            if self.offers[fact] <= offer:
                continue
            if not self.deficits[help.comparison]:
                margin = slack(self.task.nodes.data(), &self.task.comparisons[help.comparison], self.values)
                self.deficits[help.comparison] = -margin if is_defined(margin) else 1
            deficit = self.deficits[help.comparison]
            gain = help.gain or self.gains.gain_in(self.values, action, help.comparison)
            if gain >= deficit or (gain > 0 and help.is_repeatable):
                count = repetitions(deficit, gain)
                cost = count - 1
            else:
                count = repetitions(deficit, ONE) if help.is_repeatable else 1
                cost = count - 1 + WITHOUT_GAIN
                count = -count
            cost = min((offer >> 32) + cost * weight, <uint64_t>MAX_COST)
            if cost << 32 | <unsigned int>offer < self.offers[fact]:
                if cost < self.offers[fact] >> 32:
                    push(self.queue, cost, fact)
                self.offers[fact] = cost << 32 | <unsigned int>offer
                self.repetitions[help.comparison], self.best_helps[help.comparison] = count, number
        return 0

    cdef int _choose_goals(self) except -1 nogil:
        """Gives what is charged for the goals that are left out."""
        cdef int literal, nearest = -1, left = 0
        if not self.is_serial:
            return self._want(self.relaxation.goal)
        for literal in self.task.goal:
            if self.offers[literal] & IS_ACHIEVED:
                left += 1
                if nearest < 0 or self.offers[literal] < self.offers[nearest]:
                    nearest = literal
        if nearest >= 0:
            self._want(nearest)
        return max(left - 1, 0) * 1000

    cdef int _count(self, size_t first) except -1 nogil:
        """Supports the subgoals from `first` on, and notes how often each needs its supporter."""
        cdef int fact, action, comparison, count
        cdef size_t supported = first
        cdef Need* need
        while first < self.subgoals.size():
            if first == supported:
                self._support(supported)
                supported = self.subgoals.size()
            fact, action, count = self.subgoals[first], self._supporter(self.subgoals[first]), 1
            first += 1
            if action < 0 or self.relaxation.owners[action] >= self.relaxation.axiom:
                continue
            comparison = self.task.comparison_of[fact >> 1] if fact < self.relaxation.always else -1
            if comparison >= 0:
                count = abs(self.repetitions[comparison])
                if self.repetitions[comparison] < 0:
                    self._enable(self.best_helps[comparison])
            need = &self.needs[self.relaxation.owners[action]]
            need.first_count = min(need.first_count, count)
            if count > need.count:
                need.action, need.count, need.until = action, count, fact
        return 0

    cdef int _enable(self, int help) except -1 nogil:
        """Wants the easiest move that would make an action gain more."""
        cdef int move, fact, easiest = -1
        for move in row(self.gains.enablers, help):
            fact = self.relaxation.first_move + move
            if self._supporter(fact) >= 0 and (easiest < 0 or self.offers[fact] < self.offers[easiest]):
                easiest = fact
        return 0 if easiest < 0 else self._want(easiest)

    cdef int _want(self, int fact) except -1 nogil:
        if not self.demand[fact]:
            self.demand[fact] = 1
            self.subgoals.push_back(fact)
        return 0

    cdef int _supply(self) except -1 nogil:
        """Makes up for what the plan overdraws. Says whether it added anything."""
        cdef int owner, update, variable, way, fact, action, planned, added = False
        cdef size_t first
        cdef double shortage, gain
        cdef Need* need
        for variable in range(self.task.variable_count):
            self.balances[variable] = self.values[variable] * is_defined(self.values[variable])
        for owner in self.relaxed_plan:
            for update in row(self.relaxation.updates, self.needs[owner].action):
                variable = self.task.updates[update].variable
                self.balances[variable] += self.needs[owner].count * self.gains.change(self.values, update)
        for variable in range(self.task.variable_count):
            way = RISE if self.balances[variable] < -self.task.ceilings[2 * variable + FALL] else FALL
            shortage = (2 * way - 1) * self.balances[variable] - self.task.ceilings[2 * variable + 1 - way]
            fact = self.relaxation.first_move + 2 * variable + way
            action = self._supporter(fact)
            if shortage <= 0 or action < 0 or not is_defined(self.values[variable]):
                continue
            need = &self.needs[self.relaxation.owners[action]]
            gain = 0
            for update in row(self.relaxation.updates, action):
                if self.task.updates[update].variable == variable and self.task.updates[update].is_additive:
                    gain += (1 - 2 * way) * self.gains.change(self.values, update)
            if gain <= 0 and self.demand[fact]:
                continue
            first, planned = self.subgoals.size(), need.count * self.in_plan[self.relaxation.owners[action]]
            self._want(fact)
            self._count(first)
            need.count = min(planned + (repetitions(shortage, gain) if gain > 0 else 1), MOST_REPETITIONS)
            need.until, added = -1, True
        return added

    cdef int _supporter(self, int fact) noexcept nogil:
        """The action that achieves the fact, or -1 if it holds or is out of reach."""
        cdef uint64_t offer = self.offers[fact]
        return <int>((offer ^ self.salt) & RANK_MASK) if offer != UINT64_MAX and offer & IS_ACHIEVED else -1


cdef inline int repetitions(double deficit, double gain) noexcept nogil:
    return <int>min(max(ceil(deficit / gain - 1e-9), 1), MOST_REPETITIONS)
