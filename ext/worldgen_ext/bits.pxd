"""A state begins with a bitset of atoms in 32-bit words. Literal 2a says that a is true, 2a + 1 false."""

from libcpp.vector cimport vector

from worldgen_ext.rows cimport Ints


cdef extern from "<bit>" namespace "std" nogil:
    int countr_zero(unsigned int)


cdef inline int words_for(int atom_count) noexcept nogil:
    return (atom_count >> 5) + 1


cdef inline bint holds(Ints state, int literal) noexcept nogil:
    return ((<unsigned int>state[literal >> 6] >> ((literal >> 1) & 31)) ^ literal) & 1


cdef inline bint all_hold(Ints state, Ints literals) noexcept nogil:
    cdef int literal
    for literal in literals:
        if not holds(state, literal):
            return False
    return True


cdef inline void make_true(Ints state, int literal) noexcept nogil:
    cdef unsigned int bit = 1u << ((literal >> 1) & 31)
    state[literal >> 6] = state[literal >> 6] & ~bit if literal & 1 else state[literal >> 6] | bit


cdef inline int list_true_atoms(Ints state, vector[int]& atoms) except -1 nogil:
    cdef unsigned int word
    cdef int index
    atoms.clear()
    for index in range(state.size()):
        word = state[index]
        while word:
            atoms.push_back(32 * index + countr_zero(word))
            word &= word - 1
    return 0
