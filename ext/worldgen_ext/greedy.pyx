"""Lazy greedy best-first search with boosted preferred operators (Richter and Helmert, 2009).

Beside FF it can be guided by landmarks and by novelty, each with open lists of its own, as in
NOLAN (Corrêa and Seipp, 2025). How ties fall decides whether such a search takes a hundred steps
or a million, so one that stalls is given up, and the next attempt has other ties and more patience. It is
complete: it ends without a plan only if there is none.
"""

cimport cython
from libc.limits cimport INT_MAX, UINT_MAX
from libc.stdint cimport INT64_MAX, int64_t
from libcpp.algorithm cimport reverse
from libcpp.vector cimport vector

from worldgen_ext.bits cimport all_hold, words_for
from worldgen_ext.budget cimport Budget
from worldgen_ext.ff cimport FF
from worldgen_ext.frontier cimport Edge, Frontier, frontier_bytes, insert, restart, take
from worldgen_ext.interner cimport Interner, forget_all, intern, interned_bytes
from worldgen_ext.landmarks cimport Landmarks
from worldgen_ext.macros cimport follow
from worldgen_ext.novelty cimport Novelty, has_new_value, width_of
from worldgen_ext.relaxation cimport Relaxation
from worldgen_ext.rows cimport (
    Ints, Rows, add_row, clear_rows, end_row, invert, row, row_bytes, row_count, view
)
from worldgen_ext.state_space cimport StateSpace
from worldgen_ext.task cimport Task

from worldgen_ext.budget import Paused
from worldgen_ext.shortening import shorten

cdef enum:
    BOOST = 1000  # extra turns for the preferred lists, each time an estimate falls to a new low
    # The first stall lasts this many evaluations, or more in a task so small that they take no time.
    LEAST_PATIENCE = 1000
    LEAST_STALLED_WORK = 20_000_000
    KINDS_OF_ATTEMPT = 4  # which share that, in a task with variables
    PLAIN_TO_MACROS = 12  # without variables, macros help at once or not at all
    MOST_FORCED_STEPS = 8  # a state with one way on is judged by where that leads
    SHORTENING_WORK = 200_000_000  # the method is quadratic, and the plan is good enough as it is
    LEAST_SHORTENING_WORK = 5_000_000  # where macros make long plans quickly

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
    cdef bint ff_only, is_hasty
    cdef int64_t plain_evaluations  # those that are left before macros are used
    cdef int64_t grace  # the evaluations for which no stall counts
    cdef Budget budget

    cdef Interner states
    cdef vector[Edge] parents  # an edge's number is an operator's, or counts on into the macros
    cdef Rows macros, achievers
    cdef Rows accepted  # by state, a bitset of landmarks
    cdef Frontier frontier
    cdef Novelty novelty
    cdef int best_ff, best_landmarks
    cdef int64_t stalled  # evaluations since either of those fell
    cdef vector[int] state, operators, inherited, taken

    def __init__(self, Task task not None, Budget budget not None, bint ff_only=False):
        self.task, self.ff_only = task, ff_only
        self.space, self.relaxation = StateSpace(task), Relaxation(task)
        self.landmarks = Landmarks(self.relaxation)
        if task.variable_count:
            from worldgen_ext.subgoaling import Subgoaling

            self.ff = Subgoaling(self.relaxation, budget)
        else:
            self.ff = FF(self.relaxation)

    @property
    def has_overflowed(self):
        return self.space.has_overflowed

    def attempt(
        self, bytes packed not None, Budget budget not None, unsigned int number,
        int64_t plain_work, bint is_hasty=False,
    ):
        """A list of operators, or None if there is no plan. Raises Paused if it stalls.

        It uses macros after `plain_work`. A hasty attempt, which is for tasks with variables, takes the goals
        one at a time, by preferred edges alone, and so proves nothing.
        """
        cdef int64_t patience = max(LEAST_STALLED_WORK // self.ff.work, <int64_t>LEAST_PATIENCE)
        cdef int64_t shortening = SHORTENING_WORK, work_before = budget.work_left
        cdef int reached
        if self.task.variable_count:
            patience //= KINDS_OF_ATTEMPT
        elif plain_work < INT64_MAX:
            patience //= PLAIN_TO_MACROS
        patience = INT64_MAX if self.ff_only else patience << min(number, 30)
        # Each odd attempt breaks ties the opposite way to the one before it.
        self.ff.salt = ((number >> 1) * 0x9E3779B9u >> 2) ^ (0 if number & 1 else UINT_MAX)
        self.budget, self.plain_evaluations = budget, plain_work // self.ff.work
        self.grace = 0 if plain_work == INT64_MAX else self.plain_evaluations
        self.is_hasty = self.ff.is_serial = is_hasty
        self.space.enter(packed, self.state)
        with nogil:
            self.start()
            reached = self.search(patience)
        if reached == STALLED or (reached == EXHAUSTED and is_hasty):
            raise Paused
        if reached == EXHAUSTED:
            return None
        if self.task.variable_count:
            shortening = min(shortening, LEAST_SHORTENING_WORK + work_before - budget.work_left)
        return shorten(self.space, packed, self.plan_to(reached), shortening)

    cdef vector[int] plan_to(self, int state) except *:
        cdef vector[Edge] edges
        cdef vector[int] plan
        cdef Edge edge
        while state:
            edges.push_back(self.parents[state])
            state = self.parents[state].state
        reverse(edges.begin(), edges.end())
        for edge in edges:
            self.cross(edge)
            plan.insert(plan.end(), self.taken.begin(), self.taken.end())
        return plan

    cdef int start(self) except -1 nogil:
        self.stalled = 0
        self.best_ff = self.best_landmarks = INT_MAX
        self.parents.clear()
        self.novelty.tables.clear()
        forget_all(self.novelty.values)
        self.novelty.size_in_bytes = interned_bytes(self.novelty.values)
        forget_all(self.states)
        clear_rows(self.accepted)
        clear_rows(self.macros)
        restart(self.frontier, BY_LANDMARKS if self.ff_only else LIST_COUNT)
        if not self.ff_only:
            self.landmarks.discover(view(self.state), self.budget)
            self.inherited.assign(words_for(self.landmarks.facts.size()), 0)
        return 0

    cdef int search(self, int64_t patience) except -3 nogil:
        cdef Edge edge = Edge(-1, -1)
        cdef int number, forced = 0
        while True:
            if edge.state < 0 or self.cross(edge):
                number = intern(self.states, view(self.state))
                if <size_t>number == self.parents.size():
                    self.parents.push_back(edge)
                    if all_hold(view(self.state), view(self.task.goal)):
                        return number
                    self.space.list_applicable(view(self.state), self.operators)
                    if self.operators.size() == 1 and forced < MOST_FORCED_STEPS and not self.ff_only:
                        self.count_landmarks(edge.state)
                        end_row(self.frontier.edges)
                        edge, forced = Edge(number, self.operators[0]), forced + 1
                        continue
                    self.expand(number, edge.state)
            edge, forced = take(self.frontier), 0
            if edge.state < 0:
                return EXHAUSTED
            if self.stalled > patience:
                return STALLED

    cdef int cross(self, Edge edge) except -1 nogil:
        """Sets `state` and the operators `taken` to it. Says whether the edge leads anywhere."""
        cdef Ints origin = row(self.states.keys, edge.state)
        cdef int macro = edge.number - self.task.costs.size()
        if macro < 0:
            self.taken.assign(1, edge.number)
            self.budget.spend(self.space.step_work)
            return self.space.successor(origin, edge.number, self.state)
        self.taken.clear()
        self.state.assign(origin.data(), origin.data() + origin.size())
        follow(self.space, self.achievers, row(self.macros, macro), self.state, self.taken)
        self.budget.spend(self.space.step_work * (1 + self.taken.size()))
        return True

    cdef int expand(self, int state, int parent) except -1 nogil:
        cdef int estimate = self.ff.evaluate(view(self.state))
        self.evaluations += 1
        self.grace -= 1
        self.stalled += self.grace < 0
        self.budget.spend(self.ff.work)
        self.budget.hold(
            interned_bytes(self.states) + frontier_bytes(self.frontier) + row_bytes(self.accepted)
            + row_bytes(self.macros) + self.novelty.size_in_bytes + self.parents.capacity() * sizeof(Edge)
            + 3 * self.task.size_in_bytes()
        )
        if estimate < 0:
            end_row(self.accepted)
            return end_row(self.frontier.edges)
        cdef int preferred = self.list_edges(), edge_count = row(self.frontier.edges, state).size()
        if self.is_hasty:
            edge_count = preferred
        insert(self.frontier, BY_FF, estimate, state, edge_count)
        insert(self.frontier, BY_FF_PREFERRED, estimate, state, preferred)
        cdef bint progress = estimate < self.best_ff
        self.best_ff = min(self.best_ff, estimate)
        if not self.ff_only:
            estimate = self.count_landmarks(parent)
            insert(self.frontier, BY_LANDMARKS, estimate, state, edge_count)
            insert(self.frontier, BY_LANDMARKS_PREFERRED, estimate, state, preferred)
            insert(self.frontier, BY_NOVELTY, self.novelty_key(estimate), state, edge_count)
            progress |= estimate < self.best_landmarks
            self.best_landmarks = min(self.best_landmarks, estimate)
        if progress:
            self.stalled = 0
            self.frontier.lists[BY_FF_PREFERRED].turns -= BOOST
            if not self.ff_only:
                self.frontier.lists[BY_LANDMARKS_PREFERRED].turns -= BOOST
        return 0

    cdef int list_edges(self) except -1 nogil:
        """Gives the number of preferred edges, which come first. Macros are preferred."""
        cdef int macro, known = row_count(self.macros)
        self.plain_evaluations -= 1
        if self.plain_evaluations < 0:
            if self.achievers.starts.empty():
                invert(self.task.effects, 2 * self.task.atom_count, self.achievers)
            self.ff.list_macros(view(self.operators), self.macros)
        for macro in range(known, row_count(self.macros)):
            self.frontier.edges.items.push_back(self.task.costs.size() + macro)
        cdef int preferred = self.ff.list_preferred_first(view(self.operators), self.frontier.edges.items)
        end_row(self.frontier.edges)
        return preferred + row_count(self.macros) - known

    cdef int count_landmarks(self, int parent) except -1 nogil:
        cdef Ints before
        if parent >= 0:
            before = row(self.accepted, parent)
            self.inherited.assign(before.data(), before.data() + before.size())
        cdef int count = self.landmarks.evaluate(view(self.state), view(self.inherited))
        add_row(self.accepted, view(self.inherited))
        return count

    cdef int novelty_key(self, int landmark_count) except -1 nogil:
        cdef int width = width_of(self.novelty, view(self.state).first(self.task.word_count), landmark_count)
        if has_new_value(self.novelty, view(self.state).subspan(self.task.word_count), landmark_count):
            width = min(width, 1)
        return width * (self.landmarks.facts.size() + 1) + landmark_count
