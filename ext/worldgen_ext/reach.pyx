"""The literals that may hold, and the values that may occur, in the states that can be reached from one.

Deletes are ignored, so what is not reached here never holds, and its opposite is constant.
"""

cimport cython
from libcpp.vector cimport vector

from worldgen_ext.bits cimport holds
from worldgen_ext.bounds cimport Bounds
from worldgen_ext.rows cimport Ints, row, row_count, view
from worldgen_ext.task cimport Task


@cython.final
cdef class Reach:
    def __init__(self, Task task not None, bytes packed, barred_atoms=()):
        """With no state, it is from any: that needs a task without variables. No step adds a barred atom."""
        cdef vector[int] state
        cdef vector[char] is_barred = vector[char](2 * task.atom_count)
        cdef int literal, atom, number
        cdef bint is_derived
        self.task = task
        self.reached.assign(2 * task.atom_count, True)
        self.is_barred.resize(task.costs.size())
        for atom in barred_atoms:
            is_barred[2 * atom] = True
        for number in range(<int>task.costs.size() if barred_atoms else 0):
            for literal in row(task.effects, number):
                self.is_barred[number] |= is_barred[literal]
        if task.variable_count:
            self.bounds = Bounds(task, packed)
        if packed is None:
            return
        task.load(packed, state)
        with nogil:
            for literal in range(2 * task.atom_count):
                is_derived = literal >> 1 >= task.fluent_count
                self.reached[literal] = literal & 1 if is_derived else holds(view(state), literal)
            self._explore()

    def fluent_values(self):
        """For each fluent atom, whether it may be true and whether it may be false."""
        reached = [<bint>value for value in self.reached][:2 * self.task.fluent_count]
        return list(zip(reached[::2], reached[1::2]))

    def intervals(self):
        """For each variable, the least and the most millionths that it may be."""
        cdef list ceilings = [] if self.bounds is None else self.bounds.ceilings
        return [(-fall, rise) for rise, fall in zip(ceilings[::2], ceilings[1::2])]

    cdef bint all_reached(self, Ints literals) noexcept nogil:
        cdef int literal
        for literal in literals:
            if not self.reached[literal]:
                return False
        return True

    cdef bint may_apply(self, int number) noexcept nogil:
        return not self.is_barred[number] and self.all_reached(row(self.task.preconditions, number))

    cdef int _explore(self) except -1 nogil:
        # Operators are in the order in which they were found reachable, so few passes are needed.
        cdef int literal, number, added = 1
        while added:
            added = 0
            for number in range(<int>self.task.comparisons.size()):
                literal = 2 * self.task.comparisons[number].atom
                if not self.reached[literal] and self.bounds.may_hold(number):
                    added += self._add(literal)
            for number in range(row_count(self.task.bodies)):
                if self.all_reached(row(self.task.bodies, number)):
                    added += self._add(2 * self.task.heads[number])
            for number in range(row_count(self.task.preconditions)):
                if self.may_apply(number):
                    added += self._apply(number)
            if self.task.variable_count:
                self.bounds.round += 1
        return 0

    cdef int _apply(self, int number) except -1 nogil:
        """Gives how many new things the operator reaches."""
        cdef int literal, effect, update, added = 0
        for literal in row(self.task.effects, number):
            added += self._add(literal)
        for effect in row(self.task.conditional_effects, number):
            if self.all_reached(row(self.task.effect_conditions, effect)):
                added += self._add(self.task.effect_literals[effect])
        for update in row(self.task.operator_updates, number) if self.task.variable_count else Ints():
            if self.all_reached(row(self.task.update_conditions, update)):
                added += self.bounds.widen(number, update)
        return added

    cdef bint _add(self, int literal) noexcept nogil:
        cdef bint is_new = not self.reached[literal]
        self.reached[literal] = True
        return is_new
