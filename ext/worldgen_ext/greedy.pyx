"""Lazy greedy best-first search with boosted preferred operators (Richter and Helmert, 2009).

Beside FF it can be guided by landmarks and by novelty, each with open lists of its own, as in
NOLAN (Corrêa and Seipp, 2025). How ties fall decides whether such a search takes a hundred steps
or a million, so one that stalls starts again with other ties and twice the patience. It is
complete: it ends without a plan only if there is none.
"""

cimport cython
from libc.limits cimport INT_MAX, UINT_MAX
from libc.stdint cimport INT64_MAX, int64_t, uint64_t
from libcpp.algorithm cimport reverse, sort
from libcpp.vector cimport vector

from worldgen_ext.bits cimport all_hold, words_for
from worldgen_ext.budget cimport Budget
from worldgen_ext.ff cimport FF
from worldgen_ext.frontier cimport Edge, Frontier, frontier_bytes, insert, restart, take
from worldgen_ext.interner cimport Interner, forget_all, intern, interned_bytes
from worldgen_ext.landmarks cimport Landmarks
from worldgen_ext.novelty cimport Novelty, width_of
from worldgen_ext.relaxation cimport Relaxation
from worldgen_ext.rows cimport Ints, Rows, add_row, clear_rows, end_row, row, row_bytes, view
from worldgen_ext.state_space cimport StateSpace
from worldgen_ext.task cimport Task

from worldgen_ext.shortening import shorten

cdef enum:
    BOOST = 1000  # extra turns for the preferred lists, each time an estimate falls to a new low
    # The first stall lasts this many evaluations, or more in a task so small that they take no time.
    LEAST_PATIENCE = 1000
    LEAST_STALLED_WORK = 20_000_000

cdef enum:  # how an attempt ends, other than at a goal state
    EXHAUSTED = -1
    STALLED = -2

cdef enum:  # the open lists
    BY_FF, BY_FF_PREFERRED, BY_LANDMARKS, BY_LANDMARKS_PREFERRED, BY_NOVELTY, LIST_COUNT


@cython.final
cdef class GreedySearch:
    cdef readonly int64_t evaluations
    cdef Task task
    cdef StateSpace space
    cdef Relaxation relaxation
    cdef FF ff
    cdef Landmarks landmarks
    cdef bint ff_only
    cdef Budget budget

    cdef Interner states
    cdef vector[Edge] parents
    cdef Rows accepted  # by state, a bitset of landmarks
    cdef Frontier frontier
    cdef Novelty novelty
    cdef int best_ff, best_landmarks
    cdef int64_t stalled  # evaluations since either of those fell
    cdef vector[uint64_t] ranked
    cdef vector[int] state, operators, inherited

    def __init__(self, Task task not None, bint ff_only=False):
        self.task, self.ff_only = task, ff_only
        self.space, self.relaxation = StateSpace(task), Relaxation(task)
        self.ff, self.landmarks = FF(self.relaxation), Landmarks(self.relaxation)

    def solve(self, bytes packed not None, Budget budget not None):
        """A list of operators, or None if there is no plan."""
        cdef vector[int] plan
        cdef int reached
        self.budget = budget
        self.space.enter(packed, self.state)
        with nogil:
            reached = self.search_with_restarts()
        if reached == EXHAUSTED:
            return None
        while reached:
            plan.push_back(self.parents[reached].number)
            reached = self.parents[reached].state
        reverse(plan.begin(), plan.end())
        return shorten(self.space, packed, plan)

    cdef int search_with_restarts(self) except -3 nogil:
        cdef vector[int] first = self.state
        cdef int64_t patience = LEAST_STALLED_WORK // self.relaxation.preconditions.items.size()
        cdef unsigned int attempt = 0
        cdef int reached = STALLED
        patience = INT64_MAX // 2 if self.ff_only else max(patience, <int64_t>LEAST_PATIENCE)
        self.evaluations = 0
        while reached == STALLED:
            # Each odd attempt breaks ties the opposite way to the one before it.
            self.ff.salt = (attempt >> 1) * 0x9E3779B9u >> 2
            self.ff.salt ^= 0 if attempt & 1 else UINT_MAX
            self.state = first
            self.start()
            reached = self.search(patience << attempt)
            attempt += 1
        return reached

    cdef int start(self) except -1 nogil:
        self.stalled = self.novelty.size_in_bytes = 0
        self.best_ff = self.best_landmarks = INT_MAX
        self.parents.clear()
        self.novelty.tables.clear()
        forget_all(self.states)
        clear_rows(self.accepted)
        restart(self.frontier, BY_LANDMARKS if self.ff_only else LIST_COUNT)
        if not self.ff_only:
            self.landmarks.discover(view(self.state), self.budget)
            self.inherited.assign(words_for(self.landmarks.facts.size()), 0)
        return 0

    cdef int search(self, int64_t patience) except -3 nogil:
        cdef Edge edge = Edge(-1, -1)
        cdef int number
        while True:
            number = intern(self.states, view(self.state))
            if <size_t>number == self.parents.size():
                self.parents.push_back(edge)
                if all_hold(view(self.state), view(self.task.goal)):
                    return number
                self.expand(number, edge.state)
            edge = take(self.frontier)
            if edge.state < 0:
                return EXHAUSTED
            if self.stalled > patience:
                return STALLED
            self.budget.spend(10 + self.state.size() + self.task.bodies.items.size())
            self.space.successor(row(self.states.keys, edge.state), edge.number, self.state)

    cdef int expand(self, int state, int parent) except -1 nogil:
        cdef int preferred, estimate = self.ff.evaluate(view(self.state))
        self.evaluations += 1
        self.stalled += 1
        self.budget.spend(self.relaxation.preconditions.items.size())
        self.budget.hold(
            interned_bytes(self.states) + frontier_bytes(self.frontier) + row_bytes(self.accepted)
            + self.novelty.size_in_bytes + self.parents.capacity() * sizeof(Edge)
            + 3 * self.task.size_in_bytes()
        )
        if estimate < 0:
            end_row(self.accepted)
            return end_row(self.frontier.edges)
        preferred = self.list_edges()
        insert(self.frontier, BY_FF, estimate, state, self.operators.size())
        insert(self.frontier, BY_FF_PREFERRED, estimate, state, preferred)
        cdef bint progress = estimate < self.best_ff
        self.best_ff = min(self.best_ff, estimate)
        if not self.ff_only:
            estimate = self.count_landmarks(parent)
            insert(self.frontier, BY_LANDMARKS, estimate, state, self.operators.size())
            insert(self.frontier, BY_LANDMARKS_PREFERRED, estimate, state, preferred)
            insert(self.frontier, BY_NOVELTY, self.novelty_key(estimate), state, self.operators.size())
            progress |= estimate < self.best_landmarks
            self.best_landmarks = min(self.best_landmarks, estimate)
        if progress:
            self.stalled = 0
            self.frontier.lists[BY_FF_PREFERRED].turns -= BOOST
            if not self.ff_only:
                self.frontier.lists[BY_LANDMARKS_PREFERRED].turns -= BOOST
        return 0

    cdef int list_edges(self) except -1 nogil:
        """Gives the number of preferred operators, which it puts first, the least harmful in front."""
        cdef uint64_t harm, rank
        cdef int number
        self.ranked.clear()
        self.space.list_applicable(view(self.state), self.operators)
        for number in self.operators:
            if self.ff.is_preferred[number]:
                harm = self.ff.harm(row(self.task.preconditions, number), row(self.task.effects, number))
                self.ranked.push_back(harm << 32 | (number ^ self.ff.salt))
        sort(self.ranked.begin(), self.ranked.end())
        for rank in self.ranked:
            self.frontier.edges.items.push_back(<unsigned int>rank ^ self.ff.salt)
        for number in self.operators:
            if not self.ff.is_preferred[number]:
                self.frontier.edges.items.push_back(number)
        end_row(self.frontier.edges)
        return self.ranked.size()

    cdef int count_landmarks(self, int parent) except -1 nogil:
        cdef Ints before
        if parent >= 0:
            before = row(self.accepted, parent)
            self.inherited.assign(before.data(), before.data() + before.size())
        cdef int count = self.landmarks.evaluate(view(self.state), view(self.inherited))
        add_row(self.accepted, view(self.inherited))
        return count

    cdef int novelty_key(self, int landmark_count) except -1 nogil:
        cdef int width = width_of(self.novelty, view(self.state), landmark_count)
        return width * (self.landmarks.facts.size() + 1) + landmark_count
