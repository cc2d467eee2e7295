"""The task with deletes ignored, which every heuristic works on.

A negative literal is a fact of its own, which a delete achieves. Each conditional effect and each
axiom is an action. That a derived atom is false can simply be assumed: this lets more through than
the task does, so dead ends and lower bounds found here are real.

That a variable rises, or falls, is a fact too. Any such move in the right direction makes a comparison true.
"""

cimport cython
from libcpp.vector cimport vector

from worldgen_ext.bits cimport holds, list_true_atoms
from worldgen_ext.linear cimport Linear, add_slack, clear, list_raising_moves
from worldgen_ext.rows cimport Ints, Rows, add_row, contains, end_row, invert, row, row_count, view
from worldgen_ext.task cimport Task


@cython.final
cdef class Relaxation:
    def __init__(self, Task task not None):
        self.task, self.always = task, 2 * task.atom_count
        self.goal, self.first_move = self.always + 1, self.always + 2
        self.fact_count = self.first_move + 2 * task.variable_count
        self.axiom = task.costs.size()
        self.assumption = self.axiom + 1
        with nogil:
            self._mark_needed(task)
            self._add_actions(task)
            self._add_links()
            invert(self.preconditions, self.fact_count, self.users)

    cdef int list_facts(self, Ints state, vector[int]& facts) except -1 nogil:
        cdef int atom, literal
        facts.assign(1, self.always)
        list_true_atoms(state.first(self.task.word_count), self.atoms)
        for atom in self.atoms:
            if self.is_needed[2 * atom]:
                facts.push_back(2 * atom)
        for literal in self.needed_negations:
            if holds(state, literal):
                facts.push_back(literal)
        return 0

    cdef int _mark_needed(self, Task task) except -1 nogil:
        cdef Ints[5] conditions = [
            view(task.goal), view(task.preconditions.items), view(task.effect_conditions.items),
            view(task.bodies.items), view(task.update_conditions.items),
        ]
        cdef int index, literal
        self.is_needed.assign(self.goal, False)
        self.is_needed.resize(self.fact_count, True)
        for index in range(5):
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
            if task.variable_count:
                self._add_updates(number)
            else:
                self._add(needs, Ints(), row(task.effects, number), number, Ints())
            for effect in row(task.conditional_effects, number):
                literal = task.effect_literals[effect]
                self._add(needs, row(task.effect_conditions, effect), Ints(&literal, 1), number, Ints())
        for number in range(row_count(task.bodies)):
            literal = 2 * task.heads[number]
            self._add(row(task.bodies, number), Ints(), Ints(&literal, 1), self.axiom, Ints())
        for literal in self.needed_negations:
            if literal >> 1 >= task.fluent_count:
                self._add(Ints(), Ints(), Ints(&literal, 1), self.assumption, Ints())
        return self._add(view(task.goal), Ints(), Ints(&self.goal, 1), self.axiom, Ints())

    cdef int _add_updates(self, int number) except -1 nogil:
        """Adds an action for each conditional update, and one for all that the operator surely does."""
        cdef vector[int] effects, sure
        cdef Ints condition, needs = row(self.task.preconditions, number)
        cdef int literal, update
        for update in row(self.task.operator_updates, number):
            condition = row(self.task.update_conditions, update)
            if condition.empty():
                sure.push_back(update)
            else:
                self._list_moves(update, effects)
                self._add(needs, condition, view(effects), number, Ints(&update, 1))
                effects.clear()
        for literal in row(self.task.effects, number):
            effects.push_back(literal)
        for update in sure:
            self._list_moves(update, effects)
        return self._add(needs, Ints(), view(effects), number, view(sure))

    cdef int _list_moves(self, int update, vector[int]& facts) except -1 nogil:
        cdef int way
        for way in range(2):
            if self.task.updates[update].ways >> way & 1:
                facts.push_back(self.first_move + 2 * self.task.updates[update].variable + way)
        return 0

    cdef int _add_links(self) except -1 nogil:
        cdef Linear form
        cdef Rows helpers
        cdef int comparison, move, fact, literal
        self.first_link = row_count(self.preconditions)
        for comparison in range(<int>self.task.comparisons.size()):
            clear(form)
            add_slack(form, self.task.nodes.data(), &self.task.comparisons[comparison], 1)
            list_raising_moves(form, self.task.nodes.data(), self.task.is_total.data(), helpers.items)
            literal = 2 * self.task.comparisons[comparison].atom
            end_row(helpers)
            for move in row(helpers, comparison):
                fact = self.first_move + move
                self._add(Ints(&fact, 1), Ints(), Ints(&literal, 1), self.axiom, Ints())
        return invert(helpers, 2 * self.task.variable_count, self.helped)

    cdef int _add(self, Ints first, Ints second, Ints effects, int owner, Ints updates) except -1 nogil:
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
        if self.task.variable_count:
            add_row(self.updates, updates)
        return end_row(self.preconditions)
