"""The ground atoms found so far, and conjunctive queries over them.

A join always goes on with the atom that has the fewest candidates under the present binding, so it
needs no plan, and the order in which a domain lists its conditions does not matter.
"""

cimport cython
from libc.stdint cimport int64_t
from libcpp.vector cimport vector

from worldgen_ext.budget cimport Budget
from worldgen_ext.interner cimport find, intern
from worldgen_ext.program cimport AND, ATOM, DIFFERENT, NOT_ATOM, OR, SAME, STATIC, Program
from worldgen_ext.rows cimport Ints, row, row_count, view

from worldgen_ext.budget import TooLarge

cdef int64_t TRIES_PER_ANSWER = 20


@cython.final
cdef class Database:
    def __init__(self, Program program, Budget budget, int64_t max_answers):
        cdef int number, member
        self.program, self.budget, self.max_answers = program, budget, max_answers
        self.binding.assign(program.term_types.size(), -1)
        for member in range(program.object_count):
            self.binding[member] = member
        self.is_member.assign(<size_t>row_count(program.type_members) * program.object_count, False)
        for number in range(row_count(program.type_members)):
            for member in row(program.type_members, number):
                self.is_member[<size_t>number * program.object_count + member] = True
        # Sized once, so that the functions which fill them cannot fail.
        self.trail.reserve(program.term_types.size())
        self.key.resize(program.formula_args.items.size())

    cdef int column(self, int predicate, int position, int value) except -1 nogil:
        cdef int[3] key = [predicate, position, value]
        cdef int number = intern(self.columns, Ints(key, 3))
        self.column_atoms.resize(row_count(self.columns.keys))
        return number

    cdef int reveal_next(self, vector[int]& columns) except -1 nogil:
        """Makes the oldest hidden atom visible, and lists its columns."""
        cdef Ints atom = row(self.atoms.keys, self.visible)
        cdef int position
        columns.clear()
        for position in range(atom.size()):
            columns.push_back(self.column(atom[0], position, atom[position]))
            self.column_atoms[columns.back()].push_back(self.visible)
        self.visible += 1
        return self.visible - 1

    cdef Ints ground(self, int formula) noexcept nogil:
        """An atom's key under the binding, valid until the next call."""
        cdef Ints args = row(self.program.formula_args, formula)
        cdef int position
        self.key[0] = args[0]
        for position in range(1, args.size()):
            self.key[position] = self.binding[args[position]]
        return Ints(self.key.data(), args.size())

    cdef int ask(self, int query, vector[int]& answers) except -1 nogil:
        """Gives the number of answers, and puts their objects one after another in `answers`."""
        answers.clear()
        self.answers, self.answer_count, self.tries = &answers, 0, 0
        self.pending = self.program.queries[query].atoms
        self._join(query, 0)
        return self.answer_count

    cdef int ask_with(self, int query, int formula, int atom, vector[int]& answers) except -1 nogil:
        """The answers in which one of the query's atoms, `formula`, is the given atom."""
        cdef int count = self.ask(query, answers) if self._unify(formula, atom) else 0
        self._undo(0)
        return count

    cdef void bind(self, vector[int]& variables, vector[int]& answers, size_t index) noexcept nogil:
        cdef size_t position
        for position in range(variables.size()):
            self.binding[variables[position]] = answers[index * variables.size() + position]

    cdef void unbind(self, vector[int]& variables) noexcept nogil:
        cdef int variable
        for variable in variables:
            self.binding[variable] = -1

    cdef int refuse(self) except -1 with gil:
        raise TooLarge(self.schema)

    cdef int _join(self, int query, size_t first) except -1 nogil:
        """Matches pending[first:], which it may reorder."""
        cdef size_t index, chosen = 0, mark = self.trail.size()
        cdef int atom, column, narrowest = -1
        self.budget.spend(10 * (1 + self.pending.size() - first))
        for index in range(first, self.pending.size()):
            if self._is_ground(self.pending[index]):
                if not 0 <= find(self.atoms, self.ground(self.pending[index])) < self.visible:
                    return 0
                self.pending[index], self.pending[first] = self.pending[first], self.pending[index]
                first += 1
        if first == self.pending.size():
            return self._enumerate(query, 0)
        for index in range(first, self.pending.size()):
            column = self._narrowest_column(self.pending[index])
            if column < 0:
                return 0
            if narrowest < 0 or self.column_atoms[column].size() < self.column_atoms[narrowest].size():
                narrowest, chosen = column, index
        self.pending[chosen], self.pending[first] = self.pending[first], self.pending[chosen]
        for atom in view(self.column_atoms[narrowest]):
            if self._unify(self.pending[first], atom):
                self._join(query, first + 1)
            self._undo(mark)
        return 0

    cdef int _enumerate(self, int query, size_t first) except -1 nogil:
        """Gives the variables that no atom binds each object of their type."""
        cdef Ints variables = view(self.program.queries[query].variables)
        cdef int variable, member
        while first < <size_t>variables.size() and self.binding[variables[first]] >= 0:
            first += 1
        if first < <size_t>variables.size():
            variable = variables[first]
            for member in row(self.program.type_members, self.program.term_types[variable]):
                self.binding[variable] = member
                self._enumerate(query, first + 1)
            self.binding[variable] = -1
            return 0
        self.tries += 1
        if self._possible(self.program.queries[query].test):
            self.answer_count += 1
            for variable in variables:
                self.answers.push_back(self.binding[variable])
        if self.answer_count > self.max_answers or self.tries > TRIES_PER_ANSWER * self.max_answers:
            return self.refuse()
        self.budget.hold(self.answers.capacity() * sizeof(int))
        return self.budget.spend(10)

    cdef int _narrowest_column(self, int formula) noexcept nogil:
        """The shortest list of atoms that holds all the formula's matches, or -1 if it has none."""
        cdef Ints atom = self.ground(formula)
        cdef int position, column, narrowest = -1
        cdef int[3] key
        for position in range(atom.size()):
            if atom[position] >= 0:
                key[0], key[1], key[2] = atom[0], position, atom[position]
                column = find(self.columns, Ints(key, 3))
                if column < 0:
                    return -1
                if narrowest < 0 or self.column_atoms[column].size() < self.column_atoms[narrowest].size():
                    narrowest = column
        return narrowest

    cdef bint _is_ground(self, int formula) noexcept nogil:
        cdef int term
        for term in row(self.program.formula_args, formula).subspan(1):
            if self.binding[term] < 0:
                return False
        return True

    cdef bint _unify(self, int formula, int atom) noexcept nogil:
        cdef Ints terms = row(self.program.formula_args, formula), objects = row(self.atoms.keys, atom)
        cdef int position, term, value
        cdef size_t members
        for position in range(1, terms.size()):
            term, value = terms[position], objects[position]
            if self.binding[term] < 0:
                members = <size_t>self.program.term_types[term] * self.program.object_count
                if not self.is_member[members + value]:
                    return False
                self.binding[term] = value
                self.trail.push_back(term)
            elif self.binding[term] != value:
                return False
        return True

    cdef void _undo(self, size_t mark) noexcept nogil:
        while self.trail.size() > mark:
            self.binding[self.trail.back()] = -1
            self.trail.pop_back()

    cdef bint _possible(self, int formula) noexcept nogil:
        """False only if static facts and equality rule the formula out. Quantifiers are not looked into."""
        cdef int part, kind = self.program.formula_kinds[formula]
        cdef Ints args = row(self.program.formula_args, formula)
        if kind == ATOM or kind == NOT_ATOM:
            if self.program.predicate_kinds[args[0]] == STATIC:
                return (find(self.atoms, self.ground(formula)) >= 0) == (kind == ATOM)
        elif kind == SAME or kind == DIFFERENT:
            return (self.binding[args[0]] == self.binding[args[1]]) == (kind == SAME)
        elif kind == AND or kind == OR:
            for part in args:
                if self._possible(part) == (kind == OR):
                    return kind == OR
            return kind == AND
        return True
