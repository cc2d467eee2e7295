"""An agent for anyone's own harness, and the settings from which `play` builds one in each worker."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, get_args

from worldgen.agent.examples import Examples
from worldgen.agent.loop import Agent, PlannerPolicy, Policy
from worldgen.agent.rules import load_rules
from worldgen.envs.adapter import Adapter
from worldgen.envs.alfworld.adapter import AlfworldAdapter
from worldgen.envs.alfworld.game import Game
from worldgen.envs.alfworld.instructions import Instructed, instructions_for
from worldgen.errors import InputError
from worldgen.runs import open_run
from worldgen.world import World, open_world, shipped_world
from worldgen_planner import write_domain

if TYPE_CHECKING:
    from worldgen.llm import ModelSettings

PolicyName: TypeAlias = Literal["planner", "llm", "guarded", "mpc"]
Goals: TypeAlias = Literal["template", "human"]


def load_agent(
    environment: Literal["alfworld"] | Adapter = "alfworld",
    policy: PolicyName | Policy = "planner",
    world: str | os.PathLike[str] | None = None,
    *,
    model: "ModelSettings | None" = None,
    overrule: bool = True,
    examples: str | os.PathLike[str] | None = None,
    sandbox: str | None = None,
) -> Agent:
    """Call `reset()` before each episode, then `act(observation)` for each command.

    `world` is a world's folder; ALFWorld's defaults to the shipped household. `model` defaults to the
    environment's settings, `overrule` is for the `mpc` policy, `examples` is a run whose won episodes the
    model may be shown, and `sandbox` names the backend for a world's Python rules.
    """
    if isinstance(environment, str) and environment != "alfworld":
        raise InputError(f"there is no environment called {environment!r}; pass alfworld or an adapter")
    settings = AgentSettings(policy, world, model, overrule, examples=examples, sandbox=sandbox)
    return settings.build(None if isinstance(environment, str) else environment)


@dataclass(frozen=True)
class AgentSettings:
    """The arguments of `load_agent`, in a form that can be pickled."""

    policy: PolicyName | Policy = "planner"
    world: str | os.PathLike[str] | None = None
    model: "ModelSettings | None" = None
    overrule: bool = True
    goals: Goals = "template"
    examples: str | os.PathLike[str] | None = None
    sandbox: str | None = None

    def build(self, adapter: Adapter | None = None) -> Agent:
        """For ALFWorld, unless another environment's adapter is given."""
        if adapter and self.world is None:
            raise InputError("only ALFWorld has a shipped world; name the world to plan in")
        adapter = adapter or AlfworldAdapter()
        rules = load_rules(household(self.world), adapter.vocabulary)
        if not isinstance(self.policy, str):
            return Agent(adapter, rules, self.policy)
        examples = Examples(open_run(Path(self.examples))) if self.examples else None
        return Agent(adapter, rules, make_policy(self.policy, self.model, self.overrule, examples))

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


def household(world: str | os.PathLike[str] | None) -> World:
    return shipped_world("household") if world is None else open_world(Path(world))


def make_policy(
    name: str, model: "ModelSettings | None", overrule: bool, examples: Examples | None = None
) -> Policy:
    if name not in (names := get_args(PolicyName)):
        raise InputError(f"there is no policy called {name!r}; choose one of {', '.join(names)}")
    if name == "planner":
        if examples:
            raise InputError("examples are for a language model, and the planner policy asks none")
        return PlannerPolicy()
    from worldgen.agent.guided import Advisor, GuardedPolicy, LlmPolicy, MpcPolicy  # openai is slow to load
    from worldgen.llm import Client, ModelSettings

    advisor = Advisor(Client(model or ModelSettings()), examples)
    if name == "mpc":
        return MpcPolicy(advisor, overrule=overrule)
    return LlmPolicy(advisor) if name == "llm" else GuardedPolicy(advisor)
