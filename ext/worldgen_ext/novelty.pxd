"""Whether a state holds an atom, or a pair of atoms, that no earlier state of its partition held.

Lipovetzky and Geffner (2017). A new value of a variable counts as a new pair (Chen and Thiébaux, 2024).
"""

from libcpp.vector cimport vector

from worldgen_ext.bits cimport list_true_atoms
from worldgen_ext.interner cimport Interner, intern, interned_bytes
from worldgen_ext.rows cimport Ints, row_count


cdef enum:
    MAX_PAIR_TABLE_BITS = 4_000_000


cdef struct Novelty:
    # By partition: the atoms seen, then for each atom those seen with it.
    vector[vector[int]] tables
    Interner values  # a partition, a variable and its two words
    vector[int] atoms
    size_t size_in_bytes


cdef inline int width_of(Novelty& novelty, Ints state, size_t partition) except -1 nogil:
    """0 for a new atom, 1 for a new pair and 2 for neither. Large tasks do without pairs."""
    cdef size_t atom_count = 32 * state.size()
    cdef bint has_pairs = atom_count * atom_count <= MAX_PAIR_TABLE_BITS
    cdef bint new_pair = False
    cdef int atom
    if partition >= novelty.tables.size():
        novelty.tables.resize(partition + 1)
    cdef vector[int]* table = &novelty.tables[partition]
    if table.empty():
        table.resize(state.size() * (1 + atom_count * has_pairs))
        novelty.size_in_bytes += table.size() * sizeof(int)
    if has_pairs:
        list_true_atoms(state, novelty.atoms)
        for atom in novelty.atoms:
            new_pair |= _record(state, Ints(&table[0][(1 + atom) * state.size()], state.size()))
    return 0 if _record(state, Ints(table.data(), state.size())) else 2 - new_pair


cdef inline int has_new_value(Novelty& novelty, Ints words, int partition) except -1 nogil:
    cdef int variable, known = row_count(novelty.values.keys)
    cdef int[4] key
    novelty.size_in_bytes -= interned_bytes(novelty.values)
    for variable in range(words.size() // 2):
        key[0], key[1], key[2], key[3] = partition, variable, words[2 * variable], words[2 * variable + 1]
        intern(novelty.values, Ints(key, 4))
    novelty.size_in_bytes += interned_bytes(novelty.values)
    return row_count(novelty.values.keys) > known


cdef inline bint _record(Ints state, Ints seen) noexcept nogil:
    cdef int index, new = 0
    for index in range(state.size()):
        new |= state[index] & ~seen[index]
        seen[index] |= state[index]
    return new != 0
