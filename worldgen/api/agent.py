"""An agent for anyone's own harness."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias, get_args

from worldgen.agent.loop import Agent, PlannerPolicy, Policy
from worldgen.agent.rules import load_rules
from worldgen.envs.adapter import Adapter
from worldgen.envs.alfworld.adapter import AlfworldAdapter
from worldgen.errors import InputError
from worldgen.world import World, open_world, shipped_world

if TYPE_CHECKING:
    from worldgen.llm import ModelSettings

PolicyName: TypeAlias = Literal["planner", "llm", "guarded", "mpc"]


def load_agent(
    environment: Literal["alfworld"] | Adapter = "alfworld",
    policy: PolicyName | Policy = "planner",
    world: str | os.PathLike[str] | None = None,
    *,
    model: "ModelSettings | None" = None,
    overrule: bool = True,
) -> Agent:
    """Call `reset()` before each episode, then `act(observation)` for each command.

    `world` is a world's folder; ALFWorld's defaults to the shipped household. `model` defaults to the
    environment's settings, and `overrule` is for the `mpc` policy.
    """
    if isinstance(environment, str):
        if environment != "alfworld":
            raise InputError(f"there is no environment called {environment!r}; pass alfworld or an adapter")
        adapter: Adapter = AlfworldAdapter()
    elif world is None:
        raise InputError("an adapter of your own needs a world")
    else:
        adapter = environment
    rules = load_rules(household(world), adapter.vocabulary)
    return Agent(adapter, rules, make_policy(policy, model, overrule) if isinstance(policy, str) else policy)


def household(world: str | os.PathLike[str] | None) -> World:
    return shipped_world("household") if world is None else open_world(Path(world))


def make_policy(name: str, model: "ModelSettings | None", overrule: bool) -> Policy:
    if name not in (names := get_args(PolicyName)):
        raise InputError(f"there is no policy called {name!r}; choose one of {', '.join(names)}")
    if name == "planner":
        return PlannerPolicy()
    from worldgen.agent.guided import GuardedPolicy, LlmPolicy, MpcPolicy  # these load openai, which is slow
    from worldgen.llm import Client, ModelSettings

    client = Client(model or ModelSettings())
    if name == "mpc":
        return MpcPolicy(client, overrule=overrule)
    return LlmPolicy(client) if name == "llm" else GuardedPolicy(client)
