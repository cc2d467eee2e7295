"""Applicable operators, successors and derived atoms.

Each search has its own, for the scratch arrays. The Python methods keep the GIL, so threads may share them.
"""

cimport cython
from libc.stdint cimport int64_t
from libcpp.algorithm cimport sort
from libcpp.vector cimport vector

from worldgen_ext.arithmetic cimport (
    OVERFLOWED, SUM, Amount, Comparison, Update, calculate, evaluate, is_defined, list_variables, slack
)
from worldgen_ext.bits cimport all_hold, holds, list_true_atoms, make_true
from worldgen_ext.rows cimport Ints, Rows, end_row, group_by, invert, row, row_count, view
from worldgen_ext.task cimport Task, values_in


@cython.final
cdef class StateSpace:
    def __init__(self, Task task not None):
        cdef int atom, stratum, stratum_count = 0
        self.task = task
        for stratum in task.strata:
            stratum_count = max(stratum_count, stratum + 1)
        group_by(task.strata, stratum_count, self.axioms_by_stratum)
        invert(task.bodies, 2 * task.atom_count, self.axioms_by_literal)
        self.unmet.resize(task.heads.size())
        self.underived.assign(task.word_count, -1)
        for atom in task.heads:
            make_true(view(self.underived), 2 * atom + 1)
        self._choose_watchers()
        self._list_readers()
        self.step_work = 10 + task.initial.size() + task.bodies.items.size()
        if task.variable_count:
            self.step_work += 40 + 20 * self.readers.items.size() // task.variable_count

    def with_derived(self, bytes packed not None):
        cdef vector[int] state
        self.enter(packed, state)
        return self.task.dump(state)

    def applicable(self, bytes packed not None):
        cdef vector[int] state, operators, result
        self.task.load(packed, state)
        self.list_applicable(view(state), operators)
        if self.task.variable_count:
            return [number for number in operators if self.successor(view(state), number, result)]
        return operators

    def apply(self, int number, bytes packed not None):
        cdef vector[int] state, result
        self.task.load(packed, state)
        if not 0 <= number < <int>self.task.costs.size():
            raise IndexError(f"there is no operator {number}")
        if not self.take(number, state, result):
            raise ValueError(f"operator {number} is not applicable in this state")
        return self.task.dump(state)

    def cost(self, bytes packed not None, vector[int] plan):
        """Of a plan from the state, in the task's own unit."""
        cdef vector[int] state, result
        cdef int64_t total = 0
        self.enter(packed, state)
        for number in plan:
            if not self.take(number, state, result):
                raise ValueError(f"operator {number} is not applicable in its state")
            total += self.step_cost
        return total

    def is_goal(self, bytes packed not None):
        cdef vector[int] state
        self.task.load(packed, state)
        return all_hold(view(state), view(self.task.goal))

    cdef int enter(self, bytes packed, vector[int]& state) except -1:
        cdef size_t comparison
        self.task.load(packed, state)
        for comparison in range(self.task.comparisons.size()):
            self._compare(comparison, view(state))
        return self._derive(view(state))

    cdef int list_applicable(self, Ints state, vector[int]& operators) except -1 nogil:
        """Lists the operators whose preconditions hold. Their updates may still fail."""
        cdef int atom, number
        operators.clear()
        list_true_atoms(state.first(self.task.word_count), self.atoms)
        self.atoms.push_back(self.task.atom_count)
        for atom in self.atoms:
            for number in row(self.watchers, atom):
                if all_hold(state, row(self.task.preconditions, number)):
                    operators.push_back(number)
        sort(operators.begin(), operators.end())
        return 0

    cdef int successor(self, Ints state, int number, vector[int]& result) except -1 nogil:
        """Gives 0 if an update fails. The precondition is not checked."""
        cdef int literal, effect, deleting
        result.assign(state.data(), state.data() + state.size())
        for deleting in range(1, -1, -1):  # an add beats a delete
            for literal in row(self.task.effects, number):
                if literal & 1 == deleting:
                    make_true(view(result), literal)
            for effect in row(self.task.conditional_effects, number):
                literal = self.task.effect_literals[effect]
                if literal & 1 == deleting and all_hold(state, row(self.task.effect_conditions, effect)):
                    make_true(view(result), literal)
        self.step_cost = self.task.costs[number]
        if self.task.variable_count and not self._update(state, number, view(result)):
            return False
        if self.task.metric >= 0:
            self._price(state, view(result))
        self._derive(view(result))
        return True

    cdef int take(self, int number, vector[int]& state, vector[int]& scratch) except -1 nogil:
        """Moves the state on, if the operator is applicable. Says whether it was."""
        if not all_hold(view(state), row(self.task.preconditions, number)):
            return False
        if not self.successor(view(state), number, scratch):
            return False
        state.swap(scratch)
        return True

    cdef bint _update(self, Ints state, int number, Ints result) noexcept nogil:
        cdef Amount* before = values_in(self.task, state)
        cdef Amount* after = values_in(self.task, result)
        cdef Update* update
        cdef Update* previous = NULL
        cdef int64_t value
        cdef int index, comparison
        for index in row(self.task.operator_updates, number):
            if not all_hold(state, row(self.task.update_conditions, index)):
                continue
            update = &self.task.updates[index]
            value = evaluate(self.task.nodes.data(), update.amount, before)
            if previous != NULL and previous.variable == update.variable:
                if previous.is_additive != update.is_additive:
                    return False
                if not update.is_additive and value != after[update.variable]:
                    return False
            if update.is_additive:
                value = calculate(SUM, after[update.variable], value)
            if not is_defined(value):
                self.has_overflowed |= value == OVERFLOWED
                return False
            after[update.variable], previous = value, update
        for index in row(self.task.operator_updates, number):
            for comparison in row(self.readers, self.task.updates[index].variable):
                self._compare(comparison, result)
        return True

    cdef void _compare(self, int comparison, Ints state) noexcept nogil:
        cdef Comparison* compared = &self.task.comparisons[comparison]
        cdef int64_t margin = slack(self.task.nodes.data(), compared, values_in(self.task, state))
        self.has_overflowed |= margin == OVERFLOWED
        make_true(state, 2 * compared.atom + (margin < 0))

    cdef void _price(self, Ints state, Ints result) noexcept nogil:
        """A metric that has no value yet counts as 0. Tallies are put back, so that states can repeat."""
        cdef int64_t before = evaluate(self.task.nodes.data(), self.task.metric, values_in(self.task, state))
        cdef int64_t after = evaluate(self.task.nodes.data(), self.task.metric, values_in(self.task, result))
        cdef int variable
        self.step_cost = after * is_defined(after) - before * is_defined(before)
        for variable in self.task.tallies:
            values_in(self.task, result)[variable] = values_in(self.task, state)[variable]

    cdef int _derive(self, Ints state) except -1 nogil:
        """Sets the derived atoms from the fluents, one stratum after another."""
        cdef int word, stratum, axiom, literal, unmet
        for word in range(self.task.fluent_count >> 5, self.task.word_count):
            state[word] &= self.underived[word]
        for stratum in range(row_count(self.axioms_by_stratum)):
            for axiom in row(self.axioms_by_stratum, stratum):
                unmet = 0
                for literal in row(self.task.bodies, axiom):
                    unmet += not holds(state, literal)
                self.unmet[axiom] = unmet
                if unmet == 0:
                    self.ready.push_back(axiom)
            while not self.ready.empty():
                literal = 2 * self.task.heads[self.ready.back()]
                self.ready.pop_back()
                if holds(state, literal):
                    continue
                make_true(state, literal)
                for axiom in row(self.axioms_by_literal, literal):
                    if self.task.strata[axiom] == stratum:
                        self.unmet[axiom] -= 1
                        if self.unmet[axiom] == 0:
                            self.ready.push_back(axiom)
        return 0

    cdef int _choose_watchers(self) except -1 nogil:
        """An operator watches the positive precondition that the fewest others have."""
        cdef vector[int] demand, watched
        cdef int number, literal, rarest
        demand.assign(2 * self.task.atom_count, 0)
        for literal in self.task.preconditions.items:
            demand[literal] += 1
        for number in range(row_count(self.task.preconditions)):
            rarest = -1
            for literal in row(self.task.preconditions, number):
                if not literal & 1 and (rarest < 0 or demand[literal] < demand[rarest]):
                    rarest = literal
            watched.push_back(self.task.atom_count if rarest < 0 else rarest >> 1)
        return group_by(watched, self.task.atom_count + 1, self.watchers)

    cdef int _list_readers(self) except -1 nogil:
        cdef Rows read
        cdef Comparison comparison
        for comparison in self.task.comparisons:
            list_variables(self.task.nodes.data(), comparison.left, read.items)
            list_variables(self.task.nodes.data(), comparison.right, read.items)
            end_row(read)
        return invert(read, self.task.variable_count, self.readers)
