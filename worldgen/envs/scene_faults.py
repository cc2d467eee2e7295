"""Finds where an adapter's vocabulary does not hang together, or one of its scenes departs from it."""

from collections.abc import Iterator, Mapping
from numbers import Real
from typing import TypeAlias, get_args

from worldgen.envs.adapter import Aim, CommandOutcome, Hiding, Scene, Vocabulary
from worldgen_planner import Atom, Domain
from worldgen_planner.arithmetic import LARGEST
from worldgen_planner.diagnostics import did_you_mean
from worldgen_planner.model import (
    EQUALS,
    ROOT_TYPE,
    TOTAL_COST,
    TOTAL_TIME,
    Expression,
    Formula,
    Metric,
    Variable,
    literals,
    terms,
)
from worldgen_planner.numeric import terms_read

Fault: TypeAlias = tuple[str, str]  # a code and a message


def vocabulary_faults(vocabulary: Vocabulary) -> Iterator[Fault]:
    declarations, hiding = vocabulary.declarations, vocabulary.hiding
    if not isinstance(declarations, Domain):
        yield (
            "wrong-interface",
            "a vocabulary's declarations must be a Domain, as parse_domain(text).value is",
        )
        return
    if hiding is not None and not (isinstance(hiding, Hiding) and vocabulary.kind_predicate):
        yield "wrong-interface", "hiding must be a Hiding(predicate, thing_type), and needs a kind_predicate"
        return
    if vocabulary.body:
        yield "wrong-interface", "only the shipped environments can have a body"
    pairs = [name for name in (vocabulary.kind_predicate, hiding and hiding.predicate) if name]
    for name in [*pairs, *sorted(vocabulary.kind_level)]:
        if name not in declarations.predicates:
            yield "outside-vocabulary", f"the vocabulary names the predicate {name}, and does not declare it"
        elif name in pairs and len(declarations.predicates[name]) != 2:
            yield "outside-vocabulary", f"the predicate {name} must take a thing, and then its kind or place"
    if hiding and hiding.thing_type not in (ROOT_TYPE, *declarations.types):
        yield (
            "outside-vocabulary",
            f"the vocabulary names the type {hiding.thing_type}, and does not declare it",
        )


def scene_faults(scene: Scene, vocabulary: Vocabulary) -> Iterator[Fault]:
    declarations = vocabulary.declarations
    if scene.outcome not in get_args(CommandOutcome):
        yield "wrong-interface", f"a scene's outcome is done, refused or excused, not {scene.outcome!r}"
    for name, types in scene.objects.items():
        if unknown := set(types) - {ROOT_TYPE, *declarations.types}:
            yield "outside-vocabulary", f"the object {name} has the undeclared type {min(unknown)}"
    objects = {**declarations.constants, **scene.objects}
    yield from sorted(_fact_faults(scene, declarations, objects))
    yield from sorted(_value_faults(scene, declarations, objects))
    for field in ("unseen", "unsure", "denied", "revealed"):
        if others := sorted(repr(item) for item in getattr(scene, field) if not isinstance(item, Atom)):
            yield "wrong-interface", f"{field} must hold worldgen_planner.Atoms, and has {others[0]:.80}"
    for thing, kind in scene.kinds.items() if vocabulary.kind_predicate else ():
        if kind not in objects:
            fact = Atom(vocabulary.kind_predicate, (thing, kind))
            yield (
                "unknown-object",
                f"the kind {kind} must be among the scene's objects, and {fact} among its facts",
            )
    for aim in scene.aims:
        if not (isinstance(aim, Aim) and isinstance(aim.goal, Formula)):
            yield (
                "wrong-interface",
                f"an aim must be an Aim of a formula, such as an Atom, and one is {aim!r:.80}",
            )
            continue
        for atom, _ in literals(aim.goal):
            if atom.name != EQUALS and (reason := _why_undeclared(atom, declarations.predicates)):
                yield "outside-vocabulary", f"the goal's {atom} {reason}"
        if aim.metric is not None and not _is_metric(aim.metric):
            yield (
                "wrong-interface",
                f'a metric must be a Metric("minimize" or "maximize", expression), not {aim.metric!r:.80}',
            )
            continue
        for term in (*terms_read(aim.goal), *(terms(aim.metric.expression) if aim.metric else ())):
            if reason := _why_no_function(term, declarations):
                yield "outside-vocabulary", f"the aim's {term} {reason}"


def _is_metric(metric: object) -> bool:
    return (
        isinstance(metric, Metric)
        and metric.direction in ("minimize", "maximize")
        and isinstance(metric.expression, Expression)
    )


def _value_faults(
    scene: Scene, declarations: Domain, objects: Mapping[str, tuple[str, ...]]
) -> Iterator[Fault]:
    """A vocabulary that declares no function may report any number, for the log or as a cost."""
    for term, value in scene.values.items():
        if not isinstance(term, Atom):
            yield (
                "wrong-interface",
                f"a key of values must be a worldgen_planner.Atom, and one is {term!r:.80}",
            )
        elif isinstance(value, bool) or not (isinstance(value, Real) and abs(float(value)) <= LARGEST):
            yield (
                "wrong-interface",
                f"{term} must be a number from -{LARGEST:,} to {LARGEST:,}, not {value!r:.80}",
            )
        elif declarations.functions and (reason := _why_no_function(term, declarations)):
            yield "outside-vocabulary", f"the value {term} {reason}"
        else:
            for arg, slot in zip(term.args, declarations.functions.get(term.name, ()), strict=False):
                if arg not in objects:
                    yield "unknown-object", f"the value {term} names {arg}, which the scene's objects lack"
                elif declarations.supertypes(*objects[arg]).isdisjoint(slot.types):
                    yield "outside-vocabulary", f"in the value {term}, {arg} is no {' or '.join(slot.types)}"


def _fact_faults(
    scene: Scene, declarations: Domain, objects: Mapping[str, tuple[str, ...]]
) -> Iterator[Fault]:
    supertypes = {types: declarations.supertypes(*types) for types in set(objects.values())}
    for fact in scene.facts:
        if not isinstance(fact, Atom):
            yield "wrong-interface", f"a fact must be a worldgen_planner.Atom, and one is {fact!r:.80}"
        elif reason := _why_undeclared(fact, declarations.predicates):
            yield "outside-vocabulary", f"the fact {fact} {reason}"
        else:
            for arg, slot in zip(fact.args, declarations.predicates[fact.name], strict=True):
                if arg not in objects:
                    yield "unknown-object", f"the fact {fact} names {arg}, which the scene's objects lack"
                elif supertypes[objects[arg]].isdisjoint(slot.types):
                    yield "outside-vocabulary", f"in the fact {fact}, {arg} is no {' or '.join(slot.types)}"


def _why_no_function(term: Atom, declarations: Domain) -> str:
    return (
        "" if term in (TOTAL_COST, TOTAL_TIME) else _why_undeclared(term, declarations.functions, "function")
    )


def _why_undeclared(atom: Atom, declared: Mapping[str, tuple[Variable, ...]], kind: str = "predicate") -> str:
    if atom.name not in declared:
        advice = did_you_mean(atom.name, declared)
        return f"has a {kind} that the vocabulary lacks; {advice}".rstrip("; ")
    if len(atom.args) != (count := len(declared[atom.name])):
        return f"has {len(atom.args)} arguments, and the vocabulary gives it {count}"
    return ""
