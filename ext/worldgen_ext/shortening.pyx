"""Takes the detours out of a plan, by action elimination (Nakhost and Müller, 2010)."""

from libc.stdint cimport int64_t
from libcpp.vector cimport vector

from worldgen_ext.bits cimport all_hold
from worldgen_ext.rows cimport view
from worldgen_ext.state_space cimport StateSpace


def shorten(StateSpace space not None, bytes packed not None, vector[int] plan, int64_t work):
    """Drops each step, along with the later ones that then fail, if the rest still reaches the goal."""
    cdef vector[int] state, scratch, rest
    cdef size_t index = 0
    space.enter(packed, state)
    with nogil:
        while index < plan.size() and work > 0:
            work -= (plan.size() - index) * (40 + space.step_work)
            if works_without(space, state, plan, index, rest):
                plan.resize(index)
                plan.insert(plan.end(), rest.begin(), rest.end())
            else:
                space.take(plan[index], state, scratch)
                index += 1
    return plan


cdef int works_without(
    StateSpace space, vector[int] state, vector[int]& plan, size_t dropped, vector[int]& rest
) except -1 nogil:
    cdef vector[int] scratch
    cdef int number
    rest.clear()
    for number in view(plan).subspan(dropped + 1):
        if space.take(number, state, scratch):
            rest.push_back(number)
    return all_hold(view(state), view(space.task.goal))
