"""What a world knows about kinds of thing, as opposed to the things in one room."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, Any

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    field_validator,
    model_serializer,
)

from worldgen.world.outline import Node
from worldgen.world.sections import sections
from worldgen.world.titles import is_aside

_FOUND_IN = "found-in"
_WORD = r"\w[\w-]*"
_HEAD = re.compile(rf"(?P<not>not )?(?P<fact>{_WORD}(?: {_WORD}){{0,2}})")
_EXCEPT = re.compile(r"[\s,;(]*\b(?:(?:but |and )?(?:not|never)|except(?: for)?|excluding)\s")
_NO_KINDS = {"all", "any", "anything", "etc", "everything", "more", "none", "nothing", "others", "unknown"}
_EXAMPLE = "write each entry as `heatable`: apple, egg"


class PythonRule(BaseModel):
    """A reason for an action to be refused that PDDL over the vocabulary cannot state."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    action: str
    words: str
    code: str  # defines refuses(facts, action, history), and runs only in the sandbox


class Knowledge(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    credit: str = ""  # where the figures come from
    # "heatable apple", "can-hold fridge egg". A fact that is not listed is unknown.
    facts: dict[str, bool] = {}
    # For a kind of thing, the relative chance that one receptacle of each kind holds one.
    priors: dict[str, dict[str, NonNegativeInt | NonNegativeFloat]] = {}
    # "heat (at ?r)": how many refusals that condition alone explained.
    support: dict[str, NonNegativeInt] = {}
    rules: list[PythonRule] = []
    # For an action, the chance of each effect that is not certain: "(increase (have sapling) 1)": 0.1.
    chances: dict[str, dict[str, Annotated[float, Field(ge=0, le=1)]]] = {}

    @field_validator("facts")
    @classmethod
    def _as_looked_up(cls, facts: dict[str, bool]) -> dict[str, bool]:
        """A fact typed as `(Heatable  Egg)` would otherwise be unknown, in silence."""
        spelled: dict[str, bool] = {}
        for typed, value in facts.items():
            fact = " ".join(typed.lower().strip().removeprefix("(").removesuffix(")").split())
            if spelled.setdefault(fact, value) != value:
                raise ValueError(f"{fact!r} is given as both true and false")
        return spelled

    @model_serializer(mode="wrap")
    def _without_empty_chances(self, serialize: Callable[["Knowledge"], dict[str, Any]]) -> dict[str, Any]:
        """A run is resumed by a hash of this text, so a world without chances must read as it always has."""
        return {name: value for name, value in serialize(self).items() if value or name != "chances"}


class _Unclear(ValueError):
    """An entry can be read in more than one way, or in none."""


def knowledge_in_spec(spec: str) -> Knowledge:
    """Reads the list under a spec's "Knowledge" heading. Each listed kind is the last argument.

    - `heatable`: apple and egg, but not lettuce
    - `not can-hold toaster`: egg
    - `found-in fridge`: apple, egg
    """
    return read_knowledge(spec)[0]


def read_knowledge(spec: str) -> tuple[Knowledge, list[str]]:
    """Also returns a warning for each entry that is left out. An entry is taken whole or not at all."""
    knowledge, warnings = Knowledge(), []
    for kind, title, nodes, is_announced in sections(spec):
        if kind != "knowledge" or not is_announced:
            continue
        if not (entries := [*_entries(nodes)]):
            warnings.append(f'line {title.line}: "{title.text[:60]}" gives no facts; {_EXAMPLE}')
        for line, text in entries:
            try:
                _add(knowledge, text.lower())
            except _Unclear as cause:
                warnings.append(f'line {line}: the knowledge "{text[:60]}" is left out: {cause}')
    return knowledge, warnings


def _entries(nodes: Sequence[Node]) -> Iterator[tuple[int, str]]:
    """Yields the number and the text of each entry, as in "heatable: apple, egg"."""
    for node in nodes:
        head, below = node.text.rstrip(":"), node.children
        is_a_title = below and ":" not in head
        if node.role == "code":
            lines = enumerate(node.text.replace("`", "").split("\n"), node.line + 1)
            yield from ((number, line.strip("-* ")) for number, line in lines if line.strip())
        elif is_a_title and is_aside(head):
            continue
        elif is_a_title and _has_kinds_below(node):
            yield node.line, f"{head}: {', '.join(child.text for child in below)}"
        else:
            if not is_a_title and _is_an_entry(node):
                yield node.line, node.text
            yield from _entries(below)


def _has_kinds_below(title: Node) -> bool:
    """Whether it names a fact, and not a group of entries."""
    is_prose = title.role == "text" and not title.lead
    return not is_prose and not any(":" in child.text for child in title.children)


def _is_an_entry(node: Node) -> bool:
    """Outside a list or a table, only markup or lower case tells an entry from a sentence."""
    if node.role in ("item", "row"):
        return True
    return bool(re.match(rf"{_HEAD.pattern}:", node.text) and (node.lead or node.text[0].islower()))


def _add(knowledge: Knowledge, entry: str) -> None:
    head, *rest = re.split(r"\s*:\s*|\s+-+\s+", entry, maxsplit=1)
    if not (rest and (match := _HEAD.fullmatch(head))) or head in ("note", "source", "example"):
        raise _Unclear(_EXAMPLE)
    fact, is_true = match["fact"].replace("found in ", f"{_FOUND_IN} "), not match["not"]
    listed, *exceptions = _EXCEPT.split(rest[0].rstrip(". "))
    kinds, excepted = _kinds(listed), [kind for part in exceptions for kind in _kinds(part.rstrip(")"))]
    name, *places = fact.split()
    if name == _FOUND_IN and is_true:
        if len(places) != 1:
            raise _Unclear(f"{_FOUND_IN} takes one place, as in `{_FOUND_IN} fridge`")
        for kind in kinds:
            knowledge.priors.setdefault(kind, {})[places[0]] = 1
        return
    facts: dict[str, bool] = {}
    for kind, value in [*((kind, is_true) for kind in kinds), *((kind, not is_true) for kind in excepted)]:
        key = f"{fact} {kind}"
        if facts.setdefault(key, knowledge.facts.get(key, value)) != value:
            raise _Unclear(f"{key} is said to be both true and false")
    knowledge.facts |= facts


def _kinds(text: str) -> list[str]:
    kinds = [kind.strip("\"' ") for kind in re.split(r"[,;&\u3001]|(?<![\w-])(?:and|or|nor)(?![\w-])", text)]
    for kind in filter(None, kinds):
        if re.fullmatch(rf"{_WORD}(?: {_WORD})+", kind):
            raise _Unclear(
                f'"{kind[:40]}" is several words; put commas between kinds, and hyphens within one'
            )
        if kind in _NO_KINDS or not re.fullmatch(_WORD, kind):
            raise _Unclear(f'"{kind[:40]}" is not the name of a kind')
    if not any(kinds):
        raise _Unclear("it lists no kind")
    return [*filter(None, kinds)]
