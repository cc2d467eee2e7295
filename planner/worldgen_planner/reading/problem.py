"""Reads a problem of a domain."""

import os
from collections.abc import Sequence

from worldgen_planner.diagnostics import did_you_mean
from worldgen_planner.encoding import read_text
from worldgen_planner.model import EQUALS, Atom, Domain, Formula, Number, Problem, all_of
from worldgen_planner.reading.effects import TOTAL_COST
from worldgen_planner.reading.formulas import FormulaReader
from worldgen_planner.reading.names import Types, read_objects
from worldgen_planner.reading.sections import Sections
from worldgen_planner.reading.source import Group, Node, Reading, Source, Word
from worldgen_planner.reading.syntax import read_definition, read_groups

_KEYWORDS = (":domain", ":requirements", ":objects", ":init", ":goal", ":metric", ":length")


def read_problem(path: str | os.PathLike[str], domain: Domain) -> Reading[Problem]:
    return parse_problem(read_text(path), domain, os.fspath(path))


def parse_problem(text: str, domain: Domain, file: str = "problem.pddl") -> Reading[Problem]:
    """Raises PddlError, with all that was found, if the text does not have one meaning."""
    source = Source(text, file)
    name, groups = read_definition(source, "problem")
    sections = Sections(source, groups, _KEYWORDS)
    for named in sections.contents(":domain"):
        if named != domain.name:
            source.report("warning", "other-domain", named, f"the domain given is called {domain.name}")

    objects = read_objects(source, sections.contents(":objects"), domain.types, domain.constants)
    for borrowed in sorted(domain.borrowed - objects.keys()):
        message = f"the domain uses {borrowed}, which neither it nor this problem declares"
        at = sections[":objects"][0] if sections[":objects"] else 0
        source.error("undeclared-object", at, message, did_you_mean(borrowed, objects))
    formulas = FormulaReader(source, domain, {**domain.constants, **objects}, in_domain=False)
    init, values = _initial_state(formulas, sections.contents(":init"))

    formulas.owner = "the goal"
    goals = [formulas.condition(node, {}) for node in sections.contents(":goal")]
    if not goals:
        source.error("no-goal", groups[-1] if groups else 0, "the problem has no goal", "add (:goal ...)")
    elif len(goals) > 1:
        source.report(
            "fault", "several-goals", sections[":goal"][0], "several goals", "join them with (and ...)"
        )
    goal = goals[0] if len(goals) == 1 else all_of(*goals)
    minimize_cost = _minimizes_cost(source, sections[":metric"])
    return source.finish(Problem(name, domain.name, objects, frozenset(init), goal, values, minimize_cost))


def parse_condition(text: str, domain: Domain, objects: Types, file: str = "condition") -> Reading[Formula]:
    """A closed formula, or several that must all hold, over the domain's constants and these objects."""
    source = Source(text, file)
    formulas = FormulaReader(source, domain, {**domain.constants, **objects}, in_domain=False)
    return source.finish(all_of(*(formulas.condition(node, {}) for node in read_groups(source))))


def _initial_state(formulas: FormulaReader, nodes: Sequence[Node]) -> tuple[set[Atom], dict[Atom, Number]]:
    source, derived = formulas.source, {axiom.name for axiom in formulas.domain.axioms}
    true: set[Atom] = set()
    denied: dict[Atom, Group] = {}
    values: dict[Atom, Number] = {}
    if len(nodes) == 1 and isinstance(nodes[0], Group) and nodes[0].head == "and":
        source.report("warning", "and-in-init", nodes[0], ":init is a list of facts, with no (and ...)")
        nodes = nodes[0][1:]
    for node in nodes:
        if isinstance(node, Word):
            source.error("bad-init", node, f"expected a fact in parentheses, found {node}")
        elif (head := node.head) == EQUALS:
            _read_value(formulas, node, values)
        elif head == "at" and len(node) == 3 and isinstance(node[2], Group):
            source.unsupported(node, "timed initial literals")
        elif head == "not" and len(node) == 2 and isinstance(node[1], Group):
            if atom := formulas.atom(node[1], {}):
                denied[atom] = node
        elif head in ("and", "or", "not", "imply", "forall", "exists") or head in derived:
            source.error(
                "bad-init", node, f"{head} is not allowed in :init", "list the basic facts that hold"
            )
        elif atom := formulas.atom(node, {}):
            true.add(atom)
    for atom in true & denied.keys():
        source.error("bad-init", denied[atom], f"{atom} is stated to be both true and false")
    return true, values


def _read_value(formulas: FormulaReader, node: Group, values: dict[Atom, Number]) -> None:
    if len(node) != 3 or not isinstance(node[1], Group):
        formulas.source.error("bad-init", node, "expected (= (function ...) NUMBER)")
    elif node[1] == [TOTAL_COST]:
        formulas.number(node[2])
    else:
        term, value = formulas.function(node[1], {}), formulas.number(node[2])
        if term is not None and value is not None and values.setdefault(term, value) != value:
            formulas.source.error("bad-init", node, f"{term} is given two values")


def _minimizes_cost(source: Source, metrics: Sequence[Group]) -> bool:
    for metric in metrics:
        if metric[1:] in (["minimize", [TOTAL_COST]], ["minimize", TOTAL_COST]):
            return True
        if metric[1:] not in (["minimize", ["total-time"]], ["minimize", "total-time"]):
            source.unsupported(metric, "metrics other than (minimize (total-cost))")
    return False
