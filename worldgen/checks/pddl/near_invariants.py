"""Warns of invariants that nobody wrote down and that nearly hold, with the steps that break one."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import product

from worldgen.checks.pddl.conjectures import Conjecture, conjectures
from worldgen.checks.pddl.mutex_groups import Part
from worldgen.checks.pddl.search import Reach, reach_goal
from worldgen.checks.pddl.subject import Start, Subject
from worldgen.findings import Finding
from worldgen_planner import Interpreter
from worldgen_planner.model import EQUALS, Atom, Domain, Formula, Not, Quantified, State, Variable, all_of

MAX_SEARCHES = 24
MAX_STARTS = 3  # the smallest are searched
SHARE = 0.05  # of a search's limit; a slip shows within a few steps


class NearInvariants:
    """A guess is dropped if any start contradicts it, and is reported only with steps that break it."""

    def __init__(self, subject: Subject, starts: Sequence[Start], seconds: float | None) -> None:
        self._subject, self._seconds, self._searches = subject, seconds, 0
        self._starts = sorted(starts, key=lambda start: len(start.problem.init))
        self.findings: list[Finding] = []
        self.undecided: list[str] = []  # the pairs of predicates for which a search gave up

        reported: set[frozenset[str]] = set()
        for guess in self._guesses():
            names = frozenset(part.name for part in guess.parts)
            if names not in reported and (finding := self._broken(guess)):
                reported.add(names)
                self.findings.append(finding)

    def _guesses(self) -> Iterator[Conjecture]:
        seen = set()
        for guess in conjectures(self._subject.domain):
            if (key := (guess.parts, guess.slip and guess.slip.addition.action)) not in seen:
                seen.add(key)
                if not any(_clash(guess.parts, start.problem.init) for start in self._starts):
                    yield guess

    def _broken(self, guess: Conjecture) -> Finding | None:
        if (goal := _violation(self._subject.domain, guess.parts)) is None:
            return None
        for start in self._starts[:MAX_STARTS]:
            self._searches += 1
            reach = self._reach(start, goal) if self._searches <= MAX_SEARCHES else Reach("unknown")
            if reach.verdict == "unknown":
                self.undecided.append(" and ".join(sorted({part.name for part in guess.parts})))
                return None
            if reach.verdict == "reached":
                shortest = self._reach(start, goal, cheapest=True)
                return self._finding(guess, start, shortest if shortest.plan else reach)
        return None

    def _reach(self, start: Start, goal: Formula, *, cheapest: bool = False) -> Reach:
        problem = start.problem._replace(goal=goal, minimize_cost=False, metric=None)
        return reach_goal(self._subject.domain, problem, self._seconds, cheapest=cheapest, share=SHARE)

    def _finding(self, guess: Conjecture, start: Start, reach: Reach) -> Finding | None:
        interpreter, last = Interpreter(self._subject.domain, start.problem), reach.plan[-1].name
        state = reduce(lambda at, step: interpreter.apply(step, at), reach.plan, start.problem.init)
        one, other = _clash(guess.parts, state)
        if (slip := guess.slip) is None:
            cause = f"{guess.parts[0].key(one)[0]} is then in two places"
            hint = f"if it should be in one, {last} must need it to have left the other, or take it out"
        elif slip.addition.action == last:
            is_deleted = slip.source in slip.addition.deleted
            does = (
                f"deletes {slip.source} without needing it"
                if is_deleted
                else f"does not delete {slip.source}"
            )
            cause = f"{last} adds {slip.addition.added} and {does}"
            mend = (
                f"add {slip.source} to its precondition"
                if is_deleted
                else f"add (not {slip.source}) to its effect"
            )
            hint = f"if only one should hold, {mend}"
        else:
            return None
        message = f"{one} and {other} can hold together: {cause}"
        example = {"start": start.name, "plan": reach.shown_plan()}
        return self._subject.finding("warning", "near-invariant", message, ("action", last), hint, example)


def _clash(parts: tuple[Part, Part], state: State) -> tuple[Atom, ...]:
    """Returns two facts of the state that the conjecture forbids, or none."""
    first, second = parts
    by_key: dict[tuple[str, ...], list[Atom]] = {}
    for atom in sorted(atom for atom in state if atom.name == first.name):
        by_key.setdefault(first.key(atom), []).append(atom)
    for other in sorted(atom for atom in state if atom.name == second.name):
        for one in by_key.get(second.key(other), ()):
            if one != other:
                return one, other
    return ()


def _violation(domain: Domain, parts: tuple[Part, Part]) -> Formula | None:
    """Returns the condition that two such facts hold, or None if their types rule it out."""
    first, second = (
        [
            Variable(f"?{side}{position}", types)
            for position, (_, types) in enumerate(domain.predicates[part.name])
        ]
        for side, part in zip("ab", parts, strict=True)
    )
    for ours, theirs in zip(parts[0].keys, parts[1].keys, strict=True):
        pairs = product(first[ours].types, second[theirs].types)
        shared = [
            a if b in domain.supertypes(a) else b
            for a, b in pairs
            if b in domain.supertypes(a) or a in domain.supertypes(b)
        ]
        if not shared:
            return None
        first[ours] = second[theirs] = first[ours]._replace(types=tuple(dict.fromkeys(shared)))
    one, other = (
        Atom(part.name, tuple(variable.name for variable in variables))
        for part, variables in zip(parts, (first, second), strict=True)
    )
    if one == other:
        return None
    differ = [
        Not(Atom(EQUALS, pair)) for pair in zip(one.args, other.args, strict=False) if pair[0] != pair[1]
    ]
    body = all_of(one, other, *(differ if parts[0] == parts[1] else ()))
    variables = tuple(dict.fromkeys([*first, *second]))
    return Quantified("exists", variables, body) if variables else body
