"""Numbers tuples of integers from 0, in one arena with an open-addressing table: atoms, actions, states."""

from libc.stdint cimport uint64_t
from libcpp.vector cimport vector

from worldgen_ext.rows cimport Ints, Rows, add_row, clear_rows, row, row_bytes, row_count


cdef struct Slot:
    unsigned int hash
    int number  # -1 if the slot is free


cdef struct Interner:
    Rows keys
    vector[Slot] slots  # a power of two in size, and at most half full


cdef inline int find(Interner& interner, Ints key) noexcept nogil:
    """The key's number, or -1."""
    return -1 if interner.slots.empty() else interner.slots[_slot_of(interner, key, _hash(key))].number


cdef inline int intern(Interner& interner, Ints key) except -1 nogil:
    cdef unsigned int hashed = _hash(key)
    if 2 * <size_t>row_count(interner.keys) >= interner.slots.size():
        _grow(interner)
    cdef size_t index = _slot_of(interner, key, hashed)
    if interner.slots[index].number < 0:
        interner.slots[index] = Slot(hashed, add_row(interner.keys, key))
    return interner.slots[index].number


cdef inline size_t interned_bytes(Interner& interner) noexcept nogil:
    return row_bytes(interner.keys) + interner.slots.capacity() * sizeof(Slot)


cdef inline int forget_all(Interner& interner) noexcept nogil:
    interner.slots.clear()
    return clear_rows(interner.keys)


cdef inline unsigned int _hash(Ints key) noexcept nogil:
    cdef uint64_t mixed = key.size()
    cdef int item
    for item in key:
        mixed = (mixed + <unsigned int>item) * 0x9E3779B97F4A7C15ull
        mixed ^= mixed >> 29
    return mixed >> 24


cdef inline size_t _slot_of(Interner& interner, Ints key, unsigned int hashed) noexcept nogil:
    cdef size_t mask = interner.slots.size() - 1, index = hashed & mask
    while interner.slots[index].number >= 0:
        if interner.slots[index].hash == hashed:
            if _same(row(interner.keys, interner.slots[index].number), key):
                break
        index = (index + 1) & mask
    return index


cdef inline bint _same(Ints first, Ints second) noexcept nogil:
    cdef int index
    if first.size() != second.size():
        return False
    for index in range(first.size()):
        if first[index] != second[index]:
            return False
    return True


cdef inline int _grow(Interner& interner) except -1 nogil:
    cdef vector[Slot] larger
    cdef Slot slot
    cdef size_t index, mask = max(<size_t>64, 2 * interner.slots.size()) - 1
    larger.assign(mask + 1, Slot(0, -1))
    for slot in interner.slots:
        if slot.number >= 0:
            index = slot.hash & mask
            while larger[index].number >= 0:
                index = (index + 1) & mask
            larger[index] = slot
    interner.slots.swap(larger)
    return 0
