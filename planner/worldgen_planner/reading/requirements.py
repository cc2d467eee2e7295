"""Compares the requirements that a domain declares with those that it uses. They never change its meaning."""

from collections.abc import Mapping, Sequence

from worldgen_planner.diagnostics import did_you_mean
from worldgen_planner.reading.source import Node, Source, Word

_QUANTIFIED = (":existential-preconditions", ":universal-preconditions")
_ADL = (
    ":typing",
    ":negative-preconditions",
    ":disjunctive-preconditions",
    ":equality",
    ":conditional-effects",
)
_IMPLIES = {
    ":adl": (*_ADL, *_QUANTIFIED),
    ":quantified-preconditions": _QUANTIFIED,
    ":disjunctive-preconditions": (":negative-preconditions",),
    ":fluents": (":numeric-fluents", ":action-costs"),
    ":numeric-fluents": (":action-costs",),
}
_KNOWN = {
    *(*_IMPLIES, *_ADL, *_QUANTIFIED, ":strips", ":action-costs", ":derived-predicates", ":domain-axioms"),
    *(":durative-actions", ":duration-inequalities", ":continuous-effects", ":timed-initial-literals"),
    *(":object-fluents", ":preferences", ":constraints", ":time", ":probabilistic-effects"),
}


def check_requirements(source: Source, declared: Sequence[Node], needs: Mapping[str, Node]) -> None:
    granted: set[str] = set()
    for node in declared:
        word = node if isinstance(node, Word) else "(...)"
        granted.update((word, *_IMPLIES.get(word, ())))
        if word not in _KNOWN:
            hint = did_you_mean(word, _KNOWN)
            source.report("warning", "unknown-requirement", node, f"{word} is not a requirement", hint)
    for requirement, node in needs.items():
        if requirement not in granted:
            message = f"this needs the requirement {requirement}"
            source.report("warning", "missing-requirement", node, message, "add it to :requirements")
