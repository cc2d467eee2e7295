"""What an alignment changed in a world, line by line, with the evidence for each line."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from worldgen.align.cases import Case, Cases, Table, indices
from worldgen.align.options import Part
from worldgen.align.quantities import SIGNS, gap, when_worked
from worldgen.align.repair import effect_errors
from worldgen.align.safe import is_blank
from worldgen.align.update_errors import predicted_amounts, update_errors
from worldgen.fitting import fit_lines
from worldgen.runs.events import ParameterFit, StoredFinding
from worldgen_planner import Atom, write_formula
from worldgen_planner.arithmetic import as_text
from worldgen_planner.model import Action, Comparison, Effect, Formula, Not, Number, Update, all_of, conjuncts
from worldgen_planner.writer import write_effect, write_expression

ALIGNMENT_FILE = "alignment.json"

_UNEXPLAINED_SHOWN = 20
_UNCONFIRMED_SHOWN = 4  # for each action


class Change(BaseModel):
    sign: Literal["+", "-"]
    action: str  # empty for knowledge and parameters
    section: Literal["precondition", "effect", "rule", "knowledge", "parameter"]
    text: str
    evidence: str
    sources: list[str] = []  # of the cases that the evidence counts


class Unexplained(BaseModel):
    source: str
    step: str
    reason: str


class Alignment(BaseModel):
    """What `align` changed and why. As text, it is a diff with the evidence for each line."""

    world: Path
    transitions: int
    changes: list[Change]
    unexplained: list[Unexplained]
    unexercised: list[str]  # the actions that were never seen to work
    facts_learned: int = 0  # about kinds, where the world said nothing
    episodes: int = 0
    stopped: str = ""  # why play ended
    steps: int = 0  # the commands that play took
    unconfirmed: dict[str, list[str]] = {}  # by action, the learned conditions that no refusal has confirmed
    failing_tests: list[str] = []  # the world's saved tests that the change has made fail
    skipped: dict[str, str] = {}  # the games that could not be played, with the reasons
    fit: ParameterFit | None = None  # of a simulator's parameters
    findings: list[StoredFinding] = []  # what the check finds in the fitted simulator

    def __str__(self) -> str:
        if self.fit:
            lines = [*fit_lines(self.fit), *map(str, self.findings)]
        else:
            lines = [*self._diff(), *self._unconfirmed(), *self._unexplained()]
        if self.unexercised:
            lines.append(f"never seen to work: {', '.join(self.unexercised)}")
        if self.failing_tests:
            lines.append(f"the change has made {counted(len(self.failing_tests), 'saved test')} fail:")
            lines += [f"  {name}" for name in self.failing_tests]
        if self.facts_learned:
            lines.append(f"{counted(self.facts_learned, 'new fact')} about kinds")
        if self.skipped:
            lines.append(f"skipped {counted(len(self.skipped), 'game')} that could not be played")
        if self.episodes:
            steps = f" and {counted(self.steps, 'step')}" if self.steps else ""
            lines.append(f"stopped after {counted(self.episodes, 'episode')}{steps}: {self.stopped}")
        return "\n".join([*lines, f"the world is in {self.world}"])

    def _diff(self) -> Iterator[str]:
        if not self.changes:
            yield "no rule changed"
        for action, changes in groupby(self.changes, key=lambda change: change.action):
            yield f"action {action}" if action else "knowledge"
            for change in changes:
                label = f"{change.section} " if action else ""
                yield f"{change.sign} {label}{change.text}"
                yield f"      {change.evidence}"

    def _unconfirmed(self) -> Iterator[str]:
        if self.unconfirmed:
            yield "conditions that no refusal has confirmed, and that may be needless:"
        for action, conditions in self.unconfirmed.items():
            hidden = len(conditions) - _UNCONFIRMED_SHOWN
            rest = f" and {hidden} more, which --json lists" if hidden > 0 else ""
            yield f"  {action}: {' '.join(conditions[:_UNCONFIRMED_SHOWN])}{rest}"

    def _unexplained(self) -> Iterator[str]:
        if self.unexplained:
            yield f"unexplained: {len(self.unexplained)} of {self.transitions} transitions"
        for item in self.unexplained[:_UNEXPLAINED_SHOWN]:
            yield f"  {item.source}: {item.step} {item.reason}"
        if (hidden := len(self.unexplained) - _UNEXPLAINED_SHOWN) > 0:
            yield f"  ... and {hidden} more, which --json lists"


def action_changes(table: Table, new: Action) -> Iterator[Change]:
    """Yields how `new` differs from the table's first rule: in its conditions, and then in its effects."""
    old = table.action
    yield from _differences(table, new, conjuncts(old.precondition), conjuncts(new.precondition))
    yield from _differences(table, new, (*old.effects, *old.updates), (*new.effects, *new.updates))


def knowledge_changes(
    tables: Mapping[str, Table], old: Mapping[str, bool], new: Mapping[str, bool]
) -> Iterator[Change]:
    """Yields the facts that the world stated, and that proved wrong."""
    for fact in sorted(fact for fact in old if new[fact] != old[fact]):
        cases = []
        for table in tables.values():
            telling = table.worked if new[fact] else table.refused
            for atom in conjuncts(table.action.precondition):
                cases += [table.cases[index] for index in indices(table.about(atom).get(fact, 0) & telling)]
        evidence = cite("worked" if new[fact] else "was refused", cases) if cases else "seen in the text"
        sources = [case.source for case in cases]
        yield Change(
            sign="+" if new[fact] else "-",
            action="",
            section="knowledge",
            text=fact,
            evidence=evidence,
            sources=sources,
        )


def why_unexplained(table: Table, action: Action, index: int) -> Unexplained:
    """Says in words how the action mispredicts one of the table's cases."""
    case = table.cases[index]
    unmet = [part for part in conjuncts(action.precondition) if table.truth(part).false >> index & 1]
    if not case.ok:
        reason = "was refused, though the world allows it"
    elif unmet:
        reason = f"worked without {' '.join(map(write_formula, unmet))}"
    else:
        atoms = sorted(effect_errors(table, action, 1 << index).get(index, ()))
        terms = sorted(update_errors(table, action.updates, 1 << index).get(index, ()))
        facts = [write_formula(atom if atom in (case.after or ()) else Not(atom)) for atom in atoms]
        reason = "left " + " ".join([*facts, *(_wrong_amount(table, action, index, term) for term in terms)])
    return Unexplained(source=case.source, step=str(case.step), reason=reason)


def sole_cause(table: Table, action: Action, condition: Part) -> Cases:
    """Returns the refusals that the action's precondition would not foresee without this part of it."""
    if not table.refused:
        return 0
    rest = all_of(*(part for part in conjuncts(action.precondition) if part != condition))
    return table.refused & table.truth(action.precondition).false & ~table.truth(rest).false


def cite(what: str, cases: Sequence[Case]) -> str:
    return f"{what} {counted(len(cases), 'time')}, as {cases[0].step} at {cases[0].source}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _differences(
    table: Table, new: Action, before: Sequence[Part | Update], after: Sequence[Part | Update]
) -> Iterator[Change]:
    for part in dict.fromkeys(before):
        if part not in after:
            yield _change(table, new, part, "-")
    for part in dict.fromkeys(after):
        if part not in before:
            yield _change(table, new, part, "+")


def _change(table: Table, new: Action, part: Part | Update, sign: Literal["+", "-"]) -> Change:
    if isinstance(part, Update):
        others = [update for update in new.updates if update != part]
        if sign == "-":  # it goes back in the place of whatever has replaced it
            others = [one for one in others if one in table.action.updates or one.target != part.target] + [
                part
            ]
        errors = update_errors(table, new.updates)
        found = [at for at, wrong in update_errors(table, others).items() if wrong - errors.get(at, set())]
        what, text = "happened" if sign == "+" else "did not happen", write_effect(part)
    elif isinstance(part, Effect):
        without = [effect for effect in new.effects if effect != part]
        undone = new._replace(effects=(*without, part) if sign == "-" else tuple(without))
        found = sorted(effect_errors(table, undone).keys() - effect_errors(table, new).keys())
        what, text = "happened" if sign == "+" else "did not happen", write_effect(part)
    elif sign == "+":
        found = list(indices(sole_cause(table, new, part)))
        what, text = "was refused for lack of only this", write_formula(part)
    else:
        found = list(indices(table.worked & table.truth(part).false))
        what, text = "worked without this", write_formula(part)
        if not found and isinstance(part, Comparison):
            allowed = table.refused & ~table.truth(table.action.precondition).false
            what, found = (
                "was refused in spite of this",
                list(indices(allowed & table.truth(new.precondition).false)),
            )
    cases = [table.cases[index] for index in found]
    if cases:
        evidence = cite(what, cases)
    elif (
        sign == "+"
        and not isinstance(part, Effect | Update)
        and (is_blank(table.action) or isinstance(part, Comparison))
    ):
        evidence = _held_in(table, part)
    else:
        evidence = "one edit turns the line that goes into the line that comes"
    if sign == "+" and isinstance(part, Comparison):
        evidence += _threshold_range(table, part, found)
    return Change(
        sign=sign,
        action=new.name,
        section="effect" if isinstance(part, Effect | Update) else "precondition",
        text=text,
        evidence=evidence,
        sources=[case.source for case in cases],
    )


def _held_in(table: Table, condition: Formula) -> str:
    """Gives the evidence for a condition that no refusal has confirmed."""
    worked, held = table.worked.bit_count(), (table.truth(condition).true & table.worked).bit_count()
    if held < worked:
        return f"held in {held} of the {counted(worked, 'step')} that worked"
    return f"held in all {worked} steps that worked" if worked > 1 else "held in the one step that worked"


def _threshold_range(table: Table, comparison: Comparison, refusals: Sequence[int]) -> str:
    """Says between which values the cases leave the threshold open."""
    measured = comparison.left if isinstance(comparison.right, Number) else gap(comparison)
    sign, worked = SIGNS.get(comparison.op), when_worked(table, measured)
    if not sign or not worked:
        return ""
    refused = [value for index in refusals if (value := table.values(measured)[index]) is not None]
    nearest, furthest, way = (max, min, "down") if sign > 0 else (min, max, "up")
    text = f"; it worked with {write_expression(measured)} {way} to {as_text(furthest(worked))}"
    if not refused:
        return f"{text}, and the threshold may lie anywhere beyond"
    return f"{text} and was refused at {as_text(nearest(refused))}, so the threshold lies between"


def _wrong_amount(table: Table, action: Action, index: int, term: Atom) -> str:
    case = table.cases[index]
    predicted = predicted_amounts(table, action.updates, index).get(term, case.amounts.get(term))
    seen, expected = (
        "no value" if one is None else as_text(one) for one in (case.amounts_after.get(term), predicted)
    )
    return f"{term} at {seen}, not {expected}"
