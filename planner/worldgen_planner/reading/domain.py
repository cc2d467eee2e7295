"""Reads a domain."""

import os
from collections.abc import Sequence

from worldgen_planner.diagnostics import Level, did_you_mean
from worldgen_planner.encoding import read_pddl
from worldgen_planner.model import ROOT_TYPE, TOTAL_COST, TRUE, Action, Axiom, Domain, Variable
from worldgen_planner.reading.costs import with_action_costs
from worldgen_planner.reading.effects import EffectReader
from worldgen_planner.reading.formulas import FormulaReader
from worldgen_planner.reading.names import Types, is_name, read_objects, read_variables, typed_list
from worldgen_planner.reading.requirements import check_requirements
from worldgen_planner.reading.sections import Sections
from worldgen_planner.reading.source import Group, Node, Reading, Source, Word
from worldgen_planner.reading.syntax import read_definition
from worldgen_planner.strata import NegationCycle, stratify

_KEYWORDS = (":requirements", ":types", ":constants", ":predicates", ":functions", ":derived", ":action")
_FIELDS = (":parameters", ":precondition", ":effect")
_RESERVED = {"and", "or", "not", "imply", "forall", "exists", "when"}
_NUMBER_TYPES = {"int", "integer", "float", "real", "numeric"}


def read_domain(path: str | os.PathLike[str]) -> Reading[Domain]:
    return parse_domain(read_pddl(path), os.fspath(path))


def parse_domain(text: str, file: str = "domain.pddl") -> Reading[Domain]:
    """Raises PddlError, with all that was found, if the text does not have one meaning."""
    source = Source(text, file)
    name, groups = read_definition(source, "domain")
    sections = Sections(source, groups, _KEYWORDS)
    types = _types(source, sections.contents(":types"))
    constants = read_objects(source, sections.contents(":constants"), types, {})
    predicates = _signatures(source, sections.contents(":predicates"), types, "predicate")
    functions = _functions(source, sections.contents(":functions"), types)
    domain = Domain(name, types, constants, predicates, functions, {})

    formulas = FormulaReader(source, domain, constants, in_domain=True)
    axioms = _axioms(formulas, sections[":derived"])
    actions = _actions(formulas, sections[":action"], {axiom.name for axiom in axioms})
    for keyword, requirement in ((":types", ":typing"), (":derived", ":derived-predicates")):
        if sections.contents(keyword):
            formulas.needs[requirement] = sections[keyword][0]
    check_requirements(source, sections.contents(":requirements"), formulas.needs)
    domain = domain._replace(actions=actions, axioms=axioms, borrowed=frozenset(formulas.borrowed))
    return source.finish(with_action_costs(domain))


def _types(source: Source, nodes: Sequence[Node]) -> Types:
    types: dict[str, tuple[str, ...]] = {}
    for word, parents in typed_list(source, nodes, None):
        if word == ROOT_TYPE:
            level: Level = "warning" if parents == (ROOT_TYPE,) else "fault"
            source.report(level, "root-type", word, "object is built in, as the parent of every type")
        elif not is_name(word):
            source.error("bad-name", word, f"{word} cannot be the name of a type")
        else:
            source.declarations.setdefault(("type", str(word)), word.offset)
            named = dict.fromkeys((*types.get(word, ()), *parents))
            types[str(word)] = tuple(parent for parent in named if parent not in (ROOT_TYPE, word))
        for parent in parents:
            if parent != ROOT_TYPE:
                types.setdefault(parent, ())
    hierarchy = Domain("", types, {}, {}, {}, {})
    for name, parents in types.items():
        if name in hierarchy.supertypes(*parents):
            source.error("type-cycle", source.declarations["type", name], f"type {name} is its own ancestor")
    return {name: parents or (ROOT_TYPE,) for name, parents in types.items()}


def _signatures(
    source: Source, nodes: Sequence[Node], types: Types, kind: str
) -> dict[str, tuple[Variable, ...]]:
    signatures: dict[str, tuple[Variable, ...]] = {}
    for node in nodes:
        if isinstance(node, Word) or not is_name(node.head) or node.head in _RESERVED:
            source.error("bad-declaration", node, f"expected a {kind}, as in (name ?x - type)")
            continue
        name, parameters = str(node.head), read_variables(source, node[1:], types, distinct=False)
        if name in signatures:
            same = [item.types for item in parameters] == [item.types for item in signatures[name]]
            _report_duplicate(source, kind, node[0], harmless=same)
        else:
            signatures[name] = parameters
            source.declarations[kind, name] = node[0].offset
    return signatures


def _report_duplicate(source: Source, kind: str, name: Node, harmless: bool = False) -> None:
    line, _ = source.position(source.declarations[kind, str(name)])
    message = f"{kind} {name} is already defined at line {line}"
    source.report("warning" if harmless else "error", f"duplicate-{kind}", name, message)


def _functions(source: Source, nodes: Sequence[Node], types: Types) -> dict[str, tuple[Variable, ...]]:
    for node in nodes:
        if isinstance(node, Word) and node.lstrip("-") not in ("", "number"):
            if node.lstrip("-") in _NUMBER_TYPES - types.keys():
                source.report("fault", "number-type", node, f"read {node} as number", "write - number")
            else:
                source.unsupported(node, "object fluents, or functions whose values are not numbers,")
    functions = _signatures(source, [node for node in nodes if isinstance(node, Group)], types, "function")
    return {**functions, TOTAL_COST.name: ()}


def _axioms(formulas: FormulaReader, groups: Sequence[Group]) -> tuple[Axiom, ...]:
    source, axioms, places = formulas.source, [], {}
    for group in groups:
        if len(group) != 3 or not isinstance(head := group[1], Group) or not head.head:
            source.error("bad-declaration", group, "expected (:derived (name ?x - type) CONDITION)")
            continue
        if head.head == "not":
            hint = "derive the opposite under a name of its own, and negate that where it is used"
            source.error("bad-declaration", head, "the head of a rule cannot be negated", hint)
            continue
        formulas.owner = name = str(head.head)
        parameters = read_variables(source, head[1:], formulas.domain.types, distinct=True)
        if (
            len(parameters) != len(formulas.domain.predicates.get(name, ()))
            or name not in formulas.domain.predicates
        ):
            message = f"no predicate {name} with {len(parameters)} arguments is declared"
            source.error(
                "undeclared-predicate", head, message, did_you_mean(name, formulas.domain.predicates)
            )
        scope = {parameter.name: parameter for parameter in parameters}
        axioms.append(Axiom(name, parameters, formulas.condition(group[2], scope)))
        places[name] = group
    try:
        stratify(axioms)
    except NegationCycle as cycle:
        source.error("negation-cycle", places[cycle.name], str(cycle))
    return tuple(axioms)


def _actions(formulas: FormulaReader, groups: Sequence[Group], derived: set[str]) -> dict[str, Action]:
    source = formulas.source
    actions: dict[str, Action] = {}
    for group in groups:
        if len(group) < 2 or not isinstance(word := group[1], Word) or not is_name(word):
            source.error("bad-declaration", group, "expected a name after :action")
            continue
        formulas.owner = name = str(word)
        if name in actions:
            _report_duplicate(source, "action", word)
        source.declarations.setdefault(("action", name), word.offset)
        fields = _fields(source, group)
        parameters = read_variables(
            source, fields.get(":parameters", ()), formulas.domain.types, distinct=True
        )
        scope = {parameter.name: parameter for parameter in parameters}
        precondition = (
            formulas.condition(fields[":precondition"], scope) if ":precondition" in fields else TRUE
        )
        effect = EffectReader(formulas, derived)
        if ":effect" in fields:
            effect.read(fields[":effect"], scope)
        effects, updates = tuple(effect.effects), tuple(effect.updates)
        actions[name] = Action(name, parameters, precondition, effects, updates=updates)
    return actions


def _fields(source: Source, action: Group) -> dict[str, Group]:
    fields: dict[str, Group] = {}
    keyword: Word | None = None
    for node in (*action[2:], None):
        if keyword is not None and not isinstance(node, Group):
            source.error("bad-action", keyword, f"expected parentheses after {keyword}")
        if isinstance(node, Group):
            if keyword is None:
                source.error(
                    "bad-action", node, "expected a keyword before this", "join several with (and ...)"
                )
            elif keyword not in _FIELDS:
                message = f"{keyword} is not a part of an action; expected {' '.join(_FIELDS)}"
                source.error("bad-action", keyword, message, did_you_mean(keyword, _FIELDS))
            elif fields.setdefault(keyword, node) is not node:
                source.error("bad-action", keyword, f"{keyword} is given twice", "join them with (and ...)")
        keyword = node if isinstance(node, Word) else None
    return fields
