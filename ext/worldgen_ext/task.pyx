"""A ground task. It does not change once built, so threads may share it.

To Python, a state is the bytes of its bitset, and then eight for each variable.
"""

cimport cython
from libc.string cimport memcpy
from libcpp.vector cimport vector

from worldgen_ext.arithmetic cimport LARGEST, UNDEFINED, is_defined
from worldgen_ext.bits cimport holds, list_true_atoms, make_true, words_for
from worldgen_ext.rows cimport row_bytes, view


@cython.final
cdef class Task:
    def __init__(self):
        self.metric = -1

    @property
    def operator_count(self):
        return self.costs.size()

    @property
    def initial_state(self):
        return self.dump(self.initial)

    def pack(self, vector[int] atoms, list values not None):
        """`values` has a number of millionths, or None, for each variable."""
        cdef vector[int] state = vector[int](self.initial.size())
        cdef int atom, variable
        if len(values) != self.variable_count or any(value and abs(value) > LARGEST for value in values):
            raise ValueError("these are not values for the variables of this task")
        for variable, value in enumerate(values):
            values_in(self, view(state))[variable] = UNDEFINED if value is None else value
        for atom in atoms:
            if not 0 <= atom < self.fluent_count:
                raise IndexError(f"there is no fluent atom {atom}")
            make_true(view(state), 2 * atom)
        return self.dump(state)

    def true_fluents(self, bytes packed not None):
        cdef vector[int] state, atoms
        self.load(packed, state)
        list_true_atoms(view(state).first(self.word_count), atoms)
        return [atom for atom in atoms if atom < self.fluent_count]

    def values(self, bytes packed not None):
        cdef vector[int] state
        self.load(packed, state)
        cdef Amount* values = values_in(self, view(state))
        return [values[index] if is_defined(values[index]) else None for index in range(self.variable_count)]

    def project(self, Task origin not None, bytes packed not None):
        """The state that a state of the task which this one was pruned from comes to."""
        cdef vector[int] whole, state = vector[int](self.initial.size())
        cdef int atom, variable
        origin.load(packed, whole)
        for variable in range(self.variable_count):
            values_in(self, view(state))[variable] = (
                values_in(origin, view(whole))[self.variable_origins[variable]]
            )
        for atom in range(self.fluent_count):
            if holds(view(whole), 2 * self.atom_origins[atom]):
                make_true(view(state), 2 * atom)
        return self.dump(state)

    def operator_origin(self, size_t number):
        return self.operator_origins.at(number)

    def atom_origin(self, size_t number):
        return self.atom_origins.at(number)

    cdef int lay_out(self) except -1 nogil:
        """Sizes the states, once the atoms and variables are known."""
        cdef size_t index
        self.word_count = words_for(self.atom_count)
        self.initial.assign(self.word_count + 2 * self.variable_count, 0)
        self.comparison_of.assign(self.atom_count if self.variable_count else 0, -1)
        for index in range(self.comparisons.size()):
            self.comparison_of[self.comparisons[index].atom] = index
        return 0

    cdef size_t size_in_bytes(self) noexcept nogil:
        return (
            row_bytes(self.preconditions) + row_bytes(self.effects) + row_bytes(self.bodies)
            + row_bytes(self.effect_conditions) + 2 * row_bytes(self.conditional_effects)
            + 12 * self.costs.capacity() + 32 * self.updates.capacity() + 64 * self.nodes.capacity()
        )

    cdef int load(self, bytes packed, vector[int]& state) except -1:
        state.resize(self.initial.size())
        if <size_t>len(packed) != state.size() * sizeof(int):
            raise ValueError("this is not a state of this task")
        memcpy(state.data(), <char*>packed, len(packed))
        if <unsigned int>state[self.word_count - 1] >> (self.atom_count & 31):
            raise ValueError("this is not a state of this task")
        return 0

    cdef bytes dump(self, vector[int]& state):
        return (<char*>state.data())[:state.size() * sizeof(int)]
