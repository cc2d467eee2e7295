"""Turns the reachable instances of a program into a ground task.

Quantifiers are expanded over the reachable atoms and static facts are folded away, so a condition
becomes a list of literals. A disjunction that is left becomes a new derived atom with one axiom for
each alternative. That atom is only ever used positively, so it can share the stratum of its user.
A comparison that is left becomes a derived atom too.
"""

cimport cython
from libc.stdint cimport int64_t
from libcpp.algorithm cimport sort
from libcpp.vector cimport vector

from worldgen_ext.arithmetic cimport CONSTANT, Comparison
from worldgen_ext.bits cimport make_true
from worldgen_ext.budget cimport Budget
from worldgen_ext.database cimport Database
from worldgen_ext.expressions cimport is_void
from worldgen_ext.interner cimport Interner, find, intern, interned_bytes
from worldgen_ext.numbers cimport Numbers
from worldgen_ext.program cimport (
    ABOVE, AND, AT_LEAST, ATOM, DERIVED, DIFFERENT, FLUENT, FORALL, NOT_ATOM, OR, SAME, STATIC, Change,
    Program, Schema,
)
from worldgen_ext.reachability cimport explore
from worldgen_ext.rows cimport Ints, add_row, contains, end_row, row, row_count, view
from worldgen_ext.task cimport Task


@cython.final
cdef class Grounding:
    cdef readonly Task task
    cdef Program program
    cdef Database database
    cdef Interner instances
    cdef Numbers numbers
    # What each new atom stands for. A disjunction is its stratum, then each alternative's length and
    # literals. A comparison is -1, its margin and its sides.
    cdef Interner conditions
    cdef vector[int] bits  # each database atom's number in the task, or -1 if it is static
    cdef vector[int] literals  # a stack, with the condition being built on top
    cdef vector[int] effects, answers
    cdef int stratum, top_stratum

    def __init__(self, Program program not None, Budget budget not None, int64_t max_instances):
        self.program, self.task = program, Task()
        self.database = Database(program, budget, max_instances)
        self.numbers = Numbers(self.database, self.task)
        with nogil:
            explore(self.database, self.instances)
            self.number_atoms()
            self.numbers.number_variables()
            self.instantiate_all()

    def atom_keys(self):
        """The predicate and objects of each fluent atom."""
        cdef list origins = self.task.atom_origins
        return [listed(row(self.database.atoms.keys, atom)) for atom in origins[:self.task.fluent_count]]

    def variable_keys(self):
        """The function and objects of each variable but variable 0."""
        cdef list origins = self.task.variable_origins
        return [listed(row(self.database.atoms.keys, atom)) for atom in origins[1:]]

    def operator_key(self, size_t number):
        """The operator's schema and objects."""
        return listed(row(self.instances.keys, self.task.operator_origins.at(number)))

    cdef int number_atoms(self) except -1 nogil:
        cdef int atom, kind
        self.bits.assign(row_count(self.database.atoms.keys), -1)
        for kind in range(FLUENT, DERIVED + 1):
            self.task.fluent_count = self.task.atom_count
            for atom in range(row_count(self.database.atoms.keys)):
                if self.program.predicate_kinds[row(self.database.atoms.keys, atom)[0]] == kind:
                    self.bits[atom] = self.task.atom_count
                    self.task.atom_origins.push_back(atom)
                    self.task.atom_count += 1
        return 0

    cdef int instantiate_all(self) except -1 nogil:
        cdef int instance, atom
        cdef size_t index
        for index in range(self.program.schemas.size()):
            self.top_stratum = max(self.top_stratum, self.program.schemas[index].stratum + 1)
        for instance in range(row_count(self.instances.keys)):
            self.instantiate(instance)
        self.database.schema, self.stratum = -1, self.top_stratum
        self.literals.clear()
        if self.conjoin(self.program.goal) and self.tidy(0):
            self.task.goal = self.literals
        else:
            self.task.goal.assign(1, 2 * self.task.atom_count)  # a derived atom with no axiom
            self.task.atom_count += 1
        self.task.lay_out()
        for atom in range(row_count(self.program.facts)):
            if self.bits[atom] >= 0:
                make_true(view(self.task.initial), 2 * self.bits[atom])
        return self.numbers.finish()

    cdef int instantiate(self, int instance) except -1 nogil:
        cdef Ints key = row(self.instances.keys, instance)
        cdef Schema* schema = &self.program.schemas[key[0]]
        cdef int position
        self.database.schema = key[0]
        self.stratum = self.top_stratum if schema.stratum < 0 else schema.stratum
        for position in range(1, key.size()):
            self.database.binding[schema.parameters[position - 1]] = key[position]
        self.literals.clear()
        if not (self.conjoin(schema.precondition) and self.conjoin_guards(schema) and self.tidy(0)):
            return 0
        if schema.stratum < 0:
            return self.add_operator(schema, instance)
        return self.add_axiom(self.bit(schema.changes[0].literals[0]), view(self.literals))

    cdef int conjoin_guards(self, Schema* schema) except -1 nogil:
        """Requires that no undefined number leaves it open whether an effect happens."""
        cdef Change* change
        cdef int answer, may_hold = True
        cdef size_t index
        for index in range(schema.changes.size()):
            change = &schema.changes[index]
            if change.is_decided >= 0:
                for answer in range(self.database.ask(change.query, self.answers)):
                    self.database.bind(self.program.queries[change.query].variables, self.answers, answer)
                    may_hold = may_hold and self.conjoin(change.is_decided)
                self.database.unbind(self.program.queries[change.query].variables)
        return may_hold

    cdef int add_axiom(self, int head, Ints body) except -1 nogil:
        self.task.heads.push_back(head)
        self.task.strata.push_back(self.stratum)
        return add_row(self.task.bodies, body)

    cdef int add_operator(self, Schema* schema, int instance) except -1 nogil:
        cdef int64_t cost = schema.fixed_cost
        cdef int formula, literal, previous = -1
        cdef int number = add_row(self.task.preconditions, view(self.literals))
        cdef size_t index
        for formula in schema.cost_atoms:
            cost += self.program.fact_values[find(self.database.atoms, self.database.ground(formula))]
        self.task.costs.push_back(cost)
        self.task.operator_origins.push_back(instance)
        self.effects.clear()
        for index in range(schema.changes.size()):
            self.add_effects(&schema.changes[index])
        end_row(self.task.conditional_effects)
        self.numbers.end_operator()

        # Sorted, an add comes just before the delete that it beats. What is already required changes
        # nothing, unless it has a conditional effect to beat.
        sort(self.effects.begin(), self.effects.end())
        cdef bint is_plain = row(self.task.conditional_effects, number).empty()
        cdef Ints required = row(self.task.preconditions, number)
        for literal in self.effects:
            if literal >> 1 != previous and not (is_plain and contains(required, literal)):
                self.task.effects.items.push_back(literal)
            previous = literal >> 1
        return end_row(self.task.effects)

    cdef int add_effects(self, Change* change) except -1 nogil:
        cdef vector[int]* variables = &self.program.queries[change.query].variables
        cdef int index, formula, atom
        for index in range(self.database.ask(change.query, self.answers)):
            self.database.bind(variables[0], self.answers, index)
            self.literals.clear()
            if self.conjoin(change.condition) and self.tidy(0):
                for formula in change.literals:
                    atom = self.bit(formula)
                    if atom >= 0:
                        self.add_effect(2 * atom + (self.program.formula_kinds[formula] == NOT_ATOM))
                if not change.updates.empty():
                    self.numbers.add_updates(change, view(self.literals))
        self.database.unbind(variables[0])
        return 0

    cdef int add_effect(self, int literal) except -1 nogil:
        cdef int condition
        # "Delete it if it is true" is just "delete it".
        cdef bint just_deletes = literal & 1 and self.literals.size() == 1 and self.literals[0] == literal - 1
        if self.literals.empty() or just_deletes:
            self.effects.push_back(literal)
        else:
            condition = add_row(self.task.effect_conditions, view(self.literals))
            self.task.conditional_effects.items.push_back(condition)
            self.task.effect_literals.push_back(literal)
        return 0

    cdef int bit(self, int formula) noexcept nogil:
        """The task's number for a fluent or derived atom, or -1 if it is never true."""
        cdef int atom = find(self.database.atoms, self.database.ground(formula))
        return -1 if atom < 0 else self.bits[atom]

    cdef int conjoin(self, int formula) except -1 nogil:
        """Pushes literals that together mean the formula. Gives 0, leaving litter, if it cannot hold."""
        cdef int atom, kind = self.program.formula_kinds[formula]
        cdef Ints args = row(self.program.formula_args, formula)
        if kind == SAME or kind == DIFFERENT:
            return (self.database.binding[args[0]] == self.database.binding[args[1]]) == (kind == SAME)
        if kind == AT_LEAST or kind == ABOVE:
            return self.compare(args, kind == ABOVE)
        if kind != ATOM and kind != NOT_ATOM:
            return self.combine(kind, args)
        if self.program.predicate_kinds[args[0]] == STATIC:
            return (find(self.database.atoms, self.database.ground(formula)) >= 0) == (kind == ATOM)
        atom = self.bit(formula)
        if atom >= 0:
            self.literals.push_back(2 * atom + (kind == NOT_ATOM))
        return atom >= 0 or kind == NOT_ATOM

    cdef int compare(self, Ints sides, int margin) except -1 nogil:
        cdef int left = self.numbers.node(sides[0]), right = self.numbers.node(sides[1])
        if is_void(self.numbers.table, left) or is_void(self.numbers.table, right):
            return False
        if self.numbers.table.nodes[left].kind == self.numbers.table.nodes[right].kind == CONSTANT:
            return self.numbers.table.nodes[left].value - self.numbers.table.nodes[right].value >= margin
        if left == right and (margin or self.numbers.table.is_total[left]):
            return not margin
        cdef int[4] key = [-1, margin, left, right]
        cdef int atom = self.task.atom_origins.size() + intern(self.conditions, Ints(key, 4))
        if atom == self.task.atom_count:
            self.task.atom_count += 1
            self.task.comparisons.push_back(Comparison(atom, left, right, margin))
        self.literals.push_back(2 * atom)
        return True

    cdef int combine(self, int kind, Ints args) except -1 nogil:
        """A junction over its parts, or a quantifier over the answers to its query."""
        cdef bint is_junction = kind == AND or kind == OR, needs_all = kind == AND or kind == FORALL
        cdef bint decided = False
        cdef vector[int] answers
        cdef size_t start = self.literals.size(), mark
        cdef int index, alternatives = 0
        cdef int count = args.size() if is_junction else self.database.ask(args[0], answers)
        self.database.budget.spend(20 * count)
        self.database.budget.hold(
            self.task.size_in_bytes() + interned_bytes(self.instances) + interned_bytes(self.conditions)
            + self.literals.capacity() * sizeof(int)
        )
        if not needs_all:
            self.literals.push_back(self.stratum)
        for index in range(count):
            if not is_junction:
                self.database.bind(self.program.queries[args[0]].variables, answers, index)
            if needs_all:
                decided = not self.conjoin(args[index if is_junction else 1])
            else:
                mark = self.literals.size()
                self.literals.push_back(0)
                if self.conjoin(args[index if is_junction else 1]) and self.tidy(mark + 1):
                    self.literals[mark] = self.literals.size() - mark - 1
                    decided = self.literals[mark] == 0
                    alternatives += 1
                else:
                    self.literals.resize(mark)
            if decided:
                break
        if not is_junction:
            self.database.unbind(self.program.queries[args[0]].variables)
        if needs_all:
            return not decided
        if decided or alternatives == 0:
            self.literals.resize(start)
        elif alternatives == 1:
            self.literals.erase(self.literals.begin() + start, self.literals.begin() + start + 2)
        else:
            self.name_disjunction(start)
        return alternatives > 0

    cdef int name_disjunction(self, size_t start) except -1 nogil:
        """Replaces the disjunction on the stack by its derived atom."""
        cdef int atom = intern(self.conditions, view(self.literals).subspan(start))
        atom += self.task.atom_origins.size()
        cdef size_t mark = start + 1
        if atom == self.task.atom_count:
            self.task.atom_count += 1
            while mark < self.literals.size():
                self.add_axiom(atom, Ints(self.literals.data() + mark + 1, self.literals[mark]))
                mark += self.literals[mark] + 1
        self.literals.resize(start)
        self.literals.push_back(2 * atom)
        return 0

    cdef bint tidy(self, size_t start) noexcept nogil:
        """Sorts the literals from `start` and drops repeats. False if two contradict each other."""
        cdef size_t index, kept = start
        sort(self.literals.begin() + start, self.literals.end())
        for index in range(start, self.literals.size()):
            if kept == start or self.literals[index] >> 1 != self.literals[kept - 1] >> 1:
                self.literals[kept] = self.literals[index]
                kept += 1
            elif self.literals[index] != self.literals[kept - 1]:
                return False
        while self.literals.size() > kept:
            self.literals.pop_back()
        return True


cdef list listed(Ints items):
    return [item for item in items]
