"""Finds the fact that a plan runs out of: one that actions need and undo, and that none restores."""

from contextlib import suppress

from worldgen.checks.pddl.search import search_limits
from worldgen.checks.pddl.structure import tested_literals
from worldgen_planner import LimitExceeded, solve
from worldgen_planner.model import Domain, Problem

MAX_TRIALS = 10


def why_used_up(domain: Domain, problem: Problem, seconds: float | None) -> str:
    """For a problem without a plan, names such a fact if there would be a plan were it never undone."""
    effects = [(name, effect) for name, action in domain.actions.items() for effect in action.effects]
    made = {(effect.atom.name, effect.value) for _, effect in effects}
    needed = {(atom.name, value) for atom, value in tested_literals(domain)}
    spent = [(name, value) for name, value in needed - made if (name, not value) in made]
    # A fact about few objects, such as a lock or a machine, is the likeliest to be meant for reuse.
    for name, value in sorted(spent, key=lambda one: (len(domain.predicates[one[0]]), one))[:MAX_TRIALS]:
        with suppress(LimitExceeded):
            if solve(
                _never_changing(domain, name), problem, limits=search_limits(seconds, 1 / MAX_TRIALS)
            ).plan:
                action, effect = next((action, one) for action, one in effects if one.atom.name == name)
                does, again = ("uses up", "true") if value else ("sets", "false")
                return f"{action} {does} {effect.atom}, and no action makes it {again} again"
    return ""


def _never_changing(domain: Domain, predicate: str) -> Domain:
    actions = {
        name: action._replace(effects=tuple(one for one in action.effects if one.atom.name != predicate))
        for name, action in domain.actions.items()
    }
    return domain._replace(actions=actions)
