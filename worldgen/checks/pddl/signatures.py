"""Whether a domain keeps the names and signatures that its spec fixes."""

import re
from collections.abc import Iterator, Mapping

from worldgen.checks.pddl.binding import spec_signatures
from worldgen.checks.pddl.signature_forms import NAME, Signature
from worldgen.checks.pddl.subject import Subject
from worldgen.findings import Finding
from worldgen.world.sections import has_changes
from worldgen_planner.diagnostics import did_you_mean
from worldgen_planner.model import ROOT_TYPE, TOTAL_COST, Variable


def check_signatures(subject: Subject, spec: str) -> Iterator[Finding]:
    """A request under "Changes" may have overruled a signature, so with one, a difference is only a warning."""
    is_revised = has_changes(spec)
    for finding in _differences(subject, spec):
        yield finding._replace(severity="warning") if is_revised else finding


def _differences(subject: Subject, spec: str) -> Iterator[Finding]:
    domain, (signatures, open_lists) = subject.domain, spec_signatures(spec)
    declared: Mapping[str, Mapping[str, tuple[Variable, ...]]] = {
        "predicate": domain.predicates,
        "function": domain.functions,
        "action": {name: action.parameters for name, action in domain.actions.items()},
    }
    for signature in signatures:
        if signature.kind == "type":
            yield from _check_type(subject, signature)
    for kind, known in declared.items():
        listed: dict[str, list[Signature]] = {}
        for signature in signatures:
            if signature.kind == kind and signature.name != TOTAL_COST.name:  # that one needs no declaration
                listed.setdefault(signature.name, []).append(signature)
        extra = [name for name in known if name not in (*listed, TOTAL_COST.name)]
        for name, forms in listed.items():
            if name not in known:
                message = f"the spec has the {kind} {forms[0].written}, and the domain does not"
                similar = did_you_mean(name, extra).removeprefix("did you mean ").rstrip("?")
                hint = f"rename {similar}" if similar else ""
                yield subject.finding("error", f"missing-{kind}", message, (kind, similar), hint)
            elif all(mismatches := [_mismatch(form, known[name]) for form in forms]):
                message = f"{name} {mismatches[0]}; the spec has {forms[0].written}"
                yield subject.finding("error", "wrong-signature", message, (kind, name))
        if listed and kind not in open_lists:
            words = set(re.findall(NAME, spec.lower()))
            for name in extra:
                # An action can be a cheat, while a predicate can only be a means to the listed behaviour.
                cheat = kind == "action" and name not in words
                message = f"the {kind} {name} is not in the spec's list"
                yield subject.finding("error" if cheat else "warning", f"extra-{kind}", message, (kind, name))


def _check_type(subject: Subject, signature: Signature) -> Iterator[Finding]:
    name, domain = signature.name, subject.domain
    if name not in domain.types and name != ROOT_TYPE:
        yield subject.finding(
            "warning", "missing-type", f"the spec has the type {name}, and the domain does not"
        )
    elif signature.types and (parent := signature.types[0][0]) in domain.types.keys() - domain.supertypes(
        name
    ):
        message = f"{name} is not a subtype of {parent}; the spec has {signature.written}"
        yield subject.finding("error", "wrong-signature", message, ("type", name))


def _mismatch(signature: Signature, parameters: tuple[Variable, ...]) -> str:
    if len(parameters) != len(signature.types):
        return f"has {len(parameters)} parameters"
    for number, (parameter, types) in enumerate(zip(parameters, signature.types, strict=True), 1):
        if types and set(types) != set(parameter.types):
            return f"takes a {' or '.join(parameter.types)} as parameter {number}"
    return ""
