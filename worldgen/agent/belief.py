"""What the agent takes to be so in one episode: the scene, the world's knowledge, and what was refused."""

from collections import Counter
from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import replace
from itertools import product

from worldgen.agent.barring import barred_fact, with_barring
from worldgen.agent.rules import Rules
from worldgen.envs.adapter import Aim, Scene, Vocabulary, amounts_of, state_of
from worldgen_planner import Atom, Domain, Interpreter, Problem, State, Step, why_refused
from worldgen_planner.arithmetic import Millionths, Undefined, amounts_in, as_number, entry
from worldgen_planner.model import TOTAL_COST, TOTAL_TIME, TRUE, conjuncts, literals, objects_by_type
from worldgen_planner.numeric import terms_read, totals_read


class Belief:
    def __init__(self, rules: Rules, vocabulary: Vocabulary, scene: Scene) -> None:
        self.vocabulary = vocabulary
        self.scene = scene
        self.aim: Aim | None = next(iter(scene.aims), None)  # the one that is being pursued
        self.worked: tuple[Step, ...] = ()  # the steps that have worked, in order
        self.refusals: dict[Step, list[Scene]] = {}  # with the scenes in which each was tried
        self.searches_given_up = 0
        self.foreseen: dict[Atom, bool] = {}  # unseen atoms, with the values that the world predicts
        self._foreseen_amounts: dict[Atom, Millionths] = {}  # likewise, the unseen numbers
        self.heeds_costs = True  # `align` turns it off, since a cheap plan teaches no more
        self._given_up_places: set[str] = set()
        self._taken: set[tuple[Step, State]] = set()  # since the last refusal or discovery, with the state
        self.adopt(rules)

    @property
    def wanted(self) -> tuple[str, ...]:
        """The kinds of hidden thing that the present aim needs."""
        return self.aim.wanted if self.aim else ()

    def adopt(self, rules: Rules) -> None:
        """Goes by these rules from now on. They may explain what came as a surprise before."""
        self.domain = with_barring(rules.domain)
        self.knowledge = rules.knowledge
        self.surprises: dict[Step, None] = {}  # the refused steps that the world had allowed, in order
        self._doubted: set[str] = set()  # unknown facts about kinds that such a step relied on
        self._obstacles = _only_negated(rules.domain)
        for step, scenes in self.refusals.items():
            for scene in scenes:
                then = copy(self)  # it shares the sets above
                then.scene = scene
                then._note_if_surprising(step)

    def update(self, scene: Scene) -> None:
        """Takes in a new scene, without the places that have been given up."""
        if given_up := self._given_up_places:
            unexplored = tuple(place for place in scene.unexplored if place not in given_up)
            unseen = frozenset(atom for atom in scene.unseen if given_up.isdisjoint(atom.args))
            scene = replace(scene, unexplored=unexplored, unseen=unseen)
        self.scene = scene
        self.foreseen = {atom: is_true for atom, is_true in self.foreseen.items() if atom in scene.unseen}

    def advance(self, step: Step, scene: Scene) -> None:
        """Takes in a step that worked. Where the new scene leaves an atom unseen, the world predicts it."""
        before, action = self.scene, self.domain.actions.get(step.name)
        lost_from_sight = {atom: atom in before.facts for atom in scene.unseen - before.unseen}
        self.foreseen |= {atom: is_true for atom, is_true in lost_from_sight.items() if self._knows(atom)}
        predicates = {atom.name for atom in scene.unseen}
        if action and any(effect.atom.name in predicates for effect in action.effects):
            gained, lost = self.changes_of(step)
            self.foreseen |= {atom: atom in gained for atom in (gained | lost) & scene.unseen}
        if numbers := {term for term in scene.unseen if term.name in self.domain.functions}:
            amounts = {**self.amounts(), **amounts_in(self.changes_of(step)[0])}
            self._foreseen_amounts = {term: amounts[term] for term in numbers & amounts.keys()}
        self.worked += (step,)
        self._taken.add((step, state_of(before)))
        if scene.revealed or (scene.aims, scene.unexplored) != (before.aims, before.unexplored):
            self._taken.clear()
        self.update(scene)

    def changes_of(self, step: Step) -> tuple[State, State]:
        """Returns the atoms that the world expects the step to make true, and those to make false."""
        action = self.domain.actions.get(step.name)
        if not (action and self._knows(step)) or len(step.args) != len(action.parameters):
            return frozenset(), frozenset()
        problem = self.problem(self.focus(step.args), {})
        try:
            after = Interpreter(self.domain, problem).apply(step, problem.init)
        except Undefined:
            return frozenset(), frozenset()
        return after - problem.init, problem.init - after

    def amounts(self) -> dict[Atom, Millionths]:
        """Returns the scene's numbers. For an unseen one, it goes by the last value and the world's rules."""
        foreseen = {
            term: value for term, value in self._foreseen_amounts.items() if term in self.scene.unseen
        }
        return {**amounts_of(self.scene), **foreseen}

    def give_up_place(self, place: str) -> None:
        """Stops guessing about a place that looking did not reveal."""
        self._given_up_places.add(place)
        self.update(self.scene)

    def refuse(self, step: Step) -> None:
        """Notes that the step does not work in the present scene."""
        self.refusals.setdefault(step, []).append(self.scene)
        self._taken.clear()
        self._note_if_surprising(step)

    def would_go_round(self, step: Step) -> bool:
        """Says whether the step has been taken in this very state, and nothing has been learned since."""
        return (step, state_of(self.scene)) in self._taken

    def was_refused(self, step: Step, state: State, focus: set[str] | None = None) -> bool:
        """Says whether the step was refused in a scene that this state of the `focus` objects matches."""
        focus, vocabulary = focus or self.focus(step.args), self.vocabulary
        about_kinds = {vocabulary.kind_predicate, *vocabulary.kind_level}

        def is_known_to_differ(atom: Atom, scene: Scene) -> bool:
            is_observed = atom.name in vocabulary.declarations.predicates and atom.name not in about_kinds
            was_known = atom not in scene.unseen and scene.objects.keys() >= set(atom.args)
            return is_observed and was_known and focus.issuperset(atom.args)

        def has_other_numbers(scene: Scene) -> bool:
            then, now = amounts_of(scene), amounts_in(state)
            shared = (then.keys() & now.keys()) - {TOTAL_COST, TOTAL_TIME}
            return any(
                then[term] != now[term]
                and term.name in vocabulary.declarations.functions
                and focus.issuperset(term.args)
                for term in shared
            )

        for scene in self.refusals.get(step, ()):
            has_other_facts = any(is_known_to_differ(atom, scene) for atom in state ^ scene.facts)
            if not (has_other_facts or has_other_numbers(scene)):
                return True
        return False

    def focus(self, named: Iterable[str] = ()) -> set[str]:
        """Returns the objects to plan with: all but the hidden things that are neither wanted nor `named`."""
        scene, hiding, wanted = self.scene, self.vocabulary.hiding, self.wanted
        everything = {*scene.objects, *self.domain.constants}
        if hiding is None:
            return everything
        lying = {atom.args[0] for atom in scene.facts if atom.name == hiding.predicate}
        set_aside = {thing for thing in lying if scene.kinds.get(thing) not in wanted}
        return everything - set_aside.difference(named, objects_in(self.aim))

    def stand_ins(self, spare: int = 0) -> dict[str, str]:
        """Returns a stand-in, with its kind, for each thing that the aim needs and that has not been seen."""
        seen, stand_ins = Counter(self.scene.kinds.values()), {}
        for kind, count in Counter(self.wanted if self.scene.unexplored else ()).items():
            for number in range(1, max(0, count - seen[kind]) + spare + 1):
                stand_ins[f"unseen-{kind}-{number}"] = kind
        return stand_ins

    def absent_kind(self) -> str:
        """Returns a kind that the aim needs more of than there are, once every place has been seen."""
        lacking = Counter(self.wanted) - Counter(self.scene.kinds.values())
        return "" if self.scene.unexplored else next(iter(lacking), "")

    def unmet_objects(self) -> list[str]:
        """Returns the objects that the aim names and that the text has not yet brought up."""
        return sorted(objects_in(self.aim) - self.scene.objects.keys() - self.domain.constants.keys())

    def problem(
        self,
        focus: set[str],
        stand_ins: Mapping[str, str],
        *,
        optimistic: bool = False,
        barred: Iterable[Step] | None = None,
    ) -> Problem:
        """Writes the belief about the `focus` objects as a planning problem. The stand-ins are nowhere yet.

        `barred` steps may not be used; by default they are the surprises. An `optimistic` problem bars
        nothing, and takes every fact about kinds to be as the actions need it.
        """
        scene, vocabulary = self.scene, self.vocabulary
        objects = {name: types for name, types in scene.objects.items() if name in focus}
        if vocabulary.hiding:
            kind_types = vocabulary.declarations.predicates[vocabulary.kind_predicate][1].types
            objects |= dict.fromkeys(stand_ins.values(), kind_types)
            objects |= dict.fromkeys(stand_ins, (vocabulary.hiding.thing_type,))
        objects = {name: types for name, types in objects.items() if name not in self.domain.constants}
        kinds = {**scene.kinds, **stand_ins}

        guessed = [atom for atom in scene.unseen if self._guess(atom, kinds)]
        bars = () if optimistic else map(barred_fact, self.surprises if barred is None else barred)
        facts = {atom for atom in (*scene.facts, *guessed, *bars) if focus.issuperset(atom.args)}
        facts |= {Atom(vocabulary.kind_predicate, (name, kind)) for name, kind in stand_ins.items()}

        problem = Problem(
            "belief", self.domain.name, objects, frozenset(), self.aim.goal if self.aim else TRUE
        )
        members = objects_by_type(self.domain, problem)
        for name in vocabulary.kind_level:
            ranges = [members[slot.types[0]] for slot in vocabulary.declarations.predicates[name]]
            atoms = (Atom(name, args) for args in product(*ranges))
            facts |= {atom for atom in atoms if self._is_assumed(atom, kinds, optimistic)}
        problem = problem._replace(init=frozenset(facts))
        return (
            self._with_numbers(problem, focus) if self.domain.functions or totals_read(problem) else problem
        )

    def _with_numbers(self, problem: Problem, focus: set[str]) -> Problem:
        """Puts the numbers that the world can change into the state, and the others beside it."""
        functions, totals = self.domain.functions, totals_read(problem)
        changing = self.domain.changing_functions() | {total.name for total in totals}
        amounts = dict.fromkeys([*totals, *[TOTAL_COST] * (TOTAL_COST.name in functions)], 0)
        for term, amount in self.amounts().items():
            is_declared = term.name in functions and len(term.args) == len(functions[term.name])
            if (is_declared or term in totals) and focus.issuperset(term.args):
                amounts[term] = amount
        return problem._replace(
            init=problem.init.union(entry(*item) for item in amounts.items() if item[0].name in changing),
            values={term: as_number(amount) for term, amount in amounts.items() if term.name not in changing},
        )

    def _guess(self, unseen: Atom, kinds: Mapping[str, str]) -> bool:
        """Goes by what the world has predicted for the atom, and else by what is usual for its kinds."""
        if unseen in self.foreseen:
            return self.foreseen[unseen]
        return self.knowledge.facts.get(about_kinds(unseen, kinds), False)

    def _knows(self, atom: Atom) -> bool:
        return all(arg in self.scene.objects or arg in self.domain.constants for arg in atom.args)

    def _note_if_surprising(self, step: Step) -> None:
        """A refusal is a surprise if the world allows the step, or would but for its knowledge of kinds."""
        for optimistic in (False, True):
            problem = self.problem(self.focus(step.args), {}, optimistic=optimistic)
            interpreter = Interpreter(self.domain, problem)
            if not why_refused(interpreter, step, problem.init):
                self.surprises[step] = None
                for atom in conjuncts(interpreter.precondition(step)):
                    if isinstance(atom, Atom) and atom.name in self.vocabulary.kind_level:
                        self._doubted |= {about_kinds(atom, self.scene.kinds)} - self.knowledge.facts.keys()
                return

    def _is_assumed(self, atom: Atom, kinds: Mapping[str, str], optimistic: bool) -> bool:
        """An unknown fact about kinds takes the value that lets actions work, until one is refused."""
        if atom in self.scene.denied:
            return False
        is_helpful, fact = atom.name not in self._obstacles, about_kinds(atom, kinds)
        if optimistic:
            return is_helpful
        return self.knowledge.facts.get(fact, is_helpful and fact not in self._doubted)


def about_kinds(atom: Atom, kinds: Mapping[str, str]) -> str:
    """Writes the atom as a world's knowledge states it: `(heatable apple-1)` is `heatable apple`."""
    return " ".join([atom.name, *[kinds.get(arg, arg) for arg in atom.args]]).lower()


def objects_in(aim: Aim | None) -> set[str]:
    goal = aim.goal if aim else TRUE
    atoms = [*(atom for atom, _ in literals(goal)), *terms_read(goal)]
    return {arg for atom in atoms for arg in atom.args if arg[0] != "?"}


def _only_negated(domain: Domain) -> set[str]:
    """Returns the predicates that preconditions only ever need to be false."""
    needed: dict[bool, set[str]] = {True: set(), False: set()}
    for action in domain.actions.values():
        for atom, positive in literals(action.precondition):
            needed[positive].add(atom.name)
    return needed[False] - needed[True]
