"""What the searches for cheaper plans share: a bound on cost, the paths found so far, and taking turns."""

from libc.stdint cimport INT64_MAX, int64_t
from libcpp.algorithm cimport reverse
from libcpp.vector cimport vector

from worldgen_ext.bits cimport all_hold
from worldgen_ext.budget cimport Budget
from worldgen_ext.interner cimport forget_all, intern, interned_bytes
from worldgen_ext.rows cimport Ints, row, view
from worldgen_ext.state_space cimport StateSpace
from worldgen_ext.task cimport Task

from worldgen_ext.budget import Paused

cdef int64_t LARGEST_COST = 4_000_000_000_000_000_000


cdef class BoundedSearch:
    """A subclass starts with `begin`, and says in `step` how to go on."""

    def __init__(self, Task task not None):
        self.task, self.space, self.bound = task, StateSpace(task), INT64_MAX

    @property
    def has_overflowed(self):
        return self.space.has_overflowed

    def advance(self, Budget budget not None, int64_t work):
        """Goes on to the next plan that costs less than `bound`, which it lowers to that plan's cost.

        Gives None if there is nothing left to search. Raises Paused after this much work.
        """
        cdef vector[int] plan
        cdef int64_t pause = budget.work_left - work
        cdef bint has_more = True
        self.budget = budget
        with nogil:
            while self.found < 0 and has_more and budget.work_left > pause:
                has_more = self.step()
                budget.hold(self.size_in_bytes())
        if self.found < 0:
            if has_more:
                raise Paused
            return None
        cdef Visit visit = self.visits[self.found]
        self.found = -1
        while visit.parent >= 0:
            plan.push_back(visit.number)
            visit = self.visits[visit.parent]
        reverse(plan.begin(), plan.end())
        return plan

    cdef int step(self) except -1 nogil:
        """Does a little, and says whether there is more to do."""
        return False

    cdef size_t size_in_bytes(self) noexcept nogil:
        return (
            interned_bytes(self.states) + self.visits.capacity() * sizeof(Visit)
            + self.cheapest.capacity() * sizeof(int) + 4 * self.task.size_in_bytes()
        )

    cdef int begin(self, bytes packed) except -1:
        """Forgets everything, and makes visit 0."""
        forget_all(self.states)
        self.visits.clear()
        self.cheapest.clear()
        self.found = -1
        self.space.enter(packed, self.state)
        self.visit(view(self.state), -1, -1)
        return 0

    cdef int visit(self, Ints state, int parent, int number) except -2 nogil:
        """Notes the space's last successor. Gives its visit, or -1 if that is no better way to a plan."""
        cdef int64_t g = 0 if parent < 0 else self.visits[parent].g + self.space.step_cost
        if parent >= 0 and g >= self.bound and not self.task.may_fall:
            return -1
        if not -LARGEST_COST < g < LARGEST_COST:
            self.space.has_overflowed = True
            return -1
        cdef int stored = intern(self.states, state), visit = self.visits.size()
        if <size_t>stored == self.cheapest.size():
            self.cheapest.push_back(visit)
        elif g < self.visits[self.cheapest[stored]].g:
            self.cheapest[stored] = visit
        else:
            return -1
        self.visits.push_back(Visit(g, stored, parent, number))
        if g < self.bound and all_hold(state, view(self.task.goal)):
            self.found, self.bound = visit, g
        return visit

    cdef bint is_stale(self, int visit) noexcept nogil:
        """Says whether its state has since been reached more cheaply."""
        return self.cheapest[self.visits[visit].state] != visit

    cdef int load(self, int visit) except -1 nogil:
        """Sets `state`, and lists its `operators`."""
        cdef Ints stored = row(self.states.keys, self.visits[visit].state)
        self.state.assign(stored.data(), stored.data() + stored.size())
        return self.space.list_applicable(view(self.state), self.operators)
