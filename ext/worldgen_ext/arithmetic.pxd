"""Ground expressions, in millionths, by the rule that `worldgen_planner.arithmetic` states."""

from libc.stdint cimport int64_t
from libcpp.vector cimport vector


cdef extern from *:
    """
    #include <cstdint>
    // A state is an array of 32-bit words, so the numbers in it are only that well aligned.
    typedef int64_t __attribute__((aligned(4), may_alias)) Amount;
    static const int64_t UNDEFINED = INT64_MIN, OVERFLOWED = INT64_MIN + 1;
    static const int64_t ONE = 1000000, LARGEST = ONE * ONE * ONE;
    """
    ctypedef int64_t Amount
    ctypedef long long Wide "__int128"
    const int64_t UNDEFINED, OVERFLOWED, ONE, LARGEST


cdef enum:  # kinds of node
    CONSTANT = 0
    VARIABLE = 1  # variable v is node v
    SUM = 2
    DIFFERENCE = 3
    PRODUCT = 4
    QUOTIENT = 5


cdef struct Node:
    int kind
    int left
    int right
    int64_t value  # of a constant


cdef struct Comparison:  # its atom is true if left - right >= margin
    int atom
    int left
    int right
    int margin  # 1 makes it strict


cdef enum:  # the ways in which a variable moves. Move 2v + way is variable v moving that way.
    RISE = 0
    FALL = 1


cdef struct Update:
    int variable
    int amount  # a node
    bint is_additive  # otherwise it assigns
    int ways  # a bit for each way in which it may move the variable


cdef inline bint is_defined(int64_t value) noexcept nogil:
    return value > OVERFLOWED


cdef inline int64_t in_range(Wide value) noexcept nogil:
    return <int64_t>value if -LARGEST <= value <= LARGEST else OVERFLOWED


cdef inline int64_t calculate(int kind, int64_t left, int64_t right) noexcept nogil:
    if not (is_defined(left) and is_defined(right)):
        return min(left, right)
    if kind == SUM:
        return in_range(left + right)
    if kind == DIFFERENCE:
        return in_range(left - right)
    if kind == QUOTIENT:
        return _rounded_quotient(<Wide>left * ONE, right) if right else UNDEFINED
    if left % ONE == 0:  # these two save a wide division
        return in_range(<Wide>(left // ONE) * right)
    if right % ONE == 0:
        return in_range(<Wide>(right // ONE) * left)
    return _rounded_quotient(<Wide>left * right, ONE)


cdef inline int64_t evaluate(Node* nodes, int node, Amount* values) noexcept nogil:
    if nodes[node].kind == VARIABLE:
        return values[node]
    return nodes[node].value if nodes[node].kind == CONSTANT else _evaluate_operation(nodes, node, values)


cdef inline int64_t slack(Node* nodes, Comparison* comparison, Amount* values) noexcept nogil:
    """By how much the comparison holds: negative if it does not, and undefined if a side is."""
    cdef int64_t left = evaluate(nodes, comparison.left, values)
    cdef int64_t right = evaluate(nodes, comparison.right, values)
    return left - right - comparison.margin if is_defined(left) and is_defined(right) else min(left, right)


cdef inline int list_variables(Node* nodes, int node, vector[int]& variables) except -1 nogil:
    """Adds those that the expression reads, some perhaps twice."""
    if nodes[node].kind == VARIABLE:
        variables.push_back(node)
    elif nodes[node].kind != CONSTANT:
        list_variables(nodes, nodes[node].left, variables)
        list_variables(nodes, nodes[node].right, variables)
    return 0


cdef inline int64_t _evaluate_operation(Node* nodes, int node, Amount* values) noexcept nogil:
    cdef int64_t left = evaluate(nodes, nodes[node].left, values)
    return calculate(nodes[node].kind, left, evaluate(nodes, nodes[node].right, values))


cdef inline int64_t _rounded_quotient(Wide top, int64_t bottom) noexcept nogil:
    cdef Wide divisor = bottom if bottom > 0 else -bottom
    cdef Wide size = (2 * (top if top > 0 else -top) + divisor) // (2 * divisor)
    return in_range(size if (top < 0) == (bottom < 0) else -size)
