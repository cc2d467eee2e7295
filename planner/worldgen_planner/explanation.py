"""Says, of a task that has no plan, which goal is out of reach and what blocks it."""

from collections.abc import Sequence

from worldgen_planner.diagnostics import LimitExceeded
from worldgen_planner.ground_task import GroundTask
from worldgen_planner.interpreter import Interpreter
from worldgen_planner.limits import Limits, within
from worldgen_planner.model import (
    EQUALS,
    TRUE,
    Atom,
    Formula,
    Junction,
    Not,
    Quantified,
    Variable,
    all_of,
    conjuncts,
    literals,
    substitute,
)
from worldgen_planner.normal_form import normalise
from worldgen_planner.writer import write_formula

_MAX_DEPTH = 4
_MAX_ACHIEVERS = 3
_SECONDS_FOR_CONFLICTS = 1.0


def why_unsolvable(task: GroundTask) -> str:
    relaxed = _Relaxed(task)
    goals = conjuncts(normalise(task.problem.goal))
    for goal in goals:
        if blocked := relaxed.first_blocked((), goal):
            cause = relaxed.cause(blocked, [])
            part = "" if blocked == goal else f"it needs {write_formula(blocked)}, and "
            return f"the goal {write_formula(goal)} cannot be reached: {part}{cause}"
    listed = " and ".join(map(write_formula, goals := _conflict(task, goals)))
    if len(goals) == 1:
        return (
            f"the goal {listed} holds in no reachable state: every way to it undoes something that it needs"
        )
    return f"the goals {listed} hold together in no reachable state"


def _conflict(task: GroundTask, goals: list[Formula]) -> list[Formula]:
    """Drops each goal that the rest are unsolvable without, for as long as there is time."""
    limits = Limits(_SECONDS_FOR_CONFLICTS)
    try:
        with within(limits) as budget:
            for goal in list(goals):
                if rest := [other for other in goals if other != goal]:
                    smaller = GroundTask(task.domain, task.problem._replace(goal=all_of(*rest)), limits)
                    if smaller.search_once("greedy").run(smaller.initial, budget) is None:
                        goals = rest
    except LimitExceeded:
        pass
    return goals


class _Relaxed:
    """Asks what could hold if no action ever undid anything. What could not then, never does."""

    def __init__(self, task: GroundTask) -> None:
        self.domain = task.domain
        self.changing = task.domain.fluents()
        self.derived = {axiom.name for axiom in task.domain.axioms}
        possible, certain = task.reachable()
        self.state = possible | {_certainly(atom) for atom in certain}
        axioms = tuple(axiom._replace(body=self.relax(normalise(axiom.body))) for axiom in task.domain.axioms)
        self.interpreter = Interpreter(task.domain._replace(axioms=axioms), task.problem)

    def relax(self, formula: Formula) -> Formula:
        if isinstance(formula, Junction):
            return Junction(formula.op, tuple(map(self.relax, formula.parts)))
        if isinstance(formula, Quantified):
            return formula._replace(body=self.relax(formula.body))
        if isinstance(formula, Not) and isinstance(atom := formula.part, Atom) and atom.name != EQUALS:
            return TRUE if atom.name in self.derived else Not(_certainly(atom))
        return formula

    def first_blocked(self, variables: Sequence[Variable], formula: Formula) -> Formula | None:
        """The conjunct that no choice of the variables can add to the ones before it."""
        binding: dict[str, str] = {}
        parts = sorted(conjuncts(formula), key=self.can_change)
        for count, part in enumerate(parts, 1):
            if isinstance(part, Quantified) and part.op == "exists":
                inner = normalise(all_of(*parts[: count - 1], part.body, *parts[count:]))
                return self.first_blocked((*variables, *part.variables), inner)
            witness = self.interpreter.witness(variables, self.relax(all_of(*parts[:count])), self.state)
            if witness is None:
                return substitute(part, binding if self.can_change(part) else {})
            used = {arg for earlier in parts[:count] for atom, _ in literals(earlier) for arg in atom.args}
            binding = {name: value for name, value in witness.items() if name in used}
        return None

    def can_change(self, formula: Formula) -> bool:
        return any(atom.name in self.changing or atom.name in self.derived for atom, _ in literals(formula))

    def cause(self, blocked: Formula, chain: list[Formula]) -> str:
        atom = blocked.part if isinstance(blocked, Not) else blocked
        if not isinstance(atom, Atom) or atom.name in self.derived or atom.name == EQUALS:
            return "that can never hold"
        value = atom is blocked
        if blocked in chain:
            return "that goes round in a circle"
        if len(chain) == _MAX_DEPTH:
            return "that is out of reach too"
        needs = self.needs(atom, value)
        if not needs:
            return f"no action makes {atom} {'true' if value else 'false'}"
        (name, need), *others = needs[:_MAX_ACHIEVERS]
        also = "".join(f" (and {other} needs {_written(its)})" for other, its in others)
        why = "the problem has none" if isinstance(need, str) else self.cause(need, [*chain, blocked])
        return f"{name} would need {_written(need)}{also}, but {why}"

    def needs(self, atom: Atom, value: bool) -> list[tuple[str, Formula | str]]:
        """Each action that could give the atom the value, with a condition of it that is out of reach."""
        found: dict[str, Formula | str] = {}
        for action in self.domain.actions.values():
            for effect in action.effects:
                if (effect.atom.name, effect.value) != (atom.name, value):
                    continue
                variables = {variable.name: variable for variable in (*action.parameters, *effect.variables)}
                pairs = [
                    (mine, its)
                    for mine, its in zip(effect.atom.args, atom.args, strict=True)
                    if its[0] != "?"
                ]
                binding = {mine: its for mine, its in pairs if mine in variables}
                if any(binding.get(mine, mine) != its for mine, its in pairs) or any(
                    its not in self.interpreter.objects(variables[mine].types)
                    for mine, its in binding.items()
                ):
                    continue
                condition = substitute(normalise(all_of(action.precondition, effect.condition)), binding)
                free = [variable for name, variable in variables.items() if name not in binding]
                lacking = (" or ".join(types) for _, types in free if not self.interpreter.objects(types))
                costs = (term.bind(binding) for term in action.cost if isinstance(term, Atom))
                found.setdefault(
                    action.name,
                    next((f"an object of type {types}" for types in lacking), None)
                    or self.first_blocked(free, condition)
                    or next((f"a value for its cost {term}" for term in costs), condition),
                )
        return list(found.items())


def _written(need: Formula | str) -> str:
    return need if isinstance(need, str) else write_formula(need)


def _certainly(atom: Atom) -> Atom:
    return Atom(f"certainly {atom.name}", atom.args)
