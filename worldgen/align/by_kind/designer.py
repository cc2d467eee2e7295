"""Plans the way to the nearest situation that answers an open question."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from worldgen.agent.belief import Belief, about_kinds
from worldgen.align.by_kind.novelty import nearest
from worldgen.align.by_kind.possible import possible_questions
from worldgen.align.by_kind.questions import Question, trials
from worldgen.align.cases import indices
from worldgen.align.learner import Learner
from worldgen_planner import Atom, Domain, GroundTask, Interpreter, Step, why_refused
from worldgen_planner.model import TRUE, Effect, literals, substitute

_STEPS_A_TRIAL = 3  # each earlier trial of a question puts it this much further away
_SPARE_TRIALS = 2  # for those that miss the situation, or that the rules do not explain
_ASKED = Atom("a question was asked")


class Experiment(NamedTuple):
    question: Question
    steps: tuple[Step, ...]  # the last is the trial

    def still_holds(self, belief: Belief) -> bool:
        """Says whether the steps still lead to the question's situation."""
        problem = belief.problem(belief.focus(arg for step in self.steps for arg in step.args), {})
        interpreter, state = Interpreter(belief.domain, problem), problem.init
        for step in self.steps[:-1]:
            if why_refused(interpreter, step, state):
                return False
            state = interpreter.apply(step, state)
        return interpreter.holds(substitute(self.question.situation, _binding(belief, self.steps[-1])), state)


class Designer:
    """Counts how often each question has been asked, for each choice of kinds, in all and in this episode."""

    def __init__(self, learner: Learner, rng: random.Random) -> None:
        self._learner, self._rng = learner, rng
        self._asked: Counter[tuple[Question, tuple[str, ...]]] = Counter()
        self._asked_here: set[tuple[Question, tuple[str, ...]]] = set()

    def begin_episode(self) -> None:
        """A test is repeated only in another episode, so that one site's quirk does not become a rule."""
        self._asked_here = set()

    def note(self, experiment: Experiment, belief: Belief) -> None:
        """Counts an experiment whose trial is about to be made."""
        asked = experiment.question, _kinds(experiment.question, experiment.steps[-1], belief)
        self._asked[asked] += 1
        self._asked_here.add(asked)

    def design(self, belief: Belief, questions: Sequence[Question], thing: str | None) -> Experiment | None:
        """Searches a small part of the scene: this thing, what is in the hand, and one place of each kind."""
        times_tried = cache(self._times_tried)
        questions = [
            one for one in dict.fromkeys(questions) if one.varied or times_tried(one, ()) is not None
        ]
        if not questions:
            return None
        focus = self._few_objects(belief, thing)
        problem = belief.problem(focus, {})._replace(goal=TRUE)
        questions = possible_questions(questions, belief.domain, problem)
        by_name = {f"question {number}": question for number, question in enumerate(questions)}
        task = GroundTask(_with_questions(belief.domain, by_name), problem)
        steps = [task.step(operator) for operator in range(task.operator_count)]

        def trial_of(step: Step) -> Step:
            return Atom(by_name[step.name].action, step.args)

        def is_new(operator: int, state: bytes) -> bool:
            trial = trial_of(steps[operator])
            return trial not in belief.refusals or not belief.was_refused(trial, task.unpack(state), focus)

        moves: set[int] = set()
        delays: dict[int, float] = {}  # of the trials, in steps
        for operator, step in enumerate(steps):
            if (question := by_name.get(step.name)) is None:
                moves.add(operator)
                continue
            tried = times_tried(question, _kinds(question, trial_of(step), belief))
            if tried is not None and self._suits(question, trial_of(step), belief, thing):
                delays[operator] = question.detour + _STEPS_A_TRIAL * tried + self._rng.random()
        if not delays or not (path := nearest(task, moves, delays, is_new)):
            return None
        *way, last = (steps[operator] for operator in path)
        return Experiment(by_name[last.name], (*way, trial_of(last)))

    def _times_tried(self, question: Question, kinds: tuple[str, ...]) -> int | None:
        """Returns None for a question that is settled, or that must wait for another episode."""
        table = self._learner.tables[question.action]
        cases, asked = trials(table, question, kinds), self._asked[question, kinds]
        if (question, kinds) in self._asked_here and not question.unknown:
            return None
        if question.unknown or question.is_search:
            tried = max(asked, cases.bit_count() if question.needed == 1 else 0)
            return tried if tried < question.needed else None
        foreseen_refusals = table.truth(self._learner.domain.actions[question.action].precondition).false
        mispredicted = cases & ~(foreseen_refusals ^ table.worked)
        needed = question.needed + (_SPARE_TRIALS if mispredicted else 0)
        sites = {table.cases[index].site for index in indices(cases)}
        return asked if len(sites) < needed and asked < needed + _SPARE_TRIALS else None

    def _suits(self, question: Question, trial: Step, belief: Belief, thing: str | None) -> bool:
        """A search is made with the thing. A test must rest on what is known of kinds, not on a guess."""
        if question.is_search:
            return all(arg == thing for arg in trial.args if _is_thing(belief, arg))
        binding, kind_level = _binding(belief, trial), belief.vocabulary.kind_level

        def is_known(atom: Atom) -> bool:
            return about_kinds(atom.bind(binding), belief.scene.kinds) in self._learner.facts

        if question.unknown and is_known(question.unknown):
            return False
        relied_on = {atom for atom, _ in literals(question.situation) if atom.name in kind_level}
        return all(is_known(atom) for atom in relied_on if atom != question.unknown)

    def _few_objects(self, belief: Belief, thing: str | None) -> set[str]:
        """Keeps the thing, one other at random, and one of each set of places that are believed alike."""
        scene, hiding = belief.scene, belief.vocabulary.hiding
        facts = sorted(scene.facts)
        place_of = {atom.args[0]: atom.args[1] for atom in facts if hiding and atom.name == hiding.predicate}
        things = [thing] if thing else []
        things += self._rng.sample(list(place_of), min(1, len(place_of)))
        profiles = {name: {kind} for name, kind in scene.kinds.items() if name not in place_of}
        for atom in facts:
            if len(atom.args) == 1 and atom.args[0] in profiles:
                profiles[atom.args[0]].add(atom.name)
        shuffled = self._rng.sample(list(profiles), len(profiles))
        distinct = {frozenset(profiles[name]): name for name in shuffled}
        their_places = [place_of[name] for name in things if name in place_of]
        return {*distinct.values(), *things, *their_places} | (scene.objects.keys() - scene.kinds.keys())


def _with_questions(domain: Domain, questions: Mapping[str, Question]) -> Domain:
    """Adds an action for each question, which can be taken just where the question's situation holds."""
    actions = dict(domain.actions)
    for name, question in questions.items():
        action = domain.actions[question.action]
        actions[name] = action._replace(name=name, precondition=question.situation, effects=(Effect(_ASKED),))
    return domain._replace(actions=actions, predicates={**domain.predicates, _ASKED.name: ()})


def _binding(belief: Belief, step: Step) -> dict[str, str]:
    parameters = belief.domain.actions[step.name].parameters
    return {parameter.name: arg for parameter, arg in zip(parameters, step.args, strict=True)}


def _kinds(question: Question, trial: Step, belief: Belief) -> tuple[str, ...]:
    """Returns the kinds that the trial gives the question's varied parameters."""
    binding = _binding(belief, trial)
    return tuple(belief.scene.kinds.get(binding[parameter], "") for parameter in question.varied)


def _is_thing(belief: Belief, name: str) -> bool:
    hiding = belief.vocabulary.hiding
    return hiding is not None and hiding.thing_type in belief.scene.objects.get(name, ())
