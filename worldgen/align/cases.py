"""What happened when an action was tried, and a table of which conditions held in which of those cases."""

import copy
import operator
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from itertools import combinations, permutations, product
from operator import and_, or_
from typing import NamedTuple, TypeAlias

from worldgen.agent.belief import about_kinds
from worldgen.envs.adapter import Vocabulary
from worldgen_planner import Atom, Domain, Interpreter, Problem, State, Step
from worldgen_planner.arithmetic import Millionths, Undefined, evaluate, with_amounts
from worldgen_planner.model import (
    EQUALS,
    TRUE,
    Action,
    Comparison,
    Effect,
    Expression,
    Formula,
    Junction,
    Not,
    Update,
    comparisons,
    substitute,
)

Cases: TypeAlias = int  # a set of a table's cases: bit i stands for the case with index i

_COMPARE = {"<": operator.lt, "<=": operator.le, "=": operator.eq, ">=": operator.ge, ">": operator.gt}


@dataclass(frozen=True)
class Case:
    """One try of an action: the state before it, whether it worked, and the state after it."""

    source: str  # for people: a file and line, or a game and step
    objects: Mapping[str, tuple[str, ...]]
    state: State
    step: Step
    ok: bool
    after: State | None = None
    kinds: Mapping[str, str] = field(default_factory=dict)
    unknown: State = frozenset()  # atoms that may have been true or false
    unsure: State = frozenset()  # atoms that were probably false: enough to explain a refusal, and no more
    denied: State = frozenset()  # kind-level atoms that were seen to be false
    assumed: State = frozenset()  # atoms outside `state` that count as true: about kinds, or shown later
    history: tuple[Step, ...] = ()  # the steps that had worked in its episode
    site: str = ""  # where it happened, if one site may have quirks that the rules should not copy
    amounts: Mapping[Atom, Millionths] = field(default_factory=dict)  # the numbers, which `state` leaves out
    amounts_after: Mapping[Atom, Millionths] = field(default_factory=dict)
    has_all_amounts: bool = True  # a number that it lacks is then undefined, and otherwise unknown
    hidden_amounts: State = frozenset()  # of those that it lacks, the ones that were only out of sight

    @property
    def believed(self) -> State:
        """The state, with its numbers and what the agent assumed about kinds."""
        state = self._with_amounts if self.amounts else self.state
        return state | self.assumed if self.assumed else state

    @cached_property
    def changed_amounts(self) -> frozenset[Atom]:
        return frozenset(
            term for term, value in self.amounts_after.items() if self.amounts.get(term) != value
        )

    @cached_property
    def _with_amounts(self) -> State:
        return with_amounts(self.state, self.amounts)


class Truth(NamedTuple):
    """A case in neither set is one in which the value is unknown."""

    true: Cases
    false: Cases


class Table:
    """The cases of one action. `action` is the rule to be repaired, and formulas are over its parameters."""

    def __init__(self, domain: Domain, action: Action, vocabulary: Vocabulary) -> None:
        self.domain, self.action, self.vocabulary = domain, action, vocabulary
        self.cases: list[Case] = []
        self.worked: Cases = 0
        self.has_numbers = bool(vocabulary.declarations.functions)
        self.fitted = action  # the latest repair
        self.facts: Mapping[str, bool] = {}  # about kinds, as a world's knowledge states them
        self._derived = {axiom.name for axiom in domain.axioms}
        self._truths: dict[Formula, Truth] = {}
        self._well_typed: dict[Atom, bool] = {}
        self._true: dict[Atom, Cases] = defaultdict(int)
        self._unknown: dict[Atom, Cases] = defaultdict(int)
        self._denied: dict[Atom, Cases] = defaultdict(int)
        self._about: dict[Atom, dict[str, Cases]] = {
            atom: defaultdict(int) for atom in self.over_parameters(vocabulary.kind_level)
        }
        self._interpreted: dict[Formula, tuple[Cases, int]] = {}  # with the number of cases covered
        self._touched: dict[tuple[Effect, int], State] = {}
        self._interpreters: dict[int, Interpreter] = {}
        self._changes: dict[tuple[int, bool], list[tuple[Atom, ...]]] = {}
        self._values: dict[tuple[Expression, bool], list[Millionths | None]] = {}
        self._updated: dict[tuple[Update, int], list[tuple[Atom, Millionths | None]]] = {}
        self._undefined: dict[Action, tuple[Cases, int]] = {}  # with the number of cases covered

    @property
    def everything(self) -> Cases:
        return (1 << len(self.cases)) - 1

    @property
    def refused(self) -> Cases:
        """The refusals that are for the precondition to explain. An undefined effect explains the others."""
        refused = self.everything & ~self.worked
        return refused & ~self._with_undefined_effects() if self.has_numbers else refused

    @cached_property
    def terms(self) -> list[Atom]:
        """The well-typed functions over the parameters and the constants."""
        functions, names = self.domain.functions, {**dict(self.action.parameters), **self.domain.constants}
        return [
            Atom(name, args)
            for name in functions
            if name in self.vocabulary.declarations.functions
            for args in product(*(self._terms(names, slot.types) for slot in functions[name]))
        ]

    def add(self, case: Case) -> Cases:
        """Takes in a case, and returns the set that holds only it."""
        bit = 1 << len(self.cases)
        self.cases.append(case)
        self._truths = {}
        if case.ok:
            self.worked |= bit
        names = self.names_in(case)
        unknown = case.unknown | case.unsure if case.ok else case.unknown
        nameable = frozenset(names)
        for seen, atoms in (self._true, case.state), (self._unknown, unknown), (self._denied, case.denied):
            for atom in atoms:
                if nameable.issuperset(atom.args):
                    for lifted in self.lift(atom, names):
                        seen[lifted] |= bit
        binding = self.binding(case)
        for atom, by_fact in self._about.items():
            by_fact[about_kinds(atom.bind(binding), case.kinds)] |= bit
        for left, right in permutations(binding, 2):
            if left < right and binding[left] == binding[right]:
                self._true[Atom(EQUALS, (left, right))] |= bit
        return bit

    def forget(self, index: int, atoms: State) -> None:
        """Takes the atoms' values after the step of a case to be unknown."""
        if atoms:
            case = self.cases[index]
            self._interpreters.pop(id(case), None)
            self.cases[index] = replace(case, unknown=case.unknown | atoms)

    def atoms(self) -> list[Atom]:
        """Returns the atoms of which a repair may make a condition."""
        return sorted({*self._true, *self._about, *self.over_parameters(self._derived)})

    def possible_atoms(self) -> list[Atom]:
        """Returns the atoms of which a safe rule speaks: also those that no case has shown to be true."""
        return sorted({*self._true, *self._writable})

    def starting_from(self, action: Action) -> "Table":
        """Returns a view of the present cases in which `action` is the rule to be repaired."""
        view = copy.copy(self)
        view.action = action
        return view

    def lifted_changes(self, index: int, value: bool) -> list[tuple[Atom, ...]]:
        """Returns the ways to write each atom that the step of a case has set to this value."""
        if (index, value) not in self._changes:
            case = self.cases[index]
            after, names = case.state if case.after is None else case.after, self.names_in(case)
            changed = (after - case.state if value else case.state - after) - case.unknown
            self._changes[index, value] = [tuple(self.lift(atom, names)) for atom in sorted(changed)]
        return self._changes[index, value]

    def know(self, facts: Mapping[str, bool]) -> None:
        """Sets the facts about kinds that decide the kind-level atoms."""
        self.facts, self._truths = facts, {}

    def truth(self, formula: Formula) -> Truth:
        """Returns the cases before whose step the formula was true, and those in which it was false."""
        if formula not in self._truths:
            self._truths[formula] = self._evaluate(formula)
        return self._truths[formula]

    def _evaluate(self, formula: Formula) -> Truth:
        if self.domain.functions and not isinstance(formula, Junction) and any(comparisons(formula)):
            return self._compare(formula)
        if isinstance(formula, Not):
            return Truth(*reversed(self.truth(formula.part)))
        if isinstance(formula, Junction):
            parts = [self.truth(part) for part in formula.parts]
            trues, falses = [part.true for part in parts], [part.false for part in parts]
            if formula.op == "and":
                return Truth(reduce(and_, trues, self.everything), reduce(or_, falses, 0))
            return Truth(reduce(or_, trues, 0), reduce(and_, falses, self.everything))
        if not isinstance(formula, Atom) or not self._is_indexed(formula):
            true = self._interpret(formula)
            return Truth(true, self.everything & ~true)
        true = self._true.get(formula, 0)
        if formula not in self._about:
            return Truth(true, self.everything & ~true & ~self._unknown.get(formula, 0))
        stated = {True: 0, False: 0, None: 0}
        for fact, cases in self._about[formula].items():
            stated[self.facts.get(fact)] |= cases
        false = self._denied.get(formula, 0)
        return Truth(true | stated[True] & ~false, false | stated[False] & ~true)

    def _compare(self, formula: Formula) -> Truth:
        """A missing number makes a formula false, unless the step worked and the player did not see it."""
        if isinstance(formula, Comparison):
            true = false = 0
            sides = zip(self.values(formula.left), self.values(formula.right), strict=True)
            for index, (left, right) in enumerate(sides):
                if left is not None and right is not None:
                    holds = _COMPARE[formula.op](left, right)
                    true, false = true | holds << index, false | (not holds) << index
        else:
            true, false = self._interpret(formula), self._interpret(Not(formula))
        unknown = self.worked & ~true & ~false
        for index in indices(unknown):
            unknown ^= self.cases[index].has_all_amounts << index
        return Truth(true, self.everything & ~true & ~unknown)

    def values(self, expression: Expression, *, after: bool = False) -> list[Millionths | None]:
        """Returns the expression's value before each case's step, or after it; None where it has none."""
        values = self._values.setdefault((expression, after), [])
        for case in self.cases[len(values) :]:
            values.append(
                _value(expression, self.binding(case), case.amounts_after if after else case.amounts)
            )
        return values

    def bindings(self, update: Update, index: int) -> Iterator[dict[str, str]]:
        """Yields the objects, for the parameters and its own variables, with which an update happens."""
        case = self.cases[index]
        if not update.variables:
            if update.condition == TRUE or self.truth(update.condition).true >> index & 1:
                yield self.binding(case)
            return
        interpreter, names = self._interpreter(case), [variable.name for variable in update.variables]
        for objects in product(*(interpreter.objects(variable.types) for variable in update.variables)):
            binding = {**self.binding(case), **dict(zip(names, objects, strict=True))}
            if interpreter.holds(substitute(update.condition, binding), case.believed):
                yield binding

    def updated(self, update: Update, index: int) -> list[tuple[Atom, Millionths | None]]:
        """Returns the numbers that an update changes in a case, each with the amount if that is known."""
        if (update, index) not in self._updated:
            case = self.cases[index]
            found = [
                (update.target.bind(binding), _value(update.amount, binding, case.amounts))
                for binding in self.bindings(update, index)
            ]
            if not (found or update.variables or self.truth(update.condition).false >> index & 1):
                found = [(update.target.bind(self.binding(case)), None)]  # it may or may not have happened
            self._updated[update, index] = found
        return self._updated[update, index]

    def _with_undefined_effects(self) -> Cases:
        action = self.fitted._replace(precondition=TRUE)
        undefined, covered = self._undefined.get(action, (0, 0))
        for index, case in enumerate(self.cases[covered:], covered):
            if not case.ok:
                interpreter = self._interpreter(case)
                interpreter.domain = self.domain._replace(actions={action.name: action})
                undefined |= bool(interpreter.why_undefined(case.step, case.believed)) << index
        self._undefined[action] = undefined, len(self.cases)
        return undefined

    def about(self, formula: Formula) -> Mapping[str, Cases]:
        """Groups the cases by the fact that a kind-level atom stands for. Other formulas give nothing."""
        return self._about.get(formula, {}) if isinstance(formula, Atom) else {}

    def touched(self, effect: Effect, index: int) -> State:
        """Returns the atoms that the effect sets in a case."""
        case = self.cases[index]
        if effect.condition == TRUE and not effect.variables:
            return frozenset([effect.atom.bind(self.binding(case))])
        if (effect, index) not in self._touched:
            marker = Atom("set by the effect", effect.atom.args)  # no state holds it beforehand
            marking = effect._replace(atom=marker, value=True)
            alone = {self.action.name: self.action._replace(effects=(marking,), updates=())}
            interpreter = self._interpreter(case)
            interpreter.domain = self.domain._replace(actions=alone)
            after = interpreter.apply(case.step, case.believed)
            marked = (atom for atom in after if atom.name == marker.name)
            self._touched[effect, index] = frozenset(Atom(effect.atom.name, atom.args) for atom in marked)
        return self._touched[effect, index]

    def binding(self, case: Case) -> dict[str, str]:
        return {item.name: arg for item, arg in zip(self.action.parameters, case.step.args, strict=True)}

    def names_in(self, case: Case) -> dict[str, list[str]]:
        """Returns how a rule could name each object of a case: as a parameter, a constant or a kind."""
        names = {
            name: [name] for name in (*self.domain.constants, *self.domain.borrowed, *case.kinds.values())
        }
        for parameter, arg in self.binding(case).items():
            names.setdefault(arg, []).append(parameter)
        return names

    def lift(self, atom: Atom, names: Mapping[str, list[str]]) -> list[Atom]:
        """Returns the well-typed ways to write a ground atom with these names."""
        ways = product(*[names.get(arg, ()) for arg in atom.args])
        return [lifted for args in ways if self._is_well_typed(lifted := Atom(atom.name, args))]

    def over_parameters(self, predicates: Iterable[str]) -> Iterator[Atom]:
        """Yields the well-typed atoms of these predicates whose arguments are distinct parameters."""
        parameters = [parameter.name for parameter in self.action.parameters]
        for name in sorted(predicates):
            ways = (Atom(name, args) for args in permutations(parameters, len(self.domain.predicates[name])))
            yield from filter(self._is_well_typed, ways)

    @cached_property
    def _writable(self) -> list[Atom]:
        """The well-typed atoms and equalities over the parameters and at most one constant."""
        domain, parameters = self.domain, dict(self.action.parameters)
        atoms = []
        for name, slots in domain.predicates.items():
            fitting = [self._terms(parameters, slot.types) for slot in slots]
            atoms += [Atom(name, args) for args in product(*fitting)]
            for place, slot in enumerate(slots):
                terms = [*fitting[:place], self._terms(domain.constants, slot.types), *fitting[place + 1 :]]
                atoms += [Atom(name, args) for args in product(*terms)]
        for left, right in combinations(sorted(parameters), 2):
            ours, theirs = parameters[left], parameters[right]
            if domain.supertypes(*ours) & set(theirs) or domain.supertypes(*theirs) & set(ours):
                atoms.append(Atom(EQUALS, (left, right)))
        for parameter, types in parameters.items():
            atoms += [Atom(EQUALS, (parameter, name)) for name in self._terms(domain.constants, types)]
        return [atom for atom in atoms if atom.name == EQUALS or self._is_well_typed(atom)]

    def _terms(self, terms: Mapping[str, tuple[str, ...]], types: tuple[str, ...]) -> list[str]:
        """Returns the terms that are of one of the types."""
        return [term for term, own in terms.items() if self.domain.supertypes(*own) & set(types)]

    def _is_well_typed(self, atom: Atom) -> bool:
        if atom not in self._well_typed:
            types = dict(self.action.parameters)
            self._well_typed[atom] = all(
                arg not in types or all(self.domain.supertypes(one) & set(slot.types) for one in types[arg])
                for arg, slot in zip(atom.args, self.domain.predicates[atom.name], strict=True)
            )
        return self._well_typed[atom]

    def _is_indexed(self, atom: Atom) -> bool:
        if atom.name == EQUALS:
            return atom in self._true
        is_direct = atom.name not in self.vocabulary.kind_level or atom in self._about
        return atom.name not in self._derived and is_direct and self._is_well_typed(atom)

    def _interpret(self, formula: Formula) -> Cases:
        true, covered = self._interpreted.get(formula, (0, 0))
        for index, case in enumerate(self.cases[covered:], covered):
            ground = substitute(formula, self.binding(case))
            if isinstance(ground, Atom) and ground.name == EQUALS:
                holds = ground.args[0] == ground.args[1]
            else:
                holds = self._interpreter(case).holds(ground, case.believed)
            true |= holds << index
        self._interpreted[formula] = true, len(self.cases)
        return true

    def _interpreter(self, case: Case) -> Interpreter:
        """Returns the case's own interpreter, which keeps the atoms that it has derived from the state."""
        if id(case) not in self._interpreters:
            objects = {
                name: types for name, types in case.objects.items() if name not in self.domain.constants
            }
            problem = Problem("case", self.domain.name, objects, frozenset(), TRUE)
            self._interpreters[id(case)] = Interpreter(self.domain, problem)
        return self._interpreters[id(case)]


def _value(
    expression: Expression, binding: Mapping[str, str], amounts: Mapping[Atom, Millionths]
) -> Millionths | None:
    try:
        return evaluate(expression, lambda term: amounts.get(term.bind(binding)))
    except Undefined:
        return None


def indices(cases: Cases) -> Iterator[int]:
    """Yields the index of each case in the set, lowest first."""
    while cases:
        lowest = cases & -cases
        yield lowest.bit_length() - 1
        cases ^= lowest
