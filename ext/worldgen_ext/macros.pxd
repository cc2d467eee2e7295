"""A macro is many steps as one edge of a search. It lists operators, and how often each is to be taken."""

from libcpp.vector cimport vector

from worldgen_ext.bits cimport all_hold, holds
from worldgen_ext.rows cimport Ints, Rows, row, view
from worldgen_ext.state_space cimport StateSpace


cdef inline int add_step(Rows& macros, int number, int count, int until) except -1 nogil:
    """The operator is taken `count` times, but not while the literal `until` holds, unless that is -1."""
    macros.items.push_back(number)
    macros.items.push_back(count)
    macros.items.push_back(until)
    return 0


cdef inline int follow(
    StateSpace space, Rows& achievers, Ints macro, vector[int]& state, vector[int]& taken
) except -1 nogil:
    """Takes the first step that it can, again and again, until none is left or the goal holds.

    When no step can be taken, one is replaced by another of the `achievers` of its literal.
    """
    cdef vector[int] scratch, steps
    cdef size_t index
    cdef int known = -1
    steps.assign(macro.data(), macro.data() + macro.size())
    while known < <int>taken.size() and not all_hold(view(state), view(space.task.goal)):
        known, index = taken.size(), 0
        while index < steps.size() and known == <int>taken.size():
            while _is_wanted(steps, index, state) and space.take(steps[index], state, scratch):
                steps[index + 1] -= 1
                taken.push_back(steps[index])
            index += 3
        if known == <int>taken.size():
            _replace_a_step(space, achievers, steps, state, taken)
    return 0


cdef inline int _replace_a_step(
    StateSpace space, Rows& achievers, vector[int]& steps, vector[int]& state, vector[int]& taken
) except -1 nogil:
    cdef vector[int] scratch
    cdef int number, index
    for index in range(0, <int>steps.size(), 3):
        if steps[index + 2] >= 0 and _is_wanted(steps, index, state):
            for number in row(achievers, steps[index + 2]):
                if space.take(number, state, scratch):
                    steps[index + 1] = 0
                    taken.push_back(number)
                    return 0
    return 0


cdef inline bint _is_wanted(vector[int]& steps, size_t index, vector[int]& state) noexcept nogil:
    return steps[index + 1] > 0 and (steps[index + 2] < 0 or not holds(view(state), steps[index + 2]))
