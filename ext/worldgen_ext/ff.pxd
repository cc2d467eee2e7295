from libc.stdint cimport int64_t, uint64_t
from libcpp.vector cimport vector

from worldgen_ext.cost_queue cimport CostQueue
from worldgen_ext.relaxation cimport Relaxation
from worldgen_ext.rows cimport Ints, Rows

# An action's tally holds its cost so far above its count of unmet preconditions, so that one
# addition updates both. Costs stop growing at MAX_COST, which leaves room for any sum of them.
cdef enum:
    COUNT_BITS = 24
    COUNT_MASK = 0xFFFFFF
    MAX_COST = 0xFFFFF

# An offer for a fact holds a cost above the rank of the action that makes it, so that one comparison
# also breaks ties. Ties must fall the same way in every state, or the estimate is noisy.
cdef enum:
    RANK_MASK = 0x3FFFFFFF
    IS_ACHIEVED = 0x40000000


cdef struct Need:  # what the relaxed plan asks of an operator
    int action
    int count  # of repetitions
    int until  # the literal that they make true, or -1
    int first_count  # the fewest that make one of its subgoals true


cdef class FF:
    cdef Relaxation relaxation
    cdef int64_t work  # of one evaluation
    cdef bint counts_repetitions, is_serial  # see `subgoaling`
    cdef vector[int] weights  # by owner
    cdef vector[uint64_t] fresh_tallies, tallies  # by action
    cdef vector[uint64_t] offers  # by fact, the best so far
    cdef vector[int] demand  # by fact, how many actions of the relaxed plan need it
    cdef unsigned int salt  # an action's rank among equally cheap ones is its number, exclusive-or this
    cdef vector[char] in_plan, is_preferred  # by owner
    cdef vector[int] relaxed_plan, subgoals, facts
    cdef vector[Need] needs  # by owner
    cdef vector[uint64_t] ranked
    cdef CostQueue queue

    cdef int weigh(self) except -1 nogil
    cdef int evaluate(self, Ints state) except -2 nogil
    cdef int list_preferred_first(self, Ints operators, vector[int]& edges) except -1 nogil
    cdef int list_macros(self, Ints operators, Rows& macros) except -1 nogil
    cdef int harm(self, int number) noexcept nogil
    cdef int _explore(self, Ints state) except -1 nogil
    cdef int _offer_repetitions(self, int action, uint64_t offer) except -1 nogil
    cdef int _forget_plan(self) except -1 nogil
    cdef int _support(self, size_t first) except -1 nogil
