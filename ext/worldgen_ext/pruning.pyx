"""Makes a smaller task with the same cheapest plans.

Reachability: a literal that is not reached with deletes ignored never holds, so whatever needs it
goes, and its opposite is constant. This is sound only for searches from the initial state.

Relevance: an operator that achieves no relevant literal can be left out of any plan, since that
leaves every relevant literal at least as true. The condition of a conditional effect may have to
hold or to fail, so both of its literals are relevant. This is sound from every state.
"""

cimport cython
from libcpp.vector cimport vector

from worldgen_ext.bits cimport holds
from worldgen_ext.rows cimport Ints, Rows, end_row, group_by, invert, row, row_count, view
from worldgen_ext.task cimport Task


def prune(Task task not None, bint from_initial_state):
    cdef Pruning pruning = Pruning(task)
    with nogil:
        if from_initial_state:
            pruning.reach()
        pruning.mark_relevant()
        pruning.copy()
    pruning.pruned.load(pruning.pruned.project(task, task.initial_state), pruning.pruned.initial)
    return pruning.pruned


def reachable_values(Task task not None):
    """For each fluent atom, whether it may become true and whether it may become false."""
    cdef Pruning pruning = Pruning(task)
    pruning.reach()
    reached = [<bint>value for value in pruning.reached][:2 * task.fluent_count]
    return list(zip(reached[::2], reached[1::2]))


@cython.final
cdef class Pruning:
    cdef Task task, pruned
    cdef vector[char] reached, relevant  # by literal
    cdef vector[char] kept  # by operator
    cdef vector[int] pending, numbers

    def __init__(self, Task task):
        self.task, self.pruned = task, Task()
        self.reached.assign(2 * task.atom_count, True)
        self.relevant.assign(2 * task.atom_count, False)
        self.kept.assign(task.costs.size(), False)

    cdef int reach(self) except -1 nogil:
        # Operators are in the order in which they were found reachable, so few passes are needed.
        cdef int literal, number, effect, added = 1
        for literal in range(2 * self.task.atom_count):
            self.reached[literal] = holds(view(self.task.initial), literal)
        while added:
            added = 0
            for number in range(row_count(self.task.bodies)):
                if self.all_reached(row(self.task.bodies, number)):
                    added += self.add_reached(2 * self.task.heads[number])
            for number in range(row_count(self.task.preconditions)):
                if self.all_reached(row(self.task.preconditions, number)):
                    for literal in row(self.task.effects, number):
                        added += self.add_reached(literal)
                    for effect in row(self.task.conditional_effects, number):
                        if self.all_reached(row(self.task.effect_conditions, effect)):
                            added += self.add_reached(self.task.effect_literals[effect])
        return 0

    cdef bint add_reached(self, int literal) noexcept nogil:
        cdef bint is_new = not self.reached[literal]
        self.reached[literal] = True
        return is_new

    cdef bint all_reached(self, Ints literals) noexcept nogil:
        cdef int literal
        for literal in literals:
            if not self.reached[literal]:
                return False
        return True

    cdef int mark_relevant(self) except -1 nogil:
        cdef Rows achievers, effects_of_literal, owners, axioms
        cdef int literal, number, effect, side
        invert(self.task.effects, 2 * self.task.atom_count, achievers)
        invert(self.task.conditional_effects, self.task.effect_literals.size(), owners)
        group_by(self.task.effect_literals, 2 * self.task.atom_count, effects_of_literal)
        group_by(self.task.heads, self.task.atom_count, axioms)
        self.need(view(self.task.goal), 0)
        while not self.pending.empty():
            literal = self.pending.back()
            self.pending.pop_back()
            for number in row(achievers, literal):
                self.keep(number)
            for effect in row(effects_of_literal, literal):
                self.keep(row(owners, effect)[0])
            for side in range(2):
                for effect in row(effects_of_literal, literal ^ side):
                    if self.all_reached(row(self.task.effect_conditions, effect)):
                        self.need(row(self.task.effect_conditions, effect), 0)
                        self.need(row(self.task.effect_conditions, effect), 1)
            for number in row(axioms, literal >> 1):
                if self.all_reached(row(self.task.bodies, number)):
                    self.need(row(self.task.bodies, number), literal & 1)
        return 0

    cdef int keep(self, int number) except -1 nogil:
        if not self.kept[number] and self.all_reached(row(self.task.preconditions, number)):
            self.kept[number] = True
            self.need(row(self.task.preconditions, number), 0)
        return 0

    cdef int need(self, Ints literals, int negated) except -1 nogil:
        """Skips the literals that always hold."""
        cdef int literal
        for literal in literals:
            if self.reached[literal ^ 1] and not self.relevant[literal ^ negated]:
                self.relevant[literal ^ negated] = True
                self.pending.push_back(literal ^ negated)
        return 0

    cdef int copy(self) except -1 nogil:
        cdef int atom, number
        self.numbers.assign(self.task.atom_count, -1)
        for atom in range(self.task.atom_count):
            if self.relevant[2 * atom] or self.relevant[2 * atom + 1]:
                self.numbers[atom] = self.pruned.atom_count
                self.pruned.atom_origins.push_back(atom)
                self.pruned.atom_count += 1
                self.pruned.fluent_count += atom < self.task.fluent_count
        self.renumber(view(self.task.goal), self.pruned.goal)
        for number in range(row_count(self.task.preconditions)):
            if self.kept[number]:
                self.copy_operator(number)
        for number in range(row_count(self.task.bodies)):
            if self.numbers[self.task.heads[number]] >= 0 and self.all_reached(row(self.task.bodies, number)):
                self.copy_row(row(self.task.bodies, number), self.pruned.bodies)
                self.pruned.heads.push_back(self.numbers[self.task.heads[number]])
                self.pruned.strata.push_back(self.task.strata[number])
        return 0

    cdef int copy_operator(self, int number) except -1 nogil:
        cdef int effect, literal, condition
        cdef Ints needs
        self.copy_row(row(self.task.preconditions, number), self.pruned.preconditions)
        self.copy_row(row(self.task.effects, number), self.pruned.effects)
        for effect in row(self.task.conditional_effects, number):
            literal = self.task.effect_literals[effect]
            needs = row(self.task.effect_conditions, effect)
            if self.numbers[literal >> 1] >= 0 and self.all_reached(needs):
                condition = self.copy_row(needs, self.pruned.effect_conditions)
                self.pruned.conditional_effects.items.push_back(condition)
                self.renumber(Ints(&literal, 1), self.pruned.effect_literals)
        self.pruned.costs.push_back(self.task.costs[number])
        self.pruned.operator_origins.push_back(number)
        return end_row(self.pruned.conditional_effects)

    cdef int copy_row(self, Ints literals, Rows& rows) except -1 nogil:
        self.renumber(literals, rows.items)
        return end_row(rows)

    cdef int renumber(self, Ints literals, vector[int]& kept) except -1 nogil:
        cdef int literal
        for literal in literals:
            if self.numbers[literal >> 1] >= 0:
                kept.push_back(2 * self.numbers[literal >> 1] + (literal & 1))
        return 0
