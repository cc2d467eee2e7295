"""The cheapest plan through the states that lie near those of a given plan (Nakhost and Müller, 2010)."""

cimport cython
from libc.stdint cimport int64_t
from libcpp.queue cimport priority_queue
from libcpp.utility cimport pair
from libcpp.vector cimport vector

from worldgen_ext.bits cimport all_hold
from worldgen_ext.bounded cimport BoundedSearch
from worldgen_ext.interner cimport Interner, find, forget_all, intern, interned_bytes
from worldgen_ext.rows cimport Ints, row, row_count, view

ctypedef pair[int64_t, int] Entry  # (-g, visit)


@cython.final
cdef class NeighbourhoodSearch(BoundedSearch):
    cdef Interner near
    cdef int size, widened  # the states that `near` is to hold, and those whose successors it has
    cdef vector[char] is_closed  # by state, since a cycle may have a negative cost
    cdef priority_queue[Entry] waiting

    def start(self, bytes packed not None, vector[int] plan, int size):
        """With a size of 0, every state is near."""
        cdef int number
        self.begin(packed)
        self.size, self.widened = size, 0
        self.is_closed.clear()
        self.waiting = priority_queue[Entry]()
        self.waiting.push(Entry(0, 0))
        forget_all(self.near)
        intern(self.near, view(self.state))
        for number in plan:
            self.space.take(number, self.state, self.following)
            intern(self.near, view(self.state))

    cdef int step(self) except -1 nogil:
        """Widens the plan breadth first, and then runs Dijkstra's algorithm."""
        if self.widened < row_count(self.near.keys) < self.size:
            self.widen()
        elif self.waiting.empty():
            return False
        else:
            self.expand()
        self.budget.spend((100 + 3 * self.space.step_work) * (1 + self.operators.size()))
        return True

    cdef size_t size_in_bytes(self) noexcept nogil:
        cdef size_t own = interned_bytes(self.near) + 2 * self.waiting.size() * sizeof(Entry)
        return BoundedSearch.size_in_bytes(self) + own

    cdef int widen(self) except -1 nogil:
        cdef Ints stored = row(self.near.keys, self.widened)
        cdef int number
        self.widened += 1
        self.state.assign(stored.data(), stored.data() + stored.size())
        self.space.list_applicable(view(self.state), self.operators)
        for number in self.operators:
            if self.space.successor(view(self.state), number, self.following):
                intern(self.near, view(self.following))
        return 0

    cdef int expand(self) except -1 nogil:
        cdef int number, child, parent = self.waiting.top().second
        cdef bint is_near
        self.waiting.pop()
        self.operators.clear()
        self.is_closed.resize(self.cheapest.size())
        if self.is_closed[self.visits[parent].state]:
            return 0
        self.is_closed[self.visits[parent].state] = True
        self.load(parent)
        for number in self.operators:
            if not self.space.successor(view(self.state), number, self.following):
                continue
            is_near = not self.size or find(self.near, view(self.following)) >= 0
            if is_near or all_hold(view(self.following), view(self.task.goal)):
                child = self.visit(view(self.following), parent, number)
                if child >= 0:
                    self.waiting.push(Entry(-self.visits[child].g, child))
        return 0
