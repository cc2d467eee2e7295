"""Finds what the task needs, and then experiments with it and with things of other kinds."""

import random
from collections import Counter
from collections.abc import Iterator

from worldgen.agent.belief import Belief
from worldgen.agent.lookahead import Lookahead
from worldgen.agent.loop import Situation
from worldgen.agent.priors import chances
from worldgen.align.by_kind.designer import Designer, Experiment
from worldgen.align.by_kind.questions import open_questions
from worldgen.align.learner import Learner
from worldgen.envs.adapter import Adapter
from worldgen_planner import Atom, Interpreter, why_refused

_MOST_FRUITLESS_TRIES = 2  # a kind that gave no experiment so often is left alone, unless a task needs it


class KindStrategy:
    """With `survey`, it also looks in every place, and tries each action on every kind that it meets."""

    def __init__(self, learner: Learner, rng: random.Random, *, survey: bool) -> None:
        self._learner, self._survey = learner, survey
        self._designer = Designer(learner, rng)
        self._fruitless: Counter[str] = Counter()
        self.begin_episode()

    def begin_episode(self) -> None:
        self._experiment: Experiment | None = None
        # The kinds with which no experiment is left here, each with whether the long searches were included.
        self._spent: set[tuple[str, bool]] = set()
        self._visits: list[tuple[str, str]] = []  # the commands given to see into places, each with its place
        self._designer.begin_episode()

    def rules_changed(self) -> None:
        self._experiment, self._spent, self._fruitless = None, set(), Counter()

    def game_lost(self) -> None:
        """Changes nothing, since its experiments already wait until the task's things are found."""

    def may_doubt_the_world(self) -> bool:
        """Doubting one condition at a time is no help to a world that still lacks whole actions."""
        return all(action.effects for action in self._learner.domain.actions.values())

    def quiet_streak(self, so_far: int, won: bool) -> int:
        """A lost episode does not count: it may have had an experiment left, or a world that knows no way."""
        return so_far + won

    def why_finished(self, streak: int) -> str:
        if self._learner.unexercised():
            return ""
        return f"every action has worked, and no rule has had to change for {streak} won episodes"

    def next_command(self, situation: Situation) -> str | None:
        lookahead, adapter = situation.lookahead, situation.adapter
        scene = lookahead.belief.scene
        last = adapter.step_for(situation.history[-1].command) if situation.history else None
        if last and last.args and scene.outcome == "excused" and last.args[0] in scene.unexplored:
            return adapter.look_at(last.args[0])  # the step was needless, so its place is within reach
        return self._experiment_command(lookahead, adapter)

    def _experiment_command(self, lookahead: Lookahead, adapter: Adapter) -> str | None:
        belief = lookahead.belief
        if not (self._experiment and self._experiment.still_holds(belief)):
            self._experiment = None
            if (self._survey or belief.stand_ins()) and (visit := self._visit(belief, adapter)):
                return visit
            self._experiment = self._design(belief, stuck=not lookahead.has_plan())
        if self._experiment is None:
            return None
        step, *rest = self._experiment.steps
        if not rest:
            self._designer.note(self._experiment, belief)
        self._experiment = self._experiment._replace(steps=tuple(rest)) if rest else None
        if lookahead.reads_as_another_refused_step(step):
            belief.refuse(step)
            return self._experiment_command(lookahead, adapter)
        return lookahead.command_for(step)

    def _visit(self, belief: Belief, adapter: Adapter) -> str:
        """Does to the likeliest unexplored place each thing that has been done to a place before."""
        sought = next(iter(belief.stand_ins().values()), "")
        latest = self._visits[-1][1] if self._visits else ""
        without_kind = belief.scene.objects.keys() - belief.scene.kinds.keys()
        exercised = [name for name, table in self._learner.tables.items() if table.worked]
        for place in sorted(
            chances(belief.knowledge, belief.scene, sought), key=lambda place: place != latest
        ):
            problem = belief.problem({place, *without_kind}, {})
            interpreter = Interpreter(belief.domain, problem)
            for step in (Atom(name, (place,)) for name in exercised):
                if step in belief.refusals or why_refused(interpreter, step, problem.init):
                    continue
                if (command := adapter.command_for(step), place) not in self._visits:
                    self._visits.append((command, place))
                    return command
        return ""

    def _design(self, belief: Belief, stuck: bool) -> Experiment | None:
        """Returns an experiment with the first thing that has one."""
        for kind, thing in _things(belief):
            is_wanted = kind in belief.wanted
            searches_long = stuck and is_wanted
            is_worth_trying = is_wanted or stuck or self._fruitless[kind] < _MOST_FRUITLESS_TRIES
            if (kind, searches_long) in self._spent or not is_worth_trying:
                continue
            questions = open_questions(self._learner, stuck=searches_long, survey=self._survey)
            if experiment := self._designer.design(belief, list(questions), thing):
                return experiment
            self._spent.add((kind, searches_long))
            self._fruitless[kind] += 1
        return None


def _things(belief: Belief) -> Iterator[tuple[str, str | None]]:
    """Yields each kind and thing: the task's own first, and of those the one in hand. Last comes none."""
    scene, hiding = belief.scene, belief.vocabulary.hiding
    assert hiding is not None
    lying = {atom.args[0] for atom in scene.facts if atom.name == hiding.predicate}
    things = [name for name in scene.kinds if hiding.thing_type in scene.objects[name]]
    things.sort(key=lambda name: (scene.kinds[name] not in belief.wanted, name in lying))
    for name in things:
        yield scene.kinds[name], name
    yield "", None
