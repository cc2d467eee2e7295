"""A* with the landmark-cut heuristic. The heuristic is not consistent, so states can be reopened."""

cimport cython
from libc.stdint cimport int64_t
from libcpp.algorithm cimport reverse
from libcpp.queue cimport priority_queue
from libcpp.utility cimport pair
from libcpp.vector cimport vector

from worldgen_ext.bits cimport all_hold
from worldgen_ext.budget cimport Budget
from worldgen_ext.interner cimport Interner, forget_all, intern, interned_bytes
from worldgen_ext.lmcut cimport LandmarkCut
from worldgen_ext.rows cimport Ints, row, view
from worldgen_ext.state_space cimport StateSpace
from worldgen_ext.task cimport Task


cdef struct Node:
    int64_t g
    int64_t h  # -1 for a dead end
    int parent
    int number  # of the operator that led here


ctypedef pair[pair[int64_t, int64_t], int] Entry  # ((-f, g), state): the greatest comes first


@cython.final
cdef class AStarSearch:
    cdef readonly int64_t evaluations
    cdef Task task
    cdef StateSpace space
    cdef LandmarkCut heuristic
    cdef Budget budget
    cdef Interner states
    cdef vector[Node] nodes
    cdef priority_queue[Entry] waiting
    cdef vector[int] state, successor, operators

    def __init__(self, Task task not None):
        self.task, self.space, self.heuristic = task, StateSpace(task), LandmarkCut(task)

    def solve(self, bytes packed not None, Budget budget not None):
        """A cheapest list of operators, or None if there is no plan."""
        cdef vector[int] plan
        cdef int reached
        self.budget = budget
        self.space.enter(packed, self.state)
        with nogil:
            reached = self.search()
        if reached < 0:
            return None
        while reached:
            plan.push_back(self.nodes[reached].number)
            reached = self.nodes[reached].parent
        reverse(plan.begin(), plan.end())
        return plan

    cdef int search(self) except -2 nogil:
        """The number of a goal state, or -1."""
        cdef Entry entry
        cdef Ints stored
        self.evaluations = 0
        self.waiting = priority_queue[Entry]()
        self.nodes.assign(1, Node(0, 0, -1, -1))
        forget_all(self.states)
        self.enqueue(intern(self.states, view(self.state)))
        while not self.waiting.empty():
            entry = self.waiting.top()
            self.waiting.pop()
            if entry.first.second > self.nodes[entry.second].g:
                continue  # since reached more cheaply
            stored = row(self.states.keys, entry.second)
            if all_hold(stored, view(self.task.goal)):
                return entry.second
            self.state.assign(stored.data(), stored.data() + stored.size())
            self.expand(entry.second)
        return -1

    cdef int expand(self, int parent) except -1 nogil:
        cdef int number, child
        cdef int64_t g, h = self.heuristic.evaluate_parent(view(self.state), self.budget)
        self.evaluations += 1
        if h < 0:
            return 0
        if h > self.nodes[parent].h and parent:  # afresh, the estimate can beat the inherited one
            self.nodes[parent].h = h
            return self.enqueue(parent)
        self.space.list_applicable(view(self.state), self.operators)
        for number in self.operators:
            self.space.successor(view(self.state), number, self.successor)
            g = self.nodes[parent].g + self.task.costs[number]
            child = intern(self.states, view(self.successor))
            if <size_t>child == self.nodes.size():
                self.evaluations += 1
                h = self.heuristic.evaluate_child(view(self.successor), number, self.budget)
                self.nodes.push_back(Node(g, h, parent, number))
            elif g < self.nodes[child].g:
                self.nodes[child] = Node(g, self.nodes[child].h, parent, number)
            else:
                continue
            if self.nodes[child].h >= 0:
                self.nodes[child].h = max(self.nodes[child].h, self.nodes[parent].h - self.task.costs[number])
                self.enqueue(child)
        return self.budget.hold(
            interned_bytes(self.states) + self.nodes.capacity() * sizeof(Node)
            + 2 * self.waiting.size() * sizeof(Entry) + 4 * self.task.size_in_bytes()
        )

    cdef int enqueue(self, int state) except -1 nogil:
        cdef Node node = self.nodes[state]
        self.waiting.push(Entry(pair[int64_t, int64_t](-(node.g + node.h), node.g), state))
        return 0
