"""Limits on time, work and memory, and Ctrl-C, for loops that run without the GIL."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t
from posix.time cimport CLOCK_MONOTONIC, clock_gettime, timespec

cdef int64_t WORK_BETWEEN_CLOCK_READS = 50_000
cdef double SECONDS_BETWEEN_SIGNAL_CHECKS = 0.05


class OutOfTime(Exception):
    pass


class OutOfWork(Exception):
    pass


class OutOfMemory(Exception):
    pass


class Paused(Exception):
    """A search has used up its turn."""


class TooLarge(Exception):
    """Its argument is the schema that has too many instances."""


@cython.final
cdef class Budget:
    def __init__(self, double seconds, size_t max_bytes, int64_t max_work):
        self.last_signal_check = now()
        self.deadline = self.last_signal_check + seconds
        self.max_bytes = max_bytes
        self.work_left = max_work

    cdef int spend(self, int64_t work) except -1 nogil:
        """`work` is roughly the number of array cells visited since the last call."""
        self.work_left -= work
        if self.work_left < 0:
            return out_of_work()
        self.credit -= work
        if self.credit >= 0:
            return 0
        self.credit = WORK_BETWEEN_CLOCK_READS
        cdef double time = now()
        if time > self.deadline:
            return out_of_time()
        if time - self.last_signal_check > SECONDS_BETWEEN_SIGNAL_CHECKS:
            self.last_signal_check = time
            return check_signals()
        return 0

    cdef int hold(self, size_t size) except -1 nogil:
        """`size` is what the caller's growing arrays take now."""
        self.held = size
        return out_of_memory() if size + self.held_by_others > self.max_bytes else 0


cdef double now() noexcept nogil:
    cdef timespec time
    clock_gettime(CLOCK_MONOTONIC, &time)
    return time.tv_sec + time.tv_nsec * 1e-9


cdef int check_signals() except -1 with gil:
    return PyErr_CheckSignals()


cdef int out_of_time() except -1 with gil:
    raise OutOfTime


cdef int out_of_work() except -1 with gil:
    raise OutOfWork


cdef int out_of_memory() except -1 with gil:
    raise OutOfMemory
