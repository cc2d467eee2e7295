"""Where an action's updates mispredict the numbers after a step."""

from collections.abc import Mapping, Sequence

from worldgen.align.cases import Cases, Table, indices
from worldgen_planner import Atom
from worldgen_planner.arithmetic import Millionths, Undefined, calculate
from worldgen_planner.model import Update

_SHIFTS = {"increase": 1, "decrease": -1}
_SCALINGS = {"scale-up": "*", "scale-down": "/"}


def update_errors(
    table: Table, updates: Sequence[Update], among: Cases = -1, earlier: Mapping[int, set[Atom]] | None = None
) -> dict[int, set[Atom]]:
    """Returns, by the index of each case that has some, the numbers whose next value is mispredicted.

    The `earlier` errors, of other updates, are not mended by a prediction that is merely unknown.
    """
    errors = {}
    for index in indices(table.worked & among if table.has_numbers else 0):
        case = table.cases[index]
        if case.after is None:
            continue
        predicted, wrong = predicted_amounts(table, updates, index), set()
        for term in predicted.keys() | case.changed_amounts:
            value = predicted.get(term, case.amounts.get(term))
            # A player may not have seen a number, while a trace lists all that have a value.
            is_known = case.has_all_amounts or (value is not None and term in case.amounts_after)
            was_wrong = earlier is not None and term in earlier.get(index, ())
            if (is_known or was_wrong) and (value is None or value != case.amounts_after.get(term)):
                wrong.add(term)
        if wrong:
            errors[index] = wrong
    return errors


def predicted_amounts(table: Table, updates: Sequence[Update], index: int) -> dict[Atom, Millionths | None]:
    """Returns the next value of each number that the updates change in a case, or None if it is undefined."""
    before = table.cases[index].amounts
    predicted: dict[Atom, Millionths | None] = {}
    replaced: set[Atom] = set()
    for update in updates:
        for target, amount in table.updated(update, index):
            if update.op in _SHIFTS:
                old = None if target in replaced else predicted.get(target, before.get(target))
                predicted[target] = (
                    None if old is None or amount is None else old + _SHIFTS[update.op] * amount
                )
                continue
            new = _scaled(update.op, before.get(target), amount) if update.op in _SCALINGS else amount
            agrees = target not in predicted or (target in replaced and predicted[target] == new)
            predicted[target] = new if agrees else None
            replaced.add(target)
    return predicted


def _scaled(op: str, old: Millionths | None, factor: Millionths | None) -> Millionths | None:
    try:
        return None if old is None or factor is None else calculate(_SCALINGS[op], old, factor)
    except Undefined:
        return None
