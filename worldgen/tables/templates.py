"""Reads a template: PDDL in which `{column}` stands for a cell.

A template is parsed once, with a placeholder for each word that has a hole. Cells go into the parsed
formula and never into its text, so nothing in a cell can be taken for PDDL.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from worldgen.checks.pddl.fragments import MalformedTest, read_condition
from worldgen.tables.cells import folded
from worldgen_planner.diagnostics import did_you_mean
from worldgen_planner.model import (
    ROOT_TYPE,
    TRUE,
    Atom,
    Comparison,
    Domain,
    Formula,
    Junction,
    Not,
    Problem,
    terms,
)

_HOLE = re.compile(r"\{([^{}]*)\}")
_WORD = re.compile(r"(?:\{[^{}]*\}|[^\s(){}])+")


class BadTemplate(ValueError):
    """Its text says what is wrong."""


class Hole(NamedTuple):
    column: str
    conversions: tuple[str, ...]  # what follows each `|`


class Word(NamedTuple):
    """Text and holes that make one name or number, as in `bay-{number}`."""

    parts: tuple[str | Hole, ...]

    @property
    def holes(self) -> list[Hole]:
        return [part for part in self.parts if isinstance(part, Hole)]


class Declaration(NamedTuple):
    word: Word
    type: str


class Template(NamedTuple):
    formula: Formula
    names: dict[str, tuple[Word, tuple[str, ...]]]  # for a placeholder, the types that its object may have
    numbers: dict[str, Word]

    @property
    def words(self) -> list[Word]:
        return [*(word for word, _ in self.names.values()), *self.numbers.values()]


def read_declarations(text: str, domain: Domain) -> list[Declaration]:
    """Reads `{from} {to} - station`. Only a domain without types lets the type be left out."""
    if re.search("[(){}]", _HOLE.sub("", text)):
        raise BadTemplate("expected objects and their type, as in {id} - robot")
    declared: list[Declaration] = []
    waiting: list[Word] = []
    words = iter(_WORD.findall(text))
    for word in words:
        if word != "-":
            waiting.append(_word(word))
        elif (kind := next(words, "").lower()) in (ROOT_TYPE, *domain.types):
            declared += [Declaration(one, kind) for one in waiting]
            waiting = []
        else:
            raise BadTemplate(
                f"the domain has no type {kind}; {did_you_mean(kind, domain.types)}".rstrip("; ")
            )
    if waiting and domain.types:
        raise BadTemplate(f"an object needs a type, as in {{id}} - {next(iter(domain.types))}")
    return declared + [Declaration(one, ROOT_TYPE) for one in waiting]


def read_template(text: str, domain: Domain) -> Template:
    written: dict[str, str] = {}  # by placeholder

    def placeholder(match: re.Match[str]) -> str:
        if "{" not in match[0]:
            return match[0]
        written[name := f"hole_{len(written)}_"] = match[0]
        return name

    # A placeholder is an object of every type and a function too: where it stands shows which is meant.
    source = _WORD.sub(placeholder, text)
    objects = dict.fromkeys(re.findall(r"(?<=\s)[^\W\d][^\s()]*", source.lower()), (ROOT_TYPE, *domain.types))
    widened = domain._replace(functions={**domain.functions, **dict.fromkeys(written, ())})
    try:
        formula = read_condition(widened, source, Problem("", "", objects, frozenset(), TRUE))
    except MalformedTest as error:
        if re.search(r"\(\s*hole_", source):
            raise BadTemplate("a hole cannot name a predicate or function; use a filter for each") from None
        raise BadTemplate(re.sub(r"hole_\d+_", lambda name: written.get(name[0], ""), str(error))) from None

    names, numbers = {}, {}
    for atom, is_function in _atoms(formula):
        if is_function and atom.name in written:
            numbers[atom.name] = _word(written[atom.name])
        parameters = (domain.functions if is_function else domain.predicates).get(atom.name)
        for index, arg in enumerate(atom.args):
            if not arg.startswith("?"):
                types = parameters[index].types if parameters else (ROOT_TYPE,)
                names[arg] = (_word(written.get(arg, arg)), types)
    return Template(formula, names, numbers)


def _word(text: str) -> Word:
    parts: list[str | Hole] = []
    for index, part in enumerate(_HOLE.split(text)):
        if index % 2:
            column, *conversions = map(folded, part.split("|"))
            parts.append(Hole(column, tuple(conversions)))
        elif part:
            parts.append(part)
    return Word(tuple(parts))


def _atoms(formula: Formula) -> Iterator[tuple[Atom, bool]]:
    """Each fact and function in the formula, and whether it is a function."""
    if isinstance(formula, Atom):
        yield formula, False
    elif isinstance(formula, Comparison):
        yield from ((term, True) for term in (*terms(formula.left), *terms(formula.right)))
    elif isinstance(formula, Junction):
        for part in formula.parts:
            yield from _atoms(part)
    else:
        yield from _atoms(formula.part if isinstance(formula, Not) else formula.body)
