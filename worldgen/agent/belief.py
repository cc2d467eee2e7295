"""What the agent takes to be so in one episode: the scene, the world's knowledge, and what was refused."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import product

from worldgen.agent.rules import Rules
from worldgen.envs.adapter import Scene, Vocabulary
from worldgen_planner import Atom, Domain, Interpreter, Problem, State, Step, why_refused
from worldgen_planner.model import TRUE, Not, Variable, all_of, conjuncts, literals, objects_by_type


class Belief:
    def __init__(self, rules: Rules, vocabulary: Vocabulary, scene: Scene) -> None:
        self.domain = _heeding_refusals(rules.domain)
        self.knowledge = rules.knowledge
        self.vocabulary = vocabulary
        self.scene = scene
        self.surprises: dict[
            Step, set[State]
        ] = {}  # steps that the world allowed, and where they were refused
        self._doubted: set[str] = set()  # unknown kind-level facts that such a step relied on
        self._hindrances = _only_negated(rules.domain)

    def update(self, scene: Scene, step: Step | None) -> None:
        if step is not None and scene.outcome == "refused":
            problem = self.problem(self.focus(step.args), {}, hopeful=True)
            interpreter = Interpreter(self.domain, problem)
            if not why_refused(interpreter, step, problem.init):
                self.surprises.setdefault(step, set()).add(self.situation(problem.init))
                for atom in conjuncts(interpreter.precondition(step)):
                    if isinstance(atom, Atom) and atom.name in self.vocabulary.kind_level:
                        self._doubted |= {about_kinds(atom, scene.kinds)} - self.knowledge.facts.keys()
        self.scene = scene

    def situation(self, state: State) -> State:
        """The part of a state that tells whether trying a step again is trying something new."""
        fluents, hiding = self.domain.fluents(), self.vocabulary.hiding
        return frozenset(
            atom
            for atom in state - self.scene.unseen
            if atom.name in fluents and not (hiding and atom.name == hiding.predicate)
        )

    def focus(self, named: Iterable[str] = ()) -> set[str]:
        """All objects but the hidden things that lie about and have nothing to do with the goal."""
        scene, hiding = self.scene, self.vocabulary.hiding
        lying = {atom.args[0] for atom in scene.facts if hiding and atom.name == hiding.predicate}
        idle = {thing for thing in lying if scene.kinds.get(thing) not in scene.wanted}
        return scene.objects.keys() - (idle - set(named))

    def missing(self, spare: int = 0) -> dict[str, str]:
        """Stand-ins, with their kinds, for the things that the goal needs and that have not been seen."""
        seen, wanted = Counter(self.scene.kinds.values()), Counter(self.scene.wanted)
        return {
            f"unseen-{kind}-{number + 1}": kind
            for kind, count in wanted.items()
            for number in range(max(0, count - seen[kind]) + spare if self.scene.unexplored else 0)
        }

    def problem(self, focus: set[str], missing: Mapping[str, str], *, hopeful: bool = False) -> Problem:
        """The stand-ins are nowhere yet. A hopeful problem forgets all that speaks against an action."""
        scene, vocabulary = self.scene, self.vocabulary
        objects = {name: types for name, types in scene.objects.items() if name in focus}
        if vocabulary.hiding:
            objects |= dict.fromkeys(missing, (vocabulary.hiding.thing_type,))
        kinds = {**scene.kinds, **missing}
        facts = {atom for atom in scene.facts if focus.issuperset(atom.args)}
        facts |= {Atom(vocabulary.kind_predicate, (name, kind)) for name, kind in missing.items()}
        facts |= {atom for atom in scene.unseen if self.knowledge.facts.get(about_kinds(atom, kinds))}
        if not hopeful:
            facts |= {_refusal(step) for step in self.surprises if focus.issuperset(step.args)}
        objects = {name: types for name, types in objects.items() if name not in self.domain.constants}
        problem = Problem("belief", self.domain.name, objects, frozenset(), scene.goal or TRUE)
        members = objects_by_type(self.domain, problem)
        for name in vocabulary.kind_level:
            ranges = [members[item.types[0]] for item in vocabulary.declarations.predicates[name]]
            atoms = (Atom(name, args) for args in product(*ranges))
            facts |= {atom for atom in atoms if self._is_granted(atom, kinds, hopeful)}
        return problem._replace(init=frozenset(facts))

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
