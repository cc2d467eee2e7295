"""Checks a mapping against the domain before any row is read, and parses its templates."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from worldgen.findings import Finding
from worldgen.tables.cells import folded
from worldgen.tables.faults import refusal
from worldgen.tables.mapping import Mapping, Rule
from worldgen.tables.templates import (
    BadTemplate,
    Declaration,
    Hole,
    Template,
    read_declarations,
    read_template,
)
from worldgen_planner.model import EQUALS, Atom, Comparison, Domain, Not, conjuncts, terms
from worldgen_planner.numeric import terms_read

POSITION, NEXT, COLUMN, CELL = "#", "next.", "column", "cell"  # holes that are not columns
MINUTES, UNIT = "minutes", "unit "  # conversions that are not lookups
_INCREASE = re.compile(r"\s*\(\s*increase\b", re.I)
_Parsed = TypeVar("_Parsed")


class ParsedRule(NamedTuple):
    source: Rule
    objects: list[Declaration]
    repeated_objects: list[Declaration]
    when: list[Template]
    init: list[Template]
    increases: list[Template]  # each is held as (= FUNCTION AMOUNT)
    goal: list[Template]

    @property
    def holes(self) -> list[Hole]:
        words = [declaration.word for declaration in (*self.objects, *self.repeated_objects)]
        words += [word for one in (*self.when, *self.init, *self.increases, *self.goal) for word in one.words]
        return [hole for word in words for hole in word.holes]

    @property
    def columns(self) -> set[str]:
        """Those that its table must have."""
        rule = self.source
        named = {hole.column.removeprefix(NEXT) for hole in self.holes}
        named.update(map(folded, (*rule.where, *rule.split, *(rule.unpivot or ()))))
        return named - ({POSITION} if rule.unpivot is None else {POSITION, COLUMN, CELL})


class ParsedMapping(NamedTuple):
    source: Mapping
    file: str
    rules: list[ParsedRule]
    metric: tuple[bool, Template] | None  # whether to maximize, and (>= EXPRESSION 0)

    @property
    def columns(self) -> dict[str, set[str]]:
        """The tables that it reads, each with the columns that it must have."""
        needed: dict[str, set[str]] = {}
        for rule in self.rules:
            if rule.source.table:
                needed.setdefault(rule.source.table, set()).update(rule.columns)
        for lookup in self.source.table_lookups.values():
            needed.setdefault(lookup.table, set()).update(map(folded, (lookup.key, lookup.value)))
        return needed


def parse_mapping(mapping: Mapping, domain: Domain, file: str) -> ParsedMapping:
    """Raises InputError with every fault that needs no rows to be seen."""
    faults: list[str] = []

    def each(texts: Iterable[str], read: Callable[[str, Domain], _Parsed]) -> list[_Parsed]:
        parsed = []
        for text in texts:
            try:
                parsed.append(read(text, domain))
            except BadTemplate as error:
                faults.append(f"{text}: {error}")
        return parsed

    lookups = {MINUTES, *map(folded, (*mapping.lookups, *mapping.table_lookups))}
    rules = []
    for number, rule in enumerate(mapping.rules, 1):
        parsed = ParsedRule(
            rule,
            objects=[one for listed in each(rule.objects, read_declarations) for one in listed],
            repeated_objects=[
                one for listed in each(rule.repeated_objects, read_declarations) for one in listed
            ],
            when=each(rule.when, _read_comparisons),
            init=each((text for text in rule.init if not _INCREASE.match(text)), _read_facts),
            increases=each(filter(_INCREASE.match, rule.init), _read_increase),
            goal=each(rule.goal, read_template),
        )
        rules.append(parsed)
        if not rule.table and (parsed.holes or parsed.columns):
            faults.append(f"rule {number} uses columns, and names no table")
        if rule.unpivot is not None and (lost := parsed.columns.difference(map(folded, rule.unpivot))):
            faults.append(f"rule {number} uses the column {min(lost)}, which its unpivot does not keep")
        for name in sorted({name for hole in parsed.holes for name in hole.conversions} - lookups):
            if not name.startswith(UNIT):
                faults.append(f"rule {number} uses the lookup {name}, which is not defined")
    if not any(rule.goal for rule in mapping.rules):
        faults.append("no rule has a goal")
    metrics = each([mapping.metric] if mapping.metric else [], _read_metric)
    if faults:
        raise refusal(Finding("error", "bad-mapping", fault, file) for fault in faults)
    return ParsedMapping(mapping, file, rules, metrics[0] if metrics else None)


def _read_facts(text: str, domain: Domain) -> Template:
    template = read_template(text, domain)
    derived = {axiom.name for axiom in domain.axioms}
    for part in conjuncts(template.formula):
        if isinstance(part, Comparison):
            is_term = isinstance(part.left, Atom) and part.left.name not in template.numbers
            is_amount = all(term.name in template.numbers for term in terms(part.right))
            if not (part.op == EQUALS and is_term and is_amount):
                raise BadTemplate(
                    "a value is (= (function ...) AMOUNT), with cells and numbers in its amount"
                )
        elif not isinstance(part, Atom) or part.name in (EQUALS, *derived):
            raise BadTemplate("init lists only basic facts that are true, and values")
    return template


def _read_increase(text: str, domain: Domain) -> Template:
    template = _read_facts(_INCREASE.sub("(=", text, count=1), domain)
    if not isinstance(template.formula, Comparison):
        raise BadTemplate("give each increase an entry of its own")
    return template


def _read_comparisons(text: str, domain: Domain) -> Template:
    template = read_template(text, domain)
    parts = [part.part if isinstance(part, Not) else part for part in conjuncts(template.formula)]
    is_plain = all(term.name in template.numbers for term in terms_read(template.formula))
    if not (is_plain and all(isinstance(part, Comparison) for part in parts)):
        raise BadTemplate("when compares numbers in cells, as in (> {kg} 20); for text, use where")
    return template


def _read_metric(text: str, domain: Domain) -> tuple[bool, Template]:
    if not (match := re.fullmatch(r"\s*(minimize|maximize)\b([^{}]+)", text, re.I)):
        raise BadTemplate("expected a metric with no holes, as in minimize (total-cost)")
    template = read_template(f"(>= {match[2]} 0)", domain)
    if not isinstance(template.formula, Comparison):
        raise BadTemplate("a metric has one expression")
    return match[1].lower() == "maximize", template
