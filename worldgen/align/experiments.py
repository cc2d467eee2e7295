"""Plans the way to the nearest situation that answers an open question."""

import random
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from worldgen.agent.belief import Belief, about_kinds
from worldgen.align.cases import indices
from worldgen.align.learner import Learner
from worldgen.align.novelty import nearest
from worldgen.align.questions import Question, trials
from worldgen_planner import Atom, GroundTask, Interpreter, Step, why_refused
from worldgen_planner.model import TRUE, Effect, literals, substitute

_STEPS_A_TRIAL = 3  # each earlier trial of a question puts it this much further away
_SPARE_TRIALS = 2  # for those that miss the situation, or that the rules do not explain
_ASKED = Atom("a question was asked")


class Experiment(NamedTuple):
    question: Question
    steps: tuple[Step, ...]  # the last is the trial

    def still_holds(self, belief: Belief) -> bool:
        problem = belief.problem(belief.focus(arg for step in self.steps for arg in step.args), {})
        interpreter, state = Interpreter(belief.domain, problem), problem.init
        for step in self.steps[:-1]:
            if why_refused(interpreter, step, state):
                return False
            state = interpreter.apply(step, state)
        return interpreter.holds(substitute(self.question.situation, _binding(belief, self.steps[-1])), state)


class Designer:
    def __init__(self, learner: Learner, rng: random.Random) -> None:
        self._learner, self._rng = learner, rng
        self._asked: Counter[tuple[Question, tuple[str, ...]]] = Counter()
        self._asked_here: set[tuple[Question, tuple[str, ...]]] = set()

    def enter_room(self) -> None:
        """A test is repeated only in another room, so that one room's quirk does not become a rule."""
        self._asked_here = set()

    def note(self, experiment: Experiment, belief: Belief) -> None:
        asked = experiment.question, _kinds(experiment.question, experiment.steps[-1], belief)
        self._asked[asked] += 1
        self._asked_here.add(asked)

    def design(self, belief: Belief, questions: Sequence[Question], item: str | None) -> Experiment | None:
        """In a small part of the room: this item, what is in the hand, and one place of each kind."""
        count = cache(self._count)
        questions = [one for one in dict.fromkeys(questions) if one.varied or count(one, ()) is not None]
        if not questions:
            return None
        tries = {
            f"question {number}": belief.domain.actions[question.action]._replace(
                name=f"question {number}", precondition=question.situation, effects=(Effect(_ASKED),)
            )
            for number, question in enumerate(questions)
        }
        by_name = dict(zip(tries, questions, strict=True))
        domain = belief.domain._replace(
            actions={**belief.domain.actions, **tries},
            predicates={**belief.domain.predicates, _ASKED.name: ()},
        )
        corner = self._corner(belief, item)
        task = GroundTask(domain, belief.problem(corner, {})._replace(goal=TRUE))
        steps = [task.step(operator) for operator in range(task.operator_count)]
        delays: dict[int, float] = {}
        for operator, step in enumerate(steps):
            if question := by_name.get(step.name):
                trial = Atom(question.action, step.args)
                tried = count(question, _kinds(question, trial, belief))
                if tried is not None and self._suits(question, trial, belief, item):
                    delays[operator] = question.detour + _STEPS_A_TRIAL * tried + self._rng.random()

        def is_new(operator: int, state: bytes) -> bool:
            trial = Atom(by_name[steps[operator].name].action, steps[operator].args)
            return trial not in belief.refusals or not belief.was_refused(trial, task.unpack(state), corner)

        moves = {operator for operator, step in enumerate(steps) if step.name not in by_name}
        if not delays or not (path := nearest(task, moves, delays, is_new)):
            return None
        *way, last = (steps[operator] for operator in path)
        return Experiment(by_name[last.name], (*way, Atom(by_name[last.name].action, last.args)))

    def _count(self, question: Question, kinds: tuple[str, ...]) -> int | None:
        """How often it has been tried, or None if it is settled."""
        table = self._learner.tables[question.action]
        cases, asked = trials(table, question, kinds), self._asked[question, kinds]
        if (question, kinds) in self._asked_here and not question.unknown:
            return None
        if question.unknown or question.is_search:
            tried = max(asked, cases.bit_count() if question.needed == 1 else 0)
            return tried if tried < question.needed else None
        unmet = table.truth(self._learner.domain.actions[question.action].precondition).false
        needed = question.needed + _SPARE_TRIALS * bool(cases & ~(unmet ^ table.worked))
        rooms = {table.cases[index].site for index in indices(cases)}
        return asked if len(rooms) < needed and asked < needed + _SPARE_TRIALS else None

    def _suits(self, question: Question, trial: Step, belief: Belief, item: str | None) -> bool:
        """A search is made with the item. A test must rest on what is known of kinds, not on a guess."""
        scene, binding = belief.scene, _binding(belief, trial)
        if question.is_search:
            return all(arg == item for arg in trial.args if _is_item(belief, arg))
        atoms = {
            atom for atom, _ in literals(question.situation) if atom.name in belief.vocabulary.kind_level
        }
        return all(
            (about_kinds(atom.bind(binding), scene.kinds) in self._learner.facts)
            != (atom == question.unknown)
            for atom in filter(None, {*atoms, question.unknown})
        )

    def _corner(self, belief: Belief, item: str | None) -> set[str]:
        """Of things of one kind about which the same is believed, one will do."""
        scene, hiding = belief.scene, belief.vocabulary.hiding
        facts = sorted(scene.facts)
        lying = {atom.args[0]: atom.args[1] for atom in facts if hiding and atom.name == hiding.predicate}
        items = [*filter(None, [item]), *self._rng.sample(list(lying), min(1, len(lying)))]
        profiles = {name: {kind} for name, kind in scene.kinds.items() if name not in lying}
        for atom in facts:
            if len(atom.args) == 1 and atom.args[0] in profiles:
                profiles[atom.args[0]].add(atom.name)
        shuffled = self._rng.sample(list(profiles), len(profiles))
        distinct = {frozenset(profiles[name]): name for name in shuffled}
        kept = {*distinct.values(), *items, *(lying[name] for name in items if name in lying)}
        return kept | (scene.objects.keys() - scene.kinds.keys())


def _binding(belief: Belief, step: Step) -> dict[str, str]:
    parameters = belief.domain.actions[step.name].parameters
    return {parameter.name: arg for parameter, arg in zip(parameters, step.args, strict=True)}


def _kinds(question: Question, trial: Step, belief: Belief) -> tuple[str, ...]:
    binding = _binding(belief, trial)
    return tuple(belief.scene.kinds.get(binding[parameter], "") for parameter in question.varied)


def _is_item(belief: Belief, name: str) -> bool:
    hiding = belief.vocabulary.hiding
    return hiding is not None and hiding.thing_type in belief.scene.objects[name]
