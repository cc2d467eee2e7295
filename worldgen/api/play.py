"""The one way to play: any environment's tasks, once each, into a run."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from worldgen.agent.controlled import ControlledAgent
from worldgen.agent.episode import play_episode
from worldgen.agent.loop import Agent, Policy
from worldgen.agent.score import Score
from worldgen.api.agent import AgentSettings, PolicyName
from worldgen.api.episodes import default_folder, play_into_run, text_settings
from worldgen.api.inputs import files_read
from worldgen.api.task_files import domain_file
from worldgen.batch import Progress, open_pool, with_shared_budget
from worldgen.envs.environment import BaseEnvironment, Environment, Task, across_types
from worldgen.envs.registry import load_environment, shipped_environment
from worldgen.errors import InputError
from worldgen.files import Location
from worldgen.runs.events import Episode, ModelCall, Started
from worldgen.runs.ledger import Ledger

if TYPE_CHECKING:
    from worldgen.llm import Client, ModelSettings


@dataclass(frozen=True, kw_only=True)
class PlaySettings(AgentSettings):
    """How to play. Beside these fields it has `seed`, and the arguments of `load_agent` from `policy` on."""

    data: Location | None = None  # the folder of games, for a shipped environment
    split: str | None = None  # by default, the environment's own
    limit: int | None = None  # play only this many tasks, from each type in turn
    max_steps: int | None = None  # in one episode; by default, the environment's own
    workers: int | None = None  # processes, or tasks on the Ray cluster; they share the model's budget
    ray: str | None = None  # the cluster's address
    out: Location | None = None  # the run's folder, which is resumed if it exists


def play_environment(
    environment: str | Environment,
    settings: PlaySettings | None = None,
    *,
    progress: Callable[[Progress], None] = lambda progress: None,
) -> Score:
    """Plays each task of a split once. A task that cannot be played is skipped, and named in the score.

    `environment` is "alfworld", "cooking", "MODULE:NAME" or an environment itself. Raises InputError for
    bad input or set-up, and LimitError when a budget is spent.
    """
    settings = settings or PlaySettings()
    if settings.limit is not None and settings.limit < 1:
        raise InputError(f"the limit must be at least 1 game, not {settings.limit}")
    if settings.max_steps is not None and settings.max_steps < 1:
        raise InputError(f"an episode needs at least 1 step, not {settings.max_steps}")
    with closing(load_environment(environment, settings.data)) as opened:
        split, model = settings.split or opened.default_split, settings.model_settings()
        in_order = across_types(opened.tasks(split))
        tasks = {task.name: task for task in in_order[: settings.limit]}
        recorded = settings.recorded(opened, {task.type for task in in_order})
        recorded |= text_settings(opened) | opened.settings(split)
        recorded["step_limit"] = settings.max_steps or opened.max_steps
        if opened.has_goal:  # what a lost game counts as
            recorded["max_steps"] = recorded["step_limit"]
        started = Started(
            kind="play",
            evaluation=any(task.evaluation for task in in_order),  # a later start may raise the limit
            settings=recorded,
            files=files_read(opened, settings),
            world=str(settings.world or opened.world or ""),
            planned=len(tasks),
        )
        folder = Path(
            settings.out or default_folder(opened.run_name(recorded["policy"], split), tasks, started)
        )
        with open_pool(settings.workers, settings.ray) as pool:
            if model:
                seeded = replace(model, seed=settings.seed) if model.seed is None else model
                settings = replace(settings, model=with_shared_budget(seeded, pool))
            player = _Player(opened, settings, pool.share(Ledger, folder.absolute()) if model else None)
            return play_into_run(pool, player, tasks, started, folder, progress=progress)


@dataclass(frozen=True)
class _Player:
    """Each worker gets one copy, and keeps its agent from one task to the next."""

    environment: BaseEnvironment
    settings: PlaySettings
    ledger: Ledger | None

    def __call__(self, item: tuple[Task, list[ModelCall]]) -> Episode:
        task, paid_for = item
        if self._client and self.ledger:
            self._client.begin(paid_for, partial(self.ledger.add, task.name))
        if controller := self.environment.controller(task):
            agent: Agent = ControlledAgent(self.environment.adapter(), controller, self._policy)
        else:
            agent = self._agent
        return play_episode(agent, self.environment, task, self.settings.max_steps)

    @cached_property
    def _client(self) -> "Client | None":
        return self.settings.client()

    @cached_property
    def _agent(self) -> Agent:
        return self.settings.agent_for(self.environment, self._client)

    @cached_property
    def _policy(self) -> Policy:
        return self.settings.policy_for(self._client)


def play(
    data: Location | None = None,
    split: str = "valid_unseen",
    *,
    policy: PolicyName = "planner",
    world: Location | None = None,
    model: "ModelSettings | str | None" = None,
    overrule: bool = True,
    goals: Literal["template", "human"] = "template",
    examples: Location | None = None,
    sandbox: str | None = None,
    engine: Literal["native", "official"] = "native",
    limit: int | None = None,
    workers: int | None = None,
    ray: str | None = None,
    out: Location | None = None,
    offer_download: bool = False,
    progress: Callable[[Progress], None] = lambda progress: None,
) -> Score:
    """Plays ALFWorld: `play_environment`, on the games of `find_games`."""
    agent = PlaySettings(
        policy=policy, world=world, model=model, overrule=overrule, examples=examples, sandbox=sandbox
    )
    settings = replace(agent, split=split, limit=limit, workers=workers, ray=ray, out=out)
    environment = shipped_environment("alfworld", data, engine, goals, offer_download)
    return play_environment(environment, settings, progress=progress)


def play_pddl(
    domain: Location,
    problems: Sequence[Location],
    world: Location,
    *,
    policy: PolicyName = "planner",
    model: "ModelSettings | str | None" = None,
    overrule: bool = True,
    examples: Location | None = None,
    sandbox: str | None = None,
    max_steps: int = 500,
    workers: int | None = None,
    ray: str | None = None,
    out: Location | None = None,
    progress: Callable[[Progress], None] = lambda progress: None,
) -> Score:
    """Plays each problem once. `domain` runs the game, and the agent plans in `world`."""
    agent = PlaySettings(
        policy=policy, world=world, model=model, overrule=overrule, examples=examples, sandbox=sandbox
    )
    environment = shipped_environment("pddl", domain_file(domain), problems, max_steps)
    return play_environment(environment, replace(agent, workers=workers, ray=ray, out=out), progress=progress)
