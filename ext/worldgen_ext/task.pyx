"""A ground task. It does not change once built, so threads may share it.

To Python, a state is the bytes of its bitset.
"""

cimport cython
from libc.string cimport memcpy
from libcpp.vector cimport vector

from worldgen_ext.bits cimport holds, list_true_atoms, make_true, words_for
from worldgen_ext.rows cimport row_bytes, view


@cython.final
cdef class Task:
    @property
    def operator_count(self):
        return self.costs.size()

    @property
    def initial_state(self):
        return self.dump(self.initial)

    def pack(self, vector[int] atoms):
        cdef vector[int] state = vector[int](words_for(self.atom_count))
        cdef int atom
        for atom in atoms:
            if not 0 <= atom < self.fluent_count:
                raise IndexError(f"there is no fluent atom {atom}")
            make_true(view(state), 2 * atom)
        return self.dump(state)

    def true_fluents(self, bytes packed not None):
        cdef vector[int] state, atoms
        self.load(packed, state)
        list_true_atoms(view(state), atoms)
        return [atom for atom in atoms if atom < self.fluent_count]

    def project(self, Task origin not None, bytes packed not None):
        """The state that a state of the task which this one was pruned from comes to."""
        cdef vector[int] whole, state = vector[int](words_for(self.atom_count))
        cdef int atom
        origin.load(packed, whole)
        for atom in range(self.fluent_count):
            if holds(view(whole), 2 * self.atom_origins[atom]):
                make_true(view(state), 2 * atom)
        return self.dump(state)

    def operator_origin(self, size_t number):
        return self.operator_origins.at(number)

    cdef size_t size_in_bytes(self) noexcept nogil:
        return (
            row_bytes(self.preconditions) + row_bytes(self.effects) + row_bytes(self.bodies)
            + row_bytes(self.effect_conditions) + 2 * row_bytes(self.conditional_effects)
            + 12 * self.costs.capacity()
        )

    cdef int load(self, bytes packed, vector[int]& state) except -1:
        state.resize(words_for(self.atom_count))
        if <size_t>len(packed) != state.size() * sizeof(int):
            raise ValueError("this is not a state of this task")
        memcpy(state.data(), <char*>packed, len(packed))
        if <unsigned int>state.back() >> (self.atom_count & 31):
            raise ValueError("this is not a state of this task")
        return 0

    cdef bytes dump(self, vector[int]& state):
        return (<char*>state.data())[:state.size() * sizeof(int)]
