"""Fits an action's updates to the numbers that were seen to change.

An amount either matches or does not, whatever the other parts of the action are. So no solver is needed: the
edit that gains the most is made, again and again, with the same costs as in `repair`.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice, product
from typing import NamedTuple

from worldgen.align.cases import Table, indices
from worldgen.align.comparison_options import inner_edits
from worldgen.align.edits import formula_edits, leaf_edits
from worldgen.align.options import (
    ADDITION,
    COMPOUND,
    LIKELY_EDIT,
    REMOVAL,
    UNEXPLAINED,
    candidate_literals,
    could_be_noise,
    prior_cost,
)
from worldgen.align.regression import fitted_expressions
from worldgen.align.update_errors import predicted_amounts, update_errors
from worldgen.align.validity import is_valid_condition
from worldgen_planner import Atom
from worldgen_planner.arithmetic import SCALE, Millionths
from worldgen_planner.model import TRUE, Action, Formula, Update, Variable, all_of, terms
from worldgen_planner.reading.names import fresh_name

_OPS = ("increase", "decrease", "assign", "scale-up", "scale-down")
_OP_COSTS = {"increase": 0, "decrease": 0, "assign": 1, "scale-up": 4}  # they break ties
_REFIT = LIKELY_EDIT + 2
_OTHER_OP = 2  # for a refit that changes the operation as well as the amount
_VARIABLE, _PER_VARIABLE = "?other", 20
_BY_ITSELF = 4  # another function that happens to be as large is the likelier amount
_MOST_ROWS = 60  # from which an amount is fitted; the fit is then checked on all
_CASES_SCREENED = 12  # an edit must put right something in these before it is tried on all
_MOST_CONDITIONS = 3  # for one update


class _Edit(NamedTuple):
    """Puts `new` at a place among the updates. None removes the one there; the place past the end adds."""

    place: int
    new: Update | None
    cost: int

    def applied(self, updates: Sequence[Update]) -> tuple[Update, ...]:
        return (*updates[: self.place], *([self.new] if self.new else []), *updates[self.place + 1 :])


def with_fitted_updates(table: Table, action: Action) -> Action:
    """Returns the action with the updates that fit its cases best. Right ones stay as they are."""
    while errors := update_errors(table, action.updates):
        screen = sum(1 << index for index in _spread(list(errors), _CASES_SCREENED))
        screened = _count({index: errors[index] for index in indices(screen)})
        best, best_gain = None, 0
        for edit in sorted(dict.fromkeys(_edits(table, action, errors)), key=lambda edit: edit.cost):
            updates = edit.applied(action.updates)
            if UNEXPLAINED * _count(errors) - edit.cost <= best_gain:
                break
            if _count(update_errors(table, updates, screen, errors)) < screened:
                left = update_errors(table, updates, earlier=errors)
                gain = UNEXPLAINED * (_count(errors) - _count(left)) - edit.cost
                if gain > best_gain:
                    best, best_gain = updates, gain
        if best is None:
            break
        action = action._replace(updates=best)
    return action


def _edits(table: Table, action: Action, errors: Mapping[int, set[Atom]]) -> Iterator[_Edit]:
    updates, new_ones = action.updates, _lifted(table, errors)
    for at, update in enumerate(updates):
        if any(term.name == update.target.name for wrong in errors.values() for term in wrong):
            others = (*updates[:at], *updates[at + 1 :])
            yield _Edit(at, None, REMOVAL)
            yield from (_Edit(at, new, cost) for new, cost in _slips(table, action, update))
            for new, cost in _fitted(table, others, update):
                yield _Edit(at, new, _REFIT + cost + _OTHER_OP * (new.op != update.op))
            for condition, cost in _conditions(table, action, others, update):
                yield _Edit(at, update._replace(condition=condition), cost)
    for blank in new_ones:
        base = (
            ADDITION + _PER_VARIABLE * len(blank.variables) + sum(arg[0] != "?" for arg in blank.target.args)
        )
        yield from (_Edit(len(updates), new, base + cost) for new, cost in _fitted(table, updates, blank))
        for condition, base in _conditions(table, action, updates, blank):
            for new, cost in _fitted(table, updates, blank._replace(condition=condition)):
                yield _Edit(len(updates), new, base + cost)


def _slips(table: Table, action: Action, update: Update) -> Iterator[tuple[Update, int]]:
    """Yields the update with another operation, target or function, or with its condition edited."""
    for op in _OPS:
        yield update._replace(op=op), LIKELY_EDIT
    for target in table.terms:
        yield update._replace(target=target), LIKELY_EDIT + 1
    for amount in leaf_edits(table, action, update.amount):
        yield update._replace(amount=amount), LIKELY_EDIT + 1
    for condition, cost in formula_edits(update.condition, partial(inner_edits, table, action)):
        if is_valid_condition(table, (*action.parameters, *update.variables), condition):
            yield update._replace(condition=condition), cost


def _lifted(table: Table, errors: Mapping[int, set[Atom]]) -> list[Update]:
    """Returns an update with no amount yet for each way to name a number that was mispredicted."""
    taken = {parameter.name for parameter in table.action.parameters}
    variable = fresh_name(_VARIABLE, taken) if _VARIABLE in taken else _VARIABLE
    found = []
    for index in _spread(list(errors), _MOST_ROWS):
        names = table.names_in(table.cases[index])
        for term in sorted(errors[index]):
            slots = zip(term.args, table.domain.functions[term.name], strict=True)
            unnamed = {arg: slot.types for arg, slot in slots if arg not in names}
            for args in product(*(names.get(arg, [variable]) for arg in term.args)):
                if len(unnamed) == 1 or Atom(term.name, args) in table.terms:
                    variables = tuple(Variable(variable, types) for types in unnamed.values())
                    found.append(Update("increase", Atom(term.name, args), 0, TRUE, variables))
    return list(dict.fromkeys(found))


def _fitted(table: Table, others: Sequence[Update], update: Update) -> Iterator[tuple[Update, int]]:
    """Yields the update with each operation and amount that gives its target the values that were seen."""
    read = list(dict.fromkeys([*terms(update.amount), *table.terms]))
    values: dict[Atom, list[Millionths | None]] = {term: [] for term in read}
    wanted: dict[str, list[Millionths]] = {op: [] for op in _OP_COSTS}
    for index in _spread(list(indices(table.worked)), _MOST_ROWS):
        case, rest = table.cases[index], predicted_amounts(table, others, index)
        for binding in table.bindings(update, index):
            target = update.target.bind(binding)
            if (after := case.amounts_after.get(target)) is not None:
                before = rest.get(target, case.amounts.get(target)) or 0
                amounts = after - before, before - after, after, after * SCALE // (before or 1)
                for op, amount in zip(_OP_COSTS, amounts, strict=True):
                    wanted[op].append(amount)
                for term in read:
                    values[term].append(case.amounts.get(term.bind(binding)))
    if not wanted["assign"]:
        return
    del wanted["decrease" if sum(wanted["increase"]) >= 0 else "increase"]
    for op, goal in wanted.items():
        columns = {} if op == "scale-up" else values
        for expression, cost in fitted_expressions(goal, columns):
            yield (
                update._replace(op=op, amount=expression),
                cost + _OP_COSTS[op] + _BY_ITSELF * (expression == update.target),
            )


def _conditions(
    table: Table, action: Action, others: Sequence[Update], update: Update
) -> list[tuple[Formula, int]]:
    """Returns the update's condition with each literal that tells the cases that need it from the rest."""
    errors, needed, needless = update_errors(table, others), 0, 0
    for index in indices(table.worked & ~table.truth(TRUE if update.variables else update.condition).false):
        targets = {update.target.bind(binding) for binding in table.bindings(update, index)}
        if targets & errors.get(index, set()):
            needed |= 1 << index
        elif table.cases[index].after is not None:
            needless |= 1 << index
    if not needed or (needless.bit_count() < 2 and could_be_noise(table, needless)):
        return []  # some literal would single out any one wrong record
    literals = sorted(candidate_literals(table, action), key=partial(prior_cost, table, action))
    telling = (
        (all_of(update.condition, literal), COMPOUND + prior_cost(table, action, literal))
        for literal in literals
        if not needed & ~table.truth(literal).true and not needless & ~table.truth(literal).false
    )
    return list(islice(telling, _MOST_CONDITIONS))


def _spread(cases: list[int], count: int) -> list[int]:
    """Returns about so many of the cases, evenly spaced."""
    return cases[:: max(1, len(cases) // count)]


def _count(errors: Mapping[int, set[Atom]]) -> int:
    return sum(map(len, errors.values()))
