"""What happened when an action was tried, and a table of which conditions held in which of those cases."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import reduce
from itertools import permutations, product
from operator import and_, or_
from typing import NamedTuple, TypeAlias

from worldgen.agent.belief import about_kinds
from worldgen.envs.adapter import Vocabulary
from worldgen_planner import Atom, Domain, Interpreter, Problem, State, Step
from worldgen_planner.model import EQUALS, TRUE, Action, Effect, Formula, Junction, Not, substitute

Cases: TypeAlias = int  # a set of a table's cases: bit i stands for the case with index i


@dataclass(frozen=True)
class Case:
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
    assumed: State = frozenset()  # kind-level atoms that the agent took to be true
    history: tuple[Step, ...] = ()  # the steps that had worked in its episode
    site: str = ""  # where it happened, if one site may have quirks that the rules should not copy


class Truth(NamedTuple):
    """A case in neither set is one in which the value is unknown."""

    true: Cases
    false: Cases


class Table:
    """The cases of one action. Formulas are over its parameters."""

    def __init__(self, domain: Domain, action: Action, vocabulary: Vocabulary) -> None:
        self.domain, self.action, self.vocabulary = domain, action, vocabulary
        self.cases: list[Case] = []
        self.worked: Cases = 0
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

    @property
    def everything(self) -> Cases:
        return (1 << len(self.cases)) - 1

    @property
    def refused(self) -> Cases:
        return self.everything & ~self.worked

    def add(self, case: Case) -> Cases:
        bit = 1 << len(self.cases)
        self.cases.append(case)
        self._truths = {}
        self.worked |= bit * case.ok
        names = self.names_in(case)
        unknown = case.unknown | case.unsure if case.ok else case.unknown
        for seen, atoms in (self._true, case.state), (self._unknown, unknown), (self._denied, case.denied):
            for atom in atoms:
                for lifted in self.lift(atom, names):
                    seen[lifted] |= bit
        binding = self.binding(case)
        for atom, by_fact in self._about.items():
            by_fact[about_kinds(atom.bind(binding), case.kinds)] |= bit
        for left, right in permutations(binding, 2):
            if left < right and binding[left] == binding[right]:
                self._true[Atom(EQUALS, (left, right))] |= bit
        return bit

    def atoms(self) -> list[Atom]:
        """Those that a condition could be made of."""
        return sorted({*self._true, *self._about, *self.over_parameters(self._derived)})

    def know(self, facts: Mapping[str, bool]) -> None:
        self.facts, self._truths = facts, {}

    def truth(self, formula: Formula) -> Truth:
        if formula not in self._truths:
            self._truths[formula] = self._evaluate(formula)
        return self._truths[formula]

    def _evaluate(self, formula: Formula) -> Truth:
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

    def about(self, formula: Formula) -> Mapping[str, Cases]:
        """For a kind-level atom, the fact about kinds that it stands for in each case. Else nothing."""
        return self._about.get(formula, {}) if isinstance(formula, Atom) else {}

    def touched(self, effect: Effect, index: int) -> State:
        """The atoms that the effect sets in a case."""
        case = self.cases[index]
        if effect.condition == TRUE and not effect.variables:
            return frozenset([effect.atom.bind(self.binding(case))])
        if (effect, index) not in self._touched:
            marker = Atom("set by the effect", effect.atom.args)  # no state holds it beforehand
            alone = {self.action.name: self.action._replace(effects=(Effect(marker, True, *effect[2:]),))}
            interpreter = self._interpreter(case)
            interpreter.domain = self.domain._replace(actions=alone)
            after = interpreter.apply(case.step, case.state | case.assumed if case.assumed else case.state)
            marked = (atom for atom in after if atom.name == marker.name)
            self._touched[effect, index] = frozenset(Atom(effect.atom.name, atom.args) for atom in marked)
        return self._touched[effect, index]

    def binding(self, case: Case) -> dict[str, str]:
        return {item.name: arg for item, arg in zip(self.action.parameters, case.step.args, strict=True)}

    def names_in(self, case: Case) -> dict[str, list[str]]:
        """How a rule could name each object of a case: as a parameter, a constant or a kind."""
        names = {
            name: [name] for name in (*self.domain.constants, *self.domain.borrowed, *case.kinds.values())
        }
        for parameter, arg in self.binding(case).items():
            names.setdefault(arg, []).append(parameter)
        return names

    def lift(self, atom: Atom, names: Mapping[str, list[str]]) -> list[Atom]:
        """The well-typed ways to write a ground atom with these names."""
        ways = product(*[names.get(arg, ()) for arg in atom.args])
        return [lifted for args in ways if self._is_well_typed(lifted := Atom(atom.name, args))]

    def over_parameters(self, predicates: Iterable[str]) -> Iterator[Atom]:
        parameters = [parameter.name for parameter in self.action.parameters]
        for name in sorted(predicates):
            ways = (Atom(name, args) for args in permutations(parameters, len(self.domain.predicates[name])))
            yield from filter(self._is_well_typed, ways)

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
            state = case.state | case.assumed if case.assumed else case.state
            true |= self._interpreter(case).holds(substitute(formula, self.binding(case)), state) << index
        self._interpreted[formula] = true, len(self.cases)
        return true

    def _interpreter(self, case: Case) -> Interpreter:
        """One for each case, since it keeps what it derived from the last state."""
        if id(case) not in self._interpreters:
            objects = {
                name: types for name, types in case.objects.items() if name not in self.domain.constants
            }
            problem = Problem("case", self.domain.name, objects, frozenset(), TRUE)
            self._interpreters[id(case)] = Interpreter(self.domain, problem)
        return self._interpreters[id(case)]


def indices(cases: Cases) -> Iterator[int]:
    while cases:
        lowest = cases & -cases
        yield lowest.bit_length() - 1
        cases ^= lowest
