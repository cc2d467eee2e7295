"""A macro is many steps as one edge of a search. It lists operators, and how often each is to be taken."""

from libcpp.vector cimport vector

from worldgen_ext.bits cimport all_hold, holds
from worldgen_ext.rows cimport Ints, Rows, view
from worldgen_ext.state_space cimport StateSpace


cdef inline int add_step(Rows& macros, int number, int count, int until) except -1 nogil:
    """The operator is taken `count` times, but not while the literal `until` holds, unless that is -1."""
    macros.items.push_back(number)
    macros.items.push_back(count)
    macros.items.push_back(until)
    return 0


cdef inline int follow(StateSpace space, Ints macro, vector[int]& state, vector[int]& taken) except -1 nogil:
    """Takes the first step that it can, again and again, until none is left or the goal holds."""
    cdef vector[int] scratch, steps
    cdef size_t index = 0
    cdef int before, until
    steps.assign(macro.data(), macro.data() + macro.size())
    while index < steps.size():
        before, until = steps[index + 1], steps[index + 2]
        while steps[index + 1] and (until < 0 or not holds(view(state), until)):
            if not space.take(steps[index], state, scratch):
                break
            steps[index + 1] -= 1
            taken.push_back(steps[index])
            if all_hold(view(state), view(space.task.goal)):
                return 0
        index = 0 if steps[index + 1] < before else index + 3
    return 0
