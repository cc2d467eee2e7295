"""The pairs of literals that may hold together, by h² (Haslum and Geffner, 2000). Any other pair is a mutex.

Derived atoms, numbers and the conditions of effects are ignored, which can only let more pairs through.
"""

cimport cython
from libcpp.vector cimport vector

from worldgen_ext.bits cimport countr_zero, holds, make_true, words_for
from worldgen_ext.budget cimport Budget
from worldgen_ext.rows cimport Ints, row, row_count, view
from worldgen_ext.task cimport Task

USUAL_ROUNDS = 10


def exclusion_work(Task task not None):
    """Roughly what `excluded_goals` takes."""
    literals, rows = 2 * task.fluent_count, task.preconditions.items.size() + task.effects.items.size()
    return USUAL_ROUNDS * rows * words_for(literals) + literals * literals


def excluded_goals(Task task not None, bytes packed not None, Budget budget not None):
    """Two literals of the goal, or one twice, that no state reached from this one has; or None."""
    cdef Pairs pairs = Pairs(task, packed, budget)
    goals = [literal for literal in task.goal if literal < pairs.count]
    for first, second in [*zip(goals, goals), *((first, second) for first in goals for second in goals)]:
        if not has(pairs.partners(first), second):
            return first, second
    return None


@cython.final
cdef class Pairs:
    cdef Task task
    cdef int count, words  # the fluents' literals, and the words of a bitset of them
    cdef vector[int] table, reached, possible, effects

    def __init__(self, Task task, bytes packed, Budget budget):
        cdef vector[int] state
        cdef int literal, number, grown = True
        task.load(packed, state)
        self.task, self.count, self.words = task, 2 * task.fluent_count, words_for(2 * task.fluent_count)
        budget.hold(<size_t>self.count * self.words * sizeof(int))
        self.table.resize(<size_t>self.count * self.words)
        self.reached.resize(self.words)
        self.possible.resize(self.words)
        with nogil:
            for literal in range(self.count):
                if holds(view(state), literal):
                    self.effects.push_back(literal)
            self.pair_effects()
            while grown:
                grown = False
                for number in range(row_count(task.preconditions)):
                    budget.spend(self.words * (row(task.preconditions, number).size() + 2))
                    if self.apply(number):
                        grown |= self.pair_effects()

    cdef Ints partners(self, int literal) noexcept nogil:
        return Ints(self.table.data() + <size_t>literal * self.words, self.words)

    cdef int apply(self, int number) except -1 nogil:
        """If the operator may apply, lists its effects and what else is `possible` after it."""
        cdef Ints partners, needs = row(self.task.preconditions, number)
        cdef int literal, word, effect
        self.possible = self.reached
        for literal in needs:
            if literal < self.count:
                partners = self.partners(literal)
                for word in range(self.words):
                    self.possible[word] &= partners[word]
        for literal in needs:
            if literal < self.count and not has(view(self.possible), literal):
                return False
        self.effects.clear()
        for literal in row(self.task.effects, number):
            self.effects.push_back(literal)
            make_true(view(self.possible), 2 * (literal ^ 1) + 1)
        for effect in row(self.task.conditional_effects, number):
            self.effects.push_back(self.task.effect_literals[effect])
        return True

    cdef bint pair_effects(self) noexcept nogil:
        """Pairs the effects with each other and with what is possible. Says whether any pair is new."""
        cdef int literal, word
        cdef unsigned int new
        cdef bint grown = False
        cdef Ints partners
        for literal in self.effects:
            make_true(view(self.possible), 2 * literal)
            make_true(view(self.reached), 2 * literal)
        for literal in self.effects:
            partners = self.partners(literal)
            for word in range(self.words):
                new = self.possible[word] & ~partners[word]
                partners[word] |= new
                grown |= new != 0
                while new:
                    make_true(self.partners(32 * word + countr_zero(new)), 2 * literal)
                    new &= new - 1
        return grown


cdef inline bint has(Ints literals, int literal) noexcept nogil:
    return holds(literals, 2 * literal)
