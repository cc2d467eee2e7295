"""Finds where one scene departs from its adapter's vocabulary."""

from collections.abc import Iterator
from typing import get_args

from worldgen.envs.adapter import Aim, CommandOutcome, Scene, Vocabulary
from worldgen_planner import Atom, Domain
from worldgen_planner.diagnostics import did_you_mean
from worldgen_planner.model import EQUALS, ROOT_TYPE, literals


def scene_faults(scene: Scene, vocabulary: Vocabulary) -> Iterator[tuple[str, str]]:
    """Yields the code and the message of each fault."""
    declarations = vocabulary.declarations
    if scene.outcome not in get_args(CommandOutcome):
        yield "wrong-interface", f"a scene's outcome is done, refused or excused, not {scene.outcome!r}"
    objects = {**declarations.constants, **scene.objects}
    for name, types in scene.objects.items():
        if unknown := set(types) - {ROOT_TYPE, *declarations.types}:
            yield "outside-vocabulary", f"the object {name} has the undeclared type {min(unknown)}"
    supertypes = {types: declarations.supertypes(*types) for types in set(objects.values())}
    for fact in sorted(scene.facts, key=str):
        if not isinstance(fact, Atom):
            yield "wrong-interface", f"a fact must be a worldgen_planner.Atom, and one is {fact!r:.80}"
        elif reason := _why_undeclared(fact, declarations):
            yield "outside-vocabulary", f"the fact {fact} {reason}"
        else:
            for arg, slot in zip(fact.args, declarations.predicates[fact.name], strict=True):
                if arg not in objects:
                    yield "unknown-object", f"the fact {fact} names {arg}, which the scene's objects lack"
                elif supertypes[objects[arg]].isdisjoint(slot.types):
                    yield "outside-vocabulary", f"in the fact {fact}, {arg} is no {' or '.join(slot.types)}"
    for aim in scene.aims:
        if not isinstance(aim, Aim):
            yield "wrong-interface", f"each of a scene's aims must be an Aim, and one is {aim!r:.80}"
            continue
        for atom, _ in literals(aim.goal):
            if atom.name != EQUALS and (reason := _why_undeclared(atom, declarations)):
                yield "outside-vocabulary", f"the goal's {atom} {reason}"


def _why_undeclared(atom: Atom, declarations: Domain) -> str:
    if atom.name not in declarations.predicates:
        advice = did_you_mean(atom.name, declarations.predicates)
        return f"has a predicate that the vocabulary lacks; {advice}".rstrip("; ")
    if len(atom.args) != (count := len(declarations.predicates[atom.name])):
        return f"has {len(atom.args)} arguments, and the vocabulary gives it {count}"
    return ""
