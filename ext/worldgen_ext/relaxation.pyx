"""The task with deletes ignored, which every heuristic works on.

A negative literal is a fact of its own, which a delete achieves. Each conditional effect and each
axiom is an action. That a derived atom is false can simply be assumed: this lets more through than
the task does, so dead ends and lower bounds found here are real.
"""

cimport cython
from libcpp.vector cimport vector

from worldgen_ext.bits cimport holds, list_true_atoms
from worldgen_ext.rows cimport Ints, contains, end_row, invert, row, row_count, view
from worldgen_ext.task cimport Task


@cython.final
cdef class Relaxation:
    def __init__(self, Task task not None):
        self.always = 2 * task.atom_count
        self.goal, self.fact_count = self.always + 1, self.always + 2
        self.axiom = task.costs.size()
        self.assumption = self.axiom + 1
        with nogil:
            self._mark_needed(task)
            self._add_actions(task)
            invert(self.preconditions, self.fact_count, self.users)

    cdef int list_facts(self, Ints state, vector[int]& facts) except -1 nogil:
        cdef int atom, literal
        facts.assign(1, self.always)
        list_true_atoms(state, self.atoms)
        for atom in self.atoms:
            if self.is_needed[2 * atom]:
                facts.push_back(2 * atom)
        for literal in self.needed_negations:
            if holds(state, literal):
                facts.push_back(literal)
        return 0

    cdef int _mark_needed(self, Task task) except -1 nogil:
        cdef Ints[4] conditions = [
            view(task.goal), view(task.preconditions.items), view(task.effect_conditions.items),
            view(task.bodies.items),
        ]
        cdef int index, literal
        self.is_needed.assign(self.fact_count, False)
        self.is_needed[self.goal] = True
        for index in range(4):
            for literal in conditions[index]:
                if literal & 1 and not self.is_needed[literal]:
                    self.needed_negations.push_back(literal)
                self.is_needed[literal] = True
        return 0

    cdef int _add_actions(self, Task task) except -1 nogil:
        cdef int number, effect, literal
        cdef Ints needs
        for number in range(row_count(task.preconditions)):
            needs = row(task.preconditions, number)
            self._add(needs, Ints(), row(task.effects, number), number)
            for effect in row(task.conditional_effects, number):
                literal = task.effect_literals[effect]
                self._add(needs, row(task.effect_conditions, effect), Ints(&literal, 1), number)
        for number in range(row_count(task.bodies)):
            literal = 2 * task.heads[number]
            self._add(row(task.bodies, number), Ints(), Ints(&literal, 1), self.axiom)
        for literal in self.needed_negations:
            if literal >> 1 >= task.fluent_count:
                self._add(Ints(), Ints(), Ints(&literal, 1), self.assumption)
        return self._add(view(task.goal), Ints(), Ints(&self.goal, 1), self.axiom)

    cdef int _add(self, Ints first, Ints second, Ints effects, int owner) except -1 nogil:
        """An action that needs the literals of both lists, unless it achieves nothing of use."""
        cdef size_t known = self.effects.items.size()
        cdef int literal
        for literal in effects:
            if self.is_needed[literal]:
                self.effects.items.push_back(literal)
        if self.effects.items.size() == known:
            return 0
        end_row(self.effects)
        for literal in first:
            self.preconditions.items.push_back(literal)
        for literal in second:
            if not contains(first, literal):
                self.preconditions.items.push_back(literal)
        if first.empty() and second.empty():
            self.preconditions.items.push_back(self.always)
        self.owners.push_back(owner)
        return end_row(self.preconditions)
