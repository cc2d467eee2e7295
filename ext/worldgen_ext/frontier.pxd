"""The open lists of a lazy search, which take turns (Röger and Helmert, 2010).

A state's successors all wait under its own estimate, so a list holds one entry for each expanded
state, not one for each edge, and an edge that one list has given out is skipped by the others.
"""

from cython.operator cimport dereference
from libc.stdint cimport int64_t
from libcpp.map cimport map
from libcpp.utility cimport pair
from libcpp.vector cimport vector

from worldgen_ext.rows cimport Ints, Rows, clear_rows, row, row_bytes


cdef struct Entry:
    int state
    int next_edge
    int edge_count
    int following


cdef struct Bucket:  # first in, first out
    int first
    int last


cdef struct OpenList:
    map[int64_t, Bucket] buckets
    int64_t turns


cdef struct Frontier:
    Rows edges  # by state, its applicable operators; -1 once given out
    vector[Entry] entries
    vector[OpenList] lists


cdef struct Edge:
    int state
    int number


cdef inline int restart(Frontier& frontier, int list_count) except -1 nogil:
    frontier.entries.clear()
    frontier.lists.clear()
    frontier.lists.resize(list_count)
    return clear_rows(frontier.edges)


cdef inline int insert(Frontier& frontier, int which, int64_t key, int state, int edge_count) except -1 nogil:
    """Lists the first `edge_count` edges of the state."""
    if edge_count == 0:
        return 0
    cdef pair[int64_t, Bucket] empty = pair[int64_t, Bucket](key, Bucket(-1, -1))
    cdef Bucket* bucket = &dereference(frontier.lists[which].buckets.insert(empty).first).second
    if bucket.first < 0:
        bucket.first = frontier.entries.size()
    else:
        frontier.entries[bucket.last].following = frontier.entries.size()
    bucket.last = frontier.entries.size()
    frontier.entries.push_back(Entry(state, 0, edge_count, -1))
    return 0


cdef inline Edge take(Frontier& frontier) noexcept nogil:
    """The best edge of the list that has had the fewest turns. Its state is -1 if there is none."""
    cdef OpenList* chosen = NULL
    cdef size_t which
    for which in range(frontier.lists.size()):
        if chosen == NULL or frontier.lists[which].turns < chosen.turns:
            if _find_edge(frontier, frontier.lists[which]):
                chosen = &frontier.lists[which]
    if chosen == NULL:
        return Edge(-1, -1)
    chosen.turns += 1
    cdef Entry* entry = &frontier.entries[dereference(chosen.buckets.begin()).second.first]
    cdef Ints edges = row(frontier.edges, entry.state)
    cdef Edge edge = Edge(entry.state, edges[entry.next_edge])
    edges[entry.next_edge] = -1
    return edge


cdef inline size_t frontier_bytes(Frontier& frontier) noexcept nogil:
    cdef size_t which, size = row_bytes(frontier.edges) + frontier.entries.capacity() * sizeof(Entry)
    for which in range(frontier.lists.size()):
        size += 64 * frontier.lists[which].buckets.size()
    return size


cdef inline bint _find_edge(Frontier& frontier, OpenList& waiting) noexcept nogil:
    """Drops what has been given out from the front of the list, and says whether anything is left."""
    cdef Entry* entry
    cdef Bucket* bucket
    while not waiting.buckets.empty():
        bucket = &dereference(waiting.buckets.begin()).second
        if bucket.first < 0:
            waiting.buckets.erase(waiting.buckets.begin())
            continue
        entry = &frontier.entries[bucket.first]
        if entry.next_edge == entry.edge_count:
            bucket.first = entry.following
        elif row(frontier.edges, entry.state)[entry.next_edge] < 0:
            entry.next_edge += 1
        else:
            return True
    return False
