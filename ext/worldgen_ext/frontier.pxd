"""The open lists of a lazy search, which take turns (Röger and Helmert, 2010).

A state's successors all wait under its own estimate, so a list holds one entry for each expanded
state, not one for each edge, and an edge that one list has given out is skipped by the others.
"""

from libc.stdint cimport int64_t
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
    vector[Bucket] buckets
    size_t lowest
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


cdef inline int insert(Frontier& frontier, int which, size_t key, int state, int edge_count) except -1 nogil:
    """Lists the first `edge_count` edges of the state."""
    cdef OpenList* waiting = &frontier.lists[which]
    if edge_count == 0:
        return 0
    if key >= waiting.buckets.size():
        waiting.buckets.resize(key + 1, Bucket(-1, -1))
    cdef Bucket* bucket = &waiting.buckets[key]
    if bucket.first < 0:
        bucket.first = frontier.entries.size()
    else:
        frontier.entries[bucket.last].following = frontier.entries.size()
    bucket.last = frontier.entries.size()
    frontier.entries.push_back(Entry(state, 0, edge_count, -1))
    waiting.lowest = min(waiting.lowest, key)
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
    cdef Entry* entry = &frontier.entries[chosen.buckets[chosen.lowest].first]
    cdef Ints edges = row(frontier.edges, entry.state)
    cdef Edge edge = Edge(entry.state, edges[entry.next_edge])
    edges[entry.next_edge] = -1
    return edge


cdef inline size_t frontier_bytes(Frontier& frontier) noexcept nogil:
    return row_bytes(frontier.edges) + frontier.entries.capacity() * sizeof(Entry)


cdef inline bint _find_edge(Frontier& frontier, OpenList& waiting) noexcept nogil:
    """Drops what has been given out from the front of the list, and says whether anything is left."""
    cdef Entry* entry
    while waiting.lowest < waiting.buckets.size():
        if waiting.buckets[waiting.lowest].first < 0:
            waiting.lowest += 1
            continue
        entry = &frontier.entries[waiting.buckets[waiting.lowest].first]
        if entry.next_edge == entry.edge_count:
            waiting.buckets[waiting.lowest].first = entry.following
        elif row(frontier.edges, entry.state)[entry.next_edge] < 0:
            entry.next_edge += 1
        else:
            return True
    return False
