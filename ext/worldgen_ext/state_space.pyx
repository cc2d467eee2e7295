"""Applicable operators, successors and derived atoms.

Each search has its own, for the scratch arrays. The Python methods keep the GIL, so threads may share them.
"""

cimport cython
from libcpp.algorithm cimport sort
from libcpp.vector cimport vector

from worldgen_ext.bits cimport all_hold, holds, list_true_atoms, make_true
from worldgen_ext.rows cimport Ints, group_by, invert, row, row_count, view
from worldgen_ext.task cimport Task


@cython.final
cdef class StateSpace:
    def __init__(self, Task task not None):
        cdef int stratum, stratum_count = 0
        self.task = task
        for stratum in task.strata:
            stratum_count = max(stratum_count, stratum + 1)
        group_by(task.strata, stratum_count, self.axioms_by_stratum)
        invert(task.bodies, 2 * task.atom_count, self.axioms_by_literal)
        self.unmet.resize(task.heads.size())
        self._choose_watchers()

    def with_derived(self, bytes packed not None):
        cdef vector[int] state
        self.enter(packed, state)
        return self.task.dump(state)

    def applicable(self, bytes packed not None):
        cdef vector[int] state, operators
        self.task.load(packed, state)
        self.list_applicable(view(state), operators)
        return operators

    def apply(self, int number, bytes packed not None):
        cdef vector[int] state, result
        self.task.load(packed, state)
        if not 0 <= number < <int>self.task.costs.size():
            raise IndexError(f"there is no operator {number}")
        if not all_hold(view(state), row(self.task.preconditions, number)):
            raise ValueError(f"operator {number} is not applicable in this state")
        self.successor(view(state), number, result)
        return self.task.dump(result)

    def is_goal(self, bytes packed not None):
        cdef vector[int] state
        self.task.load(packed, state)
        return all_hold(view(state), view(self.task.goal))

    cdef int enter(self, bytes packed, vector[int]& state) except -1:
        self.task.load(packed, state)
        return self.derive(view(state))

    cdef int list_applicable(self, Ints state, vector[int]& operators) except -1 nogil:
        cdef int atom, number
        operators.clear()
        list_true_atoms(state, self.atoms)
        self.atoms.push_back(self.task.atom_count)
        for atom in self.atoms:
            for number in row(self.watchers, atom):
                if all_hold(state, row(self.task.preconditions, number)):
                    operators.push_back(number)
        sort(operators.begin(), operators.end())
        return 0

    cdef int successor(self, Ints state, int number, vector[int]& result) except -1 nogil:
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
        return self.derive(view(result))

    cdef int derive(self, Ints state) except -1 nogil:
        """Sets the derived atoms from the fluents, one stratum after another."""
        cdef int atom, stratum, axiom, literal, unmet
        for atom in range(self.task.fluent_count, self.task.atom_count):
            make_true(state, 2 * atom + 1)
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
