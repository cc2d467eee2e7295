"""Finds the atoms and schema instances that may be reachable, as a Datalog fixpoint.

Deletes, negated fluents and quantifiers are ignored, which can only let more through. Evaluation is
semi-naive: a new atom is joined with older ones, in just the rules that mention it.
"""

from libcpp.utility cimport pair
from libcpp.vector cimport vector

from worldgen_ext.database cimport Database
from worldgen_ext.interner cimport Interner, intern, interned_bytes
from worldgen_ext.program cimport STATIC, Rule
from worldgen_ext.rows cimport Ints, row, row_count, view

ctypedef pair[int, int] Trigger  # a rule, and an atom of its query


cdef int explore(Database database, Interner& instances) except -1 nogil:
    """An instance's key is its schema, then its arguments."""
    cdef vector[vector[Trigger]] triggers
    cdef vector[int] columns, answers, key
    cdef Trigger trigger
    cdef Rule* rule
    cdef int atom, column, count
    cdef size_t index
    for atom in range(row_count(database.program.facts)):
        intern(database.atoms, row(database.program.facts, atom))
        database.reveal_next(columns)
    list_triggers(database, triggers)
    for index in range(database.program.rules.size()):
        rule = &database.program.rules[index]
        database.schema = rule.schema
        fire(database, rule, database.ask(rule.query, answers), answers, instances, key)
    while database.visible < row_count(database.atoms.keys):
        atom = database.reveal_next(columns)
        for column in columns:
            if <size_t>column >= triggers.size():
                continue
            for trigger in triggers[column]:
                rule = &database.program.rules[trigger.first]
                database.schema = rule.schema
                count = database.ask_with(rule.query, trigger.second, atom, answers)
                fire(database, rule, count, answers, instances, key)
    return 0


cdef int list_triggers(Database database, vector[vector[Trigger]]& triggers) except -1 nogil:
    """Files each changing atom of a query under a constant that it has, or else under its predicate."""
    cdef int formula, position, column, chosen
    cdef size_t rule
    cdef Ints args
    for rule in range(database.program.rules.size()):
        for formula in view(database.program.queries[database.program.rules[rule].query].atoms):
            args = row(database.program.formula_args, formula)
            if database.program.predicate_kinds[args[0]] == STATIC:
                continue
            chosen = 0
            for position in range(1, args.size()):
                if args[position] < database.program.object_count:
                    chosen = position
            column = database.column(args[0], chosen, args[chosen])
            triggers.resize(database.column_atoms.size())
            triggers[column].push_back(Trigger(rule, formula))
    return 0


cdef int fire(
    Database database, Rule* rule, int count, vector[int]& answers, Interner& instances, vector[int]& key
) except -1 nogil:
    cdef vector[int]* variables = &database.program.queries[rule.query].variables
    cdef int index, head, variable
    if count + row_count(instances.keys) > database.max_answers:
        return database.refuse()
    for index in range(count):
        database.bind(variables[0], answers, index)
        if rule.is_instance:
            key.assign(1, rule.schema)
            for variable in variables[0]:
                key.push_back(database.binding[variable])
            intern(instances, view(key))
        for head in rule.heads:
            intern(database.atoms, database.ground(head))
        if row_count(database.atoms.keys) > database.max_answers:
            return database.refuse()
        database.budget.spend(50)
        database.budget.hold(interned_bytes(instances) + 2 * interned_bytes(database.atoms))
    database.unbind(variables[0])
    return 0
