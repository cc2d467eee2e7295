"""Saves "this step should not be allowed here" as a unit test."""

import json
import re
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from worldgen.checks.pddl.expectations import read_ignores
from worldgen.checks.pddl.fragments import MalformedTest, read_atom, read_start, whole_state
from worldgen.checks.pddl.suite import FORMAT, SUITE_FILE, Unit, load_suite
from worldgen.errors import InputError
from worldgen.files import claimed, read_text, write_whole
from worldgen_planner.arithmetic import read_entry
from worldgen_planner.model import EQUALS, TOTAL_COST, TOTAL_TIME, Domain, Problem, State, Step

_PUNCTUATION = re.compile(r"[\s{:,]*")


def save_refusal(folder: Path, domain: Domain, here: Problem, step: Step, because: str) -> str:
    """Returns the test's name. It has the whole state, since any fact may be the reason."""
    with claimed(folder / SUITE_FILE, wait=True):
        return _save_refusal(folder, domain, here, step, because)


def _save_refusal(folder: Path, domain: Domain, here: Problem, step: Step, because: str) -> str:
    suite, state = load_suite(folder), _without_totals(domain, whole_state(here))
    for other in suite.units:
        if read_atom(other.action) == step and state in _states_of(other, domain):
            if other.allowed:
                raise InputError(
                    f'nothing is saved: the test "{other.name}" wants {step} allowed in this very state, '
                    "so no domain could pass both; change that test first"
                )
            return other.name

    title = f"{step} should not be allowed" + f": {because.strip()}" * bool(because.strip())
    names = (title + f" ({number})" * (number > 1) for number in count(1))
    unit = Unit(
        name=next(name for name in names if all(test.name != name for test in suite.tests)),
        objects=_declarations(here, typed=bool(domain.types)),
        state=" ".join(map(str, sorted(state))),
        action=str(step),
        allowed=False,
    )
    try:
        read_start(domain, unit.objects, unit.state)
    except MalformedTest as error:
        raise InputError(f"nothing is saved, because the problem has a fault: {error}") from None
    path = folder / SUITE_FILE
    text = read_text(path) if path.exists() else f'{{\n "format": {FORMAT}\n}}\n'
    write_whole(path.resolve(), _with_unit(text, unit), line_ends_of=path if path.exists() else None)
    return unit.name


def _declarations(problem: Problem, typed: bool) -> str:
    members: dict[str, list[str]] = {}
    for name, kinds in problem.objects.items():
        for kind in kinds:
            members.setdefault(kind, []).append(name)
    return " ".join(" ".join(names) + f" - {kind}" * typed for kind, names in members.items())


def _without_totals(domain: Domain, state: State) -> State:
    """A metric makes the planner count these. They are no part of the world's state."""
    totals = {total for total in (TOTAL_COST, TOTAL_TIME) if total.name not in domain.functions}
    return frozenset(atom for atom in state if atom.name != EQUALS or read_entry(atom)[0] not in totals)


def _states_of(unit: Unit, domain: Domain) -> Iterator[State]:
    """Those in which the test expects what its `allowed` says."""
    with suppress(MalformedTest):
        start = read_start(domain, unit.objects, unit.state)
        yield (own := whole_state(start))
        yield from (own ^ {atom} for atom in read_ignores(domain, unit.ignores, start))


def _with_unit(text: str, unit: Unit) -> str:
    """Adds to the file's text, so that the owner's layout stays. `load_suite` has found it well-formed."""
    written = json.dumps(unit.model_dump(exclude_defaults=True), indent=1, ensure_ascii=False)
    written = "\n" + textwrap.indent(written, "  ")
    decoder, at = json.JSONDecoder(), 0
    while text[at := _next_token(text, at)] != "}":
        key, at = decoder.raw_decode(text, at)
        _, at = decoder.raw_decode(text, _next_token(text, at))
        if key == "units":
            return _appended(text, at - 1, written)
    return _appended(text, at, f'\n "units": [{written}\n ]')


def _next_token(text: str, at: int) -> int:
    skipped = _PUNCTUATION.match(text, at)
    return skipped.end() if skipped else at


def _appended(text: str, closing: int, item: str) -> str:
    """Puts the item last in the list or object that ends at `closing`."""
    before = text[:closing].rstrip()
    return before + "," * (before[-1] not in "[{") + item + text[len(before) :]
