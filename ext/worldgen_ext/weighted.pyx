"""Lazy weighted A* with preferred operators, guided by costs, as in LAMA (Richter and Westphal, 2010).

It reopens states and prunes only by the bound. So if it runs out of states, no plan with its prefix beats it.
"""

cimport cython
from libc.limits cimport INT_MAX
from libc.math cimport exp, llround
from libc.stdint cimport int64_t
from libcpp.random cimport mt19937
from libcpp.vector cimport vector

from worldgen_ext.bits cimport words_for
from worldgen_ext.bounded cimport BoundedSearch
from worldgen_ext.budget cimport Budget
from worldgen_ext.ff cimport FF
from worldgen_ext.frontier cimport Edge, Frontier, frontier_bytes, insert, restart, take
from worldgen_ext.landmarks cimport Landmarks
from worldgen_ext.relaxation cimport Relaxation
from worldgen_ext.rows cimport Ints, Rows, add_row, clear_rows, end_row, row, row_bytes, row_count, view
from worldgen_ext.subgoaling cimport Subgoaling
from worldgen_ext.task cimport Task

cdef enum:
    BOOST = 1000
    AVERAGE_WEIGHT = 8  # of a step in FF. A free step weighs 1, so that it still counts.
    MOST_WEIGHT = 10_000

cdef enum:  # the open lists
    BY_FF, BY_FF_PREFERRED, BY_LANDMARKS, BY_LANDMARKS_PREFERRED, LIST_COUNT


@cython.final
cdef class WeightedSearch(BoundedSearch):
    cdef FF ff
    cdef Landmarks landmarks
    cdef bint knows_landmarks
    cdef double weight, scale  # the scale turns a cost into FF's unit
    cdef double landmark_weight  # in that unit
    cdef Frontier frontier  # its states are visits
    cdef Rows accepted  # by visit, a bitset of landmarks
    cdef vector[int] inherited
    cdef int root, best_ff, best_landmarks

    def __init__(self, Task task not None, Budget budget not None):
        cdef Relaxation relaxation = Relaxation(task)
        BoundedSearch.__init__(self, task)
        self.ff = Subgoaling(relaxation, budget) if task.variable_count else FF(relaxation)
        self.landmarks, self.budget = Landmarks(relaxation), budget

    def start(
        self, bytes packed not None, vector[int] prefix, double weight, double step_cost, double noise,
        int seed,
    ):
        """Searches on from `prefix`. `step_cost` is that of a usual step. `noise` blurs FF's costs."""
        cdef int number, visit
        self.begin(packed)
        self.weight, self.best_ff, self.best_landmarks, self.root = weight, INT_MAX, INT_MAX, 0
        self.weigh(step_cost, noise, seed)
        restart(self.frontier, LIST_COUNT)
        clear_rows(self.accepted)
        if not self.knows_landmarks:
            self.landmarks.discover(view(self.state), self.budget)
            self.knows_landmarks = True
        self.inherited.assign(words_for(self.landmarks.facts.size()), 0)
        for number in prefix:
            self.landmarks.evaluate(view(self.state), view(self.inherited))
            self.space.successor(view(self.state), number, self.following)
            visit = self.visit(view(self.following), self.root, number)
            if visit < 0:
                break
            add_row(self.accepted, view(self.inherited))
            end_row(self.frontier.edges)
            self.state.swap(self.following)
            self.root = visit

    cdef int weigh(self, double step_cost, double noise, int seed) except -1:
        cdef mt19937 chance = mt19937(seed)
        cdef size_t number
        cdef bint is_uniform = not noise
        cdef double weight
        for number in range(self.task.costs.size()):
            is_uniform &= self.task.costs[number] == step_cost
        self.scale = (1 if is_uniform else AVERAGE_WEIGHT) / step_cost
        for number in range(self.task.costs.size()):
            weight = self.task.costs[number] * self.scale * exp(noise * (chance() / 2.0 ** 31 - 1))
            self.ff.weights[number] = llround(min(weight, <double>MOST_WEIGHT)) + (not is_uniform)
        self.ff.salt = chance() >> 2
        return self.ff.weigh()

    cdef int step(self) except -1 nogil:
        if row_count(self.frontier.edges) == self.root:
            self.expand(self.root)
            return True
        cdef Edge edge = take(self.frontier)
        if edge.state < 0:
            return False
        self.budget.spend(30 + self.space.step_work)
        if self.is_stale(edge.state):
            return True
        cdef Ints before, origin = row(self.states.keys, self.visits[edge.state].state)
        if self.space.successor(origin, edge.number, self.state):
            if self.visit(view(self.state), edge.state, edge.number) >= 0:
                before = row(self.accepted, edge.state)
                self.inherited.assign(before.data(), before.data() + before.size())
                self.expand(self.visits.size() - 1)
        return True

    cdef size_t size_in_bytes(self) noexcept nogil:
        return BoundedSearch.size_in_bytes(self) + frontier_bytes(self.frontier) + row_bytes(self.accepted)

    cdef int expand(self, int visit) except -1 nogil:
        cdef int estimate = self.ff.evaluate(view(self.state))
        cdef int landmarks = self.landmarks.evaluate(view(self.state), view(self.inherited))
        cdef double g = self.visits[visit].g * self.scale
        self.evaluations += 1
        self.budget.spend(self.ff.work + 100)
        add_row(self.accepted, view(self.inherited))
        if estimate < 0:
            return end_row(self.frontier.edges)
        if visit == self.root:
            self.landmark_weight = <double>estimate / max(landmarks, 1)
        self.space.list_applicable(view(self.state), self.operators)
        cdef int preferred = self.ff.list_preferred_first(view(self.operators), self.frontier.edges.items)
        end_row(self.frontier.edges)
        cdef int64_t key = llround(g + self.weight * estimate)
        insert(self.frontier, BY_FF, key, visit, self.operators.size())
        insert(self.frontier, BY_FF_PREFERRED, key, visit, preferred)
        key = llround(g + self.weight * self.landmark_weight * landmarks)
        insert(self.frontier, BY_LANDMARKS, key, visit, self.operators.size())
        insert(self.frontier, BY_LANDMARKS_PREFERRED, key, visit, preferred)
        if estimate < self.best_ff or landmarks < self.best_landmarks:
            self.best_ff = min(self.best_ff, estimate)
            self.best_landmarks = min(self.best_landmarks, landmarks)
            self.frontier.lists[BY_FF_PREFERRED].turns -= BOOST
            self.frontier.lists[BY_LANDMARKS_PREFERRED].turns -= BOOST
        return 0
