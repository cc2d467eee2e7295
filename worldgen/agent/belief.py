"""What the agent takes to be so in one episode: the scene, the world's knowledge, and what was refused."""

from collections import Counter
from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import replace
from itertools import product

from worldgen.agent.rules import Rules
from worldgen.envs.adapter import Aim, Scene, Vocabulary
from worldgen_planner import Atom, Domain, Interpreter, Problem, State, Step, why_refused
from worldgen_planner.model import TRUE, Not, Variable, all_of, conjuncts, literals, objects_by_type


class Belief:
    def __init__(self, rules: Rules, vocabulary: Vocabulary, scene: Scene) -> None:
        self.vocabulary = vocabulary
        self.scene = scene
        self.aims = scene.aims  # those not yet given up; the first is pursued
        self.done: tuple[Step, ...] = ()  # the steps that have worked
        self.refusals: dict[Step, list[Scene]] = {}  # with the scenes in which each was tried
        self.searches_given_up = 0
        self._out_of_sight: set[str] = set()
        self.adopt(rules)

    @property
    def wanted(self) -> tuple[str, ...]:
        return self.aims[0].wanted if self.aims else ()

    def adopt(self, rules: Rules) -> None:
        """Goes by these rules from now on. They may explain what came as a surprise before."""
        self.domain = _heeding_refusals(rules.domain)
        self.knowledge = rules.knowledge
        self.surprises: dict[Step, None] = {}  # the refused steps that the world had allowed
        self._doubted: set[str] = set()  # unknown kind-level facts that such a step relied on
        self._hindrances = _only_negated(rules.domain)
        for step, scenes in self.refusals.items():
            for scene in scenes:
                then = copy(self)
                then.scene = scene
                then._judge(step)

    def update(self, scene: Scene, step: Step | None) -> None:
        if step is not None and scene.outcome == "refused":
            self.refuse(step)
        elif step is not None and scene.outcome == "done":
            self.done += (step,)
        self.scene = self._within_sight(scene)

    def lose_sight_of(self, place: str) -> None:
        """Stops guessing about a place that looking did not reveal."""
        self._out_of_sight.add(place)
        self.scene = self._within_sight(self.scene)

    def refuse(self, step: Step) -> None:
        """Notes that the step does not work in the present scene."""
        self.refusals.setdefault(step, []).append(self.scene)
        self._judge(step)

    def was_refused(self, step: Step, state: State, focus: set[str] | None = None) -> bool:
        """Whether trying the step in this state, which covers the `focus`, would be trying nothing new."""
        focus, vocabulary = focus or self.focus(step.args), self.vocabulary
        observed = vocabulary.declarations.predicates.keys() - {
            vocabulary.kind_predicate,
            *vocabulary.kind_level,
        }
        return any(
            all(
                atom in scene.unseen or not scene.objects.keys() >= set(atom.args)
                for atom in state ^ scene.facts
                if atom.name in observed and focus.issuperset(atom.args)
            )
            for scene in self.refusals.get(step, ())
        )

    def pursuing(self, aim: Aim) -> "Belief":
        other = copy(self)
        other.aims = (aim,)
        return other

    def focus(self, named: Iterable[str] = ()) -> set[str]:
        """All objects but the hidden things that lie about and have nothing to do with the goal."""
        scene, hiding, wanted = self.scene, self.vocabulary.hiding, self.wanted
        lying = {atom.args[0] for atom in scene.facts if hiding and atom.name == hiding.predicate}
        idle = {thing for thing in lying if scene.kinds.get(thing) not in wanted}
        return scene.objects.keys() - (idle - set(named))

    def missing(self, spare: int = 0) -> dict[str, str]:
        """Stand-ins, with their kinds, for the things that the goal needs and that have not been seen."""
        seen, wanted = Counter(self.scene.kinds.values()), Counter(self.wanted)
        return {
            f"unseen-{kind}-{number + 1}": kind
            for kind, count in wanted.items()
            for number in range(max(0, count - seen[kind]) + spare if self.scene.unexplored else 0)
        }

    def absent_kind(self) -> str:
        """A kind that the goal needs more of than the whole room holds, if there is one."""
        lacking = Counter(self.wanted) - Counter(self.scene.kinds.values())
        return "" if self.scene.unexplored else next(iter(lacking), "")

    def problem(
        self, focus: set[str], missing: Mapping[str, str], *, hopeful: bool = False, bold: bool = False
    ) -> Problem:
        """The stand-ins are nowhere yet. A hopeful problem forgets all that speaks against an action.

        A bold one is for rules that allow more than the world's, so it bars every step that was refused.
        """
        scene, vocabulary = self.scene, self.vocabulary
        objects = {name: types for name, types in scene.objects.items() if name in focus}
        if vocabulary.hiding:
            kind_types = vocabulary.declarations.predicates[vocabulary.kind_predicate][1].types
            objects |= dict.fromkeys(missing.values(), kind_types)
            objects |= dict.fromkeys(missing, (vocabulary.hiding.thing_type,))
        kinds = {**scene.kinds, **missing}
        facts = {atom for atom in scene.facts if focus.issuperset(atom.args)}
        facts |= {Atom(vocabulary.kind_predicate, (name, kind)) for name, kind in missing.items()}
        facts |= {
            atom
            for atom in scene.unseen
            if self.knowledge.facts.get(about_kinds(atom, kinds)) and focus.issuperset(atom.args)
        }
        barred = () if hopeful else self.refusals if bold else self.surprises
        facts |= {_refusal(step) for step in barred if focus.issuperset(step.args)}
        objects = {name: types for name, types in objects.items() if name not in self.domain.constants}
        goal = self.aims[0].goal if self.aims else TRUE
        problem = Problem("belief", self.domain.name, objects, frozenset(), goal)
        members = objects_by_type(self.domain, problem)
        for name in vocabulary.kind_level:
            ranges = [members[item.types[0]] for item in vocabulary.declarations.predicates[name]]
            atoms = (Atom(name, args) for args in product(*ranges))
            facts |= {atom for atom in atoms if self._is_granted(atom, kinds, hopeful)}
        return problem._replace(init=frozenset(facts))

    def _within_sight(self, scene: Scene) -> Scene:
        if not (hidden := self._out_of_sight):
            return scene
        unexplored = tuple(place for place in scene.unexplored if place not in hidden)
        unseen = frozenset(atom for atom in scene.unseen if hidden.isdisjoint(atom.args))
        return replace(scene, unexplored=unexplored, unseen=unseen)

    def _judge(self, step: Step) -> None:
        """Was the refusal of this step, in the present scene, a surprise?"""
        for hopeful in (False, True):
            problem = self.problem(self.focus(step.args), {}, hopeful=hopeful)
            interpreter = Interpreter(self.domain, problem)
            if not why_refused(interpreter, step, problem.init):
                self.surprises[step] = None
                for atom in conjuncts(interpreter.precondition(step)):
                    if isinstance(atom, Atom) and atom.name in self.vocabulary.kind_level:
                        self._doubted |= {about_kinds(atom, self.scene.kinds)} - self.knowledge.facts.keys()
                return

    def _is_granted(self, atom: Atom, kinds: Mapping[str, str], hopeful: bool) -> bool:
        if atom in self.scene.denied:
            return False
        favourable, fact = atom.name not in self._hindrances, about_kinds(atom, kinds)
        return (
            favourable
            if hopeful
            else self.knowledge.facts.get(fact, favourable and fact not in self._doubted)
        )


def about_kinds(atom: Atom, kinds: Mapping[str, str]) -> str:
    """The atom as a world's knowledge states it: `(heatable apple-1)` is `heatable apple`."""
    return " ".join([atom.name, *[kinds.get(arg, arg) for arg in atom.args]])


def _refusal(step: Step) -> Atom:
    return Atom(f"refused-{step.name}", step.args)


def _heeding_refusals(domain: Domain) -> Domain:
    """The domain, with each action also needing not to have been refused."""
    actions, predicates = dict(domain.actions), dict(domain.predicates)
    for name, action in domain.actions.items():
        refusal = _refusal(Atom(name, tuple(parameter.name for parameter in action.parameters)))
        predicates[refusal.name] = tuple(map(Variable, refusal.args))
        actions[name] = action._replace(precondition=all_of(action.precondition, Not(refusal)))
    return domain._replace(actions=actions, predicates=predicates)


def _only_negated(domain: Domain) -> set[str]:
    uses = {(a.name, sign) for action in domain.actions.values() for a, sign in literals(action.precondition)}
    return {name for name, positive in uses if not positive and (name, True) not in uses}
