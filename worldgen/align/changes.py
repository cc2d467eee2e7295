"""What an alignment changed in a world, line by line, with the evidence for each line."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from worldgen.align.cases import Case, Cases, Table, indices
from worldgen.align.options import Part
from worldgen.align.repair import effect_errors
from worldgen_planner import write_formula
from worldgen_planner.model import TRUE, Action, Effect, Not, Quantified, all_of, conjuncts

ALIGNMENT_FILE = "alignment.json"

_UNEXPLAINED_SHOWN = 20


class Change(BaseModel):
    sign: Literal["+", "-"]
    action: str  # empty for knowledge
    section: Literal["precondition", "effect", "rule", "knowledge"]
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

    def __str__(self) -> str:
        lines, heading = [], None
        for change in self.changes:
            if heading != (heading := f"action {change.action}" if change.action else "knowledge"):
                lines.append(heading)
            label = f"{change.section} " * bool(change.action)
            lines += [f"{change.sign} {label}{change.text}", f"      {change.evidence}"]
        lines = lines or ["no rule changed"]
        if self.unexplained:
            lines.append(f"unexplained: {len(self.unexplained)} of {self.transitions} transitions")
            lines += [
                f"  {item.source}: {item.step} {item.reason}"
                for item in self.unexplained[:_UNEXPLAINED_SHOWN]
            ]
            if (hidden := len(self.unexplained) - _UNEXPLAINED_SHOWN) > 0:
                lines.append(f"  ... and {hidden} more, which --json lists")
        if self.unexercised:
            lines.append(f"never seen to work: {', '.join(self.unexercised)}")
        if self.episodes:
            lines.append(f"{self.facts_learned} new facts about kinds")
            lines.append(f"stopped after {counted(self.episodes, 'episode')}: {self.stopped}")
        return "\n".join([*lines, f"the world is in {self.world}"])


def action_changes(table: Table, new: Action) -> Iterator[Change]:
    old_parts, new_parts = _parts(table.action), _parts(new)
    for is_effect in (False, True):
        for sign, parts, others in ("-", old_parts, new_parts), ("+", new_parts, old_parts):
            for part in parts:
                if part not in others and isinstance(part, Effect) == is_effect:
                    yield _change(table, new, part, "+" if sign == "+" else "-")


def knowledge_changes(
    tables: Mapping[str, Table], old: Mapping[str, bool], new: Mapping[str, bool]
) -> Iterator[Change]:
    """The facts that the world stated, and that proved wrong."""
    for fact in sorted(fact for fact in old if new[fact] != old[fact]):
        cases = [
            table.cases[index]
            for table in tables.values()
            for atom in conjuncts(table.action.precondition)
            for index in indices(
                table.about(atom).get(fact, 0) & (table.worked if new[fact] else table.refused)
            )
        ]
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
    case = table.cases[index]
    unmet = [part for part in conjuncts(action.precondition) if table.truth(part).false >> index & 1]
    if not case.ok:
        reason = "was refused, though the world allows it"
    elif unmet:
        reason = f"worked without {' '.join(map(write_formula, unmet))}"
    else:
        wrong = sorted(effect_errors(table, action, 1 << index)[index])
        reason = "left " + " ".join(write_formula(a if a in (case.after or ()) else Not(a)) for a in wrong)
    return Unexplained(source=case.source, step=str(case.step), reason=reason)


def sole_cause(table: Table, action: Action, condition: Part) -> Cases:
    """The refusals that the action's precondition would not foresee without this part of it."""
    rest = all_of(*(part for part in conjuncts(action.precondition) if part != condition))
    return table.refused & table.truth(action.precondition).false & ~table.truth(rest).false


def cite(what: str, cases: Sequence[Case]) -> str:
    return f"{what} {counted(len(cases), 'time')}, as {cases[0].step} at {cases[0].source}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _parts(action: Action) -> list[Part]:
    return list(dict.fromkeys([*conjuncts(action.precondition), *action.effects]))


def _change(table: Table, new: Action, part: Part, sign: Literal["+", "-"]) -> Change:
    if isinstance(part, Effect):
        without = [effect for effect in new.effects if effect != part]
        undone = new._replace(effects=(*without, part) if sign == "-" else tuple(without))
        found = sorted(effect_errors(table, undone).keys() - effect_errors(table, new).keys())
        what, text = "happened" if sign == "+" else "did not happen", _write_effect(part)
    elif sign == "+":
        found = list(indices(sole_cause(table, new, part)))
        what, text = "was refused for lack of only this", write_formula(part)
    else:
        found = list(indices(table.worked & table.truth(part).false))
        what, text = "worked without this", write_formula(part)
    cases = [table.cases[index] for index in found]
    return Change(
        sign=sign,
        action=new.name,
        section="effect" if isinstance(part, Effect) else "precondition",
        text=text,
        evidence=cite(what, cases) if cases else "one edit turns the line that goes into the line that comes",
        sources=[case.source for case in cases],
    )


def _write_effect(effect: Effect) -> str:
    text = write_formula(effect.atom if effect.value else Not(effect.atom))
    if effect.condition != TRUE:
        text = f"(when {write_formula(effect.condition)} {text})"
    quantifier = write_formula(Quantified("forall", effect.variables, TRUE)).removesuffix("(and))")
    return f"{quantifier}{text})" if effect.variables else text
