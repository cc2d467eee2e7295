"""Reads a problem of a domain."""

import os
from collections.abc import Mapping, Sequence

from worldgen_planner.arithmetic import entry, millionths
from worldgen_planner.diagnostics import did_you_mean
from worldgen_planner.encoding import read_pddl
from worldgen_planner.model import (
    EQUALS,
    TOTAL_COST,
    TOTAL_TIME,
    Atom,
    Domain,
    Formula,
    Metric,
    Number,
    Problem,
    all_of,
)
from worldgen_planner.numeric import totals_read
from worldgen_planner.reading.expressions import check_cost, read_number
from worldgen_planner.reading.formulas import FormulaReader
from worldgen_planner.reading.names import Types, is_name, read_objects
from worldgen_planner.reading.sections import Sections
from worldgen_planner.reading.source import Group, Node, Reading, Source, Word
from worldgen_planner.reading.syntax import read_definition, read_groups

_KEYWORDS = (":domain", ":requirements", ":objects", ":init", ":goal", ":metric", ":length")


def read_problem(path: str | os.PathLike[str], domain: Domain) -> Reading[Problem]:
    return parse_problem(read_pddl(path), domain, os.fspath(path))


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
    if goals and not sections[":metric"] and _has_costs(domain):
        message = "the domain has costs, but this problem has no metric, so each step counts as 1"
        source.report("warning", "no-metric", groups[-1], message, "add (:metric minimize (total-cost))")
    problem = Problem(name, domain.name, objects, frozenset(init), goal)
    return source.finish(_with_values(domain, _with_metric(formulas, problem, sections[":metric"]), values))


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
    prices = (term for action in formulas.domain.actions.values() for term in action.cost)
    costs = {term.name for term in prices if isinstance(term, Atom)}
    if len(nodes) == 1 and isinstance(nodes[0], Group) and nodes[0].head == "and":
        source.report("warning", "and-in-init", nodes[0], ":init is a list of facts, with no (and ...)")
        nodes = nodes[0][1:]
    for node in nodes:
        if isinstance(node, Word):
            source.error("bad-init", node, f"expected a fact in parentheses, found {node}")
        elif (head := node.head) == EQUALS:
            _read_value(formulas, node, values, costs)
        elif head == "at" and len(node) == 3 and isinstance(node[2], Group):
            source.unsupported(node, "timed initial literals")
        elif head == "not" and len(node) == 2 and isinstance(node[1], Group):
            if atom := formulas.atom(node[1], {}):
                denied[atom] = node
        elif (
            head in ("and", "or", "not", "imply", "forall", "exists", "<", "<=", ">=", ">") or head in derived
        ):
            source.error(
                "bad-init", node, f"{head} is not allowed in :init", "list the basic facts that hold"
            )
        elif head in formulas.domain.functions and head not in formulas.domain.predicates:
            source.error("bad-init", node, f"{head} is a number", f"write (= ({head} ...) NUMBER)")
        elif atom := formulas.atom(node, {}):
            true.add(atom)
    for atom in true & denied.keys():
        source.error("bad-init", denied[atom], f"{atom} is stated to be both true and false")
    return true, values


def _read_value(formulas: FormulaReader, node: Group, values: dict[Atom, Number], costs: set[str]) -> None:
    source = formulas.source
    if len(node) != 3 or not formulas.expressions.is_expression(node[1]):
        source.error("bad-init", node, "expected (= (function ...) NUMBER)")
        return
    if isinstance(node[1], Group) and is_name(name := node[1].head) and not formulas.expressions.knows(name):
        message = f"function {name} is not declared, so its value is ignored"
        source.report("fault", "undeclared-function", node[1], message, formulas.expressions.hint(name))
        return
    term, value = formulas.expressions.function(node[1], {}), read_number(source, node[2])
    if term is None or value is None:
        return
    if term.name in costs:
        check_cost(source, node[2], value)
    if values.setdefault(term, value) != value:
        source.error("bad-init", node, f"{term} is given two values")


def _with_metric(formulas: FormulaReader, problem: Problem, metrics: Sequence[Group]) -> Problem:
    source, domain = formulas.source, formulas.domain
    if not metrics:
        return problem
    written, *others = metrics
    if others:
        source.error("bad-metric", others[0], "a problem can have only one metric", "add them up with +")
    if len(written) != 3 or written[1] not in ("minimize", "maximize"):
        hint = did_you_mean(str(written[1]), ("minimize", "maximize")) if len(written) == 3 else ""
        source.error("bad-metric", written, "expected (:metric minimize EXPRESSION), or maximize", hint)
        return problem
    formulas.owner = "the metric"
    expression = formulas.expressions.read(written[2], {})
    metric = Metric("minimize" if written[1] == "minimize" else "maximize", expression)
    if metric == ("minimize", TOTAL_TIME) and TOTAL_TIME.name not in domain.functions:
        return problem
    if metric == ("minimize", TOTAL_COST) and TOTAL_COST.name not in domain.functions:
        return problem._replace(minimize_cost=True)
    return problem._replace(metric=metric)


def _with_values(domain: Domain, problem: Problem, values: Mapping[Atom, Number]) -> Problem:
    """Puts the numbers that can change into the initial state. A total starts at 0 unless it is given."""
    totals = totals_read(problem) + [TOTAL_COST] * (TOTAL_COST.name in domain.functions)
    values = {**dict.fromkeys(totals, 0), **values}
    changing = domain.changing_functions() | {total.name for total in totals}
    entries = {entry(term, millionths(value)) for term, value in values.items() if term.name in changing}
    static = domain.functions.keys() - changing
    return problem._replace(
        init=problem.init | entries,
        values={term: value for term, value in values.items() if term.name in static},
    )


def _has_costs(domain: Domain) -> bool:
    return TOTAL_COST.name in domain.functions or any(action.cost for action in domain.actions.values())
