"""Keeps the planner from using one ground step, by a fact that the step's action needs to be false."""

from worldgen_planner import Atom, Domain, Step
from worldgen_planner.model import Not, Variable, all_of


def barred_fact(step: Step) -> Atom:
    """Returns the fact that bars the step in a domain from `with_barring`."""
    return Atom(f"refused-{step.name}", step.args)


def with_barring(domain: Domain) -> Domain:
    """Gives each action a last condition: that the step is not barred."""
    actions, predicates = dict(domain.actions), dict(domain.predicates)
    for name, action in domain.actions.items():
        bar = barred_fact(Atom(name, tuple(parameter.name for parameter in action.parameters)))
        predicates[bar.name] = tuple(map(Variable, bar.args))
        actions[name] = action._replace(precondition=all_of(action.precondition, Not(bar)))
    return domain._replace(actions=actions, predicates=predicates)
