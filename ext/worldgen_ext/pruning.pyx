"""Makes a smaller task with the same cheapest plans, from what `reach` and `relevance` leave."""

cimport cython
from libc.stdint cimport int64_t
from libcpp.vector cimport vector

from worldgen_ext.arithmetic cimport CONSTANT, VARIABLE, Comparison, Node, Update, list_variables
from worldgen_ext.budget cimport Budget
from worldgen_ext.pricing cimport Pricing
from worldgen_ext.reach cimport Reach
from worldgen_ext.relevance cimport Relevance
from worldgen_ext.rows cimport Ints, Rows, end_row, row, row_count, view
from worldgen_ext.task cimport Task


def prune(Task task not None, bytes packed, bint keeps_metric):
    """For searches from this state, or from any if there is none. That needs a task without variables."""
    cdef Pruning pruning = Pruning(task, Reach(task, packed))
    cdef Pricing pricing
    if keeps_metric and task.metric >= 0:
        pricing = Pricing(task, pruning.reach.bounds)
        pruning.price(pricing)
    with nogil:
        pruning.relevant.mark(pruning.metric)
        pruning.copy()
    if pruning.metric < 0:
        reduce_costs(pruning.pruned.costs)
    elif pricing.is_linear:
        list_tallies(pruning.pruned)
    return pruning.pruned


def narrow(Task pruned not None, bytes packed not None, list barred_atoms, Budget budget not None):
    """A pruned task without the steps that add these atoms. It keeps its costs."""
    budget.spend(100_000 + 5 * pruned.size_in_bytes())
    cdef Pruning pruning = Pruning(pruned, Reach(pruned, packed, barred_atoms))
    pruning.metric, pruning.pruned.may_fall = pruned.metric, pruned.may_fall
    with nogil:
        pruning.relevant.mark(pruning.metric)
        pruning.copy()
    pruning.pruned.tallies = [pruning.nodes[tally] for tally in pruned.tallies if pruning.nodes[tally] >= 0]
    return pruning.pruned


@cython.final
cdef class Pruning:
    cdef Task task, pruned
    cdef Reach reach
    cdef Relevance relevant
    cdef vector[int64_t] costs
    cdef int metric  # -1 unless it has to be worked out at each step
    cdef vector[int] atoms, nodes  # the new number of each, or -1

    def __init__(self, Task task, Reach reach):
        self.task, self.pruned, self.reach = task, Task(), reach
        self.relevant = Relevance(task, self.reach)
        self.costs, self.metric = task.costs, -1

    cdef int price(self, Pricing pricing) except -1:
        cdef int number
        for number in range(row_count(self.task.preconditions)):
            if self.reach.may_apply(number):
                self.costs[number] = pricing.least_cost(number)
        self.metric = -1 if pricing.is_constant else self.task.metric
        self.pruned.may_fall = pricing.may_fall
        return 0

    cdef int copy(self) except -1 nogil:
        cdef int atom, number
        self.atoms.assign(self.task.atom_count, -1)
        for atom in range(self.task.atom_count):
            if self.relevant.literals[2 * atom] or self.relevant.literals[2 * atom + 1]:
                self.atoms[atom] = self.pruned.atom_count
                self.pruned.atom_origins.push_back(atom)
                self.pruned.atom_count += 1
                self.pruned.fluent_count += atom < self.task.fluent_count
        self.copy_numbers()
        self.renumber(view(self.task.goal), self.pruned.goal)
        for number in range(row_count(self.task.preconditions)):
            if self.relevant.operators[number]:
                self.copy_operator(number)
        for number in range(row_count(self.task.bodies)):
            atom = self.atoms[self.task.heads[number]]
            if atom >= 0 and self.reach.all_reached(row(self.task.bodies, number)):
                self.copy_row(row(self.task.bodies, number), self.pruned.bodies)
                self.pruned.heads.push_back(atom)
                self.pruned.strata.push_back(self.task.strata[number])
        return self.pruned.lay_out()

    cdef int copy_numbers(self) except -1 nogil:
        cdef Comparison old
        cdef int variable, left
        self.nodes.assign(self.task.nodes.size(), -1)
        for variable in range(self.task.variable_count):
            if self.relevant.variables[variable]:
                self.copy_node(variable)
                self.pruned.variable_origins.push_back(variable)
                self.pruned.ceilings.push_back(self.reach.bounds.ceilings[2 * variable])
                self.pruned.ceilings.push_back(self.reach.bounds.ceilings[2 * variable + 1])
                self.pruned.variable_count += 1
        for old in self.task.comparisons:
            if self.atoms[old.atom] >= 0 and self.reach.reached[2 * old.atom]:
                left = self.copy_node(old.left)
                self.pruned.comparisons.push_back(
                    Comparison(self.atoms[old.atom], left, self.copy_node(old.right), old.margin)
                )
        if self.metric >= 0:
            self.pruned.metric = self.copy_node(self.metric)
        return 0

    cdef int copy_node(self, int number) except -1 nogil:
        cdef Node node = self.task.nodes[number]
        if self.nodes[number] < 0:
            if node.kind != CONSTANT and node.kind != VARIABLE:
                node.left = self.copy_node(node.left)
                node.right = self.copy_node(node.right)
            self.nodes[number] = self.pruned.nodes.size()
            self.pruned.nodes.push_back(node)
            self.pruned.is_total.push_back(self.task.is_total[number])
        return self.nodes[number]

    cdef int copy_operator(self, int number) except -1 nogil:
        cdef int effect, literal, condition
        cdef Ints needs
        self.copy_row(row(self.task.preconditions, number), self.pruned.preconditions)
        self.copy_row(row(self.task.effects, number), self.pruned.effects)
        for effect in row(self.task.conditional_effects, number):
            literal = self.task.effect_literals[effect]
            needs = row(self.task.effect_conditions, effect)
            if self.atoms[literal >> 1] >= 0 and self.reach.all_reached(needs):
                condition = self.copy_row(needs, self.pruned.effect_conditions)
                self.pruned.conditional_effects.items.push_back(condition)
                self.renumber(Ints(&literal, 1), self.pruned.effect_literals)
        if self.pruned.variable_count:
            self.copy_updates(number)
        self.pruned.costs.push_back(self.costs[number])
        self.pruned.operator_origins.push_back(number)
        return end_row(self.pruned.conditional_effects)

    cdef int copy_updates(self, int number) except -1 nogil:
        cdef Update update
        cdef Ints needs
        cdef int index
        for index in row(self.task.operator_updates, number):
            update, needs = self.task.updates[index], row(self.task.update_conditions, index)
            if self.relevant.variables[update.variable] and self.reach.all_reached(needs):
                update.variable, update.amount = self.nodes[update.variable], self.copy_node(update.amount)
                update.ways = self.reach.bounds.ways(number, index)
                self.pruned.updates.push_back(update)
                self.pruned.operator_updates.items.push_back(self.pruned.updates.size() - 1)
                self.copy_row(needs, self.pruned.update_conditions)
        return end_row(self.pruned.operator_updates)

    cdef int copy_row(self, Ints literals, Rows& rows) except -1 nogil:
        self.renumber(literals, rows.items)
        return end_row(rows)

    cdef int renumber(self, Ints literals, vector[int]& kept) except -1 nogil:
        cdef int literal
        for literal in literals:
            if self.atoms[literal >> 1] >= 0:
                kept.push_back(2 * self.atoms[literal >> 1] + (literal & 1))
        return 0


cdef extern from "<numeric>" namespace "std" nogil:
    int64_t gcd(int64_t, int64_t)


cdef void reduce_costs(vector[int64_t]& costs) noexcept nogil:
    """Small costs suit a bucket queue."""
    cdef int64_t cost, divisor = 0
    cdef size_t index
    for cost in costs:
        divisor = gcd(divisor, cost)
    for index in range(costs.size() if divisor > 1 else 0):
        costs[index] //= divisor


cdef int list_tallies(Task task) except -1:
    """A variable of a linear metric is a tally if it has a value, is only added to, and nothing reads it."""
    cdef vector[int] read
    cdef Comparison comparison
    cdef Update update
    for comparison in task.comparisons:
        list_variables(task.nodes.data(), comparison.left, read)
        list_variables(task.nodes.data(), comparison.right, read)
    for update in task.updates:
        list_variables(task.nodes.data(), update.amount, read)
        if not (update.is_additive and task.is_total[update.variable]):
            read.push_back(update.variable)
    task.tallies = sorted(set(range(task.variable_count)) - set(read))
    return 0
