"""An agent for anyone's own harness, and the settings from which `play` builds one in each worker."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, get_args

from worldgen.agent.examples import Examples
from worldgen.agent.loop import Agent, PlannerPolicy, Policy, Situation
from worldgen.agent.rules import load_rules
from worldgen.envs.adapter import Adapter
from worldgen.envs.alfworld.adapter import AlfworldAdapter
from worldgen.envs.alfworld.game import Game
from worldgen.envs.alfworld.instructions import Instructed, instructions_for
from worldgen.envs.alfworld.task_reader import TaskReader
from worldgen.errors import InputError
from worldgen.files import Location
from worldgen.runs import open_run
from worldgen.runs.events import Step
from worldgen.world import World, open_world, shipped_world
from worldgen_planner import write_domain

if TYPE_CHECKING:
    from worldgen.llm import Client, ModelSettings

PolicyName: TypeAlias = Literal["planner", "llm", "guarded", "mpc"]
Goals: TypeAlias = Literal["template", "human"]


def load_agent(
    environment: Literal["alfworld"] | Adapter = "alfworld",
    policy: PolicyName | Policy = "planner",
    world: Location | None = None,
    *,
    model: "ModelSettings | str | None" = None,
    overrule: bool = True,
    examples: Location | None = None,
    sandbox: str | None = None,
) -> Agent:
    """Call `reset()` before each episode, then `act(observation)` for each command.

    `world` is a world's folder; ALFWorld's defaults to the shipped household. `model` defaults to the
    environment's settings, `overrule` is for the `mpc` policy, `examples` is a run whose won episodes the
    model may be shown, and `sandbox` names the backend for a world's Python rules.
    """
    if isinstance(environment, str) and environment != "alfworld":
        raise InputError(f"there is no environment called {environment!r}; pass alfworld or an adapter")
    settings = AgentSettings(
        policy, world, model_for(policy, model), overrule, examples=examples, sandbox=sandbox
    )
    return settings.build(None if isinstance(environment, str) else environment)


@dataclass(frozen=True)
class AgentSettings:
    """The arguments of `load_agent`, in a form that can be pickled."""

    policy: PolicyName | Policy = "planner"
    world: Location | None = None
    model: "ModelSettings | None" = None  # as `model_for` gives it
    overrule: bool = True
    goals: Goals = "template"
    examples: Location | None = None
    sandbox: str | None = None

    def build(self, adapter: Adapter | None = None) -> Agent:
        """For ALFWorld, unless another environment's adapter is given."""
        if adapter and self.world is None:
            raise InputError("only ALFWorld has a shipped world; name the world to plan in")
        world = household(self.world)
        rules = load_rules(world, (adapter or AlfworldAdapter).vocabulary)
        client = self._client()
        policy = self._policy(client)
        if adapter is None:
            reader = TaskReader(world, rules.knowledge.priors.keys(), client)
            adapter, policy = AlfworldAdapter(reader), _WithGoalCalls(policy, reader)
        return Agent(adapter, rules, policy, self.sandbox)

    def recorded(self, adapter: Adapter | None = None) -> dict[str, Any]:
        """What a run notes of these settings, so as to be resumed only with the same. Raises as `build`."""
        if self.goals not in get_args(Goals):
            raise InputError(f"there are no goals called {self.goals!r}; choose template or human")
        agent = self.build(adapter)
        world = write_domain(agent.rules.domain) + agent.rules.knowledge.model_dump_json()
        return {
            "instructions": agent.adapter.instructions,
            "policy": self.policy if isinstance(self.policy, str) else type(self.policy).__name__,
            "overrule": self.overrule,
            "model": self.model.model if self.model else None,
            "goals": self.goals,
            "examples": os.fspath(self.examples) if self.examples else None,
            "world": hashlib.sha256(world.encode()).hexdigest()[:16],
        }

    def instructed(self, game: Game, path: Path) -> Game:
        """The game from `path`, with its task worded as `goals` says."""
        if self.goals == "template":
            return game
        if not (instructions := instructions_for(path)):
            raise InputError(f"{path.parent} holds no instruction that a person wrote")
        return Instructed(game, instructions[0])

    def _client(self) -> "Client | None":
        if isinstance(self.policy, str) and self.policy not in (names := get_args(PolicyName)):
            raise InputError(f"there is no policy called {self.policy!r}; choose one of {', '.join(names)}")
        return client_for(self.model)

    def _policy(self, client: "Client | None") -> Policy:
        if not isinstance(self.policy, str):
            return self.policy
        if self.policy == "planner" or client is None:
            if self.examples:
                raise InputError("examples are for a language model, and the planner policy asks none")
            return PlannerPolicy()
        from worldgen.agent.guided import Advisor, GuardedPolicy, LlmPolicy, MpcPolicy

        advisor = Advisor(client, Examples(open_run(Path(self.examples))) if self.examples else None)
        if self.policy == "mpc":
            return MpcPolicy(advisor, overrule=self.overrule)
        return LlmPolicy(advisor) if self.policy == "llm" else GuardedPolicy(advisor)


def model_for(policy: PolicyName | Policy, model: "ModelSettings | str | None") -> "ModelSettings | None":
    """None if no model is named and the policy needs none."""
    if model is None and policy not in ("llm", "guarded", "mpc"):
        return None
    from worldgen.llm import ModelSettings  # openai is slow to load

    return ModelSettings.given(model)


def client_for(model: "ModelSettings | str | None") -> "Client | None":
    if model is None:
        return None
    from worldgen.llm import Client, ModelSettings  # openai is slow to load

    return Client(ModelSettings.given(model))


def household(world: Location | None) -> World:
    return shipped_world("household") if world is None else open_world(Path(world))


@dataclass(frozen=True)
class _WithGoalCalls:
    """Logs the call that read the task, if there was one, with the episode's first step."""

    policy: Policy
    reader: TaskReader

    def choose(self, situation: Situation) -> Step:
        step = self.policy.choose(situation)
        if situation.history or not self.reader.calls:
            return step
        return step.model_copy(update={"calls": [*self.reader.calls, *step.calls]})
