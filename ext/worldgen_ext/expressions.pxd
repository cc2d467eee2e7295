"""Builds ground expressions. Equal ones share a node, and constants are folded."""

from libc.stdint cimport int64_t
from libcpp.vector cimport vector

from worldgen_ext.arithmetic cimport CONSTANT, QUOTIENT, VARIABLE, Node, calculate, is_defined
from worldgen_ext.interner cimport Interner, intern
from worldgen_ext.rows cimport Ints


cdef struct Expressions:
    vector[Node] nodes
    vector[char] is_total  # by node: it has a value in every state, unless it overflows
    Interner numbers


cdef inline int add_variable(Expressions& table, bint has_value) except -1 nogil:
    """All variables are added before any other node."""
    return _add(table, Node(VARIABLE, table.nodes.size(), 0, 0), has_value)


cdef inline int constant(Expressions& table, int64_t value) except -1 nogil:
    return _add(table, Node(CONSTANT, <int>(value >> 32), <int>value, value), is_defined(value))


cdef inline int operation(Expressions& table, int kind, int left, int right) except -1 nogil:
    cdef Node first = table.nodes[left], second = table.nodes[right]
    cdef bint by_zero = kind == QUOTIENT and second.kind == CONSTANT and second.value == 0
    cdef bint is_fixed = first.kind == CONSTANT and second.kind == CONSTANT
    if is_fixed or by_zero or is_void(table, left) or is_void(table, right):
        return constant(table, calculate(kind, first.value, second.value))
    cdef bint is_safe = kind != QUOTIENT or second.kind == CONSTANT
    return _add(table, Node(kind, left, right, 0), is_safe and table.is_total[left] and table.is_total[right])


cdef inline bint is_void(Expressions& table, int node) noexcept nogil:
    """Says whether the expression has a value in no state."""
    return not is_defined(table.nodes[node].value)


cdef inline int _add(Expressions& table, Node node, bint is_total) except -1 nogil:
    cdef int[3] key = [node.kind, node.left, node.right]
    cdef int number = intern(table.numbers, Ints(key, 3))
    if <size_t>number == table.nodes.size():
        table.nodes.push_back(node)
        table.is_total.push_back(is_total)
    return number
