"""Lists of lists of integers in two flat arrays, and views into them."""

from libcpp.vector cimport vector


cdef extern from "<span>" nogil:
    cdef cppclass Ints "std::span<int>":
        cppclass iterator:
            int& operator*()
            iterator operator++()
            bint operator!=(iterator)
        Ints()
        Ints(int*, size_t)
        iterator begin()
        iterator end()
        int& operator[](size_t)
        int* data()
        int size()
        bint empty()
        Ints subspan(size_t)
        Ints first(size_t)


cdef struct Rows:
    vector[int] starts  # row i is items[starts[i]:starts[i + 1]]
    vector[int] items


cdef inline Ints view(vector[int]& items) noexcept nogil:
    """Like any view, valid only until the vector grows."""
    return Ints(items.data(), items.size())


cdef inline Ints row(Rows& rows, int index) noexcept nogil:
    return Ints(rows.items.data() + rows.starts[index], rows.starts[index + 1] - rows.starts[index])


cdef inline int row_count(Rows& rows) noexcept nogil:
    return 0 if rows.starts.empty() else rows.starts.size() - 1


cdef inline size_t row_bytes(Rows& rows) noexcept nogil:
    return (rows.starts.capacity() + rows.items.capacity()) * sizeof(int)


cdef inline int end_row(Rows& rows) except -1 nogil:
    """Makes a row of the items pushed since the last one, and gives its index."""
    if rows.starts.empty():
        rows.starts.push_back(0)
    rows.starts.push_back(rows.items.size())
    return rows.starts.size() - 2


cdef inline int add_row(Rows& rows, Ints items) except -1 nogil:
    cdef int item
    for item in items:
        rows.items.push_back(item)
    return end_row(rows)


cdef inline int clear_rows(Rows& rows) noexcept nogil:
    rows.starts.clear()
    rows.items.clear()
    return 0


cdef inline int invert(Rows& rows, int width, Rows& inverse) except -1 nogil:
    """For each item below `width`, the rows that hold it, in order."""
    cdef int index, item
    inverse.starts.assign(width + 2, 0)
    inverse.items.resize(rows.items.size())
    for item in rows.items:
        inverse.starts[item + 2] += 1
    for item in range(width):
        inverse.starts[item + 2] += inverse.starts[item + 1]
    for index in range(row_count(rows)):
        for item in row(rows, index):
            inverse.items[inverse.starts[item + 1]] = index
            inverse.starts[item + 1] += 1
    inverse.starts.pop_back()
    return 0


cdef inline int group_by(vector[int]& keys, int width, Rows& groups) except -1 nogil:
    """For each key below `width`, the positions that hold it. A negative key is in no group."""
    cdef Rows singles
    cdef int key
    for key in keys:
        if key >= 0:
            singles.items.push_back(key)
        end_row(singles)
    return invert(singles, width, groups)


cdef inline bint contains(Ints items, int wanted) noexcept nogil:
    cdef int item
    for item in items:
        if item == wanted:
            return True
    return False
