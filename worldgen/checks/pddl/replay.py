"""Whether a domain predicts the transitions of a trace."""

from collections.abc import Iterator, Sequence

from worldgen.checks.pddl.traces import Transition
from worldgen.checks.pddl.units import effect_mismatch
from worldgen.findings import Finding
from worldgen_planner import Interpreter, why_refused
from worldgen_planner.arithmetic import read_entry
from worldgen_planner.diagnostics import did_you_mean
from worldgen_planner.model import (
    EQUALS,
    ROOT_TYPE,
    TOTAL_COST,
    TOTAL_TIME,
    TRUE,
    Atom,
    Domain,
    Problem,
    State,
)

_SHOWN_FACTS = 60


def check_traces(domain: Domain, transitions: Sequence[Transition]) -> Iterator[Finding]:
    """One finding for each way in which an action is mispredicted, at the smallest state that shows it."""
    alike: dict[tuple[str, str], list[tuple[Transition, str]]] = {}
    replays: dict[tuple[tuple[str, str], ...], _Replay] = {}
    for transition in transitions:
        if (objects := tuple(transition.objects.items())) not in replays:
            replays[objects] = _Replay(domain, transition)
        for code, topic, message in replays[objects].disagreements(transition):
            alike.setdefault((code, topic), []).append((transition, message))
    for (code, _), cases in alike.items():
        transition, message = min(cases, key=lambda case: len(case[0].state))
        more = f" (and {len(cases) - 1} more of {len(transitions)} transitions)" * (len(cases) > 1)
        example = {"state": _near_action(transition), "action": str(transition.action)}
        shown = None if code == "trace-vocabulary" else example
        yield Finding("error", code, message + more, transition.file, transition.line, counterexample=shown)


class _Replay:
    """Judges transitions that have the same objects."""

    def __init__(self, domain: Domain, sample: Transition) -> None:
        self._domain = domain
        self._derived = {axiom.name for axiom in domain.axioms}
        self._totals = {total for total in (TOTAL_COST, TOTAL_TIME) if total.name not in domain.functions}
        own = {name: kind for name, kind in sample.objects.items() if name not in domain.constants}
        objects = {name: (kind if kind in domain.types else ROOT_TYPE,) for name, kind in own.items()}
        self._interpreter = Interpreter(domain, Problem("trace", domain.name, objects, frozenset(), TRUE))
        # To a domain without types, all objects are alike.
        self._unknown_types = sorted(set(own.values()) - {ROOT_TYPE, *domain.types}) if domain.types else []
        self._understood: set[Atom] = set()

    def disagreements(self, transition: Transition) -> Iterator[tuple[str, str, str]]:
        """Each with its code, the name that it is about, and a message."""
        foreign = {kind: f"the domain has no type {kind}" for kind in self._unknown_types}
        facts = set() if foreign else transition.state | (transition.next_state or set())
        for atom in sorted(facts - self._understood):
            if cause := self._why_foreign(atom):
                foreign.setdefault(_subject(atom).name, f"{atom}: {cause}")
            else:
                self._understood.add(atom)
        for topic, message in foreign.items():
            yield "trace-vocabulary", topic, message
        if self._unknown_types:
            return

        step, state = transition.action, self._basic(transition.state)
        reason = why_refused(self._interpreter, step, state)
        if transition.ok and reason:
            yield "trace-refused", step.name, f"{step} worked, but the domain refuses it: {reason}"
        elif not transition.ok and not reason:
            yield "trace-allowed", step.name, f"{step} was refused, but the domain allows it"
        elif transition.ok and transition.next_state is not None:
            seen, predicted = self._basic(transition.next_state), self._interpreter.apply(step, state)
            if seen != predicted:
                yield "trace-effect", step.name, f"{step} {effect_mismatch(state, seen, predicted)}"

    def _basic(self, state: State) -> State:
        """Without what is not the actions' to set: derived facts, and totals that are not declared."""
        return frozenset(
            atom for atom in state if atom.name not in self._derived and _subject(atom) not in self._totals
        )

    def _why_foreign(self, atom: Atom) -> str:
        domain, (name, args) = self._domain, _subject(atom)
        kind, declared = (
            ("function", domain.functions) if atom.name == EQUALS else ("predicate", domain.predicates)
        )
        if kind == "function" and (name, args) in self._totals:
            return ""
        if name not in declared:
            return f"the domain has no {kind} {name}; {did_you_mean(name, declared)}".rstrip("; ")
        if len(args) != len(declared[name]):
            return f"in the domain, {name} takes {len(declared[name])} arguments"
        for arg, parameter in zip(args, declared[name], strict=True):
            if arg not in self._interpreter.objects((ROOT_TYPE,)):
                return f"{arg} is not among the line's objects or the domain's constants"
            if arg not in self._interpreter.objects(parameter.types):
                return f"{arg} is not of type {' or '.join(parameter.types)}"
        return ""


def _subject(atom: Atom) -> Atom:
    """Returns the fact itself, or the function that an entry gives a value to."""
    return read_entry(atom)[0] if atom.name == EQUALS else atom


def _near_action(transition: Transition) -> list[str]:
    """The state, or of a large one the facts that have most to do with the action."""
    named = set(transition.action.args)

    def distance(atom: Atom) -> tuple[int, bool, Atom]:
        args = set(_subject(atom).args)
        return len(args - named), named.isdisjoint(args), atom

    facts = sorted(transition.state, key=distance)
    hidden = len(facts) - _SHOWN_FACTS
    return [*map(str, sorted(facts[:_SHOWN_FACTS])), *[f"... and {hidden} more"] * (hidden > 0)]
