"""A priority queue for Dijkstra's algorithm: buckets for small costs, and a heap for the rest."""

from libc.stdint cimport int64_t
from libcpp.queue cimport priority_queue
from libcpp.utility cimport pair
from libcpp.vector cimport vector


cdef enum:
    BUCKETS = 512


cdef struct Link:
    int item
    int following


cdef struct CostQueue:
    vector[int] heads
    vector[Link] links
    priority_queue[pair[int64_t, int]] heap  # costs are negated
    int lowest  # every bucket outside lowest..highest is empty
    int highest
    int64_t cost  # of the item last popped


cdef inline int reset(CostQueue& queue) except -1 nogil:
    cdef int bucket
    if queue.heads.empty():
        queue.heads.assign(BUCKETS, -1)
    else:
        for bucket in range(queue.lowest, queue.highest + 1):
            queue.heads[bucket] = -1
    while not queue.heap.empty():
        queue.heap.pop()
    queue.links.clear()
    queue.lowest, queue.highest = BUCKETS, 0
    return 0


cdef inline int push(CostQueue& queue, int64_t cost, int item) except -1 nogil:
    if cost >= BUCKETS:
        queue.heap.push(pair[int64_t, int](-cost, item))
        return 0
    queue.links.push_back(Link(item, queue.heads[cost]))
    queue.heads[cost] = queue.links.size() - 1
    queue.lowest = min(queue.lowest, <int>cost)
    queue.highest = max(queue.highest, <int>cost)
    return 0


cdef inline int pop(CostQueue& queue) noexcept nogil:
    """A cheapest item, or -1 if there is none."""
    cdef int head, item
    while queue.lowest <= queue.highest:
        head = queue.heads[queue.lowest]
        if head >= 0:
            queue.heads[queue.lowest] = queue.links[head].following
            queue.cost = queue.lowest
            return queue.links[head].item
        queue.lowest += 1
    if queue.heap.empty():
        return -1
    queue.cost, item = -queue.heap.top().first, queue.heap.top().second
    queue.heap.pop()
    return item
