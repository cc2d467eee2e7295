"""Takes the detours out of a plan, by action elimination (Nakhost and Müller, 2010)."""

from libcpp.vector cimport vector

from worldgen_ext.bits cimport all_hold
from worldgen_ext.rows cimport row, view
from worldgen_ext.state_space cimport StateSpace

cdef size_t MAX_WORK = 200_000_000  # the method is quadratic, and the plan is good enough as it is


def shorten(StateSpace space not None, bytes packed not None, vector[int] plan):
    """Drops each step, along with the later ones that then fail, if the rest still reaches the goal."""
    cdef vector[int] state, following, rest
    cdef size_t index = 0, work = 0
    space.enter(packed, state)
    with nogil:
        while index < plan.size() and work < MAX_WORK:
            work += (plan.size() - index) * (50 + state.size() + space.task.bodies.items.size())
            if works_without(space, state, plan, index, rest):
                plan.resize(index)
                plan.insert(plan.end(), rest.begin(), rest.end())
            else:
                space.successor(view(state), plan[index], following)
                state.swap(following)
                index += 1
    return plan


cdef int works_without(
    StateSpace space, vector[int] state, vector[int]& plan, size_t dropped, vector[int]& rest
) except -1 nogil:
    cdef vector[int] following
    cdef int number
    rest.clear()
    for number in view(plan).subspan(dropped + 1):
        if all_hold(view(state), row(space.task.preconditions, number)):
            space.successor(view(state), number, following)
            state.swap(following)
            rest.push_back(number)
    return all_hold(view(state), view(space.task.goal))
