"""A world, checked against an adapter's vocabulary and ready to plan in."""

import logging
from collections.abc import Iterator
from typing import NamedTuple

from worldgen.envs.adapter import Vocabulary
from worldgen.envs.rulebook import effects_of
from worldgen.errors import InputError, planner_errors
from worldgen.findings import Finding
from worldgen.world import Knowledge, World
from worldgen_planner import Domain, parse_domain
from worldgen_planner.model import TOTAL_COST, Variable, terms
from worldgen_planner.numeric import conditions, terms_read
from worldgen_planner.writer import write_effect

_logger = logging.getLogger(__name__)


class Rules(NamedTuple):
    """All of a world that the agent plans with."""

    domain: Domain
    knowledge: Knowledge


@planner_errors()
def load_rules(world: World, vocabulary: Vocabulary) -> Rules:
    """Refuses a world that contradicts the vocabulary, and warns of an action that it lacks."""
    file, words = str(world.domain_path), vocabulary.declarations
    reading = parse_domain(world.source("pddl"), file)
    domain = reading.value
    findings = [
        Finding("error", "vocabulary-mismatch", message, file, *reading.place(section, name))
        for section, name, message in _mismatches(domain, vocabulary)
    ]
    if findings:
        raise InputError(f"{world.folder} does not fit this environment: {findings[0].message}", findings)
    for name in words.actions:
        if name not in domain.actions and not vocabulary.body:  # there, it is how to say "never works"
            _logger.warning("%s has no action %s, so tasks that need it will fail", file, name)
    # A name that the domain uses without declaring it can only be a kind.
    kind_types = words.predicates[vocabulary.kind_predicate][1].types if vocabulary.kind_predicate else None
    borrowed = dict.fromkeys(sorted(domain.borrowed), kind_types) if kind_types else {}
    is_priced = any(action.cost for action in domain.actions.values())
    functions = {
        name: slots for name, slots in words.functions.items() if name != TOTAL_COST.name or not is_priced
    }
    completed = domain._replace(
        constants={**words.constants, **borrowed, **domain.constants},
        predicates={**words.predicates, **domain.predicates},
        functions={**functions, **domain.functions},
        borrowed=domain.borrowed - borrowed.keys(),
    )
    knowledge = world.knowledge()
    for name, chances in knowledge.chances.items():
        effects = map(write_effect, effects_of(domain.actions[name])) if name in domain.actions else ()
        for text in sorted(chances.keys() - set(effects)):
            _logger.warning("%s gives a chance for %s, which is no effect of %s", world.folder, text, name)
    return Rules(completed, knowledge)


def _mismatches(domain: Domain, vocabulary: Vocabulary) -> Iterator[tuple[str, str, str]]:
    """Yields each with what it is about: a section, such as "type", then the name and the message."""
    words, derived = vocabulary.declarations, {axiom.name for axiom in domain.axioms}
    for name, parents in words.types.items():
        if name not in domain.types or not words.supertypes(name) <= domain.supertypes(name):
            yield "type", name, f"the environment has the type {name} - {parents[0]}, and the world does not"
    for name, parameters in domain.predicates.items():
        if name not in words.predicates:
            if name not in derived:
                yield "predicate", name, f"the environment never reports the predicate {name}"
        elif not _are_alike(domain, parameters, words.predicates[name]):
            yield "predicate", name, _differs("predicate", name, parameters, words.predicates[name])
        elif name in derived and all(axiom.name != name for axiom in words.axioms):
            yield "predicate", name, f"the environment reports {name}, so the world cannot derive it"
    for name in sorted(_functions_used(domain) - {TOTAL_COST.name}):
        if name not in words.functions:
            yield "function", name, f"the environment's vocabulary does not declare the function {name}"
        elif not _are_alike(domain, domain.functions[name], words.functions[name]):
            yield "function", name, _differs("function", name, domain.functions[name], words.functions[name])
    for name, action in domain.actions.items():
        if name not in words.actions:
            yield "action", name, f"the environment has no command for the action {name}"
        elif [item.types for item in action.parameters] != [
            item.types for item in words.actions[name].parameters
        ]:
            yield "action", name, _differs("action", name, action.parameters, words.actions[name].parameters)
        for changed in sorted({effect.atom.name for effect in action.effects} & vocabulary.kind_level):
            yield "action", name, f"{name} changes {changed}, which is true of a whole kind or not at all"


def _functions_used(domain: Domain) -> set[str]:
    """Returns the functions that the rules read or change. One that is only a cost is not among them."""
    used = [term for condition in conditions(domain) for term in terms_read(condition)]
    for action in domain.actions.values():
        used += [term for update in action.updates for term in (update.target, *terms(update.amount))]
    return {term.name for term in used}


def _are_alike(domain: Domain, ours: tuple[Variable, ...], theirs: tuple[Variable, ...]) -> bool:
    return len(ours) == len(theirs) and not any(
        domain.supertypes(*its.types).isdisjoint(mine.types) for mine, its in zip(ours, theirs, strict=True)
    )


def _differs(section: str, name: str, ours: tuple[Variable, ...], theirs: tuple[Variable, ...]) -> str:
    mine, its = (" ".join([name, *("|".join(item.types) for item in side)]) for side in (ours, theirs))
    return f"the {section} is ({mine}) in the world, but ({its}) in the environment"
