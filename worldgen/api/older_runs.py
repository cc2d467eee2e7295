"""Brings a run of release 0.1 up to date as it is read: its steps did not hold what each command did."""

from collections.abc import Iterator
from typing import TypeVar, cast

from worldgen.agent.scene_log import SceneLog, outcome_fields
from worldgen.envs.adapter import Adapter
from worldgen.envs.alfworld.adapter import AlfworldAdapter
from worldgen.envs.alfworld.environment import group_of
from worldgen.envs.pddl.adapter import PddlAdapter
from worldgen.errors import planner_errors
from worldgen.runs import Run
from worldgen.runs.events import Episode, Record
from worldgen_planner import parse_domain

_Wanted = TypeVar("_Wanted", bound=Record)


@planner_errors()
def upgraded(run: Run) -> Run:
    """Returns the run as this release would have logged it. The file is left as it is."""
    settings = run.started.settings
    if "kind_level" in settings:
        return run
    if settings.get("environment") == "alfworld":
        return _Reread(run, AlfworldAdapter())
    if settings.get("environment") == "pddl":
        return _Reread(run, PddlAdapter(parse_domain(settings["vocabulary"]).value))
    return run


class _Reread(Run):
    """Reads the logged text again, with the adapter of one of the two environments that there were."""

    def __init__(self, run: Run, adapter: Adapter) -> None:
        settings = {**run.started.settings, "kind_level": sorted(adapter.vocabulary.kind_level)}
        super().__init__(run.folder, run.started.model_copy(update={"settings": settings}))
        self._adapter = adapter

    def events(self, wanted: type[_Wanted]) -> Iterator[_Wanted]:
        for event in super().events(wanted):
            yield cast(_Wanted, self._with_effects(event)) if isinstance(event, Episode) else event

    def _with_effects(self, episode: Episode) -> Episode:
        if not episode.steps or episode.steps[0].effects is not None:  # it may have been resumed since
            return episode
        adapter, log, steps = self._adapter, SceneLog(self._adapter.vocabulary), []
        scene = adapter.observe(episode.steps[0].observation, None)
        answers = [*(step.observation for step in episode.steps[1:]), episode.last_observation]
        for step, answer in zip(episode.steps, answers, strict=True):
            belief, action = {**step.belief, **log.changes(scene, None, ())}, adapter.step_for(step.command)
            before, scene = scene, adapter.observe(answer, step.command)
            fields = outcome_fields(before, action, scene, adapter.vocabulary)
            steps.append(
                step.model_copy(
                    update={"belief": belief, "action": fields["action"], "effects": fields["effects"]}
                )
            )
        return episode.model_copy(update={"steps": steps, "group": group_of(episode.game)})
