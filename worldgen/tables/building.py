"""Applies a mapping to every row, and writes the problem."""

from collections.abc import Mapping

from worldgen.findings import Finding
from worldgen.tables.cells import Cell
from worldgen.tables.faults import Faults
from worldgen.tables.headers import Row, read_rows
from worldgen.tables.initial_state import InitialState
from worldgen.tables.matching import match_sheets
from worldgen.tables.objects import Objects
from worldgen.tables.rows import Rows, any_cell
from worldgen.tables.rules import ParsedMapping, ParsedRule
from worldgen.tables.sheets import Sheet
from worldgen.tables.templates import Template
from worldgen_planner import Interpreter, write_problem
from worldgen_planner.model import (
    TRUE,
    Comparison,
    Domain,
    Formula,
    Junction,
    Metric,
    Not,
    Problem,
    Quantified,
    all_of,
    map_terms,
    substitute,
)

_ROWS_LISTED = 10


def build_problem(
    mapping: ParsedMapping, sheets: list[Sheet], domain: Domain, decimal_mark: str = ""
) -> tuple[str, list[Finding]]:
    """The problem's text, and warnings. Raises InputError with every bad cell."""
    faults = Faults()
    tables = {
        match.table: read_rows(match.sheet, match.header, decimal_mark, faults)
        for match in match_sheets(mapping, sheets, faults)
    }
    builder = _Builder(mapping, tables, domain, faults)
    problem = builder.problem()
    faults.raise_errors()
    return builder.objects.legend() + write_problem(domain, problem), faults.warnings()


class _Builder:
    def __init__(
        self, mapping: ParsedMapping, tables: dict[str, list[Row]], domain: Domain, faults: Faults
    ) -> None:
        self._mapping, self._tables, self._faults = mapping, tables, faults
        self._empty = Problem(f"{domain.name}-from-tables", domain.name, {}, frozenset(), TRUE)
        self._interpreter = Interpreter(domain, self._empty)
        self._rows = Rows(mapping, tables, faults)
        self._start = InitialState(domain)
        self.objects = Objects(domain, faults)

    def problem(self) -> Problem:
        chosen = [
            (rule, row)
            for rule in self._mapping.rules
            for row in self._rows.of(rule)
            if self._applies(rule, row)
        ]
        self._count_unused([(rule, row) for rule, row in chosen if row])
        for rule, row in chosen:
            for declarations, may_repeat in ((rule.objects, False), (rule.repeated_objects, True)):
                for word, kind in declarations:
                    with self._faults.noted():
                        self.objects.declare(self._rows.cell(word, row), kind, may_repeat)
        self.objects.assign_names()

        goals: dict[Formula, None] = {}
        for rule, row in chosen:
            for templates, add in ((rule.init, self._start.add), (rule.increases, self._start.increase)):
                for template in templates:
                    if formula := self._filled(template, row):
                        with self._faults.noted():
                            add(formula, self._source(template, row))
            goals.update({goal: None for template in rule.goal if (goal := self._filled(template, row))})
        return self._empty._replace(
            objects=self.objects.declared(),
            init=self._start.state(),
            goal=all_of(*goals),
            metric=self._metric(),
        )

    def _applies(self, rule: ParsedRule, row: Row) -> bool:
        conditions = (self._filled(template, row) for template in rule.when)
        return all(condition and self._interpreter.holds(condition, frozenset()) for condition in conditions)

    def _filled(self, template: Template, row: Row) -> Formula | None:
        """None if a cell is bad. Every one of them is noted."""
        names, numbers = {}, {}
        for placeholder, (word, types) in template.names.items():
            with self._faults.noted():
                names[placeholder] = self.objects.find(self._rows.cell(word, row), types)
        for placeholder, word in template.numbers.items():
            with self._faults.noted():
                numbers[placeholder] = float(self._rows.cell(word, row).number())
        if len(names) + len(numbers) < len(template.words):
            return None
        return substitute(_with_numbers(template.formula, numbers), names)

    def _source(self, template: Template, row: Row) -> Cell:
        """The cell to blame for a fact: that of its number, if it has one."""
        holes = [hole for word in template.words for hole in word.holes]
        return row[holes[-1].column] if holes else Cell("", self._mapping.file)

    def _metric(self) -> Metric | None:
        if not self._mapping.metric:
            return None
        maximize, template = self._mapping.metric
        filled = self._filled(template, {})
        return (
            Metric("maximize" if maximize else "minimize", filled.left)
            if isinstance(filled, Comparison)
            else None
        )

    def _count_unused(self, chosen: list[tuple[ParsedRule, Row]]) -> None:
        used = {(rule.source.table, cell.row) for rule, row in chosen for cell in row.values()}
        looked_up = {lookup.table for lookup in self._mapping.source.table_lookups.values()}
        for table in self._tables.keys() - looked_up:
            if cells := [
                cell for cell in map(any_cell, self._tables[table]) if (table, cell.row) not in used
            ]:
                listed = ", ".join(str(cell.row) for cell in cells[:_ROWS_LISTED]) + ", ..." * (
                    len(cells) > _ROWS_LISTED
                )
                message = f"the mapping's filters leave out {len(cells):,} of its rows: {listed}"
                self._faults.add(Finding("warning", "rows-left-out", message, cells[0].file))


def _with_numbers(formula: Formula, numbers: Mapping[str, float]) -> Formula:
    if isinstance(formula, Comparison):
        left, right = (map_terms(side, lambda term: numbers.get(term.name, term)) for side in formula[1:])
        return Comparison(formula.op, left, right)
    if isinstance(formula, Junction):
        return Junction(formula.op, tuple(_with_numbers(part, numbers) for part in formula.parts))
    if isinstance(formula, Not):
        return Not(_with_numbers(formula.part, numbers))
    if isinstance(formula, Quantified):
        return formula._replace(body=_with_numbers(formula.body, numbers))
    return formula
