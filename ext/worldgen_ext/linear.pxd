"""An expression as a weighted sum. A part that is not linear stays whole, as one term."""

from libc.math cimport fabs
from libcpp.algorithm cimport sort
from libcpp.utility cimport pair
from libcpp.vector cimport vector

from worldgen_ext.arithmetic cimport (
    CONSTANT, DIFFERENCE, FALL, ONE, PRODUCT, QUOTIENT, RISE, SUM, VARIABLE, Comparison, Node, list_variables
)

ctypedef pair[int, double] Term  # a node, and its weight


cdef struct Linear:
    vector[Term] terms
    double constant
    double error  # the most by which rounding can make the expression differ from this sum


cdef inline void clear(Linear& form) noexcept nogil:
    form.terms.clear()
    form.constant = form.error = 0


cdef inline int add_expression(Linear& form, Node* nodes, int number, double weight) except -1 nogil:
    """Leaves one term for each time that a variable occurs, until `merge`."""
    cdef Node node = nodes[number]
    if node.kind == CONSTANT:
        form.constant += weight * node.value
        form.error += fabs(weight * node.value) * 1e-15  # a double's own rounding
    elif node.kind == SUM or node.kind == DIFFERENCE:
        add_expression(form, nodes, node.left, weight)
        add_expression(form, nodes, node.right, weight if node.kind == SUM else -weight)
    elif node.kind == PRODUCT and nodes[node.left].kind == CONSTANT:
        form.error += fabs(weight) * (nodes[node.left].value % ONE != 0) / 2
        add_expression(form, nodes, node.right, weight * (<double>nodes[node.left].value / ONE))
    elif node.kind == PRODUCT and nodes[node.right].kind == CONSTANT:
        form.error += fabs(weight) * (nodes[node.right].value % ONE != 0) / 2
        add_expression(form, nodes, node.left, weight * (<double>nodes[node.right].value / ONE))
    elif node.kind == QUOTIENT and nodes[node.right].kind == CONSTANT:
        form.error += fabs(weight) / 2
        add_expression(form, nodes, node.left, weight * (<double>ONE / nodes[node.right].value))
    else:
        form.terms.push_back(Term(number, weight))
    return 0


cdef inline int add_slack(Linear& form, Node* nodes, Comparison* comparison, double weight) except -1 nogil:
    """Adds the amount by which the comparison holds."""
    form.constant -= weight * comparison.margin
    add_expression(form, nodes, comparison.left, weight)
    return add_expression(form, nodes, comparison.right, -weight)


cdef inline void merge(Linear& form) noexcept nogil:
    """Leaves one term for each node, in order, and none whose weight is 0."""
    cdef size_t index = 0, kept = 0
    cdef Term term
    cdef double size
    sort(form.terms.begin(), form.terms.end())
    while index < form.terms.size():
        term, size = Term(form.terms[index].first, 0), 0
        while index < form.terms.size() and form.terms[index].first == term.first:
            term.second += form.terms[index].second
            size += fabs(form.terms[index].second)
            index += 1
        if fabs(term.second) > size * 1e-15:
            form.terms[kept] = term
            kept += 1
    while form.terms.size() > kept:
        form.terms.pop_back()


cdef inline int list_raising_moves(
    Linear& form, Node* nodes, char* is_total, vector[int]& moves
) except -1 nogil:
    """Adds the moves that may raise the form or give it a value, some perhaps twice. It merges the form."""
    cdef vector[int] either_way
    cdef Term term
    cdef int variable
    for term in form.terms:
        if nodes[term.first].kind != VARIABLE or not is_total[term.first]:
            list_variables(nodes, term.first, either_way)
    merge(form)
    for term in form.terms:
        if nodes[term.first].kind == VARIABLE and is_total[term.first]:
            moves.push_back(2 * term.first + (RISE if term.second > 0 else FALL))
    for variable in either_way:
        moves.push_back(2 * variable + RISE)
        moves.push_back(2 * variable + FALL)
    return 0
