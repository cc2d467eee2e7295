"""The policy that learns: it finds what the task needs, runs experiments with it, and then does the task."""

import random
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from worldgen.agent.belief import Belief
from worldgen.agent.lookahead import Lookahead, Stuck
from worldgen.agent.loop import Situation
from worldgen.agent.priors import chances
from worldgen.align.experiments import Designer, Experiment
from worldgen.align.questions import open_questions
from worldgen.align.recorder import Recorder
from worldgen.envs.adapter import Adapter, Aim
from worldgen.runs.events import Step
from worldgen_planner import Atom, Interpreter, why_refused
from worldgen_planner.model import TRUE

_BARREN_ROOMS = 2  # a kind that gave no experiment in this many is left alone, unless a task needs it


class Explorer:
    """With `survey`, it also looks in every place, and tries each action on every kind that it meets."""

    def __init__(self, recorder: Recorder, seed: int, *, survey: bool) -> None:
        self._recorder, self._survey = recorder, survey
        self._designer = Designer(recorder.learner, random.Random(seed))
        self._experiment: Experiment | None = None
        self._spent: set[tuple[str, bool]] = set()  # kinds with which no experiment is left in this room
        self._barren: Counter[str] = Counter()
        self._visits: list[tuple[str, str]] = []  # the commands given to see into places, each with its place

    def choose(self, situation: Situation) -> Step:
        belief, adapter = situation.lookahead.belief, situation.adapter
        if self._recorder.catch_up(belief):
            self._experiment, self._spent, self._barren = None, set(), Counter()
        if not situation.history:
            self._experiment, self._spent, self._visits = None, set(), []
            self._designer.enter_room()
        plan: list[str] = []
        last = adapter.step_for(situation.history[-1].command) if situation.history else None
        if last and belief.scene.outcome == "excused" and last.args[0] in belief.scene.unexplored:
            command, meant = adapter.look_at(last.args[0]), None
        elif chosen := self._inquiry(situation):
            command, meant = chosen
        else:
            # Doubting one condition at a time is no help to a world that still lacks whole actions.
            is_whole = all(action.effects for action in self._recorder.learner.domain.actions.values())
            plan = situation.lookahead.plan(recovering=is_whole)
            command, meant = plan[0], situation.lookahead.meant(plan[0])
        self._recorder.expect(belief, adapter.step_for(command), meant)
        return Step(observation=situation.observation, command=command, plan=plan)

    def _inquiry(self, situation: Situation) -> tuple[str, Atom | None] | None:
        """A command that is given in order to learn, with its step. None leaves the choice to the planner."""
        belief, adapter = situation.lookahead.belief, situation.adapter
        if not (self._experiment and self._experiment.still_holds(belief)):
            self._experiment = None
            if (self._survey or belief.missing()) and (visit := self._visit(belief, adapter)):
                return visit, None
            self._experiment = self._design(belief, stuck=not _has_plan(situation.lookahead))
        if self._experiment is None:
            return None
        step, *rest = self._experiment.steps
        if not rest:
            self._designer.note(self._experiment, belief)
        self._experiment = self._experiment._replace(steps=tuple(rest)) if rest else None
        if situation.lookahead.repeats_a_refusal(step):
            belief.refuse(step)
            return self._inquiry(situation)
        return adapter.command_for(step), step

    def _visit(self, belief: Belief, adapter: Adapter) -> str:
        """Does to the likeliest unexplored place each thing that has been done to a place before."""
        tables, kind = self._recorder.learner.tables, next(iter(belief.missing().values()), "")
        latest = self._visits[-1][1] if self._visits else ""
        for place in sorted(chances(belief.knowledge, belief.scene, kind), key=lambda place: place != latest):
            problem = belief.problem({place, *(belief.scene.objects.keys() - belief.scene.kinds.keys())}, {})
            interpreter = Interpreter(belief.domain, problem)
            for step in (Atom(name, (place,)) for name, table in tables.items() if table.worked):
                if step not in belief.refusals and not why_refused(interpreter, step, problem.init):
                    visit = adapter.command_for(step), place
                    if visit not in self._visits:
                        self._visits.append(visit)
                        return visit[0]
        return ""

    def _design(self, belief: Belief, stuck: bool) -> Experiment | None:
        for kind, item in _items(belief):
            is_wanted = kind in belief.wanted
            is_eager = stuck and is_wanted
            if (kind, is_eager) not in self._spent and (
                is_wanted or stuck or self._barren[kind] < _BARREN_ROOMS
            ):
                questions = open_questions(self._recorder.learner, stuck=is_eager, survey=self._survey)
                if experiment := self._designer.design(belief, list(questions), item):
                    return experiment
                self._spent.add((kind, is_eager))
                self._barren[kind] += 1
        return None


def _items(belief: Belief) -> Iterator[tuple[str, str | None]]:
    """Each with its kind: the task's own first, and of those the one in hand."""
    scene, hiding, at_hand = belief.scene, belief.vocabulary.hiding, belief.pursuing(Aim(TRUE)).focus()
    items = [name for name in scene.kinds if hiding and hiding.thing_type in scene.objects[name]]
    items.sort(key=lambda name: (scene.kinds[name] not in belief.wanted, name not in at_hand))
    yield from ((scene.kinds[name], name) for name in items)
    yield "", None


def _has_plan(lookahead: Lookahead) -> bool:
    with suppress(Stuck):
        return bool(lookahead.plan(recovering=False))
    return False
