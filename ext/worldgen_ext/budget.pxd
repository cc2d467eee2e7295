cimport cython
from libc.stdint cimport int64_t


@cython.final
cdef class Budget:
    cdef double deadline, last_signal_check
    cdef size_t max_bytes
    cdef public size_t held_by_others
    cdef readonly size_t held
    cdef int64_t credit
    cdef readonly int64_t work_left

    cdef int spend(self, int64_t work) except -1 nogil
    cdef int hold(self, size_t size) except -1 nogil
