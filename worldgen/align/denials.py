"""What it costs to explain a refusal by denying a fact about kinds, such as "heatable pan"."""

from collections.abc import Iterable

from worldgen.align.cases import Cases, Table
from worldgen_planner.model import Action, conjuncts

_IN_DOUBT = 40  # for a new condition, where the situation may as well have been to blame
_STATED = 160  # one refusal does not overturn what the world states


def denial_costs(table: Table, action: Action, facts: Iterable[str]) -> dict[str, int]:
    """The cost of denying each fact. It is mostly 0, so that no rule is made up merely to save on facts."""
    relied_on = {fact for part in conjuncts(action.precondition) for fact in table.about(part)}
    usual = _refusals_in_usual_situations(table)
    likely_false = set()
    for atom in table.over_parameters(table.vocabulary.kind_level):
        likely_false |= {fact for fact, cases in table.about(atom).items() if cases & usual}
    costs = {}
    for fact in facts:
        if table.facts.get(fact):
            costs[fact] = _STATED
        elif fact in relied_on or fact in likely_false:
            costs[fact] = 0
        else:
            costs[fact] = _IN_DOUBT
    return costs


def _refusals_in_usual_situations(table: Table) -> Cases:
    """The refusals in which each observable atom had a value that it has also had when the action worked."""
    unusual = 0
    for atom in table.over_parameters(table.domain.predicates.keys() - table.vocabulary.kind_level):
        truth = table.truth(atom)
        for with_that_value in (truth.true, truth.false):
            if not with_that_value & table.worked:
                unusual |= with_that_value
    return table.refused & ~unusual
