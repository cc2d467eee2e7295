"""A* with the landmark-cut heuristic. The heuristic is not consistent, so states can be reopened.

It ends when no open state can beat the bound. Where a step can lower the metric, that is when none is open.
"""

cimport cython
from libc.stdint cimport int64_t
from libcpp.queue cimport priority_queue
from libcpp.utility cimport pair
from libcpp.vector cimport vector

from worldgen_ext.bounded cimport BoundedSearch
from worldgen_ext.lmcut cimport LandmarkCut
from worldgen_ext.rows cimport view
from worldgen_ext.task cimport Task

ctypedef pair[pair[int64_t, int64_t], int] Entry  # ((-f, g), visit): the greatest comes first


@cython.final
cdef class AStarSearch(BoundedSearch):
    cdef LandmarkCut heuristic
    cdef vector[int64_t] estimates  # by state; -1 for a dead end
    cdef priority_queue[Entry] waiting

    def __init__(self, Task task not None):
        BoundedSearch.__init__(self, task)
        self.heuristic = LandmarkCut(task)

    def start(self, bytes packed not None):
        self.begin(packed)
        self.waiting = priority_queue[Entry]()
        self.estimates.assign(1, 0)
        self.enqueue(0)

    cdef int step(self) except -1 nogil:
        if self.waiting.empty() or (-self.waiting.top().first.first >= self.bound and not self.task.may_fall):
            return False
        cdef int visit = self.waiting.top().second
        self.waiting.pop()
        if not self.is_stale(visit):
            self.expand(visit)
        return True

    cdef size_t size_in_bytes(self) noexcept nogil:
        return (
            BoundedSearch.size_in_bytes(self) + self.estimates.capacity() * sizeof(int64_t)
            + 2 * self.waiting.size() * sizeof(Entry)
        )

    cdef int expand(self, int parent) except -1 nogil:
        cdef int number, child, state, origin = self.visits[parent].state
        self.load(parent)
        cdef int64_t h = self.heuristic.evaluate_parent(view(self.state), self.budget)
        self.evaluations += 1
        if h < 0:
            return 0
        if h > self.estimates[origin] and parent:  # afresh, the estimate can beat the inherited one
            self.estimates[origin] = h
            return self.enqueue(parent)
        self.budget.spend(self.space.step_work * self.operators.size())
        for number in self.operators:
            if not self.space.successor(view(self.state), number, self.following):
                continue
            child = self.visit(view(self.following), parent, number)
            if child < 0:
                continue
            state = self.visits[child].state
            if <size_t>state == self.estimates.size():
                self.evaluations += 1
                h = self.heuristic.evaluate_child(view(self.following), number, self.budget)
                self.estimates.push_back(h)
            if self.estimates[state] >= 0:
                h = self.estimates[origin] - self.task.costs[number]
                self.estimates[state] = max(self.estimates[state], h)
                self.enqueue(child)
        return 0

    cdef int enqueue(self, int visit) except -1 nogil:
        cdef int64_t g = self.visits[visit].g, h = self.estimates[self.visits[visit].state]
        self.waiting.push(Entry(pair[int64_t, int64_t](-(g + h), g), visit))
        return 0
